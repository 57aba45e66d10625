//! Catching a push in steps, over any clip.
//!
//! The hips are an inverted pendulum that carries the whole clip along. Each foot is kept as its lag behind that, so
//! a planted foot stays put, and a foot that the clip lifts by itself is set down somewhere else.

mod carriage;
mod stepping;

use super::context::Context;
use super::feet::Feet;
use super::gait::Gait;
use super::pose::Pose;
use super::spring::{between, closing};
use super::terrain::Face;
use crate::Event;
use crate::math::about_y;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// 1/s at which the hips lose speed by no means that shows, at no steadiness and at full.
const DRAG: [f32; 2] = [0.1, 2.6];
/// Legs: how far the feet can shift the weight without a step, at first and once it has had a second to dig in.
const SOLE: [f32; 2] = [0.08, 0.28];
/// The share of the speed that falling past a foot adds. With all of it, few staggers would ever end.
const TOPPLING: f32 = 0.25;
/// Legs: a planted foot that is left further behind than the first holds the hips back, and stops them at the second.
const LEASH: [f32; 2] = [0.55, 0.8];
/// 1/s²: how quickly it gets up to the speed of a clip, after getting up.
const COASTING_RATE: f32 = 14.0;
/// Legs: the room that the trunk keeps from a wall, and how much more the hips keep from one that it faces.
const WALL_GAP: [f32; 2] = [0.03, 0.36];
/// The share of the speed that a narrow obstacle takes, which goes on to its side.
const GLANCING: f32 = 0.9;
/// Legs, and legs a second: this near to its clip, it is back in it.
const CAUGHT: [f32; 2] = [0.035, 0.07];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Reeling,
    Caught,
    Tripped,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Stagger {
    /// Of the hips, over the clip's own.
    pub velocity: Vec3,
    /// Each foot's place and yaw are its lag. A creature's feet are its two groups of legs.
    gait: Gait,
    /// Metres by which a get-up left each foot higher than the clip has it. It dies away.
    hover: [f32; 2],
    /// Where the swinging foot will land, as a lag.
    landing: Vec3,
    /// Per foot: how far the clip has it off the ground, from 0 to 1, and the metres that it has been moved since.
    keyed_air: [f32; 2],
    moved: [f32; 2],
    /// From 0 to 1: how far each has got under way to its landing since then.
    replacing: [f32; 2],
    /// Seconds since the clip last had a foot up, and since the last hit.
    keyed_still: f32,
    age: f32,
    /// Whether a hit began it. Otherwise it only tidies its feet, or walks.
    pub is_hit: bool,
    /// Whether it is on its way to a root that the game has left behind.
    pub is_returning: bool,
    /// Whether it only gets up to the speed of a clip that is on the move, with its feet on their keys.
    pub is_coasting: bool,
    /// The normal of the wall that it was thrown against, a point on it, from the root, and the seconds since.
    wall: Option<(Vec3, Vec3, f32)>,
    /// From 0 to 1: how much it reels, and how far its arms are up.
    alarm: f32,
    pub arms: f32,
    /// Radians: where the arms are in their circles, and the level way that it last reeled.
    phase: f32,
    way: Vec3,
    /// Legs by which the right foot lags ahead of the left, as the arms follow it.
    stride: f32,
}

/// A move of the whole clip.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Move {
    pub shift: Vec3,
    /// Radians about the root's vertical.
    pub turn: f32,
}

impl Stagger {
    pub fn new(context: &Context) -> Self {
        let is_moving = context.root_velocity.length() > 0.3 * context.figure.leg;
        let phase = std::f32::consts::PI * context.chance(7);
        Self { keyed_still: if is_moving { 0.0 } else { 1.0 }, phase, ..Self::default() }
    }

    /// At a standstill, with each foot this far from where the clip has it. With no lags, it coasts.
    pub fn standing_at(context: &Context, lags: Option<[Vec3; 2]>) -> Self {
        let mut stagger =
            Self { velocity: -context.root_velocity.with_y(0.0), age: 1.0, ..Self::new(context) };
        stagger.gait.plant(0.0, lags.unwrap_or_default().map(|lag| lag.with_y(0.0)));
        stagger.hover = lags.unwrap_or_default().map(|lag| lag.y);
        stagger.is_coasting = lags.is_none();
        stagger
    }

    pub fn hit(&mut self) {
        (self.is_hit, self.is_returning, self.is_coasting, self.age) = (true, false, false, 0.0);
    }

    pub fn returning(context: &Context) -> Self {
        Self { is_returning: true, age: 1.0, ..Self::new(context) }
    }

