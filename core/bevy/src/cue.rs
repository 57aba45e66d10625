//! How actions reach their characters.

use crate::convert::{to_bevy, unscaled};
use crate::worlds::Worlds;
use crate::{Action, Physical, Simulation};
use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

/// Cues that are kept for a character that is still loading. Older ones are dropped.
const MOST_WAITING: usize = 64;

/// An [`Action`] for a character. Cues take effect in order, before its next step; they wait for one that is
/// still loading.
#[derive(Message, Debug, Clone, PartialEq)]
pub struct Cue {
    /// The entity that is [`Physical`].
    pub character: Entity,
    /// What it is to do.
    pub action: Action,
}

impl Action {
    /// The message that gives it to a character.
    pub fn to(self, character: Entity) -> Cue {
        Cue { character, action: self }
    }
}

pub(crate) fn obey(
    mut cues: MessageReader<Cue>,
    mut characters: Query<(&mut Simulation, &mut Transform), With<Physical>>,
    mut worlds: ResMut<Worlds>,
) {
    for cue in cues.read() {
        // Its character may have been despawned since.
        let Ok((mut simulation, ..)) = characters.get_mut(cue.character) else { continue };
        if simulation.running.is_none() && simulation.waiting.len() >= MOST_WAITING {
            simulation.waiting.pop_front();
        }
        simulation.waiting.push_back(cue.action.clone());
    }
    for (simulation, mut transform) in &mut characters {
        let Simulation { running: Some(running), waiting, troubles, .. } = simulation.into_inner() else {
            continue;
        };
        let Some(actor) = worlds.actor(running.seat) else { continue };
        for action in waiting.drain(..) {
            let place = to_bevy(&actor.place());
            match action.perform(&mut running.character, actor) {
                Ok(Some(target)) => move_to(&target, &place, &mut transform),
                Ok(None) => {}
                Err(error) => troubles.note(error),
            }
        }
    }
}

/// Lets staggers and falls move a [`Physical`] entity's transform. Without it the character walks back to its entity.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Displaceable;

pub(crate) fn displace(
    mut characters: Query<(&mut Simulation, &mut Transform), With<Displaceable>>,
    mut worlds: ResMut<Worlds>,
) {
    for (mut simulation, mut transform) in &mut characters {
        let Some(running) = simulation.running.as_deref_mut() else { continue };
        let Some(actor) = worlds.actor(running.seat) else { continue };
        let place = to_bevy(&actor.place());
        if let Some(target) = actor.take_displacement(&mut running.character) {
            move_to(&to_bevy(&target), &place, &mut transform);
        }
    }
}

/// Takes an entity from its `place` in the world to another, whatever its parent, and keeps its scale.
fn move_to(target: &Transform, place: &Transform, transform: &mut Transform) {
    let parent = GlobalTransform::from(place.compute_affine() * transform.compute_affine().inverse());
    let target = GlobalTransform::from(unscaled(target).with_scale(place.scale));
    *transform = target.reparented_to(&parent).with_scale(transform.scale);
}
