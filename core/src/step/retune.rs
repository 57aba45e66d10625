//! Carries a character's state over to another tuning.

use super::{Scratch, State};
use crate::binding::Binding;
use crate::binding::joints::{to_joints, to_world};
use crate::binding::kin::{Kin, inherit};
use crate::binding::limits::LiveLimit;
use crate::draw::{BodyState, Steps};
use crate::math::Rigid;
use crate::math::Velocity;
use crate::solver::inertia;
use crate::targets::Motion;
use crate::values::mixer::Mixer;
use crate::{Drawn, Error, Step, Tuning};
use std::sync::Arc;

impl State {
    /// This character under `tuning`, and where each of its bodies comes from.
    pub fn retuned(&mut self, tuning: &Tuning, scratch: &mut Scratch) -> Result<(Self, Vec<Kin>), Error> {
        self.leave_keys(scratch);
        let binding = Arc::new(self.binding.retuned(tuning, &self.sound_bones())?);
        let kin = binding.kin_in(&self.binding);
        let is_same_tree = kin.len() == self.bodies.len()
            && kin.iter().enumerate().all(|(body, kin)| kin.from == body && kin.keeps_joint);
        let mut new = if is_same_tree {
            Self { binding, ..self.clone() }
        } else {
            self.regrown(binding, &kin, scratch)?
        };
        if let Some(balancer) = &self.balancer {
            new.balancer = Some(Box::new(balancer.retuned(&new.binding, &kin)?));
        }
        new.resume_mixer(self, &kin);
        new.resume_limits(self, &kin);
        for (body, kin) in kin.iter().enumerate() {
            let Motion { clip, root, platform } = self.targets.motion[kin.from];
            let moved = |velocity| new.velocity_from(self, kin.from, body, velocity);
            (new.targets.motion[body], new.velocities[body]) = (
                Motion { clip: moved(clip), root: moved(root), platform: platform.map(moved) },
                moved(self.velocities[kin.from]),
            );
        }
        inertia::compute(&new.binding, &new.mixer.values, &mut new.inertias);
        new.masses_changed = true;
        if tuning.0.solver.always_full {
            (new.general, new.was_general, new.grip) = (None, false, 1.0);
        }
        Ok((new, kin))
    }

    /// The velocity of `body`'s centre of mass, if it moves with the body `from` of `old`, which has `velocity`.
    fn velocity_from(&self, old: &Self, from: usize, body: usize, velocity: Velocity) -> Velocity {
        let center =
            |state: &Self, it: usize| state.bodies[it].simulated.point(state.binding.bodies[it].center);
        let arm = center(self, body) - center(old, from);
        Velocity { linear: velocity.linear + velocity.angular.cross(arm), ..velocity }
    }

    /// The bones of the last keyframes that were all numbers.
    fn sound_bones(&self) -> Vec<glam::Affine3A> {
        let (mut bones, root) = (Vec::new(), crate::math::affine(&self.sound_keys.1));
        self.binding.skeleton.world_from_bones(&self.sound_keys.0, root, &mut bones);
        bones
    }

    /// Every bone as `states` draw it over the last keyframes.
    fn drawn_with(&self, states: &[BodyState]) -> Drawn {
        let steps = Steps { earlier: states, later: states, share: 1.0, held_pose: &self.held_pose };
        let mut drawn = Drawn::default();
        drawn.fill(&self.binding, steps, &self.sound_keys.0, &self.sound_keys.1);
        drawn
    }

