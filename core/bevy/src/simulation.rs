//! The components of a physical character, and its frame.

use crate::convert::{to_bevy, to_tonus};
use crate::obstacle::Obstacles;
use crate::path::Path;
use crate::running::{Playing, Running};
use crate::trouble::Troubles;
use crate::{Action, ClipNames, Obstacle, Trouble, TuningAsset};
use bevy_animation::AnimationPlayer;
use bevy_animation::graph::{AnimationGraph, AnimationGraphHandle, AnimationNodeType};
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use std::collections::VecDeque;
use tonus_core::Event;
use tonus_core::private_world::Character;

/// Makes the scene of this entity's `WorldAssetRoot` physical. The entity's transform is the character's root, and
/// must scale the scene to the size at which it was tuned.
///
/// Another handle retunes the character as it moves. Removing the component gives the bones back to their clips.
#[derive(Component, Debug, Clone, Default, PartialEq, Eq)]
#[require(Transform, Simulation, Path)]
pub struct Physical(pub Handle<TuningAsset>);

/// The state of a [`Physical`] entity, which comes and goes with that component.
#[derive(Component, Debug, Default)]
pub struct Simulation {
    pub(crate) running: Option<Box<Running>>,
    /// The last tuning that it was given, whether or not that fitted.
    pub(crate) offered: Option<TuningAsset>,
    /// Cues that came before it was running.
    pub(crate) waiting: VecDeque<Action>,
    pub(crate) troubles: Troubles,
}

impl Simulation {
    /// The runtime's character, for `is_limp`, `is_face_up` and the like. `None` until the scene and the tuning have
    /// loaded.
    pub fn character(&self) -> Option<&Character> {
        Some(&self.running.as_ref()?.character)
    }

    /// The same, for what no [`Action`] does: props, impulses and balance. Leave stepping to the plug-in.
    pub fn character_mut(&mut self) -> Option<&mut Character> {
        Some(&mut self.running.as_mut()?.character)
    }

    /// The entity of the bone that the editor calls `name`.
    pub fn bone(&self, name: &str) -> Option<Entity> {
        let running = self.running.as_ref()?;
        running.entities.get(running.character.skeleton().find(name)?).copied()
    }
}

/// Something that happened to a character in a step.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The entity that is [`Physical`].
    pub character: Entity,
    /// What happened. A contact comes again on every step that it lasts.
    pub event: Event,
    /// For a contact or a step, the bone that touched.
    pub bone: Option<Entity>,
    /// For a contact, the [`Obstacle`] that it touched.
    pub obstacle: Option<Entity>,
}

/// A clip overwrites only what it keys. Anything else would keep its drawn pose, and come back as a keyframe.
pub(crate) fn restore(
    characters: Query<(Entity, &Simulation, Has<Physical>)>,
    mut transforms: Query<&mut Transform>,
    mut commands: Commands,
) {
    for (entity, simulation, is_physical) in &characters {
        if let Some(running) = &simulation.running
            && let Some((_, keys)) = running.keys.latest()
        {
            pose(running.entities.iter().copied().zip(keys.pose.iter().map(to_bevy)), &mut transforms);
        }
        if !is_physical {
            commands.entity(entity).try_remove::<Simulation>();
        }
    }
}

pub(crate) fn step(
    mut characters: Query<(Entity, &mut Simulation, &Path), With<Physical>>,
    obstacles: Obstacles,
    mut events: MessageWriter<CharacterEvent>,
) {
    let known_until =
        obstacles.iter().map(|(_, _, path, _)| path.known_until()).fold(f64::INFINITY, f64::min);
    for (character, simulation, path) in &mut characters {
        let Simulation { running: Some(running), troubles, .. } = simulation.into_inner() else { continue };
        while let Some(end) = running.next_step(known_until.min(path.known_until())) {
            running.mirror.update(&mut running.character, &obstacles, end, troubles);
            troubles.note_error(running.step(end, path));
            events.write_batch(running.character.events().iter().map(|&event| {
                let contact = if let Event::Contact(contact) = event { Some(contact) } else { None };
                let stepped = if let Event::Stepped { bone } = event { Some(bone) } else { None };
                let bone = contact
                    .map(|it| it.bone)
                    .or(stepped)
                    .and_then(|bone| running.entities.get(bone).copied());
                let touched = contact.and_then(|contact| running.character.obstacle_of(&contact));
                let obstacle = touched.and_then(|handle| running.mirror.entity_of(handle));
                CharacterEvent { character, event, bone, obstacle }
            }));
        }
    }
}

pub(crate) fn read_keys(
    mut characters: Query<&mut Simulation, With<Physical>>,
    transforms: Query<&Transform>,
    players: Query<(&AnimationPlayer, &AnimationGraphHandle)>,
    graphs: Res<Assets<AnimationGraph>>,
    names: Res<ClipNames>,
    time: Res<Time>,
) {
    for mut simulation in &mut characters {
        let Some(running) = simulation.running.as_deref_mut() else { continue };
        let keys = running.keys.record(time.elapsed_secs_f64());
        keys.time = time.elapsed_secs_f64();
        let bones = running.entities.iter().zip(running.character.skeleton().rest_pose());
        keys.pose.clear();
        keys.pose.extend(bones.map(|(&bone, rest)| transforms.get(bone).map_or(*rest, to_tonus)));
        keys.clips.clear();
        for (player, graph) in players.iter_many(&running.players) {
            keys.clips.extend(player.playing_animations().filter_map(|(&node, active)| {
                let node = graphs.get(&graph.0)?.get(node)?;
                let AnimationNodeType::Clip(clip) = &node.node_type else { return None };
                let weight = active.weight() * node.weight;
                let speed = if active.is_paused() || active.is_finished() { 0.0 } else { active.speed() };
                let name = names.get(clip).filter(|_| weight > 0.0)?;
                Some(Playing { name, seconds: active.seek_time(), speed, weight })
            }));
        }
        keys.clips.sort_by(|a, b| b.weight.total_cmp(&a.weight).then_with(|| a.name.cmp(&b.name)));
    }
}

pub(crate) fn draw(
    mut characters: Query<(&mut Simulation, &Path), With<Physical>>,
    mut transforms: Query<&mut Transform>,
    time: Res<Time>,
    ticks: Res<Time<Fixed>>,
) {
    for (mut simulation, path) in &mut characters {
        if let Some((running, (_, place))) = simulation.running.as_mut().zip(path.places.latest()) {
            running.advance(time.delta_secs_f64(), ticks.timestep().as_secs_f64());
            pose(running.shown(place), &mut transforms);
        }
    }
}

fn pose(bones: impl Iterator<Item = (Entity, Transform)>, transforms: &mut Query<&mut Transform>) {
    for (bone, local) in bones {
        if let Ok(mut transform) = transforms.get_mut(bone) {
            transform.set_if_neq(local);
        }
    }
}

pub(crate) fn report(
    mut characters: Query<(NameOrEntity, &mut Simulation)>,
    mut troubles: MessageWriter<Trouble>,
) {
    for (who, mut simulation) in &mut characters {
        for message in simulation.troubles.take_unsaid() {
            troubles.write(Trouble::logged(Some(who.entity), format!("character {who}: {message}")));
        }
    }
}

type Needless = (With<Path>, Without<Physical>, Without<Obstacle>);

pub(crate) fn remove_needless_paths(paths: Query<Entity, Needless>, mut commands: Commands) {
    for entity in &paths {
        commands.entity(entity).try_remove::<Path>();
    }
}
