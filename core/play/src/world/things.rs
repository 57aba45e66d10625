//! A world's obstacles and loose bodies.

use super::World;
use crate::history::SAME_INSTANT;
use crate::invalid;
use crate::place::{between, unscaled};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use tonus_core::scene::{CollisionLayers, LooseBody, Material, Obstacle, Scene, Shape, Target, ThingHandle};
use tonus_core::{Error, Transform};

/// m/s. An obstacle that moves faster has been put somewhere else, and sweeps nothing along.
const JUMP_SPEED: f32 = 120.0;

/// Metres from the origin, within which the runtime takes any place.
const FURTHEST: f32 = 1e6;

/// Names a thing in its world. No other ever has the same, and none has 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ThingId(pub u32);

/// What the characters did to a loose body, in the world.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Push {
    /// N·s, through `center`.
    pub linear: [f32; 3],
    /// N·m·s.
    pub angular: [f32; 3],
    /// The body's centre of mass.
    pub center: [f32; 3],
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum Kind {
    /// With its place after the last step.
    Obstacle(Obstacle, Transform),
    Loose(LooseBody),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Thing {
    kind: Kind,
    layers: CollisionLayers,
    user: u64,
}

impl Thing {
    fn handle(&self) -> ThingHandle {
        match self.kind {
            Kind::Obstacle(it, _) => it.into(),
            Kind::Loose(it) => it.into(),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Things {
    all: BTreeMap<ThingId, Thing>,
    last_id: u32,
    /// The obstacles that are on their way: where to, and when they arrive. With no time, that is in the coming frame.
    goals: BTreeMap<ThingId, (Transform, Option<f64>)>,
    pushes: BTreeMap<ThingId, (LooseBody, Push)>,
    #[serde(skip)]
    ids: HashMap<ThingHandle, ThingId>,
}

impl Things {
    /// After they are read from bytes.
    pub fn index(&mut self) {
        self.ids = self.all.iter().map(|(&id, thing)| (thing.handle(), id)).collect();
    }

    pub fn id_of(&self, handle: ThingHandle) -> Option<ThingId> {
        self.ids.get(&handle).copied()
    }

    pub fn user(&self, id: ThingId) -> Option<u64> {
        Some(self.all.get(&id)?.user)
    }

    pub fn layers(&self, id: ThingId) -> Option<CollisionLayers> {
        Some(self.all.get(&id)?.layers)
    }

    pub fn target(&self, id: ThingId) -> Option<Target> {
        Some(match self.all.get(&id)?.kind {
            Kind::Obstacle(it, _) => Target::Obstacle(it),
            Kind::Loose(it) => Target::LooseBody(it),
        })
    }

    fn get(&mut self, id: ThingId) -> Result<&mut Thing, Error> {
        self.all.get_mut(&id).ok_or_else(|| invalid("the thing", "it is not in the scene"))
    }

    /// Gives the goals that have no time that of this frame, and forgets the last frame's pushes.
    pub fn begin_frame(&mut self, time: f64) {
        self.goals.values_mut().for_each(|(_, due)| _ = due.get_or_insert(time));
        self.pushes
            .values_mut()
            .for_each(|(_, push)| *push = Push { center: push.center, ..Push::default() });
    }

    /// Sends each moving obstacle its share of the way, for the step from `start` to `end`.
    pub fn before_step(&mut self, scene: &mut Scene, start: f64, end: f64) -> Result<(), Error> {
        let has_arrived = |due: Option<f64>| due.is_none_or(|due| due <= end + SAME_INSTANT);
        for (id, &(goal, due)) in &self.goals {
            let Some(Thing { kind: Kind::Obstacle(obstacle, place), .. }) = self.all.get_mut(id) else {
                continue;
            };
            let share = if has_arrived(due) { 1.0 } else { (end - start) / (due.unwrap_or(end) - start) };
            let next = between(place, &goal, share as f32);
            let speed =
                Vec3::from(next.translation).distance(place.translation.into()) / (end - start) as f32;
            *place = if speed > JUMP_SPEED { goal } else { next };
            match speed > JUMP_SPEED {
                true => scene.teleport_obstacle(*obstacle, goal)?,
                false => scene.move_obstacle(*obstacle, next)?,
            }
        }
        self.goals.retain(|_, (_, due)| !has_arrived(*due));
        Ok(())
    }

    pub fn after_step(&mut self, scene: &mut Scene) {
        let sum = |a: [f32; 3], b: [f32; 3]| (Vec3::from(a) + Vec3::from(b)).into();
        for (body, push) in self.pushes.values_mut() {
            let (impulse, center) = (scene.impulse_on(*body), scene.center_of(*body).unwrap_or_default());
            *push = Push {
                linear: sum(push.linear, impulse.linear),
                angular: sum(push.angular, impulse.angular),
                center,
            };
        }
        scene.coast_loose_bodies();
    }

    pub fn shift(&mut self, by: [f32; 3]) {
        let obstacles = self.all.values_mut().filter_map(|thing| match &mut thing.kind {
            Kind::Obstacle(_, place) => Some(place),
            Kind::Loose(_) => None,
        });
        for place in obstacles.chain(self.goals.values_mut().map(|(goal, _)| goal)) {
            place.translation = (Vec3::from(place.translation) + Vec3::from(by)).into();
        }
    }
}

impl World {
    /// Adds a loose body of `mass` kilograms, or with none an obstacle. Here and below, a place's scale is ignored.
    ///
    /// # Errors
    /// As [`Scene::add_obstacle`] and [`Scene::add_loose_body`].
    pub fn add_thing(
        &mut self,
        shape: &Shape,
        place: Transform,
        mass: Option<f32>,
        user: u64,
    ) -> Result<ThingId, Error> {
        let (things, place) = (&mut self.ledger.things, unscaled(&place));
        let kind = match mass {
            Some(mass) => Kind::Loose(self.scene.add_loose_body(shape, mass, place)?),
            None => Kind::Obstacle(self.scene.add_obstacle(shape, place)?, place),
        };
        things.last_id += 1;
        let (id, thing) = (ThingId(things.last_id), Thing { kind, layers: CollisionLayers::default(), user });
        if let Kind::Loose(body) = kind {
            things.pushes.insert(id, (body, Push::default()));
        }
        things.ids.insert(thing.handle(), id);
        things.all.insert(id, thing);
        Ok(id)
    }

    /// Takes a thing out, if it is in.
    pub fn remove_thing(&mut self, id: ThingId) {
        let things = &mut self.ledger.things;
        if let Some(thing) = things.all.remove(&id) {
            things.ids.remove(&thing.handle());
            things.goals.remove(&id);
            things.pushes.remove(&id);
            self.scene.remove_thing(thing.handle());
        }
    }

    /// Sends an obstacle evenly to where it is at `time`, or with none, in the coming frame.
    ///
    /// # Errors
    /// If it is no obstacle of this world, or the place is not finite.
    pub fn move_obstacle(&mut self, id: ThingId, place: Transform, time: Option<f64>) -> Result<(), Error> {
        let (things, goal) = (&mut self.ledger.things, unscaled(&place));
        let Kind::Obstacle(_, place) = things.get(id)?.kind else {
            return Err(invalid(
                "the thing",
                "it is a loose body, which the game's physics moves. Set its motion",
            ));
        };
        // A goal that is refused in a step would stop every character.
        if !(Vec3::from(goal.translation).length() < FURTHEST && Quat::from_array(goal.rotation).is_finite())
        {
            return Err(invalid("an obstacle's transform", "it must be finite"));
        }
        if goal != place || things.goals.contains_key(&id) {
            things.goals.insert(id, (goal, time));
        }
        Ok(())
    }

    /// Puts a thing somewhere at once. A loose body also takes the m/s of its centre of mass, and its spin in rad/s.
    ///
    /// # Errors
    /// If it is not in this world, or a number is not finite.
    pub fn place_thing(
        &mut self,
        id: ThingId,
        place: Transform,
        [velocity, spin]: [[f32; 3]; 2],
    ) -> Result<(), Error> {
        let place = unscaled(&place);
        match &mut self.ledger.things.get(id)?.kind {
            Kind::Loose(body) => self.scene.set_loose_body(*body, place, velocity, spin)?,
            Kind::Obstacle(obstacle, known) => {
                self.scene.teleport_obstacle(*obstacle, place)?;
                *known = place;
            }
        }
        self.ledger.things.goals.remove(&id);
        Ok(())
    }

    /// What the steps of the last frame did to a loose body.
    pub fn push_on(&self, id: ThingId) -> Option<Push> {
        Some(self.ledger.things.pushes.get(&id)?.1)
    }

    /// Gives a thing another surface.
    ///
    /// # Errors
    /// As [`Scene::set_material`], and if it is not in this world.
    pub fn set_material(&mut self, id: ThingId, material: Material) -> Result<(), Error> {
        self.scene.set_material(self.ledger.things.get(id)?.handle(), material)
    }

    /// Chooses which characters meet a thing.
    ///
    /// # Errors
    /// If it is not in this world.
    pub fn set_thing_layers(&mut self, id: ThingId, layers: CollisionLayers) -> Result<(), Error> {
        let thing = self.ledger.things.get(id)?;
        if std::mem::replace(&mut thing.layers, layers) != layers {
            self.scene.set_collision_layers(thing.handle(), layers);
        }
        Ok(())
    }
}
