//! Steps in which there is nothing to simulate: none of it is drawn, or it lies asleep.

use super::{Scratch, State, Status};
use crate::constants::FURTHEST_KEY;
use crate::math::{Rigid, affine};
use crate::tuning::channel::Channel;
use crate::world::World;
use crate::{Detail, Step, Transform};
use glam::Vec3;

impl State {
    /// Whether the step would push no body.
    fn is_undisturbed(&self, step: &Step) -> bool {
        !self.restart
            && !self.getting_up
            && !self.masses_changed
            && !step.teleported
            && self.balancer.is_none()
            && self.easing.is_none()
            && self.grips.is_empty()
            && self.dropping.is_empty()
            && self.are_behaviours_quiet()
            && !self.is_kicked()
    }

    /// Whether the step may be left out because only the keys are drawn.
    pub fn may_stay_on_keys(&self, step: &Step, seconds: f32) -> bool {
        let is_hidden = || self.mixer.values.iter().all(|values| values[Channel::Influence] == 0.0);
        let has_strands = || self.secondary.as_ref().is_some_and(|it| it.is_seen());
        let is_off = self.detail == Detail::KeysOnly && self.mixer.is_hidden();
        let stays_hidden = || {
            (self.status == Status::OnKeys || is_hidden())
                && !has_strands()
                && !self.mixer.profiles.waits_for_contact()
                && self.mixer.is_steady(step)
        };
        self.pinned
            && (is_off || stays_hidden())
            && self.is_undisturbed(step)
            && Transform::are_finite(step.pose)
            && step.root.is_finite()
            && Vec3::from(step.root.translation).length() < FURTHEST_KEY
            && !self.is_too_far(self.root.position.distance(step.root.translation.into()), seconds)
    }

    /// Whether its bodies are out of the world.
    pub fn is_absent(&self) -> bool {
        self.status == Status::OnKeys && self.detail == Detail::KeysOnly
    }

    /// The whole of a step on the keys.
    pub fn stay_on_keys(&mut self, step: &Step, seconds: f32, scratch: &mut Scratch) {
        if std::mem::replace(&mut self.status, Status::OnKeys) != Status::OnKeys {
            self.events.clear();
            self.bodies.iter_mut().for_each(|body| body.on_keys = true);
            self.earlier.copy_from_slice(&self.bodies);
        }
        self.seconds = seconds;
        self.last_keys.0.copy_from_slice(step.pose);
        self.last_keys.1 = step.root;
        let earlier_root = std::mem::replace(&mut self.root, Rigid::of(&affine(&step.root)));
        self.follow_root(step, earlier_root);
        self.clip = None;
        if !self.mixer.is_steady(step) {
            self.mix_values(step, scratch);
        }
    }

    /// Works out where the last keys put the bodies.
    pub fn place_last_keys(&mut self, scratch: &mut Scratch) {
        let (pose, root) = (std::mem::take(&mut self.last_keys.0), self.last_keys.1);
        self.place_bodies(&Step::new(&pose, root), scratch);
        self.last_keys.0 = pose;
        self.binding.to_world(&self.keyed_joints, &mut self.shown.frames);
        self.bodies.iter_mut().zip(&self.shown.frames).for_each(|(body, keyed)| body.simulated = *keyed);
    }

    /// Ends a spell on the keys: the bodies start the next step on them, moving as they do.
    pub fn leave_keys(&mut self, scratch: &mut Scratch) {
        if self.status == Status::OnKeys {
            self.place_last_keys(scratch);
            self.frozen_pose.clear();
            self.stand_on_keys();
            (self.status, self.restart, self.resumed) = (Status::Simulated, false, true);
        }
    }

    /// A body's simulated frame at the last step's end.
    pub fn simulated_body(&self, body: usize) -> Rigid {
        if self.status == Status::OnKeys { self.drawn_body(body) } else { self.bodies[body].simulated }
    }

    /// A body's drawn frame at the last step's end.
    pub fn drawn_body(&self, body: usize) -> Rigid {
        if self.status != Status::OnKeys {
            return self.shown.frames[body];
        }
        let ((pose, root), bound) = (&self.last_keys, &self.binding.bodies[body]);
        bound.frame(&self.binding.skeleton.world_from_bone(pose, root, bound.bone))
    }

    /// Whether the step may be left out if the host finds the bodies asleep.
    pub fn may_sleep(&self, step: &Step) -> bool {
        let is_shown = || self.bodies.iter().all(|body| body.influence == 1.0 && body.slack == 1.0);
        // Sleep is entered only after a step that moved nothing, so that the last two steps are the same.
        let is_still =
            || self.bodies.iter().zip(&self.earlier).all(|(now, then)| now.simulated == then.simulated);
        !self.pinned
            && (self.status == Status::Asleep || is_still() && is_shown() && self.is_at_ease())
            && Vec3::from(step.wind) == self.wind
            && !self.mixer.profiles.waits_for_contact()
            && self.mixer.is_steady(step)
            && self.is_undisturbed(step)
            && step.root.is_finite()
    }

    /// Whether it has come to rest, and all around it is as it was then.
    pub(super) fn rests_in(&mut self, world: &impl World, scratch: &mut Scratch) -> bool {
        let conditions = world.conditions();
        if !self.was_general || !self.general.as_ref().is_some_and(|it| it.is_resting) {
            return false;
        }
        if conditions.is_unchanged {
            return true;
        }
        self.look_around(world, Vec3::ZERO, scratch);
        let (survey, size) = (&scratch.survey, self.binding.size);
        self.general.as_deref_mut().is_some_and(|it| {
            it.place.bear(survey, &mut it.memory.pushes);
            it.place.has_same_obstacles(survey, conditions.gravity)
                && it.place.has_same_neighbours(survey, size)
        })
    }

    /// The whole of a step asleep. Its contacts stay as they are.
    pub fn sleep(&mut self, step: &Step) {
        if std::mem::replace(&mut self.status, Status::Asleep) != Status::Asleep {
            self.earlier.copy_from_slice(&self.bodies);
            self.secondary.iter_mut().for_each(|secondary| secondary.hold_still());
        }
        if step.root != self.last_keys.1 {
            (self.last_keys.1, self.root) = (step.root, Rigid::of(&affine(&step.root)));
            self.targets.root = self.root;
        }
    }

    /// Something woke the bodies during a step that was left out.
    pub fn wake(&mut self) {
        self.status = Status::Simulated;
        self.events.clear();
    }

    /// Whether nothing acts on it but gravity and contacts.
    pub fn is_at_ease(&self) -> bool {
        self.mixer.values.iter().all(|values| {
            values.is_limp()
                && values[Channel::Assist] == 0.0
                && (values[Channel::Drag] == 0.0 || self.wind == Vec3::ZERO)
        })
    }
}
