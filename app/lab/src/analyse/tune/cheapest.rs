//! The cheapest solver settings that keep the look.

use super::judging::Judge;
use super::measuring::{Evaluator, Measured, Reading};
use crate::Error;
use rayon::prelude::*;
use tonus_core::authoring::{Solver, TuningFile, preview_world};

/// Degrees that any body may be from where it was, on average over a take.
const SAME_LOOK_DEG: f32 = 1.0;
/// Metres at size 1 by which stretch and penetration may grow.
const SAME_DEPTH: f32 = 0.005;

/// Lowers each setting in turn, as far as every take still looks as it did.
pub(super) fn cheapen(
    evaluator: &Evaluator,
    judge: &Judge,
    mut tuning: TuningFile,
) -> Result<(TuningFile, Measured), Error> {
    // The settings are rapier's, so it is made to solve even the steps in which nothing is touched.
    let always_full = std::mem::replace(&mut tuning.solver.always_full, true);
    let reference = evaluator.measure(&tuning, None)?;
    // The preview's world runs this many substeps anyway, so fewer would be untested.
    let floor =
        preview_world(&tuning.clone().validated()?).integration_parameters.num_solver_iterations as u32;
    let settings: [&dyn Fn(Solver) -> Vec<Solver>; 6] = [
        &|now| vec![Solver { reduced_coordinates: false, ..now }],
        &|now| fewer(floor, now.substeps).map(|substeps| Solver { substeps, ..now }).collect(),
        &|now| fewer(floor, now.limp_substeps).map(|limp_substeps| Solver { limp_substeps, ..now }).collect(),
        &|now| fewer(1, now.iterations).map(|iterations| Solver { iterations, ..now }).collect(),
        &|now| vec![Solver { projection: false, ..now }],
        &|now| vec![Solver { rope: false, ..now }],
    ];
    let (mut measured, depth) = (reference.clone(), SAME_DEPTH * tuning.ragdoll.size());
    let was = &reference.figures;
    for cheaper in settings {
        let options: Vec<Solver> =
            cheaper(tuning.solver).into_iter().filter(|it| *it != tuning.solver).collect();
        let measure = |&solver: &Solver| evaluator.measure(&TuningFile { solver, ..tuning.clone() }, None);
        let results = options.par_iter().map(measure).collect::<Result<Vec<_>, _>>()?;
        let will_do = |(_, result): &(Solver, Measured)| {
            // A setting that these takes never use, as `limp_substeps` while standing, is not known to be safe.
            apart(result, &measured) > 0.0
                && apart(result, &reference) <= SAME_LOOK_DEG
                && result.figures.stretch_m <= was.stretch_m + depth
                && result.figures.penetration_m <= was.penetration_m + depth
                && (judge.rank(&result.figures).is_met() || !judge.rank(was).is_met())
        };
        if let Some(cheapest) = options.into_iter().zip(results).find(will_do) {
            (tuning.solver, measured) = cheapest;
        }
    }
    tuning.solver.always_full = always_full;
    let measured = evaluator.measure(&tuning, None)?;
    Ok((tuning, measured))
}

/// Counts from `least` to just under `now`, each about half as many again as the last.
fn fewer(least: u32, now: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(least.max(1)), |count| Some(count + count.div_ceil(2)))
        .take_while(move |&count| count < now)
}

/// The largest mean angle, in degrees, between a body in one measurement and in the other. It is 0 for the same takes.
fn apart(one: &Measured, other: &Measured) -> f32 {
    let of_take = |(one, other): (&Reading, &Reading)| {
        if one.hash == other.hash {
            return 0.0;
        }
        let turns = one.take.turns_from(&other.take);
        let mean =
            |body: usize| turns.iter().map(|frame| frame[body].length()).sum::<f32>() / turns.len() as f32;
        (0..one.take.binding.bodies.len()).map(mean).fold(0.0, f32::max)
    };
    one.takes.iter().zip(&other.takes).map(of_take).fold(0.0, f32::max)
}
