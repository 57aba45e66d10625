//! Items from files of their own, and their place on a bone.

use super::finding::{bind, new_item};
use super::item;
use crate::model::anatomy::{Bounds, Part, Role, Side, role_of, rounded};
use crate::model::block::{Block, Nudge, map_lengths, nudged, tidy};
use crate::model::error::{invalid, unknown};
use crate::model::meshes::{self};
use crate::model::models;
use crate::model::names::free_name;
use crate::model::paths::absolute;
use crate::{Document, Error};
use glam::{Quat, Vec3};
use itertools::Itertools;
use std::path::Path;
use tonus_core::Transform;
use tonus_core::authoring::{Item, Rigid, Shape, rest_from_bones};

/// Of the rig's height: the lengths that a model is believed to have, and the one that it gets otherwise.
const BELIEVED_LENGTHS: [f32; 2] = [0.03, 1.4];
const USUAL_LENGTH: f32 = 0.55;

/// The bone that a new item goes on: the right hand's socket if it has one, or else that hand, or else the root.
pub fn usual_bone(document: &Document) -> String {
    let (ragdoll, library) = (&document.project.tuning.ragdoll, &document.library);
    let hand = ragdoll
        .bodies
        .iter()
        .position(|body| role_of(body) == Some(Role::Sided(Side::Right, Part::Hand)))
        .unwrap_or(0);
    let binding = bind(ragdoll, library).ok();
    let is_socket = |&bone: &usize| {
        library.roles[bone] == Some(Role::Prop)
            && binding.as_ref().and_then(|it| it.body_of(bone)) == Some(hand)
    };
    let socket = (0..library.roles.len()).find(is_socket).map(|bone| &library.rig.skeleton.names()[bone]);
    socket.unwrap_or(&ragdoll.bodies[hand].bone).clone()
}

/// Puts a file's model on a bone as a new item, and gives its name. A model that is far too large or small is resized.
pub fn add_file(document: &mut Document, file: &Path, bone: &str) -> Result<String, Error> {
    let (file, library, ragdoll) = (absolute(file), &document.library, &document.project.tuning.ragdoll);
    let hull = document.model(&file)?.hull(&models::Part::ALL)?;
    let length = Bounds::of(hull.corners().0).size().max_element() / ragdoll.height;
    let scale = if (BELIEVED_LENGTHS[0]..BELIEVED_LENGTHS[1]).contains(&length) {
        1.0
    } else {
        rounded(USUAL_LENGTH / length, 2)
    };
    let (bone, frame) = grasp(document, bone)?;
    let model = Transform { scale: [scale; 3], ..frame.to_transform() };
    let is_taken = |name: &str| {
        meshes::names(&library.rig).contains(name)
            || document.project.tuning.equipment.iter().any(|it| it.name == name)
    };
    let name = free_name(&file.file_stem().unwrap_or_default().to_string_lossy(), is_taken);
    let item =
        Item { model: Some(model), ..new_item(library, ragdoll, (&name, bone), placed(&hull, &model)) };
    document.project.tuning.equipment.push(item);
    document.project.equipment_files.insert(name.clone(), file);
    Ok(name)
}

/// A bone, and where a model's origin goes on it: along a socket's own axes, or else across the body's middle and forward.
fn grasp(Document { project, library }: &Document, name: &str) -> Result<(usize, Rigid), Error> {
    let skeleton = &library.rig.skeleton;
    let bone = skeleton.find(name).or_else(|| Role::from_name(name)?.find(&library.roles));
    let bone = bone.ok_or_else(|| unknown("bone or role", name, skeleton.names()))?;
    let frame = match project.tuning.ragdoll.body_on(&skeleton.names()[bone]) {
        Some(body) => {
            Rigid::new(Block::around(&body.shape).frame.position, Quat::from_rotation_arc(Vec3::Y, Vec3::Z))
        }
        None => Rigid::new(Vec3::ZERO, Rigid::of(&rest_from_bones(skeleton)[bone]).rotation),
    };
    Ok((bone, frame))
}

pub(super) fn placed(hull: &Shape, model: &Transform) -> Shape {
    nudged(
        &map_lengths(hull, |length| length * model.scale[0]).moved(&Rigid::from(model)),
        Nudge::Move(Vec3::ZERO),
    )
}

/// Moves an item from a file to another bone.
pub fn move_to(document: &mut Document, name: &str, bone: &str) -> Result<(), Error> {
    let ((bone, frame), skeleton) = (grasp(document, bone)?, &document.library.rig.skeleton);
    let item = item(&mut document.project.tuning, name)?;
    let reason = "it is a mesh of the rig, and stays on its bone. Move it in the rig's file";
    let scale = item.model.ok_or_else(|| invalid(format!("equipment \"{name}\""), reason))?.scale;
    (item.bone, item.rest) =
        (skeleton.names()[bone].clone(), tidy(rest_from_bones(skeleton)[bone].translation.into()));
    place(item, Transform { scale, ..frame.to_transform() });
    Ok(())
}

/// Gives an item from a file another place and size on its bone. Its shape and its second hand go along.
pub fn place(item: &mut Item, model: Transform) {
    let Some(earlier) = item.model.as_mut().map(|it| std::mem::replace(it, model)) else { return };
    let (back, growth) = (Rigid::from(&earlier).inverse(), model.scale[0] / earlier.scale[0]);
    item.shape = placed(&item.shape.moved(&back), &Transform { scale: [growth; 3], ..model });
    for point in item.second_hand.iter_mut().flat_map(|hand| &mut hand.point) {
        *point = tidy(Rigid::from(&model).point(back.point((*point).into()) * growth));
    }
}

/// What a gizmo holds of an item from a file: its origin, with the size of its shape.
pub fn handle(item: &Item) -> Option<Block> {
    let frame = Rigid::from(item.model.as_ref()?);
    Some(Block { frame, half: Block::around(&item.shape.moved(&frame.inverse())).half })
}

/// Takes a gizmo's change. It grows evenly.
pub fn nudge(item: &mut Item, nudge: Nudge) {
    let Some((block, model)) = handle(item).zip(item.model) else { return };
    let growth = if let Nudge::Grow(by) = nudge {
        (1.0 + by.element_sum() / block.half.max_element()).clamp(0.5, 2.0)
    } else {
        1.0
    };
    let Rigid { position, rotation } = block.nudged(nudge).frame;
    place(
        item,
        Transform {
            translation: tidy(position),
            rotation: rotation.into(),
            scale: [model.scale[0] * growth; 3],
        },
    );
}
