//! The start of a step: what the game passed in becomes keyed frames and channel values.

use super::{Move, Scratch, State, Status};
use crate::binding::Follows;
use crate::constants::*;
use crate::math::{Rigid, Velocity, affine};
use crate::solver::inertia;
use crate::tuning::channel::Channel;
use crate::values::senses::Senses;
use crate::world::{Conditions, World};
use crate::{Detail, Step, Transform};
use glam::{BVec3A, Vec3, Vec3A};

impl State {
    pub(super) fn read_keys(&mut self, step: &Step, world: &impl World, scratch: &mut Scratch) -> Move {
        let Conditions { seconds, gravity, .. } = world.conditions();
        self.leave_keys(scratch);
        let was_asleep = std::mem::replace(&mut self.status, Status::Simulated) == Status::Asleep;
        self.clear_events(&mut scratch.general.touches);
        self.drop_items();
        let step_changed = seconds != self.seconds;
        (self.seconds, self.gravity, self.up) = (seconds, gravity, -gravity.normalize_or(Vec3::NEG_Y));
        self.wind =
            Some(Vec3::from(step.wind)).filter(|wind| wind.length() < FURTHEST_KEY).unwrap_or_default();
        let earlier_root = self.root;
        let usable = self.place_keys(step, scratch);
        if usable {
            scratch.keyed[1].clone_into(&mut self.keyed);
        } else {
            self.binding.to_world(&self.keyed_joints, &mut self.keyed);
            self.reset();
        }
        if was_asleep {
            // The keys have played on meanwhile, which is no motion of this step.
            self.targets.stand_at(&self.keyed_joints, earlier_root);
        }
        let teleport = self.follow_root(step, earlier_root);
        self.jumped = teleport.is_some();

        self.masses_changed |= step_changed;
        self.mix_values(step, scratch);
        self.behave(step, world, teleport, scratch);
        self.earlier.copy_from_slice(&self.bodies);
        self.follow_slack(usable.then_some(step.pose));
        if self.restart || self.resumed { Move::Restart } else { teleport.map_or(Move::None, Move::Teleport) }
    }

    pub(super) fn mix_values(&mut self, step: &Step, scratch: &mut Scratch) {
        let changed =
            self.mixer.advance(&self.binding, step, self.seconds, self.restart, &mut scratch.mixing);
        if let Some((secondary, bound)) = self.secondary.as_mut().zip(self.binding.secondary.as_deref()) {
            secondary.follow_profiles(bound, &self.mixer, step, &mut scratch.mixing);
        }
        self.values_changed = false;
        if changed | self.restart | self.resumed | std::mem::take(&mut self.masses_changed) {
            self.follow_values();
        }
    }

    pub(super) fn follow_values(&mut self) {
        inertia::compute(&self.binding, &self.mixer.values, &mut self.inertias);
        let bodies = self.binding.bodies.iter().zip(&self.mixer.values);
        self.pinned = bodies.filter(|(body, _)| !body.passenger).any(|(_, values)| values.is_pinned());
        self.values_changed = true;
        self.follow_detail(DETAIL_FADE_SECONDS);
    }

    /// Only a character that is pinned at its keys can be drawn as them.
    pub fn follow_detail(&mut self, seconds: f32) {
        let hidden = f32::from(self.detail == Detail::KeysOnly && (self.pinned || seconds == 0.0));
        if hidden != self.mixer.hidden.goal {
            self.mixer.hidden.start(hidden, seconds);
            self.mixer.stale = true;
        }
    }

    /// Takes the keyed joints from a pose, unless it is not finite. The scratch is left with the bodies' frames.
    pub(super) fn place_keys(&mut self, step: &Step, scratch: &mut Scratch) -> bool {
        let usable = self.place_bodies(step, scratch);
        if usable {
            self.last_keys.0.copy_from_slice(step.pose);
            self.last_keys.1 = step.root;
        }
        usable
    }

    pub(super) fn place_bodies(&mut self, step: &Step, scratch: &mut Scratch) -> bool {
        let (Scratch { bones, scales, keyed: [joints, frames], .. }, binding) = (scratch, &self.binding);
        if !Transform::are_finite(step.pose) || !step.root.is_finite() {
            return false;
        }
        let world_from_root = affine(&step.root);
        if binding.lineage.as_ref().is_some_and(|it| it.to_joints(step.pose, &step.root, joints, scales)) {
            binding.to_world(joints, frames);
        } else {
            binding.place_needed_bones(step.pose, world_from_root, bones);
            if !binding.bodies.iter().all(|body| bones[body.bone].matrix3.is_finite()) {
                return false;
            }
            binding.place_bodies(bones, frames);
            binding.to_joints(frames, joints);
        }
        let is_near =
            |all, frame: &Rigid| all & Vec3A::from(frame.position).abs().cmplt(Vec3A::splat(FURTHEST_KEY));
        let usable = frames.iter().fold(BVec3A::TRUE, is_near).all();
        if usable {
            self.keyed_joints.copy_from_slice(joints);
            self.root = Rigid::of(&world_from_root);
        }
        usable
    }

