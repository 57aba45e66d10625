//! Steps a shot, through the same calls that a game makes.

use super::player::{self, Play};
use super::{Shot, Take};
use crate::Error;
use tonus_core::{Tuning, authoring};

/// A take in the making. It can be looked at after any step, and dropped to cancel it.
#[derive(Clone)]
pub struct Simulation {
    take: Take,
    player: Box<dyn Play>,
}

impl Simulation {
    /// Builds the world, and simulates the pre-roll and the first step.
    pub fn new(shot: Shot) -> Result<Self, Error> {
        let (player, take) = player::start(shot)?;
        let mut simulation = Self { take, player };
        while simulation.player.step() < 1 {
            simulation.advance()?;
        }
        Ok(simulation)
    }

    /// The same with the scenario's crowd, whose members step in parallel. Nothing that they do reaches the first
    /// character, so what only measures it has no need of them.
    pub fn with_crowd(shot: Shot) -> Result<Self, Error> {
        let mut simulation = Self::new(shot)?;
        let members = simulation.take.shot.crowd();
        if !members.is_empty() {
            simulation.player.add_others(&mut simulation.take, members)?;
        }
        Ok(simulation)
    }

    /// Simulates all that is left.
    pub fn finish(mut self) -> Result<Take, Error> {
        while self.advance()? {}
        Ok(self.take)
    }

    /// Simulates one more step. Returns false when there was none left.
    pub fn advance(&mut self) -> Result<bool, Error> {
        let more = self.player.step() < self.take.shot.steps() as isize;
        if more {
            self.player.advance(&mut self.take)?;
        }
        Ok(more)
    }

    /// The take as far as it has been simulated.
    pub fn take(&self) -> &Take {
        &self.take
    }

    /// Takes a tuning's reactions, unless one that differs has already acted. Returns whether it has.
    pub(super) fn replace_reactions(&mut self, tuning: &Tuning) -> bool {
        let fits = self.player.replace_reactions(tuning);
        if fits {
            self.take.binding = authoring::with_reactions(&self.take.binding, tuning).into();
        }
        fits
    }

    /// A copy that goes on under a shot which is the same so far.
    pub(super) fn with_shot(&self, shot: Shot) -> Self {
        let mut copy = self.clone();
        copy.take.states.reserve((shot.steps() - self.take.steps()) * self.take.binding.bodies.len());
        copy.take.shot = shot.into();
        copy
    }

    pub(super) fn into_parts(self) -> (Box<dyn Play>, Take) {
        (self.player, self.take)
    }

    pub fn into_take(self) -> Take {
        self.take
    }
}
