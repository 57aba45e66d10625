//! Where a sweep goes: anywhere that a game could put the character.

use super::Plan;
use crate::model::error::invalid;
use crate::model::scenario::Place;
use crate::stage::{Part, Stage};
use crate::take::{Levels, Shot};
use glam::{Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};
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
        height: None,
    };
    let places = (0..plan.places).map(|_| std::iter::repeat_with(&mut any).take(MOST_TRIES).find(suits));
    places.collect::<Option<_>>().ok_or_else(|| {
        let reason =
            format!("it has too little dry, clear ground under {steepest}° to sweep. Flatten or clear some");
        invalid(format!("scenario \"{}\", stage", shot.scenario.name), reason)
    })
}

/// The middle and the side of the square that holds the levels, from above.
pub(super) fn square_of(levels: &Levels) -> (Vec2, f32) {
    levels
        .bounds()
        .map_or((Vec2::ZERO, 1.0), |it| (it.center().xz(), it.extents().xz().max_element().max(f32::EPSILON)))
}

/// On any storey, where there is room to stand.
pub(super) fn on_levels(shot: &Shot, plan: Plan) -> Result<Vec<Place>, Error> {
    let (levels, height) = (&shot.levels, shot.ragdoll().height);
    let headroom = height + shot.release.map_or(0.0, |release| release.height);
    let mut random = fastrand::Rng::with_seed(plan.seed.into());
    let mut any = || {
        let bounds = levels.bounds()?;
        let share = Vec3::from([(); 3].map(|()| random.f32()));
        let from = ((bounds.mins + (bounds.extents() + Vec3::Y * height) * share) * 100.0).round() / 100.0;
        let (ground, normal) = levels.tread_below(from)?;
        let (feet, facing) =
            (from.with_y((ground * 1000.0).ceil() / 1000.0 + 0.0), random.u32(0..360) as f32);
        let has_room = levels.has_room(feet, height, headroom);
        let is_gentle = normal.y >= libm::cosf(STEEPEST_STANDING.to_radians());
        (has_room && is_gentle).then_some(Place { at: [feet.x, feet.z], facing, height: Some(feet.y) })
    };
    let places = (0..plan.places).map(|_| (0..MOST_TRIES).find_map(|_| any()));
    places.collect::<Option<_>>().ok_or_else(|| {
        invalid(
            shot.scenario.place("levels"),
            "they have no room for the character to stand on. Correct their scale",
        )
    })
}

/// The levels from above: the higher the lighter, and shaded by slope.
pub(super) fn map_of(levels: &Levels, pixels: u32) -> RgbaImage {
    let ((middle, side), bounds) = (square_of(levels), levels.bounds());
    let [low, high] = bounds.map_or([0.0, 1.0], |it| [it.mins.y - 0.01, it.maxs.y + 0.01]);
    RgbaImage::from_fn(pixels, pixels, |column, row| {
        let Vec2 { x, y: z } =
            middle + ((Vec2::new(column as f32, row as f32) + 0.5) / pixels as f32 - 0.5) * side;
        let shade =
            levels.crossing(Vec3::new(x, high, z), Vec3::new(x, low, z)).map_or(0.12, |(point, normal)| {
                (0.35 + 0.45 * (point.y - low) / (high - low))
                    * (0.7 + 0.3 * normal.dot(Vec3::new(-0.5, 0.85, -0.3)))
            });
        Rgba([0.95, 1.0, 1.08, f32::MAX].map(|tint| (255.0 * shade * tint) as u8))
    })
}
