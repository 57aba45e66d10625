//! Short takes of anything: any rig, clip, values and stock scenario, among props, a rival and severed limbs.

use crate::flying::random_request;
use crate::rigs::{every_real_rig, mannequin, per_frame, simulate};
use glam::Vec3;
use rayon::prelude::*;
use serde_json::{from_value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tonus_core::Event;
use tonus_core::authoring::{Channel, Rigid, biped_leg};
use tonus_lab::Document;
use tonus_lab::model::scenario::{Action, Cue, Order, STOCK};
use tonus_lab::take::{Frame, Take, TakeRequest};

fn random_take(document: &Document, seed: u64) -> (Take, TakeRequest) {
    let (mut random, mut document) = (fastrand::Rng::with_seed(seed), document.clone());
    let request = random_request(&mut document, &mut random);
    let mut scenario = document.project.scenario(random.choice(STOCK).unwrap()).unwrap();
    let ragdoll = &document.project.tuning.ragdoll;
    let size = ragdoll.size();
    for number in 0..random.usize(..12).saturating_sub(8) {
        let (half, mass) =
            ((0.05 + 0.2 * random.f32()) * size, 0.5 * 80.0_f32.powf(random.f32()) * size.powi(3));
        let position =
            [random.f32() - 0.5, 2.2 + 0.6 * number as f32, random.f32() - 0.5].map(|it| it * size);
        let shape =
            json!({"box": {"center": [0, 0, 0], "rotation": [0, 0, 0, 1], "half": [half, half, half]}});
        scenario.props.push(
            from_value(
                json!({"name": format!("{number}"), "shape": shape, "position": position, "mass": mass}),
            )
            .unwrap(),
        );
    }
    let (time, bone) = (0.5 * random.f32(), ragdoll.bodies[random.usize(..ragdoll.bodies.len())].clone());
    match random.usize(..12) {
        0 | 1 => scenario.cues.push(Cue { time, action: Action::Limp { fade_s: 0.2 * random.f32() } }),
        2 if bone.parent.is_some() => {
            scenario.cues.push(Cue { time, action: Action::Order(Order::Sever { bone: bone.bone }) })
        }
        3 if scenario.release.is_none() && is_biped(&document) => {
            scenario.balance =
                Some(from_value(json!({"bout": random.bool().then_some(seed as u32)})).unwrap());
        }
        _ => {}
    }
    scenario.name = "random".into();
    document.project.scenarios.push(scenario);
    let request = TakeRequest { scenario: Some("random".into()), seconds: Some(1.2), ..request };
    (simulate(&document, &request), request)
}

fn is_biped(document: &Document) -> bool {
    let tuning = document.project.tuning.clone().validated().unwrap();
    biped_leg(&tonus_core::authoring::Binding::new(&tuning, &document.library.rig.skeleton).unwrap()).is_ok()
}

/// Metres at size 1 that its keys' speed could lift it, if it goes limp or comes apart: in mid-jump, or in a crash.
fn coasting(take: &Take) -> f32 {
    let is_told = take
        .shot
        .scenario
        .cues
        .iter()
        .any(|cue| matches!(cue.action, Action::Limp { .. } | Action::Order(Order::Sever { .. })));
    if !is_told && !take.events().any(|(_, event)| *event == Event::GaveUp) {
        return 0.0;
    }
    let mass: f32 = take.binding.bodies.iter().map(|body| body.mass).sum();
    let keyed = |step: usize| {
        let mut frame = Frame::default();
        take.frame(step as f64 / 60.0, &mut frame);
        let bodies = take.binding.bodies.iter().zip(frame.detail().ghost_bodies);
        bodies.map(|(body, it)| it.point(body.center) * body.mass).sum::<Vec3>() / mass
    };
    let speed = (0..60).map(|step| 60.0 * keyed(step).distance(keyed(step + 1))).fold(0.0, f32::max);
    speed * speed / (2.0 * 9.81 * take.binding.size)
}

/// What went wrong, if anything did. Lengths are at size 1.
fn fault(take: &Take, request: &TakeRequest) -> Option<String> {
    let (bodies, size) = (&take.binding.bodies, take.binding.size);
    let frames = per_frame(take, |frame| {
        let (detail, mass) = (frame.detail(), bodies.iter().map(|it| it.mass).sum::<f32>());
        let heights = |frames: &[Rigid]| {
            Vec::from_iter(bodies.iter().zip(frames).map(|(body, it)| it.point(body.center).y / size))
        };
        let mean = |heights: &[f32]| {
            heights.iter().zip(bodies).map(|(height, body)| height * body.mass / mass).sum::<f32>()
        };
        let simulated = heights(&Vec::from_iter(detail.states.iter().map(|it| it.simulated)));
        let is_finite = detail.bones.iter().all(|bone| bone.is_finite());
        (is_finite, mean(&simulated), mean(&heights(detail.ghost_bodies)), simulated)
    });
    let allowed = frames.iter().map(|it| it.2).fold(frames[0].1, f32::max);
    let gained = frames.iter().map(|it| it.1).fold(f32::MIN, f32::max) - allowed;
    // An animated body goes wherever it is keyed, and takes what hangs from it along.
    let profile = take.shot.profile.as_deref();
    let is_animated = |body: &tonus_core::authoring::Body| {
        tonus_core::authoring::file(&take.shot.tuning).value(profile, &body.bone, Channel::Mode) < 0.5
    };
    let may_sink = request.assignments.iter().any(|it| it.channel == Channel::Mode)
        || take.shot.ragdoll().bodies.iter().any(is_animated);
    let sunk =
        take.shot.floor.solid / size - frames[frames.len() - 1].3.iter().copied().fold(f32::MAX, f32::min);
    let faults = [
        (!frames.iter().all(|it| it.0), "a NaN".to_owned()),
        (take.events().any(|(_, event)| *event == Event::Reset), "a reset".to_owned()),
        (gained > 1.0 && gained > 1.0 + coasting(take), format!("launched by {gained} m")),
        (sunk > 0.05 && !may_sink, format!("{sunk} m under the floor")),
    ];
    faults.into_iter().find(|(is_so, _)| *is_so).map(|(_, fault)| fault)
}

fn assert_sound(documents: &[Document], seeds: std::ops::Range<u64>) {
    let test = |seed: u64| {
        let document = &documents[seed as usize % documents.len()];
        let (take, request) = random_take(document, seed);
        let (fault, scenario) = (fault(&take, &request)?, &take.shot.scenario);
        let is_full = tonus_core::authoring::file(&take.shot.tuning).solver.always_full;
        let rig = document.project.rig.file_name().unwrap_or_default().display();
        Some(format!("seed {seed}, {rig}, always_full {is_full}: {fault} in {request:?}, {scenario:?}"))
    };
    // A long run shows each as it comes, and outlives a panic.
    let caught = |seed| {
        catch_unwind(AssertUnwindSafe(|| test(seed)))
            .unwrap_or_else(|_| Some(format!("seed {seed} panicked")))
    };
    let failures = seeds.into_par_iter().filter_map(caught).inspect(|it| println!("{it}")).count();
    assert_eq!(failures, 0);
}

#[test]
fn no_random_take_of_the_mannequin_resets_is_launched_or_falls_through_the_floor() {
    assert_sound(&[mannequin()], 0..200);
}

/// `TONUS_SEEDS=0..100000` runs those.
#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn nor_does_one_of_a_real_rig() {
    let seeds = std::env::var("TONUS_SEEDS").unwrap_or("0..600".into());
    let (first, end) = seeds.split_once("..").unwrap();
    assert_sound(every_real_rig(), first.parse().unwrap()..end.parse().unwrap());
}
