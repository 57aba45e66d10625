use super::variants::{Export, with_rest};
use super::{Stage, mannequin_with, real};
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use tonus_core::{Bone, Clip, Curve, Interpolation, Keys, Skeleton, Track, Transform};
use tonus_formats::Rig;

/// Metres: resampling a fast swing at 60 frames a second, with room for rounding.
const EXACT: f32 = 0.002;

/// The furthest that a bone of `expected` is from its namesake in `found`.
fn worst_gap(found: &Stage, expected: &Stage) -> f32 {
    let frames = (expected.last().duration() * 10.0) as u16;
    let gaps = (0..frames).map(|frame| f64::from(frame) / 10.0).flat_map(|time| {
        let (ours, theirs) = (found.pose(time).0, expected.pose(time).0);
        let names = expected.skeleton.names().iter().enumerate();
        names.filter_map(move |(bone, name)| {
            Some(ours[found.skeleton.find(name)?].position.distance(theirs[bone].position))
        })
    });
    gaps.reduce(f32::max).unwrap()
}

fn assert_plays_exactly(rig: &Rig, file: &Rig) -> Stage {
    let stage = Stage::playing(rig, file);
    let gap = worst_gap(&stage, &Stage::own(&mannequin_with("swing")));
    assert!(gap < EXACT, "off by {gap} m: {:?}", stage.report);
    stage
}

#[test]
fn names_match_despite_namespaces_prefixes_case_and_separators() {
    let swing = mannequin_with("swing");
    let spellings: [fn(&str) -> String; 4] = [
        |name| format!("mixamorig1:{name}"),
        |name| format!("mixamorig{}{}", name[..1].to_uppercase(), &name[1..]),
        |name| format!("Bip01 {}", name.replace("left", "left ").to_uppercase()),
        |name| format!("Rig|DEF-{}", name.replace("Upper", "_upper_")),
    ];
    for spelling in spellings {
        let stage = assert_plays_exactly(&mannequin_with(""), &Export::of(&swing).renamed(spelling).rig());
        assert_eq!(stage.report, [""; 0]);
    }
}

#[test]
fn units_carriers_and_a_mid_motion_rest_pose_do_not_matter() {
    let mut file = Export::of(&mannequin_with("swing")).in_armature();
    file.rest_time = Some(0.7);
    assert_plays_exactly(&mannequin_with(""), &file.rig());
    assert_plays_exactly(&Export::of(&mannequin_with("")).in_armature().bare(), &mannequin_with("swing"));
}

#[test]
fn bone_axes_do_not_matter() {
    let askew = |bone: usize| Quat::from_scaled_axis(Vec3::new(0.3, 0.7, 1.1) * bone as f32);
    assert_plays_exactly(&Export::of(&mannequin_with("")).with_axes(askew).bare(), &mannequin_with("swing"));
}

#[test]
fn rolled_axes_are_found_even_when_the_rest_poses_differ_too() {
    let mut file = Export::of(&mannequin_with("swing"));
    file.rest_time = Some(0.7);
    let rolled = Export::of(&mannequin_with("")).with_axes(|_| Quat::from_rotation_y(FRAC_PI_2));
    assert_plays_exactly(&rolled.bare(), &file.rig());
}

fn turning(rig: &Rig, bone: &str, by: Quat) -> Rig {
    let bone = rig.skeleton.find(bone).unwrap();
    let rest = Quat::from_array(rig.skeleton.rest_pose()[bone].rotation);
    let curve =
        Curve::new(Interpolation::Linear, vec![0.0, 1.0], vec![rest.to_array(), (by * rest).to_array()]);
    Rig {
        clips: vec![Clip::new("turn", 1.0, vec![Track { bone, keys: Keys::Rotation(curve.unwrap()) }])],
        ..rig.clone()
    }
}

