//! The level around the characters. It asks Godot's physics what is near, so it finds bodies, grid maps and CSG alike,
//! whichever physics engine has them.

mod body;
mod shapes;

pub use body::level_layers;

use body::{Body, Part};
use godot::classes::{BoxShape3D, PhysicsShapeQueryParameters3D, World3D};
use godot::prelude::*;
use shapes::Made;
use std::collections::BTreeMap;
use tonus_play::{ThingId, World};

/// Metres beyond a character's reach at which a body is found. Between surveys, 60 m/s covers that.
const MARGIN: f32 = 3.0;
const TICKS_BETWEEN_SURVEYS: u64 = 3;

/// Metres: characters in one such cube share a query.
const CELL: f32 = 8.0;

/// Surveys between whole readings of large bodies, and after which a shape that nothing has asked for is forgotten.
const THOROUGH_EVERY: u64 = 20;
const SHAPES_KEPT: u64 = 600;

/// For one query. A mesh may take all of them, so bodies that are found are left out of the next.
const RESULTS: i32 = 32;

#[derive(Default)]
pub struct Level {
    /// By the number of its RID, which gives the same order in every run.
    bodies: BTreeMap<u64, Body>,
    /// With the survey that last asked for each.
    shapes: Vec<(Part, Option<Made>, u64)>,
    surveys: u64,
    ticks_left: u64,
}

/// Where a character needs the level.
pub struct Interest {
    pub center: Vector3,
    pub reach: f32,
    pub mask: u32,
}

impl Level {
    /// For a character that has just come to a place.
    pub fn survey_soon(&mut self) {
        self.ticks_left = 0;
    }

    pub fn thing_of(&self, rid: Rid) -> Option<ThingId> {
        self.bodies.get(&rid.to_u64())?.thing()
    }

    /// At each of Godot's physics ticks. `is_ignored` tells the characters' own bodies.
    pub fn tick(
        &mut self,
        (world, time): (&mut World, f64),
        space: &Gd<World3D>,
        interests: impl FnOnce(&World) -> Vec<Interest>,
        is_ignored: impl Fn(&Gd<Node>) -> bool,
    ) {
        if self.ticks_left == 0 {
            let mut found = find(space, &interests(world));
            found.retain(|_, owner| !owner.as_ref().is_some_and(&is_ignored));
            self.survey(world, found, time);
            self.ticks_left = TICKS_BETWEEN_SURVEYS;
        }
        self.ticks_left -= 1;
        // A body at no finite place is left out until it has one.
        self.bodies.retain(|_, body| {
            let stays = !body.is_gone() && (!body.has_node() || body.follow(world, time).is_ok());
            if !stays {
                body.remove(world);
            }
            stays
        });
    }

    fn survey(&mut self, world: &mut World, found: BTreeMap<u64, Option<Gd<Node>>>, time: f64) {
        let Self { bodies, shapes, surveys, .. } = self;
        *surveys += 1;
        bodies.extract_if(.., |rid, _| !found.contains_key(rid)).for_each(|(_, mut body)| body.remove(world));
        let mut make = |part: &Part| {
            let known = shapes.iter().position(|(known, ..)| known.is_made_as(part));
            let (_, made, asked) = match known {
                Some(place) => &mut shapes[place],
                None => shapes.push_mut((*part, shapes::make(part.shape, part.stretch), 0)),
            };
            *asked = *surveys;
            made.clone()
        };
        for (rid, owner) in found {
            let body = bodies
                .entry(rid)
                .or_insert_with(|| Body::new(Rid::new(rid), owner.and_then(|it| it.try_cast().ok())));
            let refreshed = body.refresh(world, surveys.is_multiple_of(THOROUGH_EVERY), &mut make);
            if refreshed
                .and_then(|()| if body.has_node() { Ok(()) } else { body.follow(world, time) })
                .is_err()
            {
                bodies.remove(&rid).iter_mut().for_each(|body| body.remove(world));
            }
        }
        shapes.retain(|(.., asked)| asked + SHAPES_KEPT > *surveys);
    }

    /// After the steps of a frame.
    pub fn push(&self, world: &World) {
        self.bodies.values().for_each(|body| body.push(world));
    }
}

/// The bodies that are near, each with the node that it belongs to.
fn find(space: &Gd<World3D>, interests: &[Interest]) -> BTreeMap<u64, Option<Gd<Node>>> {
    let mut regions: BTreeMap<[i32; 3], (Aabb, u32)> = BTreeMap::new();
    for Interest { center, reach, mask } in interests.iter().filter(|it| it.center.is_finite()) {
        let around = Aabb::new(*center, Vector3::ZERO).grow(reach + MARGIN);
        let region =
            regions.entry(center.to_array().map(|it| (it / CELL).floor() as i32)).or_insert((around, 0));
        *region = (region.0.merge(around), region.1 | mask);
    }
    let (mut found, mut left_out) = (BTreeMap::new(), Array::<Rid>::new());
    let Some(mut state) = space.get_direct_space_state() else { return found };
    let (mut query, mut shape) = (PhysicsShapeQueryParameters3D::new_gd(), BoxShape3D::new_gd());
    query.set_shape(&shape);
    for (region, mask) in regions.into_values() {
        shape.set_size(region.size);
        query.set_transform(Transform3D::new(Basis::IDENTITY, region.center()));
        query.set_collision_mask(mask);
        loop {
            query.set_exclude(&left_out);
            let (results, known) =
                (state.intersect_shape_ex(&query).max_results(RESULTS).done(), found.len());
            for result in results.iter_shared() {
                let Some(rid) = result.get("rid").and_then(|it| it.try_to::<Rid>().ok()) else { continue };
                if found
                    .insert(rid.to_u64(), result.get("collider").and_then(|it| it.try_to().ok()))
                    .is_none()
                {
                    left_out.push(rid);
                }
            }
            if results.len() < RESULTS as usize || found.len() == known {
                break;
            }
        }
    }
    found
}
