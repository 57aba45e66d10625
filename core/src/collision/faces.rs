//! Finds the faces of obstacles that stand between each body and its keys.
//!
//! Faces are taken where the simulated body is nearest to them. That body is outside, so the face is on the
//! right side of even a thin wall that the keyframes have passed through.

use super::Plane;
use super::boxes::Against;
use super::extent::Extent;
use super::reach::Reach;

use super::facet::Facet;
use super::facets::{Facets, Fetched};
use super::simple::{Found, Meeting, Simple};
use super::survey::{Obstacle, Survey, Thing, for_pieces, only_face, shifted};
use crate::binding::Binding;
use crate::binding::geometry::Geometry;
use crate::buffers::Buffer;
use crate::constants::{CONTACT_LOOKAHEAD, GROUND_COSINE, OBSTACLE_MARGIN, PLANES_PER_BODY, PUSH_TOLERANCE};
use crate::event::ThingId;
use crate::math::{Rigid, Velocity};
use arrayvec::ArrayVec;
use glam::{Vec3, Vec3A};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query::{self, Ray};
use rapier3d::parry::shape::Shape;

/// Triangles considered per body. Beyond this a mesh is finer than any collider should be.
const MAX_FACES: usize = 64;
/// Of those, the ones that count for a shape which sticks through the mesh.
const MOST_FLAT: usize = 8;
/// The share of the margin by which a triangle's plane may overstate a body's depth: less than is ever corrected.
const MESH_FACE_EXCESS: f32 = 0.01;
/// The share of the margin by which a point may be beside a face and still count as in front of it.
const SOLE_DEPTH: f32 = 0.1;
/// The cosine between two faces from which one may hide the other.
const HIDING: f32 = 0.1;
/// The cosines from which two rays find nothing different, and two triangles lie in one plane.
const SAME_WAY: f32 = 0.98;
const SAME_FACE: f32 = 0.9999;
/// The downward part of a normal from which its face hangs over.
const OVERHANG: f32 = 0.05;

#[derive(Debug, Clone, Copy)]
struct Face {
    /// From the simulated body.
    distance: f32,
    point: Vec3,
    normal: Vec3,
    is_pierced: bool,
}

impl From<Meeting> for Face {
    fn from(Meeting { normal, points: [(point, distance), _] }: Meeting) -> Self {
        Self { distance, point: (point - normal * distance).into(), normal: normal.into(), is_pierced: false }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Faces {
    faces: Vec<Face>,
    /// The obstacle that each face is of.
    sourced: Vec<(Face, ThingId)>,
}

/// Which faces of a mesh are wanted, besides one that a body has passed through.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MeshSearch {
    /// Those that a drive or a blend may take it into.
    Ahead,
    /// No other. The solver finds its own, and what is drawn has them found where the step ends.
    Passed,
    /// Those that it almost touches.
    Touching,
}

/// Where the bodies are and where they are going.
pub(crate) struct Approach<'a> {
    pub binding: &'a Binding,
    /// Each body's frame and velocity at the step's start.
    pub starts: &'a [(Rigid, Velocity)],
    /// What they are about to be given besides.
    pub kicks: &'a [Velocity],
    /// Their keyed frames at its end, if they are pinned at those. Otherwise they coast.
    pub goals: Option<&'a [Rigid]>,
    pub meshes: MeshSearch,
    pub seconds: f32,
    pub up: Vec3,
}

impl Approach<'_> {
    /// Each body's centre of mass, at the step's start and at its end.
    pub fn trace(&self, paths: &mut Vec<[Vec3; 2]>) {
        let bodies = self.binding.bodies.iter().zip(self.starts).enumerate();
        paths.refill(bodies.map(|(index, (body, (frame, velocity)))| {
            let from = frame.point(body.center);
            let coasting = || from + (velocity.linear + self.kicks[index].linear) * self.seconds;
            [from, self.goals.map_or_else(coasting, |goals| goals[index].point(body.center))]
        }));
    }

    fn sweep<'a>(&self, paths: &[[Vec3; 2]], index: usize, geometry: &'a Geometry) -> Sweep<'a> {
        let (bound, (frame, velocity)) = (&self.binding.bodies[index], &self.starts[index]);
        let coasting = Rigid { position: frame.position + velocity.linear * self.seconds, ..*frame };
        Sweep {
            shape: &*geometry.shape,
            is_held: !std::ptr::eq(geometry, &bound.geometry[0]),
            from: geometry.pose_at(frame),
            to: geometry.pose_at(self.goals.map_or(&coasting, |goals| &goals[index])),
            path: paths[index],
            travel: velocity.linear * self.seconds,
            parent: paths[bound.parent.unwrap_or(index)][0],
            reach: bound.reach,
            margin: OBSTACLE_MARGIN * self.binding.size,
            // With no drive, only a landing takes it off its way.
            lookahead: CONTACT_LOOKAHEAD
                * self.binding.size
                * if self.meshes == MeshSearch::Ahead { 1.0 } else { 0.4 },
            meshes: self.meshes,
        }
    }
}

