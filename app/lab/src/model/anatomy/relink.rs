//! How a rig's bones hang together as a body, where its skeleton has them hang from controls or lie side by side.

use super::arborescence::{Edge, cheapest};
use super::geometry::{Bounds, Geometry, best, distance_to_segment, quantile};
use super::names::{Label, LimbKind, Slot, Word};
use crate::model::hierarchy::{Hierarchy, Tree};
use glam::Vec3;
use itertools::Itertools;
use tonus_core::authoring::Rigid;
use tonus_formats::BoneKind;

/// Each is compared with every other. Rigify with its face has under 200.
const MOST_FLESH: usize = 1000;
/// The likeliest parents of a bone that are weighed against each other.
const CANDIDATES: usize = 10;
/// Of the rig's size. A bone further than this from its parent's flesh is not joined to it.
const APART: f32 = 0.12;
/// Of the rig's size. Two joints this near are one.
pub(super) const SAME_JOINT: f32 = 0.015;
/// Of the rig's size: what it counts against a parent that its file lists it after its child.
const LISTED_LATER: f32 = 0.01;

/// A few poses of the clips.
pub(super) struct Motion<'a> {
    at: &'a [Vec3],
    poses: Vec<Vec<Rigid>>,
}

impl<'a> Motion<'a> {
    pub(super) fn of(geometry: &'a Geometry) -> Self {
        let poses = geometry.sample_clips().concat();
        let step = poses.len().div_ceil(8).max(1);
        Self { at: &geometry.at, poses: poses.into_iter().step_by(step).collect() }
    }

    /// How far a joint leaves its place on another bone. On its true parent it keeps that place.
    pub(super) fn drift(&self, bone: usize, above: usize) -> f32 {
        let offset = self.at[bone] - self.at[above];
        self.poses
            .iter()
            .map(|pose| pose[above].point(offset).distance(pose[bone].position))
            .fold(0.0, f32::max)
    }
}

/// A bone's flesh as a capsule from its joint. With no skin it is that point.
#[derive(Clone, Copy)]
pub(super) struct Flesh {
    head: Vec3,
    tail: Vec3,
    radius: f32,
}

impl Flesh {
    pub(super) fn of(geometry: &Geometry, bone: usize) -> Self {
        let (head, skin) = (geometry.at[bone], geometry.skin_bounds[bone]);
        let tail = skin.center().map_or(head, |middle| 2.0 * middle - head);
        // What the box has left over once the bone's own slant is taken out of it.
        let girth = (skin.size() - (tail - head).abs()).max(Vec3::ZERO);
        Self { head, tail, radius: girth.max_element() / 2.0 }
    }

    fn gap_to(&self, point: Vec3) -> f32 {
        (distance_to_segment(point, self.head, self.tail) - self.radius).max(0.0)
    }

    /// Least for a joint at its far end, and small for any inside it.
    pub(super) fn cost_of(&self, joint: Vec3) -> f32 {
        self.gap_to(joint)
            + 0.3 * (distance_to_segment(joint, self.head, self.tail) + joint.distance(self.tail))
    }
}

pub(super) fn size_of(geometry: &Geometry, bones: impl Iterator<Item = usize>) -> f32 {
    Bounds::of(bones.map(|bone| geometry.at[bone])).size().length()
}

/// Whether a bone moves no skin, and has one at its joint that does.
pub(super) fn is_doubled(geometry: &Geometry, bone: usize) -> bool {
    let deforming = || (0..geometry.at.len()).filter(|&other| geometry.deforms[other]);
    let near = SAME_JOINT * size_of(geometry, deforming());
    !geometry.deforms[bone] && deforming().any(|other| geometry.at[other].distance(geometry.at[bone]) < near)
}

/// The bones that make the body: those that move the skin, and bare joints between them that are named as parts.
pub(super) fn flesh_bones(geometry: &Geometry) -> Vec<usize> {
    let (all, labels) = (0..geometry.at.len(), &geometry.labels);
    let is_plain = |bone: usize| geometry.kind(bone) == BoneKind::Joint && !labels[bone].control;
    if !geometry.has_skin() {
        let deformers = all.clone().filter(|&bone| labels[bone].deformer).collect_vec();
        // A root that holds the bones side by side is none of them.
        let family = geometry.parents().iter().counts();
        let is_holder = |bone: usize| {
            let holds_half = family.get(&Some(bone)).is_some_and(|&count| 2 * count > labels.len().max(12));
            holds_half && labels[bone].word.is_none()
        };
        let plain = all.filter(|&bone| is_plain(bone) && !is_holder(bone));
        return if deformers.len() > 8 { deformers } else { plain.collect() };
    }
    let deforming = all.clone().filter(|&bone| geometry.deforms[bone]).collect_vec();
    let is_bare_part = |bone: usize| {
        let is_part =
            matches!(labels[bone].word, Some(Word::Hips | Word::Spine | Word::Neck | Word::Limb(..)));
        is_plain(bone)
            && is_part
            && !labels[bone].tip
            && !deforming.iter().any(|&it| labels[it].deformer)
            && !is_doubled(geometry, bone)
    };
    all.filter(|&bone| geometry.deforms[bone] || is_bare_part(bone)).collect()
}

