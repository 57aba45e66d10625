//! Many characters in one level, for a game with any physics engine or none.
//!
//! The game mirrors its obstacles and loose bodies in, steps the characters on whatever threads it likes, and reads
//! back what they did to the loose bodies.
//!
//! ```
//! use tonus_core::scene::{Scene, Shape, Target};
//! use tonus_core::{Step, Transform, Tuning};
//!
//! let tuning = Tuning::from_json(include_str!("../examples/mannequin.tuning.json"))?;
//! let skeleton = tuning.skeleton();
//! let keys = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
//!
//! let mut scene = Scene::like(&tuning);
//! scene.add_obstacle(&Shape::floor(), Transform::IDENTITY)?;
//! let hero = scene.spawn(&tuning, &skeleton, keys)?;
//! scene.step(|characters, view| characters.iter_mut().try_for_each(|it| it.step(view, keys)))?;
//!
//! let hit = scene.cast_ray([0.0, 3.0, 0.0], [0.0, -1.0, 0.0], 10.0, |_| true).unwrap();
//! assert_eq!(hit.target, Target::Character { id: hero, bone: skeleton.find("head").unwrap() });
//! # Ok::<(), tonus_core::Error>(())
//! ```

mod collision_layers;
mod gripping;
mod member;
mod proxy;
mod queries;
mod ranks;
mod shape;
mod things;
mod view;

pub use crate::collision::survey::Material;
pub use collision_layers::CollisionLayers;
pub use member::Member;
pub use queries::{Hit, Target};
pub use shape::Shape;
pub use things::{Impulse, LooseBody, Obstacle, ThingHandle};
pub use view::View;

pub(crate) use things::frame_of;
pub(crate) use view::Entry;

use crate::buffers::Buffer;
use crate::constants::FURTHEST_KEY;
use crate::math::from_mint;
use crate::{Error, Skeleton, Step, Tuning};
use glam::Vec3;
use proxy::Proxy;
use serde::{Deserialize, Serialize};

/// A character in a scene.
pub type Character = crate::Character<Member>;

/// Names a character in its scene. No other ever has the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(u32);

/// A level and the characters in it. A clone is a snapshot for rollback, and shares the level's shapes.
#[derive(Debug, Clone)]
pub struct Scene {
    pub(crate) view: View,
    /// In the order of their ids, as the view's proxies are.
    pub(crate) characters: Vec<Character>,
    pub(crate) next_id: u32,
}

impl Scene {
    /// An empty scene. Gravity is in m/s².
    ///
    /// # Errors
    /// If the step is not from 1/1000 to 1/10 s, or gravity is not finite.
    pub fn new(step_seconds: f32, gravity: impl Into<mint::Vector3<f32>>) -> Result<Self, Error> {
        let mut scene = Self { view: View::new(0.0, Vec3::ZERO), characters: Vec::new(), next_id: 0 };
        scene.set_conditions(step_seconds, gravity)?;
        Ok(scene)
    }

    /// An empty scene with the step and the gravity that a tuning was previewed with.
    pub fn like(tuning: &Tuning) -> Self {
        Self { view: View::like(tuning), characters: Vec::new(), next_id: 0 }
    }

    /// Changes what [`new`](Self::new) set.
    ///
    /// # Errors
    /// As there.
    pub fn set_conditions(
        &mut self,
        step_seconds: f32,
        gravity: impl Into<mint::Vector3<f32>>,
    ) -> Result<(), Error> {
        let gravity = finite("a scene's gravity", gravity)?;
        let reason = format_args!("it is {step_seconds} s, and must be from 0.001 to 0.1");
        Error::unless((0.001..=0.1).contains(&step_seconds), "a scene's step", reason)?;
        self.view.set_conditions(step_seconds, gravity);
        Ok(())
    }

    /// Seconds.
    pub fn step_seconds(&self) -> f32 {
        self.view.seconds
    }

