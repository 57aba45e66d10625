//! Characters and scenes as bytes. They hold all that stepping needs, tunings and shapes included.

use crate::binding::Binding;
use crate::binding::recipe::Recipe;
use crate::envelope::Envelope;
use crate::scene::{Member, Scene};
use crate::step::State;
use crate::{Character, Error, private_world, rapier_0_36};
use std::sync::Arc;

/// Of all that is written here.
const VERSION: u8 = 1;

const SCENE: Envelope =
    Envelope { mark: b'S', version: VERSION, name: "a scene's snapshot", writer: "Scene::to_bytes" };

fn bound<Host>(mut state: State, host: Host, binding: Arc<Binding>) -> Character<Host> {
    state.mixer.profiles.rebind(&binding.stack);
    state.binding = binding;
    Character { state, host }
}

macro_rules! character_bytes {
    ($host:ty, $mark:literal, $writer:literal, $holds:literal) => {
        impl Character<$host> {
            const ENVELOPE: Envelope =
                Envelope { mark: $mark, version: VERSION, name: "a character's snapshot", writer: $writer };

            /// Its whole state, with its tuning and its skeleton. Reading that back and stepping gives the same bits.
            #[doc = $holds]
            pub fn to_bytes(&self) -> Vec<u8> {
                Self::ENVELOPE.write(&(Recipe::of(&self.state.binding), &self.state, &self.host))
            }

            /// Reads what [`to_bytes`](Self::to_bytes) gave. A checksum finds damage but not forgery, so take no
            /// snapshot from a machine that you do not trust.
            ///
            /// # Errors
            /// If the bytes are damaged, hold something else, or are from a later release.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
                let (recipe, state, host): (Recipe, _, _) = Self::ENVELOPE.read(bytes)?;
                Ok(bound(state, host, recipe.bind()?))
            }
        }
    };
}

character_bytes!(
    private_world::PrivateWorld,
    b'P',
    "private_world::Character::to_bytes",
    "Its obstacles are included."
);
character_bytes!(Member, b'M', "scene::Character::to_bytes", "[`Scene::insert`] puts the copy in a scene.");
character_bytes!(
    rapier_0_36::Bodies,
    b'R',
    "rapier_0_36::Character::to_bytes",
    "It holds only handles to its bodies, so serialise the world with it."
);

impl Scene {
    /// Its whole state: the level, the loose bodies and the characters. Reading that back and stepping gives the same
    /// bits, and every id and handle still names what it did.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bindings: Vec<&Arc<Binding>> = Vec::new();
        let mut characters = Vec::new();
        for Character { state, host } in &self.characters {
            let known = bindings.iter().position(|known| Arc::ptr_eq(known, &state.binding));
            characters.push((known.unwrap_or(bindings.len()), state, host));
            bindings.extend(known.is_none().then_some(&state.binding));
        }
        let recipes = Vec::from_iter(bindings.into_iter().map(|binding| Recipe::of(binding)));
        SCENE.write(&(recipes, characters, &self.view, self.next_id))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. A checksum finds damage but not forgery, so take no snapshot from
    /// a machine that you do not trust.
    ///
    /// # Errors
    /// If the bytes are damaged, hold something else, or are from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (recipes, characters, view, next_id): (Vec<Recipe>, Vec<_>, _, _) = SCENE.read(bytes)?;
        let bindings = recipes.into_iter().map(Recipe::bind).collect::<Result<Vec<_>, _>>()?;
        let character = |(place, state, host): (usize, _, _)| {
            let missing = || Error::invalid(SCENE.name, "a character has no tuning. Write it again");
            Ok(bound(state, host, Arc::clone(bindings.get(place).ok_or_else(missing)?)))
        };
        let characters = characters.into_iter().map(character).collect::<Result<_, Error>>()?;
        Ok(Self { view, characters, next_id })
    }
}
