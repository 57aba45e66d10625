//! Between `aim` and the launch: the bounds that keep a character from flying.

use super::State;
use crate::Event;
use crate::solver::ceiling::{Ceiling, Center, Footing};
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::values::help::{nearness, strength};
use glam::Vec3;

impl State {
    /// The mean of a vector over the character's mass, without what hangs from it or was cut off.
    pub fn mean_by_mass(&self, of_body: impl Fn(usize) -> Vec3) -> Vec3 {
        self.binding.mean_by_mass(&self.mixer.severed, of_body)
    }

    /// Call before the events of the last step are cleared.
    pub(super) fn note_footing(&mut self) {
        self.was_touching = self.events.iter().any(|event| matches!(event, Event::Contact(_)));
    }

    /// `velocity` is the character's at the last step's end, and `is_pushed` whether something else may be moving it.
    pub fn keep_grounded(&mut self, velocity: Vec3, gravity: Vec3, is_pushed: bool) {
        let (bodies, size) = (&self.binding.bodies, self.binding.size);
        if self.restart || self.resumed {
            self.ceiling = Ceiling::default();
        }
        let target = Center {
            position: self.mean_by_mass(|body| self.targets.start[body].point(bodies[body].center)),
            velocity: self.mean_by_mass(|body| self.targets.motion[body].total().linear),
        };
        let (center, turn) = if self.restart || self.resumed {
            (Center { velocity: target.velocity * f32::from(self.held || self.resumed), ..target }, 0.0)
        } else {
            let position = self.mean_by_mass(|body| self.bodies[body].simulated.point(bodies[body].center));
            (Center { position, velocity }, self.bodies[0].simulated.angle_to(&self.targets.start[0]))
        };
        // A limp body swings from an animated one as far as that swings it.
        let is_driven = |values: &BodyValues| {
            let is_helped = values[Channel::Support] > 0.0 || values[Channel::Assist] > 0.0;
            let has_stops = values[Channel::MaxDrift] < Channel::MaxDrift.spec().max;
            !values.is_animated() && (!values.is_limp() || is_helped || has_stops)
        };
        let is_moved = is_pushed || self.jumped || self.balancer.is_some() || self.wind.dot(self.up) > 0.0;
        let footing = if is_moved || !self.mixer.values.iter().any(is_driven) {
            Footing::Free
        } else if self.held {
            Footing::Held(target)
        } else if self.was_touching {
            Footing::Grounded
        } else {
            Footing::Free
        };
        let kick = self.mean_by_mass(|body| self.kicks[body].linear);
        self.top_speed = self.ceiling.top_speed(center, kick, footing, gravity, size);
        let rise = (center.position - target.position).dot(self.up);
        let lowest = |place: &dyn Fn(usize) -> Vec3| {
            (0..bodies.len()).map(|it| place(it).dot(self.up)).fold(f32::MAX, f32::min)
        };
        let rearing = match footing {
            Footing::Held(_) => rise,
            // Its keys may be anywhere, so each is measured from its own lowest joint.
            Footing::Grounded => {
                rise - lowest(&|it| self.bodies[it].simulated.position)
                    + lowest(&|it| self.targets.start[it].position)
            }
            Footing::Free => 0.0,
        };
        (self.nearness, self.strength, self.gravity) =
            (nearness(rise / size, turn), strength(rearing / size), gravity);
    }
}
