//! Makes a character once its scene and its tuning are there, and retunes it when the tuning changes.

use crate::convert::to_tonus;
use crate::keys::Clips;
use crate::path::place_of;
use crate::rig::{Nodes, Scenes};
use crate::simulation::Running;
use crate::worlds::Worlds;
use crate::{Physical, Simulation, TuningAsset};
use bevy_animation::AnimationClip;
use bevy_asset::{AssetEvent, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use std::sync::{Arc, Weak};
use tonus_core::{Bone, Error, Tuning};
use tonus_play::{Actor, Rig};

/// A rig, after what it was made from.
type Shared = (TuningAsset, Vec<Bone>, Weak<Rig>);

#[derive(SystemParam)]
pub(crate) struct Binder<'w, 's> {
    clips: Clips<'w, 's>,
    locals: Query<'w, 's, &'static Transform>,
    worlds: ResMut<'w, Worlds>,
    time: Res<'w, Time>,
    /// Those that are in use and have all their clips, for a crowd to share.
    rigs: Local<'s, Vec<Shared>>,
}

impl Binder<'_, '_> {
    /// With whether a clip is missing.
    fn rig(
        &mut self,
        asset: &TuningAsset,
        nodes: &Nodes,
        scale: [f32; 3],
    ) -> Result<(Arc<Rig>, bool), Error> {
        self.rigs.retain(|(.., rig)| rig.strong_count() > 0);
        let known =
            self.rigs.iter().filter(|(own, bones, _)| own.is_same_load(asset) && *bones == nodes.bones);
        if let Some(rig) = known.filter_map(|(.., rig)| rig.upgrade()).find(|rig| rig.scale() == scale) {
            return Ok((rig, false));
        }
        let tuning: &Tuning = asset.tuning();
        let clips = Vec::from_iter(
            tuning.layer_clips().filter_map(|it| self.clips.sample(it, &nodes.entities, &nodes.bones)),
        );
        let (rig, lacks_clips) = (
            Arc::new(Rig::new(tuning, &nodes.bones, scale, &clips)?),
            clips.len() < tuning.layer_clips().count(),
        );
        self.rigs.extend((!lacks_clips).then(|| (asset.clone(), nodes.bones.clone(), Arc::downgrade(&rig))));
        Ok((rig, lacks_clips))
    }

    /// Starts a character, or retunes it. It gives the rig, for its notes.
    fn offer(
        &mut self,
        (entity, place): (Entity, tonus_core::Transform),
        running: &mut Option<Box<Running>>,
        asset: &TuningAsset,
        nodes: Nodes,
    ) -> Result<Arc<Rig>, Error> {
        let actor = running.as_ref().and_then(|it| self.worlds.actor(it.seat));
        let (scale, time) =
            (actor.map_or(place.scale, |actor| actor.rig().scale()), self.time.elapsed_secs_f64());
        let (rig, lacks_clips) = self.rig(asset, &nodes, scale)?;
        if let Some(running) = running {
            self.worlds
                .actor(running.seat)
                .map(|actor| actor.retune(&mut running.character, Arc::clone(&rig)))
                .transpose()?;
            running.lacks_clips = lacks_clips;
            self.worlds.reseat(&mut running.seat, &mut running.character, time)?;
        } else {
            let Nodes { entities, bones, players } = nodes;
            let pose =
                entities.iter().zip(bones).map(|(&it, bone)| self.locals.get(it).map_or(bone.rest, to_tonus));
            let spawned = self
                .worlds
                .spawn(Actor::new(Arc::clone(&rig), &Vec::from_iter(pose), place, entity.to_bits())?, time)?;
            *running = spawned.map(|(seat, character)| {
                Box::new(Running { character, seat, entities, players, hidden: Vec::new(), lacks_clips })
            });
        }
        Ok(rig)
    }
}

pub(crate) fn bind(
    mut characters: Query<(Entity, &Physical, &mut Simulation)>,
    (tunings, mut loads): (Res<Assets<TuningAsset>>, MessageReader<AssetEvent<AnimationClip>>),
    (scenes, transforms): (Scenes, TransformHelper),
    mut binder: Binder,
) {
    let has_new_clips = loads.read().count() > 0;
    for (entity, physical, simulation) in &mut characters {
        let Simulation { running, offered, troubles, .. } = simulation.into_inner();
        // A scene that is replaced or loaded again has new entities.
        let is_replaced = |it: &Running| it.entities.first().is_none_or(|&top| !binder.locals.contains(top));
        running.take_if(|it| is_replaced(it) || binder.worlds.shown(it.seat).is_none());
        let Some(asset) = tunings.get(&physical.0) else { continue };
        let is_new = !offered.as_ref().is_some_and(|offered| offered.is_same_load(asset));
        if is_new {
            *offered = Some(asset.clone());
            troubles.forget();
        }
        if running.as_ref().is_some_and(|it| !(is_new || it.lacks_clips && has_new_clips)) {
            continue;
        }
        let nodes = scenes.nodes(entity).map_err(|trouble| troubles.note(trouble)).ok().flatten();
        let Some((nodes, place)) = nodes.zip(place_of(entity, &transforms)) else { continue };
        let file = physical.0.path().map_or("its tuning".into(), ToString::to_string);
        match binder.offer((entity, place), running, asset, nodes) {
            Ok(rig) => rig.notes().iter().for_each(|note| troubles.note(format_args!("{file}: {note}"))),
            Err(error) if running.is_some() => {
                troubles.note(format_args!("it keeps its old tuning. {file}: {error}"))
            }
            Err(error) => troubles.note(format_args!("{file}: {error}")),
        }
    }
}
