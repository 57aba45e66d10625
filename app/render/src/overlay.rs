//! Marks drawn over everything else: shapes, limits, lines and dots.

use crate::tessellation::triangles;
use glam::{Quat, Vec3};
use std::f32::consts::TAU;
use tonus_core::authoring::{Limit, Rigid, Shape};

/// sRGB with straight alpha.
pub type Color = [u8; 4];

/// Straight pieces in a full circle.
const CIRCLE_SEGMENTS: usize = 40;
/// Degrees. A narrower cone is a hinge's play, and only its twist is worth drawing.
const HINGE_SWING: f32 = 15.0;

/// Marks in world space. They show through characters and primitives. Widths are in points.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Overlay {
    /// Position, normal and colour, three to a triangle.
    pub(crate) glass: Vec<(Vec3, Vec3, Color)>,
    pub(crate) lines: Vec<Line>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Line {
    pub from: Vec3,
    pub to: Vec3,
    pub width: f32,
    pub color: Color,
}

impl Overlay {
    /// A line with round ends.
    pub fn line(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
        self.lines.push(Line { from, to, width, color });
    }

    /// A dot with a dark edge, so that it reads on any colour.
    pub fn dot(&mut self, at: Vec3, width: f32, color: Color) {
        self.line(at, at, width + 2.0, [12, 13, 16, color[3]]);
        self.line(at, at, width, color);
    }

    /// A line through each point in turn.
    pub fn path(&mut self, points: &[Vec3], width: f32, color: Color) {
        points.windows(2).for_each(|pair| self.line(pair[0], pair[1], width, color));
    }

    /// A circle of `radius` metres about a unit `axis`.
    pub fn circle(&mut self, center: Vec3, axis: Vec3, radius: f32, width: f32, color: Color) {
        self.path(&arc(center, axis, axis.any_orthonormal_vector() * radius, [0.0, TAU]), width, color);
    }

    /// A shape as tinted glass.
    pub fn shape(&mut self, shape: &Shape, world_from_shape: &Rigid, color: Color) {
        let vertices = triangles(&shape.moved(world_from_shape));
        self.glass.extend(vertices.into_iter().map(|(position, normal)| (position, normal, color)));
    }

    /// A joint's range, `length` metres long: a ball joint's cone or a hinge's fan, and a needle for where the
    /// child body is in it. `limb` is the way the child runs, in its own frame.
    pub fn limit(
        &mut self,
        limit: &Limit,
        parent: Quat,
        child: &Rigid,
        limb: Vec3,
        length: f32,
        color: Color,
    ) {
        let frame = Quat::from_array(limit.frame).normalize();
        let middle = parent * Quat::from_array(limit.center).normalize() * frame;
        let (apex, axis) = (child.position, middle * Vec3::X);
        let (needle, rim) = if limit.swing < HINGE_SWING {
            let needle = (frame.conjugate() * limb).with_x(0.0).normalize_or(Vec3::Y) * length;
            let rim = arc(apex, axis, middle * needle, limit.twist.map(f32::to_radians));
            rim.first().into_iter().chain(rim.last()).for_each(|&end| self.line(apex, end, 1.0, color));
            (needle, rim)
        } else {
            let edge = middle * Quat::from_rotation_z(limit.swing.to_radians()) * Vec3::X * length;
            (Vec3::X * length, arc(apex, axis, edge, [0.0, TAU]))
        };
        self.path(&rim, 1.2, color);
        for pair in rim.windows(2) {
            let normal = (pair[0] - apex).cross(pair[1] - apex).normalize_or(axis);
            self.glass.extend([apex, pair[0], pair[1]].map(|corner| (corner, normal, color)));
        }
        self.line(apex, apex + child.rotation * frame * needle, 2.0, [255, 255, 255, color[3]]);
    }
}

/// The points that `spoke` passes as it turns about `axis` between two angles in radians.
fn arc(center: Vec3, axis: Vec3, spoke: Vec3, [from, to]: [f32; 2]) -> Vec<Vec3> {
    let pieces = (((to - from) / TAU * CIRCLE_SEGMENTS as f32).ceil() as usize).clamp(1, CIRCLE_SEGMENTS);
    let angle = |piece: usize| from + (to - from) * piece as f32 / pieces as f32;
    (0..=pieces).map(|piece| center + Quat::from_axis_angle(axis, angle(piece)) * spoke).collect()
}
