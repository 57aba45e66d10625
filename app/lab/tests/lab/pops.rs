//! Beside a wall nothing that is drawn jumps, and nothing that shows any physics goes in.

use crate::rigs::{every_real_rig, mannequin, per_frame, simulate, take};
use rayon::prelude::*;
use tonus_lab::Document;
use tonus_lab::take::{Take, TakeRequest};

/// Metres at size 1: the most by which a drawn body goes further in a frame than in the one before, beyond what its keys do.
fn widest_pop(take: &Take) -> f32 {
    let places = per_frame(take, |frame| {
        let detail = frame.detail();
        Vec::from_iter(
            detail
                .bodies
                .iter()
                .zip(detail.ghost_bodies)
                .map(|(drawn, keyed)| [drawn.position, keyed.position]),
        )
    });
    let pops = places.windows(3).flat_map(|frames| {
        (0..frames[0].len()).map(|body| {
            let way = |frame: usize, which: usize| {
                frames[frame][body][which].distance(frames[frame - 1][body][which])
            };
            way(2, 0) - way(1, 0) - (way(2, 1) - way(1, 1)).max(0.0)
        })
    });
    pops.fold(0.0, f32::max) / take.binding.size
}

fn assert_nothing_pops(documents: &[Document]) {
    let clips = documents.iter().flat_map(|it| it.library.motions.iter().map(move |motion| (it, motion)));
    let takes = Vec::from_iter(clips.flat_map(|clip| [(clip, "wall"), (clip, "corner")]));
    let popped = takes.into_par_iter().filter_map(|((document, motion), scenario)| {
        let (clip, seconds) =
            (Some(motion.name().into()), Some(f64::from(motion.duration()).clamp(1.0, 4.0)));
        let pop = widest_pop(&simulate(
            document,
            &TakeRequest { scenario: Some(scenario.into()), clip, seconds, ..Default::default() },
        ));
        (pop > 0.05)
            .then(|| format!("{}, {}, {scenario}: {pop} m", document.project.rig.display(), motion.name()))
    });
    assert_eq!(popped.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_mannequin_never_pops_by_five_centimetres() {
    assert_nothing_pops(&[mannequin()]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn nor_does_any_real_rig() {
    assert_nothing_pops(every_real_rig());
}

#[test]
fn any_influence_above_zero_stays_out_of_a_wall() {
    let document = mannequin();
    for scenario in ["wall", "corner", "mesh-wall", "thin-wall"] {
        for (clip, profile) in [("death", "limp"), ("punch", "limp"), ("death", "natural")] {
            let depth = |influence: f32| {
                take(&document, [scenario, clip, profile], &[&format!("all.influence={influence}")])
                    .metrics()
                    .penetration_m
            };
            let depths = [0.0, 0.001, 0.1, 0.33].map(depth);
            assert!(
                depths[0] > 0.05 && depths[1..].iter().all(|it| *it < 0.005),
                "{scenario}, {clip}, {profile}: {depths:?}"
            );
        }
    }
}
