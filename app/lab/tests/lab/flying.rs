//! No tuning flies by accident.

use crate::rigs::{case, centers_of_mass, every_real_rig, mannequin, per_frame, real_rig, simulate, take};
use rayon::prelude::*;
use tonus_core::authoring::Channel;
use tonus_lab::Document;
use tonus_lab::model::anatomy::GROUPS;
use tonus_lab::model::profiles;
use tonus_lab::take::{Assignment, Take, TakeRequest};

/// The stock scenarios that start on the floor.
const GROUNDED: [&str; 8] = ["floor", "no-hit", "hit", "wall", "shove", "start-stop", "speed-ramp", "turn"];

/// A random clip, in a stock profile or an empty one, with random values over it.
pub fn random_request(document: &mut Document, random: &mut fastrand::Rng) -> TakeRequest {
    let tuning = &mut document.project.tuning;
    tuning.profiles.insert("empty".into(), Default::default());
    tuning.solver.always_full = random.usize(..8) == 0;
    let assignment = |random: &mut fastrand::Rng| {
        let channel = random.choice(Channel::ALL).unwrap();
        let spec = channel.spec();
        let value = match random.usize(..6) {
            0 => spec.min,
            1 => spec.max,
            2 => spec.min + random.f32() * 0.05 * (spec.slider_max - spec.min),
            _ => spec.min + random.f32() * (spec.slider_max - spec.min),
        };
        let bodies = match random.usize(..3) {
            0 => "all".to_owned(),
            1 => random.choice(GROUPS).unwrap().to_owned(),
            _ => format!("bone:{}", random.choice(&tuning.ragdoll.bodies).unwrap().bone),
        };
        Assignment { bodies, channel, value: channel.clamp(value) }
    };
    let assignments = (0..random.usize(1..12)).map(|_| assignment(random)).collect();
    let mut profiles = ["natural", "tight", "limp", "empty"].map(str::to_owned).to_vec();
    profiles.extend(random.choice(tuning.profiles.keys()).cloned());
    TakeRequest {
        scenario: random.choice(GROUNDED).map(str::to_owned),
        clip: random.choice(&document.library.motions).map(|motion| motion.name().to_owned()),
        profile: random.choice(profiles),
        seconds: Some(2.0),
        fps: Some(15.0),
        assignments,
        ..TakeRequest::default()
    }
}

/// Metres at size 1: the most that the centre of mass gets above its keys'.
fn height_gained(take: &Take) -> f32 {
    centers_of_mass(take).iter().map(|[drawn, keyed]| drawn.y - keyed.y).fold(0.0, f32::max)
        / take.binding.size
}

/// m/s.
fn fastest_body(take: &Take) -> f32 {
    let places =
        per_frame(take, |frame| Vec::from_iter(frame.detail().states.iter().map(|it| it.simulated.position)));
    let ways = places.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| a.distance(*b)));
    60.0 * ways.fold(0.0, f32::max)
}

