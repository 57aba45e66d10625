//! Reading the ground under each foot. A swinging foot looks ahead, so that it arcs over an edge.

use super::{Feet, Goal, Tread, floor_height, floor_slope, tallest};
use crate::behaviours::context::Context;
use crate::behaviours::figure::Leg;
use crate::behaviours::pose::Pose;
use crate::behaviours::spring::{between, closing};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Rise over run: 40°. A foot does not lie on steeper ground.
pub const STEEPEST: f32 = 0.84;
/// Legs of keyed clearance over which a foot ceases to care for the ground: in a kick or a leap.
const AIRBORNE: [f32; 2] = [0.35, 0.7];
/// The hips' height as a share of their standing height, over which a figure goes from lying to standing.
const UPRIGHT: [f32; 2] = [0.3, 0.55];
/// Seconds ahead at which a swinging foot reads the ground.
const AHEAD: [f32; 4] = [0.03, 0.06, 0.1, 0.15];
/// m/s²: how sharply its way curves up to an edge, and down from one.
const ARC: [f32; 2] = [16.0, 40.0];
/// m/s and m/s²: the fastest that a foot is lifted, and that it gets to that speed.
const LIFTING: [f32; 2] = [3.5, 70.0];
/// 1/s at which a foot tilts to the ground, and rad/s at which the hips follow the feet.
const TILTING_RATE: f32 = 30.0;
const HIPS_OMEGA: f32 = 14.0;
/// Legs: ground this near to the hips may be what the root stands on. If all of it is lower, the root is in the air.
const STANDING_RADIUS: f32 = 0.4;
/// m/s at which a root that keeps its height comes to count as in the air.
const LEAVING_SPEED: f32 = 0.15;
/// Legs.
const HALF_A_SOLE: f32 = 0.12;
/// Legs: a lift that is no more than rounding.
const LEVEL: f32 = 1e-3;

/// What one foot remembers.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Treading {
    pub tread: Tread,
    /// m/s at which its lift is falling.
    sinking: f32,
    /// From the root to the ankle, and the ankle's velocity over the ground.
    place: Vec3,
    velocity: Vec3,
    /// The height that the lift was measured from.
    floor: f32,
}

/// The ground as one step finds it.
struct Ground<'a> {
    context: &'a Context<'a>,
    /// Metres by which the root is above all the ground near it.
    air: f32,
}

impl Ground<'_> {
    /// Its height over the root's floor, and its normal.
    fn under(&self, point: Vec3) -> Option<(f32, Vec3)> {
        let (floor, reach) = (floor_height(&self.context.root, point) - self.air, self.context.step_up());
        let face = self.context.terrain.ground(point.with_y(floor), reach, reach)?;
        Some((face.point.y - floor, face.normal))
    }

    /// Under a sole whose middle is at `point`, over the root's floor.
    fn slope(&self, point: Vec3) -> Vec3 {
        let slope = self.under(point).map(|(_, normal)| -normal.with_y(0.0) / normal.y);
        let Some(slope) = slope.filter(|it| it.length() <= STEEPEST) else { return Vec3::ZERO };
        let (tilt, half) = (slope - floor_slope(&self.context.root), HALF_A_SOLE * self.context.figure.leg);
        // Uneven ground is spanned from heel to toe. What differs by more is the edge of a step.
        let ahead = (self.context.root.rotation * Vec3::Z).with_y(0.0).normalize_or(Vec3::Z);
        let span = || Some(self.under(point + ahead * half)?.0 - self.under(point - ahead * half)?.0);
        let bend =
            (slope != Vec3::ZERO).then(span).flatten().map(|rise| rise / (2.0 * half) - tilt.dot(ahead));
        tilt + ahead * bend.filter(|bend| bend.abs() < 0.25).unwrap_or(0.0)
    }
}

impl Treading {
    /// The lift that clears the ground under the sole, and that ahead of it.
    fn needed(&self, ground: &Ground, pose: &Pose, leg: &Leg, goal: &Goal, braking: f32) -> Option<f32> {
        let (keyed, slope) = (leg.ankle(pose.frames), self.tread.slope);
        let outline = |way: Vec3| leg.furthest(pose.binding, pose.frames, way) + goal.ankle - keyed;
        let [ahead, aside] = [Vec3::Z, Vec3::X].map(|way| ground.context.root.rotation * way);
        let corners =
            [ahead + aside, ahead - aside, aside - ahead, -ahead - aside].map(|way| outline(way.normalize()));
        let middle = corners.iter().sum::<Vec3>() / 4.0;
        // A raised heel or toe counts in full, or an edge could cut through the sole between them.
        let lift = |point: Vec3, from: Vec3| Some(ground.under(point)?.0 - slope.dot(point - from));
        let under = corners
            .into_iter()
            .chain([middle])
            .filter_map(|point| lift(point, goal.ankle))
            .reduce(f32::max)?;
        let leaning = (goal.ankle - outline(Vec3::NEG_Y)).y * ((1.0 + slope.length_squared()).sqrt() - 1.0);
        let (way, speed) = self.velocity.with_y(0.0).normalize_and_length();
        let (pace, lead) = (pose.figure.pace, outline(way));
        // It looks no further than to where it will stop.
        let furthest = if braking > 0.0 { 0.7 * speed * speed / braking } else { f32::MAX };
        let coming = AHEAD.into_iter().filter(|_| speed > 0.3 * pace).filter_map(|seconds| {
            let travel = way * (speed.min(5.0 * pace) * seconds * pace).min(furthest);
            let fall = 0.5 * ARC[0] * (seconds - AHEAD[0]).powi(2) * pace * pace;
            Some(
                lift(lead + travel, goal.ankle + travel)?
                    - slope.dot(travel)
                    - fall
                    - goal.clearance.max(0.0),
            )
        });
        Some(coming.fold(under, f32::max) + leaning)
    }
}

