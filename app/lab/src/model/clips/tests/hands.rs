//! Hands keep what they touch on a body of another build.

use super::variants::{Export, with_rest};
use super::{Stage, mannequin_with};
use crate::model::anatomy::{Part, Role, Side};
use glam::{Quat, Vec3};
use tonus_core::authoring::{Rigid, rest_from_bones};
use tonus_core::{Clip, Curve, Interpolation, Keys, Track};
use tonus_formats::Rig;

/// The mannequin, held with each of these bones turned from rest about an axis of the world, by degrees.
fn posed(turns: &[(&str, Vec3, f32)], sunk: f32) -> Rig {
    let rig = mannequin_with("");
    let (skeleton, rest) = (&rig.skeleton, rest_from_bones(&rig.skeleton));
    let mut tracks = Vec::from_iter(turns.iter().map(|&(name, axis, degrees)| {
        let bone = skeleton.find(name).unwrap();
        let turn =
            Quat::from_axis_angle(Rigid::of(&rest[bone]).rotation.inverse() * axis, degrees.to_radians());
        let held = vec![(Quat::from_array(skeleton.rest_pose()[bone].rotation) * turn).to_array(); 2];
        Track { bone, keys: Keys::Rotation(Curve::new(Interpolation::Linear, vec![0.0, 1.0], held).unwrap()) }
    }));
    let bone = skeleton.find("hips").unwrap();
    let held = vec![(Vec3::from(skeleton.rest_pose()[bone].translation) - Vec3::Y * sunk).to_array(); 2];
    let keys = Keys::Translation(Curve::new(Interpolation::Linear, vec![0.0, 1.0], held).unwrap());
    tracks.push(Track { bone, keys });
    Rig { clips: vec![Clip::new("held", 1.0, tracks)], ..rig }
}

/// With other names, wide shoulders, and arms of this length.
fn other_build(arms: f32) -> Rig {
    let rig = with_rest(&mannequin_with(""), |name, rest| {
        let is_arm = name.ends_with("LowerArm") || name.ends_with("Hand");
        let scale = if name.ends_with("UpperArm") {
            1.6
        } else if is_arm {
            arms
        } else {
            1.0
        };
        rest.translation = rest.translation.map(|part| scale * part);
    });
    Export::of(&rig).renamed(|name| name.replace("left", "L_").replace("right", "R_")).bare()
}

fn hands(stage: &Stage) -> [Vec3; 2] {
    Side::BOTH.map(|side| stage.at(Role::Sided(side, Part::Hand), 0.5))
}

#[test]
fn hands_that_meet_still_meet() {
    let clap = posed(&[("leftUpperArm", Vec3::Y, -104.0), ("rightUpperArm", Vec3::Y, 104.0)], 0.0);
    let gap = |stage: &Stage| hands(stage)[0].distance(hands(stage)[1]);
    let right = gap(&Stage::own(&clap));
    assert!(right < 0.15, "{right}");
    for arms in [0.75, 1.3] {
        let found = gap(&Stage::playing(&other_build(arms), &clap));
        assert!((found - right).abs() < 0.01, "{arms}: {found} {right}");
    }
}

#[test]
fn hands_on_the_floor_stay_on_it() {
    let mut turns =
        vec![("hips", Vec3::X, 90.0), ("leftUpperArm", Vec3::Y, -90.0), ("rightUpperArm", Vec3::Y, 90.0)];
    for (names, degrees) in
        [(["leftUpperLeg", "rightUpperLeg"], -90.0), (["leftLowerLeg", "rightLowerLeg"], 90.0)]
    {
        turns.extend(names.map(|name| (name, Vec3::X, degrees)));
    }
    let held = |rig: &Rig, bone: &str| {
        let mut pose = rig.skeleton.rest_pose().to_vec();
        rig.clips[0].sample(0.5, &mut pose);
        let world = tonus_core::authoring::world_from_bones(&rig.skeleton, &pose, &Default::default());
        world[rig.skeleton.find(bone).unwrap()].translation.y
    };
    let on_all_fours = posed(&turns, held(&posed(&turns, 0.0), "leftHand") - 0.04);
    for arms in [0.8, 1.3] {
        let stage = Stage::playing(&other_build(arms), &on_all_fours);
        assert!(hands(&stage).iter().all(|hand| (hand.y - 0.04).abs() < 0.02), "{arms}: {:?}", hands(&stage));
    }
}
