//! What a new export does to a rig without changing the character: other axes, more bones, another order.

use glam::{Affine3A, Quat, Vec3};
use tonus_core::{Bone, Clip, Curve, Keys, Skeleton, Track, Transform};
use tonus_formats::{BoneKind, Rig};

fn bones(rig: &Rig) -> Vec<Bone> {
    let skeleton = &rig.skeleton;
    let bone = |i: usize| Bone {
        name: skeleton.names()[i].clone(),
        parent: skeleton.parents()[i],
        rest: skeleton.rest_pose()[i],
    };
    (0..skeleton.bone_count()).map(bone).collect()
}

fn set_bones(rig: &mut Rig, bones: Vec<Bone>) {
    rig.skeleton = Skeleton::new(bones).unwrap().with_placement(rig.skeleton.placement());
}

fn edit_tracks(rig: &mut Rig, edit: impl Fn(&Track) -> Track) {
    for clip in &mut rig.clips {
        *clip = Clip::new(clip.name(), clip.duration(), clip.tracks().iter().map(&edit).collect());
    }
}

fn mapped<const N: usize>(curve: &Curve<N>, map: impl Fn([f32; N]) -> [f32; N]) -> Curve<N> {
    Curve::new(
        curve.interpolation(),
        curve.times().to_vec(),
        curve.values().iter().copied().map(map).collect(),
    )
    .unwrap()
}

/// Puts a fixed transform before and after each bone's own, at rest and in every key.
fn rebase(rig: &mut Rig, shift: impl Fn(usize) -> Vec3, before: impl Fn(usize) -> Quat, after: Quat) {
    let moved = |bone: usize, at: [f32; 3]| (before(bone) * Vec3::from(at) + shift(bone)).to_array();
    let turned = |bone: usize, turn: [f32; 4]| (before(bone) * Quat::from_array(turn) * after).to_array();
    let mut bones = bones(rig);
    for (index, Bone { rest, .. }) in bones.iter_mut().enumerate() {
        (rest.translation, rest.rotation) = (moved(index, rest.translation), turned(index, rest.rotation));
    }
    set_bones(rig, bones);
    edit_tracks(rig, |&Track { bone, ref keys }| {
        let keys = match keys {
            Keys::Translation(curve) => Keys::Translation(mapped(curve, |at| moved(bone, at))),
            Keys::Rotation(curve) => Keys::Rotation(mapped(curve, |turn| turned(bone, turn))),
            Keys::Scale(_) => keys.clone(),
        };
        Track { bone, keys }
    });
}

/// Turns every bone's axes by 90° about Y.
pub fn roll_axes(rig: &mut Rig) {
    let (roll, parents) =
        (Quat::from_rotation_y(std::f32::consts::FRAC_PI_2), rig.skeleton.parents().to_vec());
    rebase(rig, |_| Vec3::ZERO, |bone| parents[bone].map_or(Quat::IDENTITY, |_| roll.inverse()), roll);
    for joint in rig.meshes.iter_mut().flat_map(|mesh| &mut mesh.skin) {
        joint.bone_from_mesh = Affine3A::from_quat(roll.inverse()) * joint.bone_from_mesh;
    }
}

/// Lists the bones in this order, given as their present indices.
fn reorder(rig: &mut Rig, mut bones: Vec<Bone>, order: &[usize]) {
    let now = |old: usize| order.iter().position(|&bone| bone == old).unwrap();
    bones.iter_mut().for_each(|bone| bone.parent = bone.parent.map(now));
    set_bones(rig, order.iter().map(|&old| bones[old].clone()).collect());
    rig.bone_kinds = order.iter().map(|&old| rig.bone_kinds[old]).collect();
    edit_tracks(rig, |track| Track { bone: now(track.bone), keys: track.keys.clone() });
    rig.meshes.iter_mut().flat_map(|mesh| &mut mesh.skin).for_each(|joint| joint.bone = now(joint.bone));
}

/// Lists each bone's children the other way round.
pub fn reverse_siblings(rig: &mut Rig) {
    let bones = bones(rig);
    let children = |parent: Option<usize>| {
        (0..bones.len()).filter(|&bone| bones[bone].parent == parent).collect::<Vec<_>>()
    };
    let (mut order, mut waiting) = (Vec::new(), children(None));
    while let Some(bone) = waiting.pop() {
        order.push(bone);
        waiting.extend(children(Some(bone)));
    }
    reorder(rig, bones, &order);
}

/// Adds a bone halfway along another, and gives it that bone's skin. One in line takes the children too.
pub fn add_twist(rig: &mut Rig, along: &str, name: &str, in_line: bool) {
    let (bone, parents) = (rig.skeleton.find(along).unwrap(), rig.skeleton.parents().to_vec());
    let child = parents.iter().position(|&parent| parent == Some(bone)).unwrap();
    let half = Vec3::from(rig.skeleton.rest_pose()[child].translation) / 2.0;
    let adopted = |other: usize| in_line && parents[other] == Some(bone);
    rebase(rig, |other| if adopted(other) { -half } else { Vec3::ZERO }, |_| Quat::IDENTITY, Quat::IDENTITY);
    let (mut bones, twist) = (bones(rig), parents.len());
    (0..twist).filter(|&other| adopted(other)).for_each(|other| bones[other].parent = Some(twist));
    bones.push(Bone {
        name: name.to_owned(),
        parent: Some(bone),
        rest: Transform::from_translation(half.to_array()),
    });
    rig.bone_kinds.push(BoneKind::Joint);
    for joint in rig.meshes.iter_mut().flat_map(|mesh| &mut mesh.skin).filter(|joint| joint.bone == bone) {
        (joint.bone, joint.bone_from_mesh) =
            (twist, Affine3A::from_translation(-half) * joint.bone_from_mesh);
    }
    reorder(rig, bones, &(0..=bone).chain([twist]).chain(bone + 1..twist).collect::<Vec<_>>());
}
