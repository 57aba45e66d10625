//! A limp character falls, lands and slides like a body.

use crate::harness::*;
use glam::Vec3;
use tonus_lab::Document;

fn assert_falls_and_rests(document: &Document, clip: &str) {
    let take = take(document, "drop", clip, "limp", &[]);
    let centers = centers_of_mass(&take);
    let gravity = (2.0 * centers[12].y - centers[0].y - centers[24].y) / (0.2 * 0.2);
    assert!((gravity - 9.81).abs() < 0.1, "{clip} falls at {gravity}");
    assert!(centers[120].y < 0.25 * take.binding.size, "{clip} has not collapsed after 2 s");

    let metrics = take.metrics();
    assert!(
        metrics.jitter_mps < 0.01 && metrics.penetration_m < 0.01 && metrics.stretch_m < 0.03,
        "{clip}: {metrics:?}"
    );
    let lowest = per_frame(&take, |frame| {
        let bodies = take.binding.bodies.iter().zip(frame.detail().bodies);
        bodies.map(|(body, frame)| body.deepest_point(frame, Vec3::Y).y).fold(f32::MAX, f32::min)
    });
    assert!((lowest[0] - take.binding.size).abs() < 1e-3, "{clip} starts {} m up", lowest[0]);
    assert!(lowest.last().unwrap().abs() < 0.01);
}

fn assert_materials_matter(document: &Document, clip: &str) {
    // Bounce shows in how fast the body rises again: where it peaks depends on the pose that it landed in.
    let rebound = |restitution: f32| {
        let centers = centers_of_mass(&take(
            document,
            "drop",
            clip,
            "limp",
            &[&format!("all.restitution={restitution}")],
        ));
        let mut lowest = f32::MAX;
        centers.iter().fold(0.0_f32, |rise, center| {
            lowest = lowest.min(center.y);
            rise.max(center.y - lowest)
        })
    };
    let rebounds = [0.0, 0.5, 0.9].map(rebound);
    assert!(rebounds[1] > rebounds[0] + 0.01 && rebounds[2] > rebounds[1] + 0.05, "{rebounds:?}");

    let slide = |friction: f32| {
        let centers =
            centers_of_mass(&take(document, "shove", clip, "limp", &[&format!("all.friction={friction}")]));
        centers.last().unwrap().z - centers[0].z
    };
    let slides = [1.0, 0.4, 0.1].map(slide);
    assert!(slides[1] > slides[0] + 0.1 && slides[2] > slides[1] + 1.0, "{slides:?}");
}

#[test]
fn the_limp_mannequin_falls_at_g_and_comes_to_rest() {
    assert_falls_and_rests(&mannequin(), "idle");
    assert_falls_and_rests(&mannequin(), "run");
}

#[test]
fn the_mannequin_bounces_by_restitution_and_slides_by_friction() {
    assert_materials_matter(&mannequin(), "idle");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_limp_real_rig_falls_rests_bounces_and_slides() {
    for clip in ["Idle_Loop", "Walk_Loop", "Sprint_Loop", "Punch_Cross", "Sword_Attack", "Dance_Loop"] {
        assert_falls_and_rests(&ual(), clip);
    }
    assert_materials_matter(&ual(), "Idle_Loop");
}
