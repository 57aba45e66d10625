//! The meshes that a character makes for itself: its cloths, and the lines of its shapes.

use super::hitboxes::capsule_frame;
use crate::convert::vector;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, ConvexPolygonShape3D, MeshInstance3D, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use std::f32::consts::TAU;
use tonus_cloth::Cloth;
use tonus_core::Solid;

/// Lines in a circle.
const SEGMENTS: usize = 16;

/// A mesh in the world that is made afresh in each frame.
pub struct Changing {
    node: Gd<MeshInstance3D>,
    mesh: Gd<ArrayMesh>,
    arrays: VarArray,
}

impl Changing {
    fn new(parent: &Gd<Node>, name: &str, material: &Gd<StandardMaterial3D>) -> Self {
        let (mut node, mesh, mut arrays) =
            (MeshInstance3D::new_alloc(), ArrayMesh::new_gd(), VarArray::new());
        node.set_name(name);
        node.set_mesh(&mesh);
        node.set_material_override(material);
        node.set_as_top_level(true);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        parent.clone().add_child(&node);
        arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
        Self { node, mesh, arrays }
    }

    fn set(&mut self, kind: ArrayType, values: impl ToGodot) {
        self.arrays.set(kind.to_index(), &values.to_variant());
    }

    fn show(&mut self, primitive: PrimitiveType, points: Vec<Vector3>) {
        self.mesh.clear_surfaces();
        if !points.is_empty() {
            self.set(ArrayType::VERTEX, PackedVector3Array::from(points));
            self.mesh.add_surface_from_arrays(primitive, &self.arrays);
        }
    }

    pub fn of_cloth(parent: &Gd<Node>, cloth: &Cloth) -> Self {
        let (mut material, [red, green, blue]) = (StandardMaterial3D::new_gd(), cloth.color());
        material.set_albedo(Color::from_rgba8(red, green, blue, 255));
        material.set_cull_mode(CullMode::DISABLED);
        let mut own = Self::new(parent, cloth.name(), &material);
        // Godot's front faces go clockwise.
        let corners = cloth.triangles().iter().flat_map(|&[a, b, c]| [a, c, b]);
        own.set(ArrayType::INDEX, PackedInt32Array::from_iter(corners.map(|it| it as i32)));
        own.set(
            ArrayType::TEX_UV,
            PackedVector2Array::from_iter(cloth.uvs().iter().map(|&it| Vector2::from_array(it))),
        );
        own
    }

    pub fn show_cloth(&mut self, cloth: &Cloth, points: Vec<Vector3>) {
        let mut normals = vec![Vector3::ZERO; points.len()];
        for corners in cloth.triangles().iter().filter(|_| !points.is_empty()) {
            let [a, b, c] = corners.map(|it| points[it as usize]);
            corners.iter().for_each(|&it| normals[it as usize] += (b - a).cross(c - a));
        }
        let normals = normals.iter().map(|it| it.try_normalized().unwrap_or(Vector3::UP));
        self.set(ArrayType::NORMAL, PackedVector3Array::from_iter(normals));
        self.show(PrimitiveType::TRIANGLES, points);
    }
}

impl Drop for Changing {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            // Its successor may take the name.
            self.node.set_name("Freed");
            self.node.queue_free();
        }
    }
}

/// A character's shapes, drawn over everything.
pub struct Outlines {
    mesh: Changing,
    /// Each bone with the ends of its lines.
    lines: Vec<(usize, Vec<Vector3>)>,
}

impl Outlines {
    pub fn new(parent: &Gd<Node>, solids: &[(usize, Solid)]) -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_albedo(Color::from_rgb(0.2, 1.0, 0.75));
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        let lines = solids.iter().map(|(bone, solid)| (*bone, lines_of(solid))).collect();
        Self { mesh: Changing::new(parent, "Shapes", &material), lines }
    }

    pub fn follow(&mut self, place_of: impl Fn(usize) -> Transform3D) {
        let placed = self.lines.iter().map(|(bone, ends)| (place_of(*bone), ends));
        let ends = placed.flat_map(|(place, ends)| ends.iter().map(move |&end| place * end));
        self.mesh.show(PrimitiveType::LINES, ends.collect());
    }
}

fn lines_of(solid: &Solid) -> Vec<Vector3> {
    let (points, radius) = solid.outline();
    let points = Vec::from_iter(points.into_iter().map(vector));
    let [a, b] = points[..] else {
        let mut hull = ConvexPolygonShape3D::new_gd();
        hull.set_points(&points.into());
        let ends = hull
            .get_debug_mesh()
            .and_then(|mesh| mesh.surface_get_arrays(0).get(ArrayType::VERTEX.to_index()));
        return ends.and_then(|it| it.try_to::<PackedVector3Array>().ok()).unwrap_or_default().to_vec();
    };
    let (frame, half) = (capsule_frame(a, b), Vector3::UP * a.distance_to(b) / 2.0);
    let round = |step: usize, [u, v]: [Vector3; 2]| {
        let angle = TAU * (step as f32 + 0.01) / SEGMENTS as f32;
        (u * angle.cos() + v * angle.sin()) * radius
    };
    let steps = || (0..SEGMENTS).flat_map(|step| [step, step + 1]);
    let rims = [half, -half]
        .into_iter()
        .flat_map(|end| steps().map(move |it| end + round(it, [Vector3::RIGHT, Vector3::BACK])));
    let sides = [Vector3::RIGHT, Vector3::BACK]
        .into_iter()
        .flat_map(|across| steps().map(move |it| round(it, [across, Vector3::UP])));
    rims.chain(sides.map(|point| point + half * point.y.signum())).map(|point| frame * point).collect()
}
