//! A VRM's spring bones, as strands.

use super::{Preset, drive_always, replace_bodies, skirts, strands};
use crate::Library;
use crate::model::anatomy::Role;
use crate::model::block::tidy;
use crate::model::hierarchy::Hierarchy;
use crate::model::profiles;
use glam::Vec3;
use itertools::Itertools;
use std::f32::consts::TAU;
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::{Collider, Profile, TuningFile, rest_from_bones};
use tonus_formats::{SpringBone, SpringCollider};

/// VRM's settings are per frame, and its authors tune them at this many a second.
const VRM_RATE: f32 = 60.0;
/// Hz. Under 1 a strand never finds its shape again, and over 12 it might as well be rigid.
const MUSCLES: [f32; 2] = [1.0, 12.0];
const DAMPINGS: [f32; 2] = [0.2, 2.0];
/// Degrees: enough to stream, and too little to fold through itself.
const MAX_DRIFT: f32 = 70.0;

/// Gives the rig's spring bones strands and a profile that is always on. `skirt` has the first bones of those that are one.
/// It gives a sentence if there were any.
pub(super) fn add_springs(tuning: &mut TuningFile, library: &Library, skirt: &[usize]) -> Option<String> {
    let (skeleton, rest) = (&library.rig.skeleton, rest_from_bones(&library.rig.skeleton));
    let (names, scale) = (skeleton.names(), skeleton.placement().scale[0].abs());
    // A spring on a bone that carries the character's own body is passed over.
    let carries = skeleton.leads_to(|bone| library.roles[bone].is_some_and(Role::is_unique));
    let springs = library.rig.springs.iter().filter(|spring| !carries[spring.bone]).collect_vec();
    let spring_of = |bone: usize| springs.iter().find(|spring| spring.bone == bone);
    let bones = springs.iter().map(|spring| spring.bone).collect_vec();
    let (mut bodies, left_out) =
        strands::bodies(library, &tuning.ragdoll, &bones, |bone| Some(spring_of(bone)?.radius * scale));
    if bodies.is_empty() {
        return None;
    }
    let is_skirt = |bone: usize| skeleton.lineage(bone).any(|above| skirt.contains(&above));
    skirts::sew(&tuning.ragdoll, &mut bodies, |body| skeleton.find(&body.bone).is_some_and(is_skirt));
    let collider = |&SpringCollider { bone, ends, radius }: &SpringCollider| {
        let [a, b] = ends.map(|end| tidy(rest[bone].transform_vector3(end)));
        Collider { bone: names[bone].clone(), a, b, radius: radius * scale }
    };
    let (mut values, gravity) = (Vec::new(), Vec3::from(tuning.world.gravity).length());
    for body in &mut bodies {
        let (spring, strand) = (spring_of(skeleton.find(&body.bone)?)?, body.strand.as_mut()?);
        strand.avoids.extend(spring.colliders.iter().filter(|_| body.passenger).map(collider));
        let length = body.shape.corners().0[1].length().max(f32::EPSILON);
        values.push((body.bone.clone(), settings(spring, length / scale, gravity)));
    }
    replace_bodies(&mut tuning.ragdoll, &bones.iter().map(|&bone| names[bone].clone()).collect_vec(), bodies);
    let mut profile = Profile::default();
    for (bone, settings) in &values {
        profiles::set(&mut profile.values, &tuning.ragdoll, tuning.ragdoll.find(bone).as_slice(), settings);
    }
    let name = drive_always(tuning, Preset::Hair.name(), profile);
    let rest = if left_out > 0 {
        format!(" The {left_out} shortest strands keep their keys.")
    } else {
        String::new()
    };
    Some(format!("Its spring bones became {} bodies, tuned by the profile \"{name}\".{rest}", values.len()))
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
