//! Other characters, and grips, in a scenario.

use super::*;
use serde_json::json;
use tonus_core::Event;

fn walking(more: Value) -> Value {
    let path = json!({"keys": [{"time": 0, "velocity": [0, 0, 1.2]}]});
    let mut scenario = json!({"name": "own", "clip": "walk", "length": {"seconds": 2.5}, "path": path});
    scenario.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    scenario
}

#[test]
fn another_projects_character_plays_its_own_cues_and_is_bumped_into() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), mannequin());
    let file = folder.path().join("soldier.tonus");
    soldier().save(&file).unwrap();
    document.load_other(&file).unwrap();
    let cues = json!([{"time": 2.2, "action": {"drop": {"item": "Blade"}}}]);
    let guest = |x: f32| {
        walking(
            json!({"characters": [{"name": "guard", "file": file, "clip": "idle", "path": {"start": [x, 0, 2]}, "cues": cues}]}),
        )
    };
    let [near, far] = [0.3, 3.0].map(|x| play(&document, guest(x)));
    assert!(near.others[0].events().any(|(time, it)| time > 2.1 && matches!(it, Event::Dropped(_))));
    for takes in [[&near, &far], [&near.others[0], &far.others[0]]] {
        let [bumped, alone] = takes.map(|take| per_frame(take, |it| it.deviations().fold(0.0, f32::max)));
        assert!(bumped.iter().zip(alone).any(|(bumped, alone)| *bumped > alone + 10.0));
    }

    add_scenario(&mut document, guest(3.0));
    document.save(&folder.path().join("a.tonus")).unwrap();
    assert_eq!(json(folder.path(), "simulate a.tonus --scenario own --json")["hash"], far.metrics().hash);
    std::fs::remove_file(&file).unwrap();
    assert!(refusal(folder.path(), "simulate a.tonus --scenario own").contains("soldier.tonus"));
    succeed(folder.path(), "simulate a.tonus --scenario floor --seconds 0.1");
}

#[test]
fn a_grip_hangs_from_the_start_until_its_time() {
    let grips = json!([{"bone": "rightHand", "to": {"point": [0, 2.4, 0]}, "until_s": 1}]);
    let take = play(
        &mannequin(),
        json!({"name": "own", "clip": "idle", "profile": "limp", "length": {"seconds": 2.5}, "grips": grips}),
    );
    let hand = path_of(&take, "rightHand");
    assert!(hand[..60].iter().all(|it| it.distance(Vec3::Y * 2.4) < 0.13) && hand[150].y < 1.0, "{hand:?}");
}

#[test]
fn a_body_is_dragged_unless_the_grip_is_too_weak() {
    let characters =
        json!([{"name": "body", "profile": "limp", "clip": "idle", "path": {"start": [-0.7, 0, -0.3]}}]);
    let [held, lost] = [1e5, 100.0].map(|force| {
        let grips = json!([{"bone": "rightHand", "to": {"character": {"name": "body", "bone": "leftHand"}}, "breaks_at": force}]);
        let take = play(&mannequin(), walking(json!({"characters": characters, "grips": grips})));
        (path_of(&take.others[0], "hips")[150].z > 1.0, take.events().any(|(_, it)| matches!(it, Event::LostGrip { .. })))
    });
    assert_eq!([held, lost], [(true, false), (false, true)]);
}
