//! Turning is a part of root motion.

use super::{Stage, mannequin_with};
use crate::model::clips::{ClipSettings, RootMotion};
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use tonus_core::{Clip, Curve, Interpolation, Keys, Track};
use tonus_formats::Rig;

/// The walk, once, round a quarter of a circle of 1 m.
fn round_a_corner(settings: ClipSettings) -> Stage {
    let walk = mannequin_with("walk");
    let (bone, clip) = (walk.skeleton.find("root").unwrap(), &walk.clips[0]);
    let shares = || (0..=30_u8).map(|key| f32::from(key) / 30.0);
    let times: Vec<f32> = shares().map(|share| share * clip.duration()).collect();
    let turns = || shares().map(|share| Quat::from_rotation_y(share * FRAC_PI_2));
    let places = turns().map(|turn| (Vec3::X - turn * Vec3::X).to_array()).collect();
    let turns = turns().map(|turn| turn.to_array()).collect();
    let path = [
        Keys::Translation(Curve::new(Interpolation::Linear, times.clone(), places).unwrap()),
        Keys::Rotation(Curve::new(Interpolation::Linear, times, turns).unwrap()),
    ];
    let others = clip.tracks().iter().filter(|track| track.bone != bone).cloned();
    let tracks = others.chain(path.map(|keys| Track { bone, keys })).collect();
    let rig = Rig { clips: vec![Clip::new("corner", clip.duration(), tracks)], ..walk.clone() };
    Stage::new(&rig, &[], &[("corner".to_owned(), ClipSettings { looped: Some(true), ..settings })].into())
}

fn degrees(turn: Quat) -> f32 {
    turn.angle_between(Quat::IDENTITY).to_degrees()
}

#[test]
fn the_root_takes_the_turn_and_four_cycles_close_the_circle() {
    let [kept, extracted, removed] =
        RootMotion::ALL.map(|root_motion| round_a_corner(ClipSettings { root_motion, ..Default::default() }));
    let cycle = f64::from(kept.last().duration());
    assert!((degrees(Quat::from_array(extracted.pose(cycle).1.rotation)) - 90.0).abs() < 1.0);
    let start = kept.frame("hips", 0.0).position - extracted.frame("hips", 0.0).position;
    for time in (0..=16).map(|step| cycle * f64::from(step) / 4.0) {
        let (own, right) = (extracted.frame("leftHand", time), kept.frame("leftHand", time));
        assert!((own.position + start).distance(right.position) < 1e-3, "{time}");
        assert!(
            degrees(removed.frame("hips", time).rotation * removed.frame("hips", 0.0).rotation.inverse())
                < 20.0
        );
    }
    assert!(kept.frame("hips", 2.0 * cycle).position.x > 1.9);
    assert!(kept.frame("hips", 4.0 * cycle).position.distance(kept.frame("hips", 0.0).position) < 0.02);
}

#[test]
fn the_turn_can_stay_in_the_pose() {
    let settings =
        ClipSettings { root_motion: RootMotion::Extracted, turns_in_pose: true, ..Default::default() };
    let stage = round_a_corner(settings);
    assert_eq!(stage.pose(stage.last().duration().into()).1.rotation, Quat::IDENTITY.to_array());
}
