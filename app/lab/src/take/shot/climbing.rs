//! How far walkable statics and low rocks raise the keyframes above the ground.
//!
//! Their edges are sudden, so the rise is read at fixed ticks before and after a moment: a swinging foot arcs over
//! an edge, and the hips glide. The ticks depend on the keys alone, so a take still scrubs.

use super::footing::{Footing, STEEPEST};
use super::keys::Segment;
use super::rise::{Climb, Rise};
use crate::model::block::to_pose;
use crate::take::Shot;
use crate::take::stage::cache::lock;
use crate::take::stage::cell::ROCK;
use glam::{Vec3, Vec3Swizzles};
use rapier3d::prelude::{Aabb, Pose, Ray, SharedShape};
use std::sync::Arc;
use tonus_core::authoring::{Rigid, world_from_bones};

/// Seconds at size 1 between ticks, and the ticks on either side of a moment that bear on it.
const TICK: f64 = 1.0 / 40.0;
const TICKS_HEEDED: i64 = 10;
/// Ticks by which the hips go down early and up late, so that a straight leg need not jerk them to a lower step.
const HIPS_LEAD: usize = 2;
/// m/s²: how sharply a foot's way curves over an edge.
const ARC: f32 = 20.0;
/// Metres at size 1: a rock up to the knee is stepped on, and a higher one is an obstacle.
const HIGHEST_ROCK: f32 = 0.5;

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

    /// A face that is too steep for a foot to lie on adds none.
    fn slope(&self, point: Vec3, size: f32) -> Vec3 {
        let face = self.top(point).map(|(_, normal)| -normal.with_y(0.0) / normal.y);
        let ground = self.shot.stage.as_ref().map_or(Vec3::ZERO, |stage| stage.slope_underfoot(point, size));
        face.filter(|slope| slope.length() <= STEEPEST).map_or(Vec3::ZERO, |slope| slope - ground)
    }
}

impl Shot {
    /// The height of what a keyed foot would stand on at a point.
    pub(crate) fn tread_under(&self, point: Vec3) -> f32 {
        let rise = self.footing.as_ref().map_or(0.0, |_| Walkables::near(self, point, 0.0).height(point));
        self.ground_under(point) + rise
    }
}

impl Footing {
    /// `None` where there is nothing to climb.
    pub(super) fn climb(&self, shot: &Shot, segment: &Segment, time: f64) -> Option<Climb> {
        let tick_seconds = TICK * f64::from(self.binding.size.sqrt());
        let now = time / tick_seconds;
        let first = now.floor() as i64 + 1 - TICKS_HEEDED;
        let mut climb = Climb { figure: Rise::default(), feet: vec![Rise::default(); self.legs.len()] };
        let read = |tick: i64| {
            let fresh = || Arc::new(self.read(shot, segment, tick as f64 * tick_seconds));
            Arc::clone(lock(&segment.ticks.0).entry(tick).or_insert_with(fresh))
        };
        let ticks: Vec<Arc<Climb>> = (first..first + 2 * TICKS_HEEDED).map(read).collect();
        for (index, then) in ticks.iter().enumerate() {
            let apart = ((first + index as i64) as f64 - now).abs() as f32;
            // Over all ticks these weights add up to 1.
            let weight = |ticks: f32| (1.0 - apart / ticks).max(0.0) / ticks;
            let gliding = weight(TICKS_HEEDED as f32);
            let around = &ticks[index.saturating_sub(HIPS_LEAD)..ticks.len().min(index + HIPS_LEAD + 1)];
            let lowest = around.iter().map(|it| it.figure.height).fold(f32::MAX, f32::min);
            climb.figure.height += weight(TICKS_HEEDED as f32 - HIPS_LEAD as f32) * lowest;
            climb.figure.slope += gliding * then.figure.slope;
            // A parabola from the neighbouring ticks, which falls away without bound toward the last.
            let (seconds, left) =
                ((apart - 1.0).max(0.0) * tick_seconds as f32, gliding * TICKS_HEEDED as f32);
            let fall = ARC / 2.0 * seconds * seconds / left.max(f32::EPSILON);
            for (foot, then) in climb.feet.iter_mut().zip(&then.feet) {
                foot.height = foot.height.max(then.height - fall);
                foot.slope += weight(3.0) * then.slope;
            }
        }
        (climb.figure.height != 0.0 || climb.feet.iter().any(|foot| foot.height > 0.0)).then_some(climb)
    }

