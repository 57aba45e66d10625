//! What Bevy's animation has made of a character in this frame, and the clips that its layers play.

use crate::convert::to_tonus;
use crate::path::place_of;
use crate::worlds::Worlds;
use crate::{ClipNames, CollisionGroups, Physical, Simulation};
use bevy_animation::animation_curves::AnimatedField;
use bevy_animation::graph::{AnimationGraph, AnimationGraphHandle, AnimationNodeIndex, AnimationNodeType};
use bevy_animation::{AnimationClip, AnimationPlayer, AnimationTargetId, animated_field};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use tonus_play::{Playing, SampledClip};

#[derive(SystemParam)]
pub(crate) struct Clips<'w, 's> {
    players: Query<'w, 's, (&'static AnimationPlayer, &'static AnimationGraphHandle)>,
    targets: Query<'w, 's, &'static AnimationTargetId>,
    graphs: Res<'w, Assets<AnimationGraph>>,
    clips: Res<'w, Assets<AnimationClip>>,
    names: Res<'w, ClipNames>,
}

/// The product of the weights on the way from `from` down to a node, summed over all such ways.
fn weight_under(graph: &AnimationGraph, from: AnimationNodeIndex, node: AnimationNodeIndex) -> f32 {
    let below = if from == node {
        1.0
    } else {
        graph.graph.neighbors(from).map(|child| weight_under(graph, child, node)).sum()
    };
    graph.get(from).map_or(0.0, |it| it.weight * below)
}

impl Clips<'_, '_> {
    /// The heaviest first.
    fn playing(&self, players: &[Entity]) -> impl Iterator<Item = Playing> {
        let mut all = Vec::new();
        for (player, graph) in self.players.iter_many(players) {
            all.extend(player.playing_animations().filter_map(|(&node, active)| {
                let graph = self.graphs.get(&graph.0)?;
                let AnimationNodeType::Clip(clip) = &graph.get(node)?.node_type else { return None };
                let weight = active.weight() * weight_under(graph, graph.root, node);
                let speed = if active.is_paused() || active.is_finished() { 0.0 } else { active.speed() };
                let name = self.names.get(clip).filter(|_| weight > 0.0)?;
                Some((weight, Playing { name, seconds: active.seek_time(), speed }))
            }));
        }
        all.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.name.cmp(&b.1.name)));
        all.into_iter().map(|it| it.1)
    }

    /// Of the loaded clips of that name, the one that moves most of these bones.
    pub fn sample(&self, name: &str, entities: &[Entity], bones: &[tonus_core::Bone]) -> Option<SampledClip> {
        let targets = Vec::from_iter(entities.iter().map(|&bone| self.targets.get(bone).ok().copied()));
        let moved = |clip: &AnimationClip| {
            targets.iter().flatten().filter(|it| clip.curves_for_target(**it).is_some()).count()
        };
        let named = self.clips.iter().filter(|(id, _)| self.names.get(*id).is_some_and(|it| *it == *name));
        let clip = named.map(|it| it.1).filter(|clip| moved(clip) > 0).max_by_key(|clip| moved(clip))?;
        Some(SampledClip::of(name, clip.duration(), bones, |time, pose| {
            for (bone, target) in
                pose.iter_mut().zip(&targets).filter_map(|(bone, target)| Some((bone, (*target)?)))
            {
                let moved = clip.sample_clamped(animated_field!(Transform::translation), target, time);
                let turned = clip.sample_clamped(animated_field!(Transform::rotation), target, time);
                let sized = clip.sample_clamped(animated_field!(Transform::scale), target, time);
                bone.translation = moved.map_or(bone.translation, Into::into);
                bone.rotation = turned.map_or(bone.rotation, Into::into);
                bone.scale = sized.map_or(bone.scale, Into::into);
            }
        }))
    }
}

pub(crate) fn read(
    characters: Query<(Entity, &Simulation, Option<&CollisionGroups>), With<Physical>>,
    (locals, transforms): (Query<&Transform>, TransformHelper),
    clips: Clips,
    mut worlds: ResMut<Worlds>,
    time: Res<Time>,
) -> Result {
    for (entity, simulation, groups) in &characters {
        let Some(running) = &simulation.running else { continue };
        let Some((actor, place)) = worlds.actor(running.seat).zip(place_of(entity, &transforms)) else {
            continue;
        };
        let bones = running.entities.iter().zip(running.character.skeleton().rest_pose());
        actor.set_pose(bones.map(|(&bone, rest)| locals.get(bone).map_or(*rest, to_tonus)))?;
        actor.set_clips(clips.playing(&running.players));
        actor.set_collision_layers(groups.map(|it| it.0).unwrap_or_default());
        actor.set_place(place);
        actor.record(time.elapsed_secs_f64());
    }
    Ok(())
}
