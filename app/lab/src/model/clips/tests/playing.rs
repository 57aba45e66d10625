use super::variants::{Export, travelling};
use super::{Stage, mannequin_with, real};
use crate::model::anatomy::Role;
use crate::model::clips::{ClipSettings, RootMotion};
use glam::Vec3;
use tonus_core::{Clip, Curve, Interpolation, Keys, Track};
use tonus_formats::Rig;

fn with(rig: &Rig, settings: ClipSettings) -> Stage {
    Stage::new(rig, &[], &[(rig.clips[0].name().to_owned(), settings)].into())
}

fn moving(rig: &Rig, root_motion: RootMotion) -> Stage {
    with(rig, ClipSettings { root_motion, ..ClipSettings::default() })
}

fn walk() -> Rig {
    travelling(&mannequin_with("walk"), |time| Vec3::Z * 1.5 * time)
}

#[test]
fn a_trimmed_clip_plays_its_part_and_holds_its_ends() {
    let swing = mannequin_with("swing");
    let trimmed =
        with(&swing, ClipSettings { start: Some(0.25), end: Some(0.75), ..ClipSettings::default() });
    assert_eq!((trimmed.last().duration(), trimmed.last().is_loop()), (0.5, false));
    for (time, untrimmed) in [(-1.0, 0.25), (0.25, 0.5), (9.0, 0.75)] {
        assert_eq!(trimmed.pose(time), Stage::own(&swing).pose(untrimmed));
    }
}

#[test]
fn a_trim_outside_the_clip_or_backward_leaves_one_pose() {
    for (start, end) in [(99.0, 100.0), (0.5, 0.1), (-2.0, -1.0)] {
        let settings = ClipSettings {
            start: Some(start),
            end: Some(end),
            root_motion: RootMotion::Extracted,
            ..ClipSettings::default()
        };
        let stage = with(&walk(), settings);
        assert!(stage.last().duration() == 0.0 && stage.at(Role::Hips, 1.0).is_finite());
    }
}

#[test]
fn a_clip_loops_if_it_closes_or_is_told_to() {
    assert!(Stage::own(&walk()).last().is_loop());
    assert!(!Stage::own(&mannequin_with("death")).last().is_loop());
    assert!(
        with(&mannequin_with("death"), ClipSettings { looped: Some(true), ..ClipSettings::default() })
            .last()
            .is_loop()
    );
}

#[test]
fn a_loop_that_travels_goes_on_from_where_it_got_to() {
    let (stage, on_the_spot) = (Stage::own(&walk()), Stage::own(&mannequin_with("walk")));
    for time in [-1.3, 0.4, 3.7] {
        let travel = stage.at(Role::Hips, time) - on_the_spot.at(Role::Hips, time);
        assert!(travel.abs_diff_eq(Vec3::Z * 1.5 * time as f32, 0.005), "{travel} at {time}");
        assert_eq!(stage.pose(time).1.translation, [0.0; 3]);
    }
}

#[test]
fn extracting_moves_the_root_and_changes_nothing_in_the_world() {
    let curving = travelling(&mannequin_with("death"), |time| Vec3::new(time * time, 0.0, time));
    for rig in [Export::of(&walk()).in_armature().rig(), curving] {
        let (kept, extracted) = (Stage::own(&rig), moving(&rig, RootMotion::Extracted));
        for time in [0.0, 0.6, 2.9] {
            assert!(extracted.at(Role::Head, time).abs_diff_eq(kept.at(Role::Head, time), 0.01));
            let root = Vec3::from(extracted.pose(time).1.translation);
            assert!(root.distance(kept.at(Role::Hips, time).with_y(0.0)) < 0.1, "{root} at {time}");
        }
    }
}

#[test]
fn removing_plays_on_the_spot_and_keeps_the_sway() {
    let (removed, on_the_spot) = (moving(&walk(), RootMotion::Removed), Stage::own(&mannequin_with("walk")));
    for time in [0.0, 0.3, 2.9] {
        assert!(removed.at(Role::Hips, time).abs_diff_eq(on_the_spot.at(Role::Hips, time), 0.005));
    }
}

#[test]
fn a_t_pose_before_a_capture_is_trimmed_and_can_be_brought_back() {
    let mut rig = Export::of(&mannequin_with("run")).rig();
    assert_eq!(Stage::own(&rig).last().trim().start(), &0.0);
    let slowed = |track: &Track| {
        let Keys::Rotation(curve) = &track.keys else { return None };
        let values =
            [rig.skeleton.rest_pose()[track.bone].rotation].into_iter().chain(curve.values().iter().copied());
        let times = (0..=curve.times().len()).map(|frame| frame as f32 / 60.0).collect();
        Some(Track {
            bone: track.bone,
            keys: Keys::Rotation(Curve::new(Interpolation::Linear, times, values.collect()).ok()?),
        })
    };
    rig.clips = vec![Clip::new("capture", 0.5, rig.clips[0].tracks().iter().filter_map(slowed).collect())];
    assert_eq!(Stage::own(&rig).last().trim(), 1.0 / 60.0..=0.5);
    assert_eq!(
        with(&rig, ClipSettings { start: Some(0.0), ..ClipSettings::default() }).last().trim(),
        0.0..=0.5
    );
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn only_real_captures_have_a_t_pose_to_trim() {
    for file in [
        "bvh/cmu_01_01_jump_turn.bvh",
        "bvh/cmu_01_03_climb_hang.bvh",
        "gltf/kaykit_knight.glb",
        "gltf/ual/AnimationLibrary_Godot_Standard.gltf",
        "fbx/quaternius_human.fbx",
    ] {
        for motion in Stage::own(&real(file)).motions {
            assert_eq!(motion.origin().lead_in > 0.0, file.ends_with("bvh"), "{file}: {}", motion.name());
        }
    }
}