    /// A state for other bodies. A new one starts where the old ones had its bone.
    fn regrown(&self, binding: Arc<Binding>, kin: &[Kin], scratch: &mut Scratch) -> Result<Self, Error> {
        let mut new = Self::new(binding.clone(), &Step::new(&self.sound_keys.0, self.sound_keys.1), scratch)?;
        new.touching.resume(&self.touching, kin);
        new.kicks = inherit(kin, &self.kicks);
        new.events.extend(&self.events);
        (new.restart, new.getting_up, new.held) = (self.restart, self.getting_up, self.held);
        (new.landing, new.seconds, new.up, new.platform) =
            (self.landing, self.seconds, self.up, self.platform);
        (new.detail, new.resumed, new.grounding) = (self.detail, self.resumed, self.grounding);
        new.held_pose.clone_from(&self.held_pose);

        let in_full = |state: &BodyState| BodyState { influence: 1.0, push: Rigid::IDENTITY, ..*state };
        let shown = self.drawn_with(&self.bodies.iter().map(in_full).collect::<Vec<_>>());
        let mut simulated = Vec::new();
        binding.place_bodies(&shown.world_from_bones, &mut simulated);
        // Each body goes rigidly with the one that it comes from, as it does in one pair of poses.
        let carried = |old: &[Rigid], (old_sample, sample): (&[Rigid], &[Rigid])| -> Vec<Rigid> {
            let place = |(kin, frame): (&Kin, &Rigid)| match kin.is_kept {
                true => old[kin.from],
                false => old[kin.from] * (old_sample[kin.from].inverse() * *frame),
            };
            kin.iter().zip(sample).map(place).collect()
        };
        let (as_keyed, as_simulated) =
            ((&shown.keyed_bodies[..], &new.keyed[..]), (&shown.bodies[..], &simulated[..]));

        let mut lying = Vec::new();
        to_world(&self.binding, &self.lying_joints, &mut lying);
        to_joints(&binding, &carried(&lying, as_keyed), &mut new.lying_joints);
        new.targets.end = carried(&self.targets.end, as_keyed);
        to_joints(&binding, &new.targets.end, &mut new.targets.end_joints);
        new.shown.frames = carried(&self.shown.frames, as_simulated);
        for (states, old) in [(&mut new.earlier, &self.earlier), (&mut new.bodies, &self.bodies)] {
            let frames: Vec<Rigid> = old.iter().map(|state| state.simulated).collect();
            *states = regrown_states(&binding, kin, old, &carried(&frames, as_simulated));
        }
        let piece = |body: usize| self.binding.chain(kin[body].from).find(|&above| self.bodies[above].cut);
        for (index, body) in binding.bodies.iter().enumerate() {
            let cut = body.parent.is_some_and(|parent| piece(parent) != piece(index));
            let severed = cut || body.parent.is_some_and(|parent| new.bodies[parent].severed);
            for state in [&mut new.earlier[index], &mut new.bodies[index]] {
                (state.cut, state.severed) = (cut, severed);
            }
            new.mixer.severed[index] = severed;
            // The next step slides a new joint from here to its keys, which gives no velocity.
            if index > 0 && !kin[index].keeps_joint {
                new.targets.end_joints[index].position = new.bodies[index].held_anchor;
            }
        }
        Ok(new)
    }

    fn resume_mixer(&mut self, old: &Self, kin: &[Kin]) {
        let (mut mixer, before) = (Mixer::new(&self.binding), &old.mixer);
        mixer.profiles.resume(&before.profiles);
        mixer.reactions.resume(&before.reactions, &old.binding, &self.binding);
        (mixer.released, mixer.takeover, mixer.lying) = (before.released, before.takeover, before.lying);
        (mixer.senses, mixer.hidden, mixer.hold) = (before.senses, before.hidden, before.hold);
        mixer.limp = inherit(kin, &before.limp);
        mixer.values = inherit(kin, &before.values);
        mixer.severed.clone_from(&self.mixer.severed);
        if !before.tones.is_empty() {
            mixer.tones = inherit(kin, &before.tones);
        }
        self.mixer = mixer;
    }

    /// A changed limit opens to hold the joint as it is, and closes from there, so that it flicks nothing.
    fn resume_limits(&mut self, old: &Self, kin: &[Kin]) {
        let (tuned, old_tuned) =
            (&self.binding.tuning.0.ragdoll.bodies, &old.binding.tuning.0.ragdoll.bodies);
        for (index, kin) in kin.iter().enumerate() {
            self.limits[index] = if kin.keeps_joint && tuned[index].limit == old_tuned[kin.from].limit {
                old.limits[kin.from]
            } else {
                self.binding.bodies[index].parent.zip(tuned[index].limit).map(|(parent, limit)| {
                    let mut limit = LiveLimit::new(&limit);
                    let [parent, child] = [parent, index].map(|body| self.bodies[body].simulated.rotation);
                    limit.admit(parent.conjugate() * child);
                    limit
                })
            };
        }
    }
}

fn regrown_states(binding: &Binding, kin: &[Kin], old: &[BodyState], frames: &[Rigid]) -> Vec<BodyState> {
    let mut joints = Vec::new();
    to_joints(binding, frames, &mut joints);
    let state = |(index, kin): (usize, &Kin)| {
        let state = BodyState { simulated: frames[index], ..old[kin.from] };
        if kin.keeps_joint {
            return state;
        }
        let anchor_slack = binding.bodies[index].parent.map_or(0.0, |_| state.slack);
        let held_anchor = joints[index].position;
        BodyState { held_anchor, anchor_slack, following: 0.0, push: Rigid::IDENTITY, ..state }
    };
    kin.iter().enumerate().map(state).collect()
}
