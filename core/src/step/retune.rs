//! Carries a character's state over to another tuning.

use super::{Scratch, State};
use crate::binding::Binding;
use crate::binding::remap::{Remap, inherit};
use crate::draw::{BodyState, Steps};
use crate::math::{Packed, Rigid, Velocity, affine};
use crate::secondary::Secondary;
use crate::solver::grip::Gripping;
use crate::solver::inertia;
use crate::values::mixer::Mixer;
use crate::{Drawn, Error, Event, Step, Tuning};
use std::sync::Arc;

impl State {
    /// This character under `tuning`, and where each of its bodies comes from.
    pub fn retuned(&mut self, tuning: &Tuning, scratch: &mut Scratch) -> Result<(Self, Vec<Remap>), Error> {
        self.leave_keys(scratch);
        let bones = self.binding.skeleton.matrices(&self.last_keys.0, affine(&self.last_keys.1));
        let binding = Arc::new(self.binding.retuned(tuning, &bones)?);
        let remap = binding.remap_from(&self.binding);
        let is_same_tree = remap.len() == self.bodies.len()
            && remap.iter().enumerate().all(|(body, remap)| remap.from == body && remap.keeps_joint);
        let mut new = if is_same_tree {
            Self { binding, ..self.clone() }
        } else {
            self.remapped(binding, &remap, scratch)?
        };
        if let Some(balancer) = &self.balancer {
            new.balancer = Some(Box::new(balancer.retuned(&new.binding, &remap)?));
        }
        new.resume_mixer(self, &remap);
        new.resume_extras(self, &remap);
        new.director = self.director.as_ref().map(|it| Box::new(it.retuned(&new.binding, is_same_tree)));
        new.seed = self.seed;
        if new.director.is_some() || tuning.0.behaviours.any() {
            new.director();
        }
        new.resume_limits(self, &remap);
        new.targets.motion.platform.clear();
        for (body, remap) in remap.iter().enumerate() {
            let moved = |velocity| new.velocity_from(self, remap.from, body, velocity);
            let platform = self.targets.motion.platform.get(remap.from).copied().map(moved);
            (new.targets.motion.bodies[body], new.velocities[body]) =
                (self.targets.motion[remap.from].map(moved), moved(self.velocities[remap.from]));
            new.targets.motion.platform.extend(platform);
        }
        inertia::compute(&new.binding, &new.mixer.values, &mut new.inertias);
        new.masses_changed = true;
        if tuning.0.solver.always_full {
            (new.general, new.was_general, new.grip) = (None, false, 1.0);
        }
        Ok((new, remap))
    }

    /// The velocity of `body`'s centre of mass, if it moves with the body `from` of `old`, which has `velocity`.
    fn velocity_from(&self, old: &Self, from: usize, body: usize, velocity: Velocity) -> Velocity {
        let center =
            |state: &Self, it: usize| state.bodies[it].simulated.point(state.binding.bodies[it].center);
        Velocity { linear: velocity.at(center(self, body) - center(old, from)), ..velocity }
    }

    /// Every bone as `states` draw it over the last keyframes.
    fn drawn_with(&self, states: &[BodyState]) -> Drawn {
        let steps = Steps { earlier: states, later: states, share: 1.0, frozen_pose: &self.frozen_pose };
        let mut drawn = Drawn::default();
        drawn.fill(&self.binding, steps, &self.last_keys.0, &self.last_keys.1);
        drawn.place_keyed_bodies(&self.binding);
        drawn.place_bones(&self.binding, &self.last_keys.0);
        drawn
    }

    /// A state for other bodies. A new one starts where the old ones had its bone.
    fn remapped(&self, binding: Arc<Binding>, remap: &[Remap], scratch: &mut Scratch) -> Result<Self, Error> {
        let mut new = Self::new(binding.clone(), &Step::new(&self.last_keys.0, self.last_keys.1), scratch)?;
        new.touching.resume(&self.touching, remap);
        new.kicks = inherit(remap, &self.kicks);
        new.events.extend(&self.events);
        (new.restart, new.getting_up, new.pinned) = (self.restart, self.getting_up, self.pinned);
        (new.landing, new.seconds, new.up, new.platform) =
            (self.landing, self.seconds, self.up, self.platform);
        (new.detail, new.resumed, new.grounding) = (self.detail, self.resumed, self.grounding);
        new.frozen_pose.clone_from(&self.frozen_pose);

        let in_full = |state: &BodyState| BodyState { influence: 1.0, push: Packed::default(), ..*state };
        let shown = self.drawn_with(&self.bodies.iter().map(in_full).collect::<Vec<_>>());
        let simulated = binding.frames(&shown.world_from_bones);
        // Each body goes rigidly with the one that it comes from, as it does in one pair of poses.
        let carried = |old: &[Rigid], (old_sample, sample): (&[Rigid], &[Rigid])| -> Vec<Rigid> {
            let place = |(remap, frame): (&Remap, &Rigid)| match remap.is_kept {
                true => old[remap.from],
                false => old[remap.from] * (old_sample[remap.from].inverse() * *frame),
            };
            remap.iter().zip(sample).map(place).collect()
        };
        let keyed = new.keyed_frames();
        let (as_keyed, as_simulated) =
            ((&shown.keyed_bodies[..], &keyed[..]), (&shown.bodies[..], &simulated[..]));

        if !self.lying_joints.is_empty() {
            let mut lying = Vec::new();
            self.binding.to_world(&self.lying_joints, &mut lying);
            binding.to_joints(&carried(&lying, as_keyed), &mut new.lying_joints);
        }
        let mut targets = Vec::new();
        self.binding.to_world(&self.targets.end_joints, &mut targets);
        binding.to_joints(&carried(&targets, as_keyed), &mut new.targets.end_joints);
        new.shown.frames = carried(&self.shown.frames, as_simulated);
        for (states, old) in [(&mut new.earlier, &self.earlier), (&mut new.bodies, &self.bodies)] {
            let frames: Vec<Rigid> = old.iter().map(|state| state.simulated).collect();
            *states = remapped_states(&binding, remap, old, &carried(&frames, as_simulated));
        }
        let piece = |body: usize| self.binding.chain(remap[body].from).find(|&above| self.bodies[above].cut);
        for (index, body) in binding.bodies.iter().enumerate() {
            let cut = body.parent.is_some_and(|parent| piece(parent) != piece(index));
            let severed = cut || body.parent.is_some_and(|parent| new.bodies[parent].severed);
            for state in [&mut new.earlier[index], &mut new.bodies[index]] {
                (state.cut, state.severed) = (cut, severed);
            }
            new.mixer.severed[index] = severed;
            // The next step slides a new joint from here to its keys, which gives no velocity.
            if index > 0 && !remap[index].keeps_joint {
                new.targets.end_joints[index].position = new.bodies[index].frozen_anchor;
            }
        }
        Ok(new)
    }

