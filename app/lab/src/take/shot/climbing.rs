//! How far walkable statics and low rocks raise the root above the ground.
//!
//! Their edges are sudden, so the rise is read at fixed ticks before and after a moment, and the root glides. The
//! ticks depend on the keys alone, so a take still scrubs.

use super::footing::Footing;
use super::keys::Segment;
use super::rise::Rise;
use crate::model::block::to_pose;
use crate::take::Shot;
use crate::take::stage::cache::lock;
use crate::take::stage::cell::ROCK;
use glam::{Vec3, Vec3Swizzles};
use rapier3d::prelude::{Aabb, Pose, Ray, SharedShape};
use tonus_core::authoring::STEEPEST;

/// Seconds at size 1 between ticks, and the ticks on either side of a moment that bear on it.
const TICK: f64 = 1.0 / 40.0;
const TICKS_HEEDED: i64 = 10;
/// Metres at size 1: a rock up to the knee is stepped on, and a higher one is an obstacle.
const HIGHEST_ROCK: f32 = 0.5;

/// Of the character's height. A level's face that is lower than this at the start is its ground, and not its ceiling.
const HEADROOM: f32 = 0.9;
/// Metres at size 1 before and behind a foot at which a level is also tried, so that it drops through no gap.
const SOLE: f32 = 0.1;

/// What can be stood on near a point.
struct Walkables<'a> {
    shot: &'a Shot,
    obstacles: Vec<(Pose, SharedShape, Aabb)>,
}

impl<'a> Walkables<'a> {
    fn near(shot: &'a Shot, point: Vec3, reach: f32) -> Self {
        let is_near =
            |bounds: &Aabb| point.clamp(bounds.mins, bounds.maxs).xz().distance(point.xz()) <= reach;
        let blocks = shot.objects.statics.iter().filter(|block| block.is_walkable()).map(|block| {
            let (pose, [x, y, z]) = (to_pose(&block.frame()), block.half);
            let shape = SharedShape::cuboid(x, y, z);
            let bounds = shape.compute_aabb(&pose);
            (pose, shape, bounds)
        });
        let mut obstacles: Vec<_> = blocks.filter(|(.., bounds)| is_near(bounds)).collect();
        // A character that is let go falls on a rock, and does not start from it.
        if let Some(stage) = shot.stage.as_ref().filter(|_| shot.release.is_none()) {
            let highest = HIGHEST_ROCK * shot.ragdoll().size();
            for cell in stage.cells_near(point, reach).map(|index| stage.cell(index)) {
                let rocks = cell.obstacles.iter().filter(|it| it.name == ROCK && is_near(&it.bounds));
                let low = rocks.filter(|it| it.bounds.maxs.y - stage.height(it.bounds.center()) <= highest);
                obstacles.extend(
                    low.map(|it| (*it.collider.position(), it.collider.shared_shape().clone(), it.bounds)),
                );
            }
        }
        Self { shot, obstacles }
    }

