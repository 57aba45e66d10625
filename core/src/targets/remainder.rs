//! The correction in force. Carrying it from step to step keeps a limb sliding to the same side of an obstacle, where
//! a fresh solution could flip.

use super::surroundings::Surroundings;
use crate::buffers::{Buffer, prefetch};
use crate::constants::{
    PUSH_RELEASE_SECONDS, PUSH_RELEASE_SPEED, PUSH_SETTLE_SECONDS, PUSH_TOLERANCE, STILL_SPEED,
};
use crate::math::lanes::{Rotations, Vectors, fours, numbers};
use crate::math::{Rigid, exp, turn_vector};
use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// How one joint fares in a step's pushes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Strain {
    /// Whether it has reached a limit.
    pub is_stopped: bool,
    /// Whether it was bent; for the root, whether anything was.
    pub is_bent: bool,
    /// From 0 to 1: how readily it lets go. It falls while a still pose is kept off, so that the limb comes to rest and
    /// does not creep along the obstacle for ever.
    release_rate: f32,
}

impl Strain {
    pub const NONE: Self = Self { is_stopped: false, is_bent: false, release_rate: 1.0 };
}

/// A joint that is not as it was given.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Bend {
    body: u16,
    is_bent: bool,
    release_rate: f32,
    /// In its parent's frame.
    turn: Vec3,
    /// Its rotation without that. A `Quat` would need padding.
    unpushed: [f32; 4],
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Remainder {
    /// The root comes first, if there are any.
    bends: Vec<Bend>,
    /// The root's displacement, and where it is without that.
    pub shift: Vec3,
    unpushed: Vec3,
}

impl Remainder {
    pub fn prefetch(&self) {
        prefetch(&self.bends);
    }

    pub fn is_some(&self) -> bool {
        !self.bends.is_empty()
    }

    pub fn clear(&mut self) {
        self.bends.clear();
        self.shift = Vec3::ZERO;
    }

    pub fn shift_world(&mut self, by: Vec3) {
        self.unpushed += by;
    }

    /// Adds what is left of the last step's correction. It lets go by small steps, which the pushes undo exactly where the
    /// obstacle is still there; large ones would never settle. `spin` is in rad/s.
    pub(super) fn apply(
        &self,
        around: &Surroundings,
        [seconds, spin]: [f32; 2],
        joints: &mut [Rigid],
        strains: &mut [Strain],
    ) {
        let (bends, size) = (&self.bends[..], around.binding.size);
        let (settling, is_still) = (
            (seconds / PUSH_SETTLE_SECONDS).min(1.0),
            !around.is_animated && self.is_still(joints, size, seconds),
        );
        for bend in bends {
            let goal = f32::from(!(is_still && bend.is_bent));
            strains[usize::from(bend.body)].release_rate =
                bend.release_rate + (goal - bend.release_rate) * settling;
        }
        let (share, body) =
            (1.0 - exp(-seconds / PUSH_RELEASE_SECONDS), |bend: usize| usize::from(bends[bend].body));
        for four in fours(bends.len()) {
            let (turn, now) =
                (Vectors::of(four, |it| bends[it].turn), Rotations::of(four, |it| joints[body(it)].rotation));
            let earlier = Rotations::of(four, |it| Quat::from_array(bends[it].unpushed));
            // Where the pose has come toward the corrected one, that much less correction is needed.
            let to_stay = (Rotations::of_turns(turn) * earlier * now.inverse()).turns();
            let squared = turn.dot(turn).max(Vec4::splat(f32::MIN_POSITIVE));
            let needed = (to_stay.dot(turn) / squared).max(Vec4::ZERO).min(Vec4::ONE);
            let rate = numbers(four, |it| strains[body(it)].release_rate);
            let released = (needed * share).min(spin * seconds / squared.sqrt()) * rate * rate;
            let rotations = (Rotations::of_turns(turn * (needed - released)) * now).apart();
            for (lane, bend) in four.into_iter().enumerate() {
                if squared[lane] > (0.2 * PUSH_TOLERANCE).powi(2) && around.yields[body(bend)].share != 0.0 {
                    joints[body(bend)].rotation = rotations[lane];
                }
            }
        }
        if self.shift.length() > 0.1 * PUSH_TOLERANCE * size && around.yields[0].share != 0.0 {
            let released = (self.shift * share).clamp_length_max(PUSH_RELEASE_SPEED * size * seconds);
            joints[0].position += self.shift - released * strains[0].release_rate.powi(2);
        }
    }

    /// Whether the root and the joints that were bent are given as they were in the last step.
    fn is_still(&self, joints: &[Rigid], size: f32, seconds: f32) -> bool {
        let stays = |bend: &Bend| {
            let turn = joints[usize::from(bend.body)].rotation * Quat::from_array(bend.unpushed).conjugate();
            2.0 * turn.xyz().length() < STILL_SPEED * seconds
        };
        joints[0].position.distance(self.unpushed) < STILL_SPEED * size * seconds
            && self.bends.iter().all(stays)
    }

    /// Ends a step, in which the `unpushed` joints became the `pushed` ones.
    pub(super) fn note(&mut self, unpushed: &[Rigid], pushed: &[Rigid], strains: &[Strain]) {
        (self.shift, self.unpushed) = (pushed[0].position - unpushed[0].position, unpushed[0].position);
        self.bends.clear();
        for (body, ((unpushed, pushed), strain)) in (0..).zip(unpushed.iter().zip(pushed).zip(strains)) {
            if body == 0 || pushed.rotation != unpushed.rotation {
                let (Strain { is_bent, release_rate, .. }, turn) =
                    (*strain, turn_vector(pushed.turn_from(unpushed)));
                self.bends.push_sparingly(Bend {
                    body,
                    is_bent,
                    release_rate,
                    turn,
                    unpushed: unpushed.rotation.into(),
                });
            }
        }
        if matches!(self.bends[..], [root] if root.turn == Vec3::ZERO) && self.shift == Vec3::ZERO {
            self.bends.clear();
        }
    }
}
