//! Making layers and an aim for any rig, and keeping the names in them right.

use crate::model::anatomy::{Part, Role, Side, group};
use crate::model::block::tidy;
use crate::model::error::ensure;
use crate::model::hierarchy::Hierarchy;
use crate::model::profiles::{self, set};
use crate::{Document, Library};
use glam::Vec3;
use std::collections::BTreeMap;
use tonus_core::authoring::Channel::*;
use tonus_core::authoring::{
    Aim, AimArm, Blend, Footage, Layer, Mask, Profile, Ragdoll, Source, TuningFile, embedded, rest_from_bones,
};
use tonus_core::{Error, Hand};

/// The profile that [`set_up_aim`] adds.
pub const AIMING: &str = "aiming";
/// A target 90° to the side turns the trunk by 40°, about what a standing person does.
const TRUNK_SHARE: f32 = 0.45;
const HEAD_SHARE: f32 = 0.7;

/// Gives a tuning an aim with generated poses, from the rig's roles, and a profile that holds the hands steady.
pub fn set_up_aim(document: &mut Document) -> Result<(), Error> {
    let tuning = &mut document.project.tuning;
    tuning.aim = Some(fitted_aim(&document.library)?);
    let profile = aiming_profile(tuning);
    tuning.profiles.entry(AIMING.to_owned()).or_insert(profile);
    Ok(())
}

pub(crate) fn fitted_aim(library: &Library) -> Result<Aim, Error> {
    let (skeleton, roles) = (&library.rig.skeleton, &library.roles);
    let (rest, name) = (rest_from_bones(skeleton), |bone: usize| skeleton.names()[bone].clone());
    let arm = |(hand, side): (Hand, Side)| {
        let [upper, lower, wrist] = Part::ARM.map(|part| Role::Sided(side, part).find(roles));
        let bones = [upper?, lower?, wrist?];
        let barrel = Vec3::from(rest[bones[2]].translation - rest[bones[1]].translation).try_normalize()?;
        (skeleton.descends(bones[2], bones[1]) && skeleton.descends(bones[1], bones[0]))
            .then(|| (hand, AimArm { bones: bones.map(name), barrel: tidy(barrel), muzzle: [0.0; 3] }))
    };
    let arms: BTreeMap<_, _> =
        [(Hand::Left, Side::Left), (Hand::Right, Side::Right)].into_iter().filter_map(arm).collect();
    let reason = "the rig has no arm to aim. Give an upper arm, the lower arm below it and the hand below that their roles";
    ensure(!arms.is_empty(), "aim", reason)?;
    Ok(Aim {
        arms,
        trunk: Role::SPINE.iter().filter_map(|role| role.find(roles).map(name)).collect(),
        trunk_share: TRUNK_SHARE,
        head: Role::Head.find(roles).map(name),
        head_share: HEAD_SHARE,
        poses: BTreeMap::new(),
    })
}

/// The default profile, with a trunk and arms firm enough to shoot from. Pinned hands would hide a hit.
fn aiming_profile(tuning: &TuningFile) -> Profile {
    let mut values = tuning.profiles.get(profiles::DEFAULT).map(|it| it.values.clone()).unwrap_or_default();
    let (ragdoll, bodies) = (&tuning.ragdoll, |name| group(&tuning.ragdoll, name).unwrap_or_default());
    let steady = [(Assist, 1.0), (RootInertia, 0.0), (Damping, 1.0)];
    set(&mut values, ragdoll, &[bodies("spine"), bodies("arms")].concat(), &steady);
    set(&mut values, ragdoll, &[bodies("spine"), bodies("head")].concat(), &[(Muscle, 6.0)]);
    set(&mut values, ragdoll, &bodies("arms"), &[(Muscle, 12.0), (Friction, 0.0)]);
    Profile { values, ..Profile::default() }
}

/// A mask of the bodies in a stock group.
pub fn group_mask(ragdoll: &Ragdoll, name: &str) -> Mask {
    let bodies = group(ragdoll, name).unwrap_or_default();
    if bodies.len() == ragdoll.bodies.len() {
        return Mask::default();
    }
    let bones = bodies.into_iter().map(|body| (ragdoll.bodies[body].bone.clone(), 1.0));
    Mask { all: 0.0, bones: bones.collect() }
}

/// A layer that adds a clip's difference from its own first pose.
pub fn additive(name: &str, clip: &str) -> Layer {
    let base = Source::Frame { clip: clip.to_owned(), time_s: 0.0 };
    let source = Source::Clip(clip.to_owned());
    Layer { name: name.to_owned(), source, blend: Blend::Additive { base }, ..Layer::default() }
}

/// The pose that a source gives, as one that needs no clip.
pub fn embed(library: &Library, source: &Source) -> Result<Source, Error> {
    let Some(clip) = source.clip() else { return Ok(source.clone()) };
    let (motion, mut pose) = (library.motion(Some(clip))?, library.rig.skeleton.rest_pose().to_vec());
    let time = if let Source::Frame { time_s, .. } = source { time_s.min(motion.duration()) } else { 0.0 };
    Footage::sample(&*motion, time, &mut pose);
    Ok(embedded(&library.rig.skeleton, &pose))
}

pub(crate) fn sources_of(layer: &mut Layer) -> impl Iterator<Item = &mut Source> {
    let base = if let Blend::Additive { base } = &mut layer.blend { Some(base) } else { None };
    std::iter::once(&mut layer.source).chain(base)
}

/// `follow` updates a clip's name, and says whether the clip is still there. A layer that has lost a clip is muted
/// and keeps its mask, and an aim pose that has lost its clip is generated.
pub(crate) fn follow_clips(tuning: &mut TuningFile, follow: impl Fn(&mut String) -> bool) {
    let keeps = |source: &mut Source| match source {
        Source::Clip(clip) | Source::Frame { clip, .. } => follow(clip),
        Source::Rest | Source::Pose(_) => true,
    };
    for layer in &mut tuning.layers {
        let lost = sources_of(layer).filter_map(|source| (!keeps(source)).then(|| *source = Source::Rest));
        layer.muted |= lost.count() > 0;
    }
    tuning.aim.iter_mut().for_each(|aim| aim.poses.retain(|_, source| keeps(source)));
}

/// The bones that the aim names.
pub(crate) fn aim_bones(tuning: &mut TuningFile) -> impl Iterator<Item = &mut String> {
    tuning.aim.iter_mut().flat_map(|aim| {
        aim.arms.values_mut().flat_map(|arm| &mut arm.bones).chain(&mut aim.trunk).chain(&mut aim.head)
    })
}

/// The poses that are embedded, each by bone.
pub(crate) fn embedded_poses(
    tuning: &mut TuningFile,
) -> impl Iterator<Item = &mut BTreeMap<String, [f32; 4]>> {
    let aim_poses = tuning.aim.iter_mut().flat_map(|aim| aim.poses.values_mut());
    let sources = tuning.layers.iter_mut().flat_map(sources_of).chain(aim_poses);
    sources.filter_map(|source| if let Source::Pose(turns) = source { Some(turns) } else { None })
}
