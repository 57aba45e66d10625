//! Makes a carrier's shapes obstacles for its companion.

use super::{System, Tick};
use crate::Error;
use crate::take::world::World;
use tonus_core::private_world::Character;

#[derive(Clone)]
pub(super) struct Riding;

impl System<Character> for Riding {
    fn before_step(&mut self, tick: &mut Tick<Character>) -> Result<(), Error> {
        tick.carrier.iter().for_each(|carrier| tick.world.ride(carrier.character()));
        Ok(())
    }
}
