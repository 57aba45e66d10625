//! Inertialization: at a switch of pose, the jump is kept as an offset that dies away.

use super::spring::Spring;
use crate::math::{Rigid, exp, turn_of, turn_vector};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::f32::consts::LN_2;

/// Half-lives after which under a thousandth of the jump is left.
const LIFETIME: f32 = 7.0;
/// rad/s or m/s: the most of the old pose's speed that is kept. An offset that passes half a turn reads as far more.
const MOST_RATE: f32 = 15.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Switch {
    /// The last two poses that it gave, the older first.
    pub history: [Vec<Rigid>; 2],
    /// Per joint, and then for the root's place.
    offsets: Vec<Spring>,
    half_life: f32,
    /// Seconds for which it goes on.
    left: f32,
    /// Steps since the switch, up to 2.
    steps: u8,
}

impl Switch {
    pub fn new(count: usize) -> Self {
        let history = [(); 2].map(|()| vec![Rigid::IDENTITY; count]);
        Self { history, offsets: vec![Spring::default(); count + 1], ..Self::default() }
    }

    pub fn is_running(&self) -> bool {
        self.left > 0.0
    }

    /// Whether it has yet to measure its jump.
    pub fn is_starting(&self) -> bool {
        self.is_running() && self.steps < 2
    }

    /// The next pose has nothing to do with the last.
    pub fn start(&mut self, half_life: f32) {
        (self.half_life, self.left, self.steps) = (half_life, LIFETIME * half_life, 0);
    }

    pub fn stop(&mut self) {
        self.left = 0.0;
    }

    pub fn carry(&mut self, new_from_old: &Rigid) {
        self.history.iter_mut().for_each(|pose| pose[0] = *new_from_old * pose[0]);
        let last = self.offsets.len() - 1;
        for Spring { value, rate } in self.offsets.iter_mut().step_by(last) {
            (*value, *rate) = (new_from_old.rotation * *value, new_from_old.rotation * *rate);
        }
    }

    pub fn apply(&mut self, joints: &mut [Rigid], seconds: f32) {
        if self.is_running() {
            self.advance(joints, seconds);
            for (joint, offset) in joints.iter_mut().zip(&self.offsets) {
                joint.rotation = (turn_of(offset.value) * joint.rotation).normalize();
            }
            joints[0].position += self.offsets[joints.len()].value;
        }
        self.history.swap(0, 1);
        self.history[1].copy_from_slice(joints);
    }

    fn advance(&mut self, joints: &[Rigid], seconds: f32) {
        let [older, last] = &self.history;
        // From the new pose to where the old one was going.
        let jump = |index: usize| match joints.get(index) {
            Some(joint) => turn_vector(last[index].turn_from(&older[index]) * last[index].turn_from(joint)),
            None => last[0].position * 2.0 - older[0].position - joints[0].position,
        };
        let decay = 2.0 * LN_2 / self.half_life;
        let kept = exp(-decay * seconds);
        for (index, offset) in self.offsets.iter_mut().enumerate() {
            if self.steps == 0 {
                *offset = Spring { value: jump(index), rate: Vec3::ZERO };
                continue;
            }
            // Only its second pose shows how the new one moves.
            if self.steps == 1 {
                offset.rate = ((jump(index) - offset.value) / seconds).clamp_length_max(MOST_RATE);
            }
            let push = offset.rate + offset.value * decay;
            offset.value = (offset.value + push * seconds) * kept;
            offset.rate = (offset.rate - push * decay * seconds) * kept;
        }
        (self.steps, self.left) = (2.min(self.steps + 1), self.left - seconds);
    }
}
