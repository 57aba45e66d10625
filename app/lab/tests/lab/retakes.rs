//! A take that goes on from a snapshot is the take that would have been simulated from the start.

use crate::rigs::{mannequin, simulate};
use serde_json::json;
use tonus_lab::Document;
use tonus_lab::model::scenario::Cue;
use tonus_lab::take::{Retakes, Shot, TakeRequest};

/// Returns the seconds that did not have to be simulated.
fn retake(retakes: &mut Retakes, document: &Document, request: &TakeRequest) -> f64 {
    let mut simulation = retakes.start(document, request, Shot::new(document, request).unwrap()).unwrap();
    let skipped = simulation.take().duration();
    while retakes.advance(&mut simulation).unwrap() {}
    let (resumed, whole) = (simulation.into_take(), simulate(document, request));
    assert_eq!(resumed.metrics(), whole.metrics(), "{:?}", whole.shot.cues);
    assert!(resumed.events().eq(whole.events()) && resumed.switches == whole.switches);
    skipped
}

fn with_cue(scenario: &str, action: serde_json::Value) -> (Document, TakeRequest) {
    let mut document = mannequin();
    let mut own = document.project.scenario(scenario).unwrap();
    own.cues.push(Cue { time: 1.0, action: serde_json::from_value(action).unwrap() });
    document.project.scenarios.insert(0, own);
    (document, TakeRequest { scenario: Some(scenario.into()), seconds: Some(2.0), ..TakeRequest::default() })
}

fn last_cue(document: &mut Document) -> &mut Cue {
    document.project.scenarios[0].cues.last_mut().unwrap()
}

#[test]
fn dragging_a_cue_resumes_from_before_it_with_the_same_bits() {
    let hit = json!({"hit": {"bone": "chest", "direction": [0, 0, -1], "strength": 3}});
    let actions = [
        json!({"limp": {"fade_s": 0.1}}),
        json!({"signal": {"name": "hurt"}}),
        json!({"drag": {"bone": "head", "point": [0, 0, 0], "path": [[0, 0, 1.6, 0], [0.5, 1, 1.6, 0]]}}),
        json!({"teleport": {"by": [1, 0, 0], "yaw": 90}}),
    ];
    let on_the_floor = actions.map(|action| ("floor", action));
    let order = ("stand", json!({"order": {"walk_to": {"point": [0, 0, 2]}}}));
    let everywhere = tonus_lab::model::scenario::STOCK.map(|scenario| (scenario, hit.clone()));
    for (scenario, action) in on_the_floor.into_iter().chain([order]).chain(everywhere) {
        let ((mut document, request), mut retakes) = (with_cue(scenario, action), Retakes::default());
        assert!(retake(&mut retakes, &document, &request) < 0.1);
        for (time, least) in [(0.8, 0.7), (1.3, 0.7)] {
            last_cue(&mut document).time = time;
            assert!(retake(&mut retakes, &document, &request) > least, "{scenario}");
        }
    }
}

#[test]
fn editing_a_reaction_resumes_from_before_it_first_acts_with_the_same_bits() {
    let hit = json!({"hit": {"bone": "chest", "direction": [0, 0, -1], "strength": 0.5}});
    let ((mut document, request), mut retakes) = (with_cue("floor", hit), Retakes::default());
    let later = Cue { time: 1.6, ..last_cue(&mut document).clone() };
    document.project.scenarios[0].cues.push(later);
    retake(&mut retakes, &document, &request);
    let mut skipped = Vec::new();
    for name in Vec::from_iter(document.project.tuning.reactions.keys().cloned()) {
        let before = simulate(&document, &request).metrics();
        document.project.tuning.reactions.get_mut(&name).unwrap().weakening *= 0.5;
        skipped.push((
            retake(&mut retakes, &document, &request),
            before != simulate(&document, &request).metrics(),
        ));
    }
    assert!(skipped.iter().all(|(seconds, _)| *seconds > 0.7), "{skipped:?}");
    assert!(skipped.iter().any(|&(seconds, has_changed)| has_changed && seconds < 1.0), "{skipped:?}");
    assert!(skipped.iter().any(|(seconds, _)| *seconds > 1.3), "{skipped:?}");
}

#[test]
fn any_other_edit_starts_afresh() {
    let (mut document, request) = with_cue("floor", json!({"play": {"clip": "punch", "fade_s": 0.2}}));
    let mut retakes = Retakes::default();
    retake(&mut retakes, &document, &request);
    let edits: [fn(&mut Document); 3] = [
        |document| last_cue(document).time = 1.2,
        |document| document.project.tuning.ragdoll.bodies[3].mass *= 2.0,
        |document| document.project.scenarios[0].seed += 1,
    ];
    for edit in edits {
        edit(&mut document);
        assert!(retake(&mut retakes, &document, &request) < 0.1);
    }
}
