//! The components of a physical character, and its frame.

use crate::convert::to_bevy;
use crate::trouble::Troubles;
use crate::worlds::{Seat, Worlds};
use crate::{Action, Trouble, TuningAsset};
use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use std::collections::VecDeque;
use tonus_core::Event;
use tonus_core::scene::Character;

/// Makes the scene of this entity's `WorldAssetRoot` physical. The entity's transform is the character's root, and
/// must scale the scene to the size at which it was tuned.
///
/// Another handle retunes the character as it moves. Removing the component gives the bones back to their clips.
#[derive(Component, Debug, Clone, Default, PartialEq, Eq)]
#[require(Transform, Simulation)]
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

/// A character whose scene and tuning have loaded.
#[derive(Debug)]
pub(crate) struct Running {
    pub character: Character,
    pub seat: Seat,
    /// One per bone.
    pub entities: Vec<Entity>,
    pub players: Vec<Entity>,
    /// The bones that have been made invisible, each with a mesh that is hidden or put away.
    pub hidden: Vec<usize>,
    /// Whether its layers wait for a clip to load.
    pub lacks_clips: bool,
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
    /// The bone that touched, stepped, dropped something or lost its grip.
    pub bone: Option<Entity>,
    /// For a contact, the [`Obstacle`](crate::Obstacle) that it touched, if it was one.
    pub obstacle: Option<Entity>,
    /// For a contact, the character that it touched, if it was one.
    pub other_character: Option<Entity>,
}

/// A clip overwrites only what it keys. Anything else would keep its drawn pose, and come back as a keyframe.
pub(crate) fn restore(
    characters: Query<(Entity, &Simulation, Has<Physical>)>,
    mut transforms: Query<&mut Transform>,
    worlds: Res<Worlds>,
    mut commands: Commands,
) {
    for (entity, simulation, is_physical) in &characters {
        if let Some(running) = &simulation.running
            && let Some((actor, _)) = worlds.shown(running.seat)
        {
            pose(&running.entities, actor.pose(), &mut transforms);
        }
        if !is_physical {
            commands.entity(entity).try_remove::<Simulation>();
        }
    }
}

pub(crate) fn draw(
    characters: Query<&Simulation, With<Physical>>,
    mut transforms: Query<&mut Transform>,
    mut worlds: ResMut<Worlds>,
    (time, ticks): (Res<Time>, Res<Time<Fixed>>),
) {
    worlds.show(time.elapsed_secs_f64(), ticks.timestep().as_secs_f64());
    for running in characters.iter().flat_map(|it| &it.running) {
        if let Some((actor, time)) = worlds.shown(running.seat) {
            pose(&running.entities, actor.shown(time, &actor.place()), &mut transforms);
        }
    }
}

fn pose(
    bones: &[Entity],
    locals: impl Iterator<Item = tonus_core::Transform>,
    transforms: &mut Query<&mut Transform>,
) {
    for (&bone, local) in bones.iter().zip(locals) {
        if let Ok(mut transform) = transforms.get_mut(bone) {
            transform.set_if_neq(to_bevy(&local));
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
