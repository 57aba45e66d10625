//! The few outermost points that stand for many.

use crate::model::anatomy::Bounds;
use crate::model::block::{Block, tidy};
use glam::{Quat, Vec3};
use itertools::Itertools;
use rapier3d::parry::transformation::try_convex_hull;
use tonus_core::authoring::{Rigid, Shape, validate_shape};

/// Directions that are spread over the sphere, and the most that are taken from the hull's own faces.
const EVEN_WAYS: usize = 96;
const FACE_WAYS: usize = 320;
/// The most corners of a shape. Contacts cost more with each.
const MOST_CORNERS: usize = 64;
/// Of a shape's length: how far a vertex may stand out of it, and the least thickness that it has.
const SHAPE_TOLERANCE: f32 = 0.002;

/// At most `most` points, which reach to within `tolerance` of as far as all do, in any direction. They are some of those,
/// moved outward if so few fall short.
pub(crate) fn outermost(points: &[Vec3], tolerance: f32, most: usize) -> Vec<Vec3> {
    let (points, faces) =
        try_convex_hull(points).ok().filter(|it| !it.0.is_empty()).unwrap_or((points.to_vec(), Vec::new()));
    let even = (0..EVEN_WAYS).map(|index| {
        let (height, angle) = (1.0 - (2 * index + 1) as f32 / EVEN_WAYS as f32, index as f32 * 2.399_963);
        (Vec3::new(libm::cosf(angle), 0.0, libm::sinf(angle)) * (1.0 - height * height).sqrt()).with_y(height)
    });
    let normals = faces.iter().step_by(faces.len().div_ceil(FACE_WAYS).max(1)).filter_map(|face| {
        let [a, b, c] = face.map(|corner| points[corner as usize]);
        (b - a).cross(c - a).try_normalize()
    });
    let furthest =
        |way: Vec3| Some((way, *points.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))?, f32::MAX));
    // Per direction: the point that reaches furthest, and how far the chosen ones fall short of it.
    let mut ways: Vec<(Vec3, Vec3, f32)> = even.chain(normals).filter_map(furthest).collect();
    let mut chosen = Vec::new();
    while let Some(&(_, point, _)) =
        ways.iter().max_by(|a, b| a.2.total_cmp(&b.2)).filter(|it| it.2 > tolerance && chosen.len() < most)
    {
        chosen.push(point);
        ways.iter_mut().for_each(|(way, own, short)| *short = short.min((*own - point).dot(*way)));
    }
    let (short, middle) =
        (ways.iter().map(|it| it.2 - tolerance).fold(0.0, f32::max), Bounds::of(points).center());
    chosen
        .into_iter()
        .map(|point| point + (point - middle.unwrap_or(point)).normalize_or_zero() * short)
        .collect()
}

/// A hull around the points, or a thin box if they are flat.
pub(crate) fn shape_around(points: &[Vec3]) -> Shape {
    let bounds = Bounds::of(points.iter().copied());
    let tolerance = SHAPE_TOLERANCE * bounds.size().length();
    let corners = outermost(points, tolerance, MOST_CORNERS);
    let hull = Shape::Hull { points: corners.iter().copied().map(tidy).collect() };
    if validate_shape("", &hull).is_ok() {
        return hull;
    }
    let faces = corners.iter().array_combinations().map(|[a, b, c]| (b - a).cross(c - a));
    let normal = faces.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    let axes = Quat::from_rotation_arc(Vec3::Y, normal.normalize_or(Vec3::Y));
    let Bounds { min, max } = Bounds::of(corners.iter().map(|&point| axes.conjugate() * point));
    Block {
        frame: Rigid::new(axes * min.midpoint(max), axes),
        half: ((max - min) / 2.0).max(Vec3::splat(tolerance)),
    }
    .to_box()
}
