//! A character as it is seen: without its hidden meshes, with what it carries, and with its own cape in motion.

use super::things::{HELD, prop};
use super::{Layer, Moment};
use glam::Affine3A;
use std::collections::{BTreeMap, BTreeSet};
use tonus_core::authoring::{Rigid, file};
use tonus_lab::model::cloth::Wrap;
use tonus_lab::model::meshes::{Use, rest_vertices};
use tonus_lab::take::{CharacterKind, Frame, Take};
use tonus_render::{Ghost, PosedModel, Scene};

/// The rig's meshes for which `is_hidden` holds.
fn meshes_where(take: &Take, is_hidden: impl Fn(Use) -> bool) -> BTreeSet<usize> {
    take.shot
        .library
        .mesh_uses(file(&take.shot.tuning))
        .into_iter()
        .enumerate()
        .filter(|(_, it)| is_hidden(*it))
        .map(|(mesh, _)| mesh)
        .collect()
}

/// Per cloth, how its mesh lies on it.
pub(super) type Wraps = Vec<Option<Wrap>>;

impl Moment<'_> {
    /// A character's rig in a pose.
    pub(super) fn figure(&self, take: &Take, world_from_bones: Vec<Affine3A>) -> PosedModel {
        let is_stowed = |item| take.carried(self.time).all(|it| it != item);
        PosedModel {
            // A crowd with faces of its own could not be drawn together.
            morphs: if take.shot.kind == CharacterKind::Crowd { Vec::new() } else { take.morphs(self.time) },
            hidden: meshes_where(take, |it| {
                it == Use::Hidden || matches!(it, Use::Item(item) if is_stowed(item))
            }),
            ..PosedModel::new(self.drawable.made.of(&take.shot.library.source.rig), world_from_bones)
        }
    }

    /// Where the cloths of the character at this place put the vertices of its meshes.
    pub(super) fn draped(
        &self,
        character: usize,
        take: &Take,
        frame: &Frame,
    ) -> BTreeMap<usize, Vec<[f32; 3]>> {
        let (rig, mut moved) = (&take.shot.library.source.rig, BTreeMap::new());
        let wraps = self.drawable.wraps[character].get_or_init(|| {
            let at_rest = |name| Vec::from_iter(rest_vertices(rig, name).into_iter().map(Into::into));
            take.cloths(frame).map(|(cloth, _)| Some(cloth.wrap(&at_rest(cloth.mesh()?)))).collect()
        });
        for ((cloth, points), wrap) in take.cloths(frame).zip(wraps) {
            let meshes =
                || rig.meshes.iter().enumerate().filter(|(_, mesh)| cloth.mesh() == Some(&mesh.name));
            let skinned = meshes().flat_map(|(_, mesh)| mesh.skinned_positions(frame.detail().bones));
            let mut vertices: Vec<[f32; 3]> = skinned.map(Into::into).collect();
            if wrap.as_ref().is_some_and(|wrap| wrap.deform(points, &mut vertices).is_ok()) {
                moved.extend(
                    meshes().map(|(place, mesh)| (place, vertices.drain(..mesh.positions.len()).collect())),
                );
            }
        }
        moved
    }

    /// An item by itself. One whose file is missing has no model.
    pub(super) fn item(&self, take: &Take, item: usize, frame: &Rigid) -> Option<PosedModel> {
        let Some(model) = take.equipment()[item].model else {
            let hidden = meshes_where(take, |it| it != Use::Item(item));
            return Some(PosedModel { hidden, ..self.figure(take, take.bones_around(item, frame)) });
        };
        let meshes = take.shot.item_models.get(item)?.as_ref()?;
        Some(self.drawable.made.placed(meshes, meshes.matrix(&(*frame * Rigid::from(&model)))))
    }

    /// The items that are carried and are not meshes of their rigs.
    pub(super) fn add_equipment(&self, layer: Layer, scene: &mut Scene) {
        for (take, frame) in self.characters() {
            for item in take.carried(self.time).filter(|&item| take.equipment()[item].model.is_some()) {
                let at = take.item_frame(item, layer.bones(frame));
                match self.item(take, item, &at) {
                    Some(posed) if layer == Layer::Ghost => {
                        scene.ghosts.push(Ghost { posed, color: self.drawable.model.ghost_color })
                    }
                    Some(posed) => scene.characters.push(posed.into()),
                    None => scene.primitives.push(prop(take.equipment()[item].shape.clone(), at, HELD)),
                }
            }
        }
    }
}
