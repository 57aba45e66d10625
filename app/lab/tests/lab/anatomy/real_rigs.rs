//! The automatic ragdoll on other people's rigs.

use super::{Fitted, within};
use crate::sketch::{real_rig, renamed};
use glam::Quat;
use std::collections::BTreeMap;
use tonus_formats::Rig;
use tonus_lab::model::anatomy::{Axis, Part, Role, Side, find_roles};

const BIPEDS: [&str; 13] = [
    "gltf/ual/AnimationLibrary_Godot_Standard.gltf",
    "gltf/kaykit_knight.glb",
    "gltf/robot_expressive.glb",
    "gltf/cesium_man.glb",
    "gltf/rigged_figure_draco/RiggedFigure.gltf",
    "gltf/cryptovoxels_vrm0.vrm",
    "gltf/three_vrm_test.vrma",
    "fbx/pab_skeleton.fbx",
    "fbx/pab_locomotions.fbx",
    "fbx/quaternius_human.fbx",
    "fbx/maya_kenney_character_7700_binary.fbx",
    "fbx/maya_human_ik_7400_ascii.fbx",
    "bvh/cmu_02_01_walk.bvh",
];
const QUADRUPEDS: [&str; 2] = ["gltf/fox.glb", "fbx/quaternius_horse.fbx"];
const OTHERS: [&str; 4] = [
    "gltf/recursive_skeletons.glb",
    "fbx/blender_279_sausage_7400_binary.fbx",
    "fbx/max_transformed_skin_7500_binary.fbx",
    "fbx/maya_game_sausage_7500_ascii_combined.fbx",
];

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn every_rig_gets_a_sound_ragdoll_that_covers_its_skin() {
    for (files, counts) in [(&BIPEDS[..], 12..=20), (&QUADRUPEDS, 15..=30), (&OTHERS, 3..=40)] {
        for file in files {
            let mut fitted = Fitted::new(real_rig(file));
            assert!(counts.contains(&fitted.ragdoll.bodies.len()), "{file}: {}", fitted.ragdoll.bodies.len());
            assert_eq!(fitted.guess.placement.up, Axis::Y, "{file}");
            let mut limits = fitted.ragdoll.bodies.iter().filter_map(|body| body.limit);
            assert!(limits.all(|limit| within(&limit, Quat::IDENTITY)), "{file}");
            let roles = &fitted.roles;
            fitted
                .rig
                .meshes
                .retain(|mesh| mesh.skin.iter().any(|joint| roles[joint.bone] != Some(Role::Prop)));
            assert!(
                fitted.rig.meshes.is_empty() || fitted.coverage() >= 0.9,
                "{file}: {}",
                fitted.coverage()
            );
        }
    }
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn the_shape_alone_gives_the_same_limbs_and_head_as_the_names() {
    for file in BIPEDS.iter().chain(&QUADRUPEDS) {
        let rig = real_rig(file);
        let scrambled =
            Rig { humanoid: Vec::new(), ..renamed(&rig, |bone, _| format!("q{}", bone * 7919 % 1009)) };
        let [named, unnamed] = [&rig, &scrambled].map(|rig| find_roles(rig, &BTreeMap::new()));
        let parts = Part::ARM.into_iter().chain(Part::LEG);
        for role in parts.flat_map(|part| Side::BOTH.map(|side| Role::Sided(side, part))).chain([Role::Head])
        {
            assert_eq!(role.find(&named), role.find(&unnamed), "{file}: {}", role.name());
        }
    }
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn only_implausible_placements_change() {
    let placement = |file| Fitted::new(real_rig(file)).guess.placement;
    assert_eq!(placement("gltf/fox.glb").scale, 0.01);
    assert_eq!(placement("fbx/quaternius_horse.fbx").scale, 1.0);
    assert_eq!(placement("gltf/cryptovoxels_vrm0.vrm").facing, Axis::NegZ);
    let capture = Fitted::new(real_rig("bvh/cmu_02_01_walk.bvh"));
    assert!((capture.ragdoll.height - 1.8).abs() < 0.01 && capture.guess.placement.lift == 0.0);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn feet_that_hang_from_the_root_are_joined_to_their_shins() {
    for file in ["gltf/robot_expressive.glb", "fbx/quaternius_human.fbx", "fbx/quaternius_horse.fbx"] {
        let fitted = Fitted::new(real_rig(file));
        let [shin, foot] =
            [Part::LowerLeg, Part::Foot].map(|part| fitted.body(Role::Sided(Side::Left, part)));
        assert_eq!(foot.parent.as_ref(), Some(&shin.bone), "{file}");
    }
}
