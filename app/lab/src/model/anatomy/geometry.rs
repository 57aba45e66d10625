//! A rig as geometry: where its joints and skin are at rest, and a sampling of its clips.

use super::figure_pose::{BONES_OF_A_CHARACTER, figure_pose, finite_frame, frames_of};
use super::names::Label;
use crate::model::hierarchy::{Hierarchy, Tree};
use glam::{Quat, Vec3};
use tonus_core::Clip;
use tonus_core::authoring::{Rigid, rest_from_bones};
use tonus_formats::{BoneKind, Rig};

/// Enough clips to show how joints bend and where the floor is, at a cost that does not grow with the library.
const SAMPLED_CLIPS: usize = 16;
const SAMPLED_POSES: usize = 96;
/// Below this weight a bone does not visibly move a vertex.
const LEAST_WEIGHT: f32 = 0.05;

/// A box around some points; empty until one is added.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.with(Self { min: point, max: point }))
    }

    pub fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    pub fn center(&self) -> Option<Vec3> {
        (!self.is_empty()).then(|| self.min.midpoint(self.max))
    }
}

pub(crate) fn mean(points: impl IntoIterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = points.into_iter().fold((Vec3::ZERO, 0), |(sum, n), point| (sum + point, n + 1));
    (count > 0).then(|| sum / count as f32)
}

/// The value that `share` of the values lie under, or 0 if there are none.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share).round() as usize, f32::total_cmp).1
}

/// The item with the highest score; the first of equals.
pub(crate) fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, item)| item)
}

pub(crate) fn distance_to_segment(point: Vec3, a: Vec3, b: Vec3) -> f32 {
    let along = (point - a).dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

pub(crate) struct Geometry<'a> {
    pub rig: &'a Rig,
    /// How the bones hang together. It starts as the skeleton has them.
    pub tree: Tree,
    pub labels: Vec<Label>,
    /// Each bone's position in the figure's pose. That is the rest pose, unless the rest pose is no pose at all.
    pub at: Vec<Vec3>,
    rotations: Vec<Quat>,
    pub rest: Vec<Rigid>,
    pub posed_by_clip: bool,
    /// Per mesh, its vertices; empty where the rig has no skin.
    pub skin: Vec<Vec<Vec3>>,
    /// Per bone, around the vertices that it moves most.
    pub skin_bounds: Vec<Bounds>,
    /// Per bone, whether it moves any vertex.
    pub deforms: Vec<bool>,
}