    /// Whether a root that went this far in a step was teleported.
    pub(super) fn is_too_far(&self, travel: f32, seconds: f32) -> bool {
        travel > TELEPORT_SPEED * self.binding.size.max(1.0) * seconds
    }

    /// Tells real motion of the root from jumps and from its platform's. Returns a teleport, if there was one.
    pub(super) fn follow_root(&mut self, step: &Step, earlier_root: Rigid) -> Option<Rigid> {
        let platform =
            step.platform.filter(Transform::is_finite).map(|platform| Rigid::of(&affine(&platform)));
        let earlier_platform = std::mem::replace(&mut self.platform, platform);
        self.platform_carry = platform.zip(earlier_platform).map(|(now, earlier)| now * earlier.inverse());
        if std::mem::take(&mut self.getting_up) {
            self.targets.stand_at(&self.lying_joints, self.root);
            self.targets.push.reset();
            return None;
        }
        let travel = self.root.position.distance(earlier_root.position);
        // A game may move the root of a limp character as it likes: nothing ties the bodies to it.
        let too_fast = self.is_too_far(travel, self.seconds) && (self.pinned || self.restart);
        if step.teleported || too_fast {
            self.platform_carry = None;
            return Some(self.teleport_from(&earlier_root));
        }
        let carried = self.platform_carry.map_or(earlier_root, |carry| carry * earlier_root);
        let velocity = Velocity::between(&carried, &self.root, Vec3::ZERO, self.seconds);
        if self.restart {
            self.mixer.senses = Senses::moving_at(velocity);
        }
        self.mixer.senses.update(velocity, self.seconds);
        None
    }

    /// Carries the last step to where the root would have come from at its present velocity.
    fn teleport_from(&mut self, earlier_root: &Rigid) -> Rigid {
        let mut new_from_old = self.root * earlier_root.inverse();
        new_from_old.rotation = new_from_old.rotation.normalize();
        if !self.restart {
            new_from_old.position -=
                new_from_old.rotation * self.targets.motion[0].root.linear * self.seconds;
        }
        self.targets.carry(&new_from_old);
        self.secondary.iter_mut().for_each(|secondary| secondary.carry(&new_from_old));
        self.mixer.senses.velocity = new_from_old.rotation * self.mixer.senses.velocity;
        self.lying_joints.iter_mut().take(1).for_each(|root| *root = new_from_old * *root);
        self.targets.push.turn_world(new_from_old.rotation);
        self.shown.push.turn_world(new_from_old.rotation);
        self.bodies[0].keyed = (new_from_old * self.bodies[0].keyed.get()).into();
        self.bodies[0].push.position = new_from_old.rotation * self.bodies[0].push.position;
        for state in &mut self.bodies {
            state.simulated = new_from_old * state.simulated;
        }
        new_from_old
    }

    /// A limp body's fingers, and the shoulder between it and the next body, stop playing the clip.
    fn follow_slack(&mut self, pose: Option<&[Transform]>) {
        let (values, is_down) = (&self.mixer.values, self.director.as_ref().is_some_and(|it| it.is_down()));
        let is_slack = |body: usize| is_down || values[body].is_limp();
        if self.frozen_pose.is_empty() && (0..self.bodies.len()).any(is_slack) {
            self.last_keys.0.clone_into(&mut self.frozen_pose);
        }
        if let Some(pose) = pose.filter(|_| self.values_changed && !self.restart) {
            for (bone, follows) in self.binding.follows.iter().enumerate() {
                if matches!(*follows, Follows::Parent(body) if self.bodies[body].slack == 0.0 && is_slack(body))
                {
                    self.frozen_pose[bone] = pose[bone];
                }
            }
        }
        let change = if self.restart { 1.0 } else { self.seconds / SLACK_SECONDS };
        for (index, body) in self.binding.bodies.iter().enumerate() {
            let parent_slack = body.parent.map_or(0.0, |parent| self.bodies[parent].slack);
            let state = &mut self.bodies[index];
            if state.anchor_slack == 0.0 && !self.restart {
                state.frozen_anchor = self.keyed_joints[index].position;
            }
            state.slack = (state.slack + if is_slack(index) { change } else { -change }).clamp(0.0, 1.0);
            state.anchor_slack = if body.attached { parent_slack } else { parent_slack.max(state.slack) };
            let influence = values[index][Channel::Influence];
            let least = (influence / FULL_PUSH_INFLUENCE).min(1.0);
            let is_fading = influence < state.influence || influence == 0.0;
            state.influence = influence;
            state.kept_out = if is_fading {
                state.kept_out.min(least)
            } else {
                (state.kept_out + change).clamp(least, 1.0)
            };
            state.severed = self.mixer.severed[index];
        }
    }
}