/// One body's way from where it is to where its keys want it.
struct Sweep<'a> {
    shape: &'a dyn Shape,
    /// Whether that is of something which the body holds.
    is_held: bool,
    from: Pose,
    to: Pose,
    /// Of the centre of mass.
    path: [Vec3; 2],
    /// How far that would coast.
    travel: Vec3,
    /// The centre of mass of the body that it hangs from, which is on the right side of any mesh.
    parent: Vec3,
    /// The radius of a sphere about the centre of mass that holds the body.
    reach: f32,
    margin: f32,
    /// How far a drive or a blend may take the body off its way within a step.
    lookahead: f32,
    meshes: MeshSearch,
}

impl Faces {
    pub fn reserve(&mut self) {
        self.faces.make_room(MAX_FACES);
        self.sourced.make_room(MAX_FACES);
    }

    /// Fills `planes`, in the order of the bodies. `paths` are the approach's own.
    pub fn find(
        &mut self,
        approach: &Approach,
        paths: &[[Vec3; 2]],
        Survey { obstacles, facets, .. }: &Survey,
        planes: &mut Vec<Plane>,
    ) {
        let (Self { faces, sourced }, binding) = (self, approach.binding);
        planes.clear();
        if are_plain(obstacles, approach.up) {
            for (body, (bound, path)) in binding.bodies.iter().zip(paths).enumerate() {
                for (source, (point, normal)) in
                    obstacles.iter().filter_map(|it| Some((it.thing.id, it.flat?)))
                {
                    let [from, to] = path.map(|place| (place - point).dot(normal));
                    if from.min(to) < bound.reach + CONTACT_LOOKAHEAD * binding.size {
                        let is_ground = normal.dot(approach.up) > GROUND_COSINE;
                        planes.push(Plane {
                            body,
                            normal,
                            offset: normal.dot(point),
                            is_ground,
                            is_pierced: false,
                            source,
                        });
                    }
                }
            }
            return;
        }
        for (index, bound) in binding.bodies.iter().enumerate() {
            sourced.clear();
            let (path, range) = (paths[index], bound.reach + CONTACT_LOOKAHEAD * binding.size);
            for Obstacle { thing: Thing { id, pose, shape, .. }, bounds, flat, fetched, .. } in obstacles {
                let swept = || Aabb::new(path[0].min(path[1]), path[0].max(path[1]));
                if flat.is_none() && !bounds.intersects(&swept().loosened(range)) {
                    continue;
                }
                let own_face = || only_face(&**shape, pose, &swept().loosened(bound.reach), &[path]);
                if let Some((point, normal)) = flat.or_else(own_face) {
                    let (from, to) = ((path[0] - point).dot(normal), (path[1] - point).dot(normal));
                    if from.min(to) < range {
                        let face = Face {
                            distance: from - bound.reach,
                            point: path[0] - normal * from,
                            normal,
                            is_pierced: false,
                        };
                        sourced.push((face, *id));
                    }
                } else {
                    faces.clear();
                    for geometry in &bound.geometry {
                        approach.sweep(paths, index, geometry).collect(
                            pose,
                            &**shape,
                            (facets, fetched.as_ref()),
                            faces,
                        );
                    }
                    sourced.extend(faces.iter().map(|face| (*face, *id)));
                }
            }
            keep_nearest(approach, index, sourced, planes);
        }
    }
}

/// Most steps of most characters have only a floor and perhaps a wall, which needs no choosing between faces.
fn are_plain(obstacles: &[Obstacle], up: Vec3) -> bool {
    let is_plain = |(place, obstacle): (usize, &Obstacle)| {
        obstacle.flat.is_some_and(|(_, normal)| {
            let mut earlier = obstacles[..place].iter().filter_map(|it| it.flat);
            normal.dot(up) >= -OVERHANG && earlier.all(|(_, other)| other.dot(normal) <= HIDING)
        })
    };
    obstacles.len() <= PLANES_PER_BODY && obstacles.iter().enumerate().all(is_plain)
}

