//! Which foot steps, and where to.

use super::Stagger;
use crate::Event;
use crate::behaviours::context::Context;
use crate::behaviours::feet::Feet;
use crate::behaviours::pose::Pose;
use crate::behaviours::spring::{between, closing};
use crate::math::{about_y, sin, turn_of};
use glam::Vec3;
use std::f32::consts::PI;

/// Legs of keyed clearance over which a foot leaves the ground.
const LIFT_OFF: [f32; 2] = [0.03, 0.1];
/// Legs: the furthest that a foot lands from its place under the hips.
const LONGEST_LEAD: f32 = 0.38;
/// Legs: a step is over before the hips have gone this far, unless it would take under the seconds that follow.
const STEP_TRAVEL: f32 = 0.38;
const QUICKEST: f32 = 0.14;
/// Legs, and radians: a foot that is nearer to its landing stays.
const STEP_AFTER: [f32; 2] = [0.05, 0.14];
/// The share of a swing after which its landing no longer moves, so that the foot has stopped when it is down.
const COMMITTED: f32 = 0.7;
/// The shares of a swing in which the foot peels off the ground, and in which it does not travel at either end.
const PEELING: f32 = 0.2;
const MARGIN: f32 = 0.08;
/// Of its stature: a foot that is left this far behind does not wait for the clip to lift it.
const OVERDUE: f32 = 0.36;
/// Seconds from a hit to the first step.
const REACTION_SECONDS: f32 = 0.04;
/// 1/s at which a foot that the clip has lifted makes for its landing.
const REPLACING_RATE: f32 = 16.0;
/// Radians by which a swinging foot's toes trail.
const TOES_TRAIL: f32 = 0.35;

impl Stagger {
    /// Notes which feet the clip has lifted. Returns each one's keyed place, from the root.
    pub(super) fn read_clip(&mut self, context: &Context, feet: &Feet, events: &mut Vec<Event>) -> [Vec3; 2] {
        let (figure, legs) = (context.figure, || context.figure.legs.iter().zip(&feet.goals));
        // Some clips stand a little above their floor.
        let floor = feet.goals.iter().map(|goal| goal.clearance).fold(0.05 * figure.leg, f32::min);
        let stance = [0, 1].map(|side| {
            let group = || legs().filter(|(leg, _)| leg.group == side).map(|(_, goal)| goal);
            let clearance = group().map(|goal| goal.clearance - floor).reduce(f32::min).unwrap_or(0.0);
            let air = between(LIFT_OFF[0], LIFT_OFF[1], clearance / figure.leg);
            let was_up = std::mem::replace(&mut self.keyed_air[side], air) > 0.0;
            if was_up
                && air == 0.0
                && std::mem::take(&mut self.moved[side]) > 3.0 * STEP_AFTER[0] * figure.stature()
            {
                Self::report(context, side, events);
            }
            let sum: Vec3 = group().map(|goal| goal.ankle - context.root.position).sum();
            sum.with_y(0.0) / group().count().max(1) as f32
        });
        let is_stepping = self.keyed_air.iter().any(|air| *air > 0.5);
        self.keyed_still = if is_stepping { 0.0 } else { self.keyed_still + context.paced() };
        stance
    }

    fn report(context: &Context, side: usize, events: &mut Vec<Event>) {
        let leg = context.figure.legs.iter().find(|leg| leg.group == side);
        events.extend(leg.map(|leg| Event::Stepped { bone: context.binding.bodies[leg.foot].bone }));
    }

    /// Seconds that a step takes at the present speed.
    fn step_seconds(&self, context: &Context) -> f32 {
        let Context { figure, settings, .. } = *context;
        let usual = settings.stagger.step_s * figure.pace * (1.0 + 0.1 * context.chance(8));
        usual.min(STEP_TRAVEL * figure.leg / self.velocity.length()).max(QUICKEST * figure.pace)
    }

    /// The lag at which a foot should land, `seconds` from now.
    fn landing(&self, context: &Context, side: usize, stance: [Vec3; 2], seconds: f32, walks: bool) -> Vec3 {
        let (figure, other) = (context.figure, self.gait.feet[1 - side].place.with_y(0.0));
        let capture = self.velocity / Self::omega(context);
        let lead = match walks {
            true => self.velocity * self.step_seconds(context) / 2.0,
            false => capture * context.settings.stagger.stride,
        };
        let catch = self.velocity * seconds + lead.clamp_length_max(LONGEST_LEAD * figure.leg);
        // Once the other foot can bring it to rest, this one closes up.
        let sole = self.sole(context);
        let urgency = between(sole, 2.0 * sole, capture.distance(other)).max(self.keyed_air[side]);
        let landing = if walks { catch } else { other.lerp(catch, urgency) };
        let Some(biped) = &figure.biped else { return landing };
        let outward = context.root.rotation * Vec3::X * biped.legs[side].side;
        let keyed = (stance[side] - stance[1 - side]).dot(outward);
        self.gait.uncrossed(side, landing, outward, (1.7 * biped.half_width - keyed).min(0.0))
    }

    /// The same, but short of what is too high to step on. Says whether there is such a thing.
    fn clear_landing(&self, context: &Context, side: usize, keyed: Vec3, landing: Vec3) -> (Vec3, bool) {
        let origin = context.root.position + keyed + Vec3::Y * context.step_up();
        let (from, room) = (self.gait.feet[side].place.with_y(0.0), 0.2 * context.figure.leg);
        let beyond = landing + (landing - from).normalize_or_zero() * room;
        let Some(face) = context.terrain.cast(origin + from, origin + beyond).filter(|it| it.is_wall())
        else {
            return (landing, false);
        };
        let depth = (room - face.gap(origin + landing)).max(0.0);
        (landing + face.normal.with_y(0.0) * depth, depth > room && self.wall.is_none())
    }

