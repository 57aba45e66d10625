//! A mesh for each cloth of each character.

use crate::convert::to_bevy;
use crate::worlds::Worlds;
use crate::{Physical, Simulation};
use bevy_asset::{Assets, RenderAssetUsages};
use bevy_camera::visibility::NoFrustumCulling;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_mesh::{Indices, Mesh, Mesh3d, PrimitiveTopology};
use std::sync::{Arc, Weak};
use tonus_play::Rig;

/// A child of a [`Physical`] entity, whose `Mesh3d` is one of its cloths. Give it a material that draws both sides. It is
/// made again when the tuning changes. A cloth that moves a mesh of the rig has none, and that mesh stays skinned.
#[derive(Component, Debug, Clone)]
pub struct ClothMesh {
    /// What the animator called it.
    pub name: String,
    /// sRGB.
    pub color: [u8; 3],
    rig: Weak<Rig>,
    index: usize,
}

pub(crate) fn show(
    characters: Query<(Entity, &Simulation), With<Physical>>,
    cloths: Query<(Entity, &ClothMesh, &Mesh3d, &ChildOf)>,
    worlds: Res<Worlds>,
    meshes: Option<ResMut<Assets<Mesh>>>,
    mut commands: Commands,
) {
    let Some(mut meshes) = meshes else { return };
    let (shown, mut dressed) =
        (|it: &Simulation| worlds.shown(it.running.as_ref()?.seat), EntityHashSet::new());
    for (entity, cloth, mesh, &ChildOf(wearer)) in &cloths {
        let own = characters.get(wearer).ok().and_then(|it| shown(it.1));
        let Some((actor, time)) = own.filter(|it| Arc::as_ptr(it.0.rig()) == cloth.rig.as_ptr()) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        dressed.insert(wearer);
        let wearer_from_world = to_bevy(&actor.place()).compute_affine().inverse();
        let points =
            actor.shown_cloth(time, cloth.index).map(|it| wearer_from_world.transform_point3(it.into()));
        let points = Vec::from_iter(points);
        if let Some(mut mesh) = meshes.get_mut(mesh).filter(|_| !points.is_empty()) {
            mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, points);
            mesh.compute_area_weighted_normals();
        }
    }
    for (wearer, simulation) in characters.iter().filter(|it| !dressed.contains(&it.0)) {
        let Some(rig) = shown(simulation).map(|it| it.0.rig()) else { continue };
        for (index, cloth) in rig.cloths().iter().enumerate().filter(|it| it.1.mesh().is_none()) {
            let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![[0.0; 3]; cloth.uvs().len()])
                .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![[0.0, 1.0, 0.0]; cloth.uvs().len()])
                .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, cloth.uvs().to_vec())
                .with_inserted_indices(Indices::U32(cloth.triangles().as_flattened().to_vec()));
            let own = ClothMesh {
                name: cloth.name().into(),
                color: cloth.color(),
                rig: Arc::downgrade(rig),
                index,
            };
            commands.spawn((own, Mesh3d(meshes.add(mesh)), NoFrustumCulling, ChildOf(wearer)));
        }
    }
}