/// The cheapest tree of the flesh, or `None` if the skeleton's own links hold it together.
pub(super) fn by_flesh(geometry: &Geometry) -> Option<Tree> {
    let bones = Some(flesh_bones(geometry)).filter(|bones| bones.len() <= MOST_FLESH)?;
    let size = Some(size_of(geometry, bones.iter().copied())).filter(|size| size.is_normal())?;
    let declared = geometry.nearest_above(|bone| bones.binary_search(&bone).is_ok());
    let mut flesh = bones.iter().map(|&bone| Flesh::of(geometry, bone)).collect_vec();
    let family = bones.iter().counts_by(|&bone| declared[bone]);
    let is_apart = |&bone: &usize| {
        let is_far = |parent| Flesh::of(geometry, parent).gap_to(geometry.at[bone]) > APART * size;
        family[&declared[bone]] > if geometry.has_skin() { 3 } else { 5 }
            && declared[bone].is_some_and(is_far)
    };
    if family[&None] == 1 && !bones.iter().any(is_apart) {
        return None;
    }
    let (motion, sides) = (Motion::of(geometry), sides(&flesh, size));
    let cost = |flesh: &[Flesh], child: usize, parent: usize| {
        let (bone, above) = (bones[child], bones[parent]);
        // Where nothing else tells two apart, exporters list the parent first.
        let cost = (flesh[parent].cost_of(geometry.at[bone]) + motion.drift(bone, above).min(APART * size))
            / size
            + if above < bone { 0.0 } else { LISTED_LATER };
        let trust = if declared[bone] == Some(above) && family[&Some(above)] <= 5 { 0.25 } else { 1.0 };
        let crossing = if sides[parent] == 0 || sides[parent] == sides[child] { 0.0 } else { APART };
        by_names((cost + crossing) * trust, &geometry.labels[bone], &geometry.labels[above])
    };
    let link = |flesh: &[Flesh]| {
        let mut edges = Vec::new();
        for child in 0..bones.len() {
            let others = (0..bones.len()).filter(|&parent| parent != child);
            let options =
                others.map(|parent| Edge { child, parent: Some(parent), cost: cost(flesh, child, parent) });
            edges.extend(options.k_smallest_by(CANDIDATES, |a, b| a.cost.total_cmp(&b.cost)));
            let is_hips = geometry.labels[bones[child]].word == Some(Word::Hips);
            edges.push(Edge { child, parent: None, cost: if is_hips { 9.0 } else { 10.0 } });
        }
        cheapest(bones.len(), &edges).into_iter().map(|index| edges[index]).collect_vec()
    };
    let mut links = link(&flesh);
    if !geometry.has_skin() {
        // With no skin to show it, a bone reaches to the child that goes on straightest.
        for (bone, parent) in links.iter().filter_map(|edge| Some((edge.child, edge.parent?))) {
            let (head, children) = (flesh[bone].head, links.iter().filter(|edge| edge.parent == Some(bone)));
            let way = (head - flesh[parent].head).normalize_or_zero();
            let ends = children.map(|edge| flesh[edge.child].head);
            flesh[bone].tail = best(ends, |&end| (end - head).normalize_or_zero().dot(way)).unwrap_or(head);
        }
        links = link(&flesh);
    }
    let mut parents = geometry.parents().to_vec();
    for edge in links {
        parents[bones[edge.child]] = edge.parent.map(|parent| bones[parent]);
    }
    Some(Tree::new(parents))
}

/// Each joint's side of the plane in which most have a mirror image: −1, 0 or 1. No trunk hangs from a limb.
fn sides(flesh: &[Flesh], size: f32) -> Vec<i8> {
    let across = |axis: Vec3| {
        let middle = quantile(flesh.iter().map(|it| it.head.dot(axis)), 0.5);
        let off =
            |it: &Flesh| Some(it.head.dot(axis) - middle).filter(|off| off.abs() > 0.5 * SAME_JOINT * size);
        let has_twin = |it: &&Flesh| {
            let image = off(it).map(|off| it.head - 2.0 * off * axis);
            image.is_some_and(|image| {
                flesh.iter().any(|other| other.head.distance(image) < 0.2 * SAME_JOINT * size)
            })
        };
        let sides = flesh.iter().map(|it| off(it).map_or(0, |off| off.signum() as i8));
        (flesh.iter().filter(has_twin).count(), sides.collect_vec())
    };
    let most = Vec3::AXES.map(across).into_iter().max_by_key(|(twins, _)| *twins);
    most.filter(|(twins, _)| *twins >= 4).map_or(vec![0; flesh.len()], |(_, sides)| sides)
}

/// The cost of a link, lowered if the names say that it is right, and raised above any distance if they rule it out.
fn by_names(cost: f32, child: &Label, parent: &Label) -> f32 {
    let height =
        |word| [Word::Hips, Word::Spine, Word::Neck, Word::Head].iter().position(|it| Some(*it) == word);
    let limb = |label: &Label| match label.word {
        Some(Word::Finger(_)) => Some((LimbKind::Arm, Slot::Toes)),
        _ => label.limb(),
    };
    let is_aside = |label: &Label| matches!(label.word, Some(Word::Dressing | Word::Prop));
    let fits = match (limb(child), limb(parent), height(child.word), height(parent.word)) {
        _ if child.side.zip(parent.side).is_some_and(|(own, other)| own != other) => Some(false),
        _ if is_aside(parent) && !is_aside(child) => Some(false),
        (Some((kind, slot)), Some((other, above)), ..) if kind == other => {
            Some(above <= slot || slot == Slot::Any && above == Slot::Upper)
        }
        (Some(_), Some(_), ..) | (_, Some(_), Some(_), _) => Some(false),
        (Some((kind, slot)), _, _, Some(above)) => {
            (slot > Slot::Upper || above > if kind == LimbKind::Leg { 1 } else { 2 }).then_some(false)
        }
        (_, _, Some(own), Some(above)) => Some(above <= own),
        _ => None,
    };
    fits.map_or(cost, |fits| if fits { 0.7 * cost } else { cost + 1.0 })
}
