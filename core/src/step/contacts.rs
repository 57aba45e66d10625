//! What a character touches: for the game's events, and for the tuning's rules.

use super::State;
use crate::binding::kin::Kin;
use crate::constants::{PLANES_PER_BODY, STANDING_CONTACTS};
use crate::event::ObstacleId;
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

    pub fn report(&mut self, Touch { body, other, point, normal, impulse, is_ground }: Touch) {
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
