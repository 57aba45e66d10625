//! Convex shapes around clouds of points, and measurements of them.

use crate::model::anatomy::{best, distance_to_segment, mean, quantile};
use glam::{Mat3, Quat, Vec3};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query;
use rapier3d::parry::shape::SharedShape;
use tonus_core::authoring::Shape;

/// The share of a body's own vertices that must be within tolerance of its shape.
const COVERED: f32 = 0.93;
/// The share of vertices left outside at each extreme, so that a spike or a strap does not size a shape.
const TRIMMED: f32 = 0.015;
/// Per hull. Contacts cost more with each.
const MOST_CORNERS: usize = 32;

/// A shape that can be measured.
pub struct Convex {
    pose: Pose,
    shape: SharedShape,
}

impl Convex {
    /// `None` for a hull with no volume.
    pub fn new(shape: &Shape) -> Option<Self> {
        let (pose, shape) = match shape {
            Shape::Capsule { a, b, radius } => {
                (Pose::IDENTITY, SharedShape::capsule((*a).into(), (*b).into(), *radius))
            }
            Shape::Box { center, rotation, half: [x, y, z] } => (
                Pose::from_parts((*center).into(), Quat::from_array(*rotation).normalize()),
                SharedShape::cuboid(*x, *y, *z),
            ),
            Shape::Hull { .. } => (Pose::IDENTITY, SharedShape::convex_hull(&shape.corners().0)?),
        };
        Some(Self { pose, shape })
    }

    /// Cubic metres.
    pub fn volume(&self) -> f32 {
        self.shape.mass_properties(1.0).mass()
    }

    /// 0 for a point inside it.
    pub fn distance_to_point(&self, point: Vec3) -> f32 {
        self.shape.distance_to_point(&self.pose, point, true)
    }

    /// 0 if they overlap.
    pub fn distance_to(&self, other: &Self) -> f32 {
        query::distance(&self.pose, &*self.shape, &other.pose, &*other.shape)
            .map_or(0.0, |found| found.distance)
    }
}

pub(super) fn volume(shape: &Shape) -> f32 {
    Convex::new(shape).map_or(f32::INFINITY, |solid| solid.volume())
}

