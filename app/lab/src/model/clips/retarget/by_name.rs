//! Retargeting between two exports of one character.

use super::axes::Link;
use super::bake::Work;
use super::{Actor, Method, Pair, Retarget, axes, posture};
use crate::model::anatomy::{Part, Placement, Role};
use crate::model::clips::keys;
use crate::model::hierarchy::Hierarchy;
use glam::{Mat3, Vec3};
use itertools::{Itertools, izip};
use tonus_core::{Clip, Keys, Track};
use tonus_formats::BoneKind;

/// Of the rig's size. A shorter link has no direction to speak of.
const SHORTEST_LINK: f32 = 0.005;
/// How much a link's length may differ, and the share of links that must be within that, in one character.
const SAME_LENGTH: f32 = 0.02;
const SAME_LENGTH_SHARE: f32 = 0.75;
/// Radians. Bone axes this near are the same, and keys can be copied as they are.
const SAME_AXES: f32 = 2e-3;

/// How alike two skeletons are where their names match.
pub(super) struct Likeness {
    links: Vec<Link>,
    /// The rig's size over the source's.
    scale: f32,
    same_proportions: bool,
    /// Whether every limb that both have is matched.
    covers_limbs: bool,
    matches_most: bool,
}

impl Likeness {
    pub(super) fn of(source: &Actor, target: &Actor, names: &[Option<usize>]) -> Self {
        let anchors = target.nearest_above(|bone| names[bone].is_some());
        let link = |child: usize| {
            let parent = anchors[child]?;
            let link = Link { target: [parent, child], source: [names[parent]?, names[child]?] };
            // What holds the hips up is a matter of pose, not of build.
            let is_build = target.find(Role::Hips).is_none_or(|hips| target.descends(parent, hips));
            let is_long = target.span(parent, child).length() > SHORTEST_LINK * target.size
                && source.span(link.source[0], link.source[1]).length() > SHORTEST_LINK * source.size;
            (is_build && is_long && source.descends(link.source[1], link.source[0])).then_some(link)
        };
        let links: Vec<Link> = (0..names.len()).filter_map(link).collect();
        let length = |actor: &Actor, [parent, child]: [usize; 2]| actor.span(parent, child).length();
        let ratios = links.iter().map(|link| length(target, link.target) / length(source, link.source));
        let ratios = ratios.sorted_by(f32::total_cmp).collect_vec();
        let scale =
            ratios.get(ratios.len() / 2).copied().unwrap_or(target.placement.scale / source.placement.scale);
        let agreeing = ratios.iter().filter(|ratio| (**ratio / scale - 1.0).abs() < SAME_LENGTH).count();
        let is_limb = |role: Role| {
            matches!(role, Role::Sided(_, Part::UpperArm | Part::LowerArm | Part::UpperLeg | Part::LowerLeg))
        };
        let mut shared_limbs = (0..names.len()).filter(|&bone| {
            target.role(bone).is_some_and(|role| is_limb(role) && source.find(role).is_some())
        });
        let joints =
            |actor: &Actor| actor.rig.bone_kinds.iter().filter(|kind| **kind == BoneKind::Joint).count();
        Self {
            same_proportions: agreeing as f32 >= SAME_LENGTH_SHARE * links.len() as f32,
            covers_limbs: shared_limbs.all(|bone| names[bone].is_some()),
            matches_most: 2 * names.iter().flatten().count() >= joints(source).min(joints(target)).max(1),
            links,
            scale,
        }
    }

    pub(super) fn is_same_character(&self) -> bool {
        self.same_proportions && self.covers_limbs && self.matches_most
    }
}

/// `target_guess` is the placement that the rig would have without the user's corrections.
pub(super) fn plan<'a>(
    source: &Actor<'a>,
    target: &'a Actor<'a>,
    target_guess: Placement,
    names: &[Option<usize>],
    likeness: &Likeness,
) -> Option<Retarget<'a>> {
    if !likeness.matches_most {
        return None;
    }
    // Exports of one character nearly always share a space, so the clip takes the rig's placement, corrections and
    // all. A rest pose caught in mid-motion says nothing about facing. A bake already has the rig's placement.
    let guess = source.placement;
    let shares_space = !source.rig.is_baked
        && guess.up == target_guess.up
        && (guess.facing == target_guess.facing || posture::neutral_trunk(source).is_none());
    let source = if shares_space {
        source.placed(Placement { scale: guess.scale * likeness.scale, ..target.placement })
    } else {
        source.scaled(likeness.scale)
    };
    let offsets = axes::source_from_target(&source, target, names, &likeness.links);
    let pairs = izip!(names, offsets)
        .map(|(&name, source_from_target)| Some(Pair { source: name?, source_from_target }));
    let method = Method::ByName { same_proportions: likeness.same_proportions };
    Some(Retarget { pairs: pairs.collect(), source, target, method })
}

