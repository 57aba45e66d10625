//! The points at which bodies touch what is around them, or soon may.

use super::Plane;
use super::boxes::{Against, Parting};
use super::extent::{Extent, Extents};
use super::facets::Fetched;
use super::probe::{ContactPoint, Probe, Source};
use super::reach::Reach;
use super::simple::{Found, Simple};
use super::survey::{Flat, Kind, Obstacle, Survey, for_pieces, only_face, shifted};
use crate::binding::bounds::{Capsule, FourCapsules};
use crate::binding::{Binding, BoundBody};
use crate::buffers::Buffer;
use crate::constants::{GROUND_COSINE, SEAM_COSINE, TOUCHING_GAP};
use crate::math::lanes::keep_lanes;
use crate::math::{Rigid, axes_of};
use glam::{Vec3, Vec3A};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, Ray};
use rapier3d::parry::shape::{Shape, TypedShape};
use std::ops::Range;

/// Pieces of obstacles that one body is stopped by. More only repeat the nearest ones.
const MOST_PATCHES: usize = 6;
/// Pieces that are considered for one body. Beyond this a mesh is finer than any collider should be.
const MOST_CANDIDATES: usize = 256;
/// What is around a character in one substep. Frames are given from `origin`, so that a far place loses no precision.
#[derive(Clone, Copy)]
pub(crate) struct Environment<'a> {
    pub binding: &'a Binding,
    pub survey: &'a Survey,
    pub planes: &'a [Plane],
    pub origin: Vec3,
    pub up: Vec3,
    /// Seconds from the substep's start to its end, and to the step's.
    pub seconds: f32,
    pub left: f32,
}

/// Where a neighbour's shape is at a substep's start.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placed {
    pub pose: Pose,
    pub simple: Simple,
    /// They hold it throughout the substep.
    pub bounds: Extent,
    pub reach: Reach,
}

/// A body's points on one convex piece of an obstacle.
#[derive(Debug, Clone)]
struct Patch {
    points: Range<usize>,
    nearest: ContactPoint,
}

#[derive(Debug, Default)]
pub(crate) struct Manifolds {
    manifold: ContactManifold<(), ()>,
    candidates: Vec<ContactPoint>,
    patches: Vec<Patch>,
    /// Around the neighbours throughout a substep.
    extents: Extents,
    capsules: Vec<Capsule>,
    /// Those that one body may meet.
    near: Vec<usize>,
}

/// What a body meets, and its triangles if they have been fetched.
type Other<'a> = (&'a Pose, &'a dyn Shape, Option<&'a Fetched>);

impl Manifolds {
    pub fn reserve(&mut self) {
        self.manifold.points.reserve(8);
        self.candidates.reserve(4 * MOST_PATCHES);
        self.patches.reserve(MOST_PATCHES);
    }

    pub fn reserve_for_meshes(&mut self) {
        self.candidates.reserve(4 * MOST_CANDIDATES);
        self.patches.reserve(MOST_CANDIDATES);
    }

    /// Adds a body's points on obstacles, as far as they are within its `reach`.
    pub fn meet_obstacles(
        &mut self,
        environment: &Environment,
        (frames, index): (&[Rigid], usize),
        reach: Reach,
        points: &mut Vec<ContactPoint>,
    ) {
        let body = &environment.binding.bodies[index];
        for (place, obstacle) in environment.survey.obstacles.iter().enumerate() {
            let other = Reach::any_way(obstacle.speed * environment.seconds);
            let probe = Probe::new((frames, index), Source::Obstacle(place), reach, other);
            match environment.single_face(&probe, frames, obstacle) {
                Some(Some((point, normal))) => probe.meet_plane(body, point, normal, points),
                Some(None) => self.meet_body(
                    environment,
                    &probe,
                    body,
                    (&environment.pose_of(obstacle), &*obstacle.thing.shape, obstacle.fetched.as_ref()),
                ),
                None => {}
            }
        }
        self.keep_true_patches(environment, points);
    }