/// Axes with Y along `along` and X as near to `left` as that allows.
pub(super) fn axes_along(along: Vec3, left: Vec3) -> Quat {
    let y = along.normalize_or(Vec3::Y);
    let x = left.reject_from_normalized(y);
    let x = if x.length() > 0.1 * left.length() { x.normalize() } else { y.any_orthonormal_vector() };
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

/// Some of a body's vertices.
pub(super) struct Cloud {
    pub points: Vec<Vec3>,
    /// Metres: how far outside its shape a vertex may be and count as covered.
    pub tolerance: f32,
}

impl Cloud {
    /// The corners of the box along `axes` that leaves `trim` of the points outside each face.
    pub fn extent(&self, axes: Quat, trim: f32) -> (Vec3, Vec3) {
        let local: Vec<Vec3> = self.points.iter().map(|&point| axes.conjugate() * point).collect();
        let at = |share: f32| {
            Vec3::from_array([0, 1, 2].map(|axis| quantile(local.iter().map(|p| p[axis]), share)))
        };
        (at(trim), at(1.0 - trim))
    }

    /// The room that a shape takes, counted several times over if it leaves too many points uncovered.
    pub fn cost(&self, shape: &Shape) -> f32 {
        let Some(solid) = Convex::new(shape) else { return f32::INFINITY };
        let covered =
            self.points.iter().filter(|&&point| solid.distance_to_point(point) < 1.2 * self.tolerance);
        solid.volume() * (1.0 + 10.0 * (COVERED - covered.count() as f32 / self.points.len() as f32).max(0.0))
    }

    pub fn boxed(&self, axes: Quat) -> Shape {
        let (min, max) = self.extent(axes, TRIMMED);
        self.box_between(axes, min, max)
    }

    pub fn box_between(&self, axes: Quat, min: Vec3, max: Vec3) -> Shape {
        let half = ((max - min) / 2.0).max(Vec3::splat(self.tolerance / 2.0));
        Shape::Box { center: (axes * min.midpoint(max)).into(), rotation: axes.to_array(), half: half.into() }
    }

    /// A capsule along the Y of `axes`. It reaches the points in `spans`, whatever the vertices do.
    pub fn capsule(&self, axes: Quat, spans: &[Vec3]) -> Shape {
        let (min, max) = self.extent(axes, TRIMMED);
        let (along, middle) = (axes * Vec3::Y, min.midpoint(max));
        let on_axis = |y: f32| axes * middle.with_y(y);
        let off_axis = |point: &Vec3| (*point - on_axis(0.0)).reject_from_normalized(along).length();
        let girth = quantile(self.points.iter().map(off_axis), 0.6).max(self.tolerance / 2.0);
        let joints = || spans.iter().map(|joint| joint.dot(along));
        // Skin that runs on far behind the first joint is hidden in the parent.
        let low = joints().next().map_or(min.y, |joint| min.y.clamp(joint - girth, joint));
        let high = joints().fold(max.y.max(low), f32::max);
        // A limb's skin is cut square at its joints, so its caps reach a little past them.
        let inset = (girth * if spans.is_empty() { 1.0 } else { 0.7 }).min((high - low) / 2.0);
        let (a, b) = (on_axis(low + inset), on_axis(high - inset));
        let beside = self.points.iter().filter(|point| point.dot(along) >= low);
        let needed = quantile(beside.map(|&point| distance_to_segment(point, a, b)), COVERED);
        Shape::Capsule { a: a.into(), b: b.into(), radius: girth.max(needed - self.tolerance) }
    }

    /// The direction from the middle of the points' lower half along `axes` to that of their upper half.
    pub fn lean(&self, axes: Quat) -> Vec3 {
        let (min, max) = self.extent(axes, 0.0);
        let half = |upper: bool| {
            let inside = |point: &Vec3| (point.dot(axes * Vec3::Y) > min.midpoint(max).y) == upper;
            let half = Self { points: self.points.iter().copied().filter(inside).collect(), tolerance: 0.0 };
            let (min, max) = half.extent(axes, TRIMMED);
            axes * min.midpoint(max)
        };
        (half(true) - half(false)).normalize_or(axes * Vec3::Y)
    }

    /// A hull of few of the points, grown until it covers the rest; `None` if they are flat.
    pub fn hull(&self, axes: Quat, symmetric: bool) -> Option<Shape> {
        let (min, max) = self.extent(axes, TRIMMED);
        let (size, center) = (max - min, axes * min.midpoint(max));
        if size.min_element() < self.tolerance.max(0.1 * size.max_element()) {
            return None;
        }
        let add = |corners: &mut Vec<Vec3>, corner: Vec3| {
            let central = symmetric && (corner.x - center.x).abs() < self.tolerance;
            let corner = if central { corner.with_x(center.x) } else { corner };
            if corners.iter().all(|other| other.distance(corner) > self.tolerance / 2.0) {
                corners.push(corner);
                corners.extend((symmetric && !central).then(|| corner.with_x(2.0 * center.x - corner.x)));
            }
        };
        let mut corners = Vec::new();
        for signs in 0..8 {
            let diagonal = Vec3::from_array([1, 2, 4].map(|bit| if signs & bit == 0 { 1.0 } else { -1.0 }));
            let outermost = best(&self.points, |point| point.dot(axes * (diagonal / size)))?;
            add(&mut corners, *outermost);
        }
        let hull_of = |corners: &[Vec3]| Shape::Hull { points: corners.iter().map(Vec3::to_array).collect() };
        let allowed = ((1.0 - COVERED) / 2.0 * self.points.len() as f32) as usize;
        let mut outside: Vec<(Vec3, f32)> = self.points.iter().map(|&point| (point, 0.0)).collect();
        for _ in 0..MOST_CORNERS {
            let convex = Convex::new(&hull_of(&corners))?;
            outside.iter_mut().for_each(|(point, gap)| *gap = convex.distance_to_point(*point));
            outside.retain(|&(_, gap)| gap > self.tolerance / 2.0);
            if outside.len() <= allowed || corners.len() + 2 > MOST_CORNERS {
                break;
            }
            add(&mut corners, best(&outside, |(_, gap)| *gap)?.0);
        }
        let middle = mean(corners.iter().copied())?;
        let growth = |&(point, gap): &(Vec3, f32)| {
            let distance = point.distance(middle);
            distance / (distance - (gap - self.tolerance).max(0.0))
        };
        let spared = (1.0 - COVERED) * self.points.len() as f32 / outside.len().max(1) as f32;
        let scale = quantile(outside.iter().map(growth), (1.0 - spared).max(0.0)).clamp(1.0, 2.0);
        let hull = hull_of(&corners.iter().map(|&corner| middle.lerp(corner, scale)).collect::<Vec<_>>());
        (volume(&hull) > 0.05 * size.element_product()).then_some(hull)
    }
}
