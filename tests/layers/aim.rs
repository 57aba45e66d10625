//! Two-handed aim, and damage while aiming.

use super::{applied, at, bound, knight, pose_of, worst_degrees};
use crate::harness::{mannequin, per_frame, sample, simulate, succeed, ual};
use glam::{Quat, Vec3};
use serde_json::Value;
use tonus_core::authoring::{AimPose, Rigid, Source, barrels, collider_for, world_from_bones};
use tonus_core::{Hand, Transform};
use tonus_lab::Document;
use tonus_lab::edit::layers::{AIMING, set_up_aim};
use tonus_lab::model::anatomy::group;
use tonus_lab::model::scenario::{Action, Cue, Length, Scenario, Target};
use tonus_lab::take::{Frame, Sight, Take, TakeRequest};

const HANDS: [Hand; 2] = [Hand::Left, Hand::Right];
/// Degrees that a drawn hand may miss by.
const ON_TARGET: f32 = 2.0;

fn aiming(mut document: Document) -> Document {
    set_up_aim(&mut document).unwrap();
    document
}

/// Two heights from the character's chest, at a yaw to its left and a pitch in degrees.
fn place(document: &Document, yaw: f32, pitch: f32) -> Vec3 {
    let direction =
        Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::Z;
    (Vec3::Y * 0.7 + direction * 2.0) * document.project.tuning.ragdoll.height
}

fn played(document: &Document, clip: &str, seconds: f32, targets: [Target; 2], cues: Vec<Cue>) -> Take {
    let mut document = document.clone();
    document.project.scenarios = vec![Scenario {
        name: "aim".into(),
        clip: Some(clip.into()),
        profile: Some(AIMING.into()),
        length: Length::Seconds(seconds),
        targets: HANDS.into_iter().zip(targets).collect(),
        cues,
        ..Scenario::default()
    }];
    simulate(&document, &TakeRequest::default())
}

/// The worst miss of a drawn hand between two times.
fn worst_miss(take: &Take, from: f64, to: f64) -> f32 {
    let mut frame = Frame::default();
    let miss = |time| {
        take.frame(time, &mut frame);
        let sights = take.sights(time, &frame, frame.detail().bones);
        assert_eq!(sights.len(), 2);
        sights[0].miss_deg().max(sights[1].miss_deg())
    };
    take.frame_times().filter(|time| (from..=to).contains(time)).map(miss).fold(0.0, f32::max)
}

/// Walks a target round each hand in steps of 1°, at several heights.
fn assert_keys_are_exact_and_continuous(document: &Document, clip: &str) {
    let (layers, under) = (bound(document, Vec::new(), &[]), pose_of(document, clip, 0.2));
    for pitch in [-30.0, 0.0, 45.0] {
        let mut previous: Option<Vec<Transform>> = None;
        for yaw in (0..=360_u16).map(f32::from) {
            let targets = [place(document, yaw + 75.0, pitch), place(document, yaw - 75.0, pitch)];
            let acting = at(0.0).aiming(Hand::Left, targets[0].to_array(), 1.0).aiming(
                Hand::Right,
                targets[1].to_array(),
                1.0,
            );
            let pose = applied(&layers, acting, &under);
            let bones = world_from_bones(&document.library.rig.skeleton, &pose, &Transform::IDENTITY);
            for ((hand, bone, barrel), target) in barrels(&layers).zip(targets) {
                let miss = Sight { hand, target, barrel: Rigid::of(&bones[bone]) * barrel }.miss_deg();
                assert!(miss < 0.05, "{hand:?} misses by {miss}° at yaw {yaw}, pitch {pitch}");
            }
            let jump = previous.replace(pose.clone()).map_or(0.0, |previous| worst_degrees(&previous, &pose));
            assert!(jump < 10.0, "a joint jumps {jump}° at yaw {yaw}, pitch {pitch}");
        }
    }
}

