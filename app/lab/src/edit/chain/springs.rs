//! A VRM's spring bones, as hair chains.

use super::{Preset, drive_always, replace_bodies};
use crate::Library;
use crate::model::anatomy::Role;
use crate::model::hierarchy::Hierarchy;
use crate::model::profiles;
use glam::Vec3;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::{Body, Profile, Shape, TuningFile, rest_from_bones};
use tonus_formats::SpringBone;

/// Bodies for all strands together: about twice a biped's own, so that hair does not become most of the cost.
const MOST_LINKS: usize = 48;
/// Bodies in one strand.
const MOST_IN_A_ROW: usize = 4;
/// VRM's settings are per frame, and its authors tune them at this many a second.
const VRM_RATE: f32 = 60.0;
/// Metres at size 1: what VRM adds to a last bone, and the least that is worth a body.
const TIP: f32 = 0.07;
const SHORTEST_LINK: f32 = 0.02;
/// Metres at size 1.
const RADII: [f32; 2] = [0.006, 0.06];
/// kg/m³ of a lock of hair, which is mostly air.
const DENSITY: f32 = 300.0;
/// Hz. Under 1 the runtime would leave its cheap solver, and over 12 a strand might as well be rigid.
const MUSCLES: [f32; 2] = [1.0, 12.0];
const DAMPINGS: [f32; 2] = [0.2, 2.0];
/// Degrees: enough to stream, and too little to fold through itself.
const MAX_DRIFT: f32 = 70.0;

/// Spring bones in a row.
struct Strand<'a> {
    joints: Vec<&'a SpringBone>,
    /// In rest space: each joint, then the tip.
    points: Vec<Vec3>,
}

impl Strand<'_> {
    fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

/// Gives the rig's spring bones bodies and a profile that is always on. It gives a sentence if there were any.
pub(crate) fn add_springs(tuning: &mut TuningFile, library: &Library) -> Option<String> {
    let (skeleton, size) = (&library.rig.skeleton, tuning.ragdoll.size());
    let mut strands = strands(library, size);
    strands.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let left_out = strands.len().saturating_sub(MOST_LINKS);
    strands.truncate(MOST_LINKS);
    let count = |strand: &Strand, most: usize| strand.joints.len().min(most);
    let fits = |most: &usize| strands.iter().map(|strand| count(strand, *most)).sum::<usize>() <= MOST_LINKS;
    let in_a_row = (1..=MOST_IN_A_ROW).rev().find(fits)?;

    // By bone, so that parents come first.
    let mut links: BTreeMap<usize, (&SpringBone, [Vec3; 2])> = BTreeMap::new();
    for strand in &strands {
        let parts = count(strand, in_a_row).min((strand.length() / (SHORTEST_LINK * size)) as usize);
        for part in 0..parts {
            let [first, next] = [part, part + 1].map(|part| part * strand.joints.len() / parts);
            let ends = [strand.points[first], strand.points[next]];
            links.insert(strand.joints[first].bone, (strand.joints[first], ends));
        }
    }
    let names = skeleton.names();
    let run = strands.iter().flat_map(|it| &it.joints).map(|it| names[it.bone].clone()).collect_vec();
    let (ragdoll, scale) = (&tuning.ragdoll, skeleton.placement().scale[0].abs());
    let body = |(&bone, (spring, [from, to])): (&usize, &(&SpringBone, [Vec3; 2]))| {
        let stays = |bone: usize| !run.contains(&names[bone]) && ragdoll.find(&names[bone]).is_some();
        let parent = skeleton.lineage(bone).skip(1).find(|&bone| links.contains_key(&bone) || stays(bone));
        let radius = (spring.radius * scale).clamp(RADII[0] * size, RADII[1] * size);
        Body {
            bone: names[bone].clone(),
            parent: Some(parent.map_or(&ragdoll.bodies[0].bone, |parent| &names[parent]).clone()),
            role: Some(Role::Chain.name().to_owned()),
            rest: (*from).into(),
            mass: DENSITY * PI * radius * radius * (from.distance(*to) + radius),
            shape: Shape::Capsule { a: [0.0; 3], b: (*to - *from).into(), radius },
            limit: None,
            riders: Vec::new(),
            passenger: parent.is_none_or(|parent| !links.contains_key(&parent)),
        }
    };
    let bodies: Vec<Body> = links.iter().map(body).collect();
    if bodies.is_empty() {
        return None;
    }
    replace_bodies(&mut tuning.ragdoll, &run, bodies);
    // As in VRM, strands pass through each other: they are modelled in layers, and would press on each other for ever.
    let (hair, pairs): (Vec<&String>, _) =
        (links.keys().map(|&bone| &names[bone]).collect(), &mut tuning.ragdoll.no_collision);
    pairs.retain(|pair| !pair.iter().all(|bone| hair.contains(&bone)));
    for (index, &bone) in hair.iter().enumerate() {
        pairs.extend(hair[..index].iter().map(|&other| [other.clone(), bone.clone()]));
    }
    let (mut profile, gravity) = (Profile::default(), Vec3::from(tuning.world.gravity).length());
    for (&bone, (spring, [from, to])) in &links {
        let settings = settings(spring, from.distance(*to).max(SHORTEST_LINK * size) / scale, gravity);
        let body = Vec::from_iter(tuning.ragdoll.find(&names[bone]));
        profiles::set(&mut profile.values, &tuning.ragdoll, &body, &settings);
    }
    let name = drive_always(tuning, Preset::Hair.name(), profile);
    let rest = (left_out > 0).then(|| format!(" The {left_out} shortest strands keep their keys."));
    let rest = rest.unwrap_or_default();
    Some(format!("Its spring bones became {} bodies, tuned by the profile \"{name}\".{rest}", links.len()))
}

