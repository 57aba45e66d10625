//! Characters among props and each other, in a scene and in a game's rapier world.

use crate::game::*;
use crate::yard::*;
use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use tonus_core::Transform;

#[test]
fn a_heavy_crate_lies_still_on_a_corpse() {
    for (host, mut yard) in Yard::of_each_host() {
        yard.corpse(lying(Vec3::Y * 0.15, 0.0));
        yard.run(120);
        let belly = yard.body(0, "chest").0;
        let heavy = yard.add_crate(Vec3::new(0.2, 0.1, 0.25), 20.0, belly.with_y(0.42));
        yard.run(300);
        let settled = yard.world.bodies[heavy].translation();
        for _ in 0..300 {
            yard.run(1);
            let moved = yard.world.bodies[heavy].translation().distance(settled);
            assert!(moved < 0.002, "{host}: {moved} m");
        }
        assert!((0.28..0.38).contains(&settled.y) && yard.are_all_asleep(), "{host}: {settled}");
    }
}

#[test]
fn a_corpse_lies_on_a_light_crate_and_falls_when_that_is_taken_away() {
    for (host, mut yard) in Yard::of_each_host() {
        let light = yard.add_crate(Vec3::new(0.5, 0.2, 0.7), 1.0, Vec3::Y * 0.2);
        yard.corpse(lying(Vec3::Y * 0.8, 0.0));
        yard.run(360);
        let (hips, place) = (yard.body(0, "hips").0, yard.world.bodies[light].translation());
        assert!(
            hips.y > 0.47 && place.distance(Vec3::Y * 0.2) < 0.03 && yard.are_all_asleep(),
            "{host}: {hips} on {place}"
        );
        yard.world.bodies[light].set_translation(Vec3::new(9.0, 0.2, 0.0), true);
        yard.run(60);
        assert!(yard.body(0, "hips").0.y < 0.25, "{host}");
    }
}

#[test]
fn two_corpses_bear_one_plank_between_them() {
    for (host, mut yard) in Yard::of_each_host() {
        for side in [-1.0, 1.0] {
            yard.corpse(lying(Vec3::new(side, 0.15, 0.0), 0.0));
        }
        yard.run(120);
        let plank = yard.add_crate(Vec3::new(1.3, 0.03, 0.2), 30.0, Vec3::new(0.0, 0.33, -0.15));
        yard.run(360);
        let plank = &yard.world.bodies[plank];
        assert!(
            plank.linvel().length() < 0.01 && (0.2..0.3).contains(&plank.translation().y),
            "{host}: {}",
            plank.translation()
        );
    }
}

#[test]
fn a_kicked_light_crate_leaves_at_no_more_than_twice_the_foots_speed() {
    for (host, mut yard) in Yard::of_each_host() {
        for (rate, distance) in [(1.5, 0.45), (4.0, 0.45), (8.0, 0.5), (8.0, 0.55)] {
            let at = Vec3::X * 3.0 * yard.keys.len() as f32;
            let (kicker, leg) = (
                yard.spawn(&tuning(), placed(at, Quat::IDENTITY)),
                tuning().skeleton().find("leftUpperLeg").unwrap(),
            );
            let light = yard.add_crate(Vec3::splat(0.15), 1.0, at + Vec3::new(0.1, 0.15, distance));
            yard.run(10);
            let (mut foot, mut fastest) = (0.0_f32, 0.0_f32);
            for step in 1..=45 {
                yard.keys[kicker].0[leg].rotation =
                    Quat::from_rotation_x(-(rate * step as f32 / 60.0).min(1.0)).to_array();
                yard.run(1);
                foot = foot.max(yard.body(kicker, "leftToes").1.length());
                fastest = fastest.max(yard.world.bodies[light].linvel().length());
            }
            assert!((0.4..2.0).contains(&(fastest / foot)), "{host}: {fastest} m/s from a foot at {foot}");
        }
    }
}

#[test]
fn a_thrown_crate_and_a_falling_character_keep_their_momentum() {
    for (host, mut yard) in Yard::of_each_host() {
        let thrown = yard.add_crate(Vec3::splat(0.2), 20.0, Vec3::new(0.0, 51.1, 1.0));
        yard.world.bodies[thrown].set_linvel(Vec3::NEG_Z * 8.0, true);
        yard.corpse(Transform::from_translation([0.0, 50.0, 0.0]));
        yard.run(30);
        let json: serde_json::Value = serde_json::from_str(VERSION_1).unwrap();
        let bodies = json["ragdoll"]["bodies"].as_array().unwrap().iter();
        let own: f32 = bodies
            .map(|it| it["mass"].as_f64().unwrap() as f32 * yard.body(0, it["bone"].as_str().unwrap()).1.z)
            .sum();
        let all = own + 20.0 * yard.world.bodies[thrown].linvel().z;
        assert!(own < -80.0 && (all / -160.0 - 1.0).abs() < 0.2, "{host}: {own} of {all} N·s");
    }
}

