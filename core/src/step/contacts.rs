//! What a character touches: for the game's events, and for the tuning's rules.

use super::State;
use crate::binding::kin::Kin;
use crate::constants::{PLANES_PER_BODY, STANDING_CONTACTS};
use crate::event::ObstacleId;
use crate::tuning::channel::Channel;
use crate::{Contact, Event};
use glam::Vec3;

/// A body against something else, in one step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Touch {
    pub body: usize,
    pub other: ObstacleId,
    pub point: Vec3,
    /// Toward the body.
    pub normal: Vec3,
    /// N·s.
    pub impulse: f32,
    pub is_ground: bool,
    /// The obstacle's, if it is one that a falling character bounces off.
    pub restitution: Option<f32>,
}

/// The bodies that touched something in the last step, with what; and those of the step before.
#[derive(Debug, Clone)]
pub(super) struct Touching {
    now: Vec<(usize, ObstacleId)>,
    earlier: Vec<(usize, ObstacleId)>,
}

impl Touching {
    pub fn new() -> Self {
        Self { now: Vec::with_capacity(STANDING_CONTACTS), earlier: Vec::with_capacity(STANDING_CONTACTS) }
    }

    pub fn begin_step(&mut self) {
        std::mem::swap(&mut self.now, &mut self.earlier);
        self.now.clear();
    }

    pub fn has(&self, body: usize, other: ObstacleId) -> bool {
        self.now.contains(&(body, other))
    }

    /// A contact that lasts must not begin again under another tuning.
    pub fn resume(&mut self, old: &Self, kin: &[Kin]) {
        for (body, kin) in kin.iter().enumerate() {
            self.now.extend(
                old.now.iter().filter(|(from, _)| *from == kin.from).map(|(_, other)| (body, *other)),
            );
        }
    }
}

impl State {
    /// Makes room for all the contacts that it can report, which a character that only stands never needs.
    pub fn reserve_contacts(&mut self) {
        let most = self.bodies.len() * PLANES_PER_BODY;
        self.events.reserve(most);
        self.planes.reserve(most);
        self.touching.now.reserve(most);
        self.touching.earlier.reserve(most);
    }

    /// Ends a step's reports, in which the bodies were awake. A landing is given back at the next one's start.
    pub(super) fn bounce(&mut self) {
        if self.held {
            return;
        }
        let bodies = self.velocities.iter().zip(&self.binding.bodies).filter(|(_, body)| !body.passenger);
        let momentum: Vec3 = bodies.map(|(velocity, body)| velocity.linear * body.mass).sum();
        let rebound = self.landing.rebound(
            momentum / self.binding.total_mass(),
            self.gravity,
            self.binding.size,
            self.seconds,
        );
        self.kicks.iter_mut().for_each(|kick| kick.linear += rebound);
    }

    pub fn report(&mut self, Touch { body, other, point, normal, impulse, is_ground, restitution }: Touch) {
        if let Some(restitution) = restitution.filter(|_| !self.held && !self.binding.bodies[body].passenger)
        {
            let restitution = self.mixer.values[body][Channel::Restitution].max(restitution);
            self.landing.add_contact(normal * (impulse / self.binding.total_mass()), restitution);
        }
        // One place among the events stays free for giving up or a reset.
        if self.events.len() + 1 >= self.bodies.len() * PLANES_PER_BODY {
            return;
        }
        self.touching.now.push((body, other));
        self.mixer.profiles.touch(body, is_ground);
        self.events.push(Event::Contact(Contact {
            bone: self.binding.bodies[body].bone,
            point: point.to_array(),
            normal: normal.to_array(),
            impulse,
            began: !self.touching.earlier.contains(&(body, other)),
            other,
        }));
    }
}
