//! Which of a rig's meshes are equipment, and the shape and mass that each starts with.

use crate::edit::fitting::Convex;
use crate::model::anatomy::{Bounds, Label, Role, Word, rounded};
use crate::model::block::tidy;
use crate::model::hull::shape_around;
use crate::model::meshes::{self, rest_vertices};
use crate::{Error, Library};
use glam::Vec3;
use itertools::Itertools;
use tonus_core::authoring::{Binding, Item, Ragdoll, Shape, TuningFile, rest_from_bones};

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

/// The bone that alone moves the meshes of this name.
pub fn rigid_bone(library: &Library, name: &str) -> Option<usize> {
    let meshes = library.rig.meshes.iter().filter(|mesh| mesh.name == name);
    let bones = meshes.flat_map(|mesh| (0..mesh.positions.len()).flat_map(|vertex| mesh.influences(vertex)));
    bones.filter(|(_, weight)| *weight > 0.01).map(|(bone, _)| bone).all_equal_value().ok()
}

/// Whether a mesh is named as a cape or the like.
fn is_named_as_cloth(name: &str) -> bool {
    Label::has_word(name, CLOTH)
}

pub(super) fn bind(ragdoll: &Ragdoll, library: &Library) -> Result<Binding, Error> {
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

pub(super) fn new_item(
    library: &Library,
    ragdoll: &Ragdoll,
    (name, bone): (&str, usize),
    shape: Shape,
) -> Item {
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

pub(super) fn of_mesh(library: &Library, ragdoll: &Ragdoll, name: &str, bone: usize) -> Item {
    let origin = Vec3::from(rest_from_bones(&library.rig.skeleton)[bone].translation);
    let points = rest_vertices(&library.rig, name).into_iter().map(|point| point - origin).collect_vec();
    new_item(library, ragdoll, (name, bone), shape_around(&points))
}
