//! What a take keeps of each step.

use super::shot::keys::Keys;
use super::{Shot, Take};
use std::sync::Arc;
use tonus_core::Character;
use tonus_core::authoring::{Binding, inside, profile_weights};

/// A profile coming on or going off.
#[derive(Debug, Clone, PartialEq)]
pub struct ProfileSwitch {
    pub time: f64,
    pub profile: String,
    pub on: bool,
}

impl Take {
    pub(super) fn empty(shot: Arc<Shot>, binding: Arc<Binding>, keys: Keys) -> Self {
        Self {
            states: Vec::with_capacity((shot.steps() + 1) * binding.bodies.len()),
            others: Vec::new(),
            jumps: Vec::new(),
            frozen_poses: Vec::new(),
            props: Vec::new(),
            wreck: Default::default(),
            cloths: Vec::new(),
            events: Vec::new(),
            switches: Vec::new(),
            conduct: Default::default(),
            controlled: Default::default(),
            step_us: 0.0,
            shot,
            binding,
            keys,
        }
    }

    pub(super) fn record<Host>(&mut self, character: &Character<Host>) {
        let inside = inside(character);
        if self.states.is_empty() {
            self.states.extend_from_slice(inside.earlier);
        }
        let step = self.steps() + 1;
        if self.states_after(step - 1) != inside.earlier {
            self.jumps.push((step, inside.earlier.into()));
        }
        self.states.extend_from_slice(inside.bodies);
        self.record_control(character);
        self.record_conduct(character, step);
        if self.frozen_poses.last().is_none_or(|(_, last)| **last != *inside.frozen_pose) {
            self.frozen_poses.push((step, inside.frozen_pose.into()));
        }
        self.events.extend(character.events().iter().map(|&event| (step, event)));
        for (profile, weight) in profile_weights(character) {
            let was_on = self
                .switches
                .iter()
                .rfind(|switch| switch.profile == profile)
                .is_some_and(|switch| switch.on);
            if was_on != (weight > 0.0) {
                let time = (step - 1) as f64 / self.shot.step_hz();
                self.switches.push(ProfileSwitch { time, profile: profile.to_owned(), on: !was_on });
            }
        }
    }
}
