//! What the channels and the root's motion do to a character.

use crate::game::*;
use glam::{Quat, Vec3};
use serde_json::{Value, json};
use tonus_core::{Clock, Transform};

/// An animated character with a simulated forearm, which has these values and a stiff wrist.
fn with_forearm(mut values: Value) -> Game {
    values["mode"] = json!("simulated");
    let mut hand = values.clone();
    hand.as_object_mut()
        .unwrap()
        .extend([("muscle", 30), ("max_torque", 30)].map(|(name, value)| (name.into(), json!(value))));
    Game::with(|json| {
        json["profiles"]["natural"]["values"] =
            json!({"all": {"mode": "animated"}, "bodies": {"leftLowerArm": values, "leftHand": hand}});
        json["ragdoll"]["bodies"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|body| drop(body.as_object_mut().unwrap().remove("limit")));
    })
}

#[test]
fn muscle_is_a_frequency_at_any_mass_and_step() {
    for (mass, step_hz) in [(1.0, 60.0), (10.0, 60.0), (1.0, 30.0), (1.0, 240.0)] {
        let mut game = Game::with(|json| {
            json["profiles"]["natural"]["values"] = json!({"all": {"mode": "animated"}, "bodies": {"head": {"mode": "simulated", "muscle": 2, "damping": 0}}});
            json["ragdoll"]["bodies"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|body| body["mass"] = json!(body["mass"].as_f64().unwrap() * mass));
        });
        game.world.integration_parameters.dt = 1.0 / step_hz;
        game.run(1);
        let rest = game.position("head");
        game.character.apply_impulse(
            game.bone("head"),
            (rest + Vec3::Y * 0.1).to_array(),
            [0.0, 0.0, mass as f32],
        );
        let nods: Vec<f32> = (0..(step_hz * 1.1) as usize)
            .map(|_| {
                game.run(1);
                (Quat::from_array(game.drawn("head").rotation) * Vec3::Y).z
            })
            .collect();
        let crossings: Vec<usize> =
            (1..nods.len()).filter(|&step| nods[step - 1] * nods[step] < 0.0).collect();
        let hertz = 2.0 * step_hz / (crossings[3] + 1) as f32;
        assert!((hertz - 2.0).abs() < 0.15, "{hertz} Hz at mass × {mass} and {step_hz} steps a second");
    }
}

#[test]
fn max_torque_1_just_holds_a_limb_level() {
    let sag = |max_torque: f32| {
        let mut game = with_forearm(json!({"muscle": 20, "support": 0, "max_torque": max_torque}));
        game.run(60);
        game.lean("leftLowerArm")
    };
    assert!(sag(1.05) < 2.0 && sag(0.4) > 20.0, "{} and {}", sag(1.05), sag(0.4));
}

#[test]
fn support_pin_snap_and_max_drift_each_keep_a_soft_limb_up() {
    let sag = |extra: Value| {
        let mut values = json!({"muscle": 0.5, "support": 0});
        values.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        let mut game = with_forearm(values);
        game.run(90);
        game.lean("leftLowerArm")
    };
    assert!(sag(json!({})) > 30.0);
    for (extra, most) in [
        (json!({"support": 1}), 0.1),
        (json!({"pin": 10}), 2.0),
        (json!({"snap": 1}), 1.0),
        (json!({"max_drift": 10}), 10.1),
    ] {
        assert!(sag(extra.clone()) < most, "{extra}: {}", sag(extra.clone()));
    }
}

#[test]
fn joint_friction_drag_and_inertia_each_slow_a_limp_limb() {
    let fall = |extra: Value| {
        let mut values = json!({"muscle": 0, "support": 0, "joint_friction": 0});
        values.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        let mut game = with_forearm(values);
        game.run(15);
        game.lean("leftLowerArm")
    };
    for extra in [json!({"joint_friction": 3}), json!({"drag": 10}), json!({"inertia": 20})] {
        assert!(fall(extra.clone()) < 0.8 * fall(json!({})), "{extra}");
    }
}

#[test]
fn wind_moves_a_body_by_its_drag() {
    let lean = |drag: f32| {
        let mut game = with_forearm(json!({"muscle": 1.5, "drag": drag}));
        (0..90).for_each(|_| game.step_with(|step| step.in_wind([0.0, 0.0, -10.0])));
        (game.lean("leftLowerArm"), game.position("leftHand").z)
    };
    assert!(lean(0.0).0 < 0.1 && lean(1.0).0 > 5.0 && lean(1.0).1 < lean(0.0).1);
}

