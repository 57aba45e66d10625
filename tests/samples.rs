//! Each sample shows what it says it does.

mod calming;
mod chains;
mod companion;
mod moves;
mod reference_takes;

use crate::harness::{per_frame, sample, simulate};
use glam::Vec3;
use tonus_core::Event;
use tonus_lab::Document;
use tonus_lab::take::{Frame, Take, TakeRequest};

/// A scenario with its own clip and profile.
fn play(document: &Document, scenario: &str) -> Take {
    simulate(document, &TakeRequest { scenario: Some(scenario.into()), ..TakeRequest::default() })
}

fn body(take: &Take, bone: &str) -> usize {
    take.shot.ragdoll().find(bone).unwrap()
}

fn frame_at(take: &Take, time: f64) -> Frame {
    let mut frame = Frame::default();
    take.frame(time, &mut frame);
    frame
}

fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

/// Degrees between a body's drawn and keyed rotation, on every frame.
fn deviations(take: &Take, body: usize) -> Vec<f32> {
    per_frame(take, |frame| frame.deviations().nth(body).unwrap())
}

/// The furthest that a body is drawn from its keys, in metres.
fn furthest_from_keys(take: &Take, body: usize) -> f32 {
    let apart = |frame: &Frame| {
        frame.detail().bodies[body].position.distance(frame.detail().ghost_bodies[body].position)
    };
    greatest(per_frame(take, apart))
}

#[test]
fn no_sample_gives_up_resets_or_penetrates() {
    for sample in tonus::samples::ALL {
        let document = sample.document().unwrap();
        let own = document.project.scenarios.len().max(1);
        for scenario in &document.project.scenario_names()[..own] {
            let (take, place) = (play(&document, scenario), format!("{}, {scenario}", sample.name));
            for take in take.others.iter().chain([&take]) {
                assert!(
                    !take.events().any(|(_, event)| matches!(event, Event::GaveUp | Event::Reset)),
                    "{place}"
                );
            }
            let metrics = take.metrics();
            assert!(metrics.penetration_m < 0.01, "{place}: {metrics:?}");
            assert!(metrics.stretch_share < 0.05, "{place}: {metrics:?}");
        }
    }
}

#[test]
fn a_death_slides_along_the_wall_that_its_keys_go_through_and_ends_as_a_ragdoll() {
    let take = play(&sample("death-by-a-wall"), "death-by-a-wall");
    let (wall, hand) = (&take.shot.objects.statics[0], body(&take, "rightHand"));
    let depth = |frame: &Frame| {
        wall.half[0] - wall.frame().inverse().point(frame.detail().ghost_bodies[hand].position).x
    };
    assert!(greatest(per_frame(&take, depth)) > 0.1);
    assert_eq!(take.binding.props.len(), 1);
    let last = take.switches.last().unwrap();
    assert!(take.switches.iter().any(|switch| switch.profile == "limp" && switch.on));
    assert_eq!((last.profile.as_str(), last.on), ("natural", false));
    assert!(take.metrics().jitter_mps < 0.1);
}

#[test]
fn force_pull_scatters_the_crates_and_its_contact_rule_stops_the_corkscrew() {
    let mut document = sample("force-pull");
    let take = play(&document, "force-pull");
    let (first, last) = (frame_at(&take, 0.0), frame_at(&take, take.duration()));
    let moved = first.props.iter().zip(&last.props).filter(|(a, b)| a.position.distance(b.position) > 0.5);
    assert!(moved.count() >= 5);
    let (touched, _) =
        take.events().find(|(_, event)| matches!(event, Event::Contact(it) if it.began)).unwrap();
    let pinned = take.switches.iter().find(|switch| switch.profile == "hips-pinned").unwrap();
    assert!((0.0..0.05).contains(&(pinned.time - touched)), "touched at {touched}, {pinned:?}");

    document.project.tuning.rules.clear();
    let [with_rule, without] =
        [take, play(&document, "force-pull")].map(|take| greatest(deviations(&take, 0)));
    assert!(with_rule < 10.0 && without > 20.0, "{with_rule}° with the rule, and {without}° without");
}

#[test]
fn a_felled_character_gets_up_from_its_back_and_from_its_front() {
    let document = sample("get-up");
    for (scenario, skyward) in [("face-up", 1.0), ("face-down", -1.0)] {
        let take = play(&document, scenario);
        let lying = frame_at(&take, 3.4).detail().bodies[0];
        assert!(
            lying.position.y < 0.25 && (lying.rotation * Vec3::Z).y * skyward > 0.5,
            "{scenario}: {lying:?}"
        );
        let end = frame_at(&take, take.duration());
        assert!(end.detail().bodies[0].position.y > 0.9 && greatest(end.deviations()) < 2.0, "{scenario}");
    }
}

#[test]
fn a_moving_platform_and_a_teleport_leave_the_pose_alone() {
    let take = play(&sample("platform"), "platform");
    let hips = per_frame(&take, |frame| frame.detail().bodies[0].position);
    assert!(hips.windows(2).any(|pair| pair[0].distance(pair[1]) > 1.0));
    let worst = greatest(per_frame(&take, |frame| greatest(frame.deviations())));
    assert!(worst < 2.0, "{worst}°");
}

#[test]
fn the_fighting_samples_stagger_fall_and_die_as_they_say() {
    let story = |name: &str, scenario: &str| {
        let take = play(&sample(name), scenario);
        let told = [Event::Recovered, Event::Fell, Event::GotUp, Event::GaveUp];
        let events = Vec::from_iter(take.events().map(|(_, event)| *event).filter(|it| told.contains(it)));
        (events, frame_at(&take, take.duration()).detail().bodies[0].position)
    };
    for scenario in ["from-the-front", "from-the-side", "into-a-wall", "running"] {
        assert_eq!(story("shove", scenario).0, [Event::Recovered], "{scenario}");
    }
    assert!(story("shove", "walks-back").1.with_y(0.0).length() < 0.05);
    for name in ["trip", "down-the-stairs"] {
        assert_eq!(story(name, name).0, [Event::Fell, Event::GotUp], "{name}");
    }
    assert!(story("brawl", "brawl").0.ends_with(&[Event::Recovered, Event::Fell, Event::GotUp]));
    let [first, second] = ["shot", "shot-again"].map(|scenario| story("shot", scenario).1);
    assert!(first.y.max(second.y) < 0.3 && first.distance(second) > 0.2, "{first} and {second}");
}