impl Sweep<'_> {
    fn collect(&self, pose: &Pose, obstacle: &dyn Shape, near: Near, faces: &mut Vec<Face>) {
        if obstacle.is_convex() {
            let nearest = self.face_of_a_block(pose, obstacle).or_else(|| self.nearest_face(pose, obstacle));
            faces.extend(nearest.filter(|face| self.is_in_the_way(face, pose, obstacle)));
        } else if let Some(face) = cast_near((pose, obstacle), near, self.parent, self.path[0] - self.parent)
        {
            // A mesh has no inside, so a body that has got through it would be kept there by its nearest face.
            faces.push(Face { distance: -self.reach, ..face });
        } else if self.meshes != MeshSearch::Passed {
            self.collect_touching(pose, obstacle, near, faces);
            if self.meshes == MeshSearch::Ahead {
                self.collect_ahead(pose, obstacle, near, faces);
            }
        }
    }

    /// The face of a box that the body's nearest point is in front of. A sole may be a little way below a wall's foot.
    fn face_of_a_block(&self, pose: &Pose, obstacle: &dyn Shape) -> Option<Face> {
        let (half, middle) = (obstacle.as_cuboid()?.half_extents, pose.inverse_transform_point(self.path[0]));
        let axis = (middle.abs() - half).max_position();
        let normal = pose.rotation * (Vec3::AXES[axis] * middle[axis].signum());
        let nearest = self.shape.as_support_map()?.support_point(&self.from, -normal);
        let mut beyond = pose.inverse_transform_point(nearest).abs() - half;
        let distance = std::mem::take(&mut beyond[axis]);
        let is_in_front = distance > -0.25 * self.margin
            && beyond.max_element() < SOLE_DEPTH * self.margin
            && middle[axis].abs() > half[axis];
        is_in_front
            .then(|| Face { distance, point: nearest - normal * distance, normal, is_pierced: false })
            .filter(|_| distance < self.path[0].distance(self.path[1]) + self.lookahead)
    }

    fn nearest_face(&self, pose: &Pose, convex: &dyn Shape) -> Option<Face> {
        let range = self.path[0].distance(self.path[1]) + self.lookahead;
        match Simple::of(self.shape, &self.from).meet(&Simple::of(convex, pose), range) {
            Found::Apart => return None,
            Found::Near(meeting) => return Some(meeting.into()),
            Found::Unknown => {}
        }
        // Between shapes that just touch the normal is noise, so the body is backed off a little first.
        let outward = self.path[0] - convex.project_point(pose, self.path[0], true).point;
        let backing = outward.normalize_or_zero() * (0.25 * self.margin);
        let backed_off = Pose::from_parts(self.from.translation + backing, self.from.rotation);
        let contact = query::contact(pose, convex, &backed_off, self.shape, range).ok()??;
        contact.normal1.is_normalized().then_some(Face {
            distance: contact.dist - backing.dot(contact.normal1),
            point: contact.point1,
            normal: contact.normal1,
            is_pierced: false,
        })
    }

    /// A plane is endless and its obstacle is not, so a face that the body passes by must not count.
    fn is_in_the_way(&self, face: &Face, pose: &Pose, obstacle: &dyn Shape) -> bool {
        let goal_on_plane = self.path[1] - face.normal * (self.path[1] - face.point).dot(face.normal);
        face.distance < self.margin
            || face.point.distance(goal_on_plane) < self.margin
            || obstacle.project_point_with_max_dist(pose, goal_on_plane, false, self.margin).is_some()
            || obstacle.intersects_ray(pose, &Ray::new(self.path[0], self.path[1] - self.path[0]), 1.0)
            || obstacle.is_convex()
                && query::distance(pose, obstacle, &self.to, self.shape)
                    .is_ok_and(|found| found.distance < self.margin)
    }

    /// The pieces of a mesh, a heightfield or a compound that the body almost touches.
    fn collect_touching(
        &self,
        pose: &Pose,
        obstacle: &dyn Shape,
        (facets, fetched): Near,
        faces: &mut Vec<Face>,
    ) {
        let (origin, placed) = (facets.origin, shifted(&self.from, -facets.origin));
        let simple = Simple::of(self.shape, &placed);
        let extent =
            simple.extent().unwrap_or_else(|| self.shape.compute_aabb(&placed).into()).loosened(self.margin);
        // The triangles' own faces, without those of their edges.
        let (first, mut flat, mut is_through) = (faces.len(), ArrayVec::<Face, MOST_FLAT>::new(), false);
        let mut add = |face: Option<Face>| {
            faces.extend(face.filter(|face| face.distance < self.margin && faces.len() < MAX_FACES))
        };
        let has_triangles = facets.visit((&shifted(pose, -origin), obstacle), fetched, extent, |facet| {
            let found = match (facet.meet(&simple, Reach::any_way(self.margin), true), simple) {
                (Found::Unknown, Simple::Box(frame, half)) => {
                    Against::triangle(&frame, facet.corners).nearest(&frame, half)
                }
                (found, _) => found,
            };
            let face = match found.shifted(origin.into()) {
                Found::Apart => return,
                Found::Near(meeting) => Some(meeting.into()),
                Found::Unknown => self.nearest_face(&Pose::from_translation(origin), &facet.triangle()),
            };
            let through =
                face.is_none_or(|face| face.distance < 0.0).then(|| self.pierced(facet, origin)).flatten();
            let is_flat = |face: &Face| {
                face.distance < self.margin && facet.normal.dot(face.normal.into()).abs() > SAME_FACE
            };
            is_through |= through.is_some_and(|face| flat.try_insert(0, face).is_ok());
            if let Some(face) =
                face.filter(|face| through.is_none() && is_flat(face) && flat.len() < MOST_FLAT / 2)
            {
                flat.push(face);
            }
            add(face);
        });
        if !has_triangles {
            let bounds = || self.shape.compute_aabb(&pose.inv_mul(&self.from)).loosened(self.margin);
            for_pieces((pose, obstacle), bounds, |(pose, piece)| {
                add(piece.is_convex().then(|| self.nearest_face(pose, piece)).flatten())
            });
        }
        if is_through {
            faces.truncate(first);
            faces.extend(flat);
        }
    }

    /// The face of a triangle that the shape sticks through, as a sword may. The shortest way off that triangle and those
    /// around it is sideways, and their planes would cut across the whole weapon.
    fn pierced(&self, facet: &Facet, origin: Vec3) -> Option<Face> {
        let from = Vec3A::from(self.path[0] - origin);
        let normal = Vec3::from(facet.normal * facet.normal.dot(from - facet.corners[0]).signum());
        let tip = self.shape.as_support_map()?.support_point(&self.from, -normal);
        let distance = normal.dot(tip - origin - Vec3::from(facet.corners[0]));
        facet
            .passed_at(from, (tip - self.path[0]).into())
            .filter(|_| distance < -SOLE_DEPTH * self.margin)?;
        // The solver then meets only this face, and a foot that is a little way in a step still needs the ground.
        Some(Face {
            distance,
            point: tip - normal * distance,
            normal,
            is_pierced: self.is_held || distance < -0.5 * self.margin,
        })
    }

    /// Further off, a mesh has too many triangles to ask, so rays find the faces that matter.
    fn collect_ahead(&self, pose: &Pose, obstacle: &dyn Shape, near: Near, faces: &mut Vec<Face>) {
        let [from, to] = self.path;
        let range = from.distance(to) + self.reach + self.lookahead;
        let nearest = |point| Some(obstacle.project_point_with_max_dist(pose, point, false, range)?.point);
        let Some(near_body) = nearest(from) else { return };
        let near_goal = if from.distance(to) < self.margin { None } else { nearest(to) }.unwrap_or(from);
        let (first, mut rays) = (faces.len(), ArrayVec::<Vec3, 4>::new());
        let beyond = |way: Vec3| (way, way.length() + self.reach + self.margin);
        let ways = [
            (near_body - from, from.distance(near_body) + self.margin),
            (near_goal - from, range),
            beyond(to - from),
            beyond(self.travel),
        ];
        for (way, length) in ways {
            let Some(toward) =
                way.try_normalize().filter(|it| rays.iter().all(|ray| ray.dot(*it) < SAME_WAY))
            else {
                continue;
            };
            rays.push(toward);

            let Some(face) = cast_near((pose, obstacle), near, from, toward * length) else { continue };
            let is_known = |known: &Face| {
                known.normal.dot(face.normal) > SAME_FACE
                    && known.normal.dot(face.point - known.point).abs() < MESH_FACE_EXCESS * self.margin
            };
            if faces[first..].iter().any(is_known) {
                continue;
            }
            // Never nearer than a touching piece, whose face is the more exact.
            let face = Face { distance: (face.distance - self.reach).max(self.margin), ..face };
            if self.is_in_the_way(&face, pose, obstacle) && !self.is_cut_in_the_air(&face, pose, obstacle) {
                faces.push(face);
            }
        }
    }

    /// Whether a face's plane cuts deeper into the body than the mesh does, as that of a ridge's far side may.
    fn is_cut_in_the_air(&self, face: &Face, pose: &Pose, obstacle: &dyn Shape) -> bool {
        // A fast body may meet that triangle within the step, and a jump would not show on it.
        let is_slow = self.path[0].distance(self.path[1]) < 0.5 * self.margin;
        self.shape.as_support_map().filter(|_| is_slow).is_some_and(|shape| {
            let point = shape.support_point(&self.from, -face.normal);
            let depth = (face.point - point).dot(face.normal);
            let in_mesh = || {
                let way_out = cast(pose, obstacle, point, face.normal, depth + self.margin);
                way_out.map_or(0.0, |out| out.point.distance(point))
            };
            depth > 0.0 && depth - in_mesh() > MESH_FACE_EXCESS * self.margin
        })
    }
}

