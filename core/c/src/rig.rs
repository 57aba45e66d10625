//! Binding a game's skeleton to a tuning.

use crate::convention::{finite, positive_or};
use crate::error::{Outcome, TonusResult, c_text};
use crate::handles::{TonusName, TonusRig, TonusScene, TonusTuning};
use crate::hosted::{Hosted, HostedRig};
use crate::math::TonusTransform;
use crate::pointers::{Growing, fill, list, out, put, read_struct, text, write_struct};
use std::ffi::{CString, c_char};
use std::sync::Arc;
use tonus_core::{Bone, Skeleton};
use tonus_play::{Rig, SampledClip};

/// One bone of a game's skeleton.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusBone {
    pub name: *const c_char,
    /// Its parent's index, which may come later in the list, or -1.
    pub parent: i32,
    /// Relative to its parent, in the rest pose that the editor has: the one that the rig's file was saved in.
    pub rest: TonusTransform,
}

/// A clip that the tuning's layers or its aim play.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusClip {
    pub name: TonusName,
    pub seconds: f32,
    /// `frameCount` whole poses, at even times from its start to its end.
    pub poses: *const TonusTransform,
    pub frame_count: u32,
}

/// A game's skeleton. It may face any way, and its importer may have renamed its bones: they are found by their names,
/// or else by where they rest.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusRigDef {
    pub size: u32,
    pub tuning: TonusTuning,
    /// Every pose, and every index of a bone, is in the order of these. With none, the rig has the tuning's own bones,
    /// which is enough for a server.
    pub bones: *const TonusBone,
    pub bone_count: u32,
    /// The scale at which the game shows the skeleton. 0 stands for 1.
    pub scale: f32,
    /// Those of TONUS_NAMES_LAYER_CLIPS.
    pub clips: *const TonusClip,
    pub clip_count: u32,
}

impl Growing for TonusRigDef {}

/// What a rig has.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusRigInfo {
    pub size: u32,
    pub bone_count: u32,
    pub cloth_count: u32,
    /// What will not play as it did in the editor, one to a line. Log it. It is valid until the rig changes.
    pub warnings: *const c_char,
}

impl Growing for TonusRigInfo {}

fn own_bones(skeleton: &Skeleton) -> Vec<Bone> {
    let bones = skeleton.names().iter().zip(skeleton.parents()).zip(skeleton.rest_pose());
    bones.map(|((name, &parent), &rest)| Bone { name: name.clone(), parent, rest }).collect()
}

fn warnings(hosted: &Hosted, rig: &Rig) -> CString {
    let mismatch = rig.tuning().mismatch(hosted.world.step_seconds(), hosted.gravity);
    c_text(&Vec::from_iter(rig.notes().iter().cloned().chain(mismatch)).join("\n"))
}

fn misfit(error: tonus_core::Error) -> crate::error::Failure {
    TonusResult::Misfit.because(error.to_string())
}

/// Binds a skeleton to a tuning. All is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateRig(
    scene: TonusScene,
    def: *const TonusRigDef,
    rig: *mut TonusRig,
) -> TonusResult {
    scene.with(|hosted| {
        let (def, answer, convention) = (read_struct("def", def)?, out("rig", rig)?, hosted.convention);
        let bone = |it: &TonusBone| {
            let name = text("bones[].name", it.name)?;
            let rest = convention.transform(&format!("the rest pose of {name}"), &it.rest)?;
            Ok(Bone { name: name.to_owned(), parent: it.parent.try_into().ok(), rest })
        };
        let (tuning, bones) = (def.tuning.get()?, list("bones", def.bones, def.bone_count)?);
        let bones = if bones.is_empty() {
            own_bones(&tuning.skeleton())
        } else {
            bones.iter().map(bone).collect::<Outcome<_>>()?
        };
        let clip = |it: &TonusClip| {
            let (seconds, mut poses) = (finite("clips[].seconds", it.seconds)?, Vec::new());
            let count = u64::from(it.frame_count) * bones.len() as u64;
            convention.pose("clips[].poses", list("clips[].poses", it.poses, count)?, &mut poses)?;
            Ok(SampledClip { name: it.name.text()?.to_string(), seconds, poses })
        };
        let clips =
            list("clips", def.clips, def.clip_count)?.iter().map(clip).collect::<Outcome<Vec<_>>>()?;
        let rig =
            Rig::new(&tuning, &bones, [positive_or("scale", def.scale, 1.0)?; 3], &clips).map_err(misfit)?;
        let made = HostedRig { warnings: warnings(hosted, &rig), rig: Arc::new(rig), clips };
        answer.write(TonusRig { scene, id: hosted.rigs.add(made)? });
        Ok(())
    })
}

/// Frees a rig. Characters that were made with it go on.
#[unsafe(no_mangle)]
pub extern "C" fn tonusDestroyRig(rig: TonusRig) -> TonusResult {
    rig.scene.with(|hosted| hosted.rigs.remove(rig.id).map(drop))
}

/// Its counts, and its warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusRig_GetInfo(rig: TonusRig, info: *mut TonusRigInfo) -> TonusResult {
    rig.scene.with(|hosted| {
        let HostedRig { rig, warnings, .. } = hosted.rigs.get(rig.id)?;
        let (bone_count, cloth_count) = (rig.bone_count() as u32, rig.cloths().len() as u32);
        write_struct(
            "info",
            info,
            &TonusRigInfo { size: 0, bone_count, cloth_count, warnings: warnings.as_ptr() },
        )
    })
}

/// The index of the bone that the editor calls `name`, or else that has that role, such as "chest".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusRig_FindBone(
    rig: TonusRig,
    name: *const c_char,
    bone: *mut u32,
) -> TonusResult {
    rig.scene.with(|hosted| {
        let (rig, name) = (&hosted.rigs.get(rig.id)?.rig, text("name", name)?);
        let known = || rig.tuning().skeleton().names().to_vec();
        let unknown =
            || tonus_core::Error::UnknownName { kind: "bone", name: name.to_owned(), known: known() };
        put("bone", bone, rig.find(name).ok_or_else(unknown)? as u32)
    })
}

/// Fills `pose`, which has one transform for each bone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusRig_GetRestPose(
    rig: TonusRig,
    pose: *mut TonusTransform,
    count: u32,
) -> TonusResult {
    rig.scene.with(|hosted| {
        let (rig, convention) = (&hosted.rigs.get(rig.id)?.rig, hosted.convention);
        fill(("pose", pose, count), rig.bone_count(), rig.rest_pose().map(|it| convention.transform_out(&it)))
    })
}

/// Has all of its characters carry on under another tuning, with their poses and velocities.
#[unsafe(no_mangle)]
pub extern "C" fn tonusRig_Retune(rig: TonusRig, tuning: TonusTuning) -> TonusResult {
    rig.scene.with(|hosted| {
        let old = hosted.rigs.get(rig.id)?;
        let retuned = Arc::new(old.rig.retuned(&tuning.get()?, &old.clips).map_err(misfit)?);
        let (warnings, outcome) = (warnings(hosted, &retuned), hosted.world.retune(&retuned));
        let own = hosted.rigs.get(rig.id)?;
        (own.rig, own.warnings) = (retuned, warnings);
        Ok(outcome?)
    })
}
