//! Plays the part of the game for one character.

use super::shot::keys::Keys;
use super::systems::{self, Systems, Tick};
use super::world::{SceneWorld, World};
use super::{CharacterKind, Shot, Take, cues};
use crate::Error;
use dyn_clone::DynClone;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tonus_core::authoring::{self, Rigid};
use tonus_core::{Drawn, Step, Transform, Tuning, private_world};

#[derive(Clone)]
pub(super) struct Player<W> {
    world: W,
    systems: Systems<W>,
    /// In the order of the take's others. Those that share its world have none.
    others: Vec<Player<SceneWorld>>,
    /// The keys at the end of the last step.
    pose: Vec<Transform>,
    root: Rigid,
    /// The last step taken. The one that ends at time 0 is number 0.
    step: isize,
    first_step: isize,
    spent: Duration,
}

/// A player in any kind of world.
pub(super) trait Play: DynClone + Send {
    /// The number of the last step taken.
    fn step(&self) -> isize;

    fn advance(&mut self, take: &mut Take) -> Result<(), Error>;

    /// As [`authoring::replace_reactions`], for the first character.
    fn replace_reactions(&mut self, tuning: &Tuning) -> bool;

    /// Brings in further characters, each simulated as far as this one.
    fn add_others(&mut self, take: &mut Take, shots: Vec<Shot>) -> Result<(), Error>;
}

dyn_clone::clone_trait_object!(Play);

/// The first character's player and take, before the pre-roll.
pub(super) fn start(shot: Shot) -> Result<(Box<dyn Play>, Take), Error> {
    if !shot.is_companion() {
        return Player::in_a_scene(shot, isize::MAX).map(|(player, take)| (Box::new(player) as _, take));
    }
    let (mut player, take) = Player::<private_world::Character>::new(shot, isize::MAX)?;
    for carrier in &mut player.others {
        carrier.world.show_characters();
        player.world.ride(carrier.world.character());
    }
    player.systems = systems::of_a_companion(&take);
    Ok((Box::new(player), take))
}

impl Player<SceneWorld> {
    fn in_a_scene(shot: Shot, latest: isize) -> Result<(Self, Take), Error> {
        let (mut player, mut take) = Self::new(shot, latest)?;
        player.systems = systems::in_a_scene(&mut player.world, &mut take, player.step)?;
        Ok((player, take))
    }

    /// A further character, simulated up to step `until`.
    fn joining(shot: Shot, until: isize) -> Result<(Self, Take), Error> {
        let (mut player, mut take) = Self::in_a_scene(shot, until)?;
        while player.step < until {
            player.advance(&mut take)?;
        }
        Ok((player, take))
    }
}

impl<W: World> Player<W> {
    /// At the start of its pre-roll, or at step `latest` if that is earlier. It has no systems yet.
    fn new(shot: Shot, latest: isize) -> Result<(Self, Take), Error> {
        let step = latest.min(-(shot.pre_roll_steps() as isize));
        let others = shot.others.iter().map(|other| Player::joining(other.clone(), step));
        let (others, other_takes): (Vec<_>, _) = others.collect::<Result<_, _>>()?;
        let (time, keys, mut pose) = (step as f64 / shot.step_hz(), Keys::new(&shot), Vec::new());
        let root = seat(&shot, &others).unwrap_or(keys.latest().sample(&shot, time, &mut pose));
        let mut world = W::start(&shot, time, keyed(&shot, time, &pose, &root))?;
        let character = world.character_mut();
        character.set_detail(shot.detail.into());
        character.set_seed(shot.seed);
        shot.profile.iter().try_for_each(|profile| character.set_profile(profile, 0.0))?;
        if shot.scenario.balance.is_some() {
            character.start_balancing()?;
        }
        if let Some(release) = shot.release {
            character.release();
            character.add_velocity(release.velocity);
        }
        let binding = authoring::drawn_binding(character);
        let take = Take { others: other_takes, ..Take::empty(Arc::new(shot), binding, keys) };
        let (systems, spent) = (Vec::new(), Duration::ZERO);
        Ok((Self { world, systems, others, pose, root, step, first_step: step, spent }, take))
    }
}