#[test]
fn ten_corpses_in_a_heap_sleep_within_six_seconds() {
    for seed in 0..3 {
        for (host, mut yard) in Yard::of_each_host() {
            let mut random = fastrand::Rng::with_seed(seed);
            for level in 0..10 {
                let place = Vec3::new(0.4 * random.f32(), 0.3 + 0.4 * level as f32, 0.4 * random.f32());
                yard.corpse(lying(place, 6.3 * random.f32()));
            }
            yard.run(360);
            let chests = Vec::from_iter((0..10).map(|it| yard.body(it, "chest").0));
            assert!(
                yard.are_all_asleep() && chests.iter().any(|it| it.y > 0.45),
                "{host}, seed {seed}: {chests:?}"
            );
            for (index, chest) in chests.iter().enumerate() {
                assert!(
                    chests[..index].iter().all(|other| other.distance(*chest) > 0.15),
                    "{host}, seed {seed}: {chests:?}"
                );
            }
        }
    }
}

#[test]
fn a_corpse_that_is_thrown_at_another_passes_its_momentum_on() {
    for (host, mut yard) in Yard::of_each_host() {
        let [thrown, struck] =
            [0.0, 1.0].map(|along| yard.corpse(Transform::from_translation([0.0, 50.0, along])));
        on!(yard, thrown, |it| it.add_velocity([0.0, 0.0, 4.0]));
        yard.run(30);
        let speeds = [thrown, struck].map(|it| yard.body(it, "spine").1.z);
        assert!(speeds.iter().all(|speed| (1.3..2.7).contains(speed)), "{host}: {speeds:?}");
    }
}

#[test]
fn characters_that_rapier_solves_meet_the_others_and_push_props() {
    for (host, mut yard) in Yard::of_each_host() {
        let under = yard.corpse(lying(Vec3::Y * 0.15, 0.0));
        let over = yard.spawn(&always_full(), lying(Vec3::Y * 0.6, 1.5));
        on!(yard, over, |it| it.go_limp(0.0));
        let light = yard.add_crate(Vec3::splat(0.3), 2.0, Vec3::new(5.0, 0.3, 0.8));
        let walker = yard.spawn(&always_full(), Transform::from_translation([5.0, 0.0, 0.0]));
        for _ in 0..120 {
            yard.keys[walker].1.translation[2] += 0.012;
            yard.run(1);
        }
        let [under, over] = [under, over].map(|it| yard.body(it, "hips").0.y);
        let pushed = yard.world.bodies[light].translation().z;
        assert!(under < 0.15 && over > 0.22 && pushed > 1.5, "{host}: {over} over {under}, and {pushed} m");
    }
}

#[test]
fn a_door_swings_on_its_hinge_and_a_light_turntable_bears_a_corpse() {
    let [(_, mut yard), _] = Yard::of_each_host();
    let mut hinged = |half: Vec3, place: Vec3, hinge: Vec3, axis: Vec3| {
        let post = yard.world.bodies.insert(RigidBodyBuilder::fixed().translation(hinge));
        let leaf = yard.add_crate(half, 8.0, place);
        yard.world.impulse_joints.insert(
            post,
            leaf,
            RevoluteJointBuilder::new(axis).local_anchor2(hinge - place),
            true,
        );
        leaf
    };
    let door =
        hinged(Vec3::new(0.5, 0.9, 0.03), Vec3::new(-0.1, 1.0, 0.6), Vec3::new(-0.6, 1.0, 0.6), Vec3::Y);
    hinged(Vec3::new(1.0, 0.03, 1.2), Vec3::new(9.0, 0.5, 0.0), Vec3::new(9.0, 0.5, 0.0), Vec3::Y);
    let (walker, corpse) =
        (yard.spawn(&tuning(), Transform::IDENTITY), yard.corpse(lying(Vec3::new(9.0, 0.7, 0.0), 0.0)));
    let mut opened = 0.0_f32;
    for _ in 0..120 {
        yard.keys[walker].1.translation[2] += 0.015;
        yard.run(1);
        opened = opened.max(yard.world.bodies[door].rotation().angle_between(Quat::IDENTITY).to_degrees());
    }
    let (through, hips) = (yard.body(walker, "hips").0.z, yard.body(corpse, "hips").0.y);
    assert!(opened > 70.0 && through > 1.7 && hips > 0.55, "{opened}°, {through} m, {hips} m");
}

#[test]
fn a_light_turntable_never_throws_a_corpse() {
    for millimetres in 0..8 {
        let ([(_, mut yard), _], hinge) = (Yard::of_each_host(), Vec3::Y * 0.5);
        let post = yard.world.bodies.insert(RigidBodyBuilder::fixed().translation(hinge));
        let table = yard.add_crate(Vec3::new(1.0, 0.03, 1.2), 8.0, hinge);
        yard.world.impulse_joints.insert(post, table, RevoluteJointBuilder::new(Vec3::Y), true);
        let corpse = yard.corpse(lying(Vec3::new(0.001 * millimetres as f32, 0.7, 0.0), 0.0));
        yard.run(120);
        let hips = yard.body(corpse, "hips").0;
        assert!((0.55..0.8).contains(&hips.y), "{hips}");
    }
}
