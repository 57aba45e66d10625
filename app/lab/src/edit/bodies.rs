//! Hand edits to a ragdoll. Each leaves a tuning that passes its check, or gives an error and changes nothing.
//! A reimport tells them from the automatic fit by their fingerprints, and keeps them.

pub mod limits;

use super::fitting::{Convex, ShapeKind, fit_library, mirrored, refit_shapes, touching_pairs};
use crate::model::anatomy::mirror_bodies;
use crate::model::block::{Block, Nudge, nudged, tidy};
use crate::model::error::{ensure, invalid, unknown};
use crate::model::hierarchy::Hierarchy;
use crate::{Document, Error, Library};
use glam::{Quat, Vec3};
use itertools::Itertools;
use tonus_core::authoring::{Binding, Body, Ragdoll, Rigid, Shape, TuningFile, rest_from_bones};

/// Of the rig's height: the length of a new body on a bone with no child, and the least that any has.
const STUB_LENGTH: f32 = 0.04;
/// A new body's radius over its length, until it is fitted to skin.
const SLENDERNESS: f32 = 0.25;
/// The least share of its parent's mass that a new body has. A lighter link shakes.
const LEAST_MASS_SHARE: f32 = 0.17;

/// Changes the ragdoll, unless that would spoil the tuning.
pub fn edit(
    document: &mut Document,
    change: impl FnOnce(&mut Ragdoll, &Library) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut ragdoll = document.project.tuning.ragdoll.clone();
    change(&mut ragdoll, &document.library)?;
    bind(&ragdoll, &document.library)?;
    document.project.tuning.ragdoll = ragdoll;
    Ok(())
}

fn bind(ragdoll: &Ragdoll, library: &Library) -> Result<Binding, Error> {
    Ok(Binding::new(&TuningFile::new(ragdoll.clone()).validated()?, &library.rig.skeleton)?)
}

fn find(ragdoll: &Ragdoll, bone: &str) -> Result<usize, Error> {
    let bones = ragdoll.bodies.iter().map(|body| &body.bone);
    Ok(ragdoll.find(bone).ok_or_else(|| unknown("bone with a body", bone, bones))?)
}

/// The body on a bone.
pub fn on<'a>(ragdoll: &'a mut Ragdoll, bone: &str) -> Result<&'a mut Body, Error> {
    let index = find(ragdoll, bone)?;
    Ok(&mut ragdoll.bodies[index])
}

pub fn nudge_shape(ragdoll: &mut Ragdoll, bone: &str, nudge: Nudge) -> Result<(), Error> {
    let body = on(ragdoll, bone)?;
    body.shape = nudged(&body.shape, nudge);
    Ok(())
}

/// Gives a bone a capsule around its skin, jointed to the body that it rode on. Bodies below it hang from it.
pub fn add(ragdoll: &mut Ragdoll, library: &Library, name: &str) -> Result<(), Error> {
    let (skeleton, place) = (&library.rig.skeleton, format!("bone \"{name}\""));
    let bone = skeleton.find(name).ok_or_else(|| unknown("bone", name, skeleton.names()))?;
    ensure(ragdoll.find(name).is_none(), &place, "it has a body already")?;
    let outside = "it is above or beside the ragdoll, so a body on it would have nothing to hang from";
    let parent = bind(ragdoll, library)?.body_of(bone).ok_or_else(|| invalid(place, outside))?;
    let carrier = ragdoll.bodies[parent].clone();
    let rest = rest_from_bones(skeleton);
    let at = |bone: usize| Vec3::from(rest[bone].translation);
    let children = skeleton.parents().iter().positions(|&parent| parent == Some(bone));
    let reach = children.map(|child| at(child) - at(bone)).max_by(|a, b| a.length().total_cmp(&b.length()));
    let onward = (at(bone) - skeleton.parents()[bone].map_or(Vec3::ZERO, at)).normalize_or(Vec3::Y);
    let along = reach.and_then(Vec3::try_normalize).unwrap_or(onward);
    let length = reach.map_or(0.0, Vec3::length).max(STUB_LENGTH * ragdoll.height);
    let frame = Rigid::new(along * length / 2.0, Quat::from_rotation_arc(Vec3::Y, along));
    for body in &mut ragdoll.bodies {
        let is_below = skeleton.find(&body.bone).is_some_and(|other| skeleton.descends(other, bone));
        if is_below && body.parent.as_ref() == Some(&carrier.bone) {
            body.parent = Some(name.to_owned());
        }
        body.riders.retain(|rider| rider != name);
    }
    let body = Body {
        bone: name.to_owned(),
        parent: Some(carrier.bone.clone()),
        role: library.roles.get(bone).copied().flatten().map(|role| role.name().to_owned()),
        rest: tidy(at(bone)),
        mass: carrier.mass,
        shape: Block { frame, half: Vec3::Y * length / 2.0 }.to_capsule(SLENDERNESS * length),
        limit: Some(limits::cone_along(along)),
        riders: Vec::new(),
        passenger: false,
        strand: carrier.strand.as_ref().map(|_| Default::default()),
    };
    ragdoll.bodies.insert(parent + 1, body);
    refit(ragdoll, library, &[name.to_owned()], Some(ShapeKind::Capsule))?;
    let volume = |shape: &Shape| Convex::new(shape).map_or(f32::MIN_POSITIVE, |solid| solid.volume());
    let body = &mut ragdoll.bodies[parent + 1];
    body.mass *= (volume(&body.shape) / volume(&carrier.shape)).clamp(LEAST_MASS_SHARE, 1.0);
    excuse_overlaps(ragdoll, &carrier.bone);
    Ok(())
}