/// A spring on a bone that carries the character's own body is passed over.
fn strands(library: &Library, size: f32) -> Vec<Strand<'_>> {
    let (skeleton, rest) = (&library.rig.skeleton, rest_from_bones(&library.rig.skeleton));
    let (parents, at) = (skeleton.parents(), |bone: usize| Vec3::from(rest[bone].translation));
    let carries = skeleton.leads_to(|bone| library.roles[bone].is_some_and(Role::is_unique));
    let mut first_child = vec![None; parents.len()];
    skeleton.links().rev().for_each(|(bone, parent)| first_child[parent] = Some(bone));
    let mut strands: Vec<Strand> = Vec::new();
    let mut strand_of: Vec<Option<usize>> = vec![None; parents.len()];
    for spring in library.rig.springs.iter().filter(|spring| !carries[spring.bone]) {
        let (bone, Some(parent)) = (spring.bone, parents[spring.bone]) else { continue };
        let continued = strand_of[parent].filter(|_| first_child[parent] == Some(bone));
        let strand = continued.unwrap_or_else(|| {
            strands.push(Strand { joints: Vec::new(), points: vec![at(bone)] });
            strands.len() - 1
        });
        let onward = || at(bone) + (at(bone) - at(parent)).normalize_or(Vec3::NEG_Y) * (TIP * size);
        strands[strand].joints.push(spring);
        strands[strand].points.push(first_child[bone].map_or_else(onward, at));
        strand_of[bone] = Some(strand);
    }
    strands
}

/// In each frame VRM moves a bone's tip by its stiffness and its gravity times the frame's length, and takes its drag
/// off the tip's speed. These are the same accelerations, for a link `length` long in the file's units.
fn settings(spring: &SpringBone, length: f32, gravity: f32) -> [(Channel, f32); 13] {
    let hundredths = |value: f32| (value * 100.0).round() / 100.0;
    let muscle = ((VRM_RATE * spring.stiffness / length).sqrt() / TAU).clamp(MUSCLES[0], MUSCLES[1]);
    let decay = Drag.clamp(-VRM_RATE * libm::logf((1.0 - spring.drag).max(f32::EPSILON)));
    // Its one drag is both the joint's damping and the air's, unless the spring moves with the character.
    let air = if spring.ignores_travel { 0.0 } else { decay / 2.0 };
    let damping = ((decay - air) / (2.0 * TAU * muscle)).clamp(DAMPINGS[0], DAMPINGS[1]);
    [
        (Influence, 1.0),
        (Mode, 1.0),
        (Muscle, hundredths(muscle)),
        (Damping, hundredths(damping)),
        (Drag, hundredths(air)),
        (Support, hundredths((1.0 - VRM_RATE * spring.gravity / gravity).clamp(0.0, 1.0))),
        (RootInertia, f32::from(!spring.ignores_travel)),
        (Assist, 0.0),
        (Pin, 0.0),
        (Snap, 0.0),
        (Friction, 0.0),
        (MaxDrift, MAX_DRIFT),
        (MaxLag, MaxLag.spec().max),
    ]
}