#[test]
fn an_inserted_twist_bone_takes_its_share_and_moves_nothing_else() {
    let bare = mannequin_with("");
    let rig = Export::of(&bare).with_bone_before("leftHand", "extra", 0.25).bare();
    let report = assert_plays_exactly(&rig, &mannequin_with("swing")).report;
    assert!(report[0].ends_with("matched by name. Not in the clip: extra."), "{report:?}");
    let along = Vec3::from(bare.skeleton.rest_pose()[bare.skeleton.find("leftHand").unwrap()].translation);
    let stage =
        Stage::playing(&rig, &turning(&bare, "leftHand", Quat::from_axis_angle(along.normalize(), 1.2)));
    let turned = |bone| stage.frame(bone, 0.0).angle_to(&stage.frame(bone, 1.0));
    assert!(
        (turned("extra") - 0.3).abs() < 1e-3 && (turned("leftHand") - 1.2).abs() < 1e-3,
        "{}",
        turned("extra")
    );
}

#[test]
fn unkeyed_bones_hold_the_rigs_rest_pose_and_not_the_clip_files() {
    let mut file = Export::of(&mannequin_with("swing"));
    file.rest_time = Some(0.7);
    let stage =
        Stage::playing(&mannequin_with(""), &turning(&file.rig(), "head", Quat::from_rotation_y(0.5)));
    let mut pose = stage.skeleton.rest_pose().to_vec();
    stage.last().sample(1.0, &mut pose);
    let moved: Vec<usize> =
        (0..pose.len()).filter(|&bone| pose[bone] != stage.skeleton.rest_pose()[bone]).collect();
    assert_eq!(moved, [stage.skeleton.find("head").unwrap()]);
}

#[test]
fn a_bone_that_was_lengthened_in_the_rig_keeps_its_length() {
    let rig = with_rest(&mannequin_with(""), |name, rest| {
        rest.translation = rest.translation.map(|part| if name == "head" { 2.0 * part } else { part })
    });
    let stage = Stage::playing(&rig, &Export::of(&mannequin_with("swing")).rig());
    let length =
        Vec3::from(rig.skeleton.rest_pose()[rig.skeleton.find("head").unwrap()].translation).length();
    assert!(
        (stage.frame("head", 0.5).position.distance(stage.frame("neck", 0.5).position) - length).abs() < 1e-4
    );
}

#[test]
fn a_skeleton_with_nothing_in_common_is_reported_and_left_out() {
    let bone = |index: usize| Bone {
        name: format!("link{index}"),
        parent: index.checked_sub(1),
        rest: Transform::from_translation([0.0, 0.3, 0.0]),
    };
    let chain = Rig::new(Skeleton::new((0..4).map(bone)).unwrap());
    let stage = Stage::playing(&mannequin_with(""), &turning(&chain, "link1", Quat::from_rotation_x(1.0)));
    assert!(stage.motions.is_empty() && stage.report[0].contains("neither by name nor by role"));
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn real_clips_play_on_their_own_skeletons_as_their_files_declare() {
    let (horse, kenney) = ("fbx/quaternius_horse.fbx", "fbx/maya_kenney_character_7700_binary.fbx");
    for (rig, file) in [
        ("fbx/pab_skeleton.fbx", "fbx/pab_locomotions.fbx"),
        (horse, horse),
        (kenney, kenney),
        ("gltf/fox.glb", "gltf/fox_gltfpack_meshopt.glb"),
    ] {
        let (rig, clips) = (real(rig), real(file));
        let rolled = Export::of(&Rig { clips: Vec::new(), ..rig.clone() })
            .with_axes(|_| Quat::from_rotation_y(FRAC_PI_2))
            .bare();
        for rig in [Rig { meshes: Vec::new(), ..rig }, rolled] {
            let stage = Stage::playing(&rig, &clips);
            let gap = worst_gap(&stage, &Stage::own(&Rig { meshes: Vec::new(), ..clips.clone() }));
            assert!(gap < 0.005, "{file} is off by {gap} m: {:?}", stage.report);
        }
    }
}
