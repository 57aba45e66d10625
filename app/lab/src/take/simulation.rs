//! Steps a shot, through the same calls that a game makes.

use super::bout::Bout;
use super::cloth::{Stepped, Wardrobe};
use super::keys::Keys;
use super::site::Reached;
use super::stage::{Stage, mirror_statics};
use super::{Other, Shot, Take, cues};
use crate::Error;
use crate::model::block::to_pose;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tonus_core::authoring::{self, Rigid, inside, solid};
use tonus_core::{Character, Drawn, Step, Transform, private_world};

/// A take in the making. It can be looked at after any step, and dropped to cancel it.
pub struct Simulation {
    take: Take,
    player: Player,
    /// In the order of the take's crowd.
    crowd: Vec<Player>,
}

impl Simulation {
    /// Builds the world, and simulates the pre-roll and the first step.
    pub fn new(shot: Shot) -> Result<Self, Error> {
        let first_step = -(shot.pre_roll_steps() as isize);
        let (player, take) = Player::start(Arc::new(shot), first_step)?;
        let mut simulation = Self { take, player, crowd: Vec::new() };
        while simulation.player.step < 1 {
            simulation.advance()?;
        }
        Ok(simulation)
    }

    /// The same with the scenario's crowd, whose members step in parallel. Nothing that they do reaches the first
    /// character, so what only measures it has no need of them.
    pub fn with_crowd(shot: Shot) -> Result<Self, Error> {
        let mut simulation = Self::new(shot)?;
        let (members, step) = (simulation.take.shot.members(), simulation.player.step);
        if !members.is_empty() {
            let started = members.into_par_iter().map(|shot| Player::start(shot.into(), step));
            (simulation.crowd, simulation.take.crowd) = started.collect::<Result<_, _>>()?;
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
        let more = self.player.step < self.take.shot.steps() as isize;
        if more {
            self.player.advance(&mut self.take)?;
        }
        // Without a crowd, the pool's threads are not even started.
        if more && !self.crowd.is_empty() {
            let members = self.crowd.par_iter_mut().zip(&mut self.take.crowd);
            members.try_for_each(|(player, take)| player.advance(take))?;
        }
        Ok(more)
    }

    /// The take as far as it has been simulated.
    pub fn take(&self) -> &Take {
        &self.take
    }

    pub fn into_take(self) -> Take {
        self.take
    }
}

/// Where a character lives.
enum Home {
    Stage(Box<Stage>),
    /// On the first of the other players.
    Riding(Box<private_world::Character>),
}

/// Plays the part of the game for one character.
struct Player {
    home: Home,
    /// In the order of the take's others.
    others: Vec<Player>,
    bout: Option<Bout>,
    wreckage: Option<tonus_shatter::Wreckage>,
    wardrobe: Wardrobe,
    reached: Reached,
    pose: Vec<Transform>,
    root: Rigid,
    /// The last step taken. The one that ends at time 0 is number 0.
    step: isize,
    first_step: isize,
    spent: Duration,
}

impl Player {
    /// A player and its take, simulated up to step `until`.
    fn start(shot: Arc<Shot>, until: isize) -> Result<(Self, Take), Error> {
        let first_step = until.min(-(shot.pre_roll_steps() as isize));
        let (mut others, mut other_takes) = (Vec::new(), Vec::new());
        for (label, other) in &shot.others {
            let (player, take) = Self::start(Arc::clone(other), first_step)?;
            others.push(player);
            other_takes.push(Other { label: label.clone(), take });
        }
        let (time, keys, mut pose) = (first_step as f64 / shot.step_hz(), Keys::new(&shot), Vec::new());
        let root = seat(&shot, &others)?.unwrap_or(keys.latest().sample(&shot, time, &mut pose));
        let (skeleton, mut start) = (&shot.library.rig.skeleton, Step::new(&pose, root.to_transform()));
        if let Some(platform) = &shot.scenario.platform {
            start = start.standing_on(platform.path.at(time).to_transform());
        }
        let (home, binding) = if shot.seat.is_some() {
            let mut character = private_world::Character::new(&shot.tuning, skeleton, start)?;
            mirror_statics(&shot, &mut character)?;
            for held in &shot.scenario.held {
                character.attach(shot.bone(&held.bone)?, &solid(held.shape.clone()), held.mass)?;
            }
            if let Some(Player { home: Home::Stage(stage), .. }) = others.first_mut() {
                stage.show_characters();
            }
            let binding = prepare(&mut character, &shot)?;
            (Home::Riding(Box::new(character)), binding)
        } else {
            let mut stage = Box::new(Stage::new(&shot, time, start)?);
            let character = stage.character_mut();
            for held in &shot.scenario.held {
                character.attach(shot.bone(&held.bone)?, &solid(held.shape.clone()), held.mass)?;
            }
            let binding = prepare(character, &shot)?;
            (Home::Stage(stage), binding)
        };
        let mut take = Take::empty(shot, binding, keys, other_takes);
        let mut player = Self {
            home,
            others,
            bout: None,
            wreckage: None,
            wardrobe: Wardrobe::new(&take),
            reached: Reached::default(),
            pose,
            root,
            step: first_step,
            first_step,
            spent: Duration::ZERO,
        };
        if let Home::Stage(stage) = &mut player.home {
            if let Some(seed) = take.shot.scenario.balance.and_then(|it| it.bout) {
                player.bout = Some(Bout::start(&mut stage.scene, &mut take, seed)?);
            }
            player.wreckage = super::breaking::start(stage, &mut take)?;
            if player.bout.is_some() || player.wreckage.is_some() || !stage.props.is_empty() {
                stage.show_characters();
            }
        }
        while player.step < until {
            player.advance(&mut take)?;
        }
        Ok((player, take))
    }

