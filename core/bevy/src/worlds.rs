//! The scenes that characters share.

use crate::obstacle::Mirror;
use bevy_ecs::prelude::*;
use tonus_core::scene::Character;
use tonus_core::{Error, Tuning};
use tonus_play::{Actor, ActorId, World};

/// The step and the gravity that a tuning was previewed with.
pub(crate) type Conditions = (f32, [f32; 3]);

/// Where a character is simulated.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Seat(pub Conditions, pub ActorId);

/// One for each of the conditions that characters have.
#[derive(Resource, Debug, Default)]
pub(crate) struct Worlds(pub Vec<(Conditions, World, Mirror)>);

fn conditions_of(tuning: &Tuning) -> Conditions {
    (tuning.step_seconds(), tuning.gravity())
}

impl Worlds {
    fn find(&mut self, conditions: Conditions) -> Option<&mut World> {
        self.0.iter_mut().find(|it| it.0 == conditions).map(|it| &mut it.1)
    }

    fn find_or_make(&mut self, conditions: Conditions, time: f64) -> Result<&mut World, Error> {
        let place = self.0.iter().position(|it| it.0 == conditions).unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push((conditions, World::new(conditions.0, conditions.1, time)?, Mirror::default()));
        }
        Ok(&mut self.0[place].1)
    }

    pub fn spawn(&mut self, actor: Actor, time: f64) -> Result<Option<(Seat, Character)>, Error> {
        let conditions = conditions_of(actor.rig().tuning());
        let world = self.find_or_make(conditions, time)?;
        let id = world.spawn(actor, time)?;
        Ok(world.get(id).map(|(character, _)| (Seat(conditions, id), character.clone())))
    }

    /// Moves a character to the world of its tuning's conditions, if those have changed.
    pub fn reseat(&mut self, seat: &mut Seat, character: &mut Character, time: f64) -> Result<(), Error> {
        let conditions = conditions_of(character.tuning());
        if conditions != seat.0
            && let Some((_, actor)) = self.find(seat.0).and_then(|world| world.remove(seat.1))
        {
            let world = self.find_or_make(conditions, time)?;
            *seat = Seat(conditions, world.insert(character.clone(), actor)?);
            world.get(seat.1).iter().for_each(|(seated, _)| character.clone_from(seated));
        }
        Ok(())
    }

    pub fn actor(&mut self, seat: Seat) -> Option<&mut Actor> {
        Some(self.find(seat.0)?.get_mut(seat.1)?.1)
    }

    /// An actor, and the instant that is shown of it.
    pub fn shown(&self, seat: Seat) -> Option<(&Actor, f64)> {
        let (_, world, _) = self.0.iter().find(|it| it.0 == seat.0)?;
        Some((world.get(seat.1)?.1, world.shown_time()))
    }

    pub fn show(&mut self, time: f64, tick: f64) {
        self.0.iter_mut().for_each(|(_, world, _)| world.show(time, tick));
    }
}
