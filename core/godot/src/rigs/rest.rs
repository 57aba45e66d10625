//! A skeleton's rest pose as Tonus saw it. Tonus rests an FBX rig in the pose that its file was saved in. Godot rests it
//! in the pose that its skin was bound in, and keeps the other as the imported scene's pose.

use crate::convert::to_tonus;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use tonus_core::{Bone, Skeleton, Tuning};

fn bones(skeleton: &Gd<Skeleton3D>, rest: impl Fn(i32) -> Transform3D) -> Vec<Bone> {
    let bone = |index| Bone {
        name: skeleton.get_bone_name(index).to_string(),
        parent: skeleton.get_bone_parent(index).try_into().ok(),
        rest: to_tonus(rest(index)),
    };
    (0..skeleton.get_bone_count()).map(bone).collect()
}

pub fn in_godot(skeleton: &Gd<Skeleton3D>) -> Vec<Bone> {
    bones(skeleton, |index| skeleton.get_bone_rest(index))
}

/// From a fresh copy of its scene, because a clip may have posed this one.
fn as_imported(skeleton: &Gd<Skeleton3D>) -> Option<Vec<Bone>> {
    let model = skeleton.get_owner()?;
    let file = Some(model.get_scene_file_path()).filter(|path| !path.is_empty())?;
    let copy = try_load::<PackedScene>(&file).ok()?.instantiate()?;
    let twin = copy.try_get_node_as::<Skeleton3D>(&model.get_path_to(skeleton));
    let twin = twin.filter(|it| it.get_bone_count() == skeleton.get_bone_count());
    let found = twin.map(|twin| bones(skeleton, |index| twin.get_bone_pose(index)));
    copy.free();
    found
}

/// Godot's own, unless the other fits the tuning better.
pub fn nearest_to(tuning: &Tuning, skeleton: &Gd<Skeleton3D>, scale: [f32; 3]) -> Vec<Bone> {
    let misfits = |bones: &Vec<Bone>| {
        Skeleton::in_any_order(bones.clone())
            .map_or(usize::MAX, |(it, _)| tuning.misfits(&tuning.fit(&it, scale)).len())
    };
    let own = in_godot(skeleton);
    let other = (misfits(&own) > 0).then(|| as_imported(skeleton)).flatten();
    other.filter(|other| misfits(other) < misfits(&own)).unwrap_or(own)
}
