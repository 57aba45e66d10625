//! Sorts limbs into legs, arms and the rest, by working out which way the creature stands and faces.

use super::chains::{Chain, Pair};
use super::geometry::{Bounds, best, mean};
use super::joints::pick_joints;
use super::names::{LimbKind, Word};
use super::outline::Outline;
use super::role::Role;
use crate::model::hierarchy::Hierarchy;
use glam::Vec3;

/// Of the creature's height: how far above its lowest point a limb may end and still be stood on.
const GROUNDED: f32 = 0.22;

/// The votes for a facing that settle it: both feet, or a named head on a level back.
const CLEAR_VOTE: f32 = 0.45;

/// What each pair of limbs is for.
pub(super) struct Stance {
    pub up: Vec3,
    pub forward: Vec3,
    pub legs: Option<Pair>,
    pub arms: Option<Pair>,
    /// Wings and further legs.
    pub others: Vec<(Pair, Role)>,
    /// Whether the arms are front legs.
    pub on_all_fours: bool,
    /// Whether the creature gave clear signs of which way it faces.
    pub is_facing_clear: bool,
}

impl Stance {
    /// `None` where nothing is a limb.
    pub fn of(outline: &Outline, pairs: Vec<Pair>) -> Option<Self> {
        let up = find_up(outline, &pairs)?;
        let stands_on = |pair: &Pair| match pair.kind {
            Some(kind) => kind == LimbKind::Leg,
            None => support(outline, pair, up) > 0.0,
        };
        let (mut standing, free): (Vec<Pair>, Vec<Pair>) = pairs.into_iter().partition(stands_on);
        let longest = standing.iter().map(Pair::length).fold(0.0, f32::max);
        // Foot controls and coat tails also reach the floor.
        standing.retain(|pair| pair.length() > 0.5 * longest);
        if standing.iter().all(|pair| is_paddle(pair, up)) && free.iter().all(|pair| pair.kind.is_none()) {
            return None;
        }
        let (wings, mut free): (Vec<Pair>, Vec<Pair>) =
            free.into_iter().partition(|pair| pair.kind == Some(LimbKind::Wing));
        let (forward, votes) = find_forward(outline, &standing, &free, up);
        standing.sort_by(|a, b| b.root().dot(forward).total_cmp(&a.root().dot(forward)));
        let legs = standing.pop();

        let named_arms = free.iter().any(|pair| pair.kind.is_some());
        let mut others: Vec<(Pair, Role)> = wings.into_iter().map(|pair| (pair, Role::Wing)).collect();
        let mut arms = if named_arms || standing.is_empty() {
            let chosen = best(0..free.len(), |&index| armlike(outline, &free[index], legs.as_ref()));
            chosen.map(|index| free.remove(index))
        } else {
            Some(standing.remove(0))
        };
        let on_all_fours = arms.as_ref().is_some_and(|arms| support(outline, arms, up) > 0.0);
        let is_wing = |arms: &mut Pair| {
            let Some(legs) = &legs else { return false };
            let level_back = (arms.root() - legs.root()).normalize_or_zero().dot(up) < 0.7;
            arms.kind.is_none() && !on_all_fours && level_back && arms.length() > legs.length()
        };
        others.extend(arms.take_if(is_wing).map(|pair| (pair, Role::Wing)));
        // Antlers and long ears hang from further up than the front legs do.
        let attachment = |pair: &Pair| outline.parent[pair.chains[0].bones[0]];
        let is_on_back = |pair: &mut Pair| {
            let withers = arms.as_ref().and_then(attachment).zip(attachment(pair));
            let is_long = pair.kind.is_none() && pair.length() > longest;
            on_all_fours && is_long && withers.is_some_and(|(withers, own)| outline.descends(withers, own))
        };
        others.extend(free.extract_if(.., is_on_back).map(|pair| (pair, Role::Wing)));
        let further = standing.into_iter().chain(free.into_iter().filter(|pair| pair.kind.is_some()));
        others.extend(further.map(|pair| (pair, Role::Limb)));
        Some(Self { up, forward, legs, arms, others, on_all_fours, is_facing_clear: votes >= CLEAR_VOTE })
    }
}

/// How well a pair bears weight: 0 unless it reaches down to the bottom of the creature, and more if steeply.
fn support(outline: &Outline, pair: &Pair, up: Vec3) -> f32 {
    // A root bone on the floor, or far from a character that has walked away, is not part of it.
    let limbs = outline.bones.iter().filter(|&&bone| outline.parent[bone].is_some());
    let bounds = Bounds::of(limbs.map(|&bone| Vec3::splat(outline.at(bone).dot(up))));
    let lowest = pair.chains.iter().map(|chain| chain.tip.dot(up)).fold(f32::INFINITY, f32::min);
    let drop = (pair.root() - pair.tip()).dot(up) / pair.length();
    if lowest - bounds.min.x < GROUNDED * bounds.size().x && drop > 0.1 { 0.4 + drop } else { 0.0 }
}

