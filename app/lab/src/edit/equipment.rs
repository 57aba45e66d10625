//! Finds a rig's equipment, adds more from files, and keeps all of it fitted.

mod listing;

pub use listing::{Listed, MeshKind, list, make};

use super::fitting::{Convex, ShapeKind};
use super::references::remove_item;
use crate::model::anatomy::{Bounds, Label, Part, Role, Side, Word, role_of, rounded};
use crate::model::block::{Block, Nudge, map_lengths, nudged, tidy};
use crate::model::error::{invalid, unknown};
use crate::model::hull::shape_around;
use crate::model::meshes::{self, MeshSettings, rest_vertices};
use crate::model::models;
use crate::model::names::free_name;
use crate::model::paths::absolute;
use crate::{Document, Error, Library, Project};
use glam::{Quat, Vec3};
use itertools::Itertools;
use std::path::Path;
use std::sync::Arc;
use tonus_core::Transform;
use tonus_core::authoring::{Binding, Item, Ragdoll, Rigid, Shape, TuningFile, rest_from_bones};

/// What meshes are called that hang as cloth, and that are part of a face or a body however far they stand out.
const CLOTH: &str = "cape cloak mantle skirt coat robe scarf cloth flag banner tabard マント スカート";
const FLESH: &str = "hair ponytail beard moustache eye eyes brow brows eyebrow eyebrows lash lashes teeth tongue face head ear ears nose horn horns tail wing wings 髪";
/// What those are called that are worn or carried, however closely they fit.
const GEAR: &str = "helmet helm hat crown mask backpack pack bag quiver axe bow crossbow spear staff wand knife dagger mace hammer club baton rifle pistol torch";
/// Of the rig's height: a mesh that lies this near to its body's skin nearly all over is part of that body.
const CLOSE: f32 = 0.02;
const MOSTLY: f32 = 0.9;
/// Kilograms to a square metre of an item's outline at size 1, which suits a sword and a wooden shield alike.
const AREA_WEIGHT: f32 = 8.0;
/// The least and the most of the character's mass that an item is guessed to have.
const MASS_SHARES: [f32; 2] = [0.001, 0.015];
/// Of the rig's height: the lengths that a model is believed to have, and the one that it gets otherwise.
const BELIEVED_LENGTHS: [f32; 2] = [0.03, 1.4];
const USUAL_LENGTH: f32 = 0.55;

/// The bone that alone moves the meshes of this name.
pub fn rigid_bone(library: &Library, name: &str) -> Option<usize> {
    let meshes = library.rig.meshes.iter().filter(|mesh| mesh.name == name);
    let bones = meshes.flat_map(|mesh| (0..mesh.positions.len()).flat_map(|vertex| mesh.influences(vertex)));
    bones.filter(|(_, weight)| *weight > 0.01).map(|(bone, _)| bone).all_equal_value().ok()
}

/// Whether a mesh is named as a cape or the like.
pub fn is_named_as_cloth(name: &str) -> bool {
    Label::has_word(name, CLOTH)
}

fn bind(ragdoll: &Ragdoll, library: &Library) -> Result<Binding, Error> {
    Ok(Binding::new(&TuningFile::new(ragdoll.clone()).validated()?, &library.rig.skeleton)?)
}