/// The survey's triangles, and which are those of one obstacle.
type Near<'a> = (&'a Facets, Option<&'a Fetched>);

/// As [`cast`] along a `way`, by the triangles that have been fetched if those are all that it can meet.
fn cast_near(
    (pose, obstacle): (&Pose, &dyn Shape),
    (facets, fetched): Near,
    from: Vec3,
    way: Vec3,
) -> Option<Face> {
    let (start, mut first) = (Vec3A::from(from - facets.origin), (f32::INFINITY, Vec3A::ZERO));
    let extent = Extent::between(start, start + Vec3A::from(way));
    if fetched.is_none() || !facets.cover(&extent) {
        return cast(pose, obstacle, from, way, 1.0);
    }
    facets.visit((pose, obstacle), fetched, extent, |facet| {
        if let Some(share) = facet.passed_at(start, way.into()).filter(|share| *share < first.0) {
            first = (share, facet.normal);
        }
    });
    let (point, normal) = (from + way * first.0, Vec3::from(first.1) * -first.1.dot(way.into()).signum());
    first.0.is_finite().then(|| Face {
        distance: (from - point).dot(normal),
        point,
        normal,
        is_pierced: false,
    })
}

/// The first face on a ray, turned toward the ray's start.
fn cast(pose: &Pose, obstacle: &dyn Shape, from: Vec3, toward: Vec3, range: f32) -> Option<Face> {
    let hit = obstacle.cast_ray_and_get_normal(pose, &Ray::new(from, toward), range, false)?;
    let (point, normal) = (from + toward * hit.time_of_impact, hit.normal * -hit.normal.dot(toward).signum());
    normal.is_normalized().then_some(Face {
        distance: (from - point).dot(normal),
        point,
        normal,
        is_pierced: false,
    })
}