impl Feet {
    /// For a new origin, from which all is this much higher.
    pub(in crate::behaviours) fn shift(&mut self, rise: f32) {
        self.treads.iter_mut().for_each(|it| it.floor += rise);
    }

    /// Moves the goals and the hips onto the ground. `shown` is each body's share of that. A step that `is_fresh` starts
    /// there at once, and one that `is_first` knows nothing of the last. A root that `is_grounded` is never in the air.
    pub(in crate::behaviours) fn follow_ground(
        &mut self,
        context: &Context,
        pose: &mut Pose,
        shown: impl Fn(usize) -> f32,
        is_grounded: bool,
        is_fresh: bool,
        is_first: bool,
    ) {
        let (Context { figure, root, seconds, .. }, hips) = (*context, pose.frames[0].position);
        let floor = floor_height(&root, hips);
        let upright = between(UPRIGHT[0], UPRIGHT[1], (hips.y - floor) / figure.standing)
            * between(0.6, 0.75, (root.rotation * Vec3::Y).y);
        let level = Ground { context, air: 0.0 };
        let around = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|it| it * STANDING_RADIUS * figure.leg);
        let mut gaps = around.into_iter().filter_map(|way| Some(-level.under(hips + way)?.0));
        let air = gaps.try_fold(f32::MAX, |least, gap| (gap > 0.0).then_some(least.min(gap))).unwrap_or(0.0);
        let most = if is_first {
            f32::MAX
        } else {
            self.air + (context.root_velocity.y.max(0.0) * 1.5 + LEAVING_SPEED) * seconds
        };
        self.air = if is_grounded {
            0.0
        } else if air == f32::MAX {
            air
        } else {
            air.min(most)
        };
        let ground = Ground { context, air: if self.air == f32::MAX { 0.0 } else { self.air } };

        let (mut mean, mut reached, is_lost) = (0.0, f32::MAX, std::mem::take(&mut self.has_new_root));
        for ((leg, goal), foot) in figure.legs.iter().zip(&mut self.goals).zip(&mut self.treads) {
            let place = goal.ankle - root.position;
            let moved = (place - std::mem::replace(&mut foot.place, place)) / seconds + context.root_velocity;
            let earlier =
                std::mem::replace(&mut foot.velocity, if is_first || is_lost { Vec3::ZERO } else { moved });
            let braking = (earlier.with_y(0.0).length() - foot.velocity.with_y(0.0).length()) / seconds;
            let share = upright
                * shown(leg.lower).min(shown(0))
                * (1.0 - between(AIRBORNE[0], AIRBORNE[1], goal.clearance / figure.leg));
            let under = pose.center(leg.foot) + goal.ankle - leg.ankle(pose.frames);
            let slope = if leg.foot == leg.lower { Vec3::ZERO } else { ground.slope(under) * share };
            let slope = foot
                .tread
                .slope
                .lerp(slope, if is_fresh { 1.0 } else { closing(TILTING_RATE, context.paced()) });
            foot.tread.slope = if slope.length() < LEVEL { Vec3::ZERO } else { slope };

            let needed = foot.needed(&ground, pose, leg, goal, braking);
            let wanted = needed.filter(|lift| lift.abs() > LEVEL * figure.leg).unwrap_or(0.0) * share;
            let floor = floor_height(&root, goal.ankle);
            let carried = (std::mem::replace(&mut foot.floor, floor) - floor) * f32::from(ground.air == 0.0);
            // The ground stays where it is while the root rises over it.
            let is_held = !is_first && needed.is_some() && (wanted != 0.0 || foot.tread.lift != 0.0);
            let along = foot.tread.slope.dot(foot.velocity) * seconds;
            let earlier = foot.tread.lift + if is_held { carried * share + along } else { 0.0 };
            let curving = ARC[1] * (foot.velocity.length_squared() / (6.0 * figure.pace).powi(2)).max(1.0);
            let lowest = earlier - (foot.sinking.max(0.0) + curving * seconds) * seconds;
            foot.tread.lift = if is_fresh {
                wanted
            } else {
                let lifting = ((-foot.sinking).max(0.0) + LIFTING[1] * seconds).min(LIFTING[0] * figure.pace);
                wanted.clamp(lowest, earlier + lifting * seconds)
            };
            foot.sinking = if is_fresh { 0.0 } else { (earlier - foot.tread.lift) / seconds };

            let span = pose.frames[leg.upper].position - leg.ankle(pose.frames);
            reached = reached.min(
                foot.tread.lift + (tallest(pose, leg, span) - span.y).max(0.0) + goal.clearance.max(0.0),
            );
            // The hips start down before a foot steps off an edge.
            let coming = ground.under(
                under
                    + foot.velocity.with_y(0.0).clamp_length_max(3.0 * figure.pace) * AHEAD[2] * figure.pace,
            );
            reached = coming.map_or(reached, |(lift, _)| reached.min(lift * share + 0.08 * figure.leg));
            mean += foot.tread.lift / figure.legs.len() as f32;
            goal.tread(foot.tread);
        }
        let wanted = Vec3::Y * mean.min(reached);
        self.hips.pull(wanted, HIPS_OMEGA / figure.pace, 1.0, seconds);
        if is_fresh {
            (self.hips.value, self.hips.rate) = (wanted, Vec3::ZERO);
        }
        pose.joints[0].position += self.hips.value;
    }
}
