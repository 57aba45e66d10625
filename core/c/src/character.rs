//! A character's life, and its pose in and out.

use crate::convention::finite;
use crate::error::{Outcome, TonusResult, guard};
use crate::handles::{TonusCharacter, TonusName, TonusRig, stale};
use crate::hosted::Subject;
use crate::math::{TonusTransform, TonusVec3};
use crate::pointers::{Growing, fill, list, optional, out, put, read_struct, unless_count, write_struct};
use std::sync::Arc;
use tonus_core::scene::CollisionLayers;
use tonus_core::{Behaviour, Detail, Transform};
use tonus_play::{Actor, ActorId, Playing};

/// A character as it starts, in its tuning's default profile.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusCharacterDef {
    pub size: u32,
    pub rig: TonusRig,
    /// The skeleton's place in the world: what its bones without a parent are relative to.
    pub root: TonusTransform,
    /// One transform for each bone, or none for the rest pose.
    pub pose: *const TonusTransform,
    pub bone_count: u32,
    /// Comes back in events and rays.
    pub user_data: u64,
}

impl Growing for TonusCharacterDef {}

/// A clip that makes part of a pose.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusPlaying {
    pub name: TonusName,
    /// How far into it the pose is.
    pub seconds: f32,
}

/// What has the whole of a character's body.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub enum TonusBehaviour {
    /// Its clips have.
    None,
    Stagger,
    /// Stepping back into its clip.
    Returning,
    Falling,
    Lying,
    GettingUp,
    /// Holding a wound.
    Wound,
    Dying,
}

/// How much work a character gets.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub enum TonusDetail {
    /// As the animator tuned it.
    Full,
    /// Cheaper. Its limbs may pass through each other.
    Reduced,
    /// The keyframes, at almost no cost. Nothing meets it.
    KeysOnly,
}

/// How a character is after the last step.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusState {
    pub size: u32,
    pub behaviour: TonusBehaviour,
    /// Whether it is limp, or going limp.
    pub limp: bool,
    /// Whether it lies limp and still.
    pub asleep: bool,
    /// For choosing a clip to get up with.
    pub face_up: bool,
    /// How many items of equipment its tuning has.
    pub item_count: u32,
    pub user_data: u64,
}

impl Growing for TonusState {}

/// Where a bone is shown, and how it moves.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusBoneState {
    pub size: u32,
    /// In the world, without scale.
    pub place: TonusTransform,
    /// Those of the body that moves it, or zero.
    pub velocity: TonusVec3,
    pub spin: TonusVec3,
    /// The newtons on that body's grip, or zero.
    pub grip_force: f32,
}

impl Growing for TonusBoneState {}

impl Subject<'_> {
    fn place(&self, root: &TonusTransform) -> Outcome<Transform> {
        Ok(Transform { scale: self.actor.rig().scale(), ..self.convention.transform("root", root)? })
    }
}

/// Adds a character to its rig's scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateCharacter(
    def: *const TonusCharacterDef,
    character: *mut TonusCharacter,
) -> TonusResult {
    guard(|| {
        let (def, answer) = (read_struct("def", def)?, out("character", character)?);
        def.rig.scene.try_with(|hosted| {
            let rig = Arc::clone(&hosted.rigs.get(def.rig.id)?.rig);
            let place = Transform { scale: rig.scale(), ..hosted.convention.transform("root", &def.root)? };
            hosted.convention.pose("pose", list("pose", def.pose, def.bone_count)?, &mut hosted.pose)?;
            if hosted.pose.is_empty() {
                hosted.pose.extend(rig.rest_pose());
            }
            let id = hosted
                .world
                .spawn(Actor::new(rig, &hosted.pose, place, def.user_data)?, hosted.world.now())?;
            answer.write(TonusCharacter { scene: def.rig.scene, id: id.0 });
            Ok(())
        })
    })
}

/// Takes a character out of its scene.
#[unsafe(no_mangle)]
pub extern "C" fn tonusDestroyCharacter(character: TonusCharacter) -> TonusResult {
    character
        .scene
        .with(|hosted| hosted.world.remove(ActorId(character.id)).map(drop).ok_or_else(|| stale("character")))
}

/// The keyframes at the end of the coming frame or step: the skeleton's place, and each bone relative to its parent.
/// They hold until they are set again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_SetPose(
    character: TonusCharacter,
    root: TonusTransform,
    pose: *const TonusTransform,
    count: u32,
) -> TonusResult {
    character.with(|it| {
        unless_count("pose", count, it.actor.rig().bone_count())?;
        it.convention.pose("pose", list("pose", pose, count)?, it.pose)?;
        it.actor.set_place(it.place(&root)?);
        Ok(it.actor.set_pose(it.pose.iter().copied())?)
    })
}

/// The clips that make that pose, the heaviest first, for the tuning's rules and keys. They hold until set again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_SetClips(
    character: TonusCharacter,
    clips: *const TonusPlaying,
    count: u32,
) -> TonusResult {
    character.with(|it| {
        let playing = |it: &TonusPlaying| {
            Ok(Playing { name: it.name.text()?, seconds: finite("seconds", it.seconds)?, speed: 1.0 })
        };
        it.actor.set_clips(list("clips", clips, count)?.iter().map(playing).collect::<Outcome<Vec<_>>>()?);
        Ok(())
    })
}