    /// Call once they are placed.
    pub fn note_neighbours(&mut self, placed: &[Placed]) {
        self.extents.make_room(placed.len());
        self.extents.extend(placed.len(), |place| placed[place].bounds);
        let around = |Placed { simple, bounds, reach, .. }: &Placed| {
            let middle = bounds.low.midpoint(bounds.high);
            simple.capsule().map_or_else(
                || Capsule::line(middle, middle).grown(middle.distance(bounds.low)),
                |it| reach.of_capsule(&it),
            )
        };
        self.capsules.refill(placed.iter().map(around));
    }

    /// Adds a body's points on neighbours, as far as they are within its `reach`.
    pub fn meet_neighbours(
        &mut self,
        environment: &Environment,
        placed: &[Placed],
        (frames, index): (&[Rigid], usize),
        reach: Reach,
        points: &mut Vec<ContactPoint>,
    ) {
        let (body, frame) = (&environment.binding.bodies[index], &frames[index]);
        let capsule = body.capsule.at(frame);
        let around = reach.of_extent(Extent::of_capsule(&capsule));
        let own = || match &body.geometry[..] {
            [_] if capsule.is_exact => Simple::Capsule(capsule),
            [only] => Simple::of(&*only.shape, &only.pose_at(frame)),
            _ => Simple::Other,
        };
        let (mut near, lanes) =
            (std::mem::take(&mut self.near), FourCapsules::splat(&reach.of_capsule(&capsule)));
        near.clear();
        self.extents.each_meeting(0..self.extents.fours(), &around, |place| near.push(place));
        keep_lanes(&mut near, |four| lanes.within(&FourCapsules::of(four, &self.capsules), 0.0));
        for (place, placed) in near.iter().map(|&place| (place, &placed[place])) {
            let neighbour = &environment.survey.neighbours[place];
            let probe = Probe::new((frames, index), Source::Neighbour(place), reach, placed.reach);
            match own().meet(&placed.simple, probe.margin) {
                _ if !neighbour.is_near => {}
                Found::Apart => {}
                Found::Near(meeting) => points.extend(probe.points(&meeting)),
                Found::Unknown => {
                    self.meet_body(environment, &probe, body, (&placed.pose, &*neighbour.thing.shape, None));
                    self.keep_true_patches(environment, points);
                }
            }
        }
        self.near = near;
    }

    /// Adds the points of a loose shape, which is `own` among the neighbours and moves as the body `index`: those on
    /// obstacles, and those on other loose bodies that bear it.
    pub fn meet_supports(
        &mut self,
        environment: &Environment,
        (placed, own): (&[Placed], usize),
        (frames, index): (&[Rigid], usize),
        reach: Reach,
        points: &mut Vec<ContactPoint>,
    ) {
        let Survey { obstacles, neighbours, .. } = environment.survey;
        let Kind::Loose(loose) = neighbours[own].kind else { return };
        let (shape, first) = (&*neighbours[own].thing.shape, points.len());
        let around = reach.of_extent(placed[own].bounds);
        let mut meet = |source, other: (&Pose, &dyn Shape)| {
            let probe = Probe::new((frames, index), source, reach, Reach::default());
            let all = || shape.compute_local_aabb();
            for_pieces((&placed[own].pose, shape), all, |piece| {
                self.meet_convex(environment, &probe, piece, (other.0, other.1, None))
            });
        };
        for (place, obstacle) in obstacles.iter().enumerate() {
            if obstacle.bounds.intersects(&Aabb::from(around).translated(environment.origin))
                || obstacle.flat.is_some()
            {
                meet(Source::Obstacle(place), (&environment.pose_of(obstacle), &*obstacle.thing.shape));
            }
        }
        for (place, (other, placed)) in neighbours.iter().zip(placed).enumerate() {
            if matches!(other.kind, Kind::Loose(it) if it.body != loose.body) && around.meets(&placed.bounds)
            {
                meet(Source::Neighbour(place), (&placed.pose, &*other.thing.shape));
            }
        }
        self.keep_true_patches(environment, points);
        // One that only stands beside it would give way.
        let is_beside = |point: &mut ContactPoint| {
            matches!(point.source, Source::Neighbour(_))
                && point.normal.dot(environment.up.into()) < GROUND_COSINE
        };
        points.extract_if(first.., is_beside).for_each(drop);
    }

