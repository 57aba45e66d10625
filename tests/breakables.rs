//! Characters and things that break.

use crate::harness::{centers_of_mass, per_frame, refusal, sample, simulate, succeed, ual};
use glam::Vec3;
use serde_json::{Value, json};
use tonus_core::Event;
use tonus_lab::Document;
use tonus_lab::model::scenario::{Addition, Length, PathKey, Scenario};
use tonus_lab::shatter::Tier;
use tonus_lab::take::{Take, TakeRequest};

const SAMPLE: &str = "through-the-window";

fn play(document: &Document, scenario: &str) -> Take {
    simulate(document, &TakeRequest { scenario: Some(scenario.into()), ..TakeRequest::default() })
}

/// How far along Z the simulated centre of mass is, on every frame.
fn progress(take: &Take) -> Vec<f32> {
    centers_of_mass(take).iter().map(|center| center.z).collect()
}

fn gives_up(take: &Take) -> bool {
    take.events().any(|(_, event)| *event == Event::GaveUp)
}

/// The sample's throw at a speed, from near enough that it is still in the air at the pane.
fn thrown_at(speed: f32, is_glazed: bool) -> Take {
    let mut document = sample(SAMPLE);
    let scenario = &mut document.project.scenarios[0];
    scenario.path.keys.clear();
    (scenario.path.start[2], scenario.length) = (1.0 - 0.1 * speed, Length::Seconds(0.6));
    scenario.release.as_mut().unwrap().velocity = [0.0, 2.5, speed];
    scenario.statics.truncate(usize::from(is_glazed));
    play(&document, SAMPLE)
}

#[test]
fn a_thrown_character_goes_through_a_pane_and_loses_speed_and_a_slow_one_is_stopped() {
    let [through, free, slow] =
        [(7.0, true), (7.0, false), (2.0, true)].map(|(speed, pane)| thrown_at(speed, pane));
    let pane = through.shot.objects.statics[0].center[2];
    let [slowed, kept] = [&through, &free].map(progress).map(|way| (way[30] - way[24]) * 10.0);
    assert!(kept > 6.9 && (3.0..0.85 * kept).contains(&slowed), "{slowed} m/s, against {kept}");
    assert!(through.breaks().count() == 1 && progress(&through)[36] > pane + 1.0);

    assert!(slow.breaks().count() == 0 && progress(&slow).iter().all(|&z| z < pane));
    assert!(slow.events().any(|(_, event)| matches!(event, Event::Contact(it) if it.normal[2] < -0.9)));
}

/// A driven run at a new pane, from the editor's own addition.
fn run_at_a_pane(mut document: Document, clip: &str, speed: f32) -> Take {
    let mut scenario = Scenario { name: "door".into(), clip: Some(clip.into()), ..Scenario::default() };
    scenario.length = Length::Seconds(3.5 / speed);
    scenario.path.keys = vec![PathKey { velocity: [0.0, 0.0, speed], ..PathKey::default() }];
    let pane = Addition::all().concat().into_iter().find(|it| it.label == "Window pane").unwrap();
    scenario.add(pane, &document, Vec3::Z, 0.0).unwrap();
    document.project.scenarios = vec![scenario];
    play(&document, "door")
}

fn assert_bursts_through(take: &Take) {
    assert!(take.breaks().count() == 1 && !gives_up(take));
    let apart =
        per_frame(take, |it| it.detail().bodies[0].position.distance(it.detail().ghost_bodies[0].position));
    assert!(*apart.last().unwrap() < 0.05 && *progress(take).last().unwrap() > 3.0, "{apart:?}");
    assert!(take.metrics().penetration_m < 0.01, "{:?}", take.metrics());
}