/// Fills `pose` with what to show, each bone relative to its parent. `root` is where the game draws the skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_GetPose(
    character: TonusCharacter,
    root: TonusTransform,
    pose: *mut TonusTransform,
    count: u32,
) -> TonusResult {
    character.with(|it| {
        let place = it.place(&root)?;
        let shown = it.actor.shown(it.shown_time, &place).map(|bone| it.convention.transform_out(&bone));
        fill(("pose", pose, count), it.actor.rig().bone_count(), shown)
    })
}

/// Where one bone is shown in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_GetBone(
    character: TonusCharacter,
    bone: u32,
    state: *mut TonusBoneState,
) -> TonusResult {
    character.with(|it| {
        let (own, convention) = (it.bone(bone)?, it.convention);
        let (velocity, spin) =
            it.character.body(own).map(|body| (body.velocity, body.angular_velocity)).unwrap_or_default();
        let found = TonusBoneState {
            size: 0,
            place: convention
                .transform_out(&it.actor.shown_bone(it.shown_time, bone as usize).unwrap_or_default()),
            velocity: convention.vector_out(velocity),
            spin: convention.spin_out(spin),
            grip_force: it.character.grip_force(own).unwrap_or_default(),
        };
        write_struct("state", state, &found)
    })
}

/// What it is doing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_GetState(
    character: TonusCharacter,
    state: *mut TonusState,
) -> TonusResult {
    character.with(|Subject { character, actor, .. }| {
        let behaviour = match character.behaviour() {
            Some(Behaviour::Stagger) => TonusBehaviour::Stagger,
            Some(Behaviour::Returning) => TonusBehaviour::Returning,
            Some(Behaviour::Falling) => TonusBehaviour::Falling,
            Some(Behaviour::Lying) => TonusBehaviour::Lying,
            Some(Behaviour::GettingUp) => TonusBehaviour::GettingUp,
            Some(Behaviour::Wound) => TonusBehaviour::Wound,
            Some(Behaviour::Dying) => TonusBehaviour::Dying,
            _ => TonusBehaviour::None,
        };
        let (limp, asleep, face_up) = (character.is_limp(), character.is_asleep(), character.is_face_up());
        let (item_count, user_data) = (character.equipment().len() as u32, actor.user());
        write_struct(
            "state",
            state,
            &TonusState { size: 0, behaviour, limp, asleep, face_up, item_count, user_data },
        )
    })
}

/// Root motion. If staggers and falls have carried it since the last call, this moves `root`, which was the last that
/// was set. Call it after each frame or step, and put the character there. One whose game never does walks back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_MoveRoot(
    character: TonusCharacter,
    root: *mut TonusTransform,
) -> TonusResult {
    character.with(|it| {
        out("root", root)?;
        it.actor
            .take_displacement(it.character)
            .map_or(Ok(()), |place| put("root", root, it.convention.transform_out(&place)))
    })
}

/// Says that its root jumps in the coming frame or step. The bodies jump with it, and gain no velocity.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_Teleport(character: TonusCharacter) -> TonusResult {
    character.with(|it| {
        it.actor.teleport();
        Ok(())
    })
}

/// Where the moving platform under it is at the end of the coming frame or step, so that it feels none of that motion.
/// Null takes it off. Take it off for a frame between two platforms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_StandOn(
    character: TonusCharacter,
    platform: *const TonusTransform,
) -> TonusResult {
    character.with(|it| {
        it.actor.stand_on(
            optional(platform).map(|place| it.convention.transform("platform", &place)).transpose()?,
        );
        Ok(())
    })
}

/// One that is disabled takes no steps, and nothing meets it. It comes back wherever its root then is.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetEnabled(character: TonusCharacter, enabled: bool) -> TonusResult {
    character.with(|it| {
        it.actor.set_absent(!enabled);
        Ok(())
    })
}

/// `detail` is a TonusDetail. A change fades in, so it does not show.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetDetail(character: TonusCharacter, detail: u32) -> TonusResult {
    character.with(|it| {
        let all = [
            (TonusDetail::Full, Detail::Full),
            (TonusDetail::Reduced, Detail::Reduced),
            (TonusDetail::KeysOnly, Detail::KeysOnly),
        ];
        let found = all.into_iter().find(|it| it.0 as u32 == detail);
        it.character.set_detail(
            found.ok_or_else(|| TonusResult::InvalidValue.because("`detail` is no TonusDetail"))?.1,
        );
        Ok(())
    })
}

/// As tonusThing_SetLayers.
#[unsafe(no_mangle)]
pub extern "C" fn tonusCharacter_SetLayers(character: TonusCharacter, is_in: u32, meets: u32) -> TonusResult {
    character.with(|it| {
        it.actor.set_collision_layers(CollisionLayers { is_in, meets });
        Ok(())
    })
}
