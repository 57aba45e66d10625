//! Stacks the base values and the profiles into the values in force.

use crate::Error;
use crate::tuning::channel::Channel;
use crate::tuning::file::TuningFile;
use crate::tuning::profile::Values;
use std::ops::{Index, IndexMut};

const CHANNELS: usize = Channel::ALL.len();

/// Every channel's value for one body.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BodyValues([f32; CHANNELS]);

impl Index<Channel> for BodyValues {
    type Output = f32;

    fn index(&self, channel: Channel) -> &f32 {
        &self.0[channel as usize]
    }
}

impl IndexMut<Channel> for BodyValues {
    fn index_mut(&mut self, channel: Channel) -> &mut f32 {
        &mut self.0[channel as usize]
    }
}

impl BodyValues {
    pub(crate) fn is_animated(&self) -> bool {
        self[Channel::Mode] < 0.5
    }

    /// Whether something outside the character keeps this body at its keys.
    pub(crate) fn is_held(&self) -> bool {
        self.is_animated() || self[Channel::Pin] > 0.0 || self[Channel::Snap] > 0.0
    }

    /// Whether nothing at all pulls it toward its keys.
    pub(crate) fn is_limp(&self) -> bool {
        !self.is_held() && self[Channel::Muscle] == 0.0
    }

    fn move_toward(&mut self, channel: Channel, value: f32, share: f32) {
        self[channel] = if share >= 1.0 { value } else { self[channel] + (value - self[channel]) * share };
    }
}

/// A weight on its way to a goal.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Fade {
    from: f32,
    pub goal: f32,
    /// From 0 to 1.
    progress: f32,
    seconds: f32,
}

impl Fade {
    pub fn start(&mut self, goal: f32, seconds: f32) {
        let at_once = seconds.is_nan() || seconds <= 0.0;
        if goal != self.goal || at_once {
            *self = Self { from: self.value(), goal, progress: if at_once { 1.0 } else { 0.0 }, seconds };
        }
    }

    /// Eased at both ends, so that a switch changes no velocity abruptly.
    pub fn value(&self) -> f32 {
        let t = self.progress;
        if t >= 1.0 { self.goal } else { self.from + (self.goal - self.from) * t * t * (3.0 - 2.0 * t) }
    }

    /// Returns whether the value changed.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let moving = self.progress < 1.0 && self.from != self.goal;
        if moving {
            self.progress = (self.progress + seconds / self.seconds).min(1.0);
        }
        moving
    }
}

/// A profile with its names resolved.
#[derive(Debug, Clone)]
struct Layer {
    name: String,
    priority: i32,
    /// Body, channel and value.
    entries: Vec<(usize, Channel, f32)>,
    weight: Fade,
}

/// What outside forces become when a character is released.
const RELEASED: [(Channel, f32); 6] = [
    (Channel::Pin, 0.0),
    (Channel::Snap, 0.0),
    (Channel::Assist, 0.0),
    (Channel::Support, 0.0),
    (Channel::RootInertia, 1.0),
    (Channel::Mode, 1.0),
];

#[derive(Debug, Clone)]
pub(crate) struct Mixer {
    base: Vec<BodyValues>,
    /// By rising priority.
    layers: Vec<Layer>,
    /// How far outside forces are off.
    pub released: Fade,
    /// How far the muscles are off too.
    pub limp: Fade,
    below: Vec<BodyValues>,
    pub values: Vec<BodyValues>,
    stale: bool,
}