/// The head's largest lean while the root goes where `root_at` says, for 1.5 s.
fn worst_lean(
    root_at: impl Fn(f32) -> Transform,
    tell: impl Fn(tonus_core::Step, usize) -> tonus_core::Step,
) -> f32 {
    let mut game = Game::new(&tuning());
    let leans = (1..90).map(|index| {
        game.root = root_at(index as f32 / 60.0);
        game.step_with(|step| tell(step, index));
        game.lean("head")
    });
    leans.fold(0.0, f32::max)
}

#[test]
fn a_teleport_adds_no_velocity() {
    let jumping = |time: f32| {
        let (by, turn) =
            if time > 0.5 { (Vec3::X, Quat::from_rotation_y(2.0)) } else { (Vec3::ZERO, Quat::IDENTITY) };
        Transform::new((by + turn * Vec3::Z * 3.0 * (time - 0.5) + Vec3::Z * 1.5).to_array(), turn.to_array())
    };
    assert!(worst_lean(jumping, |step, _| step) > 10.0);
    let told = worst_lean(jumping, |step, index| if index == 31 { step.teleported() } else { step });
    let straight = worst_lean(|time| Transform::from_translation([0.0, 0.0, 3.0 * time]), |step, _| step);
    assert!((told - straight).abs() < 0.02, "{told} against {straight}");
    let far = |time: f32| Transform::from_translation([if time > 0.5 { 50.0 } else { 0.0 }, 0.0, 0.0]);
    assert!(worst_lean(far, |step, _| step) < 0.1);
}

#[test]
fn a_platforms_motion_is_not_felt() {
    let lurching = |time: f32| {
        Transform::new(
            [1.0 - (5.0 * time).cos(), 0.0, 0.0],
            Quat::from_rotation_y(1.0 - (3.0 * time).cos()).to_array(),
        )
    };
    assert!(worst_lean(lurching, |step, _| step) > 10.0);
    assert!(worst_lean(lurching, |step, index| step.standing_on(lurching(index as f32 / 60.0))) < 0.3);
}

#[test]
fn going_limp_keeps_the_velocity() {
    let mut game = Game::new(&tuning());
    let mut speeds = Vec::new();
    for step in 1..=30 {
        if step == 20 {
            game.character.go_limp(0.1);
        }
        let before = game.position("hips");
        game.root.translation = [0.0, 5.0, 4.0 * step.min(26) as f32 / 60.0];
        game.step_with(|told| if step == 1 { told.teleported() } else { told });
        speeds.push((game.position("hips") - before).z * 60.0);
    }
    assert!(speeds[18..].iter().all(|speed| (speed - 4.0).abs() < 0.3), "{speeds:?}");
}

#[test]
fn a_clock_keeps_time_at_any_frame_rate_and_never_spirals() {
    for fps in [24, 60, 144] {
        let mut clock = Clock::new(1.0 / 60.0);
        let steps: u32 = (0..fps * 10).map(|_| clock.advance(1.0 / fps as f32)).sum();
        assert!((steps as f32 + clock.share() - 600.0).abs() < 0.01);
    }
    let mut clock = Clock::new(1.0 / 240.0);
    assert_eq!([f32::NAN, -1.0].map(|seconds| clock.advance(seconds)), [0, 0]);
    assert!((23..=24).contains(&clock.advance(f32::INFINITY)));
}

#[test]
fn animated_bodies_turn_full_circles_without_a_kick() {
    let mut game = with_forearm(json!({"muscle": 4}));
    let leans = (1..=400).map(|step| {
        game.root.rotation = Quat::from_rotation_y(step as f32 / 30.0).to_array();
        game.run(1);
        game.lean("leftHand")
    });
    let worst = leans.fold(0.0, f32::max);
    assert!(worst < 1.0, "{worst}");
}

#[test]
fn soles_that_lie_exactly_on_a_slope_lift_nothing() {
    use rapier3d::prelude::{ColliderBuilder, Pose};
    for degrees in 1..25 {
        let (mut game, slope) = (Game::new(&tuning()), Quat::from_rotation_x((degrees as f32).to_radians()));
        let top = Vec3::Y * 5.0;
        game.world.insert_collider(
            ColliderBuilder::cuboid(4.0, 0.5, 9.0)
                .position(Pose::from_parts(top - slope * Vec3::Y * 0.5, slope)),
            None,
        );
        let hips = game.position("hips");
        for step in 0..40 {
            let root = top + slope * Vec3::Z * (0.05 * step as f32);
            game.root = Transform::new(root.to_array(), slope.to_array());
            game.step_with(|told| if step == 0 { told.teleported() } else { told });
            let lift = (slope.conjugate() * (game.position("hips") - root)).y - hips.y;
            assert!(lift.abs() < 0.01, "{lift} m on {degrees}°");
        }
    }
}
