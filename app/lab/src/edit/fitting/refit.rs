//! Fits a shape of a chosen kind to one body of a ragdoll that may have been edited by hand.

use super::plan::{Plan, Segment};
use super::shapes::{LEAST_POINTS, TOLERANCE};
use super::skin::skin_per_segment;
use super::solids::{Cloud, axes_along};
use crate::model::anatomy::{Role, best, figure};
use crate::model::block::Block;
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use tonus_core::authoring::{Binding, BoundBody, Shape, file};
use tonus_formats::Rig;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShapeKind {
    Capsule,
    Sphere,
    Box,
    Hull,
}

impl ShapeKind {
    pub fn of(shape: &Shape) -> Self {
        match shape {
            Shape::Capsule { a, b, .. } if a == b => Self::Sphere,
            Shape::Capsule { .. } => Self::Capsule,
            Shape::Box { .. } => Self::Box,
            Shape::Hull { .. } => Self::Hull,
        }
    }

    /// A shape of this kind that takes about the same room as another.
    pub fn like(self, shape: &Shape) -> Shape {
        let mut block = Block::around(shape);
        match self {
            _ if self == Self::of(shape) => shape.clone(),
            Self::Sphere => Block { half: Vec3::ZERO, ..block }.to_capsule(block.half.element_sum() / 3.0),
            Self::Box => block.to_box(),
            Self::Hull => {
                Shape::Hull { points: block.to_box().corners().0.into_iter().map(Into::into).collect() }
            }
            Self::Capsule => {
                let (length, longest) = (block.half.max_element(), Vec3::AXES[block.half.max_position()]);
                // A little slimmer than it is long, or it would be a sphere.
                let radius = ((block.half.element_sum() - length) / 2.0).min(0.8 * length);
                block.frame.rotation *= Quat::from_rotation_arc(Vec3::Y, longest);
                Block { half: Vec3::Y * length, ..block }.to_capsule(radius)
            }
        }
    }
}

/// For each of `wanted`, a shape of that kind around the skin that the body moves, in the body's frame. A body
/// with no skin gets one in the room that it takes now.
pub fn refit_shapes(
    rig: &Rig,
    roles: &[Option<Role>],
    binding: &Binding,
    wanted: &[(usize, ShapeKind)],
) -> Vec<Shape> {
    let (geometry, ragdoll) = (figure(rig, roles), &file(&binding.tuning).ragdoll);
    let mut plan = Plan::new(&geometry, roles);
    let segment = |(index, bound): (usize, &BoundBody)| {
        let start = geometry.rest[bound.bone].position;
        let role = roles[bound.bone].unwrap_or(Role::Chain);
        let next = binding.bodies.iter().position(|child| child.parent == Some(index));
        let end = start + 2.0 * bound.center;
        Segment { next, end, ..Segment::new(bound.bone, role, bound.parent, start) }
    };
    plan.segments = binding.bodies.iter().enumerate().map(segment).collect();
    plan.owner = (0..roles.len()).map(|bone| binding.body_of(bone)).collect();
    let skins = skin_per_segment(&plan);
    let fit = |&(body, kind): &(usize, ShapeKind)| {
        let (segment, present) = (&plan.segments[body], &ragdoll.bodies[body].shape);
        let points: Vec<Vec3> = skins[body].points.iter().map(|point| *point - segment.start).collect();
        if points.len() < LEAST_POINTS {
            return kind.like(present);
        }
        let cloud = Cloud { points, tolerance: TOLERANCE * ragdoll.height };
        let along = axes_along(segment.direction(), Vec3::X);
        let turns = [Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2), Quat::from_rotation_x(FRAC_PI_2)];
        let bases = [along, axes_along(cloud.lean(along), Vec3::X), Quat::IDENTITY];
        let axes = bases.into_iter().flat_map(|base| turns.map(|turn| base * turn));
        let fitted = match kind {
            ShapeKind::Capsule => best(axes.map(|axes| cloud.capsule(axes, &[])), |shape| -cloud.cost(shape)),
            ShapeKind::Box => best(axes.map(|axes| cloud.boxed(axes)), |shape| -cloud.cost(shape)),
            ShapeKind::Hull => cloud.hull(along, false),
            ShapeKind::Sphere => None,
        };
        kind.like(&fitted.unwrap_or_else(|| cloud.boxed(along)))
    };
    wanted.iter().map(fit).collect()
}
