use crate::{MANNEQUIN, NOT_LOOPS, bone, clip, every_clip, extent, path, poses, skinned};
use glam::{Quat, Vec3};
use tonus_core::Transform;

/// Degrees per key per key. A knee that snaps straight in a run measures about 18.
const POP: f32 = 10.0;

/// Equal but for the last bit, which the sampler's normalising can change.
fn are_alike(first: &[Transform], second: &[Transform]) -> bool {
    first
        .iter()
        .zip(second)
        .all(|(a, b)| a.translation == b.translation && turn_between(a, b).length() < 1e-6)
}

fn turn_between(from: &Transform, to: &Transform) -> Vec3 {
    let turn = Quat::from_array(from.rotation).inverse() * Quat::from_array(to.rotation);
    2.0 * turn.xyz() * turn.w.signum()
}

/// The change in a bone's turn per key, in degrees.
fn jolt([before, at, after]: [&Vec<Transform>; 3], bone: usize) -> f32 {
    (turn_between(&at[bone], &after[bone]) - turn_between(&before[bone], &at[bone])).length().to_degrees()
}

#[test]
fn the_mannequins_first_clips_keep_their_order() {
    let names: Vec<&str> = MANNEQUIN.clips.iter().map(|clip| clip.name()).collect();
    assert_eq!(names[..5], ["idle", "walk", "run", "punch", "death"]);
}

#[test]
fn loops_close_in_value_and_are_as_smooth_at_the_seam_as_elsewhere() {
    for (rig, clip) in every_clip().filter(|(_, clip)| !NOT_LOOPS.contains(&clip.name())) {
        let poses = poses(rig, clip);
        let last = poses.len() - 1;
        assert!(are_alike(&poses[0], &poses[last]), "{}", clip.name());
        for (bone, name) in rig.skeleton.names().iter().enumerate() {
            let inside =
                poses.windows(3).map(|keys| jolt([&keys[0], &keys[1], &keys[2]], bone)).fold(0.0, f32::max);
            let seam = jolt([&poses[last - 1], &poses[0], &poses[1]], bone);
            assert!(seam <= 1.5 * inside + 1e-3, "{} {name}: {seam} against {inside}", clip.name());
        }
    }
}

#[test]
fn no_joint_pops() {
    for (rig, clip) in every_clip() {
        for (key, keys) in poses(rig, clip).windows(3).enumerate() {
            for (bone, name) in rig.skeleton.names().iter().enumerate() {
                let jolt = jolt([&keys[0], &keys[1], &keys[2]], bone);
                assert!(jolt < POP, "{} {name} at key {}: {jolt}", clip.name(), key + 1);
            }
        }
    }
}

#[test]
fn the_mannequins_knees_and_elbows_are_hinges_that_never_lock_or_overfold() {
    let hinges = [
        ("leftLowerLeg", Vec3::X),
        ("rightLowerLeg", Vec3::X),
        ("leftLowerArm", Vec3::NEG_Y),
        ("rightLowerArm", Vec3::Y),
    ];
    for clip in &MANNEQUIN.clips {
        for pose in poses(&MANNEQUIN, clip) {
            for (name, axis) in hinges {
                let rotation = Quat::from_array(pose[bone(&MANNEQUIN, name)].rotation);
                let degrees = 2.0 * rotation.xyz().dot(axis).atan2(rotation.w).to_degrees();
                assert!(rotation.xyz().cross(axis).length() < 1e-5, "{} {name}", clip.name());
                assert!((4.0..145.0).contains(&degrees), "{} {name}: {degrees}", clip.name());
            }
        }
    }
}

#[test]
fn attacks_and_getting_up_end_on_the_idle_pose() {
    let idle = skinned(&MANNEQUIN, &poses(&MANNEQUIN, clip(&MANNEQUIN, "idle"))[0]);
    for name in ["punch", "get_up_back", "get_up_front"] {
        let end = skinned(&MANNEQUIN, poses(&MANNEQUIN, clip(&MANNEQUIN, name)).last().unwrap());
        assert!(idle.iter().zip(end).all(|(idle, end)| idle.distance(end) < 1e-4), "{name}");
    }
}

#[test]
fn the_punch_reaches_45_cm_past_its_first_frame() {
    let start = skinned(&MANNEQUIN, &poses(&MANNEQUIN, clip(&MANNEQUIN, "punch"))[0]);
    let wrist = path(&MANNEQUIN, "punch", "rightHand", Vec3::ZERO);
    assert!(extent(&wrist, Vec3::Z) - extent(&start, Vec3::Z) > 0.45);
}

#[test]
fn death_ends_lying_still_80_cm_from_where_it_began() {
    let hips = path(&MANNEQUIN, "death", "hips", Vec3::ZERO);
    assert!((hips[hips.len() - 1] - hips[0]).with_y(0.0).length() > 0.8);
    let head = path(&MANNEQUIN, "death", "head", Vec3::ZERO);
    assert!(head[head.len() - 1].y < 0.15);
    let poses = poses(&MANNEQUIN, clip(&MANNEQUIN, "death"));
    assert!(poses[poses.len() - 20..].windows(2).all(|keys| are_alike(&keys[0], &keys[1])));
}

#[test]
fn getting_up_starts_lying_over_the_origin_face_up_or_face_down() {
    for (name, facing) in [("get_up_back", 1.0), ("get_up_front", -1.0)] {
        let [hips, ahead] = [Vec3::ZERO, Vec3::Z].map(|point| path(&MANNEQUIN, name, "hips", point)[0]);
        assert!(hips.with_y(0.0).length() < 1e-4 && hips.y < 0.15, "{name}");
        assert!((ahead - hips).y * facing > 0.99, "{name}");
    }
}