/// Drops faces that lie on or behind a nearer one, as the inner edges of a mesh do.
#[inline]
fn keep_nearest(approach: &Approach, body: usize, faces: &mut [(Face, ThingId)], planes: &mut Vec<Plane>) {
    if faces.len() > 1 {
        close_wedges(approach, faces);
        faces.sort_unstable_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
    }
    let (first, tolerance) = (planes.len(), 3.0 * PUSH_TOLERANCE * approach.binding.size);
    for (face, source) in faces {
        let hidden = planes[first..].iter().any(|plane| {
            plane.normal.dot(face.point) - plane.offset < tolerance && plane.normal.dot(face.normal) > HIDING
        });
        if !hidden && planes.len() - first < PLANES_PER_BODY {
            let (normal, is_ground) = (face.normal, face.normal.dot(approach.up) > GROUND_COSINE);
            planes.push(Plane {
                body,
                normal,
                offset: normal.dot(face.point),
                is_ground,
                is_pierced: face.is_pierced,
                source: *source,
            });
        }
    }
}

/// A wall's lower edge gives a face that looks down, and would drive a sword's tip into the floor. Where such a face is
/// on the ground, it is stood upright.
fn close_wedges(approach: &Approach, faces: &mut [(Face, ThingId)]) {
    let (up, margin) = (approach.up, OBSTACLE_MARGIN * approach.binding.size);
    for index in 0..faces.len() {
        let Face { point, normal, .. } = faces[index].0;
        let is_under = |ground: &Face| {
            ground.normal.dot(up) > GROUND_COSINE && (point - ground.point).dot(ground.normal) < 0.5 * margin
        };
        if normal.dot(up) < -OVERHANG && faces.iter().any(|(ground, _)| is_under(ground)) {
            faces[index].0.normal = normal.reject_from_normalized(up).normalize_or(normal);
        }
    }
}
