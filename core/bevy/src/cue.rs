//! How actions reach their characters.

use crate::convert::{to_bevy, to_tonus, unscaled};
use crate::path::Path;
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
    mut characters: Query<(&mut Simulation, &mut Path, &mut Transform), With<Physical>>,
) {
    for cue in cues.read() {
        // Its character may have been despawned since.
        let Ok((mut simulation, ..)) = characters.get_mut(cue.character) else { continue };
        if simulation.running.is_none() && simulation.waiting.len() >= MOST_WAITING {
            simulation.waiting.pop_front();
        }
        simulation.waiting.push_back(cue.action.clone());
    }
    for (simulation, mut path, mut transform) in &mut characters {
        let Simulation { running: Some(running), waiting, troubles, .. } = simulation.into_inner() else {
            continue;
        };
        for action in waiting.drain(..) {
            let jumps = matches!(action, Action::GetUp { .. } | Action::Teleported);
            match action.perform(running) {
                Ok(Some(target)) => move_to(&target, &mut transform, &mut path),
                Ok(None) => {}
                Err(error) => troubles.note(error),
            }
            if jumps {
                path.places.cut();
            }
        }
    }
}

/// Lets staggers and falls move a [`Physical`] entity's transform. Without it the character walks back to its entity.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Displaceable;

pub(crate) fn displace(
    mut characters: Query<(&mut Simulation, &mut Path, &mut Transform), With<Displaceable>>,
) {
    for (mut simulation, mut path, mut transform) in &mut characters {
        let Some(displacement) = simulation.character_mut().and_then(|it| it.take_displacement()) else {
            continue;
        };
        let moved = |place: &Transform| to_bevy(&displacement.apply(to_tonus(place)));
        let Some(target) = path.places.latest().map(|(_, place)| moved(place)) else { continue };
        move_to(&target, &mut transform, &mut path);
        // The steps that are yet to be taken read these too.
        path.places.earlier_mut().for_each(|place| *place = moved(place));
    }
}

/// Puts an entity at a place in the world, whatever its parent, and keeps its scale.
fn move_to(target: &Transform, transform: &mut Transform, path: &mut Path) {
    let Some((time, &place)) = path.places.latest() else { return };
    let target = unscaled(target).with_scale(place.scale);
    let parent = GlobalTransform::from(place.compute_affine() * transform.compute_affine().inverse());
    *transform = GlobalTransform::from(target).reparented_to(&parent).with_scale(transform.scale);
    *path.places.record(time) = target;
}
