//! Reading and writing, on files that the tests make and on real rigs.

mod bvh;
mod fbx;
mod fbx_writing;
mod gltf;
mod gltf_refusals;
mod hash;
mod mutation;
mod real_rigs;
mod samples;
mod uris;

use glam::Vec3;
use tonus_core::authoring::world_from_bones;
use tonus_core::{Clip, Transform};
use tonus_formats::{Rig, load_bytes};

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Rig {
    load_bytes(name.as_ref(), bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = load_bytes(name.as_ref(), bytes.as_ref()).map(|_| ()).expect_err(cause).to_string();
    assert!(message.starts_with(name) && message.contains(cause), "no \"{cause}\" in: {message}");
}

/// Every bone's world position, at rest or at a time in a clip.
fn positions(rig: &Rig, at: Option<(&Clip, f32)>) -> Vec<Vec3> {
    let mut pose = rig.skeleton.rest_pose().to_vec();
    if let Some((clip, time)) = at {
        clip.sample(time, &mut pose);
    }
    world_from_bones(&rig.skeleton, &pose, &Transform::IDENTITY)
        .iter()
        .map(|bone| bone.translation.into())
        .collect()
}

/// Every vertex, skinned to the rest pose.
fn vertices(rig: &Rig) -> Vec<Vec3> {
    let rest = tonus_core::authoring::rest_from_bones(&rig.skeleton);
    rig.meshes.iter().flat_map(|mesh| mesh.skinned_positions(&rest)).collect()
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-3), "{found} is not {expected:?}");
}