    /// Moves the feet on. Returns whether one has been caught by something low.
    pub(super) fn step(
        &mut self,
        context: &Context,
        stance: [Vec3; 2],
        walks: bool,
        events: &mut Vec<Event>,
    ) -> bool {
        let (figure, seconds) = (context.figure, self.step_seconds(context));
        let is_swinging = |gait: &super::Gait, side| gait.swing.is_some_and(|swing| swing.side == side);
        for side in 0..2 {
            self.replacing[side] = self.keyed_air[side].min(self.replacing[side] + context.paced() / 0.12);
            if !is_swinging(&self.gait, side) && self.keyed_air[side] > 0.0 {
                let share = closing(REPLACING_RATE * self.replacing[side], context.paced());
                let way =
                    (self.landing(context, side, stance, 0.0, walks) - self.gait.feet[side].place) * share;
                let foot = &mut self.gait.feet[side];
                (foot.place, foot.yaw) = (foot.place + way, foot.yaw * (1.0 - share));
                self.moved[side] += way.length();
            }
        }
        if figure.legs.is_empty() {
            self.gait = Default::default();
        } else if self.gait.swing.is_none()
            && let Some(side) = self.next_step(context, stance, walks)
        {
            self.gait.lift(side);
            self.landing = self.landing(context, side, stance, seconds, walks);
        }
        let Some(mut swing) = self.gait.swing else { return false };
        swing.progress = (swing.progress + context.seconds / seconds).min(1.0);
        let wanted = self.landing(context, swing.side, stance, (1.0 - swing.progress) * seconds, walks);
        let (wanted, is_caught) = self.clear_landing(context, swing.side, stance[swing.side], wanted);
        let free = 1.0 - between(0.5 * COMMITTED, COMMITTED, swing.progress);
        self.landing += (wanted - self.landing) * closing(40.0 * free, context.paced());
        let length = self.landing.distance(swing.from.place) / figure.leg;
        let height = context.settings.stagger.step_height
            * figure.stature().min(1.4 * figure.leg)
            * (0.6 + 0.4 * between(0.1, 0.6, length));
        // A straight knee would snap forward at any sudden lift.
        let height = height * (swing.progress / PEELING).min(1.0);
        self.gait.swing_to(swing, self.landing, height, MARGIN);
        if self.gait.swing.is_none() {
            Self::report(context, swing.side, events);
        }
        is_caught
    }

    /// The foot that most needs to step, if one does and the clip is not about to lift it anyway.
    fn next_step(&self, context: &Context, stance: [Vec3; 2], walks: bool) -> Option<usize> {
        let (leg, seconds) = (context.figure.leg, self.step_seconds(context));
        let need = |side: usize| {
            let foot = self.gait.feet[side];
            let landing = self.landing(context, side, stance, seconds, walks);
            let astray = self.clear_landing(context, side, stance[side], landing).0.distance(foot.place);
            (astray / (STEP_AFTER[0] * leg)).max(foot.yaw.abs() / STEP_AFTER[1])
        };
        // A slow walk lifts it too late.
        let is_up_to_it = |side: usize| {
            self.keyed_still > 0.3 || self.gait.feet[side].place.length() > OVERDUE * context.figure.stature()
        };
        let is_free = |&side: &usize| {
            self.age > REACTION_SECONDS && is_up_to_it(side) && self.keyed_air[side] < 0.5 && need(side) > 1.0
        };
        // Feet take turns, and the first to go is the one that is keyed behind.
        let rank = |side: usize| {
            let behind = -stance[side].dot(self.velocity.normalize_or_zero()) / leg;
            (need(side) + behind + 0.05 * context.chance(9 + side as u64))
                * if self.gait.landed == Some(side) { 0.3 } else { 1.0 }
        };
        (0..2).filter(is_free).max_by(|&a, &b| rank(a).total_cmp(&rank(b)))
    }

    /// Moves the feet's goals from where the clip has them.
    pub(in crate::behaviours) fn place_feet(&self, context: &Context, pose: &Pose, feet: &mut Feet) {
        for (leg, goal) in context.figure.legs.iter().zip(&mut feet.goals) {
            let (foot, swing) =
                (self.gait.feet[leg.group], self.gait.swing.filter(|it| it.side == leg.group));
            goal.ankle += foot.place + Vec3::Y * self.hover[leg.group];
            goal.clearance += foot.place.y;
            if let Some(swing) = swing.filter(|_| leg.foot != leg.lower) {
                // It rolls off its toes, which keep their lift, and levels out before it lands.
                let trail = TOES_TRAIL
                    * sin(PI * swing.progress).powi(2)
                    * (1.0 - swing.progress)
                    * 2.0
                    * (context.figure.leg / context.figure.stature()).min(1.0);
                let forward = context.root.rotation * Vec3::Z;
                let toes = (leg.furthest(context.binding, pose.frames, forward) - leg.ankle(pose.frames))
                    .dot(forward);
                goal.ankle.y += toes * sin(trail);
                goal.rotation = turn_of(context.root.rotation * Vec3::X * trail) * goal.rotation;
            }
            goal.rotation = about_y(foot.yaw) * goal.rotation;
        }
    }
}