    /// For a teleport that turned it.
    pub fn turn(&mut self, turn: glam::Quat) {
        self.gait.feet.iter_mut().for_each(|foot| foot.place = turn * foot.place);
        self.gait.swing.iter_mut().for_each(|swing| swing.from.place = turn * swing.from.place);
        (self.velocity, self.landing, self.wall) = (turn * self.velocity, turn * self.landing, None);
    }

    /// Takes a step's worth of the stagger, and returns how far that carries the clip. With a `walk`, it goes at that
    /// velocity and rate of turn, and does not try to stop.
    pub fn advance(
        &mut self,
        context: &Context,
        pose: &Pose,
        feet: &Feet,
        walk: Option<Move>,
        events: &mut Vec<Event>,
    ) -> (Move, Verdict) {
        let Context { figure, seconds, .. } = *context;
        self.age += context.paced();
        if self.is_coasting {
            self.velocity *= 1.0 - closing(COASTING_RATE * (self.age - 1.0), context.paced());
            let verdict = if self.velocity.length() < CAUGHT[1] * figure.leg {
                Verdict::Caught
            } else {
                Verdict::Reeling
            };
            return (Move { shift: self.velocity * seconds, turn: 0.0 }, verdict);
        }
        self.hover = self.hover.map(|it| it * (1.0 - closing(7.0, context.paced())));
        let stance = self.read_clip(context, feet, events);
        match walk {
            Some(walk) => self.velocity += (walk.shift - self.velocity) * closing(4.0, context.paced()),
            None => self.velocity += self.swaying(context) * seconds,
        }
        self.hold_back(context);
        self.avoid_walls(context, pose);
        let twisted = |sign: f32| self.gait.feet.iter().any(|foot| -foot.yaw * sign > 0.6);
        let turn = walk.map(|it| it.turn).filter(|turn| !twisted(turn.signum())).unwrap_or(0.0) * seconds;
        let mut moved = Move { shift: self.velocity * seconds, turn };
        self.leave_feet(moved, stance);
        let is_caught_up = self.step(context, stance, walk.is_some(), events);

        let [near, slow] = CAUGHT.map(|legs| legs * figure.leg);
        let is_home = self.gait.feet.iter().all(|foot| foot.place.length() < near && foot.yaw.abs() < 0.15);
        let is_still =
            walk.is_none() && self.gait.swing.is_none() && self.velocity.length() < slow / figure.pace;
        // By a wall, a foot may have no room to step home.
        let is_hindered = self.keyed_still > 0.3 && self.age > 1.5;
        if (is_home || is_hindered) && is_still && self.age > 0.3 {
            // What is left is too little for a step. The hips go over the feet, which give only what they differ by.
            let (share, [left, right]) =
                (closing(8.0, context.paced()), self.gait.feet.map(|foot| foot.place));
            (self.velocity, moved.shift) =
                (self.velocity * (1.0 - share), moved.shift + left.midpoint(right) * share);
            self.gait.feet.iter_mut().for_each(|foot| {
                (foot.place, foot.yaw) = (foot.place * (1.0 - share), foot.yaw * (1.0 - share))
            });
        }
        let is_done =
            self.gait.feet.iter().all(|foot| foot.place.length() < 0.1 * near && foot.yaw.abs() < 0.02);
        let speed = (self.velocity + context.root_velocity).length();
        let verdict = match () {
            () if is_caught_up && speed > context.settings.falling.trip_speed * figure.pace => {
                Verdict::Tripped
            }
            () if is_done && is_still && self.age > 0.3 && self.arms == 0.0 => Verdict::Caught,
            () => Verdict::Reeling,
        };
        (moved, verdict)
    }

    /// rad/s: how fast it would topple.
    fn omega(context: &Context) -> f32 {
        (context.gravity.max(1.0) / context.figure.pace.powi(2)).sqrt()
    }

    /// Metres by which the feet can shift the weight.
    fn sole(&self, context: &Context) -> f32 {
        let [first, later] = SOLE;
        (first + (later - first) * between(0.6, 1.5, self.age)) * context.figure.leg
    }

    /// How much of the weight a foot can bear.
    fn planted(&self, side: usize) -> f32 {
        if self.gait.swing.is_some_and(|swing| swing.side == side) { 0.0 } else { 1.0 - self.keyed_air[side] }
    }

