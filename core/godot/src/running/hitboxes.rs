//! Bodies in Godot's physics that stand where the bones are drawn, so that its rays find them.

use crate::convert::vector;
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;
use tonus_core::Solid;

#[derive(Default)]
pub struct Hitboxes {
    /// Each with its bone.
    bodies: Vec<(Rid, usize)>,
    shapes: Vec<Rid>,
}

/// The frame about the middle of a capsule, whose Y is along it.
pub fn capsule_frame(a: Vector3, b: Vector3) -> Transform3D {
    let y = (b - a).try_normalized().unwrap_or(Vector3::UP);
    let x = y.cross(if y.z.abs() < 0.9 { Vector3::BACK } else { Vector3::RIGHT }).normalized();
    Transform3D::new(Basis::from_cols(x, y, x.cross(y)), (a + b) / 2.0)
}

impl Hitboxes {
    /// A ray's `collider` will be `owner`.
    pub fn new(solids: &[(usize, Solid)], space: Rid, layer: u32, owner: InstanceId) -> Self {
        let (mut server, mut own) = (PhysicsServer3D::singleton(), Self::default());
        for solids in solids.chunk_by(|a, b| a.0 == b.0).filter(|_| layer != 0) {
            let body = server.body_create();
            server.body_set_mode(body, BodyMode::STATIC);
            server.body_set_collision_layer(body, layer);
            server.body_set_collision_mask(body, 0);
            server.body_attach_object_instance_id(body, owner.to_i64() as u64);
            for (points, radius) in solids.iter().map(|it| it.1.outline()) {
                let points = Vec::from_iter(points.into_iter().map(vector));
                let (shape, data, frame) = match points[..] {
                    [a, b] => {
                        let data =
                            vdict! { "radius" => radius, "height" => a.distance_to(b) + 2.001 * radius };
                        (server.capsule_shape_create(), data.to_variant(), capsule_frame(a, b))
                    }
                    _ => (
                        server.convex_polygon_shape_create(),
                        PackedVector3Array::from(points).to_variant(),
                        Transform3D::IDENTITY,
                    ),
                };
                server.shape_set_data(shape, &data);
                server.body_add_shape_ex(body, shape).transform(frame).done();
                own.shapes.push(shape);
            }
            server.body_set_space(body, space);
            own.bodies.push((body, solids[0].0));
        }
        own
    }

    pub fn follow(&self, place_of: impl Fn(usize) -> Transform3D) {
        let mut server = PhysicsServer3D::singleton();
        for &(body, bone) in &self.bodies {
            server.body_set_state(body, BodyState::TRANSFORM, &place_of(bone).to_variant());
        }
    }

    pub fn bone_of(&self, rid: Rid) -> Option<usize> {
        self.bodies.iter().find(|it| it.0 == rid).map(|it| it.1)
    }

    pub fn rids(&self) -> Array<Rid> {
        self.bodies.iter().map(|it| it.0).collect()
    }
}

impl Drop for Hitboxes {
    fn drop(&mut self) {
        let rids = self.bodies.iter().map(|it| it.0).chain(self.shapes.iter().copied());
        rids.for_each(|rid| PhysicsServer3D::singleton().free_rid(rid));
    }
}
