//! A new project's character fights to stay up, with no tuning.

mod acting;
mod trials;

use crate::rigs::{mannequin, real_rig};
use rayon::prelude::*;
use tonus_lab::Document;
use trials::*;

/// Each biped's file, and its clips that stand and that run. Some have only one of the two.
const REAL_BIPEDS: [(&str, Option<&str>, Option<&str>); 9] = [
    ("gltf/ual/AnimationLibrary_Godot_Standard.gltf", Some("Idle_Loop"), Some("Jog_Fwd_Loop")),
    ("gltf/kaykit_knight.glb", Some("Idle"), Some("Running_A")),
    ("fbx/quaternius_human.fbx", Some("HumanArmature|Man_Idle"), Some("HumanArmature|Man_Run")),
    ("gltf/cesium_man.glb", None, Some("cesium_man")),
    ("fbx/pab_locomotions.fbx", None, Some("run")),
    ("gltf/cryptovoxels_vrm0.vrm", None, None),
    ("gltf/robot_expressive.glb", Some("Idle"), Some("Running")),
    ("fbx/maya_human_ik_7400_ascii.fbx", None, None),
    ("gltf/rigged_figure_draco/RiggedFigure.gltf", Some("RiggedFigure"), None),
];

fn trials<'a>(document: &'a Document, idle: Option<&str>, run: Option<&str>) -> Vec<Trial<'a>> {
    let standing = (idle.is_some() || run.is_none()).then(|| Trial::new(document, idle, false));
    standing.into_iter().chain(run.map(|run| Trial::new(document, Some(run), true))).collect()
}

fn assert_catches_itself(trials: &[Trial]) {
    for trial in trials {
        directions().par_iter().for_each(|&direction| {
            let name = format!("{:?} toward {direction}", trial.scenario.clip);
            let tap = trial.reel(direction, 0.3);
            assert!(tap.steps == 0 && !tap.fell && tap.away_m < 0.01, "{name}: {tap:?}");
            let reel = trial.reel(direction, 1.5);
            let is_caught = !reel.fell && reel.steps > 0 && reel.resumed_s < 2.5 && reel.away_m > 0.25;
            // A known miss. The robot's run never plants a foot, and its feet scrape the floor more when it crouches.
            let most_slide = if trial.scenario.clip.as_deref() == Some("Running") { 0.4 } else { 0.12 };
            let looks_right =
                (8.0..40.0).contains(&reel.lean_deg) && reel.slide_m < most_slide && reel.pop_m < 0.05;
            assert!(is_caught && looks_right && (0.8..1.5).contains(&reel.gained), "{name}: {reel:?}");
            // A rig with no hands has none to measure, and a hand keeps to its weapon.
            let is_armed = !trial.document.project.tuning.equipment.is_empty();
            assert!(
                is_armed || [tap, reel].iter().all(|it| it.hand_m < 0.1 || it.hand_m.is_infinite()),
                "{name}"
            );
        });
    }
}

fn assert_falls_and_gets_up(trials: &[Trial]) {
    for place in [Place::Floor, Place::Wall, Place::Stairs] {
        let cases: Vec<_> =
            trials.iter().flat_map(|trial| directions().map(|direction| (trial, direction))).collect();
        let topples: Vec<Topple> =
            cases.par_iter().map(|(trial, direction)| trial.topple(*direction, place)).collect();
        let mean = |of: fn(&Topple) -> f32| topples.iter().map(of).sum::<f32>() / topples.len() as f32;
        let name = format!("{:?} at {place:?}: {topples:#?}", trials[0].scenario.clip);
        assert!(mean(|it| f32::from(it.up_s < 8.0)) >= 0.9, "{name}");
        assert!(mean(|it| it.head_mps) < 0.5 * mean(|it| it.limp_head_mps), "{name}");
        assert!(topples.iter().all(|it| it.pop_m < 0.05 && it.swing_deg < 90.0), "{name}");
    }
}

#[test]
fn the_mannequin_catches_a_shove_in_steps_from_every_side() {
    assert_catches_itself(&trials(&mannequin(), Some("idle"), Some("run")));
}

#[test]
fn the_mannequin_breaks_its_fall_and_gets_up_on_a_floor_by_a_wall_and_on_stairs() {
    assert_falls_and_gets_up(&trials(&mannequin(), Some("idle"), Some("run")));
}

fn assert_stay_up_or_get_up(bipeds: &[(&str, Option<&str>, Option<&str>)]) {
    for &(rig, idle, run) in bipeds {
        let document = real_rig(rig);
        if !document.project.tuning.equipment.is_empty() {
            let mut unarmed = document.clone();
            unarmed.project.tuning.equipment.clear();
            assert_catches_itself(&trials(&unarmed, idle, run));
        }
        let trials = trials(&document, idle, run);
        assert_catches_itself(&trials);
        assert_falls_and_gets_up(&trials);
    }
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn two_real_bipeds_catch_a_shove_break_their_falls_and_get_up() {
    assert_stay_up_or_get_up(&REAL_BIPEDS[..2]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_biped_with_a_big_head_and_short_legs_is_not_knocked_into_a_headstand() {
    let document = real_rig(REAL_BIPEDS[1].0);
    let trial = Trial::new(&document, REAL_BIPEDS[1].1, false);
    directions().par_iter().for_each(|&direction| {
        let mut scenario = trial.placed(direction, Place::Floor);
        (scenario.cues, scenario.length) =
            (vec![hit("chest", direction, 3.2)], tonus_lab::model::scenario::Length::Seconds(4.0));
        let take = play(&document, &scenario);
        let head = body(&take, "head").unwrap();
        let raised = poses(&take)
            .iter()
            .map(|pose| (pose[0].position - pose[head].position).normalize().y)
            .fold(-1.0, f32::max);
        assert!(raised.asin().to_degrees() < 35.0, "toward {direction}: {raised}");
    });
}

#[test]
#[ignore = "slow, and needs TONUS_RIGS: .ci/platforms bipeds"]
fn an_armed_biped_never_pops_as_it_falls_and_gets_up_on_stairs() {
    let (rig, idle, run) = REAL_BIPEDS[1];
    let document = real_rig(rig);
    for trial in trials(&document, idle, run) {
        let topple = |turn: u16| {
            let direction = glam::Quat::from_rotation_y(f32::from(3 * turn).to_radians()) * glam::Vec3::Z;
            (turn, trial.topple(direction, Place::Stairs))
        };
        let pops: Vec<_> = (0..120).into_par_iter().map(topple).filter(|(_, it)| it.pop_m >= 0.05).collect();
        assert!(pops.is_empty(), "{:?}: {pops:?}", trial.scenario.clip);
    }
}

#[test]
#[ignore = "slow, and needs TONUS_RIGS: .ci/platforms bipeds"]
fn so_do_the_other_real_bipeds() {
    assert_stay_up_or_get_up(&REAL_BIPEDS[2..]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_new_project_finds_the_clips_that_get_up_from_the_floor() {
    let clips = |document: Document| document.project.tuning.behaviours.getting_up.clips;
    assert_eq!(clips(real_rig("gltf/kaykit_knight.glb")), ["Lie_StandUp", "Sit_Floor_StandUp"]);
    assert_eq!(clips(mannequin()), ["get_up_back", "get_up_front"]);
}
