//! Finds the faces of fixed and kinematic colliders that stand between each body and its keys.
//!
//! Faces are taken where the simulated body is nearest to them. That body is outside, so the face is on the
//! right side of even a thin wall that the keyframes have passed through.

use super::Sets;
use super::bodies::Bodies;
use super::colliders::collider_pose;
use crate::character::state::State;
use crate::constants::{GROUND_COSINE, OBSTACLE_MARGIN, PLANES_PER_BODY, PUSH_TOLERANCE};
use crate::pose::push_out::Plane;
use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query;
use rapier3d::prelude::*;

/// Triangles considered per body. Beyond this a mesh is finer than any collider should be.
const MAX_FACES: usize = 64;

#[derive(Debug, Clone, Copy)]
struct Face {
    /// From the simulated body.
    distance: f32,
    point: Vec3,
    normal: Vec3,
}

/// Buffers that are kept between steps.
#[derive(Debug, Clone, Default)]
pub(super) struct Obstacles {
    nearby: Vec<ColliderHandle>,
    faces: Vec<Face>,
}

/// One body's way from where it is to where its keys want it.
struct Sweep<'a> {
    shape: &'a dyn Shape,
    from: Pose,
    to: Pose,
    /// Of the centre of mass.
    path: [Vec3; 2],
    bounds: Aabb,
    margin: f32,
}

impl Bodies {
    pub(super) fn find_obstacles(&mut self, sets: &Sets, state: &mut State) {
        let margin = OBSTACLE_MARGIN * state.binding.size;
        let mut obstacles = std::mem::take(&mut self.obstacles);
        let State { binding, bodies, keyed, planes, seconds, restart, held, up, jumped, .. } = state;
        let sweep = |index: usize, collider: ColliderHandle| {
            let (bound, simulated) = (&binding.bodies[index], &bodies[index].simulated);
            let (part, mut goal) = (&self.parts[index], keyed[index]);
            if !*held {
                goal = *simulated;
                goal.position += sets.bodies[part.body].linvel() * *seconds;
            }
            let collider = &sets.colliders[collider];
            let path = [simulated.point(bound.center), goal.point(bound.center)];
            let bounds = Aabb::from_points(path).loosened(bound.reach + margin);
            Sweep {
                shape: collider.shape(),
                from: collider_pose(collider, simulated),
                to: collider_pose(collider, &goal),
                path,
                bounds,
                margin,
            }
        };
        let bounds = (0..self.parts.len()).fold(Aabb::new_invalid(), |bounds, index| {
            bounds.merged(&sweep(index, self.parts[index].collider).bounds)
        });

        let groups = sets.colliders[self.parts[0].collider].collision_groups();
        let filter = QueryFilter::exclude_dynamic().exclude_sensors().groups(groups);
        let Obstacles { nearby, faces } = &mut obstacles;
        nearby.clear();
        if *restart || *jumped {
            // The broad phase has not seen colliders that were added since the last step.
            let all = sets
                .colliders
                .iter_enabled()
                .filter(|(handle, collider)| filter.test(sets.bodies, *handle, collider));
            nearby.extend(
                all.filter(|(_, collider)| collider.compute_aabb().intersects(&bounds))
                    .map(|(handle, _)| handle),
            );
        } else {
            let queries = sets.broad_phase.as_query_pipeline(
                sets.narrow_phase.query_dispatcher(),
                sets.bodies,
                sets.colliders,
                filter,
            );
            nearby.extend(queries.intersect_aabb_conservative(bounds).map(|(handle, _)| handle));
        }
        nearby.retain(|&handle| self.body_of(handle).is_none());
        nearby.sort_unstable_by_key(|handle| handle.into_raw_parts());

        planes.clear();
        for index in 0..if nearby.is_empty() { 0 } else { self.parts.len() } {
            faces.clear();
            for obstacle in nearby.iter().map(|&handle| &sets.colliders[handle]) {
                let moved =
                    obstacle.parent().map(|body| &sets.bodies[body]).filter(|body| body.is_kinematic());
                let pose = moved.map_or(*obstacle.position(), |body| {
                    let by_position = body.body_type() == RigidBodyType::KinematicPositionBased;
                    let next = if by_position {
                        *body.next_position()
                    } else {
                        body.predict_position_using_velocity(*seconds)
                    };
                    next * body.position().inverse() * *obstacle.position()
                });
                self.colliders_of(index)
                    .for_each(|own| sweep(index, own).collect(&pose, obstacle.shape(), faces));
            }
            keep_nearest(index, faces, *up, 3.0 * PUSH_TOLERANCE * binding.size, planes);
        }
        self.obstacles = obstacles;
    }
}

impl Sweep<'_> {
    fn collect(&self, pose: &Pose, obstacle: &dyn Shape, faces: &mut Vec<Face>) {
        if let Some(half_space) = obstacle.as_halfspace() {
            let normal = pose.rotation * half_space.normal;
            let height = |point: Vec3| (point - pose.translation).dot(normal);
            if height(self.bounds.center()) < self.bounds.half_extents().dot(normal.abs()) {
                let distance = height(self.path[0]);
                faces.push(Face {
                    distance: distance.min(0.0),
                    point: self.path[0] - normal * distance,
                    normal,
                });
            }
        } else if let Some(composite) = obstacle.as_composite_shape() {
            for part in composite.bvh().intersect_aabb(&self.bounds.transform_by(&pose.inverse())) {
                composite.map_part_at(part, &mut |placed, piece, _| {
                    self.collect(&placed.map_or(*pose, |placed| *pose * *placed), piece, faces)
                });
            }
        } else if let Some(field) = obstacle.as_heightfield() {
            field.map_elements_in_local_aabb(
                &self.bounds.transform_by(&pose.inverse()),
                &mut |_, triangle| self.collect(pose, triangle, faces),
            );
        } else if faces.len() < MAX_FACES && obstacle.compute_aabb(pose).intersects(&self.bounds) {
            faces.extend(self.face_of(pose, obstacle));
        }
    }

    /// The nearest face of a convex obstacle, unless the body passes it by.
    fn face_of(&self, pose: &Pose, obstacle: &dyn Shape) -> Option<Face> {
        let contact =
            query::contact(pose, obstacle, &self.from, self.shape, self.bounds.extents().length()).ok()??;
        let in_the_way = contact.dist < self.margin
            || obstacle.intersects_ray(pose, &Ray::new(self.path[0], self.path[1] - self.path[0]), 1.0)
            || query::distance(pose, obstacle, &self.to, self.shape)
                .is_ok_and(|found| found.distance < self.margin);
        (in_the_way && contact.normal1.is_finite()).then_some(Face {
            distance: contact.dist,
            point: contact.point1,
            normal: contact.normal1,
        })
    }
}

/// Drops faces that lie on or behind a nearer one, as the inner edges of a mesh do.
fn keep_nearest(body: usize, faces: &mut [Face], up: Vec3, tolerance: f32, planes: &mut Vec<Plane>) {
    faces.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
    let first = planes.len();
    for face in faces {
        let hidden = planes[first..].iter().any(|plane| {
            plane.normal.dot(face.point) - plane.offset < tolerance && plane.normal.dot(face.normal) > 0.1
        });
        if !hidden && planes.len() - first < PLANES_PER_BODY {
            let is_ground = face.normal.dot(up) > GROUND_COSINE;
            planes.push(Plane { body, normal: face.normal, offset: face.normal.dot(face.point), is_ground });
        }
    }
}