/// Whether an unnamed pair sticks straight out, as fins do. Legs go down, or bend to do so.
fn is_paddle(pair: &Pair, up: Vec3) -> bool {
    let is_flat = |chain: &Chain| {
        let span = chain.root - chain.tip;
        span.length() > 0.96 * chain.length && span.dot(up) < 0.75 * chain.length
    };
    pair.kind.is_none() && pair.chains.iter().all(is_flat)
}

fn find_up(outline: &Outline, pairs: &[Pair]) -> Option<Vec3> {
    let longest = pairs.iter().map(Pair::length).reduce(f32::max)?;
    let leglike = |pair: &Pair| match pair.kind {
        Some(LimbKind::Leg) => 3.0,
        Some(_) => 0.2,
        None => pair.length() / longest * if pair.has_fingers(outline) { 0.5 } else { 1.0 },
    };
    let axes = [Vec3::Y, Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y];
    best(axes, |&up| {
        // Toes and bent elbows make a biped's limbs seem to slope toward its front.
        let slope = |pair: &Pair| match pairs.len() {
            ..=2 => ((pair.root() - pair.tip()).dot(up) / (0.3 * pair.length())).min(1.0),
            _ => 1.0,
        };
        let carried: f32 =
            pairs.iter().map(|pair| leglike(pair) * support(outline, pair, up) * slope(pair)).sum();
        if up == Vec3::Y { 1.5 * carried } else { carried }
    })
}

fn armlike(outline: &Outline, pair: &Pair, legs: Option<&Pair>) -> f32 {
    let named = if pair.kind.is_some() { 4.0 } else { 1.0 };
    let fingered = if pair.has_fingers(outline) { 2.0 } else { 1.0 };
    // Skirts hang from where the legs do, and hair from above where the arms do.
    let attachment = |pair: &Pair| outline.parent[pair.chains[0].bones[0]];
    let beside_legs = legs.is_some_and(|legs| attachment(legs) == attachment(pair));
    let depth = outline.lineage(pair.chains[0].bones[0]).count() as f32;
    named * fingered * pair.length().sqrt() * if beside_legs { 0.3 } else { 1.0 } / depth
}

/// One of the two level directions square to the limbs' pairs, by a vote of the signs that creatures give, and
/// the margin of that vote.
fn find_forward(outline: &Outline, standing: &[Pair], free: &[Pair], up: Vec3) -> (Vec3, f32) {
    let across =
        standing.iter().chain(free).map(|pair| pair.across(outline)).find(|across| *across != Vec3::ZERO);
    let usual = if up.z.abs() > 0.5 { Vec3::NEG_Y * up.z } else { Vec3::Z };
    let axis = across.and_then(|across| across.cross(up).try_normalize()).unwrap_or(usual);
    let Some(middle) = mean(standing.iter().map(Pair::root)) else { return (usual, 0.0) };
    let leg = standing.iter().map(Pair::length).fold(0.0, f32::max);
    let vote = |offset: Vec3, full: f32| (offset.dot(axis) / (full * leg)).clamp(-1.0, 1.0);

    let mut votes = 0.2 * usual.dot(axis);
    for (word, weight) in [(Word::Head, 3.0), (Word::Tail, -3.0)] {
        votes += outline.named(word).map_or(0.0, |bone| weight * vote(outline.at(bone) - middle, 0.6));
    }
    let share = 0.5 / standing.len() as f32;
    for pair in standing {
        for (index, chain) in pair.chains.iter().enumerate() {
            let opposite = pair.chains.get(1 - index);
            let Some(joints) = pick_joints(outline, chain, opposite, false) else { continue };
            let (hip, knee, ankle) = (outline.at(joints.upper), outline.at(joints.lower), joints.end_at);
            let is_foot = |&at: &Vec3| at.distance(ankle) < 0.3 * leg && (at - ankle).dot(up) < 0.02 * leg;
            let foot = Bounds::of(outline.geometry.skin.iter().flatten().copied().filter(is_foot));
            votes += share * vote(chain.tip - ankle, 0.1);
            votes += share * foot.center().map_or(0.0, |foot| vote(foot - ankle, 0.04));
            if standing.len() == 1 {
                votes += share * 0.6 * vote(knee - hip.midpoint(ankle), 0.1);
            }
        }
    }
    // On a level back, the head is the highest part, and the front legs are further from the root bone.
    let highest = best(outline.bones.iter().copied(), |&bone| outline.at(bone).dot(up));
    let leaning = |bone: usize| vote(outline.at(bone) - middle, 0.7);
    votes += highest.map_or(0.0, |bone| leaning(bone).powi(3));
    let depth = |pair: &&Pair| outline.lineage(pair.chains[0].bones[0]).count();
    let all = || standing.iter().chain(free);
    if let (Some(first), Some(last)) = (all().min_by_key(depth), all().max_by_key(depth))
        && depth(&first) < depth(&last)
    {
        votes += 1.5 * vote(last.root() - first.root(), 0.6).powi(3);
    }
    (axis * votes.signum(), votes.abs())
}