/// Takes a body away. Its bone rides on the parent body, and the bodies below it hang from that.
pub fn remove(ragdoll: &mut Ragdoll, library: &Library, bone: &str) -> Result<(), Error> {
    let index = find(ragdoll, bone)?;
    let is_root = || invalid(format!("body \"{bone}\""), "it is the root, which every other body hangs from");
    let parent = ragdoll.parent_of(index).ok_or_else(is_root)?;
    let removed = ragdoll.bodies.remove(index);
    for child in ragdoll.bodies.iter_mut().filter(|body| body.parent.as_deref() == Some(bone)) {
        child.parent.clone_from(&removed.parent);
        child.passenger |= removed.passenger;
    }
    ragdoll.no_collision.retain(|pair| !pair.contains(&removed.bone));
    ragdoll.bodies[parent].riders.extend(removed.riders);
    // A foot that the rig hangs from its root would otherwise be left behind.
    let binding = bind(ragdoll, library)?;
    if library.rig.skeleton.find(bone).and_then(|bone| binding.body_of(bone)) != Some(parent) {
        ragdoll.bodies[parent].riders.push(removed.bone);
    }
    Ok(())
}

/// Fits bodies to their skin again, as `kind` or as the kind that each is.
pub fn refit(
    ragdoll: &mut Ragdoll,
    library: &Library,
    bones: &[String],
    kind: Option<ShapeKind>,
) -> Result<(), Error> {
    let want = |bone: &String| {
        let body = find(ragdoll, bone)?;
        Ok((body, kind.unwrap_or(ShapeKind::of(&ragdoll.bodies[body].shape))))
    };
    let wanted = bones.iter().map(want).collect::<Result<Vec<_>, Error>>()?;
    let shapes = refit_shapes(&library.fitted_rig(), &library.roles, &bind(ragdoll, library)?, &wanted);
    for ((body, _), shape) in wanted.into_iter().zip(shapes) {
        ragdoll.bodies[body].shape = nudged(&shape, Nudge::Move(Vec3::ZERO));
    }
    bones.iter().for_each(|bone| excuse_overlaps(ragdoll, bone));
    Ok(())
}

/// Gives bodies the shape, mass and limit of the automatic ragdoll. One that it does not have is left as it is.
pub fn restore(ragdoll: &mut Ragdoll, library: &Library, bones: &[String]) -> Result<(), Error> {
    let fresh = fit_library(library, &library.roles)?;
    for fitted in fresh.bodies.into_iter().filter(|fitted| bones.contains(&fitted.bone)) {
        let body = on(ragdoll, &fitted.bone)?;
        (body.shape, body.mass, body.limit) = (fitted.shape, fitted.mass, fitted.limit);
    }
    Ok(())
}

/// The bone of the body on the other side, if there is one.
pub fn opposite(ragdoll: &Ragdoll, bone: &str) -> Option<String> {
    let body = ragdoll.find(bone)?;
    let other = mirror_bodies(ragdoll)[body];
    (other != body).then(|| ragdoll.bodies[other].bone.clone())
}

/// Gives the body on the other side the mirror image of each part in which this one differs from `before`; with
/// no `before`, of its shape, mass and limit.
pub fn mirror(ragdoll: &mut Ragdoll, bone: &str, before: Option<&Body>) -> Result<(), Error> {
    let body = on(ragdoll, bone)?.clone();
    let Some(other) = opposite(ragdoll, bone) else { return Ok(()) };
    let other = on(ragdoll, &other)?;
    if before.is_none_or(|before| before.shape != body.shape) {
        other.shape = mirrored(&body.shape, 0.0);
    }
    if before.is_none_or(|before| before.mass != body.mass) {
        other.mass = body.mass;
    }
    if before.is_none_or(|before| before.limit != body.limit) {
        other.limit = body.limit.map(limits::mirrored);
    }
    Ok(())
}

/// Whether two bodies collide. A body and its parent have no say: they never do.
pub fn collides(ragdoll: &Ragdoll, bones: [&str; 2]) -> Option<bool> {
    let [a, b] = [ragdoll.find(bones[0])?, ragdoll.find(bones[1])?];
    (!are_joined(ragdoll, a, b)).then(|| !ragdoll.no_collision.iter().any(|pair| is_pair(pair, bones)))
}

/// Whether they are one body, or a body and its parent.
pub(super) fn are_joined(ragdoll: &Ragdoll, a: usize, b: usize) -> bool {
    a == b || ragdoll.parent_of(a) == Some(b) || ragdoll.parent_of(b) == Some(a)
}

pub fn set_collides(ragdoll: &mut Ragdoll, bones: [&str; 2], collide: bool) {
    match collides(ragdoll, bones) {
        Some(true) if !collide => ragdoll.no_collision.push(bones.map(str::to_owned)),
        Some(false) if collide => ragdoll.no_collision.retain(|pair| !is_pair(pair, bones)),
        _ => {}
    }
}

fn is_pair([a, b]: &[String; 2], bones: [&str; 2]) -> bool {
    [a, b] == bones || [b, a] == bones
}

/// Lets a body pass through those that it overlaps at rest, which would otherwise push it off its keyframes.
pub fn excuse_overlaps(ragdoll: &mut Ragdoll, bone: &str) {
    for [a, b] in touching_pairs(ragdoll).iter().filter(|pair| pair.iter().any(|it| it == bone)) {
        set_collides(ragdoll, [a, b], false);
    }
}
