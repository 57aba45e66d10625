//! Finds a rig's equipment, adds more from files, and keeps all of it fitted.

mod finding;
mod listing;
mod placing;

pub(crate) use finding::find;
pub use finding::rigid_bone;
pub use listing::{Listed, MeshKind, list, make};
pub use placing::{add_file, handle, move_to, nudge, place, usual_bone};

use super::fitting::ShapeKind;
use super::references::remove_item;
use crate::model::anatomy::{Part, Role, role_of, rounded};
use crate::model::block::{Block, tidy};
use crate::model::error::{invalid, unknown};
use crate::model::meshes::{self, MeshSettings};
use crate::model::models;
use crate::{Document, Error, Library, Project};
use finding::of_mesh;
use glam::{Quat, Vec3};
use itertools::Itertools;
use placing::placed;
use std::sync::Arc;
use tonus_core::Transform;
use tonus_core::authoring::{Item, Rigid, Shape, TuningFile, rest_from_bones};

/// Makes a rigid mesh of the rig an item. One that is an item already stays as it is.
pub fn add_mesh(document: &mut Document, name: &str) -> Result<(), Error> {
    let (library, tuning) = (&document.library, &mut document.project.tuning);
    if !meshes::names(&library.rig).contains(name) {
        return Err(unknown("mesh", name, meshes::names(&library.rig)).into());
    }
    let reason = "several bones move it, and equipment is rigid. Skin it to one bone";
    let bone = rigid_bone(library, name).ok_or_else(|| invalid(format!("mesh \"{name}\""), reason))?;
    if tuning.equipment.iter().all(|item| item.name != name) {
        let stowed = library.meshes.get(name).is_some_and(|it| it.hidden);
        tuning.equipment.push(Item { stowed, ..of_mesh(library, &tuning.ragdoll, name, bone) });
        super::cloth::remove_of_mesh(tuning, name);
        set_mesh(document, name, |settings| settings.hidden = false);
    }
    Ok(())
}

/// The hand opposite the one that carries an item, if a hand does.
pub fn other_hand(Document { project, library }: &Document, item: &Item) -> Option<String> {
    let (skeleton, ragdoll) = (&library.rig.skeleton, &project.tuning.ragdoll);
    let mut above = std::iter::successors(skeleton.find(&item.bone), |&bone| skeleton.parents()[bone]);
    let own = above.find_map(|bone| ragdoll.body_on(&skeleton.names()[bone])).and_then(role_of)?;
    let is_hand = |role| matches!(role, Role::Sided(_, Part::Hand));
    let is_other = |role| role != own && is_hand(role) && is_hand(own);
    ragdoll.bodies.iter().find(|body| role_of(body).is_some_and(is_other)).map(|body| body.bone.clone())
}

/// Where a second hand starts on an item: a little way from the first toward its middle.
pub fn usual_hold(item: &Item) -> [f32; 3] {
    tidy(0.3 * Block::around(&item.shape).frame.position)
}

pub fn item<'a>(tuning: &'a mut TuningFile, name: &str) -> Result<&'a mut Item, tonus_core::Error> {
    let place = tuning.equipment.iter().position(|item| item.name == name);
    let place = place.ok_or_else(|| unknown("item", name, tuning.equipment.iter().map(|item| &item.name)))?;
    Ok(&mut tuning.equipment[place])
}

/// Fits a shape of another kind to an item.
pub fn reshape(document: &mut Document, name: &str, kind: ShapeKind) -> Result<(), Error> {
    let own = item(&mut document.project.tuning, name)?.clone();
    let hull = match (own.model, document.project.equipment_files.get(name)) {
        (Some(model), Some(file)) => placed(&document.model(file)?.hull(&models::Part::ALL)?, &model),
        _ => rigid_bone(&document.library, name).map_or(own.shape, |bone| {
            of_mesh(&document.library, &document.project.tuning.ragdoll, name, bone).shape
        }),
    };
    item(&mut document.project.tuning, name)?.shape = of_kind(&hull, kind);
    Ok(())
}

/// A hull's own block lies along the axes of rest space, so the others are fitted along its length.
fn of_kind(hull: &Shape, kind: ShapeKind) -> Shape {
    let corners = hull.corners().0;
    let ways = corners.iter().array_combinations().map(|[a, b]| b - a);
    let along =
        ways.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default().normalize_or(Vec3::Y);
    let axes = Rigid::new(Vec3::ZERO, Quat::from_rotation_arc(Vec3::Y, along));
    if kind == ShapeKind::of(hull) {
        hull.clone()
    } else {
        kind.like(&hull.moved(&axes.inverse())).moved(&axes)
    }
}