    /// Adds a character, standing on the keyframes of `start`, in the tuning's default profile.
    ///
    /// # Errors
    /// If the skeleton lacks a tuned bone or is the wrong size, or the pose is not finite or does not fit it.
    pub fn spawn(&mut self, tuning: &Tuning, skeleton: &Skeleton, start: Step) -> Result<CharacterId, Error> {
        let mut character = Character::alone(tuning, skeleton, start)?;
        character.set_seed(self.next_id);
        self.insert(character)
    }

    /// Adds a character that was [removed](Self::remove) from a scene, or read from bytes. It gets a new id.
    ///
    /// # Errors
    /// If the scene has had two thousand million characters.
    pub fn insert(&mut self, mut character: Character) -> Result<CharacterId, Error> {
        let id = CharacterId(self.next_id);
        let reason = "it has run out of ids for characters. Make a new one";
        Error::unless(self.next_id < proxy::FIRST_THING, "the scene", reason)?;
        (character.host.id, character.host.stepped, self.next_id) = (id, None, self.next_id + 1);
        self.view.proxies.push_sparingly(Proxy::new(&character));
        self.view.has_changed = true;
        self.characters.push_sparingly(character);
        Ok(id)
    }

    /// Takes a character out.
    pub fn remove(&mut self, id: CharacterId) -> Option<Character> {
        let place = self.place_of(id)?;
        self.view.proxies.remove(place);
        self.view.has_changed = true;
        Some(self.characters.remove(place))
    }

    fn place_of(&self, id: CharacterId) -> Option<usize> {
        self.view.proxies.binary_search_by_key(&id, |proxy| proxy.id).ok()
    }

    /// `None` if it has been removed.
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        self.characters.get(self.place_of(id)?)
    }

    /// `None` if it has been removed.
    pub fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        let place = self.place_of(id)?;
        self.characters.get_mut(place)
    }

    /// From the oldest to the newest.
    pub fn characters(&self) -> &[Character] {
        &self.characters
    }

    /// From the oldest to the newest. An id belongs to its place here, so one that is put in another's place takes that one's.
    pub fn characters_mut(&mut self) -> &mut [Character] {
        &mut self.characters
    }

    /// Takes one step, and returns what `work` does. That calls [`Character::step`] once on each character, in any
    /// order and on any threads: the bits are the same. A character that it leaves out stands still.
    pub fn step<T>(&mut self, work: impl FnOnce(&mut [Character], &View) -> T) -> T {
        for (proxy, character) in self.view.proxies.iter_mut().zip(&mut self.characters) {
            self.view.has_changed |= proxy.refresh(character);
        }
        self.match_grips();
        self.view.begin_step();
        let result = work(&mut self.characters, &self.view);
        // The game may have sorted them.
        if !self.characters.is_sorted_by_key(Character::id) {
            self.characters.sort_unstable_by_key(Character::id);
        }
        self.view.finish_step();
        for place in 0..self.characters.len() {
            if let Some((proxy, next)) = self.view.proxies.get(place + 1).zip(self.characters.get(place + 1))
            {
                proxy.prefetch(next);
            }
            let character = &mut self.characters[place];
            let stepped = character.host.stepped.take();
            self.view.has_changed |= self.view.proxies[place].follow(character, stepped, self.view.seconds);
            character.pushes().iter().filter(|_| stepped.is_some()).for_each(|push| self.view.take(push));
        }
        result
    }

    /// Makes `origin` the world's origin, between steps: every place in the scene becomes less by it, and nothing
    /// feels that. From then on, pass roots and places from the new origin.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn shift_origin(&mut self, origin: impl Into<mint::Vector3<f32>>) -> Result<(), Error> {
        let by = -finite("a scene's new origin", origin)?;
        self.view.shift(by);
        self.characters.iter_mut().for_each(|character| character.shift(by));
        Ok(())
    }
}

fn finite(place: &str, vector: impl Into<mint::Vector3<f32>>) -> Result<Vec3, Error> {
    let vector = from_mint(vector);
    let reason = format_args!("it is {vector}, and must be finite");
    Error::unless(vector.length() < FURTHEST_KEY, place, reason).map(|()| vector)
}
