use super::variants::{Export, travelling, with_rest};
use super::{Stage, mannequin_with, real};
use crate::model::anatomy::{Part, Role, Side};
use glam::{Quat, Vec3};
use tonus_core::authoring::{Rigid, rest_from_bones};
use tonus_formats::Rig;

/// Short legs, long arms that hang in an A, other names, and feet that are children of the root.
fn stocky() -> Rig {
    let tall = mannequin_with("");
    let world = rest_from_bones(&tall.skeleton);
    let rig = with_rest(&tall, |name, rest| {
        let scale = match name {
            "hips" => 0.565,
            _ if name.ends_with("LowerLeg") || name.ends_with("Foot") => 0.5,
            _ if name.ends_with("LowerArm") => 1.2,
            _ => 1.0,
        };
        rest.translation = rest.translation.map(|part| scale * part);
        if name.ends_with("UpperArm") {
            let down = Quat::from_rotation_z(if name.starts_with("left") { -0.6 } else { 0.6 });
            let axes = Rigid::of(&world[tall.skeleton.find(name).unwrap()]).rotation;
            rest.rotation = (Quat::from_array(rest.rotation) * axes.inverse() * down * axes).to_array();
        }
    });
    let mut export = Export::of(&rig);
    for foot in ["leftFoot", "rightFoot"] {
        let index = export.index(foot);
        export.nodes[index].parent = Some("root".to_owned());
    }
    let sided = |name: &str| {
        let suffixed = |side, suffix| Some(format!("{}.{suffix}", name.strip_prefix(side)?));
        suffixed("left", "L").or(suffixed("right", "R")).unwrap_or(name.to_owned())
    };
    export.renamed(sided).with_axes(|bone| Quat::from_rotation_x(bone as f32)).bare()
}

fn segment(stage: &Stage, side: Side, [from, to]: [Part; 2], time: f64) -> Vec3 {
    stage.at(Role::Sided(side, to), time) - stage.at(Role::Sided(side, from), time)
}

/// The largest angle between two stages' arms, in degrees.
fn arm_error(found: &Stage, expected: &Stage) -> f32 {
    let parts = [[Part::UpperArm, Part::LowerArm], [Part::LowerArm, Part::Hand]];
    let errors = found.times(20).flat_map(|time| {
        parts.map(|parts| {
            Side::BOTH.map(|side| {
                segment(found, side, parts, time).angle_between(segment(expected, side, parts, time))
            })
        })
    });
    errors.flatten().fold(0.0, f32::max).to_degrees()
}

/// At each of 100 times, how far the lower foot is above its rest height, as a share of the leg's length.
fn clearances(stage: &Stage) -> Vec<f32> {
    let rest = rest_from_bones(&stage.skeleton);
    let find = |side, part| Role::Sided(side, part).find(&stage.roles);
    let points: Vec<usize> = Side::BOTH
        .iter()
        .flat_map(|&side| [find(side, Part::Foot), find(side, Part::Toes)])
        .flatten()
        .collect();
    let leg = rest[find(Side::Left, Part::UpperLeg).unwrap()].translation.y;
    let clearance = |time| {
        let frames = stage.pose(time).0;
        points
            .iter()
            .map(|&bone| (frames[bone].position.y - rest[bone].translation.y) / leg)
            .fold(f32::MAX, f32::min)
    };
    stage.times(100).map(clearance).collect()
}

#[test]
fn arms_point_the_same_way_across_t_and_a_rest_poses() {
    let swing = mannequin_with("swing");
    let stage = Stage::playing(&stocky(), &swing);
    assert!(stage.report[0].contains("retargeted by role"), "{:?}", stage.report);
    let error = arm_error(&stage, &Stage::own(&swing));
    assert!(error < 1.0, "{error}°");
}

#[test]
fn a_mid_motion_rest_pose_in_the_clip_file_is_seen_through() {
    let mut file = Export::of(&mannequin_with("run")).in_armature();
    file.rest_time = Some(0.2);
    let error = arm_error(&Stage::playing(&stocky(), &file.rig()), &Stage::own(&file.rig()));
    assert!(error < 1.0, "{error}°");
}

#[test]
fn feet_that_are_not_children_of_the_legs_stay_on_them_and_on_the_floor() {
    let stage = Stage::playing(&stocky(), &mannequin_with("walk"));
    let clearances = clearances(&stage);
    assert!(clearances.iter().all(|clearance| clearance.abs() < 0.03), "{clearances:?}");
    let rest = rest_from_bones(&stage.skeleton);
    let [shin, foot] =
        [Part::LowerLeg, Part::Foot].map(|part| Role::Sided(Side::Left, part).find(&stage.roles).unwrap());
    let ankle = Rigid::of(&rest[shin]).inverse().point(rest[foot].translation.into());
    for frames in stage.times(20).map(|time| stage.pose(time).0) {
        assert!(frames[shin].point(ankle).distance(frames[foot].position) < 0.002);
    }
}

#[test]
fn travel_scales_with_the_legs_and_starts_at_the_origin() {
    let walk = travelling(&mannequin_with("walk"), |time| Vec3::new(5.0, 0.0, 2.0 * time));
    let stage = Stage::playing(&stocky(), &walk);
    let duration = stage.last().duration();
    let [start, end] = [0.0, duration].map(|time| stage.at(Role::Hips, time.into()).with_y(0.0));
    assert!(start.length() < 0.03 && (end - start).abs_diff_eq(Vec3::Z * duration, 0.02), "{start} {end}");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_capture_walks_on_real_rigs_with_its_feet_on_the_floor() {
    let capture = real("bvh/cmu_02_01_walk.bvh");
    let files = [
        "gltf/kaykit_knight.glb",
        "gltf/ual/AnimationLibrary_Godot_Standard.gltf",
        "gltf/cryptovoxels_vrm0.vrm",
        "fbx/pab_skeleton.fbx",
    ];
    for (rig, name) in files.map(real).into_iter().zip(files).chain([(mannequin_with(""), "mannequin")]) {
        let stage = Stage::playing(&rig, &capture);
        assert!(stage.last().origin().lead_in > 0.0);
        let clearances = clearances(&stage);
        let [low, high] = [f32::min, f32::max].map(|pick| clearances.iter().copied().reduce(pick).unwrap());
        let error = arm_error(&stage, &Stage::own(&capture));
        println!("{name}: feet from {low:.3} to {high:.3} of a leg, arms within {error:.2}°");
        assert!(-0.03 < low && high < 0.03 && error < 1.0, "{name}");
    }
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_stocky_characters_fall_leaves_a_slim_ones_ankles_above_the_floor() {
    let mut knight = real("gltf/kaykit_knight.glb");
    knight.clips.retain(|clip| clip.name() == "Death_A");
    let stage = Stage::playing(&mannequin_with(""), &knight);
    let heights = stage.times(20).map(|time| stage.at(Role::Sided(Side::Left, Part::Foot), time).y);
    assert!(heights.fold(f32::MAX, f32::min) > 0.0);
}
