//! What is around a character in one step: obstacles, which it cannot move, and neighbours, which it can.

use super::extent::{Extent, Extents};
use super::facets::{Facets, Fetched};
use super::shape::ThingShape;
use crate::binding::Binding;
use crate::constants::{CONTACT_LOOKAHEAD, GROUND_COSINE, NEIGHBOUR_MARGIN, TOUCHING_GAP};
use crate::event::ThingId;
use crate::math::{Rigid, Velocity, axes_of, turn_of};
use glam::{Mat3, Vec3, Vec3A};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::{Cuboid, Shape};
use serde::{Deserialize, Serialize};

/// Where a character's bodies may go in one step.
pub(crate) struct Search<'a> {
    binding: &'a Binding,
    /// Per body: its centre of mass at the step's start and at its end.
    pub paths: &'a [[Vec3; 2]],
    extent: Aabb,
    whole: Extent,
    /// Of each body along its path.
    swept: &'a Extents,
    /// Whether the character has only just come here.
    pub is_fresh: bool,
    pub seconds: f32,
}

impl<'a> Search<'a> {
    /// `room` is worked in.
    pub fn new(
        binding: &'a Binding,
        (paths, room): (&'a [[Vec3; 2]], &'a mut Extents),
        is_fresh: bool,
        seconds: f32,
    ) -> Self {
        let mut whole = Extent::NONE;
        room.make_room(paths.len());
        room.extend(paths.len(), |body| {
            let own = swept(binding, paths, body);
            whole = whole.merged(own);
            own
        });
        Self { binding, paths, extent: whole.into(), whole, swept: room, is_fresh, seconds }
    }

    /// All that may matter touches these.
    pub fn bounds(&self) -> Aabb {
        self.extent.loosened(CONTACT_LOOKAHEAD * self.binding.size)
    }

    /// Of all the bodies along their paths.
    pub fn extent(&self) -> &Aabb {
        &self.extent
    }

    /// Whether a body may come into these bounds.
    #[inline]
    pub fn meets(&self, bounds: impl Into<Extent>) -> bool {
        let bounds = bounds.into();
        self.whole.meets(&bounds) && self.swept.any_meets(&bounds)
    }
}

#[inline]
fn swept(binding: &Binding, paths: &[[Vec3; 2]], body: usize) -> Extent {
    let [from, to] = paths[body].map(Vec3A::from);
    Extent::between(from, to).loosened(binding.bodies[body].reach + NEIGHBOUR_MARGIN * binding.size)
}

/// What a surface is like. The default has friction 1 and restitution 0, and leaves both to the tuning.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// It multiplies that of the character's body.
    pub friction: f32,
    /// From 0 to 1. It counts where it is more than that of the character's body.
    pub restitution: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { friction: 1.0, restitution: 0.0 }
    }
}

/// One shape in a world.
#[derive(Debug, Clone)]
pub(crate) struct Thing {
    pub id: ThingId,
    pub shape: ThingShape,
    pub material: Material,
    /// An obstacle's at the step's end, and a neighbour's at its start.
    pub pose: Pose,
    /// The point that has the velocity, at that same instant.
    pub center: Vec3,
    pub velocity: Velocity,
}

impl Thing {
    pub fn moves(&self) -> bool {
        self.velocity != Velocity::default()
    }

    /// `seconds` from that instant: where its centre is from `origin`, and how far it has turned.
    pub fn carrier(&self, seconds: f32, origin: Vec3) -> Rigid {
        let Velocity { linear, angular } = self.velocity * seconds;
        Rigid::new(self.center - origin + linear, turn_of(angular))
    }

    pub fn pose_on(&self, carrier: &Rigid) -> Pose {
        let position = carrier.point(self.pose.translation - self.center);
        Pose::from_parts(position, carrier.rotation * self.pose.rotation)
    }

    /// m/s: the fastest that any of it moves within `bounds`.
    pub fn speed_within(&self, bounds: &Aabb) -> f32 {
        let spin = self.velocity.angular.length();
        self.velocity.at(bounds.center() - self.center).length() + spin * bounds.half_extents().length()
    }
}

/// A point on a flat face, and its normal.
pub(crate) type Flat = (Vec3, Vec3);

/// Something that the character cannot move.
#[derive(Debug, Clone)]
pub(crate) struct Obstacle {
    pub thing: Thing,
    /// They hold it throughout the step.
    pub bounds: Aabb,
    /// m/s: the fastest that it moves near the character.
    pub speed: f32,
    /// Its face, if that one is all that the character can meet.
    pub flat: Option<Flat>,
    /// Its triangles among the survey's, if those have been fetched.
    pub fetched: Option<Fetched>,
}

