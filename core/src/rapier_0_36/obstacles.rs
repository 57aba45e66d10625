//! Finds the faces of fixed and kinematic colliders that stand between each body and its keys.
//!
//! Faces are taken where the simulated body is nearest to them. That body is outside, so the face is on the
//! right side of even a thin wall that the keyframes have passed through.

use super::Sets;
use super::bodies::Bodies;
use super::colliders::collider_pose;
use crate::character::state::State;
use crate::constants::{CONTACT_LOOKAHEAD, GROUND_COSINE, OBSTACLE_MARGIN, PLANES_PER_BODY, PUSH_TOLERANCE};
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
    velocity: Vec3,
    /// The centre of mass of the body that it hangs from, which is on the right side of any mesh.
    parent: Vec3,
    /// The radius of a sphere about the centre of mass that holds the body.
    reach: f32,
    margin: f32,
    /// How far a drive or a blend may take the body off its way within a step.
    lookahead: f32,
}

impl Bodies {
    pub(super) fn find_obstacles(&mut self, sets: &Sets, state: &mut State) {
        let mut obstacles = std::mem::take(&mut self.obstacles);
        let State { binding, bodies, keyed, planes, seconds, restart, held, up, jumped, .. } = state;
        let sweep = |index: usize, collider: ColliderHandle| {
            let (bound, simulated) = (&binding.bodies[index], &bodies[index].simulated);
            let (part, mut goal) = (&self.parts[index], keyed[index]);
            let velocity = sets.bodies[part.body].linvel();
            if !*held {
                goal = *simulated;
                goal.position += velocity * *seconds;
            }
            let collider = &sets.colliders[collider];
            Sweep {
                shape: collider.shape(),
                from: collider_pose(collider, simulated),
                to: collider_pose(collider, &goal),
                path: [simulated.point(bound.center), goal.point(bound.center)],
                velocity,
                parent: bound.parent.map_or(simulated.point(bound.center), |parent| {
                    bodies[parent].simulated.point(binding.bodies[parent].center)
                }),
                reach: bound.reach,
                margin: OBSTACLE_MARGIN * binding.size,
                lookahead: CONTACT_LOOKAHEAD * binding.size,
            }
        };
        let bounds = (0..self.parts.len()).fold(Aabb::new_invalid(), |bounds, index| {
            bounds.merged(&sweep(index, self.parts[index].collider).bounds())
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
    fn bounds(&self) -> Aabb {
        Aabb::from_points(self.path).loosened(self.reach + self.lookahead)
    }

    fn collect(&self, pose: &Pose, obstacle: &dyn Shape, faces: &mut Vec<Face>) {
        if let Some(half_space) = obstacle.as_halfspace() {
            let normal = pose.rotation * half_space.normal;
            let [from, to] = self.path.map(|point| (point - pose.translation).dot(normal));
            if from.min(to) < self.reach + self.lookahead {
                faces.push(Face { distance: from - self.reach, point: self.path[0] - normal * from, normal });
            }
            return;
        }
        if !obstacle.compute_aabb(pose).intersects(&self.bounds()) {
            return;
        }
        if obstacle.is_convex() {
            faces.extend(
                self.nearest_face(pose, obstacle).filter(|face| self.is_in_the_way(face, pose, obstacle)),
            );
        } else if let Some(face) = cast(pose, obstacle, self.parent, self.path[0] - self.parent, 1.0) {
            // A mesh has no inside, so a body that has got through it would be held there by its nearest face.
            faces.push(Face { distance: -self.reach, ..face });
        } else {
            self.collect_touching(pose, obstacle, faces);
            self.collect_ahead(pose, obstacle, faces);
        }
    }

    fn nearest_face(&self, pose: &Pose, convex: &dyn Shape) -> Option<Face> {
        let range = self.path[0].distance(self.path[1]) + self.lookahead;
        // Between shapes that just touch the normal is noise, so the body is backed off a little first.
        let outward = self.path[0] - convex.project_point(pose, self.path[0], true).point;
        let backing = outward.normalize_or_zero() * (0.25 * self.margin);
        let backed_off = Pose::from_parts(self.from.translation + backing, self.from.rotation);
        let contact = query::contact(pose, convex, &backed_off, self.shape, range).ok()??;
        contact.normal1.is_normalized().then_some(Face {
            distance: contact.dist - backing.dot(contact.normal1),
            point: contact.point1,
            normal: contact.normal1,
        })
    }

    /// A plane is endless and its obstacle is not, so a face that the body passes by must not count.
    fn is_in_the_way(&self, face: &Face, pose: &Pose, obstacle: &dyn Shape) -> bool {
        let goal_on_plane = self.path[1] - face.normal * (self.path[1] - face.point).dot(face.normal);
        face.distance < self.margin
            || obstacle.distance_to_point(pose, goal_on_plane, false).abs() < self.margin
            || obstacle.intersects_ray(pose, &Ray::new(self.path[0], self.path[1] - self.path[0]), 1.0)
            || obstacle.is_convex()
                && query::distance(pose, obstacle, &self.to, self.shape)
                    .is_ok_and(|found| found.distance < self.margin)
    }

    /// The pieces of a mesh, a heightfield or a compound that the body almost touches.
    fn collect_touching(&self, pose: &Pose, obstacle: &dyn Shape, faces: &mut Vec<Face>) {
        let bounds = self.shape.compute_aabb(&pose.inv_mul(&self.from)).loosened(self.margin);
        let mut add = |pose: &Pose, piece: &dyn Shape| {
            if faces.len() < MAX_FACES {
                faces.extend(self.nearest_face(pose, piece).filter(|face| face.distance < self.margin));
            }
        };
        if let Some(composite) = obstacle.as_composite_shape() {
            for part in composite.bvh().intersect_aabb(&bounds) {
                composite.map_part_at(part, &mut |placed, piece, _| {
                    add(&placed.map_or(*pose, |placed| *pose * *placed), piece)
                });
            }
        } else if let Some(field) = obstacle.as_heightfield() {
            field.map_elements_in_local_aabb(&bounds, &mut |_, triangle| add(pose, triangle));
        }
    }

    /// Further off, a mesh has too many triangles to ask, so rays find the faces that matter.
    fn collect_ahead(&self, pose: &Pose, obstacle: &dyn Shape, faces: &mut Vec<Face>) {
        let [from, to] = self.path;
        let [near_body, near_goal] = self.path.map(|point| obstacle.project_point(pose, point, false).point);
        let range = from.distance(to) + self.reach + self.lookahead;
        for toward in [to - from, self.velocity, near_body - from, near_goal - from]
            .into_iter()
            .filter_map(Vec3::try_normalize)
        {
            let Some(face) = cast(pose, obstacle, from, toward, range) else { continue };
            // Never nearer than a touching piece, whose face is the more exact.
            let face = Face { distance: (face.distance - self.reach).max(self.margin), ..face };
            if self.is_in_the_way(&face, pose, obstacle) {
                faces.push(face);
            }
        }
    }
}

/// The first face on a ray, turned toward the ray's start.
fn cast(pose: &Pose, obstacle: &dyn Shape, from: Vec3, toward: Vec3, range: f32) -> Option<Face> {
    let hit = obstacle.cast_ray_and_get_normal(pose, &Ray::new(from, toward), range, false)?;
    let (point, normal) = (from + toward * hit.time_of_impact, hit.normal * -hit.normal.dot(toward).signum());
    normal.is_normalized().then_some(Face { distance: (from - point).dot(normal), point, normal })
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
