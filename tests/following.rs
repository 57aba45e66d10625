//! How closely the stock profiles follow real clips, with the floor and self-collision on.

use crate::harness::*;
use tonus_core::authoring::SelfCollision;
use tonus_lab::Document;
use tonus_lab::analyse::metrics::Metrics;

const UAL_CLIPS: [&str; 6] =
    ["Idle_Loop", "Walk_Loop", "Sprint_Loop", "Punch_Cross", "Sword_Attack", "Dance_Loop"];
const MANNEQUIN_CLIPS: [&str; 4] = ["idle", "walk", "run", "punch"];

fn metrics(document: &Document, clip: &str, profile: &str) -> Metrics {
    take(document, "floor", clip, profile, &[]).metrics()
}

/// `most` is in degrees: for the mean, and for the worst body.
fn assert_tight(document: &Document, clips: &[&str], most: [f32; 2]) {
    for clip in clips {
        let found = metrics(document, clip, "tight");
        assert!(found.tracking_deg < most[0] && found.worst_bone_deg < most[1], "{clip}: {found:?}");
        assert!(found.foot_slide_m < 0.005 && found.penetration_m < 0.005, "{clip}: {found:?}");
    }
}

fn assert_natural(document: &Document, clips: &[&str], lively: &[&str]) {
    for clip in clips {
        let found = metrics(document, clip, "natural");
        assert!(found.foot_slide_m < 0.006, "{clip}: {found:?}");
        if *clip == clips[0] {
            assert!(found.tracking_deg < 0.1 && found.worst_bone_deg < 0.4, "{clip}: {found:?}");
        }
        if lively.contains(clip) {
            assert!(
                (2.0..3.0).contains(&found.tracking_deg) && found.worst_bone_deg < 12.0,
                "{clip}: {found:?}"
            );
        }
    }
}

#[test]
fn the_mannequin_tracks_when_tight_and_follows_through_when_natural() {
    assert_tight(&mannequin(), &MANNEQUIN_CLIPS, [0.05, 0.3]);
    assert_natural(&mannequin(), &MANNEQUIN_CLIPS, &["run"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_rig_tracks_when_tight_and_follows_through_when_natural() {
    assert_tight(&ual(), &UAL_CLIPS, [0.035, 0.3]);
    assert_natural(&ual(), &UAL_CLIPS, &["Sprint_Loop", "Sword_Attack"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn tight_tracks_even_when_self_collision_overrules_the_keys() {
    let mut document = ual();
    document.project.tuning.solver.self_collision = SelfCollision::Always;
    assert_tight(&document, &UAL_CLIPS, [0.25, 1.5]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn tight_keeps_feet_planted_between_steps_too() {
    for clip in UAL_CLIPS {
        let request =
            tonus_lab::take::TakeRequest { fps: Some(144.0), ..request("floor", clip, "tight", &[]) };
        let found = simulate(&ual(), &request).metrics();
        assert!(found.foot_slide_m < 0.01, "{clip}: {found:?}");
    }
}

#[test]
fn zero_influence_draws_exactly_the_keyframes() {
    for (scenario, profile) in [("floor", "natural"), ("wall", "natural"), ("drop", "limp")] {
        let mut request = request(scenario, "punch", profile, &["all.influence=0"]);
        request.fps = Some(144.0);
        let exact = per_frame(&simulate(&mannequin(), &request), |frame| {
            frame.detail().bones == frame.detail().ghost_bones
        });
        assert!(exact.iter().all(|&exact| exact), "{scenario}");
    }
}

#[test]
fn half_influence_deviates_about_half_as_much() {
    let tracking =
        |setting: &str| take(&mannequin(), "floor", "run", "natural", &[setting]).metrics().tracking_deg;
    let ratio = tracking("all.influence=0.5") / tracking("all.influence=1");
    assert!((0.45..0.55).contains(&ratio), "{ratio}");
}

#[test]
fn the_drawn_pose_keeps_the_keyed_bone_lengths() {
    let take = take(&mannequin(), "drop", "run", "limp", &[]);
    let parents = take.binding.skeleton.parents();
    let root_bone = take.binding.bodies[0].bone;
    let stretch = per_frame(&take, |frame| {
        let detail = frame.detail();
        let change = |bone: usize| {
            let length = |bones: &[glam::Affine3A]| {
                Some(bones[bone].translation.distance(bones[parents[bone]?].translation))
            };
            Some((length(detail.bones)? - length(detail.ghost_bones)?).abs())
        };
        (0..parents.len()).filter(|&bone| bone != root_bone).filter_map(change).fold(0.0, f32::max)
    });
    assert!(stretch.iter().all(|&metres| metres < 1e-4), "{stretch:?}");
}

#[test]
fn the_slide_that_the_editor_shows_leaves_out_a_limp_character() {
    let document = mannequin();
    let metrics = |scenario, profile| simulate(&document, &request(scenario, "idle", profile, &[])).metrics();
    let [standing, shoved, crashed] =
        ["floor", "shove", "thin-wall"].map(|scenario| metrics(scenario, "natural"));
    assert_eq!(standing.following_slide_m, Some(standing.foot_slide_m));
    assert_eq!([shoved.following_slide_m, metrics("floor", "limp").following_slide_m], [None; 2]);
    assert!(crashed.foot_slide_m > 20.0 && crashed.following_slide_m.unwrap() < 0.5, "{crashed:?}");
}
