//! A scene with its clock, its actors and what has happened to them.

mod saving;
mod stepping;
pub(crate) mod things;

pub use stepping::{Jobs, on_this_thread};

use crate::playhead::Playhead;
use crate::{Actor, Rig, invalid};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use things::{ThingId, Things};
use tonus_core::scene::{self, Character, CharacterId, Scene, Shape, Target};
use tonus_core::{Error, Event, Grip, Transform};

/// Names an actor in its world. No other ever has the same, and none has 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId(pub u32);

/// What was touched, held or hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Other {
    /// An obstacle or a loose body.
    Thing(ThingId),
    /// A character, and the engine's bone.
    Actor(ActorId, usize),
}

/// Something that happened to an actor in a step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Happening {
    /// To whom.
    pub actor: ActorId,
    /// Its bones are the runtime's.
    pub event: Event,
    /// The engine's bone that touched, stepped, lost its grip or dropped something.
    pub bone: Option<usize>,
    /// What a contact is with.
    pub other: Option<Other>,
}

/// Where a ray or a moving shape first meets something.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// What it met.
    pub other: Other,
    /// How far it went, the point and the normal.
    pub found: scene::Hit,
}

/// A level and its characters. A clone is a snapshot for rollback.
#[derive(Debug, Clone)]
pub struct World {
    scene: Scene,
    /// In the order of the scene's characters.
    actors: Vec<Actor>,
    ledger: Ledger,
    happenings: Vec<Happening>,
}

/// What a world saves besides its scene and its actors.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Ledger {
    /// One for each actor.
    ids: Vec<ActorId>,
    last_id: u32,
    things: Things,
    up: [f32; 3],
    /// When the last step ended, and the time of the last frame.
    stepped: f64,
    now: f64,
    /// The time of the frame for which the playhead was last moved.
    shown_at: f64,
    playhead: Playhead,
}

impl World {
    /// An empty world whose clock is at `time`. Gravity is in m/s².
    ///
    /// # Errors
    /// As [`Scene::new`].
    pub fn new(step_seconds: f32, gravity: [f32; 3], time: f64) -> Result<Self, Error> {
        let (ids, things, playhead) = (Vec::new(), Things::default(), Playhead::at(time));
        let ledger = Ledger {
            ids,
            last_id: 0,
            things,
            up: up_in(gravity),
            stepped: time,
            now: time,
            shown_at: time,
            playhead,
        };
        Ok(Self {
            scene: Scene::new(step_seconds, gravity)?,
            actors: Vec::new(),
            ledger,
            happenings: Vec::new(),
        })
    }

    /// Changes what [`new`](Self::new) set.
    ///
    /// # Errors
    /// As there.
    pub fn set_conditions(&mut self, step_seconds: f32, gravity: [f32; 3]) -> Result<(), Error> {
        self.scene.set_conditions(step_seconds, gravity)?;
        self.ledger.up = up_in(gravity);
        Ok(())
    }

    /// Seconds.
    pub fn step_seconds(&self) -> f32 {
        self.scene.step_seconds()
    }

    /// The time of the last frame.
    pub fn now(&self) -> f64 {
        self.ledger.now
    }

    /// The instant that the last frame shows.
    pub fn shown_time(&self) -> f64 {
        self.ledger.playhead.time
    }

    /// Makes an actor's character, standing on its keyframes at `time`.
    ///
    /// # Errors
    /// If its pose or its place is not finite.
    pub fn spawn(&mut self, mut actor: Actor, time: f64) -> Result<ActorId, Error> {
        actor.spawn(&mut self.scene, time)?;
        Ok(self.list(actor))
    }

    /// Takes in a character from another world of the same clock.
    ///
    /// # Errors
    /// As [`Scene::insert`].
    pub fn insert(&mut self, character: Character, actor: Actor) -> Result<ActorId, Error> {
        self.scene.insert(character)?;
        Ok(self.list(actor))
    }

    fn list(&mut self, actor: Actor) -> ActorId {
        self.ledger.last_id += 1;
        self.ledger.ids.push(ActorId(self.ledger.last_id));
        self.actors.push(actor);
        ActorId(self.ledger.last_id)
    }

    /// Takes a character out.
    pub fn remove(&mut self, id: ActorId) -> Option<(Character, Actor)> {
        let place = self.place_of(id)?;
        let character = self.scene.remove(self.scene.characters()[place].id())?;
        self.ledger.ids.remove(place);
        Some((character, self.actors.remove(place)))
    }

    fn place_of(&self, id: ActorId) -> Option<usize> {
        self.ledger.ids.binary_search(&id).ok()
    }

