//! The velocities with which the bodies start a step: feed-forward, drag, the velocity drive and `max_drift`.

mod drift;
mod lag;

use super::command::Drives;
use crate::binding::limits::LiveLimit;
use crate::constants::{LIMIT_NEAR, MAX_SPIN};
use crate::math::{Rigid, Velocity, exp, powf, turn_of};
use crate::tuning::channel::Channel;
use glam::Vec3;

impl Drives<'_> {
    /// Changes the velocities in `bodies`, which hold each body's frame and velocity at the step's start.
    pub fn launch(&self, bodies: &mut [(Rigid, Velocity)], kicks: &[Velocity]) {
        let lag = self.lag_allowed(bodies);
        for (body, ((frame, velocity), kick)) in bodies.iter_mut().zip(kicks).enumerate() {
            let keyed = self.targets.motion[body].total();
            *velocity = if self.values[body].is_animated() {
                keyed
            } else {
                // The kick comes last, because the velocity drive would erase it.
                self.snap(body, frame, self.drag(body, *velocity + self.help(body, lag))) + *kick
            };
            if velocity.angular.length_squared() > MAX_SPIN * MAX_SPIN {
                velocity.angular = velocity.angular.clamp_length_max(MAX_SPIN.max(keyed.angular.length()));
            }
        }
        self.limit_drifts(bodies);
        self.hold_down(bodies);
    }

    /// The feed-forward, as far as the character is near enough to its targets for any help.
    fn help(&self, body: usize, lag: f32) -> Velocity {
        let feed_forward = self.feed_forward(body, lag);
        if self.nearness == 1.0 {
            return feed_forward;
        }
        let carried = self.gravity * (self.values[body][Channel::Support] * self.seconds);
        feed_forward * self.nearness
            + Velocity { linear: carried, angular: Vec3::ZERO } * (1.0 - self.nearness)
    }

    /// The target's change of velocity is given all at once, not as a force: a body that was on its keys then
    /// ends the step on them, with no need for the pose a step later. `lag` is from `lag_allowed`.
    fn feed_forward(&self, body: usize, lag: f32) -> Velocity {
        let (values, now, earlier) =
            (&self.values[body], &self.targets.motion[body], &self.targets.earlier_motion[body]);
        let of_root = now.root - earlier.root;
        let felt = match [&self.targets.motion, &self.targets.earlier_motion].map(|it| it.platform.get(body))
        {
            _ if !self.pinned => of_root,
            [Some(&now), Some(&earlier)] => of_root - (now - earlier),
            [None, None] => of_root,
            // Stepping on or off, there is no telling the platform's share.
            _ => Velocity::default(),
        };
        (now.clip - earlier.clip) * self.assist(body, lag) + (of_root - felt * values[Channel::RootInertia])
    }

    /// Takes off the speed with which the character would rise above its [ceiling](super::grounding).
    fn hold_down(&self, bodies: &mut [(Rigid, Velocity)]) {
        if self.top_speed == f32::INFINITY {
            return;
        }
        let up = -self.gravity.normalize_or_zero();
        let rising = self.mean_by_mass(|body| bodies[body].1.linear).dot(up);
        if rising <= self.top_speed {
            return;
        }
        // A pin would put back what was taken off all bodies alike, so a pinned character is braked as a whole.
        let keyed = self.mean_by_mass(|body| self.targets.motion[body].total().linear);
        let (carried, keyed) = (keyed.dot(up), Velocity { linear: keyed, angular: Vec3::ZERO });
        for (body, (_, velocity)) in bodies.iter_mut().enumerate() {
            if self.severed[body] || self.values[body].is_animated() {
                continue;
            }
            if self.pinned {
                *velocity = keyed + (*velocity - keyed) * ((self.top_speed - carried) / (rising - carried));
            } else {
                velocity.linear -= up * (rising - self.top_speed);
            }
        }
    }

    fn drag(&self, body: usize, velocity: Velocity) -> Velocity {
        let drag = self.values[body][Channel::Drag];
        if drag == 0.0 {
            return velocity;
        }
        let air = self.targets.motion.platform.get(body).copied().unwrap_or_default()
            + Velocity { linear: self.wind, angular: Vec3::ZERO };
        air + (velocity - air) * exp(-drag * self.seconds)
    }

    fn snap(&self, body: usize, frame: &Rigid, velocity: Velocity) -> Velocity {
        let snap = self.values[body][Channel::Snap];
        if snap <= 0.0 {
            return velocity;
        }
        let arriving =
            Velocity::between(frame, &self.targets.end[body], self.binding.bodies[body].center, self.seconds);
        velocity + (arriving - velocity) * (1.0 - powf(1.0 - snap, 60.0 * self.seconds))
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
}