    /// The rises at one instant, with every edge as sudden as it is.
    fn read(&self, shot: &Shot, segment: &Segment, time: f64) -> Climb {
        let (binding, mut pose, mut level) = (&self.binding, Vec::new(), Vec::new());
        let root = segment.on_the_floor(shot, time, &mut pose);
        binding.place_bodies(&world_from_bones(&binding.skeleton, &pose, &root.to_transform()), &mut level);
        let (middle, walkables) =
            (self.middle(&level), Walkables::near(shot, level[0].position, 2.0 * shot.ragdoll().height));
        if walkables.obstacles.is_empty() {
            return Climb::default();
        }
        if self.legs.is_empty() {
            let figure =
                Rise { height: walkables.height(middle), slope: walkables.slope(middle, binding.size) };
            return Climb { figure, feet: Vec::new() };
        }
        let (mut climb, mut levels) = (Climb::default(), Vec::new());
        for leg in &self.legs {
            let ankle = level[leg.end].point(leg.ankle);
            let sole: Vec<Vec3> = leg.soles().flat_map(|body| self.underside(body, &level[body])).collect();
            let lowest = sole.iter().map(|point| point.y).fold(f32::MAX, f32::min);
            let under = level[leg.foot].point(binding.bodies[leg.foot].center);
            let slope = walkables.slope(under, binding.size);
            // A leg without a foot has nothing to tilt.
            let tilt = if leg.foot == leg.lower { Vec3::ZERO } else { slope };
            // A raised heel or toe counts in full, or an edge could cut through the sole between them.
            let needed = |&point: &Vec3| walkables.height(point) - tilt.dot(point - ankle);
            let leaning = (ankle.y - lowest) * (libm::hypotf(tilt.length(), 1.0) - 1.0);
            let height = sole.iter().map(needed).fold(0.0, f32::max) + leaning;
            levels.push(height + slope.dot(middle - ankle));
            climb.figure.slope += slope / self.legs.len() as f32;
            climb.feet.push(Rise { height, slope });
        }
        let mean = levels.iter().sum::<f32>() / levels.len() as f32;
        let offsets: Vec<Vec3> = self.legs.iter().map(|leg| level[leg.upper].position - middle).collect();
        let pitch =
            pitch_through(&levels, &offsets, (root.rotation * Vec3::Z).with_y(0.0).normalize_or_zero());
        // Between the feet's levels, as far as the lowest leg reaches.
        let legs = self.legs.iter().zip(levels).zip(offsets);
        let reached = legs.map(|((leg, under), offset)| under - pitch.dot(offset) + leg.slack(&level));
        climb.figure = Rise { height: reached.fold(mean, f32::min), slope: climb.figure.slope + pitch };
        climb
    }

    /// Points under a body's outline.
    fn underside(&self, body: usize, frame: &Rigid) -> impl Iterator<Item = Vec3> {
        self.binding.bodies[body].corners.iter().flat_map(move |&(corner, radius)| {
            let sides = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
            let around = sides.into_iter().take(if radius > 0.0 { sides.len() } else { 1 });
            around.map(move |side| frame.point(corner) + (side - Vec3::Y) * radius)
        })
    }
}

/// The slope along `ahead` that best fits the levels under hips at these offsets from their middle. A biped has none.
fn pitch_through(levels: &[f32], offsets: &[Vec3], ahead: Vec3) -> Vec3 {
    let along = || offsets.iter().map(|offset| offset.dot(ahead));
    let spread: f32 = along().map(|it| it * it).sum();
    if levels.len() <= 2 || spread < f32::EPSILON {
        return Vec3::ZERO;
    }
    ahead
        * (along().zip(levels).map(|(it, level)| it * level).sum::<f32>() / spread).clamp(-STEEPEST, STEEPEST)
}