/// The rig's rigid meshes, but for those that are cloth or part of the body.
pub(crate) fn find(library: &Library, ragdoll: &Ragdoll) -> Result<Vec<Item>, Error> {
    let (rig, binding) = (&library.rig, bind(ragdoll, library)?);
    let rigid: Vec<(&str, usize)> =
        meshes::names(rig).filter_map(|name| Some((name, rigid_bone(library, name)?))).collect();
    let (rest, mut skins) = (rest_from_bones(&rig.skeleton), vec![Vec::new(); ragdoll.bodies.len()]);
    for mesh in rig.meshes.iter().filter(|mesh| rigid.iter().all(|(name, _)| *name != mesh.name)) {
        for (vertex, point) in mesh.skinned_positions(&rest).into_iter().enumerate() {
            if let Some(body) = mesh.influences(vertex).next().and_then(|(bone, _)| binding.body_of(bone)) {
                skins[body].push(point - Vec3::from(ragdoll.bodies[body].rest));
            }
        }
    }
    let is_equipment = |&(name, bone): &(&str, usize)| {
        let Some(body) = binding.body_of(bone).filter(|_| !name.is_empty() && !is_named_as_cloth(name))
        else {
            return false;
        };
        let mut sockets = std::iter::successors(Some(bone), |&it| rig.skeleton.parents()[it])
            .take_while(|&it| it != binding.bodies[body].bone);
        if Label::of(name).word == Some(Word::Prop)
            || Label::has_word(name, GEAR)
            || sockets.any(|it| library.roles[it] == Some(Role::Prop))
        {
            return true;
        }
        // On a figure of rigid parts, a mesh is the body unless it outgrows the shape that was fitted to those.
        let own = &ragdoll.bodies[body];
        // Elsewhere it is judged by the skin, because the shape may have been fitted around it.
        let (shape, reach) = match skins[body].is_empty() {
            true => (own.shape.clone(), binding.bodies[body].reach),
            false => (shape_around(&skins[body]), CLOSE * ragdoll.height),
        };
        let (solid, points) = (Convex::new(&shape), rest_vertices(rig, name));
        let is_close = |point: &&Vec3| {
            solid.as_ref().is_some_and(|it| it.distance_to_point(**point - Vec3::from(own.rest)) < reach)
        };
        !Label::has_word(name, FLESH)
            && (points.iter().filter(is_close).count() as f32) < MOSTLY * points.len() as f32
    };
    let items =
        rigid.into_iter().filter(is_equipment).map(|(name, bone)| of_mesh(library, ragdoll, name, bone));
    Ok(items.take(u8::MAX.into()).collect())
}

fn new_item(library: &Library, ragdoll: &Ragdoll, (name, bone): (&str, usize), shape: Shape) -> Item {
    let whole: f32 = ragdoll.bodies.iter().map(|body| body.mass).sum();
    let (extent, volume) =
        (Bounds::of(shape.corners().0).size(), Convex::new(&shape).map_or(0.0, |it| it.volume()));
    // That of a flat thing of this length and volume, a tenth as thick as it is wide.
    let area = (10.0 * volume * extent.length()).sqrt();
    let mass = (AREA_WEIGHT * ragdoll.size() * area).clamp(MASS_SHARES[0] * whole, MASS_SHARES[1] * whole);
    Item {
        name: name.to_owned(),
        bone: library.rig.skeleton.names()[bone].clone(),
        rest: tidy(rest_from_bones(&library.rig.skeleton)[bone].translation.into()),
        shape,
        mass: rounded(mass, 2),
        stowed: false,
        drops_on_death: false,
        drops_at: None,
        second_hand: None,
        model: None,
    }
}

fn of_mesh(library: &Library, ragdoll: &Ragdoll, name: &str, bone: usize) -> Item {
    let origin = Vec3::from(rest_from_bones(&library.rig.skeleton)[bone].translation);
    let points = rest_vertices(&library.rig, name).into_iter().map(|point| point - origin).collect_vec();
    new_item(library, ragdoll, (name, bone), shape_around(&points))
}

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

fn placed(hull: &Shape, model: &Transform) -> Shape {
    nudged(
        &map_lengths(hull, |length| length * model.scale[0]).moved(&Rigid::from(model)),
        Nudge::Move(Vec3::ZERO),
    )
}

pub fn item<'a>(tuning: &'a mut TuningFile, name: &str) -> Result<&'a mut Item, tonus_core::Error> {
    let place = tuning.equipment.iter().position(|item| item.name == name);
    let place = place.ok_or_else(|| unknown("item", name, tuning.equipment.iter().map(|item| &item.name)))?;
    Ok(&mut tuning.equipment[place])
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