/// Changes what the user has said of a mesh. After a change to `unfitted`, the ragdoll must be fitted again.
pub fn set_mesh(document: &mut Document, name: &str, change: impl FnOnce(&mut MeshSettings)) {
    let meshes = &mut document.project.meshes;
    change(meshes.entry(name.to_owned()).or_default());
    meshes.retain(|_, settings| *settings != MeshSettings::default());
    if document.library.meshes != *meshes {
        Arc::make_mut(&mut document.library).meshes = meshes.clone();
    }
}

/// Shows or hides a mesh of the rig or an item. A character starts without an item that is hidden.
pub fn show(document: &mut Document, name: &str, is_shown: bool) -> Result<(), Error> {
    let Document { project, library } = document;
    match project.tuning.equipment.iter_mut().find(|item| item.name == name) {
        Some(item) => item.stowed = !is_shown,
        None if meshes::names(&library.rig).contains(name) => {
            set_mesh(document, name, |it| it.hidden = !is_shown)
        }
        None => {
            let items = project.equipment_files.keys().map(String::as_str);
            return Err(unknown("mesh or item", name, meshes::names(&library.rig).chain(items)).into());
        }
    }
    Ok(())
}

/// The names of the items that a character starts with.
pub fn carried(tuning: &TuningFile) -> Vec<String> {
    tuning.equipment.iter().filter(|item| !item.stowed).map(|item| item.name.clone()).collect()
}

/// Makes a character start with a set.
pub fn start_with(tuning: &mut TuningFile, set: &str) -> Result<(), tonus_core::Error> {
    let sets = &tuning.equipment_sets;
    let names = sets.get(set).ok_or_else(|| unknown("equipment set", set, sets.keys()))?;
    tuning.equipment.iter_mut().for_each(|item| item.stowed = !names.contains(&item.name));
    Ok(())
}

/// Fits the equipment to a rig that has changed, and is `growth` times as tall. It gives a sentence for each item that
/// has lost its mesh or its bone.
pub(crate) fn refit(project: &mut Project, library: &Library, growth: f32) -> Vec<String> {
    let (skeleton, mut gone, mut notes) = (&library.rig.skeleton, Vec::new(), Vec::new());
    let TuningFile { equipment, ragdoll, .. } = &mut project.tuning;
    for item in equipment {
        let name = item.name.clone();
        item.mass = if growth == 1.0 { item.mass } else { rounded(item.mass * growth.powi(3), 4) };
        if let Some(model) = item.model {
            let bone = skeleton.find(&item.bone).unwrap_or_else(|| {
                notes.push(format!(
                    "The equipment \"{name}\" has lost its bone, and is on {}.",
                    ragdoll.bodies[0].bone
                ));
                skeleton.find(&ragdoll.bodies[0].bone).unwrap_or(0)
            });
            (item.bone, item.rest) =
                (skeleton.names()[bone].clone(), tidy(rest_from_bones(skeleton)[bone].translation.into()));
            if growth != 1.0 {
                let (translation, scale) =
                    (model.translation.map(|it| it * growth), model.scale.map(|it| it * growth));
                place(item, Transform { translation, scale, ..model });
            }
        } else if let Some(bone) = rigid_bone(library, &name) {
            let fitted = of_mesh(library, ragdoll, &name, bone);
            (item.bone, item.rest, item.shape) =
                (fitted.bone, fitted.rest, of_kind(&fitted.shape, ShapeKind::of(&item.shape)));
            item.second_hand
                .iter_mut()
                .flat_map(|hand| &mut hand.point)
                .flatten()
                .for_each(|metres| *metres *= growth);
        } else {
            notes.push(format!("The rig has no rigid mesh \"{name}\" any more, so that equipment is gone."));
            gone.push(name);
        }
    }
    gone.iter().for_each(|name| remove_item(project, name));
    notes
}

/// Fits each item whose own file has changed since `earlier`.
pub(super) fn follow_files(document: &mut Document, earlier: &Document) {
    for (name, file) in &earlier.project.equipment_files {
        let (before, now) = (earlier.library.models.known(file), document.model(file));
        let has_changed = now.is_ok_and(|now| before.is_none_or(|before| !Arc::ptr_eq(&before, &now)));
        if let Some(kind) = item(&mut document.project.tuning, name)
            .ok()
            .map(|it| ShapeKind::of(&it.shape))
            .filter(|_| has_changed)
        {
            // It has just been read.
            reshape(document, name, kind).ok();
        }
    }
}
