//! A scene's entities as the skeleton that the editor read from the same file.

use crate::convert::to_tonus;
use bevy_animation::AnimationPlayer;
use bevy_asset::Assets;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::Mesh3d;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_transform::components::Transform;
use bevy_world_serialization::{WorldAsset, WorldAssetRoot, WorldInstance, WorldInstanceSpawner};
use std::collections::HashSet;
use tonus_core::Bone;

/// Every node of a scene, parents first.
#[derive(Debug, Default)]
pub(crate) struct Nodes {
    pub entities: Vec<Entity>,
    pub bones: Vec<Bone>,
    /// Those of the entities that have an `AnimationPlayer`.
    pub players: Vec<Entity>,
}

type Node = (&'static Name, &'static Transform, Has<AnimationPlayer>);

#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    roots: Query<'w, 's, (&'static WorldAssetRoot, Option<&'static WorldInstance>)>,
    nodes: Query<'w, 's, Node, Without<Mesh3d>>,
    children: Query<'w, 's, &'static Children>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    assets: Res<'w, Assets<WorldAsset>>,
    spawner: Res<'w, WorldInstanceSpawner>,
}

impl Scenes<'_, '_> {
    /// `Ok(None)` until the scene has been spawned.
    pub fn nodes(&self, character: Entity) -> Result<Option<Nodes>, &'static str> {
        let (root, instance) = self
            .roots
            .get(character)
            .map_err(|_| "it has no scene. Put `Physical` on the entity that has the `WorldAssetRoot`")?;
        let is_spawned = instance.is_some_and(|instance| self.spawner.instance_is_ready(**instance));
        let Some(WorldAsset { world: file }) = self.assets.get(&root.0).filter(|_| is_spawned) else {
            return Ok(None);
        };
        let tops = file.iter_entities().filter(|node| !node.contains::<ChildOf>()).map(|node| node.id());
        let mut rig = Nodes::default();
        self.add_children(&mut rig, file, &tops.collect::<Vec<_>>(), character, None);
        let skins = self.skins.iter_many(self.children.iter_descendants(character));
        name_as_the_editor(&mut rig, &skins.flat_map(|skin| skin.joints.iter().copied()).collect());
        Ok(Some(rig))
    }

    /// Walks the file's nodes beside their copies. The file has the rest pose, which a clip may have overwritten by
    /// now, and lacks whatever the game has hung on the bones.
    fn add_children(
        &self,
        rig: &mut Nodes,
        file: &World,
        nodes: &[Entity],
        copy: Entity,
        parent: Option<usize>,
    ) {
        let mut copies = self.children.get(copy).map(|children| children.to_vec()).unwrap_or_default();
        for &node in nodes {
            let Some((name, rest)) = file.get::<Name>(node).zip(file.get::<Transform>(node)) else {
                continue;
            };
            let is_copy = |&copy: &Entity| self.nodes.get(copy).is_ok_and(|(found, ..)| found == name);
            let Some(entity) = copies.iter().position(is_copy).map(|index| copies.remove(index)) else {
                continue;
            };
            let index = rig.bones.len();
            rig.entities.push(entity);
            rig.bones.push(Bone { name: name.to_string(), parent, rest: to_tonus(rest) });
            if self.nodes.get(entity).is_ok_and(|(.., has_player)| has_player) {
                rig.players.push(entity);
            }
            let below = file.get::<Children>(node).map(|children| &children[..]).unwrap_or_default();
            self.add_children(rig, file, below, entity, Some(index));
        }
    }
}

/// The editor calls an unnamed node `#INDEX` and a repeated name `NAME#2`. A joint keeps its name against a mesh or
/// a scene that has the same.
fn name_as_the_editor(rig: &mut Nodes, joints: &EntityHashSet) {
    for bone in &mut rig.bones {
        let unnamed = bone.name.strip_prefix("GltfNode").and_then(|index| index.parse::<usize>().ok());
        if let Some(index) = unnamed {
            bone.name = format!("#{index}");
        }
    }
    let declared: HashSet<String> = rig.bones.iter().map(|bone| bone.name.clone()).collect();
    let mut claimants: Vec<(&mut Bone, &Entity)> = rig.bones.iter_mut().zip(&rig.entities).collect();
    claimants.sort_by_key(|(bone, entity)| (!joints.contains(*entity), bone.parent.is_none()));
    let mut taken = HashSet::new();
    for (bone, _) in claimants {
        if !taken.insert(bone.name.clone()) {
            let mut numbered = (2..).map(|number| format!("{}#{number}", bone.name));
            let free = numbered.find(|name| !declared.contains(name) && taken.insert(name.clone()));
            bone.name = free.unwrap_or_default();
        }
    }
}
