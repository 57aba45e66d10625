//! Closes the gaps that the solver left in joints, by projection or in reduced coordinates.

use super::part::{Part, set_velocity, velocity_of};
use super::{Sets, to_pose};
use crate::constants::{ANIMATED_MASS_FACTOR, CLOSED_GAP, REDUCED_PASSES};
use crate::math::{Velocity, rotate, turn_of};
use crate::solver::tree::{self, Hold, Node, diagonal};
use crate::step::State;
use glam::{Vec3, Vec3A};

/// Buffers that are kept between steps.
#[derive(Debug, Clone, Default)]
pub(super) struct Calming(Vec<Node>);

impl Calming {
    /// Corrects the state's simulated frames, and rapier's bodies with them.
    pub(super) fn calm(&mut self, sets: &mut Sets, state: &mut State, parts: &[Part]) {
        let solver = state.binding.tuning.0.solver;
        let widest =
            |state: &State| (0..state.bodies.len()).map(|body| gap(state, body).length()).fold(0.0, f32::max);
        let closed = CLOSED_GAP * state.binding.size;
        if !(solver.projection || solver.reduced_coordinates) || widest(state) < closed {
            return;
        }
        if solver.reduced_coordinates {
            for _ in 0..REDUCED_PASSES {
                self.solve(state, |_| Velocity::default(), gap);
                for ((body, bound), node) in state.bodies.iter_mut().zip(&state.binding.bodies).zip(&self.0) {
                    let (turn, center) =
                        (turn_of(node.turn.clamp_length_max(0.5)), body.simulated.rotation * bound.center);
                    body.simulated.position +=
                        Vec3::from(node.shift + node.turn.cross(center.into())) + center - turn * center;
                    body.simulated.rotation = (turn * body.simulated.rotation).normalize();
                }
                if widest(state) < closed {
                    break;
                }
            }
            self.solve(state, |body| velocity_of(&sets.bodies[parts[body].body]), |_, _| Vec3::ZERO);
        }
        for (index, part) in parts.iter().enumerate() {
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
                let Node { shift, turn, .. } = self.0[index];
                let center =
                    rotate(state.bodies[index].simulated.rotation, state.binding.bodies[index].center.into());
                let linear = shift + turn.cross(center);
                set_velocity(body, Velocity { linear: linear.into(), angular: turn.into() });
            }
            body.set_position(to_pose(&state.bodies[index].simulated), false);
        }
    }

    /// Finds the motion nearest to `velocity` in which each joint moves by `closing` against where its parent holds it.
    fn solve(
        &mut self,
        state: &State,
        velocity: impl Fn(usize) -> Velocity,
        closing: impl Fn(&State, usize) -> Vec3,
    ) {
        self.0.clear();
        for (index, body) in state.binding.bodies.iter().enumerate() {
            let (rotation, is_animated) =
                (state.bodies[index].simulated.rotation, state.mixer.values[index].is_animated());
            let above = body.parent.filter(|_| !state.bodies[index].cut);
            let hold = Hold::of(&state.binding, index, is_animated, above.map(|parent| self.0[parent].hold));
            let factor =
                if is_animated { ANIMATED_MASS_FACTOR * state.binding.total_mass() / body.mass } else { 1.0 };
            let (mass, own) = (body.mass * factor, state.inertias[index].own * factor);
            let (center, mut inertia) = (rotate(rotation, body.center.into()), diagonal(own.x));
            tree::add_uneven(&mut inertia, own, || rotation * body.inertia.1);
            let (Velocity { linear, angular }, parent) = (velocity(index), body.parent.unwrap_or(0));
            let momentum = Vec3A::from(linear) * mass;
            let free = Node::of_body(mass, center, inertia, momentum, [linear.into(), angular.into()]);
            let anchor = state.targets.end_joints[index].position.into();
            let arm = rotate(state.bodies[parent].simulated.rotation, anchor);
            self.0.push(Node { arm, gap: closing(state, index).into(), parent, hold, ..free });
        }
        let order = 0..self.0.len();
        tree::solve::<true>(&mut self.0, order);
    }
}

/// From a body's joint to where its parent holds it.
fn gap(state: &State, body: usize) -> Vec3 {
    let (own, anchor) = (&state.bodies[body], state.targets.end_joints[body].position);
    match state.binding.bodies[body].parent {
        Some(parent) if !own.cut => state.bodies[parent].simulated.point(anchor) - own.simulated.position,
        _ => Vec3::ZERO,
    }
}