    /// Of the highest top under or over a point: its height above the ground, and its normal.
    fn top(&self, point: Vec3) -> Option<(f32, Vec3)> {
        let tops = self.obstacles.iter().filter_map(|(pose, shape, bounds)| {
            let ray = Ray::new(point.with_y(bounds.maxs.y + 1.0), Vec3::NEG_Y);
            bounds.contains_local_point(point.with_y(bounds.center().y)).then_some(())?;
            let hit = shape.cast_ray_and_get_normal(pose, &ray, f32::MAX, true)?;
            Some((ray.origin.y - hit.time_of_impact - self.shot.ground_under(point), hit.normal))
        });
        tops.filter(|(height, _)| *height > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn height(&self, point: Vec3) -> f32 {
        self.top(point).map_or(0.0, |(height, _)| height)
    }

    /// A face that is too steep to lie on has none, and a stage has its own.
    fn slope(&self, point: Vec3) -> Vec3 {
        let face = self
            .top(point)
            .filter(|_| self.shot.stage.is_none())
            .map(|(_, normal)| -normal.with_y(0.0) / normal.y);
        face.filter(|slope| slope.length() <= STEEPEST).unwrap_or_default()
    }
}

impl Shot {
    /// The height of what a keyed foot would stand on at a point.
    pub(crate) fn tread_under(&self, point: Vec3) -> f32 {
        let rise = self.footing.as_ref().map_or(0.0, |_| Walkables::near(self, point, 0.0).height(point));
        let of_levels = self.levels.tread_below(point + Vec3::Y * HIGHEST_ROCK * self.ragdoll().size());
        of_levels.map_or(f32::MIN, |(height, _)| height).max(self.ground_under(point) + rise)
    }

    /// A character that is let go falls on a level, and its keys have no need to follow.
    pub(super) fn walks_on_levels(&self) -> bool {
        !self.levels.is_empty() && self.release.is_none()
    }

    /// The height of the level's face that the character starts on: the first below its head. With none, its own.
    pub(super) fn first_storey(&self) -> f32 {
        let start = Vec3::from(self.path.start);
        self.levels
            .tread_below(start + Vec3::Y * HEADROOM * self.ragdoll().height)
            .map_or(start.y, |(height, _)| height)
    }
}

impl Footing {
    /// `None` where there is nothing to climb.
    pub(super) fn climb(&self, shot: &Shot, segment: &Segment, time: f64) -> Option<Rise> {
        let now = time / self.tick_seconds();
        let (first, mut rise) = (now.floor() as i64 + 1 - TICKS_HEEDED, Rise::default());
        for tick in first..first + 2 * TICKS_HEEDED {
            let then = self.rise_at(shot, segment, tick);
            // Over all ticks these weights add up to 1.
            let weight =
                (1.0 - (tick as f64 - now).abs() as f32 / TICKS_HEEDED as f32).max(0.0) / TICKS_HEEDED as f32;
            (rise.height, rise.slope) =
                (rise.height + weight * then.height, rise.slope + weight * then.slope);
        }
        (rise.height != 0.0).then_some(rise)
    }

    fn tick_seconds(&self) -> f64 {
        TICK * f64::from(self.binding.size.sqrt())
    }

    pub(super) fn tick_of(&self, time: f64) -> i64 {
        (time / self.tick_seconds()).round() as i64
    }

    /// Levels have storeys, so there each tick follows from the one before, all the way from the segment's own.
    pub(super) fn rise_at(&self, shot: &Shot, segment: &Segment, tick: i64) -> Rise {
        let mut ticks = lock(&segment.ticks.0);
        if let Some(known) = ticks.get(&tick) {
            return *known;
        }
        let (first, mut storey) = match segment.storey {
            _ if !shot.walks_on_levels() => (tick, 0.0),
            Some((time, storey)) => (self.tick_of(time), storey),
            None => (0, shot.first_storey()),
        };
        let known = if tick > first {
            ticks.range(first..tick).next_back()
        } else {
            ticks.range(tick..=first).next()
        };
        let mut at = known.map_or(first, |(at, _)| *at);
        loop {
            let rise = *ticks
                .entry(at)
                .or_insert_with(|| self.read(shot, segment, at as f64 * self.tick_seconds(), storey));
            if at == tick {
                return rise;
            }
            (at, storey) = (at + (tick - at).signum(), rise.storey);
        }
    }

    /// The rise at one instant, with every edge as sudden as it is.
    fn read(&self, shot: &Shot, segment: &Segment, time: f64, storey: f32) -> Rise {
        let mut pose = Vec::new();
        let root = segment.on_the_floor(shot, time, &mut pose);
        let hips = self.hips(&root, &pose);
        let walkables = Walkables::near(shot, hips, 2.0 * shot.ragdoll().height);
        let (places, count) =
            (|| self.stance.iter().map(|place| root.rotation * *place), self.stance.len() as f32);
        let (middle, ahead) =
            (places().sum::<Vec3>() / count, (root.rotation * Vec3::Z).with_y(0.0).normalize_or_zero());
        let (size, mut highest) = (self.binding.size, f32::MIN);
        let mut rise_under = |point: Vec3| {
            if !shot.walks_on_levels() {
                return walkables.height(point);
            }
            let top = point.with_y(storey + HIGHEST_ROCK * size);
            let treads = [0.0, SOLE, -SOLE]
                .into_iter()
                .filter_map(|along| shot.levels.tread_below(top + ahead * along * size));
            let height = treads
                .map(|(height, _)| height)
                .fold(shot.ground_under(point) + walkables.height(point), f32::max);
            highest = highest.max(height);
            // The root has the stage's height already, and its path's.
            height
                - shot.stage.as_ref().map_or(0.0, |stage| stage.height(point))
                - shot.path.start[1]
                - segment.shift.position.y
        };
        // The slope along `ahead` that best fits the heights under its feet.
        let (mut height, mut moment, mut spread) = (0.0, 0.0, 0.0);
        for place in places() {
            let (under, along) = (rise_under(hips + place), (place - middle).dot(ahead));
            (height, moment, spread) =
                (height + under / count, moment + under * along, spread + along * along);
        }
        let pitch = (moment / spread.max(f32::EPSILON)).clamp(-STEEPEST, STEEPEST);
        let slope = if self.pitches { ahead * pitch } else { walkables.slope(hips) };
        Rise { height: height - slope.dot(middle), slope, storey: highest }
    }
}
