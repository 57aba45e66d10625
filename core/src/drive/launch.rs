//! The velocities with which the bodies start a step: feed-forward, drag, the velocity drive and `max_drift`.

use super::command::Drives;
use super::targets::Velocity;
use crate::constants::{DRIFT_CORRECTION_SPEED, LIMIT_NEAR, MAX_SPIN};
use crate::pose::limits::LiveLimit;
use crate::transform::math::{Rigid, turn_of, turn_vector};
use crate::tuning::channel::Channel;
use glam::Vec3;

impl Drives<'_> {
    /// Changes the velocities in `bodies`, which hold each body's frame and velocity at the step's start.
    pub fn launch(&self, bodies: &mut [(Rigid, Velocity)], kicks: &[Velocity]) {
        for (body, ((frame, velocity), kick)) in bodies.iter_mut().zip(kicks).enumerate() {
            let keyed = self.targets.motion[body].total();
            *velocity = if self.values[body].is_animated() {
                keyed
            } else {
                // The kick comes last, because the velocity drive would erase it.
                self.snap(body, frame, self.drag(body, *velocity + self.feed_forward(body))) + *kick
            };
            if velocity.angular.length_squared() > MAX_SPIN * MAX_SPIN {
                velocity.angular = velocity.angular.clamp_length_max(MAX_SPIN.max(keyed.angular.length()));
            }
        }
        (0..bodies.len()).for_each(|body| self.limit_drift(body, bodies));
    }

    /// The target's change of velocity is given all at once, not as a force: a body that was on its keys then
    /// ends the step on them, with no need for the pose a step later.
    fn feed_forward(&self, body: usize) -> Velocity {
        let (values, now, earlier) =
            (&self.values[body], &self.targets.motion[body], &self.targets.earlier_motion[body]);
        let of_root = now.root - earlier.root;
        let felt = match (now.platform, earlier.platform) {
            _ if !self.held => of_root,
            (Some(now), Some(earlier)) => of_root - (now - earlier),
            (None, None) => of_root,
            // Stepping on or off, there is no telling the platform's share.
            _ => Velocity::default(),
        };
        (now.clip - earlier.clip) * values[Channel::Assist] + (of_root - felt * values[Channel::RootInertia])
    }

    fn drag(&self, body: usize, velocity: Velocity) -> Velocity {
        let drag = self.values[body][Channel::Drag];
        if drag == 0.0 {
            return velocity;
        }
        let air = self.targets.motion[body].platform.unwrap_or_default()
            + Velocity { linear: self.wind, angular: Vec3::ZERO };
        air + (velocity - air) * (-drag * self.seconds).exp()
    }

    fn snap(&self, body: usize, frame: &Rigid, velocity: Velocity) -> Velocity {
        let snap = self.values[body][Channel::Snap];
        if snap <= 0.0 {
            return velocity;
        }
        let arriving =
            Velocity::between(frame, &self.targets.end[body], self.binding.bodies[body].center, self.seconds);
        velocity + (arriving - velocity) * (1.0 - (1.0 - snap).powf(60.0 * self.seconds))
    }

    /// Whether a joint starts or will end this step close to its limit.
    pub fn nears(&self, limit: &LiveLimit, body: usize, bodies: &[(Rigid, Velocity)]) -> bool {
        let Some(parent) = self.binding.bodies[body].parent else { return false };
        let ((parent, parent_velocity), (child, velocity)) = (&bodies[parent], &bodies[body]);
        let to_parent = parent.rotation.conjugate();
        let turn = to_parent * (velocity.angular - parent_velocity.angular) * self.seconds;
        let start = to_parent * child.rotation;
        let room = limit.room(start) - LIMIT_NEAR;
        room < 0.0 || turn.length() > room && limit.room(turn_of(turn) * start) < LIMIT_NEAR
    }

    /// If a joint is about to stray too far, turns its whole subtree so that it ends the step at the bound.
    fn limit_drift(&self, body: usize, bodies: &mut [(Rigid, Velocity)]) {
        let (values, bound) = (&self.values[body], &self.binding.bodies);
        let limited = values[Channel::MaxDrift] < Channel::MaxDrift.spec().max && !values.is_animated();
        let Some(parent) = bound[body].parent.filter(|_| limited) else { return };
        let ending = |body: usize| turn_of(bodies[body].1.angular * self.seconds) * bodies[body].0.rotation;
        let drift =
            turn_vector(ending(body) * (ending(parent) * self.targets.end_joints[body].rotation).conjugate());
        let excess = drift - drift.clamp_length_max(values[Channel::MaxDrift].to_radians());
        if excess == Vec3::ZERO {
            return;
        }
        let (spin, pivot) =
            ((-excess / self.seconds).clamp_length_max(DRIFT_CORRECTION_SPEED), bodies[body].0.position);
        for (below, (frame, velocity)) in bodies.iter_mut().enumerate().skip(body) {
            if !self.severed[below] && self.binding.chain(below).any(|above| above == body) {
                *velocity = *velocity
                    + Velocity {
                        linear: spin.cross(frame.point(bound[below].center) - pivot),
                        angular: spin,
                    };
            }
        }
    }
}
