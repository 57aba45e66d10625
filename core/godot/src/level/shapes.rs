//! Godot's collision shapes as the runtime's.

use crate::convert::{rigid, vector};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::ShapeType;
use godot::prelude::*;
use std::f32::consts::TAU;
use tonus_core::Solid;
use tonus_core::scene::Shape;

/// The most points that the runtime takes for a hull.
const MOST_POINTS: usize = 256;

/// The most numbers that a fingerprint reads.
const SAMPLES: usize = 1 << 16;

/// Of the prism that stands for a cylinder.
const SIDES: usize = 24;

/// A shape, and where it is in the frame that it was made for.
#[derive(Clone)]
pub struct Made {
    pub shape: Shape,
    pub solid: Option<Solid>,
    pub offset: Transform3D,
}

/// Of too many points, it keeps the outermost in evenly spread directions.
pub fn hull(points: Vec<Vector3>) -> Solid {
    let outermost = |index: usize| {
        let (height, angle) = (1.0 - (2 * index + 1) as f32 / MOST_POINTS as f32, index as f32 * 2.399_963);
        let way = Vector3::new(angle.cos(), 0.0, angle.sin()) * (1.0 - height * height).sqrt()
            + Vector3::UP * height;
        points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
    };
    let kept =
        if points.len() > MOST_POINTS { (0..MOST_POINTS).filter_map(outermost).collect() } else { points };
    Solid::hull(kept.iter().map(Vector3::to_array))
}

/// Whether its data is too large to be read at every survey.
pub fn is_large(shape: Rid) -> bool {
    [ShapeType::CONCAVE_POLYGON, ShapeType::HEIGHTMAP]
        .contains(&PhysicsServer3D::singleton().shape_get_type(shape))
}

/// It changes with a shape's data. Of a very large one, it takes in only some numbers.
pub fn fingerprint(shape: Rid) -> u32 {
    fn sampled<T: Copy>(all: &[T], bits: impl Fn(T) -> u32) -> u32 {
        all.iter()
            .step_by(all.len() / SAMPLES + 1)
            .fold(all.len() as u32, |sum, &it| sum.rotate_left(5).wrapping_add(bits(it)))
    }
    let data = PhysicsServer3D::singleton().shape_get_data(shape);
    let field = |name: &str| data.try_to::<VarDictionary>().ok()?.get(name);
    let faces = || field("faces")?.try_to::<PackedVector3Array>().ok();
    let heights = || field("heights")?.try_to::<PackedFloat32Array>().ok();
    (faces().map(|it| sampled(it.as_slice(), |corner| corner.dot(Vector3::new(1.0, 3.0, 7.0)).to_bits())))
        .or_else(|| heights().map(|it| sampled(it.as_slice(), f32::to_bits)))
        .unwrap_or_else(|| data.hash_u32())
}

/// `stretch` is what is left of its transform without its turn and its place. Rays and shapes with no volume give none.
pub fn make(shape: Rid, stretch: Basis) -> Option<Made> {
    let server = PhysicsServer3D::singleton();
    let (data, scale) = (server.shape_get_data(shape), stretch.get_scale().abs());
    let field = |name: &str| data.try_to::<VarDictionary>().ok()?.get(name);
    let number = |name| field(name)?.try_to_relaxed::<f32>().ok();
    let stretched = |points: &[Vector3]| Vec::from_iter(points.iter().map(|&point| stretch * point));
    let surface = |shape, offset| Some(Made { shape, solid: None, offset });
    let solid = match server.shape_get_type(shape) {
        ShapeType::SPHERE => Solid::capsule([0.0; 3], [0.0; 3], data.try_to_relaxed::<f32>().ok()? * scale.x),
        ShapeType::BOX => Solid::cuboid([0.0; 3], (data.try_to::<Vector3>().ok()? * scale).to_array()),
        ShapeType::CAPSULE => {
            let end = (number("height")? / 2.0 - number("radius")?).max(0.0) * scale.y;
            Solid::capsule([0.0, -end, 0.0], [0.0, end, 0.0], number("radius")? * scale.x)
        }
        ShapeType::CYLINDER => {
            let rim = Vector3::new(number("radius")?, number("height")? / 2.0, 0.0);
            let top = (0..SIDES).map(|side| rim.rotated(Vector3::UP, TAU * side as f32 / SIDES as f32));
            hull(stretched(&Vec::from_iter(top.flat_map(|point| [point, -point]))))
        }
        ShapeType::CONVEX_POLYGON => hull(stretched(data.try_to::<PackedVector3Array>().ok()?.as_slice())),
        ShapeType::CONCAVE_POLYGON => {
            let corners = stretched(field("faces")?.try_to::<PackedVector3Array>().ok()?.as_slice());
            let indices = Vec::from_iter(0..corners.len() as u32);
            let corners = Vec::from_iter(corners.iter().map(Vector3::to_array));
            return surface(Shape::mesh(&corners, indices.as_chunks().0).ok()?, Transform3D::IDENTITY);
        }
        ShapeType::HEIGHTMAP => {
            let (columns, rows, heights) = (number("width")?, number("depth")?, field("heights")?);
            let heights = heights.try_to::<PackedFloat32Array>().ok()?;
            // A hole becomes a pit.
            let pit = heights.as_slice().iter().copied().fold(0.0, f32::min) - 100.0;
            let heights =
                heights.as_slice().iter().map(|&it| if it.abs() < 1e5 { it * scale.y } else { pit });
            let size = [(columns - 1.0) * scale.x, (rows - 1.0) * scale.z];
            return surface(
                Shape::heightfield(&Vec::from_iter(heights), columns as usize, size).ok()?,
                Transform3D::IDENTITY,
            );
        }
        ShapeType::WORLD_BOUNDARY => {
            let Plane { normal, d } = data.try_to().ok()?;
            let across = normal.cross(if normal.z.abs() < 0.9 { Vector3::BACK } else { Vector3::RIGHT });
            let basis = Basis::from_cols(across, normal, across.cross(normal));
            return surface(Shape::floor(), rigid(Transform3D::new(basis, stretch * (normal * d))));
        }
        _ => return None,
    };
    Made::of(solid)
}

impl Made {
    fn of(solid: Solid) -> Option<Self> {
        Some(Self { shape: Shape::solid(&solid).ok()?, solid: Some(solid), offset: Transform3D::IDENTITY })
    }

    /// One solid around all of a body's, because a loose body has only one.
    pub fn around(parts: &[Self]) -> Option<Self> {
        if let [only] = parts {
            return only.solid.is_some().then(|| only.clone());
        }
        let ways = [Vector3::RIGHT, Vector3::UP, Vector3::BACK].map(|way| [way, -way]);
        let points = parts.iter().filter_map(|part| Some((part.solid.as_ref()?.outline(), part.offset)));
        let points = points.flat_map(|((points, radius), offset)| {
            let grown = move |point| {
                ways.into_iter().flatten().map(move |way| offset * (vector(point) + way * radius))
            };
            points.into_iter().flat_map(grown)
        });
        Self::of(hull(points.collect()))
    }
}