    fn meet_body(&mut self, environment: &Environment, probe: &Probe, body: &BoundBody, other: Other) {
        for geometry in &body.geometry {
            self.meet_convex(environment, probe, (&geometry.pose_at(probe.frame), &*geometry.shape), other);
        }
    }

    fn meet_convex(
        &mut self,
        environment: &Environment,
        probe: &Probe,
        own: (&Pose, &dyn Shape),
        (pose, shape, fetched): Other,
    ) {
        let mut add = |found: Found, piece: (&Pose, &dyn Shape)| {
            let first = self.candidates.len();
            match found {
                _ if self.patches.len() >= MOST_CANDIDATES => return,
                Found::Apart => return,
                Found::Near(meeting) => self.candidates.extend(probe.points(&meeting)),
                Found::Unknown => self.measure(probe, own, piece),
            }
            self.add_patch(first, |nearest| probe.pierced(nearest, own, piece));
        };
        let (facets, shift) =
            (&environment.survey.facets, environment.origin - environment.survey.facets.origin);
        let placed = shifted(own.0, shift);
        let (simple, placed_other) = (Simple::of(own.1, &placed), shifted(pose, shift));
        let extent =
            probe.reach.of_extent(simple.extent().unwrap_or_else(|| own.1.compute_aabb(&placed).into()));
        let has_triangles = facets.visit((&placed_other, shape), fetched, extent, |facet| {
            match facet.meet(&simple, probe.reach, false) {
                Found::Apart => {}
                found => {
                    add(found.shifted((-shift).into()), (&Pose::from_translation(-shift), &facet.triangle()))
                }
            }
        });
        if !has_triangles
            && !matches!(simple.meet(&Simple::of(shape, &placed_other), probe.margin), Found::Apart)
        {
            let bounds = || own.1.compute_aabb(&pose.inv_mul(own.0)).loosened(probe.margin);
            for_pieces((pose, shape), bounds, |piece| add(Found::Unknown, piece));
        }
    }

    fn measure(&mut self, probe: &Probe, own: (&Pose, &dyn Shape), piece: (&Pose, &dyn Shape)) {
        let Simple::Box(frame, half) = Simple::of(own.1, own.0) else {
            return self.ask_parry(probe, own, piece);
        };
        let against = match piece.1.as_typed_shape() {
            TypedShape::Triangle(it) => {
                Against::triangle(&frame, [it.a, it.b, it.c].map(|corner| (*piece.0 * corner).into()))
            }
            TypedShape::Cuboid(it) => Against::other_box(
                &frame,
                &Rigid::new(piece.0.translation, piece.0.rotation),
                it.half_extents.into(),
            ),
            _ => return self.ask_parry(probe, own, piece),
        };
        let Parting { normal, gap } = against.parting(half);
        let (arm, axes) = (Vec3A::from(frame.position - probe.frame.position), axes_of(frame.rotation));
        let closing = probe.closing(axes * normal);
        if gap < closing {
            let near = against.points(half, normal).filter(|(_, gap)| *gap < closing);
            self.candidates.extend(
                near.map(|(point, gap)| probe.point(arm + axes * point, (axes * normal).into(), gap)),
            );
        }
    }

