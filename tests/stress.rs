//! Whatever the values, the scenario and the size, a character neither explodes nor turns to NaN.

use crate::harness::*;
use tonus_core::Event;
use tonus_core::authoring::Channel;
use tonus_lab::Document;
use tonus_lab::model::anatomy::GROUPS;
use tonus_lab::take::{Assignment, TakeRequest};

const SIZES: [f32; 5] = [0.1, 0.4, 1.0, 3.0, 10.0];

fn resized(document: &Document, size: f32) -> Document {
    let mut document = document.clone();
    document.project.placement.scale *= size;
    tonus_lab::edit::reimport::refit(&mut document).unwrap();
    document
}

fn random_request(document: &Document, random: &mut fastrand::Rng) -> TakeRequest {
    let assignment = |random: &mut fastrand::Rng| {
        let channel = random.choice(Channel::ALL).unwrap();
        let spec = channel.spec();
        let value = match random.usize(..5) {
            0 => spec.min,
            1 => spec.max,
            _ => spec.min + random.f32() * (spec.slider_max - spec.min),
        };
        let bodies = &document.project.tuning.ragdoll.bodies;
        let bodies = if random.bool() {
            random.choice(GROUPS).unwrap()
        } else {
            &bodies[random.usize(..bodies.len())].bone
        };
        Assignment { bodies: bodies.to_owned(), channel, value: channel.clamp(value) }
    };
    TakeRequest {
        scenario: random.choice(tonus_lab::model::scenario::STOCK).map(str::to_owned),
        clip: Some(random.usize(..document.library.motions.len()).to_string()),
        profile: random.choice(document.project.tuning.profiles.keys()).cloned(),
        seconds: Some(1.4),
        fps: Some(30.0),
        assignments: (0..random.usize(1..12)).map(|_| assignment(random)).collect(),
        ..TakeRequest::default()
    }
}

fn assert_sane(document: &Document, seeds: std::ops::Range<u64>) {
    let documents = SIZES.map(|size| resized(document, size));
    let mut failures = Vec::new();
    for seed in seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let document = &documents[random.usize(..SIZES.len())];
        let request = random_request(document, &mut random);
        let take = simulate(document, &request);
        let height = take.shot.ragdoll().height;
        // In heights: how far a simulated body is from the drawn hips, or how far the drawn hips are from the
        // stage. The furthest honest way is the 12 heights of `thin-wall`, or a fall at the smallest size.
        let spreads = per_frame(&take, |frame| {
            let states = frame.detail().states;
            let from_hips = states
                .iter()
                .map(|state| state.simulated.position.distance(states[0].simulated.position) / height);
            let is_finite = frame.detail().bones.iter().all(|bone| bone.is_finite());
            (
                if is_finite { from_hips.fold(0.0, f32::max) } else { f32::INFINITY },
                states[0].simulated.position.length() / height,
            )
        });
        let (spread, travel) =
            spreads.into_iter().fold((0.0_f32, 0.0_f32), |most, now| (most.0.max(now.0), most.1.max(now.1)));
        // Animated bodies obey keys that may be far from the simulated ones, and tear the joints between.
        let is_mixed = request.assignments.iter().any(|set| set.channel == Channel::Mode)
            || take
                .shot
                .profile
                .as_ref()
                .is_some_and(|name| !["tight", "natural", "limp"].contains(&name.as_str()));
        let was_reset = take.events().any(|(_, event)| *event == Event::Reset);
        if was_reset || spread > if is_mixed { 15.0 } else { 1.2 } || travel > 15.0 {
            failures.push(format!("seed {seed}, height {height}: spread {spread}, travel {travel}, reset {was_reset}: {request:?}"));
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn five_hundred_random_takes_of_the_mannequin_stay_sane() {
    assert_sane(&mannequin(), 0..500);
}

#[test]
fn five_hundred_more_stay_sane() {
    assert_sane(&mannequin(), 500..1000);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn random_takes_of_a_real_rig_stay_sane() {
    assert_sane(&ual(), 1000..1200);
}

#[test]
fn the_stock_figures_hold_from_a_tenth_to_ten_times_the_size() {
    for size in [0.1, 10.0] {
        let document = resized(&mannequin(), size);
        let (tight, natural) = (
            take(&document, "floor", "run", "tight", &[]).metrics(),
            take(&document, "floor", "run", "natural", &[]).metrics(),
        );
        assert!(tight.tracking_deg < 1.0 && tight.foot_slide_m < 0.01 * size, "{size}: {tight:?}");
        assert!(
            (2.0..10.0).contains(&natural.tracking_deg) && natural.foot_slide_m < 0.02 * size,
            "{size}: {natural:?}"
        );
        let (wall, drop) = (
            take(&document, "wall", "punch", "natural", &[]).metrics(),
            take(&document, "drop", "idle", "limp", &[]).metrics(),
        );
        assert!(wall.penetration_m < 0.01 * size, "{size}: {wall:?}");
        assert!(drop.penetration_m < 0.01 * size && drop.jitter_mps < 0.01 * size, "{size}: {drop:?}");
        let recoil = take(&document, "hit", "idle", "natural", &[]).recoil().unwrap();
        assert!(
            (20.0..70.0).contains(&recoil.peak_deg) && (0.4..=1.0).contains(&recoil.recover_s),
            "{size}: {recoil:?}"
        );
    }
}