fn assert_grounded(documents: &[Document], count: u64) {
    let fly = |seed: u64| {
        let mut document = documents[seed as usize % documents.len()].clone();
        let request = random_request(&mut document, &mut fastrand::Rng::with_seed(seed));
        let take = simulate(&document, &request);
        let (gained, rig) = (height_gained(&take), document.project.rig.display());
        (gained > 1.0 || gained.is_nan()).then(|| format!("seed {seed}, {rig}: {gained} m in {request:?}"))
    };
    let failures: Vec<String> = (0..count).into_par_iter().filter_map(fly).collect();
    assert!(failures.is_empty(), "{} flew:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn no_random_tuning_lifts_the_mannequin_a_metre() {
    assert_grounded(&[mannequin()], 200);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn none_of_three_thousand_random_tunings_lifts_a_real_rig_a_metre() {
    assert_grounded(every_real_rig(), 3000);
}

#[test]
fn with_nothing_holding_it_a_character_falls_at_g_whatever_its_help() {
    let mut document = mannequin();
    document.project.tuning.profiles.insert("empty".into(), Default::default());
    let mut high = document.project.scenario("no-hit").unwrap();
    (high.name, high.path.start) = ("high".into(), [0.0, 3.0, 0.0]);
    document.project.scenarios.push(high);
    // A death holds its first pose for 0.25 s before time 0, and the fall starts there.
    for (profile, settings) in
        [("empty", &[][..]), ("natural", &["all.pin=0"]), ("limp", &["all.support=1", "all.assist=1"])]
    {
        let centers = centers_of_mass(&take(&document, ["high", "death", profile], settings));
        let gravity = (2.0 * centers[9][0].y - centers[0][0].y - centers[18][0].y) / (0.15 * 0.15);
        assert!((gravity - 9.81).abs() < 0.3, "{profile} falls at {gravity}");
        assert!(centers.last().unwrap()[0].y < 0.4, "{profile}");
    }
    let running = take(&document, ["no-hit", "run", "empty"], &[]);
    assert!(height_gained(&running) < 0.15 && centers_of_mass(&running).last().unwrap()[0].y < 0.5);
}

#[test]
fn max_drift_stiffens_a_limp_character_and_does_not_throw_it() {
    for clip in ["idle", "run", "punch"] {
        let take = take(&mannequin(), ["no-hit", clip, "limp"], &["all.max_drift=10"]);
        let fastest = fastest_body(&take);
        assert!(
            fastest < 12.0 && height_gained(&take) < 0.15,
            "{clip}: {fastest} m/s, {} m",
            height_gained(&take)
        );
    }
}

#[test]
fn what_the_game_throws_upward_still_flies_as_high_as_its_speed_takes_it() {
    let mut document = mannequin();
    let mut thrown = document.project.scenario("shove").unwrap();
    thrown.release.as_mut().unwrap().velocity = [0.0, 7.0, 0.0];
    document.project.scenarios.push(thrown);
    for profile in ["natural", "limp"] {
        let gained = height_gained(&take(&document, ["shove", "idle", profile], &[]));
        assert!((gained - 49.0 / (2.0 * 9.81)).abs() < 0.15, "{profile}: {gained} m");
    }
}

#[test]
fn a_new_profile_plays_as_the_one_on_show() {
    let mut document = mannequin();
    profiles::add_presets(&mut document.project.tuning, |name| name == "slide");
    for shown in ["natural", "tight", "limp", "slide"] {
        let mut added = document.clone();
        let tuning = &mut added.project.tuning;
        tuning.profiles.insert("new".into(), profiles::like(tuning, Some(shown)));
        let [before, after] = [(&document, shown), (&added, "new")]
            .map(|(document, profile)| take(document, ["floor", "run", profile], &[]).metrics().hash);
        assert_eq!(before, after, "{shown}");
    }
}

fn assert_snake_stays_down(mut document: Document) {
    let takes = |document: &Document| {
        let play = |clip: &str| take(document, ["no-hit", clip, "natural"], &[]);
        Vec::from_iter(document.library.motions.iter().map(|motion| play(motion.name())))
    };
    let assert_near_its_keys = |document: &Document| {
        takes(document).iter().for_each(|it| assert!(it.metrics().stray_m < 0.12, "{:?}", it.metrics()));
    };
    assert_near_its_keys(&document);
    for clip in document.library.motions.iter().map(|motion| motion.name()) {
        for (scenario, profile, settings) in [
            ("shove", "natural", &[][..]),
            ("shove", "tight", &[]),
            ("no-hit", "limp", &["all.max_drift=10"]),
            ("no-hit", "limp", &["all.max_drift=2"]),
        ] {
            let take = take(&document, [scenario, clip, profile], settings);
            // Its strength ends 55 cm above its keys, and it may hop 15 cm from there.
            let (gained, fastest) = (height_gained(&take), fastest_body(&take));
            assert!(
                gained < 0.7 && fastest < 12.0,
                "{scenario}, {clip}, {profile}: {gained} m, {fastest} m/s"
            );
        }
    }

    // As release 0.1 made it, `natural` holds a snake by its head alone. A game may still have that tuning.
    let values = &mut document.project.tuning.profiles.get_mut("natural").unwrap().values;
    values.all.0.remove(&Channel::MaxLag);
    document.project.tuning.ragdoll.bodies.iter().for_each(|body| values.unset(&body.bone, Channel::Snap));
    for take in takes(&document) {
        assert!(height_gained(&take) * take.binding.size < 1.5, "{}", take.shot.motion.name());
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("snake.tonus");
    std::fs::write(&file, document.project.to_json(&file).replacen("\"version\": 2", "\"version\": 1", 1))
        .unwrap();
    assert_near_its_keys(&Document::open(&file).unwrap());
}

#[test]
fn a_serpent_stays_near_its_keys() {
    assert_snake_stays_down(case("serpent_a.glb"));
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn so_does_a_real_snake() {
    assert_snake_stays_down(real_rig("../models/m2m_snake.glb"));
}