    /// The hips' acceleration, as the planted feet try to bring them to rest above themselves.
    fn swaying(&self, context: &Context) -> Vec3 {
        let steadiness = if self.is_hit { context.settings.stagger.steadiness } else { 1.0 };
        let drag = -self.velocity * (DRAG[0] + (DRAG[1] - DRAG[0]) * steadiness) / context.figure.pace;
        let ([left, right], [a, b]) =
            (self.gait.feet.map(|foot| foot.place.with_y(0.0)), [0, 1].map(|it| self.planted(it)));
        if context.figure.legs.is_empty() || a + b < 0.05 {
            return drag * if context.figure.legs.is_empty() { 4.0 } else { 1.6 };
        }
        let (support, omega) = (left.lerp(right, b / (a + b)), Self::omega(context));
        let room = self.sole(context) + 0.5 * a.min(b) * left.distance(right);
        let wanted = self.velocity * (3.0 / omega) - support * 2.25;
        let toppling = -(support + (wanted - support).clamp_length_max(room)) * omega * omega;
        let way = self.velocity.normalize_or_zero();
        let excess = toppling.dot(way).max(0.0)
            * (1.0 - TOPPLING)
            * between(0.2, 0.6, self.velocity.length() / context.figure.pace);
        drag + (toppling - way * excess) * (a + b).min(1.0)
    }

    /// No leg is stretched further than it goes.
    fn hold_back(&mut self, context: &Context) {
        for side in (0..2).filter(|_| !context.figure.legs.is_empty()) {
            let (way, far) = (-self.gait.feet[side].place.with_y(0.0)).normalize_and_length();
            let taut = between(LEASH[0], LEASH[1], far / context.figure.leg) * self.planted(side);
            self.velocity -= way * self.velocity.dot(way).max(0.0) * closing(40.0 * taut, context.paced());
        }
    }

    /// The trunk stops short of a wall, and goes on along it or around it.
    fn avoid_walls(&mut self, context: &Context, pose: &Pose) {
        let Context { figure, binding, .. } = *context;
        for body in [0, figure.chest(), figure.head()] {
            let range = binding.bodies[body].reach + 0.7 * figure.leg;
            for face in context.terrain.near(pose.center(body), range).filter(Face::is_wall) {
                let normal = face.normal.with_y(0.0).normalize();
                let gap = face.gap(binding.bodies[body].deepest_point(&pose.frames[body], face.normal));
                // Face on, it stops where its hands can take its weight.
                let facing =
                    (context.root.rotation * Vec3::NEG_Z).dot(normal).max(0.0) * f32::from(body == 0);
                let room = (WALL_GAP[0] + WALL_GAP[1] * facing) * figure.leg;
                let excess = -self.velocity.dot(normal) - (gap - room).max(0.0) * 9.0 / figure.pace;
                if let Some(around) =
                    (excess > 0.0).then(|| Self::way_around(context, pose.center(body), face)).flatten()
                {
                    self.velocity += (normal
                        + around * GLANCING * f32::from(self.velocity.dot(around) < figure.pace))
                        * excess;
                } else if excess > 0.0 {
                    if self.wall.is_none() && -self.velocity.dot(normal) > 0.4 * figure.pace {
                        self.wall = Some((normal, face.point - context.root.position, 0.0));
                    }
                    self.velocity += normal * excess;
                }
            }
        }
    }

    /// The nearer side on which a face that is narrow, such as a post's, can be passed.
    fn way_around(context: &Context, from: Vec3, face: Face) -> Option<Vec3> {
        let (across, leg) = (Vec3::Y.cross(face.normal).normalize(), context.figure.leg);
        let past = -face.normal * (face.gap(from) + 0.3 * leg);
        let is_open = |way: &Vec3| context.terrain.cast(from + *way, from + *way + past).is_none();
        let near = (across.dot(from - face.point) + 1e-4).signum();
        let mut ways =
            (1..=3).flat_map(|tenths| [near, -near].map(|side| across * side * 0.1 * tenths as f32 * leg));
        ways.find(is_open).map(Vec3::normalize)
    }

    /// Keeps what stays in the world where it is, while the clip moves on. `stance` is each foot's keyed place, from
    /// the root.
    fn leave_feet(&mut self, moved: Move, stance: [Vec3; 2]) {
        for (side, keyed) in stance.into_iter().enumerate() {
            let carried = moved.shift + about_y(moved.turn) * keyed - keyed;
            let (foot, left) = (&mut self.gait.feet[side], 1.0 - self.keyed_air[side]);
            (foot.place, foot.yaw) = (foot.place - carried * left, foot.yaw - moved.turn * left);
            self.moved[side] += carried.length() * (1.0 - left);
            if let Some(swing) = self.gait.swing.as_mut().filter(|swing| swing.side == side) {
                (swing.from.place, swing.from.yaw) =
                    (swing.from.place - carried, swing.from.yaw - moved.turn);
                self.landing -= carried;
            }
        }
        self.wall.iter_mut().for_each(|(_, point, _)| *point -= moved.shift);
    }
}
