//! Plays the part of the game for the guests, who are in the first character's scene.

use super::cloth::Cloths;
use super::{System, Tick};
use crate::Error;
use crate::take::shot::keys::Keys;
use crate::take::world::{CompanyKeys, SceneWorld};
use crate::take::{Take, cues};
use std::sync::Arc;
use tonus_core::Step;
use tonus_core::authoring::{Rigid, drawn_binding};

/// Each guest's cloths.
#[derive(Clone)]
pub(super) struct Company(Vec<Cloths>);

impl Company {
    /// Adds the guests to the scene as they are at `step`, and to the take's others.
    pub fn start(world: &mut SceneWorld, take: &mut Take, step: isize) -> Result<Self, Error> {
        let mut cloths = Vec::new();
        for shot in Arc::clone(&take.shot).guests.iter().cloned() {
            let (keys, mut pose) = (Keys::new(&shot), Vec::new());
            let root = keys.latest().sample(&shot, step as f64 / shot.step_hz(), &mut pose).to_transform();
            world.scene.spawn(&shot.tuning, &shot.library.rig.skeleton, Step::new(&pose, root))?;
            world.company.push(CompanyKeys::default());
            let character = &mut world.scene.characters_mut()[world.company.len()];
            character.set_detail(shot.detail.into());
            character.set_seed(shot.seed);
            shot.profile.iter().try_for_each(|profile| character.set_profile(profile, 0.0))?;
            let guest = Take::empty(Arc::new(shot), drawn_binding(character), keys);
            cloths.push(Cloths::new(&guest));
            take.others.push(guest);
        }
        Ok(Self(cloths))
    }

    fn takes<'a>(&self, first: &'a mut Take) -> impl Iterator<Item = &'a mut Take> + use<'a> {
        first.others.iter_mut().filter(|other| other.shot.kind.is_company()).take(self.0.len())
    }
}

impl System<SceneWorld> for Company {
    fn prepare(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        let characters = tick.world.scene.characters_mut()[1..].iter_mut().zip(&mut tick.world.company);
        for ((character, keys), take) in characters.zip(self.takes(tick.take)) {
            keys.jumps = cues::fire(character, take, tick.number - 1)?;
            let (segment, time) = (take.keys.latest(), tick.number as f64 / take.shot.step_hz());
            (keys.root, keys.time) = (segment.sample(&take.shot, time, &mut keys.pose).to_transform(), time);
            keys.clips = segment
                .playing(&take.shot, time)
                .into_iter()
                .map(|(name, time)| (name.to_owned(), time))
                .collect();
        }
        Ok(())
    }

    fn after_step(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        let takes: Vec<&mut Take> = self.takes(tick.take).collect();
        for (place, (take, cloths)) in (1..).zip(takes.into_iter().zip(&mut self.0)) {
            let (world, CompanyKeys { pose, root, jumps, .. }) =
                (&*tick.world, &tick.world.company[place - 1]);
            let (keys, root) = ((&pose[..], *root), Rigid::from(root));
            cloths.step(
                &world.scene.characters()[place],
                keys,
                Some((world, Some(place))),
                take,
                (tick.number, *jumps),
            )?;
            take.end_step(&mut tick.world.scene.characters_mut()[place], tick.number, &root);
        }
        Ok(())
    }
}
