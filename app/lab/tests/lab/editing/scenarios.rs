//! Cues, clip sequences, stairs, and bad values.

use super::{body, frame, mannequin, take};
use glam::Vec3;
use std::path::Path;
use tonus_core::authoring::{Rule, Trigger};
use tonus_lab::model::block::Nudge;
use tonus_lab::model::scenario::{Action, Addition, Cue, Item};
use tonus_lab::take::Take;
use tonus_lab::{Document, Project};

fn cued(mut document: Document, time: f32, action: Action, clip: &str, seconds: Option<f64>) -> Take {
    let name = document.project.edit_scenario("floor", |it| it.cues.push(Cue { time, action })).unwrap();
    take(&document, &name, clip, seconds)
}

/// How far a body is from its keyframes.
fn offset(take: &Take, bone: &str, time: f64) -> Vec3 {
    let (frame, body) = (frame(take, time), take.shot.ragdoll().find(bone).unwrap());
    frame.detail().bodies[body].position - frame.detail().ghost_bodies[body].position
}

#[test]
fn editing_a_stock_scenario_edits_one_copy_of_it() {
    let mut project = mannequin().project;
    let stock = project.scenario("hit").unwrap();
    let name = project.edit_scenario("hit", |it| it.cues[0].time = 2.0).unwrap();
    assert_eq!(project.edit_scenario(&name, |it| it.cues[0].time = 3.0).unwrap(), "my hit");
    assert!(project.edit_scenario(&name, |it| it.cues[0].time = -1.0).is_err());
    assert!(project.rename_scenario(&name, "wall").is_err());
    assert_eq!((project.scenarios.len(), project.scenarios[0].cues[0].time), (1, 3.0));
    assert_eq!(project.scenario("hit").unwrap(), stock);
}

#[test]
fn a_drag_pulls_a_hand_toward_the_pointer_and_lets_go() {
    let start = frame(&take(&mannequin(), "floor", "idle", Some(0.1)), 0.0).detail().bodies
        [body(&mannequin(), "leftHand")]
    .position;
    let path = [(0.0, start), (0.3, start + Vec3::Z * 0.5), (0.8, start + Vec3::Z * 0.5)]
        .map(|(time, at)| [time, at.x, at.y, at.z]);
    let drag = Action::Drag { bone: "leftHand".into(), point: [0.0; 3], path: path.into() };
    let take = cued(mannequin(), 0.1, drag, "idle", Some(2.2));
    let [before, held, later, after] = [0.1, 0.8, 0.85, 2.2].map(|time| offset(&take, "leftHand", time));
    assert!(before.length() < 0.02 && after.length() < 0.02, "{before} {after}");
    assert!(held.z > 0.25 && held.distance(later) < 0.01, "{held} {later}");
}

#[test]
fn a_poke_and_a_ball_both_knock_the_head_back() {
    let head = frame(&take(&mannequin(), "floor", "idle", Some(0.1)), 0.0).detail().bodies
        [body(&mannequin(), "head")]
    .position;
    let poke = Action::Poke {
        reaction: "flinch".into(),
        bone: "head".into(),
        point: [0.0, 0.1, 0.1],
        direction: [0.0, 0.0, -1.0],
        scale: 1.0,
    };
    for action in [poke, Action::ball(head + Vec3::Y * 0.08, Vec3::NEG_Z, 1.0)] {
        let take = cued(mannequin(), 0.3, action.clone(), "idle", Some(1.0));
        let furthest = take.frame_times().map(|time| -offset(&take, "head", time).z).fold(0.0, f32::max);
        assert!(offset(&take, "head", 0.3).length() < 0.01 && furthest > 0.03, "{furthest} for {action:?}");
    }
}

#[test]
fn a_ball_is_absent_until_it_is_thrown_and_arrives_on_time() {
    let target = Vec3::new(3.0, 1.0, 0.0);
    let take = cued(mannequin(), 0.5, Action::ball(target, Vec3::Z, 1.0), "idle", Some(1.0));
    assert_eq!(
        [0.4, 0.6].map(|time| take.present_props(time, &frame(&take, time)).count() == 1),
        [false, true]
    );
    assert!(frame(&take, 0.75).props[0].position.distance(target) < 0.03);
}