#[test]
fn a_driven_sprint_bursts_through_glass_and_a_walk_does_not() {
    assert_bursts_through(&run_at_a_pane(sample(SAMPLE), "run", 6.0));
    // Untouched until then, it is still kinematic, and must break the pane before it feels it.
    let sprint = play(&sample(SAMPLE), "sprint");
    assert_bursts_through(&sprint);
    let (broke, ..) = sprint.breaks().next().unwrap();
    let is_pane = |event: &Event| matches!(event, Event::Contact(it) if it.normal[2] < -0.9);
    assert!(!sprint.events().any(|(time, event)| time <= broke && is_pane(event)));

    let walk = run_at_a_pane(sample(SAMPLE), "walk", 1.2);
    assert!(walk.breaks().count() == 0 && gives_up(&walk));
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_rig_bursts_through_glass() {
    assert_bursts_through(&run_at_a_pane(ual(), "Sprint_Loop", 7.0));
}

#[test]
fn penetration_counts_what_still_stands() {
    let mut document = sample(SAMPLE);
    let scenario = &mut document.project.scenarios[2];
    scenario.cues.clear();
    (scenario.path.start, scenario.length) = ([0.0, 0.0, -1.7], Length::Seconds(0.1));
    let depth = |document: &Document| {
        let keyed = vec!["all.influence=0".parse().unwrap()];
        let request =
            TakeRequest { scenario: Some("demolition".into()), assignments: keyed, ..Default::default() };
        simulate(document, &request).metrics().penetration_m
    };
    document.project.scenarios[2].statics[0].breakable.as_mut().unwrap().strength = Some(1e6);
    let breakable = depth(&document);
    document.project.scenarios[2].statics[0].breakable = None;
    assert!(breakable > 0.05 && (breakable - depth(&document)).abs() < 0.005, "{breakable}");
}

#[test]
fn debris_has_the_same_bits_twice_and_scrubs_in_any_order() {
    let document = sample(SAMPLE);
    for scenario in [SAMPLE, "demolition"] {
        let [first, second] = [(); 2].map(|()| play(&document, scenario));
        assert_eq!(first.metrics().hash, second.metrics().hash);
        let at = |take: &Take, time: f64| take.pieces(time).collect::<Vec<_>>();
        let forward: Vec<_> = [0.0, 0.51, 0.733, 2.0].map(|time| at(&first, time)).into();
        assert!([2.0, 0.733, 0.51, 0.0].map(|time| at(&second, time)).iter().eq(forward.iter().rev()));
        assert!(forward[0].iter().all(|it| first.wreck().piece(it).tier == Tier::Whole));
        assert!(forward[3].len() > 100 && forward[2] != forward[3]);
    }
}

#[test]
fn a_thousand_pieces_of_three_materials_take_at_most_ten_draw_calls() {
    use tonus::drawing::{Layer, Marks, Models};
    use tonus_render::{Camera, Headless, Scene};
    let mut document = sample(SAMPLE);
    let [window, _, demolition] = &mut document.project.scenarios[..] else { panic!() };
    // Out of the character's way.
    demolition.statics[0].center[0] -= 1.5;
    window.statics.append(&mut demolition.statics);
    window.props.append(&mut demolition.props);
    window.cues.append(&mut demolition.cues);
    window.statics[0].breakable.as_mut().unwrap().chunk_size = Some(0.24);
    let drawable = Models::default().drawable(play(&document, SAMPLE));
    let scene = drawable.moment(1.5).scene(Layer::Simulation, Marks::default(), &[]);
    let pieces = drawable.take.pieces(1.5).count();
    assert!(pieces >= 1000 && scene.fragments.len() > 300 && scene.batches.len() == 1, "{pieces}");

    let mut headless = Headless::new().unwrap();
    let debris = Scene { fragments: scene.fragments, batches: scene.batches, ..Scene::new(scene.height) };
    headless.draw(&debris, &Camera { distance: 12.0, ..Camera::default() }, [64, 64]).unwrap();
    // Shadows and the floor included.
    assert!((3..=10).contains(&headless.draw_calls()), "{}", headless.draw_calls());
}

fn folder_with_the_sample() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    sample(SAMPLE).save(&folder.path().join("window.tonus")).unwrap();
    folder
}

fn read(path: std::path::PathBuf) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn a_trace_has_the_break_and_pieces_that_sum_to_the_pane() {
    let folder = folder_with_the_sample();
    succeed(folder.path(), "simulate window.tonus --seconds 0.6 --fps 5 --trace trace.json");
    let trace = read(folder.path().join("trace.json"));
    let list = |value: &Value| value.as_array().unwrap().clone();
    assert!(list(&trace["events"]).iter().any(|it| it["kind"] == "broke" && it["name"] == "pane"));
    let shapes = list(&trace["breakables"][0]["pieces"]);
    let volume =
        |placed: &Value| shapes.iter().find(|it| it["piece"] == placed["piece"]).unwrap()["volume"].as_f64();
    let [whole, broken] = [0, 3].map(|frame| list(&trace["frames"][frame]["pieces"]));
    let sum: f64 = broken.iter().filter_map(volume).sum();
    assert!(whole.len() == 1 && broken.len() > 100 && (sum / volume(&whole[0]).unwrap() - 1.0).abs() < 1e-3);
}

#[test]
fn malformed_and_oversized_breakables_are_refused_with_their_cause() {
    let folder = folder_with_the_sample();
    let project = read(folder.path().join("window.tonus"));
    for (key, value, copies, cause) in [
        ("breakable", json!({"material": "jelly"}), 1, "concrete"),
        ("breakable", json!({"material": "glass", "strength": -5}), 1, "pane, breakable: its strength is -5"),
        ("breakable", json!({"material": "glass", "chunk_size": 0.01}), 1, "Raise chunk_size"),
        ("breakable", json!({"material": "glass"}), 40, "Make fewer things breakable"),
        ("triangles", json!(true), 1, "Turn off triangles"),
    ] {
        let mut project = project.clone();
        let statics = &mut project["scenarios"][0]["statics"];
        statics[0][key] = value;
        *statics = vec![statics[0].clone(); copies].into();
        std::fs::write(folder.path().join("bad.tonus"), project.to_string()).unwrap();
        let message = refusal(folder.path(), "simulate bad.tonus");
        assert!(message.contains(cause), "{message}");
    }
}
