//! Hands each phase of a step its inputs from the state, and the buffers that it writes.

use super::{Scratch, State};
use crate::binding::limits::Limits;
use crate::buffers::Buffer;
use crate::constants::{GIVE_UP_FADE_SECONDS, STILL_SPEED};
use crate::draw::BodyState;
use crate::draw::settle::allow_deep_overlaps;
use crate::math::Rigid;
use crate::solver::grounding;
use crate::targets::bending::Wanted;
use crate::values::fade::ease;
use crate::{Detail, Event};

/// Borrows only the fields that it names, which leaves the others to be written.
macro_rules! wanted {
    ($state:expr) => {
        Wanted {
            binding: &$state.binding,
            values: &$state.mixer.values,
            keyed: &$state.keyed,
            keyed_joints: &$state.keyed_joints,
            lying: (&$state.lying_joints, $state.mixer.lying.value()),
            planes: &$state.planes,
            skin: &$state.skin,
            ties: &$state.ties,
            pinned: $state.pinned,
            is_left_alone: $state.is_left_alone,
            is_down: $state.has_fallen() || !$state.pinned && $state.is_at_ease(),
            is_animated: $state.is_animated(),
            seconds: $state.seconds,
        }
    };
}

impl State {
    pub(super) fn ease(&mut self, scratch: &mut Scratch) {
        self.eased = None;
        let Some(mut easing) = self.easing.take_if(|_| !self.restart) else { return };
        let (share, kick) =
            easing.advance(&self.binding, &mut self.bodies, self.seconds, &mut scratch.starts);
        self.kicks.iter_mut().for_each(|it| it.linear += kick);
        self.general.iter_mut().for_each(|it| it.memory.rest.stir());
        if easing.is_still {
            self.velocities.iter_mut().for_each(|velocity| *velocity = *velocity * (1.0 - share));
            self.general.iter_mut().for_each(|it| it.memory.rest.set(ease(easing.progress)));
        }
        self.eased = Some(easing.is_still && easing.progress == 1.0);
        self.easing = (easing.progress < 1.0).then_some(easing);
    }

    /// Each body's frame and velocity at the last step's end.
    pub(super) fn gather(&self, scratch: &mut Scratch) {
        let frames = self.bodies.iter().map(|body| body.simulated);
        scratch.starts.refill(frames.zip(self.velocities.iter().copied()));
    }

    /// Whether it follows keys that have moved since the last step. It is asked only of a pose that is bent.
    fn is_animated(&self) -> bool {
        let joints = if self.is_acted { &self.clip_joints } else { &self.keyed_joints };
        let moves = |(joint, earlier): (&Rigid, &BodyState)| {
            joint.angle_to(&earlier.keyed.get()) > STILL_SPEED * self.seconds
        };
        let is_bent = self.targets.push.remainder.is_some() || self.shown.push.remainder.is_some();
        is_bent && self.pinned && joints.iter().zip(&self.earlier).any(moves)
    }

    pub(super) fn make_targets(&mut self, scratch: &mut Scratch) {
        // A severed limb is drawn where it lies, and must not push the rest about.
        self.planes.retain(|plane| !self.mixer.severed[plane.body]);
        self.was_kicked = self.is_kicked();
        let is_moved = scratch.survey.has_neighbour || scratch.survey.any_moves;
        self.is_left_alone = !is_moved && self.grips.is_empty() && self.eased.is_none() && !self.was_kicked;
        let (wanted, is_first) = (wanted!(self), self.restart || self.resumed);
        let anchors = |body: usize| (self.bodies[body].frozen_anchor, self.bodies[body].anchor_slack);
        let targets = &mut self.targets;
        targets.advance(&wanted, anchors, is_first, &mut self.open, &mut scratch.pushing);
        targets.measure(&self.binding, self.root, self.platform_carry, self.seconds);
        if is_first {
            targets.earlier_motion.copy_from(&targets.motion);
        }
        if !self.mixer.is_limp() && targets.is_blocked(&wanted) {
            if self.restart || self.director.as_ref().is_some_and(|it| it.is_down()) {
                // Its targets are still being bent out of the wall, which is no motion to start with.
                targets.motion.stop();
                targets.earlier_motion.stop();
            }
            if let Some(director) = self.director.as_mut().filter(|it| it.is_in_charge()) {
                return director.stop();
            }
            self.events.push(Event::GaveUp);
            self.mixer.go_limp(GIVE_UP_FADE_SECONDS, |_| GIVE_UP_FADE_SECONDS);
            self.mixer.released.start(1.0, 0.0);
        }
    }

    /// `is_pushed` is whether the game has changed the bodies' velocities since the last step.
    pub(super) fn keep_grounded(&mut self, is_pushed: bool, scratch: &Scratch) {
        let is_pushed = is_pushed || scratch.survey.has_neighbour || scratch.survey.any_moves;
        self.grounding = self.grounding.updated(&grounding::Task {
            drives: self.drives(),
            bodies: &scratch.starts,
            kicks: self.was_kicked.then_some(&self.kicks),
            restarts_moving: (self.restart || self.resumed).then_some(self.pinned || self.resumed),
            is_moved: is_pushed
                || !self.grips.is_empty()
                || self.jumped
                || self.balancer.is_some()
                || self.wind.dot(self.up) > 0.0,
            was_touching: self.was_touching,
        });
    }

    /// The substeps that the character wants, or `least` if those are more.
    pub(super) fn choose_substeps(&mut self, least: u32) {
        let solver = &self.binding.tuning.0.solver;
        // A small body falls through its own height sooner, and needs finer steps to land as calmly.
        let limp = (solver.limp_substeps as f32 / self.binding.size.sqrt().clamp(0.25, 1.0)).round() as u32;
        let wanted = if self.pinned { solver.substeps } else { limp.max(solver.substeps) };
        let wanted = if self.detail == Detail::Full { wanted } else { wanted.div_ceil(2) };
        self.substeps = wanted.max(least).max(1);
    }

    pub(super) fn settle(&mut self, scratch: &mut Scratch) {
        let restarts = std::mem::take(&mut self.restart) | std::mem::take(&mut self.resumed);
        self.feel_grips();
        if self.is_adrift() && !self.is_drawn_apart {
            self.find_last_planes(scratch);
        }
        if self.was_general && (!self.pinned && self.is_let_go() || self.has_fallen()) {
            allow_deep_overlaps(&self.binding, &self.bodies, &mut self.planes);
        }
        let planes = if self.is_drawn_apart { &self.drawn_planes } else { &self.planes };
        if self.binding.tuning.0.solver.always_full {
            // Other characters have used the scratch since this one's targets were made.
            scratch.pushing.room.separation.forget();
        }
        // Drawing starts from the game's own keys.
        let keyed_joints = if self.is_acted { &self.clip_joints } else { &self.keyed_joints };
        let (wanted, target_joints) =
            (Wanted { planes, keyed_joints, ..wanted!(self) }, &self.targets.end_joints);
        let limits = Limits { bound: &self.binding.limits.each, open: &self.open };
        self.shown.settle(&wanted, target_joints, limits, &mut self.bodies, &mut scratch.pushing);
        if self.is_acted && self.director.as_ref().is_some_and(|it| it.has_left_keys()) {
            self.bodies.iter_mut().for_each(|body| body.following = 0.0);
        }
        self.move_secondary(restarts, scratch);
    }
}