fn assert_drawn_hands_hold_their_targets(document: &Document, [idle, run]: [&str; 2]) {
    let still = |yaws: [f32; 2], pitch: f32| {
        [(yaws[0], pitch), (yaws[1], -pitch)]
            .map(|(yaw, pitch)| Target::still(place(document, yaw, pitch), false))
    };
    let mut misses = Vec::new();
    for (yaws, pitch) in
        [([0.0, 0.0], 0.0), ([75.0, -75.0], 0.0), ([140.0, -10.0], 0.0), ([30.0, -100.0], 25.0)]
    {
        for clip in [idle, run] {
            let take = played(document, clip, 1.0, still(yaws, pitch), Vec::new());
            misses.push((format!("{clip} at {yaws:?}"), worst_miss(&take, 0.0, 1.0)));
        }
    }
    let flinch = Action::React {
        reaction: "flinch".into(),
        bone: "chest".into(),
        direction: [0.0, 0.0, -1.0],
        scale: 1.0,
    };
    let hit = played(document, run, 1.5, still([60.0, -60.0], 0.0), vec![Cue { time: 0.5, action: flinch }]);
    assert!(worst_miss(&hit, 0.5, 1.0) > worst_miss(&hit, 0.0, 0.5), "the hit shows");
    misses.push(("after a hit".into(), worst_miss(&hit, 1.0, 1.5)));

    let mut circling = still([20.0, 0.0], 0.0);
    (1..=24_u8)
        .map(f32::from)
        .for_each(|key| circling[1].set_key(key / 4.0, place(document, -15.0 * key, 0.0)));
    misses
        .push(("circling".into(), worst_miss(&played(document, idle, 6.0, circling, Vec::new()), 0.0, 6.0)));
    println!("{misses:?}");
    assert!(misses.iter().all(|(_, miss)| *miss < ON_TARGET), "{misses:?}");
}

