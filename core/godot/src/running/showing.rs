//! Giving Godot what the steps have made: the root's place, the bones, and all that follows them.

use super::hitboxes::Hitboxes;
use super::meshes::{Changing, Outlines};
use super::{Running, Settings};
use crate::convert::{letters, quaternion, rigid, to_godot, to_tonus, vector};
use godot::classes::Node3D;
use godot::prelude::*;
use std::sync::Arc;
use tonus_core::Transform;
use tonus_core::scene::Character;
use tonus_play::{Actor, Rig};

/// What is made again when the tuning, the equipment or the node's settings change.
pub(super) struct Dressing {
    made_for: (Arc<Rig>, Vec<bool>, u32, bool),
    pub hitboxes: Hitboxes,
    outlines: Option<Outlines>,
}

impl Running {
    /// Moves the body, or else the model, so that the skeleton is at `place`.
    pub(super) fn move_to(&mut self, place: &Transform) {
        let model = || self.skeleton.get_owner().and_then(|it| it.try_cast::<Node3D>().ok());
        let mut moved = self.body().or_else(model).unwrap_or_else(|| self.skeleton.clone().upcast());
        let (by, whole) = (
            rigid(to_godot(place)) * rigid(self.skeleton.get_global_transform()).affine_inverse(),
            moved.get_global_transform(),
        );
        // Rounding must not add up to a scale.
        moved.set_global_transform(to_godot(&Transform {
            scale: to_tonus(whole).scale,
            ..to_tonus(by * whole)
        }));
    }

    /// Returns how far behaviours have moved the body.
    pub fn show(&mut self, settings: &Settings) -> Option<Vector3> {
        let hub = std::rc::Rc::clone(&self.hub);
        let mut hub = hub.borrow_mut();
        hub.step();
        let time = hub.world.shown_time();
        let (character, actor) = hub.world.get_mut(self.id)?;
        let start = actor.place();
        let place = (settings.root_motion && self.body().is_some())
            .then(|| actor.take_displacement(character))
            .flatten();
        place.iter().for_each(|place| self.move_to(place));

        let drawn_at = to_tonus(self.skeleton.get_global_transform_interpolated());
        for ((bone, local), keyed) in (0..).zip(actor.shown(time, &drawn_at)).zip(actor.pose()) {
            if local.translation != keyed.translation {
                self.skeleton.set_bone_pose_position(bone, vector(local.translation));
            }
            if local.rotation != keyed.rotation {
                self.skeleton.set_bone_pose_rotation(bone, quaternion(local.rotation));
            }
            if local.scale != keyed.scale {
                self.skeleton.set_bone_pose_scale(bone, vector(local.scale));
            }
        }
        self.dress(character, actor, settings);
        let place_of = |bone| to_godot(&actor.shown_bone(time, bone).unwrap_or_default());
        if let Some(Dressing { hitboxes, outlines, .. }) = &mut self.dressing {
            if !character.is_asleep() || self.stirred + 1.0 > time {
                hitboxes.follow(place_of);
                outlines.iter_mut().for_each(|it| it.follow(place_of));
            }
            self.stirred = if character.is_asleep() { self.stirred } else { time };
        }
        for (index, mesh) in &mut self.cloths {
            mesh.show_cloth(
                &actor.rig().cloths()[*index],
                actor.shown_cloth(time, *index).map(vector).collect(),
            );
        }
        place.map(|place| vector(place.translation) - vector(start.translation))
    }

    fn dress(&mut self, character: &Character, actor: &Actor, settings: &Settings) {
        let (rig, carried) = (actor.rig(), || character.equipment().map(|item| item.is_carried));
        let is_current = |(own, items, layer, shapes): &(Arc<Rig>, Vec<bool>, u32, bool)| {
            Arc::ptr_eq(own, rig)
                && items.iter().copied().eq(carried())
                && (*layer, *shapes) == (settings.bone_layer, settings.show_shapes)
        };
        if self.dressing.as_ref().is_some_and(|it| is_current(&it.made_for)) {
            return;
        }
        let solids = Vec::from_iter(character.solids().map(|(bone, solid)| (rig.to_engine(bone), solid)));
        let space = self.skeleton.get_world_3d().map_or(Rid::Invalid, |world| world.get_space());
        (self.dressing, self.stirred) = (None, f64::INFINITY);
        self.dressing = Some(Dressing {
            made_for: (Arc::clone(rig), carried().collect(), settings.bone_layer, settings.show_shapes),
            hitboxes: Hitboxes::new(&solids, space, settings.bone_layer, self.node.instance_id()),
            outlines: settings.show_shapes.then(|| Outlines::new(&self.node, &solids)),
        });
        self.show_meshes(character);
    }

    /// It touches a mesh only as that changes, so the game may hide others itself.
    fn show_meshes(&mut self, character: &Character) {
        let stowed =
            character.equipment().filter(|it| !it.is_carried && it.model.is_none()).map(|it| it.name);
        let names = Vec::from_iter(stowed.chain(character.tuning().hidden_meshes()).map(letters));
        let model = self.skeleton.get_owner().unwrap_or_else(|| self.skeleton.clone().upcast());
        let meshes = model.find_children_ex("*").type_("MeshInstance3D").owned(false).done();
        let hidden =
            meshes.iter_shared().filter(|mesh| names.contains(&letters(&mesh.get_name().to_string())));
        self.hide(hidden.filter_map(|mesh| mesh.try_cast().ok()).collect());
    }

    pub(super) fn hide(&mut self, hidden: Vec<Gd<Node3D>>) {
        self.hidden.retain(Gd::is_instance_valid);
        for (these, those, is_visible) in [(&hidden, &self.hidden, false), (&self.hidden, &hidden, true)] {
            these
                .iter()
                .filter(|mesh| !those.contains(mesh))
                .for_each(|mesh| mesh.clone().set_visible(is_visible));
        }
        self.hidden = hidden;
    }

    pub(super) fn make_cloths(&mut self, rig: &Rig) {
        self.cloths.clear();
        let own = rig.cloths().iter().enumerate().filter(|(_, cloth)| cloth.mesh().is_none());
        self.cloths.extend(own.map(|(index, cloth)| (index, Changing::of_cloth(&self.node, cloth))));
    }
}