    /// Its skin, strands, grips, and the items that it is about to drop.
    fn resume_extras(&mut self, old: &Self, remap: &[Remap]) {
        let (binding, items) = (&self.binding, &old.binding.tuning.0.equipment);
        (self.spare_binding, self.skin) = (None, vec![Rigid::IDENTITY; binding.skin.patches.len()]);
        self.secondary = binding.secondary.as_ref().map(|bound| {
            let earlier = old.secondary.as_ref().zip(old.binding.secondary.as_ref());
            Box::new(earlier.map_or_else(|| Secondary::new(bound), |(it, before)| it.retuned(before, bound)))
        });
        let namesake =
            |&item: &usize| binding.tuning.0.equipment.iter().position(|it| it.name == items[item].name);
        self.dropping = old.dropping.iter().filter_map(namesake).collect();
        self.grips.clear();
        for grip in &old.grips {
            let body = remap.iter().position(|it| it.is_kept && it.from == grip.body);
            match body.filter(|_| !binding.tuning.0.solver.always_full) {
                Some(body) => self.grips.push(Gripping { body, ..*grip }),
                None => self.events.push(Event::LostGrip { bone: old.binding.bodies[grip.body].bone }),
            }
        }
    }

    fn resume_mixer(&mut self, old: &Self, remap: &[Remap]) {
        let (mut mixer, before) = (Mixer::new(&self.binding), &old.mixer);
        mixer.profiles.resume(&before.profiles);
        mixer.reactions.resume(&before.reactions, &old.binding, &self.binding);
        (mixer.released, mixer.takeover, mixer.lying) = (before.released, before.takeover, before.lying);
        (mixer.senses, mixer.hidden, mixer.pinning) = (before.senses, before.hidden, before.pinning);
        mixer.limp = inherit(remap, &before.limp);
        mixer.values = inherit(remap, &before.values);
        mixer.severed.clone_from(&self.mixer.severed);
        mixer.is_held = before.is_held;
        if !before.directed.drives.is_empty() {
            (mixer.directed.drives, mixer.directed.loose) =
                (inherit(remap, &before.directed.drives), before.directed.loose);
        }
        if !before.overrides.is_empty() {
            mixer.overrides = inherit(remap, &before.overrides);
        }
        self.mixer = mixer;
    }

    /// A changed limit opens to hold the joint as it is, and closes from there, so that it flicks nothing.
    fn resume_limits(&mut self, old: &Self, remap: &[Remap]) {
        let (tuned, old_tuned) =
            (&self.binding.tuning.0.ragdoll.bodies, &old.binding.tuning.0.ragdoll.bodies);
        let is_changed =
            |body: usize| !remap[body].keeps_joint || tuned[body].limit != old_tuned[remap[body].from].limit;
        for (body, limit) in self.binding.limits.each.iter().enumerate() {
            self.open[body] = if is_changed(body) {
                limit.map(|it| it.tuned).unwrap_or_default()
            } else {
                old.open[remap[body].from]
            };
        }
        let mut joints = Vec::new();
        self.binding.to_joints(&Vec::from_iter(self.bodies.iter().map(|it| it.simulated)), &mut joints);
        self.binding.limits.follow(&mut self.open, &joints, is_changed, 0.0);
    }
}

fn remapped_states(
    binding: &Binding,
    remap: &[Remap],
    old: &[BodyState],
    frames: &[Rigid],
) -> Vec<BodyState> {
    let mut joints = Vec::new();
    binding.to_joints(frames, &mut joints);
    let state = |(index, remap): (usize, &Remap)| {
        let state = BodyState { simulated: frames[index], ..old[remap.from] };
        if remap.keeps_joint {
            return state;
        }
        let anchor_slack = binding.bodies[index].parent.map_or(0.0, |_| state.slack);
        let frozen_anchor = joints[index].position;
        BodyState { frozen_anchor, anchor_slack, following: 0.0, push: Packed::default(), ..state }
    };
    remap.iter().enumerate().map(state).collect()
}