#[test]
fn the_aim_is_exact_and_never_flips_with_generated_or_authored_poses() {
    assert_keys_are_exact_and_continuous(&aiming(mannequin()), "run");
    assert_keys_are_exact_and_continuous(&sample("gunslinger"), "run");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn the_aim_is_as_exact_on_real_rigs() {
    let mut ual = aiming(ual());
    assert_keys_are_exact_and_continuous(&ual, "Jog_Fwd_Loop");
    let authored = [
        (AimPose::Front, "Pistol_Aim_Neutral"),
        (AimPose::Up, "Pistol_Aim_Up"),
        (AimPose::Down, "Pistol_Aim_Down"),
    ];
    ual.project.tuning.aim.as_mut().unwrap().poses =
        authored.map(|(pose, clip)| (pose, Source::Clip(clip.into()))).into();
    assert_keys_are_exact_and_continuous(&ual, "Jog_Fwd_Loop");
    assert_keys_are_exact_and_continuous(&aiming(knight()), "Running_A");
}

#[test]
fn the_mannequins_drawn_hands_hold_their_targets() {
    assert_drawn_hands_hold_their_targets(&aiming(mannequin()), ["idle", "run"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn the_ual_rigs_drawn_hands_hold_their_targets() {
    assert_drawn_hands_hold_their_targets(&aiming(ual()), ["Idle_Loop", "Jog_Fwd_Loop"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn the_knights_drawn_hands_hold_their_targets() {
    assert_drawn_hands_hold_their_targets(&aiming(knight()), ["Idle", "Running_A"]);
}

#[test]
fn an_authored_pose_shapes_the_elbow_and_the_trunk_shares_the_turn() {
    let mut document = aiming(mannequin());
    let (skeleton, under) = (document.library.rig.skeleton.clone(), pose_of(&document, "idle", 0.0));
    let [elbow, chest, hand] =
        ["rightLowerArm", "upperChest", "rightHand"].map(|bone| skeleton.find(bone).unwrap());
    let frames = |pose: &[Transform]| -> Vec<Rigid> {
        world_from_bones(&skeleton, pose, &Transform::IDENTITY).iter().map(Rigid::of).collect()
    };
    let aimed = |document: &Document, target: Vec3| {
        applied(
            &bound(document, Vec::new(), &[]),
            at(0.0).aiming(Hand::Right, target.to_array(), 1.0),
            &under,
        )
    };
    let turned =
        frames(&aimed(&document, Vec3::new(-100.0, 1.4, 0.0)))[chest].angle_to(&frames(&under)[chest]);
    assert!((turned.to_degrees() - 0.45 * 90.0).abs() < 0.5, "{turned}");

    let guard = pose_of(&document, "punch", 0.4);
    let aim = document.project.tuning.aim.as_mut().unwrap();
    aim.poses.insert(AimPose::Up, Source::Frame { clip: "punch".into(), time_s: 0.4 });
    aim.trunk_share = 0.0;
    let in_chest = (frames(&guard)[chest].inverse() * frames(&guard)[hand]).rotation
        * Vec3::from(aim.arms[&Hand::Right].barrel);
    let pose = aimed(&document, frames(&under)[chest].point(in_chest * 1000.0));
    assert!(worst_degrees(&pose[elbow..=hand], &guard[elbow..=hand]) < 0.5);
}

#[test]
fn the_gunslinger_is_back_on_target_after_either_kind_of_damage() {
    let request = TakeRequest { scenario: Some("damage-both-ways".into()), ..TakeRequest::default() };
    let both = simulate(&sample("gunslinger"), &request);
    for take in [&both, &both.others[0]] {
        let misses = [[0.0, 1.6], [2.1, 3.4], [3.9, 5.0], [1.6, 2.1], [3.4, 3.9]]
            .map(|[from, to]| worst_miss(take, from, to));
        println!("{misses:?}");
        assert!(misses[..3].iter().all(|miss| *miss < ON_TARGET), "{misses:?}");
        assert!(misses[3..].iter().all(|miss| *miss > ON_TARGET), "{misses:?}");
    }
}

#[test]
fn a_script_can_check_the_aim_from_the_trace() {
    let folder = tempfile::tempdir().unwrap();
    sample("gunslinger").save(&folder.path().join("gunslinger.tonus")).unwrap();
    succeed(folder.path(), "simulate gunslinger.tonus --seconds 1 --trace trace.json");
    let trace: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("trace.json")).unwrap()).unwrap();
    let numbers = |value: &Value| serde_json::from_value::<Vec<f32>>(value.clone()).unwrap();
    let (frame, point) = (&trace["frames"][45], |value: &Value| Vec3::from_slice(&numbers(value)));
    for aim in [&trace["aim"][0], &trace["aim"][1]] {
        let hand = numbers(&frame["animated"][aim["bone"].as_u64().unwrap() as usize]);
        let hand = Rigid::new(Vec3::from_slice(&hand), Quat::from_slice(&hand[3..]));
        let to_target =
            point(&frame["targets"][aim["hand"].as_str().unwrap()]) - hand.point(point(&aim["muzzle"]));
        assert!(to_target.normalize().abs_diff_eq(hand.rotation * point(&aim["barrel"]), 1e-3));
    }
}

#[test]
fn a_rig_with_no_arms_says_why_it_cannot_aim() {
    assert!(set_up_aim(&mut sample("chain")).unwrap_err().to_string().contains("no arm to aim"));
}

#[test]
fn a_forearm_stays_out_of_the_trunk_and_the_head_as_its_target_circles() {
    let request = TakeRequest { scenario: Some("circling".into()), ..TakeRequest::default() };
    let take = simulate(&sample("gunslinger"), &request);
    let ragdoll = take.shot.ragdoll();
    let [elbow, wrist] = ["rightLowerArm", "rightHand"].map(|bone| ragdoll.find(bone).unwrap());
    for body in ["spine", "head"].into_iter().flat_map(|name| group(ragdoll, name).unwrap()) {
        let collider = collider_for(&ragdoll.bodies[body].shape);
        let gaps = per_frame(&take, |frame| {
            let frames = frame.detail().ghost_bodies;
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
                let point =
                    frames[body].inverse().point(frames[elbow].position.lerp(frames[wrist].position, share));
                collider.shape().distance_to_point(collider.position(), point, true)
            })
        });
        let least = gaps.into_iter().flatten().fold(f32::MAX, f32::min);
        assert!(least > 0.01, "{}: {least} m", ragdoll.bodies[body].bone);
    }
}
