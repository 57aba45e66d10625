//! The stock profiles, for any ragdoll.

mod in_play;
mod moves;
mod reactions;

pub use in_play::{
    always_on, in_play, last_word, like, set_in_play, value_in_play, value_through, values_mut,
};
pub use moves::{Preset, is_biped, presets};
pub(super) use reactions::stock as stock_reactions;

use super::anatomy::{Bounds, Part, Role, group, role_of};
use itertools::{Itertools, iproduct};
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::{LONG_RUN, Profile, Ragdoll, TuningFile, Values};

/// The profile that a new tuning starts in.
pub const DEFAULT: &str = "natural";
/// A limb's end that rests within this share of the height from the floor is a foot.
const FOOT_HEIGHT: f32 = 0.04;

/// Adds `tight`, `natural` and `limp`, and the stock reactions.
pub fn add_stock(tuning: &mut TuningFile) {
    let ragdoll = &tuning.ragdoll;
    for (name, values) in [("tight", tight(ragdoll)), (DEFAULT, natural(ragdoll)), ("limp", limp())] {
        tuning.profiles.insert(name.to_owned(), Profile { values, ..Profile::default() });
    }
    tuning.reactions.extend(reactions::stock(ragdoll).map(|(name, reaction)| (name.to_owned(), reaction)));
    tuning.default_profile = Some(DEFAULT.to_owned());
    tuning.balance = is_biped(&tuning.ragdoll).then(Default::default);
}

/// Adds the presets whose names are wanted, and not taken.
pub fn add_presets(tuning: &mut TuningFile, is_wanted: impl Fn(&str) -> bool) {
    for preset in presets(&tuning.ragdoll).into_iter().filter(|preset| is_wanted(preset.name)) {
        tuning.profiles.entry(preset.name.to_owned()).or_insert(preset.profile);
    }
}

/// The bodies that the rig stands on: a biped's feet, and all of a quadruped's paws.
pub fn feet(ragdoll: &Ragdoll) -> Vec<usize> {
    let is_foot = |&index: &usize| {
        let body = &ragdoll.bodies[index];
        let (corners, radius) = body.shape.corners();
        let lowest = body.rest[1] + Bounds::of(corners).min.y - radius;
        let is_end = ragdoll.bodies.iter().all(|other| other.parent.as_ref() != Some(&body.bone));
        match role_of(body) {
            Some(Role::Sided(_, Part::Foot)) => true,
            Some(Role::Sided(..) | Role::Limb) => is_end && lowest < FOOT_HEIGHT * ragdoll.height,
            _ => false,
        }
    };
    (1..ragdoll.bodies.len()).filter(is_foot).collect()
}

/// The feet and every body between them and the root.
fn standing_chain(ragdoll: &Ragdoll) -> Vec<usize> {
    let chains = feet(ragdoll).into_iter().flat_map(|foot| ragdoll.lineage(foot));
    chains.chain(group(ragdoll, "lower").unwrap_or_default()).chain([0]).sorted().dedup().collect()
}

/// The bodies on the way to each end that is more than [`LONG_RUN`] joints from the root, but for the trunk's and a
/// chain's. So long a run cannot keep its shape by its muscles alone.
fn long_runs(ragdoll: &Ragdoll) -> Vec<usize> {
    let is_long = |run: &Vec<usize>| {
        run.len() > LONG_RUN + 1 && run.iter().all(|&body| !ragdoll.bodies[body].passenger)
    };
    let is_trunk = |body: usize| role_of(&ragdoll.bodies[body]).is_some_and(Role::is_unique);
    let runs = (0..ragdoll.bodies.len()).map(|body| ragdoll.lineage(body).collect()).filter(is_long);
    runs.flatten().filter(|&body| !is_trunk(body)).sorted().dedup().collect()
}

/// Gives a snake's `natural` and `tight` the `snap` and `max_lag` that they now start with, unless they were edited.
pub(crate) fn hold_long_runs(tuning: &mut TuningFile) {
    let (ragdoll, runs) = (&tuning.ragdoll, long_runs(&tuning.ragdoll));
    for (name, stock) in [("tight", tight(ragdoll)), (DEFAULT, natural(ragdoll))] {
        let Some(Profile { values, .. }) = tuning.profiles.get_mut(name) else { continue };
        let is_stock = |bone: &str| {
            values.get(bone, Snap).is_none()
                && [Muscle, Pin, Assist].iter().all(|&it| values.get(bone, it) == stock.get(bone, it))
        };
        let bones = || runs.iter().map(|&body| ragdoll.bodies[body].bone.as_str());
        if bones().all(is_stock) {
            for (bone, channel) in bones().flat_map(|bone| [(bone, Snap), (bone, MaxLag)]) {
                stock.get(bone, channel).into_iter().for_each(|value| values.set(bone, channel, value));
            }
        }
    }
}

pub(crate) fn for_all(settings: &[(Channel, f32)]) -> Values {
    let mut values = Values::default();
    values.all.0.extend(settings.iter().copied());
    values
}

pub(crate) fn set(values: &mut Values, ragdoll: &Ragdoll, bodies: &[usize], settings: &[(Channel, f32)]) {
    for (&body, &(channel, value)) in iproduct!(bodies, settings) {
        values.set(&ragdoll.bodies[body].bone, channel, value);
    }
}

/// Indistinguishable from the keys until something touches it.
fn tight(ragdoll: &Ragdoll) -> Values {
    let mut values = for_all(&[(Muscle, 10.0)]);
    set(&mut values, ragdoll, &[0], &[(Pin, 10.0)]);
    set(&mut values, ragdoll, &long_runs(ragdoll), &[(Snap, 0.5)]);
    set(&mut values, ragdoll, &feet(ragdoll), &[(Pin, 12.0)]);
    values
}

/// Weight and follow-through above legs that stay planted.
fn natural(ragdoll: &Ragdoll) -> Values {
    let mut values = for_all(&[
        (Muscle, 3.6),
        (Damping, 0.7),
        (Assist, 0.55),
        (RootInertia, 1.0),
        (MaxDrift, 25.0),
        (MaxLag, 15.0),
    ]);
    if !is_biped(ragdoll) && !feet(ragdoll).is_empty() {
        // A head that swings far out on a level neck drags the forefeet off their marks.
        values.set_all(RootInertia, 0.6);
    }
    set(&mut values, ragdoll, &long_runs(ragdoll), &[(Snap, 0.15)]);
    set(&mut values, ragdoll, &standing_chain(ragdoll), &[(Muscle, 6.0), (Assist, 1.0), (RootInertia, 0.0)]);
    set(&mut values, ragdoll, &[0], &[(Pin, 6.0)]);
    set(&mut values, ragdoll, &feet(ragdoll), &[(Pin, 12.0), (Damping, 1.0)]);
    values
}

/// No drives.
fn limp() -> Values {
    for_all(&[
        (Muscle, 0.0),
        (Pin, 0.0),
        (Snap, 0.0),
        (Assist, 0.0),
        (Support, 0.0),
        (RootInertia, 1.0),
        (MaxDrift, 180.0),
    ])
}

/// `wanted`, or `wanted 2` and so on if it is taken.
pub fn free_name(tuning: &TuningFile, wanted: &str) -> String {
    super::names::free_name(wanted, |name| tuning.profiles.contains_key(name))
}
