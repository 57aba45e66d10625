//! Where a sweep goes: anywhere that a game could put the character.

use super::Plan;
use crate::model::error::invalid;
use crate::model::scenario::Place;
use crate::stage::{Part, Stage};
use crate::take::Shot;
use tonus_core::Error;

/// Degrees: the steepest ground that a character is stood on, and that one is dropped on.
const STEEPEST_STANDING: f32 = 30.0;
const STEEPEST_FALLING: f32 = 60.0;
/// Of the stage's side: the rim that is left out, so that a take has room to play.
const RIM: f32 = 0.125;
/// Of the character's height: the room that it has at the start.
const ELBOW_ROOM: f32 = 0.6;
/// For one place, before the stage is taken to have none.
const MOST_TRIES: usize = 2000;

pub(super) fn choose(shot: &Shot, stage: &Stage, plan: Plan) -> Result<Vec<Place>, Error> {
    let falls = shot.release.is_some_and(|release| release.height > 0.0);
    let steepest = if falls { STEEPEST_FALLING } else { STEEPEST_STANDING };
    let suits = |&Place { at: [x, z], .. }: &Place| {
        let near = || stage.obstacles_near(x, z, ELBOW_ROOM * shot.ragdoll().height);
        // A falling body may land on a rock or a fence, and anybody may stand under a wire.
        let is_in_the_way =
            |part: Part| matches!(part, Part::Trunk | Part::Pole) || !(falls || part == Part::Wire);
        stage.normal_at(x, z).y >= libm::cosf(steepest.to_radians())
            && stage.water_at(x, z).is_none()
            && !near().iter().any(|obstacle| is_in_the_way(obstacle.part))
    };
    let mut random = fastrand::Rng::with_seed(plan.seed.into());
    // In whole decimetres and degrees, so that a place is exactly what is printed.
    let reach = (stage.size() * (0.5 - RIM) * 10.0) as i32;
    let mut any = || Place {
        at: [(); 2].map(|()| random.i32(-reach..=reach) as f32 / 10.0),
        facing: random.u32(0..360) as f32,
    };
    let places = (0..plan.places).map(|_| std::iter::repeat_with(&mut any).take(MOST_TRIES).find(suits));
    places.collect::<Option<_>>().ok_or_else(|| {
        let reason =
            format!("it has too little dry, clear ground under {steepest}° to sweep. Flatten or clear some");
        invalid(format!("scenario \"{}\", stage", shot.scenario.name), reason)
    })
}