/// A loose body's resistance, about its centre and along the world's axes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Loose {
    /// The same for all the shapes of one body.
    pub body: ThingId,
    /// Kilograms. A hinge or a lock makes it far more along some axes.
    pub mass: Mat3,
    pub inertia: Mat3,
    /// m/s²: from gravity, and whatever else is known to pull on it.
    pub acceleration: Vec3,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Kind {
    Loose(Loose),
    /// Another character's simulated body: its kilograms, and those of that whole character.
    Simulated {
        mass: f32,
        whole: f32,
    },
    /// Another character's body that stays on its keys.
    Animated,
}

/// A shape of a loose body, or of another character.
#[derive(Debug, Clone)]
pub(crate) struct Neighbour {
    pub thing: Thing,
    pub kind: Kind,
    /// m/s: the fastest that any of it moves.
    pub speed: f32,
    /// Whether the character may touch it. A loose body further off may still bear one that is near.
    pub is_near: bool,
}

/// Each list is in the order of its ids, so that no step depends on how a world stores its things.
#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub obstacles: Vec<Obstacle>,
    pub neighbours: Vec<Neighbour>,
    pub facets: Facets,
    /// Whether any obstacle moves.
    pub any_moves: bool,
    /// Whether the character may touch something of which planes say too little: a neighbour, or a moving edge.
    pub has_neighbour: bool,
}

impl Survey {
    pub fn clear(&mut self) {
        self.obstacles.clear();
        self.neighbours.clear();
        (self.any_moves, self.has_neighbour) = (false, false);
    }

    fn add_obstacle(&mut self, search: &Search, thing: Thing) {
        let flat = only_face(&*thing.shape, &thing.pose, &search.extent, search.paths);
        let speed = if thing.moves() { thing.speed_within(&search.extent) } else { 0.0 };
        let bounds = match flat {
            Some(_) => search.extent,
            None => thing.shape.compute_aabb(&thing.pose).loosened(speed * search.seconds),
        };
        self.any_moves |= thing.moves();
        self.has_neighbour |= thing.moves() && flat.is_none() && search.meets(bounds);
        let place = self.obstacles.partition_point(|other| other.thing.id < thing.id);
        self.obstacles.insert(place, Obstacle { thing, bounds, speed, flat, fetched: None });
    }

    pub fn add_neighbour(&mut self, search: &Search, thing: Thing, kind: Kind) {
        let bounds = thing.shape.compute_aabb(&thing.pose);
        let speed = thing.speed_within(&bounds);
        if !speed.is_finite() {
            return;
        }
        let bounds = bounds.loosened(speed * search.seconds);
        let is_near = search.meets(bounds);

        if is_near || matches!(kind, Kind::Loose(_)) && bounds.intersects(&search.bounds()) {
            self.insert(Neighbour { thing, kind, speed, is_near });
        }
    }

    #[inline]
    pub fn insert(&mut self, neighbour: Neighbour) {
        let id = neighbour.thing.id;
        self.has_neighbour |= neighbour.is_near;
        self.neighbours.push(neighbour);
        // A scene gives them in order.
        if let [earlier @ .., _] = &self.neighbours[..]
            && earlier.last().is_some_and(|last| last.thing.id > id)
        {
            let place = earlier.partition_point(|other| other.thing.id < id);
            self.neighbours[place..].rotate_right(1);
        }
    }

    /// Makes a neighbour near, wherever it is.
    pub fn add_gripped(&mut self, thing: Thing, kind: Kind) {
        self.has_neighbour = true;
        match self.neighbours.binary_search_by_key(&thing.id, |other| other.thing.id) {
            Ok(place) => self.neighbours[place].is_near = true,
            Err(place) => {
                let speed = thing.speed_within(&thing.shape.compute_aabb(&thing.pose));
                self.neighbours.insert(place, Neighbour { thing, kind, speed, is_near: true });
            }
        }
    }

    /// An obstacle has no `kind`.
    pub fn add(&mut self, search: &Search, (thing, kind): (Thing, Option<Kind>)) {
        match kind {
            Some(kind) => self.add_neighbour(search, thing, kind),
            None => self.add_obstacle(search, thing),
        }
    }

