//! Carries the clips of one skeleton over to another.
//!
//! Each bone of the rig may be paired with one of the clip file's, which it then follows in world space, so units,
//! axes and carrier nodes do not matter. The same character is paired by name and follows exactly. Another is paired
//! by role, and its limbs are then bent to keep its feet and hands where the capture's were.

mod actor;
mod arms;
mod axes;
mod bake;
mod body;
mod bone_names;
mod by_name;
mod by_role;
mod feet;
mod floor;
mod followers;
mod geometry;
mod posture;
mod twist;

pub(super) use actor::Actor;

use crate::model::anatomy::{Part, Placement, Role, Side, guess_placement};
use crate::model::hierarchy::Hierarchy;
use crate::model::names::listed;
use glam::Quat;
use itertools::Itertools;
use std::cell::OnceCell;
use tonus_core::Clip;
use tonus_formats::{BoneKind, Rig};

/// Bones that a report names before it only counts them.
const NAMED_IN_REPORT: usize = 8;

/// Per bone, the world rotation that takes its part of the body from a T-pose to the rig's rest pose.
pub(crate) fn rest_from_t_pose(rig: &Rig, roles: &[Option<Role>], placement: Placement) -> Vec<Quat> {
    posture::Posture::of(&Actor::new(rig, roles, placement)).rest_from_t_pose
}

/// The bone of the clip file that a bone of the rig follows.
#[derive(Debug, Clone, Copy)]
struct Pair {
    source: usize,
    /// The rig's bone axes in the source bone's: the rig's world rotation is the source's times this.
    source_from_target: Quat,
}

/// A rig that clip files are carried over to.
pub(super) struct Retargeter<'a> {
    target: &'a Actor<'a>,
    /// The target in a pose from its motion, if its rest pose means nothing.
    reposed: Option<Actor<'a>>,
    guess: OnceCell<Placement>,
    posture: OnceCell<posture::Posture>,
}

/// How one clip file's skeleton drives the rig.
pub(super) struct Retarget<'a> {
    /// At the rig's size.
    source: Actor<'a>,
    target: &'a Actor<'a>,
    /// One per bone of the rig.
    pairs: Vec<Option<Pair>>,
    method: Method,
}

enum Method {
    ByName { same_proportions: bool },
    ByRole(body::Body),
}

impl<'a> Retargeter<'a> {
    pub(super) fn new(target: &'a Actor<'a>) -> Self {
        Self { target, reposed: target.in_figure_pose(), guess: OnceCell::new(), posture: OnceCell::new() }
    }

    /// `None` if the skeletons have too little in common.
    pub(super) fn plan(&self, rig: &'a Rig, roles: &[Option<Role>]) -> Option<Retarget<'_>> {
        let target = self.target;
        let source = Actor::new(rig, roles, guess_placement(rig, roles).placement);
        let names = bone_names::pair(&source, target);
        let (likeness, reposed) = (by_name::Likeness::of(&source, target, &names), source.in_figure_pose());
        // Names pair bones through their rest poses, which must then be of one kind.
        let is_same = likeness.is_same_character() && reposed.is_some() == self.reposed.is_some();
        if !is_same && by_role::applies(&source, target) {
            let target = self.reposed.as_ref().unwrap_or(target);
            let posture = self.posture.get_or_init(|| posture::Posture::of(target));
            return Some(by_role::plan(reposed.as_ref().unwrap_or(&source), target, posture, &names));
        }
        let guess = self.guess.get_or_init(|| guess_placement(target.rig, &target.roles).placement);
        by_name::plan(&source, target, *guess, &names, &likeness)
    }
}

impl Retarget<'_> {
    /// The clip, on the rig's bones.
    pub(super) fn apply(&self, clip: &Clip) -> Clip {
        let work = match self.method {
            Method::ByName { same_proportions } => by_name::work(self, clip, same_proportions),
            Method::ByRole(ref body) => by_role::work(self, body),
        };
        bake::bake(self, clip, work)
    }

    pub(super) fn is_by_role(&self) -> bool {
        matches!(self.method, Method::ByRole(_))
    }

    /// How the bones were paired and which were not, unless every one matched by name.
    pub(super) fn report(&self) -> Option<String> {
        let mut is_followed = vec![false; self.source.rest.len()];
        self.pairs.iter().flatten().for_each(|pair| is_followed[pair.source] = true);
        let unused = unpaired(&self.source, |bone| is_followed[bone]);
        let unmoved = unpaired(self.target, |bone| self.pairs[bone].is_some());
        let method = match self.method {
            Method::ByName { .. } if unused.is_none() && unmoved.is_none() => return None,
            Method::ByName { .. } => "matched by name",
            Method::ByRole(_) => "retargeted by role",
        };
        let unused = unused.map(|bones| format!(" Not in the rig: {bones}.")).unwrap_or_default();
        let unmoved = unmoved.map(|bones| format!(" Not in the clip: {bones}.")).unwrap_or_default();
        let is_other_gait =
            is_upright(&self.source).zip(is_upright(self.target)).is_some_and(|(a, b)| a != b);
        let gait = if is_other_gait {
            " One stands upright and the other on all fours, so the clip will look wrong."
        } else {
            ""
        };
        Some(format!("{} bones were {method}.{gait}{unused}{unmoved}", self.pairs.iter().flatten().count()))
    }

    /// Each bone's nearest paired ancestor.
    fn anchors(&self) -> Vec<Option<usize>> {
        let is_paired = |bone: usize| self.pairs[bone].is_some();
        if self.is_by_role() {
            self.target.body().nearest_above(is_paired)
        } else {
            self.target.nearest_above(is_paired)
        }
    }
}

/// The joints with no partner, those with roles first.
fn unpaired(actor: &Actor, is_paired: impl Fn(usize) -> bool) -> Option<String> {
    let joints = actor.rig.bone_kinds.iter().positions(|&kind| kind == BoneKind::Joint);
    let mut bones = joints.filter(|&bone| !is_paired(bone)).collect_vec();
    bones.sort_by_key(|&bone| actor.role(bone).is_none_or(|role| matches!(role, Role::Finger(..))));
    let names = bones.iter().map(|&bone| &actor.skeleton.names()[bone]).collect_vec();
    (!names.is_empty()).then(|| listed(&names, NAMED_IN_REPORT))
}

/// Whether its back goes on in line with its legs, or lies across them. `None` if that is not clear.
fn is_upright(actor: &Actor) -> Option<bool> {
    let at = |part| Some(actor.rest[actor.find(Role::Sided(Side::Left, part))?].position);
    let (hip, shoulder, foot) = (at(Part::UpperLeg)?, at(Part::UpperArm)?, at(Part::Foot)?);
    let cosine = (shoulder - hip).normalize_or_zero().dot((hip - foot).normalize_or_zero());
    (!(0.4..0.8).contains(&cosine)).then_some(cosine > 0.5)
}
