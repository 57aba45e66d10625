//! What drives the character at each moment of a take, and which of those gives each value.

use super::{PARTS, Take, behaviour_label};
use itertools::Itertools;
use tonus_core::authoring::{
    self, BodyValues, Channel, ChannelCurve, Input, Profile, Trigger, TuningFile, file, inside,
};
use tonus_core::{Character, Step};

/// Of a channel's usual range. A value that is this near to the profiles' is theirs.
const SAME_VALUE: f32 = 1e-3;

/// Something that has a say in how the character moves.
#[derive(Debug, Clone, PartialEq)]
pub struct Driver {
    pub kind: DriverKind,
    /// Of the clip, the profile, the reaction or the behaviour. Curves and keys have their profile's.
    pub name: String,
    /// From 0 to 1.
    pub weight: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum DriverKind {
    /// It has been let go, or has gone limp.
    Limp,
    Reaction,
    /// With the parts of the body that it has.
    Behaviour(Vec<&'static str>),
    /// A channel of a profile that follows something. One that follows a clip is keys.
    Curve(Channel, Input),
    /// A profile that the rule at this place in the tuning has switched on.
    Rule(usize),
    Profile,
    Clip,
}

/// What was in force in one step.
#[derive(Debug, Clone, PartialEq, Default)]
struct InForce {
    /// By rising priority: each profile's place among the tuning's, its weight, and whether a rule has it on.
    profiles: Vec<(usize, f32, bool)>,
    /// What each curve of those profiles read, in their order.
    inputs: Vec<Option<f32>>,
    reactions: Vec<(usize, f32)>,
    looseness: f32,
    /// Per body that is solved. Strands come after those.
    values: Vec<BodyValues>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Record {
    /// From each step at which it changed.
    steps: Vec<(usize, InForce)>,
    /// Room for the next.
    spare: InForce,
}

/// A profile that is on.
struct Playing<'a> {
    driver: Driver,
    profile: &'a Profile,
    /// Those of its curves that have something to follow, each with its value.
    curves: Vec<(&'a ChannelCurve, f32)>,
}

impl Playing<'_> {
    fn curve_driver(&self, curve: &ChannelCurve) -> Driver {
        Driver { kind: DriverKind::Curve(curve.channel, curve.response.input.clone()), ..self.driver.clone() }
    }
}

impl Take {
    pub(super) fn record_drivers<Host>(&mut self, character: &Character<Host>, step: &Step) {
        let (number, tuning) = (self.steps(), file(&self.shot.tuning));
        let Record { steps, spare: now } = &mut self.drivers;
        now.profiles.clear();
        now.inputs.clear();
        let weights = authoring::profile_weights(character).zip(authoring::ruled_profiles(character));
        for ((name, weight), is_ruled) in weights.filter(|((_, weight), _)| *weight > 0.0) {
            let Some((place, (_, profile))) = tuning.profiles.iter().find_position(|it| it.0 == name) else {
                continue;
            };
            now.profiles.push((place, weight, is_ruled));
            now.inputs.extend(
                profile.curves.iter().map(|curve| authoring::sensed(character, &curve.response.input, step)),
            );
        }
        now.reactions.clear();
        now.reactions.extend(authoring::reaction_effects(character));
        now.looseness = authoring::looseness(character);
        inside(character).values.clone_into(&mut now.values);
        if steps.last().is_none_or(|(_, last)| last != now) {
            steps.push((number, now.clone()));
        }
    }

    fn in_force(&self, time: f64) -> Option<&InForce> {
        let (steps, step) = (&self.drivers.steps, self.step_at(time).0);
        steps.get(steps.partition_point(|(from, _)| *from <= step).saturating_sub(1)).map(|(_, it)| it)
    }

    /// By rising priority.
    fn playing(&self, time: f64, now: &InForce) -> Vec<Playing<'_>> {
        let (tuning, mut inputs) = (file(&self.shot.tuning), now.inputs.iter());
        let clips = self.keys.at(&self.shot, time).playing(&self.shot, time);
        let playing = |&(place, weight, is_ruled): &(usize, f32, bool)| {
            let (name, profile) = tuning.profiles.iter().nth(place)?;
            let curves = profile.curves.iter().zip(&mut inputs);
            let curves =
                curves.filter_map(|(it, input)| Some((it, it.channel.clamp(it.response.at((*input)?)))));
            let rule = likeliest_rule(tuning, name, &clips).filter(|_| is_ruled);
            let driver = Driver {
                kind: rule.map_or(DriverKind::Profile, DriverKind::Rule),
                name: name.clone(),
                weight,
            };
            Some(Playing { driver, profile, curves: curves.collect() })
        };
        now.profiles.iter().filter_map(playing).collect()
    }

    /// Going limp, reactions and behaviours, which lie over the profiles.
    fn overriding(&self, time: f64, now: &InForce) -> Vec<Driver> {
        let driver = |kind, name: &str, weight| Driver { kind, name: name.to_owned(), weight };
        let mut drivers =
            Vec::from_iter((now.looseness > 0.0).then(|| driver(DriverKind::Limp, "let go", now.looseness)));
        let strongest = now.reactions.iter().sorted_by(|a, b| b.1.total_cmp(&a.1)).unique_by(|it| it.0);
        drivers.extend(strongest.filter_map(|&(place, effect)| {
            Some(driver(DriverKind::Reaction, self.shot.tuning.reactions().nth(place)?, effect))
        }));
        let owners = self.owners(time);
        for name in owners.iter().flatten().map(|it| behaviour_label(*it)).unique() {
            let parts =
                PARTS.into_iter().zip(owners).filter(|(_, owner)| owner.map(behaviour_label) == Some(name));
            drivers.push(driver(DriverKind::Behaviour(parts.map(|it| it.0).collect()), name, 1.0));
        }
        drivers.extend(
            self.shot.scenario.balance.map(|_| driver(DriverKind::Behaviour(PARTS.into()), "balance", 1.0)),
        );
        drivers
    }

    /// All that drives the character at `time`. Each lies over those after it.
    pub fn drivers(&self, time: f64) -> Vec<Driver> {
        let Some(now) = self.in_force(time) else { return Vec::new() };
        let mut drivers = self.overriding(time, now);
        drivers.retain(|driver| driver.weight > 0.0);
        for playing in self.playing(time, now).iter().rev() {
            drivers.extend(playing.curves.iter().rev().map(|(curve, _)| playing.curve_driver(curve)).dedup());
            drivers.push(playing.driver.clone());
        }
        let clips = self.keys.at(&self.shot, time).mix(&self.shot, time).filter(|(.., share)| *share > 0.0);
        drivers.extend(clips.map(|(motion, _, weight)| Driver {
            kind: DriverKind::Clip,
            name: motion.name().to_owned(),
            weight,
        }));
        drivers
    }

    /// For each of some bodies: a channel's value at `time`, and what has most say in it. With nothing, that is the base
    /// value or the default.
    pub fn sources(&self, time: f64, bodies: &[usize], channel: Channel) -> Vec<(f32, Option<Driver>)> {
        let Some(now) = self.in_force(time) else { return Vec::new() };
        let (tuning, playing, overriding) =
            (file(&self.shot.tuning), self.playing(time, now), self.overriding(time, now));
        let may_change = |driver: &&Driver| {
            // A reaction's influence outlasts its weakness.
            let weakens =
                driver.weight > 0.0 && matches!(channel, Channel::Muscle | Channel::Snap | Channel::Pin);
            driver.kind != DriverKind::Reaction || weakens || channel == Channel::Influence
        };
        let source = |&body: &usize| {
            let (stacked, driver) =
                stacked(tuning, &playing, &tuning.ragdoll.bodies.get(body)?.bone, channel);
            let value = now.values.get(body).map_or(stacked, |values| values[channel]);
            let is_changed = (value - stacked).abs() > SAME_VALUE * channel.spec().slider_max;
            Some((value, overriding.iter().find(may_change).filter(|_| is_changed).cloned().or(driver)))
        };
        bodies.iter().filter_map(source).collect()
    }
}

/// Of the rules that switch a profile on: one whose clip plays, or else one that needs no clip, or else any.
fn likeliest_rule(tuning: &TuningFile, profile: &str, clips: &[(&str, f32)]) -> Option<usize> {
    let rank = |when: &Trigger| match when.clips().next() {
        Some(_) if when.clips().any(|name| clips.iter().any(|(clip, _)| clip == name)) => 0,
        None => 1,
        Some(_) => 2,
    };
    tuning
        .rules
        .iter()
        .positions(|rule| rule.profile == profile)
        .min_by_key(|&rule| rank(&tuning.rules[rule].when))
}

/// The value that the profiles alone give, and the one of the highest priority that has most say in it.
fn stacked(tuning: &TuningFile, playing: &[Playing], bone: &str, channel: Channel) -> (f32, Option<Driver>) {
    let (mut value, mut source) = (tuning.value(None, bone, channel), None);
    for peers in playing.chunk_by(|a, b| a.profile.priority == b.profile.priority) {
        let (below, mut most) = (value, 0.0);
        for peer in peers {
            let curve = peer.curves.iter().rfind(|(curve, _)| curve.drives(bone, channel));
            let Some(own) = curve.map(|it| it.1).or(peer.profile.values.get(bone, channel)) else { continue };
            value += (own - below) * peer.driver.weight;
            if peer.driver.weight > most {
                (most, source) = (peer.driver.weight, Some((peer, curve)));
            }
        }
    }
    (
        value,
        source.map(|(peer, curve)| curve.map_or_else(|| peer.driver.clone(), |it| peer.curve_driver(it.0))),
    )
}
