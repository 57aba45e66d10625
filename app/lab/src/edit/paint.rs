//! Painting a channel onto bodies: the brush, its strokes and the ramp.

use super::bodies::are_joined;
use crate::model::anatomy::mirror_bodies;
use crate::model::block::to_pose;
use crate::model::profiles::values_mut;
use glam::Vec3;
use itertools::{Itertools, izip};
use tonus_core::authoring::{Body, Channel, Ragdoll, Rigid, TuningFile, collider_for};

/// What a stroke does to the value under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BrushMode {
    /// Moves it to the brush's value.
    Set,
    Add,
    Subtract,
    /// Moves it to the mean of the body, its parent and its children.
    Smooth,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Brush {
    pub channel: Channel,
    pub mode: BrushMode,
    /// In the channel's unit: what is set, added or subtracted.
    pub value: f32,
    /// Metres.
    pub radius: f32,
    /// 0 to 1: how much of the change one stroke makes.
    pub strength: f32,
    /// 0 to 1: the share of the radius over which the brush fades out. 0 is a hard edge.
    pub falloff: f32,
    /// Paints each body's opposite too.
    pub mirror: bool,
}

impl Brush {
    /// From 1 under the brush's middle to 0 at its edge.
    pub fn coverage(&self, distance: f32) -> f32 {
        if distance > self.radius {
            return 0.0;
        }
        let inside =
            ((self.radius - distance) / (self.radius * self.falloff).max(f32::MIN_POSITIVE)).min(1.0);
        inside * inside * (3.0 - 2.0 * inside)
    }

    /// What a value becomes at full effect. `around` are its own and its neighbours', for smoothing.
    pub(super) fn goal(&self, before: f32, around: impl Iterator<Item = f32>) -> f32 {
        match self.mode {
            BrushMode::Set => self.value,
            BrushMode::Add => before + self.value,
            BrushMode::Subtract => before - self.value,
            BrushMode::Smooth => {
                let around = around.collect_vec();
                around.iter().sum::<f32>() / around.len() as f32
            }
        }
    }
}

/// What is painted on.
#[derive(Debug, Clone, PartialEq)]
pub enum Canvas {
    /// A channel of a profile, or of the base values for `None`.
    Profile(Option<String>),
    /// The mask of the layer with this name, whatever the channel.
    Mask(String),
}

impl Canvas {
    pub fn value(&self, tuning: &TuningFile, bone: &str, channel: Channel) -> f32 {
        match self {
            Self::Profile(profile) => tuning.value(profile.as_deref(), bone, channel),
            Self::Mask(name) => {
                tuning.layers.iter().find(|it| it.name == *name).map_or(0.0, |layer| layer.mask.of(bone))
            }
        }
    }

    fn set(&self, tuning: &mut TuningFile, bone: &str, channel: Channel, value: f32) {
        match self {
            Self::Profile(profile) => values_mut(tuning, profile.as_deref()).set(bone, channel, value),
            Self::Mask(name) => {
                if let Some(layer) = tuning.layers.iter_mut().find(|layer| layer.name == *name) {
                    layer.mask.bones.insert(bone.to_owned(), value.clamp(0.0, 1.0));
                }
            }
        }
    }
}

/// One press, drag and release. Going over a body again does not build up, so the result does not depend on
/// the speed of the hand or of the machine.
#[derive(Debug, Clone)]
pub struct Stroke {
    brush: Brush,
    canvas: Canvas,
    /// Per body: the value before the stroke, the value at full effect, and the most coverage so far.
    before: Vec<f32>,
    goal: Vec<f32>,
    coverage: Vec<f32>,
    opposites: Vec<usize>,
}

