//! Where the character starts on a new stage.

use glam::Vec2;
use tonus_lab::model::scenario::Place;
use tonus_lab::stage::Stage;

/// Metres around a new stage's start that are dry and clear, and rise by less than `START_GRADE` of that.
const START_ROOM: f32 = 3.0;
const START_GRADE: f32 = 0.2;
/// Places that are tried for it, on a spiral with one to each three square metres or so.
const START_TRIES: u32 = 4000;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The nearest place to the middle where a character can stand at ease, or else the middle.
pub fn easy_place(stage: &Stage) -> Place {
    let suits = |at: &Vec2| {
        let level = stage.height_at(at.x, at.y);
        let is_easy = |side: Vec2| {
            let Vec2 { x, y: z } = *at + side * START_ROOM;
            let rise = (stage.height_at(x, z) - level).abs();
            stage.contains(x, z) && stage.water_at(x, z).is_none() && rise < START_GRADE * START_ROOM
        };
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(is_easy)
            && stage.obstacles_near(at.x, at.y, START_ROOM).is_empty()
    };
    let spiral = |index: u32| (Vec2::from_angle(GOLDEN_ANGLE * index as f32) * (index as f32).sqrt()).round();
    Place {
        at: ((0..START_TRIES).map(spiral).find(suits).unwrap_or_default() + 0.0).into(),
        facing: 0.0,
        height: None,
    }
}
