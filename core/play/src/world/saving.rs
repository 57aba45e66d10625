//! A world as bytes.

use super::{Ledger, World};
use crate::actor::Kept;
use crate::{Actor, Rig, invalid};
use std::sync::Arc;
use tonus_core::Error;
use tonus_core::scene::Scene;

const MARK: u8 = b'W';

/// It must go up with any change to what is inside.
const VERSION: u8 = 1;

impl World {
    /// Its whole state but for cloth, which is draped afresh when it is read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let kept: Vec<&Kept> = self.actors.iter().map(|actor| &actor.kept).collect();
        let mut bytes =
            postcard::to_extend(&(self.scene.to_bytes(), kept, &self.ledger), vec![MARK, VERSION])
                .expect("a world's state is numbers, text and lists of known length");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. Each character takes the one of `rigs` that has its skeleton: one
    /// with its tuning if there is any, and otherwise another, to which it is retuned.
    ///
    /// # Errors
    /// If the bytes are damaged or from a later release, or a character has no rig.
    pub fn from_bytes(bytes: &[u8], rigs: &[Arc<Rig>]) -> Result<Self, Error> {
        let refusal = |reason: &str| invalid("the saved scene", reason);
        let damaged =
            || refusal("its bytes are damaged, cut short or something else. Pass all that was saved");
        let checked =
            bytes.split_last_chunk().filter(|(all, sum)| crc32fast::hash(all).to_le_bytes() == **sum);
        let Some(([MARK, version, contents @ ..], _)) = checked else { return Err(damaged()) };
        if *version > VERSION {
            return Err(Error::NewerVersion { found: (*version).into(), supported: VERSION.into() });
        }
        let (scene, kept, mut ledger): (&[u8], Vec<Kept>, Ledger) =
            postcard::from_bytes(contents).map_err(|_| damaged())?;
        let (mut scene, mut actors) = (Scene::from_bytes(scene)?, Vec::new());
        for (character, kept) in scene.characters_mut().iter_mut().zip(kept) {
            let fitting = rigs.iter().filter(|rig| rig.skeleton == *character.skeleton());
            let rig = fitting.min_by_key(|rig| rig.tuning() != character.tuning());
            let rig = rig.ok_or_else(|| {
                refusal("it has a character whose skeleton no rig has. Make that rig first")
            })?;
            let mut actor = Actor::restored(Arc::clone(rig), kept);
            if rig.tuning() != character.tuning() {
                actor.retune(character, Arc::clone(rig))?;
            }
            actors.push(actor);
        }
        ledger.things.index();
        Ok(Self { scene, actors, ledger, happenings: Vec::new() })
    }
}