impl Stroke {
    pub fn begin(brush: Brush, tuning: &TuningFile, canvas: Canvas) -> Self {
        let ragdoll = &tuning.ragdoll;
        let before: Vec<f32> =
            ragdoll.bodies.iter().map(|body| canvas.value(tuning, &body.bone, brush.channel)).collect();
        let goal = |body: usize| {
            let joined = (0..before.len()).filter(|&other| are_joined(ragdoll, body, other));
            brush.goal(before[body], joined.map(|other| before[other]))
        };
        let (goal, coverage) = ((0..before.len()).map(goal).collect(), vec![0.0; before.len()]);
        Self { brush, canvas, before, goal, coverage, opposites: mirror_bodies(ragdoll) }
    }

    /// The same stroke, leaving all but these bodies alone.
    pub fn only_on(mut self, bodies: &[usize]) -> Self {
        let others = self.coverage.iter_mut().enumerate().filter(|(body, _)| !bodies.contains(body));
        others.for_each(|(_, coverage)| *coverage = f32::MAX);
        self
    }

    /// Paints around `point` on the skin. `touched` is the body whose skin that is, and `frames` are the
    /// bodies as they are drawn.
    pub fn dab(&mut self, tuning: &mut TuningFile, frames: &[Rigid], point: Vec3, touched: Option<usize>) {
        let reached = coverage(&self.brush, &tuning.ragdoll, frames, point, touched);
        for (body, reached) in reached.into_iter().enumerate().take(self.before.len()) {
            for painted in [body, if self.brush.mirror { self.opposites[body] } else { body }] {
                if reached > self.coverage[painted] {
                    self.coverage[painted] = reached;
                    let (before, goal) = (self.before[painted], self.goal[painted]);
                    let value = tidy(before + (goal - before) * reached * self.brush.strength);
                    let bone = tuning.ragdoll.bodies[painted].bone.clone();
                    self.canvas.set(tuning, &bone, self.brush.channel, value);
                }
            }
        }
    }
}

/// How fully a dab at `point` covers each body, from 0 to 1.
pub fn coverage(
    brush: &Brush,
    ragdoll: &Ragdoll,
    frames: &[Rigid],
    point: Vec3,
    touched: Option<usize>,
) -> Vec<f32> {
    let covered = |(index, body, frame): (usize, &Body, &Rigid)| {
        let collider = collider_for(&body.shape);
        let pose = to_pose(frame) * *collider.position();
        let distance = collider.shape().distance_to_point(&pose, point, true);
        if touched == Some(index) { 1.0 } else { brush.coverage(distance) }
    };
    izip!(0.., &ragdoll.bodies, frames).map(covered).collect()
}

/// The bodies on the way from one to another through the joints, both included.
pub fn chain_between(ragdoll: &Ragdoll, from: usize, to: usize) -> Vec<usize> {
    let [mut rising, mut falling] = [from, to].map(|body| ragdoll.lineage(body).collect_vec());
    let mut meeting = None;
    while !rising.is_empty() && rising.last() == falling.last() {
        meeting = rising.pop().and(falling.pop());
    }
    rising.into_iter().chain(meeting).chain(falling.into_iter().rev()).collect()
}

/// Sets evenly stepped values along a chain of bodies.
pub fn ramp(
    tuning: &mut TuningFile,
    canvas: &Canvas,
    channel: Channel,
    chain: &[usize],
    ends: [f32; 2],
    mirror: bool,
) {
    let opposites = mirror_bodies(&tuning.ragdoll);
    for (place, &body) in chain.iter().enumerate() {
        let value = tidy(ends[0] + (ends[1] - ends[0]) * place as f32 / (chain.len() - 1).max(1) as f32);
        let opposite = opposites.get(body).copied().filter(|opposite| mirror && !chain.contains(opposite));
        for painted in opposite.into_iter().chain([body]) {
            if let Some(bone) = tuning.ragdoll.bodies.get(painted).map(|body| body.bone.clone()) {
                canvas.set(tuning, &bone, channel, value);
            }
        }
    }
}

/// Three decimals: finer than anyone can see, and easy to read in a diff.
pub(crate) fn tidy(value: f32) -> f32 {
    (value * 1000.0).round() / 1000.0
}
