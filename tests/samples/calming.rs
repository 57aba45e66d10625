//! The chain sample: stretch, and what each calming setting does.

use super::play;
use crate::harness::{per_frame, sample};
use std::sync::LazyLock;
use tonus_core::authoring::Channel;
use tonus_lab::take::Take;

static HEAVY: LazyLock<Take> = LazyLock::new(|| play(&sample("chain"), "100-kg"));

fn compared(label: &str) -> &'static Take {
    HEAVY.labelled_others().find(|(own, _)| *own == label).unwrap().1
}

fn stretch(label: &str) -> f32 {
    compared(label).metrics().stretch_share
}

fn link_masses(take: &Take) -> Vec<f32> {
    take.binding.bodies[1..].iter().map(|body| body.mass).collect()
}

#[test]
fn the_chain_stretches_under_2_percent_with_10_kg_and_under_5_with_100() {
    let mut document = sample("chain");
    for joint_friction in [1.0, 0.0] {
        document.project.tuning.base.set_all(Channel::JointFriction, joint_friction);
        for (scenario, weight, bound) in [("10-kg", 10.0, 0.02), ("100-kg", 100.0, 0.05)] {
            document.project.scenarios.iter_mut().for_each(|scenario| scenario.comparisons.clear());
            let take = play(&document, scenario);
            assert_eq!(link_masses(&take), [[1.0; 9].as_slice(), &[1.0 + weight]].concat());
            let [from, to] = [0.25, 0.5].map(|time| take.shot.path.at(time).position);
            assert!((from.distance(to) - 2.0).abs() < 1e-3);
            let stretch = take.metrics().stretch_share;
            assert!(stretch < bound, "{scenario}, joint friction {joint_friction}: {stretch}");
        }
    }
}

#[test]
fn iterations_substeps_the_rope_and_conditioned_masses_each_cut_the_stretch() {
    let plain = stretch("plain");
    assert!(plain > 0.1, "{plain}");
    for (label, share) in
        [("8 iterations", 0.6), ("32 substeps", 0.1), ("rope", 0.6), ("mass ratio 1.2", 0.4)]
    {
        assert!(stretch(label) < share * plain, "{label}: {} against {plain}", stretch(label));
    }
    assert!(link_masses(compared("mass ratio 1.2")).windows(2).all(|pair| pair[1] <= 1.201 * pair[0]));
}

#[test]
fn more_inertia_makes_the_links_turn_less() {
    let turning = |label| -> f32 {
        let poses = per_frame(compared(label), |frame| frame.detail().bodies.to_vec());
        poses.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| a.angle_to(b))).sum()
    };
    let (plain, calmed) = (turning("plain"), turning("inertia × 25"));
    assert!(calmed < 0.7 * plain, "{calmed} against {plain} radians in all");
}

#[test]
fn projection_and_reduced_coordinates_close_the_joints_and_only_the_second_keeps_the_swing() {
    let weights_path = |label| {
        per_frame(compared(label), |frame| {
            frame.detail().bodies[10].position - frame.detail().bodies[0].position
        })
    };
    let finest = weights_path("32 substeps");
    let [projected, reduced] = ["projection", "exact joints"].map(|label| {
        assert!(stretch(label) < 0.002, "{label}: {}", stretch(label));
        weights_path(label).iter().zip(&finest).map(|(a, b)| a.distance(*b)).sum::<f32>()
            / finest.len() as f32
    });
    assert!(reduced < 0.5 * projected, "{reduced} m and {projected} m from the finest, on average");
}