    fn place_in_scene(&self, id: CharacterId) -> Option<usize> {
        self.scene.characters().binary_search_by_key(&id, Character::id).ok()
    }

    /// `None` if it has been removed.
    pub fn get(&self, id: ActorId) -> Option<(&Character, &Actor)> {
        self.place_of(id).map(|place| (&self.scene.characters()[place], &self.actors[place]))
    }

    /// `None` if it has been removed.
    pub fn get_mut(&mut self, id: ActorId) -> Option<(&mut Character, &mut Actor)> {
        self.place_of(id).map(|place| (&mut self.scene.characters_mut()[place], &mut self.actors[place]))
    }

    /// From the oldest to the newest.
    pub fn all_mut(&mut self) -> impl Iterator<Item = (ActorId, &mut Character, &mut Actor)> {
        let pairs = self.scene.characters_mut().iter_mut().zip(&mut self.actors);
        self.ledger.ids.iter().zip(pairs).map(|(&id, (character, actor))| (id, character, actor))
    }

    /// Gives a rig to every character of an earlier version of it.
    ///
    /// # Errors
    /// As [`Actor::retune`], if any refuses it. The others have then taken it.
    pub fn retune(&mut self, rig: &Arc<Rig>) -> Result<(), Error> {
        let own = self.all_mut().filter(|(_, _, actor)| actor.rig().is_version_of(rig));
        own.map(|(_, character, actor)| actor.retune(character, Arc::clone(rig))).fold(Ok(()), Result::and)
    }

    /// From the oldest to the newest.
    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    /// What happened in the steps of the last call that could take any.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    /// The number that the game made something with.
    pub fn user_of(&self, other: Other) -> Option<u64> {
        match other {
            Other::Thing(id) => self.ledger.things.user(id),
            Other::Actor(id, _) => Some(self.get(id)?.1.user()),
        }
    }

    fn other(&self, target: Target) -> Option<Other> {
        match target {
            Target::Obstacle(it) => self.ledger.things.id_of(it.into()).map(Other::Thing),
            Target::LooseBody(it) => self.ledger.things.id_of(it.into()).map(Other::Thing),
            Target::Character { id, bone } => {
                let place = self.place_in_scene(id)?;
                Some(Other::Actor(self.ledger.ids[place], self.actors[place].rig().to_engine(bone)))
            }
            _ => None,
        }
    }

    /// The first thing that `counts` on a straight way, given the layers that it is in. With a `shape`, that goes from
    /// `from` without turning. Without one it is a ray.
    pub fn cast(
        &self,
        shape: Option<&Shape>,
        from: Transform,
        (direction, distance): ([f32; 3], f32),
        counts: impl Fn(Other, u32) -> bool,
    ) -> Option<Hit> {
        let layers = |other| match other {
            Other::Thing(id) => self.ledger.things.layers(id),
            Other::Actor(id, _) => Some(self.get(id)?.1.collision_layers()),
        };
        let counts =
            |target| self.other(target).is_some_and(|it| layers(it).is_some_and(|own| counts(it, own.is_in)));
        let found = match shape {
            Some(shape) => self.scene.cast_shape(shape, from, direction, distance, counts),
            None => self.scene.cast_ray(from.translation, direction, distance, counts),
        }?;
        Some(Hit { other: self.other(found.target)?, found })
    }

    /// Makes a character hold on to something, or to a fixed place. The grip's own bone is the runtime's.
    ///
    /// # Errors
    /// As [`Scene::grip`].
    pub fn grip(&mut self, id: ActorId, grip: Grip, other: Option<Other>) -> Result<(), Error> {
        let gone = || invalid("a grip", "it needs characters and things that are in the scene");
        let target = match other {
            None => return self.get_mut(id).ok_or_else(gone)?.0.grip(grip),
            Some(Other::Thing(thing)) => self.ledger.things.target(thing).ok_or_else(gone)?,
            Some(Other::Actor(other, bone)) => {
                let (character, actor) = self.get(other).ok_or_else(gone)?;
                Target::Character { id: character.id(), bone: actor.rig().to_runtime(bone)? }
            }
        };
        self.scene.grip(self.get(id).ok_or_else(gone)?.0.id(), grip, target)
    }

    /// Makes `origin` the world's origin. Nothing feels that.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn shift_origin(&mut self, origin: [f32; 3]) -> Result<(), Error> {
        self.scene.shift_origin(origin)?;
        let by = origin.map(|it| -it);
        self.actors.iter_mut().for_each(|actor| actor.shift(by));
        self.ledger.things.shift(by);
        Ok(())
    }
}

fn up_in(gravity: [f32; 3]) -> [f32; 3] {
    (-glam::Vec3::from(gravity)).normalize_or(glam::Vec3::Y).into()
}
