//! A character's strands and jiggle in its step, and in what is drawn of it.

use super::{Scratch, State};
use crate::draw::{BodyState, Steps};
use crate::secondary::Task;
use crate::{Drawn, Transform};

impl State {
    /// After the solid bodies have settled.
    pub(super) fn move_secondary(&mut self, restarts: bool, scratch: &mut Scratch) {
        let Some((secondary, bound)) = self.secondary.as_mut().zip(self.binding.secondary.as_deref()) else {
            return;
        };
        let task = Task {
            bound,
            frames: &self.shown.frames,
            values: &self.mixer.values,
            pose: &self.last_keys.0,
            planes: if self.is_drawn_apart { &self.drawn_planes } else { &self.planes },
            // The game may move the root of a fallen character as it likes.
            travel: self.mixer.senses.velocity * f32::from(self.pinned),
            gravity: self.gravity,
            wind: self.wind,
            seconds: self.seconds,
            shown: 1.0 - self.mixer.hidden.value() * (1.0 - self.mixer.released.value()),
            restarts,
        };
        secondary.step(&task, &self.bodies, &mut scratch.secondary);
    }

    /// Adds the states of all its bodies, strands too, at the last step's start or at its end.
    pub fn append_states(&self, is_later: bool, states: &mut Vec<BodyState>) {
        let solid = if is_later { &self.bodies } else { &self.earlier };
        match self.secondary.as_ref().zip(self.binding.secondary.as_deref()) {
            Some((secondary, bound)) => secondary.append(bound, solid, is_later, states),
            None => states.extend_from_slice(solid),
        }
    }

    pub fn draw(&self, share: f32, pose: &[Transform], root: &Transform, drawn: &mut Drawn) {
        let (mut all, frozen_pose) = (std::mem::take(&mut drawn.steps), &self.frozen_pose);
        let (earlier, later) = if self.secondary.is_some() {
            all.clear();
            [false, true].into_iter().for_each(|is_later| self.append_states(is_later, &mut all));
            all.split_at(all.len() / 2)
        } else {
            (&self.earlier[..], &self.bodies[..])
        };
        drawn.fill(self.binding.whole(), Steps { earlier, later, share, frozen_pose }, pose, root);
        drawn.steps = all;
    }
}
