//! Taking the steps that are due.

use super::{Happening, World};
use crate::history::SAME_INSTANT;
use crate::path::KEPT;
use std::sync::{Mutex, PoisonError};
use tonus_core::scene::ThingHandle;
use tonus_core::{Error, Event};

/// Seconds that one frame may ask for. Beyond this the physics slows down, where catching up would make the next frame
/// longer still.
const LONGEST_FRAME: f32 = 0.1;

/// A game's job system. It calls the task on up to so many threads, and returns when they all have. Each call works
/// until nothing is left, so the bits are the same however many there are.
pub type Jobs<'a> = &'a dyn Fn(usize, &(dyn Fn() + Sync));

/// The [`Jobs`] of a game that has none.
pub fn on_this_thread(_: usize, _: &(dyn Fn() + Sync)) {}

/// Works on every item, and gives an error if any did.
fn share_out<T>(
    jobs: Jobs,
    count: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (items, outcome) = (Mutex::new(items), Mutex::new(Ok(())));
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let task = || {
        for error in std::iter::from_fn(next).filter_map(|item| work(item).err()) {
            *outcome.lock().unwrap_or_else(PoisonError::into_inner) = Err(error);
        }
    };
    if count > 1 {
        jobs(count, &task);
    }
    task();
    outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
}

impl World {
    /// A whole frame of any length, for a game that has set every pose and place of its end.
    ///
    /// # Errors
    /// If a character does not fit its actor.
    pub fn advance(&mut self, seconds: f32, jobs: Jobs) -> Result<(), Error> {
        let seconds = f64::from(seconds.clamp(0.0, LONGEST_FRAME.max(self.step_seconds())));
        self.play(self.ledger.now + seconds, jobs)?;
        self.show(self.ledger.now, 0.0);
        Ok(())
    }

    /// Exactly one step, toward the poses and places that are set. Its end is shown.
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn step(&mut self, jobs: Jobs) -> Result<(), Error> {
        self.show_share(1.0);
        self.play(self.ledger.stepped + f64::from(self.step_seconds()), jobs)?;
        self.show_share(1.0);
        Ok(())
    }

    /// Shows the instant that is `share` of the way through the last step.
    pub fn show_share(&mut self, share: f32) {
        let left = (1.0 - share.clamp(0.0, 1.0)) * self.step_seconds();
        self.ledger.playhead.time = self.ledger.stepped - f64::from(left);
        self.ledger.shown_at = self.ledger.now;
    }

    fn play(&mut self, time: f64, jobs: Jobs) -> Result<(), Error> {
        self.ledger.now = time;
        self.actors.iter_mut().for_each(|actor| actor.record(time));
        self.step_until(time, jobs)
    }

    /// Takes the steps that end by `limit`, as far as every actor's records reach.
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn step_until(&mut self, limit: f64, jobs: Jobs) -> Result<(), Error> {
        self.happenings.clear();
        self.ledger.things.begin_frame(limit);
        let away_until = limit - f64::from(self.step_seconds());
        self.actors.iter_mut().for_each(|actor| actor.rejoin(away_until));
        // One actor of which nothing is heard must not hold up the rest.
        let known = self.actors.iter().map(crate::Actor::known_until).fold(limit, f64::min);
        let until = known.max(limit - KEPT / 2.0);
        self.ledger.stepped = self.ledger.stepped.max(until - KEPT);
        while self.ledger.stepped + f64::from(self.step_seconds()) <= until + SAME_INSTANT {
            self.take_step(jobs)?;
        }
        // A step's length is rounded differently by each clock, and the differences must not add up.
        if (until - self.ledger.stepped).abs() < SAME_INSTANT {
            self.ledger.stepped = until;
        }
        Ok(())
    }

    /// Moves the picture on to the frame at `time`. `tick` is the most by which the steps may have had to wait for the
    /// game's fixed ticks.
    pub fn show(&mut self, time: f64, tick: f64) {
        let (burst, ledger) = (tick + f64::from(self.step_seconds()), &mut self.ledger);
        ledger.playhead.advance((time - ledger.shown_at).max(0.0), ledger.stepped, burst);
        (ledger.now, ledger.shown_at) = (time, time);
    }

    fn take_step(&mut self, jobs: Jobs) -> Result<(), Error> {
        let Self { scene, actors, ledger, .. } = self;
        let (start, end) = (ledger.stepped, ledger.stepped + f64::from(scene.step_seconds()));
        ledger.stepped = end;
        ledger.things.before_step(scene, start, end)?;
        for (character, actor) in scene.characters_mut().iter_mut().zip(&*actors) {
            character.set_collision_layers(actor.collision_layers());
        }
        scene.step(|characters, view| {
            let count = actors.iter().filter(|actor| actor.is_due(end)).count();
            let due = characters.iter_mut().zip(&mut *actors).filter(|(_, actor)| actor.is_due(end));
            share_out(jobs, count, due, |(character, actor)| actor.step(character, view, end))
        })?;
        let is_dressed = |actor: &crate::Actor| actor.is_due(end) && !actor.rig().cloths().is_empty();
        let count = actors.iter().filter(|actor| is_dressed(actor)).count();
        share_out(jobs, count, actors.iter_mut().filter(|actor| is_dressed(actor)), |actor| {
            let (own, things) = (actor.collision_layers(), &ledger.things);
            let layers = |thing: ThingHandle| things.layers(things.id_of(thing)?);
            actor.step_cloths(scene, ledger.up.into(), &|thing| {
                layers(thing).is_some_and(|it| it.collide(own))
            })
        })?;
        ledger.things.after_step(scene);

        let shown = ledger.playhead.time.max(end - KEPT);
        for place in 0..self.actors.len() {
            if self.actors[place].is_due(end) {
                self.note_events(place);
                self.actors[place].finish_step(end, shown);
            }
        }
        Ok(())
    }

    fn note_events(&mut self, place: usize) {
        let character = &self.scene.characters()[place];
        for &event in character.events() {
            let (bone, target) = match event {
                Event::Contact(contact) => (Some(contact.bone), self.scene.target_of(&contact)),
                Event::Stepped { bone } | Event::LostGrip { bone } => (Some(bone), None),
                Event::Dropped(it) => (character.equipment().nth(it.item).map(|item| item.bone), None),
                _ => (None, None),
            };
            let bone = bone.map(|bone| self.actors[place].rig().to_engine(bone));
            let other = target.and_then(|target| self.other(target));
            self.happenings.push(Happening { actor: self.ledger.ids[place], event, bone, other });
        }
    }
}
