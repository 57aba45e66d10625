//! The end of a step: what must be added to the blend of keys and simulation to give the drawn pose.

use super::State;
use crate::constants::{DRAWN_SLOP, FULL_PUSH_INFLUENCE};
use crate::pose::draw::blend;
use crate::pose::push_out::Surroundings;
use crate::transform::math::{Rigid, turn_vector};
use crate::tuning::channel::Channel;
use glam::Quat;

impl State {
    /// Call once the host has written each body's simulated frame.
    pub fn settle(&mut self) {
        self.restart = false;
        let joints = &mut self.scratch_joints;
        joints.copy_from_slice(&self.keyed_joints);
        blend(&self.binding, &self.bodies, joints);
        for (index, state) in self.bodies.iter_mut().enumerate() {
            // For now the blended joint, to take the difference from below.
            state.push = joints[index];
            self.yields[index].share *= (state.influence / FULL_PUSH_INFLUENCE).min(1.0);
            // The drive holds `max_drift` only as well as the solver converges; the drawn pose holds it exactly.
            let max_drift = self.mixer.values[index][Channel::MaxDrift];
            if index > 0 && state.influence > 0.0 && max_drift < Channel::MaxDrift.spec().max {
                let target =
                    self.keyed_joints[index].lerp(&self.targets.end_joints[index], state.influence).rotation;
                let drift = turn_vector(joints[index].rotation * target.conjugate());
                if drift.length() > max_drift.to_radians() {
                    joints[index].rotation =
                        Quat::from_scaled_axis(drift.clamp_length_max(max_drift.to_radians())) * target;
                }
            }
        }

        let around = Surroundings {
            binding: &self.binding,
            planes: &self.planes,
            yields: &self.yields,
            limits: &self.limits,
            slop: DRAWN_SLOP * self.binding.size,
            anchors: Some((&self.mixer.values, &self.keyed)),
        };
        self.drawn_push.solve(&around, self.seconds, joints, &mut self.drawn);
        for (state, joint) in self.bodies.iter_mut().zip(&*joints) {
            state.push = Rigid::new(joint.position - state.push.position, joint.turn_from(&state.push));
        }
    }
}