    fn ask_parry(&mut self, probe: &Probe, own: (&Pose, &dyn Shape), piece: (&Pose, &dyn Shape)) {
        let (manifold, apart) = (&mut self.manifold, own.0.inv_mul(piece.0));
        manifold.clear();
        manifold.local_n1 = Vec3::ZERO;
        let measured = DefaultQueryDispatcher.contact_manifold_convex_convex(
            &apart,
            own.1,
            piece.1,
            None,
            None,
            probe.margin,
            manifold,
        );
        if measured.is_err() || !manifold.local_n1.is_normalized() {
            return;
        }
        let normal = -(own.0.rotation * manifold.local_n1);
        let near = manifold.points.iter().filter(|point| point.dist < probe.margin);
        self.candidates.extend(near.map(|point| {
            probe.point((*own.0 * point.local_p1 - probe.frame.position).into(), normal, point.dist)
        }));
    }

    /// Of the candidates from `first` on, or of the one point that replaces them.
    fn add_patch(&mut self, first: usize, replaced: impl FnOnce(&ContactPoint) -> Option<ContactPoint>) {
        let Some(mut nearest) =
            self.candidates[first..].iter().copied().min_by(|a, b| a.gap.total_cmp(&b.gap))
        else {
            return;
        };
        if let Some(back) = replaced(&nearest) {
            self.candidates.truncate(first);
            self.candidates.push(back);
            nearest = back;
        }
        self.patches.push(Patch { points: first..self.candidates.len(), nearest });
    }

    /// An edge that lies in or behind a nearer face is a seam between two pieces, which a sliding body must not catch on.
    fn keep_true_patches(&mut self, environment: &Environment, points: &mut Vec<ContactPoint>) {
        if self.patches.is_empty() {
            return;
        }
        let tolerance = TOUCHING_GAP * environment.binding.size;
        self.patches.sort_unstable_by(|a, b| {
            a.nearest.gap.total_cmp(&b.nearest.gap).then(a.points.start.cmp(&b.points.start))
        });
        let on_obstacle = |point: &ContactPoint| point.arm - point.normal * point.gap;
        let mut kept = 0;
        for index in 0..self.patches.len() {
            let Patch { points: own, nearest } = self.patches[index].clone();
            // The nearer face that it lies behind, if any, and whether it lies right in it.
            let hider = self.patches[..kept].iter().find_map(|Patch { nearest: face, .. }| {
                let height = |point| face.normal.dot(on_obstacle(point) - on_obstacle(face));
                let highest = self.candidates[own.clone()].iter().map(height).fold(f32::MIN, f32::max);
                let (cosine, is_flush) = (face.normal.dot(nearest.normal), highest > -tolerance);
                (highest < tolerance && (cosine > -0.1 || is_flush)).then_some((
                    face.normal,
                    cosine,
                    is_flush,
                ))
            });
            let counts = hider.is_none_or(|(_, cosine, is_flush)| {
                cosine > SEAM_COSINE && (is_flush || nearest.gap < 2.0 * tolerance)
            });
            if kept < MOST_PATCHES && counts {
                points.extend(self.candidates[own].iter().map(|&point| match hider {
                    Some((normal, cosine, true)) => ContactPoint { normal, gap: point.gap * cosine, ..point },
                    _ => point,
                }));
                self.patches.swap(kept, index);
                kept += 1;
            }
        }
        self.candidates.clear();
        self.patches.clear();
    }
}

