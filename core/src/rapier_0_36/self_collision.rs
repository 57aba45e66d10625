//! Which of a character's bodies pass through each other.
//!
//! A joint with no axes and no contacts turns one pair off. Collision groups and hooks stay the game's.

use super::Sets;
use super::bodies::Bodies;
use super::part::refresh_contacts;
use crate::collision::pairs::{Capsules, Pair, are_within};
use crate::constants::KEYED_OVERLAP_MARGIN;
use crate::math::Rigid;
use crate::step::State;
use rapier3d::prelude::*;

impl Bodies {
    /// Lets through, for good, the pairs that never collide.
    pub(super) fn waive_exempt(&mut self, sets: &mut Sets, state: &State) {
        self.waivers.reserve(self.parts.len());
        let mut colliding = state.binding.colliding_pairs().peekable();
        for pair in (0..self.parts.len()).flat_map(|second| (0..second).map(move |first| [first, second])) {
            // A motor's joint already parts its two bodies.
            if colliding.next_if_eq(&pair).is_none()
                && self.parts[pair[1]].holder != Some(self.parts[pair[0]].body)
            {
                self.waive(sets, pair);
            }
        }
    }

    /// Lets through the pairs that overlap already, which rapier would throw apart.
    pub(super) fn waive_overlaps(
        &mut self,
        sets: &mut Sets,
        state: &State,
        capsules: &mut Capsules,
        frames: impl Fn(usize) -> Rigid,
    ) {
        if state.binding.allows_keyed_overlaps() {
            self.waive_for_now(sets, capsules.pairs_within(&state.binding, frames, 0.0));
        }
    }

    pub(super) fn update_pairs(&mut self, sets: &mut Sets, state: &State, capsules: &mut Capsules) {
        let binding = &state.binding;
        if !binding.allows_keyed_overlaps() {
            return;
        }
        let (margin, keyed) = (KEYED_OVERLAP_MARGIN * binding.size, |body: usize| state.targets.end[body]);
        let is_driven = |body: usize| state.restart || !state.mixer.values[body].is_limp();
        for index in (0..self.waivers.len()).rev() {
            let (pair, joint) = self.waivers[index];
            let is_keyed_inside = pair.into_iter().all(is_driven) && are_within(binding, pair, keyed, margin);
            if !is_keyed_inside && !are_within(binding, pair, |body| state.bodies[body].simulated, 0.0) {
                sets.impulse_joints.remove(joint, false);
                self.refresh(sets, pair[1]);
                self.waivers.swap_remove(index);
            }
        }
        if (0..self.parts.len()).any(is_driven) {
            let overlaps = capsules.pairs_within(binding, keyed, margin);
            self.waive_for_now(sets, overlaps.filter(|pair| pair.iter().copied().all(is_driven)));
        }
    }

    fn waive_for_now(&mut self, sets: &mut Sets, pairs: impl Iterator<Item = Pair>) {
        for pair in pairs {
            if self.waivers.iter().all(|(waived, _)| *waived != pair) {
                let joint = self.waive(sets, pair);
                self.waivers.push((pair, joint));
            }
        }
    }

    fn refresh(&self, sets: &mut Sets, body: usize) {
        self.colliders_of(body).for_each(|collider| refresh_contacts(&mut sets.colliders[collider]));
    }

    fn waive(&self, sets: &mut Sets, [first, second]: [usize; 2]) -> ImpulseJointHandle {
        self.refresh(sets, second);
        // Switched off, it still parts the bodies, and the solver never sees it.
        let enabled = JointEnabled::Disabled;
        let joint = GenericJoint { contacts_enabled: false, enabled, ..GenericJoint::default() };
        sets.impulse_joints.insert(self.parts[first].body, self.parts[second].body, joint, false)
    }
}
