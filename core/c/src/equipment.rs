//! What a character carries and holds on to.

use crate::convention::positive_or;
use crate::error::TonusResult;
use crate::events::TonusTarget;
use crate::handles::{TonusCharacter, TonusName, TonusShape};
use crate::math::{TonusTransform, TonusVec3};
use crate::pointers::{Growing, fill, nth, read_struct, write_struct};
use tonus_core::Grip;
use tonus_play::{ActorId, Other};

/// One item of a character's equipment.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusItem {
    pub size: u32,
    /// Unless it `hasModel`, this is also the name of its mesh in the rig.
    pub name: TonusName,
    pub bone: u32,
    pub mass: f32,
    /// Show its mesh only while this holds.
    pub carried: bool,
    /// Whether it is from a file of its own, which goes at `model` in its bone's frame without scale.
    pub has_model: bool,
    pub model: TonusTransform,
    /// Its shape is the convex hull of so many points, grown by `radius`.
    pub point_count: u32,
    pub radius: f32,
}

impl Growing for TonusItem {}

/// A body that holds on to something.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusGripDef {
    pub size: u32,
    pub bone: u32,
    /// Where the body holds on, and the point that it is drawn to. Both are in the world, as things stand now.
    pub point: TonusVec3,
    pub to: TonusVec3,
    /// A thing, or a character and its bone. With neither, it holds a fixed place.
    pub target: TonusTarget,
    /// The newtons that break it. With 0, nothing does.
    pub breaks_at: f32,
    /// Whether the two are also kept from turning against each other.
    pub rigid: bool,
}

impl Growing for TonusGripDef {}

/// One of the `itemCount` items that its tuning has, whether or not it is carried.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_GetItem(
    character: TonusCharacter,
    index: u32,
    item: *mut TonusItem,
) -> TonusResult {
    character.with(|it| {
        let own = nth("item", it.character.equipment(), index)?;
        let (points, radius) = own.solid().outline();
        let found = TonusItem {
            size: 0,
            name: TonusName::of(own.name),
            bone: it.actor.rig().to_engine(own.bone) as u32,
            mass: own.mass,
            carried: own.is_carried,
            has_model: own.model.is_some(),
            model: it.convention.transform_out(&own.model.unwrap_or_default()),
            point_count: points.len() as u32,
            radius: it.convention.length_out(radius),
        };
        write_struct("item", item, &found)
    })
}

/// The points of an item's shape in its bone's frame without scale, for the loose body that it becomes when dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_GetItemPoints(
    character: TonusCharacter,
    index: u32,
    points: *mut TonusVec3,
    count: u32,
) -> TonusResult {
    character.with(|it| {
        let (own, _) = nth("item", it.character.equipment(), index)?.solid().outline();
        fill(("points", points, count), own.len(), own.iter().map(|&point| it.convention.vector_out(point)))
    })
}

/// Makes it carry one of the tuning's sets, and nothing else of its equipment.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_Equip(character: TonusCharacter, set: TonusName) -> TonusResult {
    character.with(|it| Ok(it.character.equip(&set.text()?)?))
}

/// Lets an item fall. A TONUS_EVENT_KIND_DROPPED follows.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_DropItem(character: TonusCharacter, item: TonusName) -> TonusResult {
    character.with(|it| Ok(it.character.drop_item(&item.text()?)?))
}

/// Puts a prop of the game's own on a bone. Its solid `shape` is in that bone's frame without scale.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_Attach(
    character: TonusCharacter,
    bone: u32,
    shape: TonusShape,
    mass: f32,
) -> TonusResult {
    character.scene.with(|hosted| {
        character.scene.owns("shape", shape.scene)?;
        let refusal = || TonusResult::InvalidValue.because("a prop needs a box, a capsule or a hull");
        let solid = hosted.shapes.get(shape.id)?.1.clone().ok_or_else(refusal)?;
        let it = hosted.subject(character)?;
        Ok(it.character.attach(it.bone(bone)?, &solid, mass)?)
    })
}

/// Removes every such prop from a bone.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_Detach(character: TonusCharacter, bone: u32) -> TonusResult {
    character.with(|it| it.bone(bone).map(|bone| it.character.detach(bone)))
}

/// Holds on, until it is told to let go or a TONUS_EVENT_KIND_LOST_GRIP comes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_Grip(
    character: TonusCharacter,
    def: *const TonusGripDef,
) -> TonusResult {
    character.scene.with(|hosted| {
        let (def, convention) = (read_struct("def", def)?, hosted.convention);
        let grip =
            Grip::new(hosted.subject(character)?.bone(def.bone)?, convention.vector("point", def.point)?)
                .drawn_to(convention.vector("to", def.to)?)
                .breaking_at(positive_or("breaksAt", def.breaks_at, f32::INFINITY)?);
        let TonusTarget { thing, character: held, bone, .. } = def.target;
        let other = if thing.id != 0 {
            character.scene.owns("thing", thing.scene)?;
            Some(Other::Thing(hosted.thing(thing)?))
        } else if held.id != 0 {
            character.scene.owns("character", held.scene)?;
            hosted.subject(held)?.bone(bone).map(|_| Some(Other::Actor(ActorId(held.id), bone as usize)))?
        } else {
            None
        };
        Ok(hosted.world.grip(ActorId(character.id), if def.rigid { grip.rigid() } else { grip }, other)?)
    })
}

/// Ends the grip of the body that moves `bone`, if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_LetGo(character: TonusCharacter, bone: u32) -> TonusResult {
    character.with(|it| it.bone(bone).map(|bone| it.character.let_go(bone)))
}
