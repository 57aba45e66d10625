use crate::{MANNEQUIN, bone, clip, every_clip, extent, placed, poses, skinned};
use glam::{Vec3, vec3};
use tonus_assets::mannequin::{CLIMB_WALL_Z, RIGHT_GRIP};

/// Metres by which skin may enter a surface: the rounding of a sole as it rolls.
const GRAZE: f32 = 0.002;
/// Metres by which a limb may enter a hull, which is a little fuller than the skin inside it.
const HULL_SLACK: f32 = 0.01;

#[test]
fn no_skin_goes_under_the_floor() {
    for (rig, clip) in every_clip() {
        for (key, pose) in poses(rig, clip).iter().enumerate().step_by(2) {
            let depth = extent(&skinned(rig, pose), Vec3::NEG_Y);
            assert!(depth < GRAZE, "{} at key {key}: {depth} m", clip.name());
        }
    }
}

#[test]
fn the_climber_touches_the_wall_and_never_enters_it() {
    for pose in poses(&MANNEQUIN, clip(&MANNEQUIN, "climb")) {
        let depth = extent(&skinned(&MANNEQUIN, &pose), Vec3::Z) - CLIMB_WALL_Z;
        assert!(depth.abs() < GRAZE, "{depth} m");
    }
}

#[test]
fn the_mannequins_forearms_hands_and_shins_stay_out_of_its_trunk_and_head() {
    let rig = &*MANNEQUIN;
    let owners: Vec<usize> = rig
        .meshes
        .iter()
        .flat_map(|mesh| mesh.joints.iter().map(|joints| mesh.skin[usize::from(joints[0])].bone))
        .collect();
    let is_far_limb = |bone: usize| {
        let parts = ["Lower", "Hand", "Thumb", "Index", "Middle", "Foot"];
        parts.iter().any(|part| rig.skeleton.names()[bone].contains(part))
    };
    let limb_vertices: Vec<usize> =
        (0..owners.len()).filter(|&vertex| is_far_limb(owners[vertex])).step_by(3).collect();

    let grid = |index: i32| vec3((index % 5 - 2) as f32, (index / 5 % 5 - 2) as f32, (index / 25 - 2) as f32);
    let directions: Vec<Vec3> = (0..125).filter_map(|index| grid(index).try_normalize()).collect();
    let (rest_skin, rest) = (skinned(rig, rig.skeleton.rest_pose()), placed(rig, rig.skeleton.rest_pose()));
    let hulls = ["hips", "spine", "chest", "upperChest", "head"].map(|name| {
        let bone = bone(rig, name);
        let owned = rest_skin.iter().zip(&owners).filter(|(_, owner)| **owner == bone);
        let points: Vec<Vec3> =
            owned.map(|(&point, _)| rest[bone].inverse().transform_point3(point)).collect();
        (
            name,
            bone,
            directions.iter().map(|&direction| (direction, extent(&points, direction))).collect::<Vec<_>>(),
        )
    });

    for clip in &rig.clips {
        for (key, pose) in poses(rig, clip).iter().enumerate().step_by(4) {
            let (skin, world_from_bones) = (skinned(rig, pose), placed(rig, pose));
            for (name, bone, planes) in &hulls {
                let bone_from_world = world_from_bones[*bone].inverse();
                let is_inside = |&vertex: &usize| {
                    let point = bone_from_world.transform_point3(skin[vertex]);
                    planes.iter().all(|&(direction, reach)| point.dot(direction) < reach - HULL_SLACK)
                };
                assert!(!limb_vertices.iter().any(is_inside), "{} at key {key} enters {name}", clip.name());
            }
        }
    }
}

#[test]
fn a_60_cm_baton_clears_the_body_throughout_the_swing() {
    let hand = bone(&MANNEQUIN, "rightHand");
    for (key, pose) in poses(&MANNEQUIN, clip(&MANNEQUIN, "swing")).iter().enumerate() {
        let (skin, world_from_hand) = (skinned(&MANNEQUIN, pose), placed(&MANNEQUIN, pose)[hand]);
        for step in 3..=12 {
            let point =
                world_from_hand.transform_point3(Vec3::from(RIGHT_GRIP) + Vec3::Z * 0.05 * step as f32);
            let gap = skin.iter().map(|vertex| vertex.distance(point)).fold(f32::MAX, f32::min);
            assert!(gap > 0.04, "key {key}: {gap} m");
        }
    }
}
