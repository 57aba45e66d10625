//! Keeping another machine's copy of a character near this one's.

use crate::game::*;
use crate::scenes::{joints, spawn};
use crate::yard::*;
use glam::Vec3;
use tonus_core::scene::Scene;
use tonus_core::{Transform, Tuning};

/// Two machines, on which one death went two ways.
fn diverged(tuning: &Tuning) -> [Scene; 2] {
    [[2.0, 0.0, 1.0], [1.5, 0.0, 1.6]].map(|shove| {
        let mut scene = floored_scene();
        spawn(&mut scene, tuning, Transform::IDENTITY);
        scene.characters_mut()[0].go_limp(0.0);
        scene.characters_mut()[0].add_velocity(shove);
        scene
    })
}

fn apart([sender, receiver]: &[Scene; 2]) -> f32 {
    let [sent, own] = [sender, receiver].map(|scene| joints(&scene.characters()[0]));
    sent.iter().zip(own).map(|(sent, own)| sent.distance(own)).fold(0.0, f32::max)
}

fn step(machines: &mut [Scene; 2]) {
    machines.iter_mut().for_each(|scene| step_at(scene, &[Transform::IDENTITY]));
}

fn send([sender, receiver]: &mut [Scene; 2], seconds: f32) {
    receiver.characters_mut()[0].ease_toward(&sender.characters()[0].compact_pose(), seconds).unwrap();
}

#[test]
fn a_corpse_is_eased_to_where_another_machine_has_it_without_a_jump() {
    for (tuning, tolerance) in [(tuning(), 0.01), (always_full(), 0.03)] {
        let mut machines = diverged(&tuning);
        (0..400).for_each(|_| step(&mut machines));
        let before = apart(&machines);
        assert!(before > 0.2 && machines[0].characters()[0].compact_pose().len() == 28 + 6 * 20);
        send(&mut machines, 1.0);
        let mut places = vec![joints(&machines[1].characters()[0]); 2];
        for _ in 0..240 {
            step(&mut machines);
            places.push(joints(&machines[1].characters()[0]));
        }
        let jerk = |it: &[Vec<Vec3>]| {
            (0..20).map(|body| (it[0][body] + it[2][body]).distance(2.0 * it[1][body])).fold(0.0, f32::max)
        };
        let jerk = places.windows(3).map(jerk).fold(0.0, f32::max);
        assert!(
            jerk < 0.015 && apart(&machines) < tolerance,
            "{jerk} m in a step, {} m of {before}",
            apart(&machines)
        );
        assert!(machines[1].characters()[0].is_asleep());
    }
}

#[test]
fn ten_poses_a_second_keep_a_fall_near_the_senders() {
    let [mut told, mut untold] = [(); 2].map(|()| diverged(&tuning()));
    for number in 0..90 {
        if number % 6 == 1 {
            send(&mut told, 0.1);
        }
        [&mut told, &mut untold].into_iter().for_each(step);
        assert!(number < 20 || apart(&told) < 0.12, "{} m after {number} steps", apart(&told));
    }
    assert!(apart(&told) < 0.02 && apart(&untold) > 0.2, "{} and {}", apart(&told), apart(&untold));
}

#[test]
fn a_severed_limb_is_sent_too() {
    let mut machines = diverged(&tuning());
    let forearm = tuning().skeleton().find("leftLowerArm").unwrap();
    machines.iter_mut().for_each(|scene| scene.characters_mut()[0].sever(forearm).unwrap());
    (0..500).for_each(|_| step(&mut machines));
    send(&mut machines, 0.5);
    (0..90).for_each(|_| step(&mut machines));
    assert!(apart(&machines) < 0.01, "{} m", apart(&machines));
}

#[test]
fn any_bytes_are_an_error_or_a_pose_that_can_be_played() {
    let ([sender, mut receiver], mut random) = (diverged(&tuning()), fastrand::Rng::with_seed(1));
    let (sent, mut taken) = (sender.characters()[0].compact_pose(), 0);
    for _ in 0..500 {
        let mut forged = sent[..sent.len() - 4].to_vec();
        (0..random.usize(1..6)).for_each(|_| forged[random.usize(..sent.len() - 4)] = random.u8(..));
        let character = &mut receiver.characters_mut()[0];
        assert!(character.ease_toward(&forged, 0.1).is_err());
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        taken +=
            usize::from(character.ease_toward(&forged, [0.1, f32::NAN, -1.0][random.usize(..3)]).is_ok());
        step_at(&mut receiver, &[Transform::IDENTITY]);
        assert!(joints(&receiver.characters()[0]).iter().all(|joint| joint.is_finite()));
    }
    assert!((100..490).contains(&taken), "{taken}");
}