impl<W: World> Play for Player<W> {
    fn step(&self) -> isize {
        self.step
    }

    fn advance(&mut self, take: &mut Take) -> Result<(), Error> {
        let has_crowd = take.others.last().is_some_and(|other| other.shot.kind == CharacterKind::Crowd);
        let mut others =
            self.others.iter_mut().zip(take.others.iter_mut().filter(|other| !other.shot.kind.is_company()));
        // Without a crowd, the pool's threads are not even started.
        if has_crowd {
            others.collect::<Vec<_>>().into_par_iter().try_for_each(|(it, take)| it.advance(take))?;
        } else {
            others.try_for_each(|(it, take)| it.advance(take))?;
        }
        let jumps = cues::fire(self.world.character_mut(), take, self.step)?;
        self.step += 1;
        let (shot, segment) = (Arc::clone(&take.shot), take.keys.latest().clone());
        let time = self.step as f64 / shot.step_hz();
        // Not through the copy, which would have to read the ground around this time afresh.
        let keyed_root = take.keys.latest().sample(&shot, time, &mut self.pose);
        self.root = seat(&shot, &self.others).unwrap_or(keyed_root);
        let (clips, parameters) = (segment.playing(&shot, time), shot.scenario.parameters_at(time));
        let keys = keyed(&shot, time, &self.pose, &self.root)
            .playing(&clips)
            .with_parameters(&parameters)
            .in_wind(shot.scenario.wind_at(time));

        let mut tick = Tick {
            world: &mut self.world,
            take,
            carrier: shot.seat.and(self.others.first()).map(|carrier| &carrier.world),
            number: self.step,
            pose: &self.pose,
            root: self.root.to_transform(),
            jumps,
        };
        self.systems.iter_mut().try_for_each(|system| system.prepare(&mut tick))?;
        let started = Instant::now();
        self.systems.iter_mut().try_for_each(|system| system.before_step(&mut tick))?;
        tick.world.advance(&shot, if jumps { keys.teleported() } else { keys })?;
        self.systems.iter_mut().try_for_each(|system| system.after_step(&mut tick))?;
        self.spent += started.elapsed();
        take.step_us = self.spent.as_secs_f64() * 1e6 / (self.step - self.first_step) as f64;
        take.end_step(self.world.character_mut(), self.step, &self.root);
        if self.step > 0 && shot.kind == CharacterKind::First {
            take.record_drivers(self.world.character_mut(), &keys);
        }
        Ok(())
    }

    fn replace_reactions(&mut self, tuning: &Tuning) -> bool {
        authoring::replace_reactions(self.world.character_mut(), tuning)
    }

    fn add_others(&mut self, take: &mut Take, shots: Vec<Shot>) -> Result<(), Error> {
        let step = self.step;
        let started = shots.into_par_iter().map(|shot| Player::joining(shot, step));
        let (players, takes): (Vec<_>, Vec<_>) = started.collect::<Result<_, _>>()?;
        self.others.extend(players);
        take.others.extend(takes);
        Ok(())
    }
}

/// The keys, on the platform if there is one.
fn keyed<'a>(shot: &Shot, time: f64, pose: &'a [Transform], root: &Rigid) -> Step<'a> {
    let keys = Step::new(pose, root.to_transform());
    shot.objects
        .platform
        .as_ref()
        .map_or(keys, |platform| keys.standing_on(platform.path.at(time).to_transform()))
}

/// A companion's root, on its carrier as that is drawn now.
fn seat(shot: &Shot, others: &[Player<SceneWorld>]) -> Option<Rigid> {
    let (seat, Player { world, pose, root, .. }) = shot.seat.zip(others.first())?;
    let mut drawn = Drawn::default();
    authoring::draw_in_detail(world.character(), pose, &root.to_transform(), &mut drawn);
    Some(seat.on(&drawn))
}
