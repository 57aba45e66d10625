//! Closes the gaps that the solver left in joints, by projection or in reduced coordinates.

use super::bodies::{Bodies, set_velocity, velocity_of};
use super::{Sets, to_pose};
use crate::constants::{ANIMATED_MASS_FACTOR, CLOSED_GAP, REDUCED_PASSES};
use crate::math::Velocity;
use crate::solver::articulation::{Link, Subtree, project};
use crate::step::State;
use glam::{Mat3, Quat, Vec3};

/// Buffers that are kept between steps.
#[derive(Debug, Clone, Default)]
pub(super) struct Calming {
    links: Vec<Link>,
    subtrees: Vec<Subtree>,
}

impl Bodies {
    /// Corrects the state's simulated frames, and rapier's bodies with them.
    pub(super) fn calm(&mut self, sets: &mut Sets, state: &mut State) {
        let solver = state.binding.tuning.0.solver;
        let widest =
            |state: &State| (0..state.bodies.len()).map(|body| gap(state, body).length()).fold(0.0, f32::max);
        let closed = CLOSED_GAP * state.binding.size;
        if !(solver.projection || solver.reduced_coordinates) || widest(state) < closed {
            return;
        }
        if solver.reduced_coordinates {
            for _ in 0..REDUCED_PASSES {
                self.calming.solve(state, |_| Velocity::default(), gap);
                for (body, link) in state.bodies.iter_mut().zip(&self.calming.links) {
                    let turn = Quat::from_scaled_axis(link.velocity.angular.clamp_length_max(0.5));
                    body.simulated.position += link.velocity.linear + link.to_center - turn * link.to_center;
                    body.simulated.rotation = (turn * body.simulated.rotation).normalize();
                }
                if widest(state) < closed {
                    break;
                }
            }
            self.calming.solve(
                state,
                |body| velocity_of(&sets.bodies[self.parts[body].body]),
                |_, _| Vec3::ZERO,
            );
        }
        for (index, part) in self.parts.iter().enumerate() {
            let body = &mut sets.bodies[part.body];
            if body.is_kinematic() {
                state.bodies[index].simulated = super::to_rigid(body.position());
                continue;
            }
            if solver.projection {
                let gap = gap(state, index);
                state.bodies[index].simulated.position += gap;
            }
            if solver.reduced_coordinates {
                set_velocity(body, self.calming.links[index].velocity);
            }
            body.set_position(to_pose(&state.bodies[index].simulated), false);
        }
    }
}

/// From a body's joint to where its parent holds it.
fn gap(state: &State, body: usize) -> Vec3 {
    let held = |parent: usize| state.bodies[parent].simulated.point(state.targets.end_joints[body].position);
    state.binding.bodies[body]
        .parent
        .filter(|_| !state.bodies[body].cut)
        .map_or(Vec3::ZERO, |parent| held(parent) - state.bodies[body].simulated.position)
}

impl Calming {
    fn solve(
        &mut self,
        state: &State,
        velocity: impl Fn(usize) -> Velocity,
        closing: impl Fn(&State, usize) -> Vec3,
    ) {
        self.links.clear();
        self.links.extend(state.binding.bodies.iter().enumerate().map(|(index, body)| {
            let rotation = state.bodies[index].simulated.rotation;
            let mut factor = if state.mixer.values[index].is_animated() { ANIMATED_MASS_FACTOR } else { 1.0 };
            // A passenger weighs nothing to its host.
            factor /= if body.passenger { ANIMATED_MASS_FACTOR } else { 1.0 };
            let axes = Mat3::from_quat(rotation * body.inertia.1);
            let anchor = |parent: usize| {
                state.bodies[parent].simulated.rotation * state.targets.end_joints[index].position
            };
            Link {
                parent: body.parent.filter(|_| !state.bodies[index].cut),
                mass: body.mass * factor,
                inertia: axes * Mat3::from_diagonal(state.inertias[index].own * factor) * axes.transpose(),
                to_center: rotation * body.center,
                from_parent: body.parent.map_or(Vec3::ZERO, anchor),
                closing: closing(state, index),
                velocity: velocity(index),
            }
        }));
        project(&mut self.links, &mut self.subtrees);
    }
}
