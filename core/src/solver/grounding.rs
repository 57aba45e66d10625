//! Before the launch: the bounds that keep a character from flying.

use super::ceiling::{Ceiling, Center, Footing};
use crate::binding::Binding;
use crate::math::{Rigid, Velocity};
use crate::targets::Targets;
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::values::help::{nearness, strength};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What the bounds are worked out from.
pub(crate) struct Standing<'a> {
    pub binding: &'a Binding,
    pub values: &'a [BodyValues],
    pub severed: &'a [bool],
    pub targets: &'a Targets,
    /// Each body's frame and velocity at the last step's end.
    pub bodies: &'a [(Rigid, Velocity)],
    pub kicks: Option<&'a [Velocity]>,
    pub gravity: Vec3,
    pub pinned: bool,
    /// If the bodies start afresh on their targets: whether they move as those do.
    pub restarts_moving: Option<bool>,
    /// Whether something other than its drives may be moving it.
    pub is_moved: bool,
    /// Whether it touched anything in the last step.
    pub was_touching: bool,
}

/// What a character's drives may do in one step.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Grounding {
    ceiling: Ceiling,
    /// m/s: the fastest that the centre of mass may start the step rising.
    pub top_speed: f32,
    /// The share of its help that is left this far from the targets.
    pub nearness: f32,
    /// The share of `max_torque` that is left.
    pub strength: f32,
}

impl Default for Grounding {
    fn default() -> Self {
        Self { ceiling: Ceiling::default(), top_speed: f32::INFINITY, nearness: 1.0, strength: 1.0 }
    }
}

impl Grounding {
    /// For a new origin, from which all is this much higher.
    pub fn shift(&mut self, rise: f32) {
        self.ceiling.height += rise;
    }

    pub fn update(&mut self, standing: &Standing) {
        let Standing { binding, targets, bodies, gravity, .. } = *standing;
        let (bound, size, up) = (&binding.bodies, binding.size, -gravity.normalize_or(Vec3::NEG_Y));
        let target = Center {
            position: standing.mean(|body| targets.start[body].point(bound[body].center)),
            velocity: standing.mean(|body| targets.motion[body].total().linear),
        };
        let (center, turn) = if let Some(is_moving) = standing.restarts_moving {
            self.ceiling = Ceiling::default();
            (Center { velocity: target.velocity * f32::from(is_moving), ..target }, 0.0)
        } else {
            let position = standing.mean(|body| bodies[body].0.point(bound[body].center));
            let velocity = standing.mean(|body| bodies[body].1.linear);
            (Center { position, velocity }, bodies[0].0.angle_to(&targets.start[0]))
        };
        let footing = standing.footing(target);
        let kick = standing.kicks.map_or(Vec3::ZERO, |kicks| standing.mean(|body| kicks[body].linear));
        self.top_speed = self.ceiling.top_speed(center, kick, footing, gravity, size);
        let rise = (center.position - target.position).dot(up);
        let lowest = |place: &dyn Fn(usize) -> Vec3| {
            (0..bound.len()).map(|it| place(it).dot(up)).fold(f32::MAX, f32::min)
        };
        let rearing = match footing {
            Footing::Pinned(_) => rise,
            // Its keys may be anywhere, so each is measured from its own lowest joint.
            Footing::Grounded => {
                rise - lowest(&|it| bodies[it].0.position) + lowest(&|it| targets.start[it].position)
            }
            Footing::Free => 0.0,
        };
        (self.nearness, self.strength) = (nearness(rise / size, turn), strength(rearing / size));
    }
}

impl Standing<'_> {
    fn mean(&self, of_body: impl Fn(usize) -> Vec3) -> Vec3 {
        self.binding.mean_by_mass(self.severed, of_body)
    }

    fn footing(&self, target: Center) -> Footing {
        // A limp body swings from an animated one as far as that swings it.
        let is_driven = |values: &BodyValues| {
            let is_helped = values[Channel::Support] > 0.0 || values[Channel::Assist] > 0.0;
            let has_stops = values[Channel::MaxDrift] < Channel::MaxDrift.spec().max;
            // Added inertia stores more in a spin than a true body could.
            let is_flywheel = values[Channel::Inertia] > 1.0;
            !values.is_animated() && (!values.is_limp() || is_helped || has_stops || is_flywheel)
        };
        if self.is_moved || !self.values.iter().any(is_driven) {
            Footing::Free
        } else if self.pinned {
            Footing::Pinned(target)
        } else if self.was_touching {
            Footing::Grounded
        } else {
            Footing::Free
        }
    }
}