impl Environment<'_> {
    fn pose_of(&self, Obstacle { thing, .. }: &Obstacle) -> Pose {
        match thing.moves() {
            true => thing.pose_on(&thing.carrier(-self.left, self.origin)),
            false => Pose::from_parts(thing.pose.translation - self.origin, thing.pose.rotation),
        }
    }

    /// `None` if the obstacle is out of reach. Otherwise its face, if one is all that counts.
    fn single_face(&self, probe: &Probe, frames: &[Rigid], obstacle: &Obstacle) -> Option<Option<Flat>> {
        let (thing, body) = (&obstacle.thing, &self.binding.bodies[probe.index]);
        match obstacle.flat {
            Some((point, normal)) if thing.moves() => {
                let carrier = thing.carrier(-self.left, self.origin);
                return Some(Some((carrier.point(point - thing.center), carrier.rotation * normal)));
            }
            Some((point, normal)) => return Some(Some((point - self.origin, normal))),
            None => {}
        }
        let center = probe.frame.point(body.center);
        let around = |center: Vec3| Aabb::new(center, center).loosened(body.reach + probe.margin);
        obstacle.bounds.intersects(&around(center + self.origin)).then(|| {
            let (shape, pose) = (&*thing.shape, self.pose_of(obstacle));
            let passed = match shape.is_convex() {
                true => self.way_out(probe, frames, shape, &pose),
                false => self.face_passed(probe, frames, obstacle),
            };
            passed.or_else(|| only_face(shape, &pose, &around(center), &[[center; 2]]))
        })
    }

    /// The face by which a body that is inside a convex shape leaves it. Its nearest one may be the bottom, or on the
    /// far side from the rest of the character.
    fn way_out(&self, probe: &Probe, frames: &[Rigid], shape: &dyn Shape, pose: &Pose) -> Option<Flat> {
        let center = |body: usize| frames[body].point(self.binding.bodies[body].center);
        let is_inside = |body: usize| shape.contains_point(pose, center(body));
        if !is_inside(probe.index) {
            return None;
        }
        let mut others = self.binding.chain(probe.index).chain(0..self.binding.bodies.len());
        let (from, to) = match others.find(|&body| !is_inside(body)) {
            Some(outside) => (center(outside), center(probe.index)),
            None => {
                // All of it is inside. It takes the shortest way that does not lead down, into whatever the shape stands on.
                let nearest =
                    (shape.project_point(pose, center(0), false).point - center(0)).normalize_or(self.up);
                let along_axes =
                    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| pose.rotation * axis);
                let ways = along_axes.chain([nearest]).filter(|way| way.dot(self.up) > -GROUND_COSINE);
                let ways = ways.filter_map(|way| {
                    Some((shape.cast_ray(pose, &Ray::new(center(0), way), f32::MAX, false)?, way))
                });
                let (distance, way) = ways.min_by(|a, b| a.0.total_cmp(&b.0))?;
                (center(0) + way * (distance + self.binding.size), center(0))
            }
        };
        let ray = Ray::new(from, to - from);
        let hit = shape.cast_ray_and_get_normal(pose, &ray, 1.0, true)?;
        hit.normal.is_normalized().then(|| (ray.point_at(hit.time_of_impact), hit.normal))
    }

    /// A mesh has no inside, and would hold a body or a weapon that has got through it. This is the face to come
    /// back by. A limb that is bent over a ridge has two faces between it and its parent, not one.
    fn face_passed(&self, probe: &Probe, frames: &[Rigid], obstacle: &Obstacle) -> Option<Flat> {
        let is_own = |plane: &&Plane| plane.body == probe.index && plane.source == obstacle.thing.id;
        if let Some(plane) = self.planes.iter().filter(is_own).find(|plane| plane.is_pierced) {
            return Some((plane.normal * (plane.offset - plane.normal.dot(self.origin)), plane.normal));
        }
        let body = &self.binding.bodies[probe.index];
        let (center, parent) = (probe.frame.point(body.center), body.parent?);
        let height = |plane: &Plane, point: Vec3| plane.normal.dot(point + self.origin) - plane.offset;
        let is_passed = |plane: &&Plane| is_own(plane) && height(plane, center) < 0.0;
        let (plane, shape) = (self.planes.iter().find(is_passed)?, &obstacle.thing.shape);
        let back = Ray::new(center, frames[parent].point(self.binding.bodies[parent].center) - center);
        let point = back.point_at(shape.cast_ray(&self.pose_of(obstacle), &back, 1.0, false)?);
        (height(plane, point).abs() < TOUCHING_GAP * self.binding.size).then_some((point, plane.normal))
    }
}