/// Copies the keys of the bones that sit the same way in both skeletons, and leaves the rest to be baked.
/// What the clip does not key holds the rig's rest pose.
pub(super) fn work(retarget: &Retarget, clip: &Clip, same_proportions: bool) -> Work {
    let Retarget { source, target, pairs, .. } = retarget;
    let mut keys_of: Vec<Vec<&Keys>> = vec![Vec::new(); source.rest.len()];
    clip.tracks().iter().for_each(|track| keys_of[track.bone].push(&track.keys));
    let mut work = Work::new(pairs.len());
    for (bone, anchor) in retarget.anchors().into_iter().enumerate() {
        let Some(pair) = pairs[bone] else { continue };
        let above = anchor.and_then(|anchor| pairs[anchor]);
        let (rest, source_rest) =
            (target.skeleton.rest_pose()[bone], source.skeleton.rest_pose()[pair.source]);
        let may_move = same_proportions || anchor.is_none() || target.role(bone) == Some(Role::Hips);
        // Keys that only repeat the length of a bone must not undo a change to it in the rig.
        let is_in_line = anchor.zip(above).is_some_and(|(anchor, above)| {
            let theirs = source.local_span(above.source, pair.source).normalize_or_zero();
            (above.source_from_target * target.local_span(anchor, bone).normalize_or_zero())
                .abs_diff_eq(theirs, SAME_LENGTH)
        });
        let direct_parents = anchor.zip(above).filter(|&(anchor, above)| {
            target.parent(bone) == Some(anchor)
                && source.parent(pair.source) == Some(above.source)
                && has_same_axes(retarget, anchor, above)
                && has_same_axes(retarget, bone, pair)
        });
        for &keys in &keys_of[pair.source] {
            let repeats_rest = || keys::holds(keys, &source_rest);
            let copy = match (keys, direct_parents) {
                (Keys::Scale(curve), _) if !repeats_rest() => {
                    let turn = Mat3::from_quat(pair.source_from_target.inverse());
                    let shares = turn.abs() * Mat3::from_diagonal(Vec3::from(source_rest.scale).recip());
                    let ours =
                        |scale: Vec3| shares * scale / (turn.abs() * Vec3::ONE) * Vec3::from(rest.scale);
                    keys::mapped(curve, ours).map(Keys::Scale)
                }
                (Keys::Scale(_), _) => None,
                (Keys::Translation(_), _) if !may_move || (is_in_line && repeats_rest()) => None,
                (Keys::Translation(curve), Some((anchor, above))) => {
                    let unit = |actor: &Actor, bone: usize| actor.rest_matrices[bone].matrix3.y_axis.length();
                    let ratio = unit(source, above.source) / unit(target, anchor);
                    keys::mapped(curve, |translation| translation * ratio).map(Keys::Translation)
                }
                (Keys::Rotation(_), Some(_)) => Some(keys.clone()),
                (Keys::Translation(_), None) => {
                    work.places[bone] = true;
                    None
                }
                (Keys::Rotation(_), None) => {
                    work.turns[bone] = true;
                    None
                }
            };
            work.copied.extend(copy.map(|keys| Track { bone, keys }));
        }
        // It also takes on the motion of carriers and other bones between it and its anchor that the rig lacks.
        let hangs_elsewhere = above.is_some_and(|above| !source.descends(pair.source, above.source));
        let ancestors = source.lineage(pair.source).skip(1);
        let mut between = ancestors.take_while(|&bone| above.is_none_or(|above| above.source != bone));
        if hangs_elsewhere || between.any(|bone| !keys_of[bone].is_empty()) {
            (work.turns[bone], work.places[bone]) = (true, may_move);
        }
    }
    work
}

fn has_same_axes(retarget: &Retarget, bone: usize, pair: Pair) -> bool {
    let mirroring =
        |actor: &Actor, bone: usize| actor.skeleton.rest_pose()[bone].scale.map(f32::is_sign_negative);
    2.0 * pair.source_from_target.xyz().length() < SAME_AXES
        && mirroring(retarget.target, bone) == mirroring(&retarget.source, pair.source)
}