#[test]
fn a_further_clip_fades_in_without_a_jump_lengthens_the_take_and_reaches_the_rules() {
    let mut document = mannequin();
    let rule = |name: &str, profile: &str| Rule {
        when: Trigger::Clip { name: name.into(), range_s: None },
        profile: profile.into(),
        fade_s: 0.0,
    };
    document.project.tuning.rules = vec![rule("punch", "tight")];
    let punch = document.library.motion(Some("punch")).unwrap().duration();
    let sequence = cued(document, 0.5, Action::Play { clip: "punch".into(), fade_s: 0.3 }, "walk", None);
    assert!((sequence.shot.seconds - f64::from(0.5 + punch)).abs() < 1e-6);
    let ghost = |take: &Take, time| frame(take, time).detail().ghost_bodies.to_vec();
    let gap = |a: Vec<_>, b: Vec<_>| {
        a.iter().zip(&b).map(|(a, b): (&tonus_core::authoring::Rigid, _)| a.angle_to(b)).fold(0.0, f32::max)
    };
    let (walk, alone) =
        (take(&mannequin(), "floor", "walk", None), take(&mannequin(), "floor", "punch", None));
    assert!(gap(ghost(&sequence, 0.51), ghost(&walk, 0.51)) < 0.02);
    assert!(gap(ghost(&sequence, 0.65), ghost(&alone, 0.15)) > 0.1);
    assert!(gap(ghost(&sequence, 0.9), ghost(&alone, 0.4)) < 1e-3);
    assert!(
        sequence.switches.iter().any(|it| it.profile == "tight" && it.on && (it.time - 0.5).abs() < 0.04)
    );
}

#[test]
fn whatever_is_added_plays_and_follows_the_gizmo() {
    let placeless = [
        "Game parameter",
        "Next clip",
        "Profile switch",
        "Game event",
        "Go limp",
        "Get up",
        "Get up into a clip",
        "Switch equipment",
        "Drop equipment",
    ];
    for addition in Addition::all().concat().into_iter().filter(|it| !placeless.contains(&it.label)) {
        let mut document = mannequin();
        let mut scenario = document.project.scenario("floor").unwrap();
        scenario.add(addition, &document, Vec3::Y, 0.05).unwrap();
        let item = scenario.add(addition, &document, Vec3::Y, 0.05).unwrap();
        let name = document.project.add_scenario(scenario.clone()).unwrap();
        let take = take(&document, &name, "idle", Some(0.1));
        let (frame, by) = (frame(&take, 0.0), Vec3::new(0.1, 0.2, 0.3));
        let before = scenario.place_of(item, &take, &frame).unwrap();
        scenario.nudge(item, Nudge::Move(by), &take, &frame).unwrap();
        let moved = scenario.place_of(item, &take, &frame).unwrap().in_world().frame.position
            - before.in_world().frame.position;
        assert!(
            moved.distance(before.world_from_parent.rotation * by) < 1e-3,
            "{} moved by {moved}",
            addition.label
        );
        let count = scenario.items().len();
        scenario.remove(item);
        assert!(scenario.items().len() < count && scenario.items()[0] == Item::Start);
    }
}

#[test]
fn stairs_become_steps_that_rise_evenly_from_the_floor() {
    let mut document = mannequin();
    let source = document.clone();
    let name = document
        .project
        .edit_scenario("floor", |it| _ = it.add(super::addition("Stairs"), &source, Vec3::ZERO, 0.0))
        .unwrap();
    let (shot, rise) =
        (take(&document, &name, "idle", Some(0.1)).shot, 0.18 * source.project.tuning.ragdoll.size());
    assert_eq!(*shot.scenario, document.project.scenario(&name).unwrap());
    assert_eq!(shot.objects.statics.len(), 5);
    for (index, step) in shot.objects.statics.iter().enumerate() {
        assert!((step.center[1] + step.half[1] - rise * (index + 1) as f32).abs() < 1e-3);
        assert!((step.center[1] - step.half[1]).abs() < 1e-3);
    }
}

#[test]
fn a_bad_scenario_in_a_file_is_refused_with_its_place() {
    let file = Path::new("x.tonus");
    let project: serde_json::Value = serde_json::from_str(&mannequin().project.to_json(file)).unwrap();
    let cue = |action: &str| format!(r#"[{{"name": "a", "cues": [{{"time": 1, "action": {action}}}]}}]"#);
    for (scenarios, told) in [
        (r#"[{"name": "a"}, {"name": "a"}]"#.to_owned(), "scenario 2"),
        (r#"[{"name": "a", "parameters": {"p": []}}]"#.into(), "at least one point"),
        (
            r#"[{"name": "a", "stairs": [{"name": "s", "center": [0,0,0], "half": [1,1,1], "steps": 0}]}]"#
                .into(),
            "0 steps",
        ),
        (cue(r#"{"drag": {"bone": "head", "point": [0,0,0], "path": []}}"#), "cue 1 (drag)"),
        (
            cue(r#"{"drag": {"bone": "head", "point": [0,0,0], "path": [[1,0,0,0], [1,0,0,0]]}}"#),
            "order of time",
        ),
        (
            cue(r#"{"throw": {"from": [0,0,0], "to": [1,1,1], "flight_s": 0, "radius": 1, "mass": 1}}"#),
            "flight_s",
        ),
        (cue(r#"{"play": {"clip": "run", "fade_s": -1}}"#), "fade_s"),
    ] {
        let mut spoilt = project.clone();
        spoilt["scenarios"] = serde_json::from_str(&scenarios).unwrap();
        let error = Project::from_json(&spoilt.to_string(), file).unwrap_err().to_string();
        assert!(error.contains(told), "{error}");
    }
}
