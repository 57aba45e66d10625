//! What a take keeps of each step.

use super::shot::keys::Keys;
use super::{Shot, Take};
use std::sync::Arc;
use tonus_core::Character;
use tonus_core::authoring::{Binding, Rigid, append_states, inside, profile_weights, rest_from_bones};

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
            drivers: Default::default(),
            carried: Vec::new(),
            dropped: Vec::new(),
            rest: rest_from_bones(&binding.skeleton).into(),
            controlled: Default::default(),
            step_us: 0.0,
            shot,
            binding,
            keys,
        }
    }

    /// Records a step, unless it is of the pre-roll, and moves the `root` as far as behaviours have carried the character.
    pub(super) fn end_step<Host>(&mut self, character: &mut Character<Host>, step: isize, root: &Rigid) {
        if step > 0 {
            self.record(character);
        }
        let (shot, time) = (&self.shot, step as f64 / self.shot.step_hz());
        if !shot.scenario.keeps_root
            && shot.seat.is_none()
            && let Some(displacement) = character.take_displacement()
        {
            self.keys.begin(self.keys.latest().displaced(shot, time, root, &displacement));
        }
    }

    pub(super) fn record<Host>(&mut self, character: &Character<Host>) {
        let inside = inside(character);
        let count = self.binding.bodies.len();
        if self.states.is_empty() {
            append_states(character, false, &mut self.states);
        }
        let (step, end) = (self.steps() + 1, self.states.len());
        append_states(character, false, &mut self.states);
        if self.states[end..] != self.states[end - count..end] {
            self.jumps.push((step, self.states[end..].into()));
        }
        self.states.truncate(end);
        append_states(character, true, &mut self.states);
        self.record_equipment(character, step);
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
