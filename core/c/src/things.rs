//! Obstacles and loose bodies.

use crate::error::{TonusResult, guard};
use crate::handles::{TonusShape, TonusThing};
use crate::math::{TonusTransform, TonusVec3};
use crate::pointers::{Growing, out, read_struct, write_struct};
use tonus_core::scene::{CollisionLayers, Material};

/// A thing that characters touch.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusThingDef {
    pub size: u32,
    pub shape: TonusShape,
    pub place: TonusTransform,
    /// With 0 it is an obstacle, which is never pushed. With more kilograms it is a loose body, which needs a solid
    /// shape. The game's own physics moves that, and characters push it.
    pub mass: f32,
    /// Comes back in events and rays.
    pub user_data: u64,
}

impl Growing for TonusThingDef {}

/// What characters did to a loose body.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusImpulse {
    pub size: u32,
    /// Kilograms times the game's units a second, through `center`.
    pub linear: TonusVec3,
    /// Kilograms times its square units a second.
    pub angular: TonusVec3,
    /// The middle of the shape, in the world.
    pub center: TonusVec3,
}

impl Growing for TonusImpulse {}

/// Adds an obstacle or a loose body to its shape's scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateThing(def: *const TonusThingDef, thing: *mut TonusThing) -> TonusResult {
    guard(|| {
        let (def, answer) = (read_struct("def", def)?, out("thing", thing)?);
        def.shape.scene.try_with(|hosted| {
            let (place, mass) =
                (hosted.convention.transform("place", &def.place)?, Some(def.mass).filter(|it| *it != 0.0));
            let id =
                hosted.world.add_thing(&hosted.shapes.get(def.shape.id)?.0, place, mass, def.user_data)?;
            answer.write(TonusThing { scene: def.shape.scene, id: id.0 });
            Ok(())
        })
    })
}

/// Takes a thing out of its scene.
#[unsafe(no_mangle)]
pub extern "C" fn tonusDestroyThing(thing: TonusThing) -> TonusResult {
    thing.with(|world, id, _| {
        world.remove_thing(id);
        Ok(())
    })
}

/// Moves an obstacle there during the coming frame or step. It carries and pushes what it touches.
#[unsafe(no_mangle)]
pub extern "C" fn tonusThing_Move(thing: TonusThing, place: TonusTransform) -> TonusResult {
    thing.with(|world, id, it| Ok(world.move_obstacle(id, it.transform("place", &place)?, None)?))
}

/// Puts a thing there at once. For a loose body, call it before each frame or step with its centre's `velocity`, and its
/// `spin` as an axis times radians a second. An obstacle ignores those.
#[unsafe(no_mangle)]
pub extern "C" fn tonusThing_Place(
    thing: TonusThing,
    place: TonusTransform,
    velocity: TonusVec3,
    spin: TonusVec3,
) -> TonusResult {
    thing.with(|world, id, it| {
        let motion = [it.vector("velocity", velocity)?, it.spin("spin", spin)?];
        Ok(world.place_thing(id, it.transform("place", &place)?, motion)?)
    })
}

/// What the last frame or step did to a loose body. Give it to the game's own body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusThing_GetImpulse(thing: TonusThing, impulse: *mut TonusImpulse) -> TonusResult {
    thing.with(|world, id, it| {
        let refusal = || {
            TonusResult::InvalidValue.because("the thing is an obstacle. Give it a mass to have it pushed")
        };
        let push = world.push_on(id).ok_or_else(refusal)?;
        let (linear, angular) = (it.vector_out(push.linear), it.angular_impulse_out(push.angular));
        write_struct(
            "impulse",
            impulse,
            &TonusImpulse { size: 0, linear, angular, center: it.vector_out(push.center) },
        )
    })
}

/// `friction` multiplies that of a character's body, and starts at 1. `restitution` is from 0, where it starts, to 1.
#[unsafe(no_mangle)]
pub extern "C" fn tonusThing_SetMaterial(thing: TonusThing, friction: f32, restitution: f32) -> TonusResult {
    thing.with(|world, id, _| Ok(world.set_material(id, Material { friction, restitution })?))
}

/// Two things collide if each is in a layer that the other meets. All start in every layer, and meet every one.
#[unsafe(no_mangle)]
pub extern "C" fn tonusThing_SetLayers(thing: TonusThing, is_in: u32, meets: u32) -> TonusResult {
    thing.with(|world, id, _| Ok(world.set_thing_layers(id, CollisionLayers { is_in, meets })?))
}
