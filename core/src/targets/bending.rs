//! This step's targets: the keyframes, as far as obstacles allow.

use super::Targets;
use super::push_out::PushWork;
use super::surroundings::{Surroundings, Tie};
use crate::binding::Binding;
use crate::binding::limits::{Limits, Range};
use crate::collision::Plane;
use crate::constants::{DOWN_PUSH_SPEED, GIVE_UP_DISTANCE, PACING_ACCELERATION};
use crate::math::{Rigid, slerp};
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use glam::Vec3;

/// What the keys ask of one step, and what stands in their way.
pub(crate) struct Wanted<'a> {
    pub binding: &'a Binding,
    pub values: &'a [BodyValues],
    /// The bodies' keyed frames at the step's end, in the world and in joint space.
    pub keyed: &'a [Rigid],
    pub keyed_joints: &'a [Rigid],
    /// The joints of the pose that the character lay in, and from 0 to 1 how far they still replace the keys.
    pub lying: (&'a [Rigid], f32),
    pub planes: &'a [Plane],
    /// See [`Surroundings`].
    pub skin: &'a [Rigid],
    pub ties: &'a [Tie],
    /// Whether a pin, `snap` or an animated body keeps it at its keys.
    pub pinned: bool,
    /// Whether it moves by its keys and the obstacles alone, and nothing else may give it a sudden speed.
    pub is_left_alone: bool,
    /// Whether it is limp, or a behaviour has it falling, lying or getting up.
    pub is_down: bool,
    /// See [`Surroundings`].
    pub is_animated: bool,
    pub seconds: f32,
}

impl Wanted<'_> {
    /// For [`Surroundings::paced_as`].
    pub fn paced(&self) -> Option<(&[Rigid], f32)> {
        let is_near = self.is_left_alone && self.planes.iter().any(|plane| !plane.is_ground);
        is_near.then_some((self.keyed, PACING_ACCELERATION * self.binding.size * self.seconds * self.seconds))
    }

    /// For [`Surroundings::eased_by`].
    pub fn eased(&self) -> Option<f32> {
        (self.is_down && self.ties.is_empty()).then_some(DOWN_PUSH_SPEED * self.binding.size * self.seconds)
    }

    /// The keyed frames, if it follows them near something that may press a limb into its own body.
    pub fn beside_a_wall(&self) -> Option<&[Rigid]> {
        let is_near = self.planes.iter().any(|plane| !plane.is_ground);
        (self.pinned && self.lying.1 == 0.0 && is_near).then_some(self.keyed)
    }
}

impl Targets {
    /// Makes the coming step's end, and widens the `open` limits to hold it. `anchors` gives the place at which a limp body's
    /// joint stopped, and how far it has. A step that `is_first` has no motion before it.
    pub fn advance(
        &mut self,
        wanted: &Wanted,
        anchors: impl Fn(usize) -> (Vec3, f32),
        is_first: bool,
        open: &mut [Range],
        work: &mut PushWork,
    ) {
        let Wanted { binding, values, lying: (lying_joints, lying), seconds, .. } = *wanted;
        work.begin(wanted.keyed_joints, values);
        let PushWork { joints, yields, room } = work;
        room.separation.forget();
        let mut is_as_keyed = lying == 0.0;
        for (index, joint) in joints.iter_mut().enumerate() {
            if lying > 0.0 {
                joint.rotation = slerp(joint.rotation, lying_joints[index].rotation, lying);
            }
            let (rest, share) = match index {
                0 => (lying_joints.first().unwrap_or(joint).position, lying),
                _ => anchors(index),
            };
            if share > 0.0 {
                (joint.position, is_as_keyed) = (joint.position + (rest - joint.position) * share, false);
            }
        }
        binding.limits.follow(open, joints, |body| !values[body].is_limp(), seconds);
        let around = Surroundings {
            binding,
            planes: if wanted.pinned { wanted.planes } else { &[] },
            skin: wanted.skin,
            ties: if wanted.pinned { wanted.ties } else { &[] },
            yields,
            limits: Limits { bound: &binding.limits.each, open },
            slop: 0.0,
            lifts: lying == 0.0,
            anchors: None,
            separated_as: wanted.beside_a_wall(),
            paced_as: None,
            is_animated: wanted.is_animated,
            placed: (is_as_keyed && !is_first).then_some(wanted.keyed),
            eased_by: wanted.eased().filter(|_| !is_first),
        };
        if is_first {
            self.push.solve(&around, seconds, &mut self.end_joints, &mut self.end, room);
        }
        self.begin_step();
        self.end_joints.copy_from_slice(joints);
        self.push.solve(&around, seconds, &mut self.end_joints, &mut self.end, room);
    }

    /// Whether the keys put the hips beyond a wall, or walls hold the hips too far from their keys.
    pub fn is_blocked(&self, wanted: &Wanted) -> bool {
        let Wanted { binding, values, .. } = *wanted;
        let hips = wanted.keyed[0].point(binding.bodies[0].center);
        let blocks = |wall: &Plane| {
            wall.body == 0 && wall.normal.dot(hips) < wall.offset
                || self.push.remainder.shift.dot(wall.normal) > GIVE_UP_DISTANCE * binding.size
        };
        // With animated hips, or nothing of the simulation drawn, the game has said that the keys win.
        let may_yield =
            !values[0].is_animated() && values.iter().any(|values| values[Channel::Influence] > 0.0);
        wanted.pinned && may_yield && wanted.planes.iter().filter(|plane| !plane.is_ground).any(blocks)
    }
}
