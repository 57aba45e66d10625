//! Strands and jiggle. They move after the character, around its drawn pose, and never push it.

mod jiggle;
mod strands;

use crate::Step;
use crate::binding::secondary::BoundSecondary;
use crate::buffers::Buffer;
use crate::collision::Plane;
use crate::draw::BodyState;
use crate::math::Rigid;
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::values::mixer::{MixWork, Mixer};
use glam::{Vec3, Vec3A};
use jiggle::Flesh;
use serde::{Deserialize, Serialize};
use strands::Particle;
pub(crate) use strands::Work;

/// What they move by in one step.
pub(crate) struct Task<'a> {
    pub bound: &'a BoundSecondary,
    /// The solid bodies as they are drawn at the step's end, and their values.
    pub frames: &'a [Rigid],
    pub values: &'a [BodyValues],
    pub pose: &'a [crate::Transform],
    pub planes: &'a [Plane],
    /// m/s: the root's own velocity.
    pub travel: Vec3,
    pub gravity: Vec3,
    pub wind: Vec3,
    pub seconds: f32,
    /// From 0 to 1: how much of them the level of detail shows.
    pub shown: f32,
    /// Whether they start afresh on their keys.
    pub restarts: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Secondary {
    /// The root body's place at the last step's end. All else is kept from there, so a far place loses no precision.
    origin: Vec3,
    /// Per strand body, and the profiles' weights that they were stacked with.
    values: Vec<BodyValues>,
    weights: Vec<f32>,
    /// In the order of the binding's joints, and of its flesh.
    particles: Vec<Particle>,
    flesh: Vec<Flesh>,
    /// The step that the particles' springs are worked out for.
    seconds: f32,
    has_started: bool,
}

impl Secondary {
    pub fn new(bound: &BoundSecondary) -> Self {
        Self {
            values: bound.stack.base.clone(),
            particles: vec![Particle::default(); bound.joints.len()],
            flesh: vec![Flesh::default(); bound.flesh.len()],
            weights: vec![f32::MIN; bound.stack.profiles.len()],
            ..Self::default()
        }
    }

    /// Carries on under another binding, as it is if that has the same bodies.
    pub fn retuned(&self, old: &BoundSecondary, new: &BoundSecondary) -> Self {
        let bones = |it: &BoundSecondary| {
            Vec::from_iter(it.joints.iter().map(|joint| it.whole.bodies[joint.body].bone))
        };
        let mut secondary = Self::new(new);
        if bones(old) == bones(new) && old.flesh == new.flesh {
            (secondary.particles, secondary.flesh) = (self.particles.clone(), self.flesh.clone());
            (secondary.origin, secondary.has_started) = (self.origin, self.has_started);
        }
        secondary
    }

    /// Stacks the strands' values again, if the profiles have changed.
    pub fn follow_profiles(
        &mut self,
        bound: &BoundSecondary,
        mixer: &Mixer,
        step: &Step,
        work: &mut MixWork,
    ) {
        let weights = || mixer.profiles.in_force().map(|(_, weight)| weight);
        let mut profiles = bound.stack.profiles.iter().zip(weights());
        let has_curves =
            profiles.any(|(it, weight)| weight > 0.0 && it.curves.iter().any(|curve| !curve.1.is_empty()));
        if has_curves || !weights().eq(self.weights.iter().copied()) {
            self.weights.refill(weights());
            self.values.copy_from_slice(&bound.stack.base);
            mixer.profiles.lay(
                &bound.stack.profiles,
                &mut self.values,
                &mixer.senses,
                step,
                &mut work.blending,
            );
            self.seconds = 0.0;
        }
    }

    /// Whether any strand is drawn off its keys.
    pub fn is_seen(&self) -> bool {
        self.values.iter().any(|values| values[Channel::Influence] > 0.0)
    }

    /// Takes them along with a teleport, or to a new origin.
    pub fn carry(&mut self, by: &Rigid) {
        self.origin = by.point(self.origin);
        self.particles.iter_mut().for_each(|particle| particle.turn_world(by.rotation));
        self.flesh.iter_mut().for_each(|flesh| flesh.turn_world(by.rotation));
    }

    /// For steps that are left out.
    pub fn hold_still(&mut self) {
        self.particles.iter_mut().for_each(|particle| particle.turns[0] = particle.turns[1]);
        self.flesh.iter_mut().for_each(|flesh| flesh.shown[0] = flesh.shown[1]);
    }

    /// `bodies` are the solid ones.
    pub fn step(&mut self, task: &Task, bodies: &[BodyState], work: &mut Work) {
        let (bound, solid) = (task.bound, bodies.len());
        if std::mem::replace(&mut self.seconds, task.seconds) != task.seconds {
            for (particle, joint) in self.particles.iter_mut().zip(&bound.joints) {
                particle.tune(&self.values[joint.body - solid], task.seconds);
            }
        }
        let restarts = task.restarts | !std::mem::replace(&mut self.has_started, true);
        let (task, origin) = (&Task { restarts, ..*task }, task.frames[0].position);
        let moved = Vec3A::from(origin - std::mem::replace(&mut self.origin, origin));
        strands::step(task, bodies, moved, &mut self.particles, work);
        for (flesh, &body) in self.flesh.iter_mut().zip(&bound.flesh) {
            let values = task.values.get(body).unwrap_or_else(|| &self.values[body - solid]);
            flesh.step(task, (body, &work.frames[body]), values, moved);
        }
        if restarts {
            self.hold_still();
        }
    }

    /// Every body's state, from the solid ones' at the last step's start or at its end.
    pub fn append(
        &self,
        bound: &BoundSecondary,
        solid: &[BodyState],
        is_later: bool,
        states: &mut Vec<BodyState>,
    ) {
        let (first, when) = (states.len(), usize::from(is_later));
        states.extend_from_slice(solid);
        states.resize(first + bound.whole.bodies.len(), BodyState::default());
        let states = &mut states[first..];
        for (joint, particle) in bound.joints.iter().zip(&self.particles) {
            let BodyState { simulated, severed, on_keys, .. } = states[joint.parent];
            let (turn, influence) = particle.turns[when];
            let simulated = simulated * Rigid::new(particle.keyed.position, turn);
            let influence = if on_keys { 0.0 } else { influence };
            states[joint.body] = BodyState { simulated, influence, severed, on_keys, ..BodyState::default() };
        }
        for (flesh, &body) in self.flesh.iter().zip(&bound.flesh) {
            if !states[body].on_keys {
                (states[body].jiggle, states[body].squash) = flesh.shown[when];
            }
        }
    }
}
