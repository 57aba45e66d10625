//! The presets of the moves, on their samples and on other bipeds.

use super::{body, frame_at, furthest_from_keys, greatest, play};
use crate::harness::{per_frame, real_rig, sample, simulate, ual, unarmed};
use tonus_core::authoring::Channel;
use tonus_lab::Document;
use tonus_lab::model::scenario::stock;
use tonus_lab::take::{Take, TakeRequest};

/// Each sample, and its preset's share of physics.
const MOVES: [(&str, f32); 7] = [
    ("slide", 0.5),
    ("climb", 0.4),
    ("headwind", 0.45),
    ("rope-swing", 0.4),
    ("monkey-bars", 0.5),
    ("ledge-hang", 1.0),
    ("beam", 1.0),
];

fn peak_deviation(take: &Take) -> f32 {
    greatest(per_frame(take, |frame| greatest(frame.deviations())))
}

#[test]
fn each_move_draws_its_share_of_physics_and_it_shows() {
    for (name, share) in MOVES {
        let document = sample(name);
        let take = play(&document, name);
        assert_eq!(
            document.project.tuning.value(take.shot.profile.as_deref(), "hips", Channel::Influence),
            share
        );
        let peak = peak_deviation(&take);
        assert!((8.0..70.0).contains(&peak), "{name}: {peak}°");
    }
}

#[test]
fn hands_stay_on_what_they_hold_while_the_body_swings() {
    for name in ["ledge-hang", "rope-swing", "monkey-bars", "climb"] {
        let take = play(&sample(name), name);
        let [left, right, hips] =
            ["leftHand", "rightHand", "hips"].map(|bone| furthest_from_keys(&take, body(&take, bone)));
        assert!(left.max(right) < 0.01 && hips > 0.03, "{name}: hands {left} and {right} m, hips {hips} m");
    }
}

#[test]
fn start_stop_turn_lags_in_each_change_and_is_exactly_the_keyframes_between() {
    let take = play(&sample("start-stop-turn"), "start-stop-turn");
    for time in [0.2, 2.2, 2.7, 4.8, 5.3] {
        let frame = frame_at(&take, time);
        assert_eq!(frame.detail().bones, frame.detail().ghost_bones, "at {time} s");
    }
    for time in [0.7, 3.2, 5.7] {
        let lag = greatest(frame_at(&take, time).deviations());
        assert!(lag > 5.0, "{lag}° at {time} s");
    }
}

#[test]
fn a_quadruped_gets_no_moves() {
    assert_eq!(sample("quadruped").project.tuning.profiles.len(), 3);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn every_move_shows_and_holds_together_on_other_bipeds() {
    // Its hands must be free to climb and hang.
    let knight = unarmed(&Document::open(&real_rig("gltf/kaykit_knight.glb")).unwrap());
    for (mut document, clip) in [(ual(), "Walk_Loop"), (knight, "Walking_A")] {
        tonus_lab::model::profiles::add_presets(&mut document.project.tuning, |_| true);
        for name in MOVES.map(|(name, _)| name).into_iter().chain(["start-stop-turn"]) {
            let mut scenario = sample(name).project.scenarios.remove(0);
            scenario.statics.clear();
            scenario.cues.retain(|cue| cue.action.kind() != "play");
            // A walk has no swing of its own, so the root supplies one, clear of the floor.
            scenario.path = stock("start-stop", 0.5).unwrap().path;
            scenario.path.start[1] = 1.0;
            document.project.scenarios = vec![scenario];
            let take =
                simulate(&document, &TakeRequest { clip: Some(clip.into()), ..TakeRequest::default() });
            let (peak, metrics) = (peak_deviation(&take), take.metrics());
            let place = format!("{name} on {clip}: {peak}°, {metrics:?}");
            assert!(peak > 4.0 && metrics.stretch_share < 0.05 && metrics.penetration_m < 0.01, "{place}");
        }
    }
}
