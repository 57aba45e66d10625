//! Hides the meshes that the editor hides, and the equipment that is not carried.

use crate::{Physical, Simulation};
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;

/// It touches a node only as that changes, so the game may hide others itself.
pub(crate) fn show(mut characters: Query<&mut Simulation, With<Physical>>, mut commands: Commands) {
    for mut simulation in &mut characters {
        let Some(running) = simulation.running.as_deref_mut() else { continue };
        let character = &running.character;
        let stowed =
            character.equipment().filter(|it| !it.is_carried && it.model.is_none()).map(|it| it.name);
        let names = stowed.chain(character.tuning().hidden_meshes());
        let hidden: Vec<usize> = names.filter_map(|name| character.skeleton().find(name)).collect();
        for (these, those, visibility) in [
            (&hidden, &running.hidden, Visibility::Hidden),
            (&running.hidden, &hidden, Visibility::Inherited),
        ] {
            for &bone in these.iter().filter(|bone| !those.contains(bone)) {
                commands.entity(running.entities[bone]).try_insert(visibility);
            }
        }
        running.hidden = hidden;
    }
}
