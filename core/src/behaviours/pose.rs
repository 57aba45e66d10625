//! The pose that behaviours work on. It starts as the keys, and ends as what the bodies follow.

use super::figure::Figure;
use super::limb::{Chain, elbow_axis};
use crate::binding::Binding;
use crate::math::{Rigid, slerp, turn_of};
use crate::tuning::recording::Acted;
use crate::values::fade::ease;
use glam::{Quat, Vec3};

/// Seconds before its end in which an added clip fades out.
const CLIP_FADE_SECONDS: f32 = 0.2;

pub(crate) struct Pose<'a> {
    pub binding: &'a Binding,
    pub figure: &'a Figure,
    pub joints: &'a mut [Rigid],
    /// They follow `joints` only at a call of [`place`](Self::place).
    pub frames: &'a mut Vec<Rigid>,
}

impl Pose<'_> {
    pub fn place(&mut self) {
        self.binding.to_world(self.joints, self.frames);
    }

    pub(super) fn center(&self, body: usize) -> Vec3 {
        self.frames[body].point(self.binding.bodies[body].center)
    }

    /// Turns a body about its joint. `turn` is an axis in upright space, times radians.
    pub(super) fn turn(&mut self, body: usize, turn: Vec3) {
        let parent = self.binding.bodies[body].parent.map_or(Quat::IDENTITY, |it| self.frames[it].rotation);
        let joint = &mut self.joints[body].rotation;
        *joint = (turn_of(parent.conjugate() * turn) * *joint).normalize();
    }

    /// Shares a turn among a run of bodies.
    pub(super) fn bend(&mut self, run: &[usize], turn: Vec3) {
        run.iter().for_each(|&body| self.turn(body, turn / run.len() as f32));
    }

    /// Moves a joint toward a rotation, or the nearest that its limit allows.
    pub(super) fn blend(&mut self, body: usize, rotation: Quat, share: f32) {
        let allowed = self.binding.limit(body).and_then(|limit| limit.clamp(rotation)).unwrap_or(rotation);
        self.joints[body].rotation = slerp(self.joints[body].rotation, allowed, share);
    }

    /// The joints of a limb whose end is at `target`, with its hinge about `axis`.
    pub(super) fn solve(&self, limb: &Chain, target: Vec3, axis: Vec3) -> [Quat; 2] {
        let ([upper, lower], _) = limb.solve(self.frames[limb.upper].position, target, axis);
        [self.frames[limb.base].turn_to(&upper), upper.turn_to(&lower)]
    }

    /// Sends a wrist `way` from its shoulder, in arm lengths.
    pub(super) fn reach(&mut self, arm: &Chain, way: Vec3, share: f32) {
        let axis = elbow_axis(arm, self.frames[arm.base].rotation, way);
        let [upper, lower] = self.solve(arm, self.frames[arm.upper].position + way * arm.length, axis);
        self.blend(arm.upper, upper, share);
        self.blend(arm.lower, lower, share);
    }

    /// Moves the `chosen` bodies toward the animator's own pose, or clip after `age` seconds.
    pub(super) fn act(&mut self, acted: &Acted, age: f32, share: f32, chosen: impl Fn(usize) -> bool) {
        let tuning = &self.binding.tuning.0;
        let Some(recording) = tuning.recordings.get(&acted.clip) else { return };
        for body in (1..self.joints.len()).filter(|&body| chosen(body)) {
            if let Some(turn) = recording.turn(&tuning.ragdoll.bodies[body].bone, acted.time_s.unwrap_or(age))
            {
                self.joints[body].rotation = slerp(self.joints[body].rotation, turn, share);
            }
        }
    }

    /// Adds to the upper body what a clip has done after `age` seconds. Returns whether it goes on.
    pub(super) fn add_clip(&mut self, clip: Option<&String>, age: f32) -> bool {
        let tuning = &self.binding.tuning.0;
        let Some(recording) = clip.and_then(|clip| tuning.recordings.get(clip)) else { return false };
        let share = ease((recording.seconds - age) / CLIP_FADE_SECONDS);
        for body in (1..self.joints.len()).filter(|&body| self.figure.is_upper(body)) {
            let turn =
                |time: f32| recording.turn(&tuning.ragdoll.bodies[body].bone, time).unwrap_or_default();
            let added = slerp(Quat::IDENTITY, turn(age) * turn(0.0).conjugate(), share);
            self.joints[body].rotation = added * self.joints[body].rotation;
        }
        share > 0.0
    }
}
