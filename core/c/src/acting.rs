//! What a character can be told.

use crate::convention::finite;
use crate::error::TonusResult;
use crate::handles::{TonusCharacter, TonusName};
use crate::math::{TonusTransform, TonusVec3};
use crate::pointers::{optional, out};
use tonus_core::Hand;

/// The character's own.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub enum TonusHand {
    Left,
    Right,
}

/// Hits the body that moves `bone`, and lets the tuning's table choose the reaction. `strength` is the speed that the
/// character gains, in m/s whatever the game's unit, as the editor shows it.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_Hit(
    character: TonusCharacter,
    bone: u32,
    point: TonusVec3,
    direction: TonusVec3,
    strength: f32,
) -> TonusResult {
    character.with(|it| {
        let (point, direction) =
            (it.convention.vector("point", point)?, it.convention.vector("direction", direction)?);
        Ok(it.character.hit(it.bone(bone)?, point, direction, strength)?)
    })
}

/// Fires one of the tuning's reactions. `scale` multiplies its impulse, and is 1 as tuned.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_React(
    character: TonusCharacter,
    reaction: TonusName,
    bone: u32,
    point: TonusVec3,
    direction: TonusVec3,
    scale: f32,
) -> TonusResult {
    character.with(|it| {
        let (point, direction) =
            (it.convention.vector("point", point)?, it.convention.vector("direction", direction)?);
        Ok(it.character.react(&reaction.text()?, it.bone(bone)?, point, direction, scale)?)
    })
}

/// Pushes one body, by kilograms times the game's units a second. Unlike a hit, it weakens nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_ApplyImpulse(
    character: TonusCharacter,
    bone: u32,
    point: TonusVec3,
    impulse: TonusVec3,
) -> TonusResult {
    character.with(|it| {
        let (point, impulse) =
            (it.convention.vector("point", point)?, it.convention.vector("impulse", impulse)?);
        it.bone(bone).map(|bone| it.character.apply_impulse(bone, point, impulse))
    })
}

/// Adds a velocity to every body.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_AddVelocity(character: TonusCharacter, velocity: TonusVec3) -> TonusResult {
    character.with(|it| {
        it.convention.vector("velocity", velocity).map(|velocity| it.character.add_velocity(velocity))
    })
}

/// Fades a profile in, and the others of its priority out.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetProfile(
    character: TonusCharacter,
    profile: TonusName,
    seconds: f32,
) -> TonusResult {
    character.with(|it| Ok(it.character.set_profile(&profile.text()?, finite("seconds", seconds)?)?))
}

/// Fades one profile to a `weight` from 0 to 1, and leaves the others as they are.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetProfileWeight(
    character: TonusCharacter,
    profile: TonusName,
    weight: f32,
    seconds: f32,
) -> TonusResult {
    character.with(|it| {
        Ok(it.character.set_profile_weight(
            &profile.text()?,
            finite("weight", weight)?,
            finite("seconds", seconds)?,
        )?)
    })
}

/// Tells the tuning's rules and layers that a game event happened. One that nothing waits for is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_Signal(character: TonusCharacter, name: TonusName) -> TonusResult {
    character.with(|it| name.text().map(|event| it.actor.signal(it.character, event)))
}

/// Sets a named number for the tuning's curves and layers to follow, until it is set again.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetParameter(
    character: TonusCharacter,
    parameter: TonusName,
    value: f32,
) -> TonusResult {
    character.with(|it| {
        it.actor.set_parameter(parameter.text()?, finite("value", value)?);
        Ok(())
    })
}

/// Sets a layer's weight, from -1 to 2, in place of the tuning's.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetLayerWeight(
    character: TonusCharacter,
    layer: TonusName,
    weight: f32,
) -> TonusResult {
    character.with(|it| Ok(it.actor.set_layer_weight(layer.text()?, finite("weight", weight)?)?))
}

/// Points a TonusHand at a place in the world, until it is told another. A `weight` from 1 to 0 lowers the arm.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_Aim(
    character: TonusCharacter,
    hand: u32,
    target: TonusVec3,
    weight: f32,
) -> TonusResult {
    character.with(|it| {
        let found = [(TonusHand::Left, Hand::Left), (TonusHand::Right, Hand::Right)]
            .into_iter()
            .find(|it| it.0 as u32 == hand);
        let (_, hand) = found.ok_or_else(|| TonusResult::InvalidValue.because("`hand` is no TonusHand"))?;
        it.actor.aim(hand, it.convention.vector("target", target)?, finite("weight", weight)?);
        Ok(())
    })
}

/// Sets the air's velocity around it and its cloth, until it is set again.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetWind(character: TonusCharacter, velocity: TonusVec3) -> TonusResult {
    character
        .with(|it| it.convention.vector("velocity", velocity).map(|velocity| it.actor.set_wind(velocity)))
}

/// Characters with different seeds stagger, fall and die differently. Each starts with its own.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetSeed(character: TonusCharacter, seed: u32) -> TonusResult {
    character.with(|it| {
        it.character.set_seed(seed);
        Ok(())
    })
}

/// Hands over to a free ragdoll. The muscles fade over `seconds`, and 0.2 shows no seam.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_GoLimp(character: TonusCharacter, seconds: f32) -> TonusResult {
    character.with(|it| finite("seconds", seconds).map(|seconds| it.character.go_limp(seconds)))
}

/// Lets it fall, still acting its clip.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_Release(character: TonusCharacter) -> TonusResult {
    character.with(|it| {
        it.character.release();
        Ok(())
    })
}

/// Tells a character that is down or limp to get up in one of the tuning's ways, once it lies still.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_StandUp(character: TonusCharacter) -> TonusResult {
    character.with(|it| {
        it.character.stand_up();
        Ok(())
    })
}

/// Gets up with a clip of the game's own, into which the body is drawn over `seconds`. Set that clip's first pose
/// first. It fills `root` with the place at which to play it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_GetUp(
    character: TonusCharacter,
    seconds: f32,
    root: *mut TonusTransform,
) -> TonusResult {
    character.with(|it| {
        out("root", root)?
            .write(it.convention.transform_out(&it.actor.get_up(it.character, finite("seconds", seconds)?)?));
        Ok(())
    })
}

/// Has a biped stand by itself, with no clip, and says where it is to walk, face and look. Each may be null.
/// tonusCharacter_GetUp hands it back to its clips.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_Balance(
    character: TonusCharacter,
    goal: *const TonusVec3,
    facing: *const TonusVec3,
    gaze: *const TonusVec3,
) -> TonusResult {
    character.with(|it| {
        let point = |what, point| optional(point).map(|point| it.convention.vector(what, point)).transpose();
        let wanted = (point("goal", goal)?, point("facing", facing)?, point("gaze", gaze)?);
        if it.character.stance().is_none() {
            it.character.start_balancing()?;
        }
        if let Some(intent) = it.character.intent() {
            (intent.goal, intent.facing, intent.gaze) = wanted;
        }
        Ok(())
    })
}