    /// Finds the boxes that are one face but for a side that stands on the floor, as most walls are.
    pub fn flatten(&mut self, search: &Search, up: Vec3) {
        let is_floor = |it: &&Obstacle| {
            !it.thing.moves() && it.flat.is_some_and(|(_, normal)| normal.dot(up) > GROUND_COSINE)
        };
        let Some((point, normal)) = self.obstacles.iter().find(is_floor).and_then(|it| it.flat) else {
            return;
        };
        for Obstacle { thing, flat, .. } in
            self.obstacles.iter_mut().filter(|it| it.flat.is_none() && !it.thing.moves())
        {
            let ThingShape::Cuboid(Cuboid { half_extents: half }) = thing.shape else { continue };
            let rises = thing.pose.rotation.conjugate() * normal * half;
            let tall = (rises / half).abs().max_position();
            let highest = normal.dot(thing.pose.translation - point) + rises.abs().element_sum()
                - 2.0 * rises[tall].abs();
            if highest < TOUCHING_GAP * search.binding.size {
                // With that side sunk out of reach.
                let sunk = Vec3::AXES[tall] * search.binding.size;
                let pose = shifted(&thing.pose, thing.pose.rotation * sunk * -rises[tall].signum());
                *flat = only_face(&Cuboid::new(half + sunk), &pose, &search.extent, search.paths);
            }
        }
    }

    /// Fetches the triangles that the bodies are likely to come near, or within `margin` of. Moving obstacles are left out.
    pub fn fetch(&mut self, search: &Search, margin: f32) {
        let origin = search.paths[0][0];
        self.facets.begin(origin);
        for Obstacle { thing, fetched, .. } in self
            .obstacles
            .iter_mut()
            .filter(|it| it.flat.is_none() && !it.thing.moves() && !it.thing.shape.is_convex())
        {
            // A landing whips some bodies on by about half of what the fastest travels.
            let whip = 0.5 * search.paths.iter().map(|[from, to]| from.distance(*to)).fold(0.0, f32::max);
            let (binding, slack) = (search.binding, whip + margin - NEIGHBOUR_MARGIN * search.binding.size);
            // A ray is cast from each body's parent.
            let reach_of = |body: usize| {
                let parent = search.paths[binding.bodies[body].parent.unwrap_or(body)][0].into();
                swept(binding, search.paths, body)
                    .loosened(slack)
                    .merged(Extent::between(parent, parent))
                    .shifted((-origin).into())
            };
            *fetched = self.facets.fetch(
                (&shifted(&thing.pose, -origin), &*thing.shape),
                search.paths.len(),
                reach_of,
            );
        }
    }

    pub fn near_neighbours(&self) -> impl Iterator<Item = &Neighbour> {
        self.neighbours.iter().filter(|it| it.is_near)
    }
}

/// A half-space's face, or that of a box which is wider than `extent` and has all of `paths` starting in front.
/// Most floors and walls are one or the other, and a plane needs no query.
pub(super) fn only_face(shape: &dyn Shape, pose: &Pose, extent: &Aabb, paths: &[[Vec3; 2]]) -> Option<Flat> {
    if let Some(half_space) = shape.as_halfspace() {
        return Some((pose.translation, pose.rotation * half_space.normal));
    }
    let (half, inward) = (shape.as_cuboid()?.half_extents, axes_of(pose.rotation.conjugate()));
    let middle = inward * Vec3A::from(extent.center() - pose.translation);
    let overhang =
        (middle.abs() + inward.abs() * Vec3A::from(extent.half_extents())).cmpgt(half.into()).bitmask();
    let axis = overhang.is_power_of_two().then_some(overhang.trailing_zeros() as usize)?;
    let start = inward * Vec3A::from(paths[0][0] - pose.translation);
    let normal = pose.rotation * (Vec3::AXES[axis] * start[axis].signum());
    let point = pose.translation + normal * half[axis];
    paths.iter().all(|[from, _]| (*from - point).dot(normal) > 0.0).then_some((point, normal))
}

/// Calls `visit` with each convex piece of a solid shape that reaches into `bounds`, which are in the shape's frame.
pub(super) fn for_pieces(
    (pose, shape): (&Pose, &dyn Shape),
    bounds: impl FnOnce() -> Aabb,
    mut visit: impl FnMut((&Pose, &dyn Shape)),
) {
    if let Some(composite) = shape.as_composite_shape() {
        for part in composite.bvh().intersect_aabb(&bounds()) {
            composite.map_part_at(part, &mut |placed, piece, _| {
                visit((&placed.map_or(*pose, |placed| *pose * *placed), piece))
            });
        }
    } else {
        visit((pose, shape));
    }
}

#[inline]
pub(crate) fn shifted(pose: &Pose, by: Vec3) -> Pose {
    Pose::from_parts(pose.translation + by, pose.rotation)
}
