//! A dope sheet for clips that start or end on the first frame of `idle`.

use super::gaits::{STANCE, TOE_OUT, idle};
use crate::armature::Side;
use crate::mannequin::pose::{Arm, Leg, Pose};
use crate::spline::{Ends, sample};
use glam::{Vec3, vec3};

type Keys<'a, const N: usize> = &'a [(f32, [f32; N])];

/// Samples each control's keys at one time, adding the idle pose's value at the times in `idle_at`.
pub(super) struct Sheet {
    time: f32,
    idle_at: &'static [f32],
    idle: Pose,
}

impl Sheet {
    pub fn new(time: f32, idle_at: &'static [f32]) -> Self {
        Self { time, idle_at, idle: idle(0.0) }
    }

    fn sample<const N: usize>(&self, idle: [f32; N], keys: Keys<N>) -> [f32; N] {
        let mut keys: Vec<_> =
            self.idle_at.iter().map(|&time| (time, idle)).chain(keys.iter().copied()).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        sample(self.time, &keys, Ends::Eased)
    }

    /// The idle pose with its trunk keyed.
    pub fn trunk(&self, hips: Keys<3>, pelvis: Keys<3>, spine: Keys<3>, head: Keys<3>) -> Pose {
        let control = |idle: Vec3, keys| Vec3::from(self.sample(idle.into(), keys));
        Pose {
            hips: control(self.idle.hips, hips),
            pelvis: control(self.idle.pelvis, pelvis),
            spine: control(self.idle.spine, spine),
            head: control(self.idle.head, head),
            ..self.idle
        }
    }

    /// `arm` is keyed as forward, outward, twist and elbow; `hand` as bend, tilt, turn and grip.
    pub fn arm(&self, side: Side, arm: Keys<4>, hand: Keys<4>) -> Arm {
        let idle = self.idle.arms[side as usize];
        let [forward, out, twist, elbow] = self.sample(idle.swing.extend(idle.elbow).into(), arm);
        let [bend, tilt, turn, grip] = self.sample(idle.wrist.extend(idle.grip).into(), hand);
        Arm { swing: vec3(forward, out, twist), elbow, wrist: vec3(bend, tilt, turn), grip, ..idle }
    }

    /// See [`Leg::standing`].
    pub fn leg(&self, side: Side, spot: Keys<3>, roll: Keys<3>) -> Leg {
        let spot = self.sample(STANCE[side as usize], spot);
        Leg::standing(spot.into(), self.sample([0.0, 0.0, TOE_OUT[side as usize]], roll).into())
    }
}