    fn advance(&mut self, take: &mut Take) -> Result<(), Error> {
        if let (Home::Riding(character), Some(Home::Stage(carrier))) =
            (&mut self.home, self.others.first().map(|other| &other.home))
            && self.step == self.first_step
        {
            character.ride(carrier.character());
        }
        for (player, other) in self.others.iter_mut().zip(&mut take.others) {
            player.advance(&mut other.take)?;
        }
        let jumps = match &mut self.home {
            Home::Stage(stage) => {
                if self.step == 0 {
                    take.record_props(stage);
                }
                stage.throw(&take.shot, self.step);
                cues::fire(stage.character_mut(), take, self.step)?
            }
            Home::Riding(character) => cues::fire(&mut **character, take, self.step)?,
        };
        self.step += 1;
        let (shot, passage) = (Arc::clone(&take.shot), take.keys.latest().clone());
        let (scenario, time) = (&shot.scenario, self.step as f64 / shot.step_hz());
        // Not through the copy, which would have to read the ground around this time afresh.
        let keyed_root = take.keys.latest().sample(&shot, time, &mut self.pose);
        self.root = seat(&shot, &self.others)?.unwrap_or(keyed_root);

        let (clips, parameters) = (passage.playing(time), scenario.parameters_at(time));
        let mut step = Step::new(&self.pose, self.root.to_transform())
            .playing(&clips)
            .with_parameters(&parameters)
            .in_wind(scenario.wind_at(time));
        let platform = scenario.platform.as_ref().map(|platform| platform.path.at(time));
        if let Some(platform) = platform {
            step = step.standing_on(platform.to_transform());
        }
        if jumps {
            step = step.teleported();
        }

        if let Some(site) = &shot.site {
            let keys = (&self.pose[..], &self.root.to_transform());
            match &mut self.home {
                Home::Stage(stage) => {
                    let debris = self.wreckage.iter().flat_map(|it| it.moving_debris());
                    self.reached.furnish(site, &mut stage.world, &stage.scene.characters()[0], keys, debris);
                    site.float_props(&mut stage.world, &stage.props);
                    site.float_character(stage.character_mut());
                }
                Home::Riding(character) => {
                    self.reached.mirror(site, character, keys)?;
                    site.float_character(character);
                }
            }
        }

        let started = Instant::now();
        match &mut self.home {
            Home::Stage(stage) => {
                if let Some((handle, platform)) = stage.platform.zip(platform) {
                    stage.world.bodies[handle].set_next_kinematic_position(to_pose(&platform));
                }
                match &mut self.bout {
                    Some(bout) => bout.before_step(&mut stage.scene, take, self.step - 1)?,
                    None => super::orders::give(
                        stage.character_mut(),
                        &shot,
                        self.step - 1,
                        Default::default(),
                        None,
                    )?,
                }
                // Nothing breaks in the pre-roll.
                let mut wreckage = self.wreckage.as_mut().filter(|_| self.step > 0);
                wreckage.iter_mut().for_each(|it| stage.strike(it, &mut take.wreck));
                stage.step(
                    std::iter::once(step).chain(self.bout.as_ref().map(|bout| bout.rival_keys(&shot))),
                )?;
                wreckage.into_iter().for_each(|it| it.after_step(&stage.world, &mut take.wreck));
                if let Some(bout) = &mut self.bout {
                    bout.after_step(&mut stage.scene, (self.step > 0).then_some(&mut *take));
                }
            }
            Home::Riding(character) => {
                if let Some(Home::Stage(carrier)) = self.others.first().map(|other| &other.home) {
                    character.ride(carrier.character());
                }
                super::orders::give(character, &shot, self.step - 1, Default::default(), None)?;
                character.step(step)?;
            }
        }
        let stepped = Stepped {
            number: self.step,
            pose: &self.pose,
            root: self.root.to_transform(),
            jumps,
            stage: None,
            is_own: &|_| false,
        };
        match &self.home {
            Home::Stage(stage) => {
                let is_own = &|collider| stage.body_of(collider).is_some();
                self.wardrobe.follow(
                    stage.character(),
                    Stepped { stage: Some(stage), is_own, ..stepped },
                    take,
                )?
            }
            Home::Riding(it) => {
                let stage = self.others.first().and_then(|carrier| match &carrier.home {
                    Home::Stage(stage) => Some(&**stage),
                    Home::Riding(_) => None,
                });
                self.wardrobe.follow(it, Stepped { stage, ..stepped }, take)?
            }
        }
        self.spent += started.elapsed();
        take.step_us = self.spent.as_secs_f64() * 1e6 / (self.step - self.first_step) as f64;
        match &self.home {
            _ if self.step <= 0 => {}
            Home::Stage(stage) => {
                take.record(stage.character());
                take.record_props(stage);
            }
            Home::Riding(character) => take.record(&**character),
        }
        Ok(())
    }
}

/// Sets the detail, the profile and the release, and returns what the character is bound to.
fn prepare<Host>(character: &mut Character<Host>, shot: &Shot) -> Result<Arc<authoring::Binding>, Error> {
    character.set_detail(shot.scenario.detail.into());
    if let Some(profile) = &shot.profile {
        character.set_profile(profile, 0.0)?;
    }
    if shot.scenario.balance.is_some() {
        character.start_balancing()?;
    }
    if let Some(release) = shot.scenario.release {
        character.release();
        character.add_velocity(release.velocity);
    }
    Ok(Arc::clone(inside(character).binding))
}

/// A companion's root, on its carrier as that is drawn now.
fn seat(shot: &Shot, others: &[Player]) -> Result<Option<Rigid>, Error> {
    let (Some(seat), Some(Player { home: Home::Stage(carrier), pose, root, .. })) =
        (&shot.seat, others.first())
    else {
        return Ok(None);
    };
    let mut drawn = Drawn::default();
    authoring::draw_in_detail(carrier.character(), pose, &root.to_transform(), &mut drawn);
    Ok(Some(seat.on(&drawn)))
}
