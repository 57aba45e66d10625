//! Sweeps.

use super::*;
use tonus_core::authoring::{SelfCollision, Shape};
use tonus_lab::analyse::progress::Progress;
use tonus_lab::analyse::sweep::{Cause, Plan, Sweep, sweep};
use tonus_lab::model::scenario::{Bound, PathKey, RootPath};
use tonus_lab::stage::Cliffs;

fn swept(document: &Document, places: u32) -> Sweep {
    sweep(document, &TakeRequest::default(), Plan { places, seed: 0 }, &Progress::default()).unwrap()
}

fn crags() -> Recipe {
    let cliffs = Cliffs { height: 12.0, ..Cliffs::default() };
    Recipe { size: 128, relief: 60.0, roughness: 1.0, erosion: 1.0, cliffs, ..Recipe::default() }
}

#[test]
fn no_limp_drop_on_rough_terrain_falls_through_or_gains_energy() {
    let sweep = swept(&with(mannequin(), dropped(crags(), 2.0, 2.0)), 24);
    assert!(sweep.failures().next().is_none(), "{:?}", Vec::from_iter(sweep.failures()));
    assert!(sweep.results.len() == 24 && sweep.results.iter().all(|result| result.energy_gain_m < 0.02));
}

#[test]
fn a_sweep_is_the_same_on_any_number_of_threads_and_each_place_opens_as_its_take() {
    let document = with(mannequin(), dropped(hills(), 0.2, 0.5));
    let [one, three] = [(1, 3), (3, 5)].map(|(threads, places)| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| swept(&document, places))
    });
    assert!(one.results == three.results[..3] && one.results[0].hash != one.results[1].hash);
    let place = Some(one.results[2].place.to_string().parse().unwrap());
    assert_eq!(
        simulate(&document, &TakeRequest { place, ..Default::default() }).metrics().hash,
        one.results[2].hash
    );
}

#[test]
fn a_failure_has_its_cause() {
    let causes =
        |scenario| swept(&with(mannequin(), scenario), 1).causes().map(|it| it.0).collect::<Vec<_>>();
    // A root that is keyed below the ground starts every body on the wrong side of it.
    let path = RootPath { start: [0.0, -3.0, 0.0], keys: Vec::new() };
    assert!(causes(Scenario { path, ..on(hillside(0.0), "idle", 0.2) }).contains(&Cause::FellThrough));
    let path = RootPath {
        start: [0.0; 3],
        keys: vec![PathKey { velocity: [0.0, 0.0, 80.0], ..Default::default() }],
    };
    let level = StageSetup { recipe: plain(), place: Place::default() };
    assert!(causes(Scenario { path, ..on(level.clone(), "idle", 1.2) }).contains(&Cause::LeftStage));
    let expect = [("tracking_deg".into(), Bound { at_least: Some(90.0), at_most: None })].into();
    assert_eq!(causes(Scenario { expect, ..on(level, "idle", 0.2) }), [Cause::MissedExpectation]);
}

#[test]
fn a_body_that_is_thrown_out_of_the_others_fails_as_a_gain_of_energy() {
    let mut document = with(mannequin(), dropped(plain(), 1.8, 0.5));
    let tuning = &mut document.project.tuning;
    let hand = tuning.ragdoll.bodies.iter_mut().find(|body| body.bone == "leftHand").unwrap();
    (hand.shape, hand.mass) = (Shape::Capsule { a: [0.0; 3], b: [0.0; 3], radius: 0.7 }, 20.0);
    tuning.solver.self_collision = SelfCollision::Always;
    let gains = |document: &_| swept(document, 1).causes().any(|(cause, _)| cause == Cause::GainedEnergy);
    assert!(!gains(&document), "the character's own solver eases it out");
    document.project.tuning.solver.always_full = true;
    assert!(gains(&document));
}

#[test]
fn a_sweep_can_be_cancelled_and_refuses_a_scenario_with_no_stage() {
    let (request, progress) = (TakeRequest::default(), Progress::default());
    let refusal = sweep(&mannequin(), &request, Plan::USUAL, &progress).unwrap_err().to_string();
    assert!(refusal.contains("\"floor\"") && refusal.contains("no stage"), "{refusal}");
    progress.cancel();
    let document = with(mannequin(), dropped(hills(), 1.0, 5.0));
    assert!(matches!(sweep(&document, &request, Plan::USUAL, &progress), Err(tonus_lab::Error::Cancelled)));
}
