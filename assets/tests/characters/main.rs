//! What every sample character promises, measured on its baked clips and its skin.

mod clearance;
mod contacts;
mod motion;
mod skin;

use glam::{Affine3A, Vec3};
use std::sync::LazyLock;
use tonus_core::authoring::world_from_bones;
use tonus_core::{Clip, Transform};
use tonus_formats::Rig;

const KEYS_PER_SECOND: f32 = 60.0;
const NOT_LOOPS: [&str; 5] = ["punch", "death", "swing", "get_up_back", "get_up_front"];

static MANNEQUIN: LazyLock<Rig> = LazyLock::new(tonus_assets::mannequin);
static QUADRUPED: LazyLock<Rig> = LazyLock::new(tonus_assets::quadruped);
static DROID: LazyLock<Rig> = LazyLock::new(tonus_assets::droid);

fn rigs() -> [&'static Rig; 3] {
    [&MANNEQUIN, &QUADRUPED, &DROID]
}

fn every_clip() -> impl Iterator<Item = (&'static Rig, &'static Clip)> {
    rigs().into_iter().flat_map(|rig| rig.clips.iter().map(move |clip| (rig, clip)))
}

fn clip<'a>(rig: &'a Rig, name: &str) -> &'a Clip {
    rig.clips.iter().find(|clip| clip.name() == name).unwrap()
}

fn bone(rig: &Rig, name: &str) -> usize {
    rig.skeleton.find(name).unwrap()
}

/// The pose at every key, both ends included.
fn poses(rig: &Rig, clip: &Clip) -> Vec<Vec<Transform>> {
    let pose = |key: usize| {
        let mut pose = rig.skeleton.rest_pose().to_vec();
        clip.sample(key as f32 / KEYS_PER_SECOND, &mut pose);
        pose
    };
    (0..=(clip.duration() * KEYS_PER_SECOND).round() as usize).map(pose).collect()
}

fn placed(rig: &Rig, pose: &[Transform]) -> Vec<Affine3A> {
    world_from_bones(&rig.skeleton, pose, &Transform::IDENTITY)
}

/// Where a point of a bone is at every key.
fn path(rig: &Rig, clip_name: &str, bone_name: &str, point: Vec3) -> Vec<Vec3> {
    let (bone, poses) = (bone(rig, bone_name), poses(rig, clip(rig, clip_name)));
    poses.iter().map(|pose| placed(rig, pose)[bone].transform_point3(point)).collect()
}

fn skinned(rig: &Rig, pose: &[Transform]) -> Vec<Vec3> {
    let world_from_bones = placed(rig, pose);
    rig.meshes.iter().flat_map(|mesh| mesh.skinned_positions(&world_from_bones)).collect()
}

/// How far points reach in a direction.
fn extent(points: &[Vec3], direction: Vec3) -> f32 {
    points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max)
}
