//! `max_drift`: turning back the joints that are about to stray too far.

use crate::constants::{DRIFT_CORRECTION_SPEED, DRIFT_ENERGY_SPEED};
use crate::math::{Rigid, Velocity, is_well_within, turn_of, turn_vector};
use crate::solver::command::Drives;
use crate::tuning::channel::Channel;
use glam::Vec3;

impl Drives<'_> {
    /// Radians, if the joint has a limit.
    fn max_drift(&self, body: usize) -> Option<f32> {
        let values = &self.values[body];
        let is_limited = values[Channel::MaxDrift] < Channel::MaxDrift.spec().max && !values.is_animated();
        is_limited.then(|| values[Channel::MaxDrift].to_radians())
    }

    /// Radians from the joint's target at which the solver must stop it. Turning a subtree pushes
    /// against nothing, so a character that nothing holds firmly gets true stops instead.
    pub fn drift_stop(&self, body: usize) -> Option<f32> {
        self.max_drift(body).filter(|_| self.pinning < 1.0)
    }

    /// Turns the whole subtree of each such joint, so that it ends the step at its bound.
    pub(super) fn limit_drifts(&self, bodies: &mut [(Rigid, Velocity)]) {
        if self.pinning < 1.0 {
            return;
        }
        let bound = &self.binding.bodies;
        let speed = DRIFT_ENERGY_SPEED * self.binding.size;
        let mut spare = 0.5 * self.binding.total_mass() * speed.powi(2) * self.nearness;
        for body in 0..bodies.len() {
            let Some(spin) = self.correction(body, bodies) else { continue };
            let pivot = bodies[body].0.position;
            let subtree = || {
                let is_below = move |&below: &usize| self.binding.chain(below).any(|above| above == body);
                (body..bound.len()).filter(|&below| !self.severed[below]).filter(is_below)
            };
            let change = |frame: &Rigid, below: usize| Velocity {
                linear: spin.cross(frame.point(bound[below].center) - pivot),
                angular: spin,
            };
            // A share s of the change adds the energy s · `along` + s² · `squared` / 2.
            let (mut along, mut squared) = (0.0, 0.0);
            for below in subtree() {
                let ((frame, velocity), turning) = (&bodies[below], self.inertias[below].own.max_element());
                let change = change(frame, below);
                let weighed = |it: Velocity| {
                    bound[below].mass * it.linear.dot(change.linear)
                        + turning * it.angular.dot(change.angular)
                };
                along += weighed(*velocity - self.targets.motion[below].total());
                squared += weighed(change);
            }
            let share = (((along * along + 2.0 * squared * spare).sqrt() - along) / squared).min(1.0);
            spare = (spare - (share * (along + 0.5 * share * squared)).max(0.0)).max(0.0);
            for below in subtree() {
                let (frame, velocity) = &mut bodies[below];
                *velocity = *velocity + change(frame, below) * share;
            }
        }
    }

    /// The spin that would bring a joint back to its bound within the step, if it is about to pass it.
    fn correction(&self, body: usize, bodies: &[(Rigid, Velocity)]) -> Option<Vec3> {
        let (most, parent) = (self.max_drift(body)?, self.binding.bodies[body].parent?);
        let ending = |body: usize| turn_of(bodies[body].1.angular * self.seconds) * bodies[body].0.rotation;
        let off = ending(body) * (ending(parent) * self.targets.end_joints[body].rotation).conjugate();
        if is_well_within(off, most) {
            return None;
        }
        let drift = turn_vector(off);
        let excess = drift - drift.clamp_length_max(most);
        (excess != Vec3::ZERO).then(|| (-excess / self.seconds).clamp_length_max(DRIFT_CORRECTION_SPEED))
    }
}
