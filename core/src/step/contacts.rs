//! What a character touches: for the game's events, and for the tuning's rules.

use super::State;
use crate::buffers::Buffer;
use crate::collision::Plane;
use crate::constants::{GROUND_COSINE, PLANES_PER_BODY, TOUCHING_GAP};
use crate::solver::{Outcome, Touch};
use crate::tuning::channel::Channel;
use crate::{Contact, Event};
use glam::Vec3;

impl State {
    /// Makes room for a contact of each body, which a character that only stands never needs.
    pub fn reserve_contacts(&mut self) {
        let contacts = self.bodies.len();
        self.events.reserve_exact(contacts.saturating_sub(self.events.len()));
        self.touching.reserve(contacts);
    }

    /// Starts a step's events. A character that may be at rest goes on touching what it did, which the solver will not tell.
    pub(super) fn clear_events(&mut self, touches: &mut Vec<Touch>) {
        let touch = |event: &Event| {
            let &Event::Contact(Contact { bone, point, normal, impulse, other, .. }) = event else {
                return None;
            };
            Some(Touch {
                body: self.binding.body_of(bone)?,
                other,
                point: point.into(),
                normal: normal.into(),
                impulse,
                restitution: None,
            })
        };
        if self.general.as_ref().is_some_and(|it| it.memory.rest.is_still()) {
            touches.refill(self.events.iter().filter_map(touch));
        }
        self.was_touching = self.events.iter().any(|event| matches!(event, Event::Contact(_)));
        self.events.clear();
    }

    /// Reports a step that the character solved itself.
    pub(super) fn report_touches(&mut self, outcomes: &[Outcome], touches: &[Touch]) {
        self.touching.begin_step();
        if let Some(is_resting) = self.general.as_ref().filter(|_| self.was_general).map(|it| it.is_resting) {
            touches.iter().for_each(|touch| self.report(*touch));
            if !is_resting {
                self.bounce();
            }
        }
        if self.is_let_go() {
            return;
        }
        // A driven body may rest on an obstacle without pressing.
        let gap = TOUCHING_GAP * self.binding.size;
        for index in 0..self.planes.len() {
            let plane @ Plane { body, normal, is_ground, source: other, .. } = self.planes[index];
            let (bound, frame) = (&self.binding.bodies[body], &self.bodies[body].simulated);
            if bound.is_clear_of(&plane, frame, gap) || self.mixer.values[body].is_animated() {
                continue;
            }
            let (point, depth) = bound.depth_in(&plane, frame);
            if depth > -gap && !self.touching.has(body, other) {
                let impulse = if is_ground && !self.was_general { outcomes[body].support } else { 0.0 };
                self.report(Touch { body, other, point, normal, impulse, restitution: None });
            }
        }
    }

    /// Ends a step's reports, in which the bodies were awake. A landing is given back at the next one's start.
    pub fn bounce(&mut self) {
        if self.pinned {
            return;
        }
        let bodies = self.velocities.iter().zip(&self.binding.bodies).filter(|(_, body)| !body.passenger);
        let momentum: Vec3 = bodies.map(|(velocity, body)| velocity.linear * body.mass).sum();
        let velocity = momentum / self.binding.total_mass();
        let rebound = self.landing.rebound(velocity, self.gravity, self.binding.size, self.seconds);
        self.kicks.iter_mut().for_each(|kick| kick.linear += rebound);
    }

    pub fn report(&mut self, Touch { body, other, point, normal, impulse, restitution }: Touch) {
        let may_bounce = !self.pinned && !self.binding.bodies[body].passenger;
        if may_bounce && let Some(restitution) = restitution {
            let restitution = self.mixer.values[body][Channel::Restitution].max(restitution);
            self.landing.add_contact(normal * (impulse / self.binding.total_mass()), restitution);
        }
        if self.events.len() >= self.bodies.len() * PLANES_PER_BODY {
            return;
        }
        self.mixer.profiles.touch(body, normal.dot(self.up) > GROUND_COSINE);
        self.events.push_sparingly(Event::Contact(Contact {
            bone: self.binding.bodies[body].bone,
            point: point.to_array(),
            normal: normal.to_array(),
            impulse,
            began: self.touching.add(body, other),
            other,
        }));
    }
}
