//! Triangles for the shapes of bodies, statics and props.

use glam::Vec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Capsule;
use tonus_core::authoring::Shape;

/// Around a capsule, and from pole to pole. With smooth normals, enough to look round.
const SEGMENTS: u32 = 16;
const RINGS: u32 = 8;

/// A shape's surface as position and normal, three to a triangle, anticlockwise from outside.
pub(crate) fn triangles(shape: &Shape) -> Vec<(Vec3, Vec3)> {
    match shape {
        Shape::Capsule { a, b, radius } => {
            let capsule = Capsule::new(Vec3::from(*a), Vec3::from(*b), *radius);
            let (corners, faces) = capsule.to_trimesh(SEGMENTS, RINGS);
            let outward = |corner: Vec3| corner - capsule.segment.project_local_point(corner, true).point;
            let vertices: Vec<_> =
                corners.into_iter().map(|it| (it, outward(it).normalize_or(Vec3::Y))).collect();
            faces.as_flattened().iter().map(|&corner| vertices[corner as usize]).collect()
        }
        Shape::Box { .. } => {
            const FACES: [[usize; 4]; 6] =
                [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
            let corners = shape.corners().0;
            let halves = FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
            halves.flat_map(|triangle| flat(triangle.map(|corner| corners[corner]))).collect()
        }
        Shape::Hull { .. } => {
            let hull = rapier3d::parry::transformation::try_convex_hull(&shape.corners().0);
            let (corners, faces) = hull.unwrap_or_default();
            faces.iter().flat_map(|face| flat(face.map(|corner| corners[corner as usize]))).collect()
        }
    }
}

/// A triangle's corners, each with its normal.
pub(crate) fn flat([a, b, c]: [Vec3; 3]) -> [(Vec3, Vec3); 3] {
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
    [a, b, c].map(|corner| (corner, normal))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_is_closed_and_faces_outward() {
        let corner = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0], [0.1; 3]];
        for (shape, volume) in [
            (Shape::Box { center: [1.0; 3], rotation: [0.6, 0.0, 0.0, 0.8], half: [0.5, 1.0, 1.5] }, 6.0),
            (Shape::Capsule { a: [0.0; 3], b: [2.0, 0.0, 0.0], radius: 1.0 }, 10.47),
            (Shape::Hull { points: corner }, 1.0),
        ] {
            let vertices = triangles(&shape);
            let cones = vertices.as_chunks::<3>().0.iter().map(|[a, b, c]| a.0.dot(b.0.cross(c.0)) / 6.0);
            let enclosed: f32 = cones.sum();
            assert!((enclosed / volume - 1.0).abs() < 0.05, "{shape:?} encloses {enclosed}");
        }
    }
}
