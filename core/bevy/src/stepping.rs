//! A fixed tick: the steps of every scene.
//!
//! A character's own state stays in its [`Simulation`], where the game can reach it. The scene has a copy in its place,
//! and the two are swapped for the length of the steps.

use crate::obstacle::{Obstacles, Push};
use crate::path::{Paths, place_of, record};
use crate::worlds::{Conditions, Seat, Worlds};
use crate::{CharacterEvent, Physical, Simulation, Trouble};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_tasks::ComputeTaskPool;
use bevy_time::{Time, Virtual};
use bevy_transform::helper::TransformHelper;
use tonus_play::{Happening, Other, World};

/// Characters that are worth a task.
const FOR_EACH_TASK: usize = 8;

type Characters<'w, 's> = Query<'w, 's, &'static mut Simulation, (With<Physical>, Without<Disabled>)>;
type Sleepers<'w, 's> = Query<'w, 's, &'static Simulation, (With<Physical>, With<Disabled>)>;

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

pub(crate) fn record_tick(
    time: Res<Time>,
    paths: Paths,
    characters: Query<(Entity, &Simulation)>,
    mut worlds: ResMut<Worlds>,
    transforms: TransformHelper,
) {
    record(&time, paths, &transforms, true);
    for (entity, simulation) in &characters {
        let actor = simulation.running.as_ref().and_then(|running| worlds.actor(running.seat));
        if let Some((actor, place)) = actor.zip(place_of(entity, &transforms)) {
            actor.record_tick(time.elapsed_secs_f64(), place);
        }
    }
}
