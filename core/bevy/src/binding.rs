//! Makes a character once its scene and its tuning are there, and retunes it when the tuning changes.

use crate::convert::{to_bevy, to_tonus, unscaled};
use crate::path::Path;
use crate::rig::{Rig, Scenes};
use crate::running::Running;
use crate::trouble::Troubles;
use crate::{Physical, Simulation, TuningAsset};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::components::Transform;
use tonus_core::{Error, MisfitKind, Skeleton, Tuning};

/// Bones that one message lists.
const MISFITS_SHOWN: usize = 3;

pub(crate) fn bind(
    mut characters: Query<(Entity, &Physical, &mut Simulation, &Path)>,
    tunings: Res<Assets<TuningAsset>>,
    scenes: Scenes,
    transforms: Query<&Transform>,
    time: Res<Time>,
) {
    for (entity, physical, simulation, path) in &mut characters {
        let Simulation { running, offered, troubles, .. } = simulation.into_inner();
        // A scene that is replaced or loaded again has new entities.
        running.take_if(|running| running.entities.first().is_none_or(|&top| !transforms.contains(top)));
        let Some(asset) = tunings.get(&physical.0) else { continue };
        let is_new = !offered.as_ref().is_some_and(|offered| offered.is_same_load(asset));
        if is_new {
            *offered = Some(asset.clone());
            troubles.forget();
        }
        let (tuning, file) =
            (asset.tuning(), || physical.0.path().map_or("its tuning".into(), ToString::to_string));
        match running {
            Some(running) if is_new => {
                let retuned = running.character.retune(tuning);
                troubles.note_error(
                    retuned.map_err(|error| format!("it keeps its old tuning. {}: {error}", file())),
                );
            }
            Some(_) => {}
            None => {
                let rig = scenes.rig(entity).map_err(|trouble| troubles.note(trouble)).ok().flatten();
                let Some((rig, (_, place))) = rig.zip(path.places.latest()) else { continue };
                let keys = |bone| transforms.get(bone).ok().map(to_tonus);
                let started = stand_up(&rig, tuning, place.scale).and_then(|skeleton| {
                    let started = Running::new(tuning, &skeleton, rig, place, keys, time.elapsed_secs_f64())?;
                    note_misfits(tuning, &skeleton, &file(), troubles);
                    Ok(Box::new(started))
                });
                let refuse =
                    |error| troubles.note(format_args!("{}: {}", file(), explain(&error, place.scale)));
                *running = started.map_err(refuse).ok();
            }
        }
    }
}

/// The skeleton at the entity's scale, turned as it was in the editor. The file may hold that turn already, as one
/// that Tonus wrote does, and Bevy's loader may have added half a turn; the rest pose tells.
fn stand_up(rig: &Rig, tuning: &Tuning, scale: Vec3) -> Result<Skeleton, Error> {
    let skeleton = Skeleton::new(rig.bones.iter().cloned())?;
    let half_turn = Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    let in_editor = unscaled(&to_bevy(&tuning.placement()));
    let candidates = [in_editor, Transform::IDENTITY, in_editor * half_turn, half_turn]
        .map(|placement| skeleton.clone().with_placement(to_tonus(&placement.with_scale(scale))));
    let degrees_off = |skeleton: &Skeleton| {
        let misfits = tuning.misfits(skeleton).into_iter();
        misfits
            .map(|it| if let MisfitKind::Direction { degrees } = it.kind { degrees } else { 0.0 })
            .sum::<f32>()
    };
    Ok(candidates.into_iter().min_by(|a, b| degrees_off(a).total_cmp(&degrees_off(b))).unwrap_or(skeleton))
}

fn explain(error: &Error, scale: Vec3) -> String {
    match error {
        Error::WrongSize { ratio, .. } => format!(
            "the scene is {ratio:.3} times the size at which it was tuned. Give the entity a scale of {:.5}",
            scale.y / ratio
        ),
        other => other.to_string(),
    }
}

fn note_misfits(tuning: &Tuning, skeleton: &Skeleton, file: &str, troubles: &mut Troubles) {
    let misfits = tuning.misfits(skeleton);
    if !misfits.is_empty() {
        let shown: Vec<String> = misfits.iter().take(MISFITS_SHOWN).map(ToString::to_string).collect();
        troubles.note(format_args!(
            "{file}: the scene differs from the rig that was tuned, so the shapes will not fit it: {} ({} in all). \
             Check the entity's scale, or export the tuning again",
            shown.join("; "),
            misfits.len()
        ));
    }
}