impl Mixer {
    pub fn new(tuning: &TuningFile) -> Self {
        let bodies = &tuning.ragdoll.bodies;
        let base: Vec<BodyValues> = bodies
            .iter()
            .map(|body| BodyValues(Channel::ALL.map(|channel| tuning.value(None, &body.bone, channel))))
            .collect();
        let entries = |values: &Values| {
            let slots = (0..bodies.len()).flat_map(|body| Channel::ALL.map(|channel| (body, channel)));
            slots
                .filter_map(|(body, channel)| Some((body, channel, values.get(&bodies[body].bone, channel)?)))
                .collect()
        };
        let mut layers: Vec<Layer> = tuning
            .profiles
            .iter()
            .map(|(name, profile)| {
                let mut weight = Fade::default();
                weight.start(f32::from(tuning.default_profile.as_ref() == Some(name)), 0.0);
                Layer {
                    name: name.clone(),
                    priority: profile.priority,
                    entries: entries(&profile.values),
                    weight,
                }
            })
            .collect();
        layers.sort_by_key(|layer| layer.priority);
        let (released, limp) = (Fade::default(), Fade::default());
        let mut mixer =
            Self { below: base.clone(), values: base.clone(), base, layers, released, limp, stale: true };
        mixer.advance(0.0);
        mixer
    }

    fn find(&self, name: &str) -> Result<usize, Error> {
        self.layers.iter().position(|layer| layer.name == name).ok_or_else(|| Error::UnknownName {
            kind: "profile",
            name: name.to_owned(),
            known: self.layers.iter().map(|layer| layer.name.clone()).collect(),
        })
    }

    /// Fades one profile in, and the others of its priority out.
    pub fn switch_to(&mut self, name: &str, seconds: f32) -> Result<(), Error> {
        let chosen = self.find(name)?;
        let priority = self.layers[chosen].priority;
        for (index, layer) in
            self.layers.iter_mut().enumerate().filter(|(_, layer)| layer.priority == priority)
        {
            layer.weight.start(f32::from(index == chosen), seconds);
        }
        self.stale = true;
        Ok(())
    }

    pub fn set_weight(&mut self, name: &str, weight: f32, seconds: f32) -> Result<(), Error> {
        let index = self.find(name)?;
        self.layers[index].weight.start(if weight.is_nan() { 0.0 } else { weight.clamp(0.0, 1.0) }, seconds);
        self.stale = true;
        Ok(())
    }

    pub fn set_released(&mut self, released: bool, seconds: f32) {
        self.released.start(f32::from(released), seconds);
        self.stale = true;
    }

    pub fn set_limp(&mut self, limp: bool, seconds: f32) {
        self.limp.start(f32::from(limp), seconds);
        self.stale = true;
    }

    /// Moves the fades on. Returns whether any value may have changed.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let mut changed = std::mem::take(&mut self.stale);
        for fade in
            self.layers.iter_mut().map(|layer| &mut layer.weight).chain([&mut self.released, &mut self.limp])
        {
            changed |= fade.advance(seconds);
        }
        if changed {
            self.stack_profiles();
            self.let_go();
        }
        changed
    }

    /// Profiles of one priority share the weight, so that a cross-fade never shows what lies below them.
    fn stack_profiles(&mut self) {
        self.values.copy_from_slice(&self.base);
        for peers in self.layers.chunk_by(|a, b| a.priority == b.priority) {
            let total: f32 = peers.iter().map(|layer| layer.weight.value()).sum();
            if total <= 0.0 {
                continue;
            }
            self.below.copy_from_slice(&self.values);
            for layer in peers {
                let weight = layer.weight.value() / total.max(1.0);
                for &(body, channel, value) in if weight > 0.0 { &layer.entries[..] } else { &[] } {
                    let mixed = self.values[body][channel] + (value - self.below[body][channel]) * weight;
                    self.values[body][channel] =
                        if weight >= 1.0 { value } else { mixed.max(channel.spec().min) };
                }
            }
        }
    }

    fn let_go(&mut self) {
        let (released, limp) = (self.released.value(), self.limp.value());
        for values in &mut self.values {
            for (channel, value) in RELEASED {
                values.move_toward(channel, value, released);
            }
            values.move_toward(Channel::MaxDrift, Channel::MaxDrift.spec().max, released.max(limp));
            values.move_toward(Channel::Muscle, 0.0, limp);
            values.move_toward(Channel::Influence, 1.0, limp);
        }
    }
}
