//! The scenes that characters share, and their steps.
//!
//! A character's own state stays in its [`Simulation`], where the game can reach it. The scene has a copy in its place,
//! and the two are swapped for the length of the steps.

use crate::obstacle::{Mirror, Obstacles, Push};
use crate::{CharacterEvent, Physical, Simulation, Trouble};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_tasks::ComputeTaskPool;
use bevy_time::{Time, Virtual};
use tonus_core::scene::Character;
use tonus_core::{Error, Tuning};
use tonus_play::{Actor, ActorId, Happening, Other, World};

/// Characters that are worth a task.
const FOR_EACH_TASK: usize = 8;

/// The step and the gravity that a tuning was previewed with.
type Conditions = (f32, [f32; 3]);

/// Where a character is simulated.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Seat(Conditions, ActorId);

/// One for each of the conditions that characters have.
#[derive(Resource, Debug, Default)]
pub(crate) struct Worlds(Vec<(Conditions, World, Mirror)>);

type Characters<'w, 's> = Query<'w, 's, &'static mut Simulation, (With<Physical>, Without<Disabled>)>;
type Sleepers<'w, 's> = Query<'w, 's, &'static Simulation, (With<Physical>, With<Disabled>)>;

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

fn on_the_pool(count: usize, task: &(dyn Fn() + Sync)) {
    if let Some(pool) = ComputeTaskPool::try_get().filter(|_| count >= 2 * FOR_EACH_TASK) {
        pool.scope(|scope| {
            (0..(count / FOR_EACH_TASK).min(pool.thread_num())).for_each(|_| scope.spawn(async { task() }))
        });
    }
}

fn swap(conditions: Conditions, world: &mut World, characters: &mut Characters) {
    for (id, seated, actor) in world.all_mut() {
        if let Ok(mut simulation) = characters.get_mut(Entity::from_bits(actor.user()))
            && let Some(running) = simulation.running.as_mut().filter(|it| it.seat == Seat(conditions, id))
        {
            std::mem::swap(seated, &mut running.character);
        }
    }
}

pub(crate) fn step(
    mut worlds: ResMut<Worlds>,
    (mut characters, disabled): (Characters, Sleepers),
    obstacles: Obstacles,
    time: Res<Time<Virtual>>,
    (mut events, mut pushes, mut troubles): (
        MessageWriter<CharacterEvent>,
        MessageWriter<Push>,
        MessageWriter<Trouble>,
    ),
) -> Result {
    let known = obstacles.iter().filter_map(|it| Some(it.path.0.latest()?.0));
    let limit = known.fold(time.elapsed_secs_f64(), f64::min);
    for (conditions, world, mirror) in &mut worlds.0 {
        let mut gone = Vec::new();
        for (id, _, actor) in world.all_mut() {
            let (entity, seat) = (Entity::from_bits(actor.user()), Seat(*conditions, id));
            let is_own = |it: &Simulation| it.running.as_ref().is_some_and(|running| running.seat == seat);
            actor.set_absent(!characters.get(entity).is_ok_and(is_own));
            gone.extend((actor.is_absent() && !disabled.get(entity).is_ok_and(is_own)).then_some(id));
        }
        gone.into_iter().for_each(|id| drop(world.remove(id)));
        troubles
            .write_batch(mirror.update(world, &obstacles).into_iter().map(|it| Trouble::logged(None, it)));

        swap(*conditions, world, &mut characters);
        let stepped = world.step_until(limit, &on_the_pool);
        swap(*conditions, world, &mut characters);
        stepped?;
        pushes.write_batch(mirror.pushes(world));
        events.write_batch(world.happenings().iter().filter_map(|it| event_of(it, world, &characters)));
    }
    worlds.0.retain(|(_, world, _)| !world.actors().is_empty());
    Ok(())
}

fn event_of(happening: &Happening, world: &World, characters: &Characters) -> Option<CharacterEvent> {
    let entity_of = |other| world.user_of(other).map(Entity::from_bits);
    let character = entity_of(Other::Actor(happening.actor, 0))?;
    let bones = &characters.get(character).ok()?.running.as_ref()?.entities;
    let (obstacle, other_character) = match happening.other {
        Some(other @ Other::Thing(_)) => (entity_of(other), None),
        other => (None, other.and_then(entity_of)),
    };
    let bone = happening.bone.and_then(|bone| bones.get(bone).copied());
    Some(CharacterEvent { character, event: happening.event, bone, obstacle, other_character })
}
