//! The end of a step: what must be added to the blend of keys and simulation to give the drawn pose.

use super::State;
use crate::constants::{DRAWN_SLOP, FOLLOWING_ANGLE, FULL_PUSH_INFLUENCE};
use crate::draw::blend;
use crate::math::{Rigid, slerp, turn_vector};
use crate::targets::push_out::Surroundings;
use crate::tuning::channel::Channel;
use glam::Quat;

impl State {
    /// Call once the host has written each body's simulated frame.
    pub fn settle(&mut self) {
        (self.restart, self.resumed) = (false, false);
        let is_beside_a_wall = self.is_beside_a_wall();
        let joints = &mut self.scratch_joints;
        joints.copy_from_slice(&self.keyed_joints);
        blend(&self.binding, &self.bodies, joints);
        for (index, body) in self.binding.bodies.iter().enumerate() {
            let parent = body.parent.map_or(Quat::IDENTITY, |parent| self.bodies[parent].simulated.rotation);
            let state = &mut self.bodies[index];
            // For now the blended joint, to take the difference from below.
            state.push = joints[index];
            self.yields[index].share *= (state.influence / FULL_PUSH_INFLUENCE).min(1.0);
            // Obstacles have bent the target already, so the share that is not simulated starts from there.
            let target =
                self.keyed_joints[index].lerp(&self.targets.end_joints[index], self.yields[index].share);
            let joint = &mut joints[index];
            if target != self.keyed_joints[index] && state.influence < 1.0 {
                joint.rotation =
                    slerp(target.rotation, parent.conjugate() * state.simulated.rotation, state.influence);
                if index == 0 {
                    joint.position = target.lerp(&state.simulated, state.influence).position;
                }
            }
            // The drive holds `max_drift` only as well as the solver converges; the drawn pose holds it exactly.
            let max_drift = self.mixer.values[index][Channel::MaxDrift];
            if index > 0 && max_drift < Channel::MaxDrift.spec().max {
                let drift = turn_vector(joint.turn_from(&target));
                if drift.length_squared() > max_drift.to_radians().powi(2) {
                    joint.rotation = Quat::from_scaled_axis(drift.clamp_length_max(max_drift.to_radians()))
                        * target.rotation;
                }
            }
        }

        let around = Surroundings {
            binding: &self.binding,
            planes: &self.planes,
            yields: &self.yields,
            limits: &self.limits,
            slop: DRAWN_SLOP * self.binding.size,
            lifts: true,
            anchors: Some((&self.mixer.values, &self.keyed)),
            parted_as: is_beside_a_wall.then_some(&self.keyed),
        };
        self.drawn_push.solve(&around, self.seconds, joints, &mut self.drawn);
        // The keys' way between steps may lead through a wall.
        let is_clear = self.held && self.planes.iter().all(|plane| plane.is_ground);
        for ((state, joint), keyed) in self.bodies.iter_mut().zip(&*joints).zip(&self.keyed_joints) {
            state.keyed = *keyed;
            state.following = if is_clear {
                (1.0 - state.slack) * (2.0 - joint.angle_to(keyed) / FOLLOWING_ANGLE).clamp(0.0, 1.0)
            } else {
                0.0
            };
            state.push = Rigid::new(joint.position - state.push.position, joint.turn_from(&state.push));
        }
    }
}