impl<'a> Geometry<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        let matrices = rest_from_bones(&rig.skeleton);
        let rest: Vec<Rigid> = matrices.iter().map(finite_frame).collect();
        let from_clip = figure_pose(rig).map(|pose| frames_of(rig, &pose));
        let pose = from_clip.as_ref().unwrap_or(&rest);
        let mut geometry = Self {
            rig,
            tree: Tree::new(rig.skeleton.parents().to_vec()),
            labels: Label::of_bones(rig),
            at: pose.iter().map(|frame| frame.position).collect(),
            rotations: pose.iter().map(|frame| frame.rotation).collect(),
            posed_by_clip: from_clip.is_some(),
            skin: rig.meshes.iter().map(|mesh| mesh.skinned_positions(&matrices)).collect(),
            skin_bounds: vec![Bounds::EMPTY; rest.len()],
            deforms: vec![false; rest.len()],
            rest,
        };
        for (mesh, positions) in rig.meshes.iter().zip(&geometry.skin) {
            for (vertex, &position) in positions.iter().enumerate() {
                let mut influences = mesh.influences(vertex);
                let Some((bone, _)) = influences.next().filter(|_| position.is_finite()) else { continue };
                geometry.skin_bounds[bone] = geometry.skin_bounds[bone].with(Bounds::of([position]));
                geometry.deforms[bone] = true;
                for (bone, _) in influences.take_while(|&(_, weight)| weight > LEAST_WEIGHT) {
                    geometry.deforms[bone] = true;
                }
            }
        }
        geometry.forget_stray_meshes();
        geometry
    }

    /// A floor plane or a lone hat beside a full skeleton is not that skeleton's skin.
    fn forget_stray_meshes(&mut self) {
        const BONES_OF_A_SKIN: usize = 5;

        let joints = self.rig.bone_kinds.iter().filter(|&&kind| kind == BoneKind::Joint).count();
        let deforming = self.deforms.iter().filter(|&&deforms| deforms).count();
        if deforming == 0 || deforming < BONES_OF_A_SKIN && joints >= BONES_OF_A_CHARACTER {
            self.skin.clear();
            self.skin_bounds.fill(Bounds::EMPTY);
            self.deforms.fill(false);
        }
    }

    /// Turns a figure without skin about the vertical.
    pub fn turn(&mut self, turn: Quat) {
        self.at.iter_mut().for_each(|at| *at = turn * *at);
        self.rotations.iter_mut().for_each(|rotation| *rotation = turn * *rotation);
    }

    /// A bone's turn from the figure's pose to the rest pose.
    pub fn rest_from_figure(&self, bone: usize) -> Quat {
        if self.posed_by_clip {
            self.rest[bone].rotation * self.rotations[bone].conjugate()
        } else {
            Quat::IDENTITY
        }
    }

    pub fn has_skin(&self) -> bool {
        !self.skin.is_empty()
    }

    pub fn kind(&self, bone: usize) -> BoneKind {
        self.rig.bone_kinds.get(bone).copied().unwrap_or(BoneKind::Joint)
    }

    /// Around the skin, or where there is none, around `top` and the bones below it.
    pub fn bounds(&self, top: Option<usize>, others: impl IntoIterator<Item = usize>) -> Bounds {
        if self.has_skin() {
            return self.skin_bounds.iter().fold(Bounds::EMPTY, |all, &bounds| all.with(bounds));
        }
        let under_top = self.nearest_above(|bone| Some(bone) == top);
        let is_inside = |&bone: &usize| top.is_none_or(|top| bone == top || under_top[bone].is_some());
        let below = (0..self.at.len()).filter(is_inside);
        Bounds::of(below.chain(others).map(|bone| self.at[bone]))
    }

    /// Poses spread over the clips, a list per clip. A bone's rotation is its turn from the figure's pose.
    pub fn sample_clips(&self) -> Vec<Vec<Vec<Rigid>>> {
        let clips: Vec<_> = self.rig.clips.iter().filter(|clip| !clip.tracks().is_empty()).collect();
        let chosen = clips.iter().step_by(clips.len().div_ceil(SAMPLED_CLIPS).max(1));
        let per_clip = SAMPLED_POSES / chosen.len().max(2);
        let sample = |clip: &Clip, index: usize| {
            let frames = frames_at(self.rig, clip, clip.duration() * (index as f32 + 0.5) / per_clip as f32);
            let turned =
                |(frame, from): (Rigid, &Quat)| Rigid::new(frame.position, frame.rotation * from.conjugate());
            frames.into_iter().zip(&self.rotations).map(turned).collect()
        };
        chosen.map(|clip| (0..per_clip).map(|index| sample(clip, index)).collect()).collect()
    }
}

impl Hierarchy for Geometry<'_> {
    fn parents(&self) -> &[Option<usize>] {
        self.tree.parents()
    }

    fn order(&self) -> Option<&[usize]> {
        self.tree.order()
    }
}

pub(super) fn frames_at(rig: &Rig, clip: &Clip, time: f32) -> Vec<Rigid> {
    let mut pose = rig.skeleton.rest_pose().to_vec();
    clip.sample(time, &mut pose);
    frames_of(rig, &pose)
}

/// `value` to so many significant digits.
pub(crate) fn rounded(value: f32, digits: i32) -> f32 {
    if !value.is_normal() {
        return value;
    }
    let steps = 10f64.powi(digits - 1 - libm::log10f(value.abs()).floor() as i32);
    ((f64::from(value) * steps).round() / steps) as f32
}
