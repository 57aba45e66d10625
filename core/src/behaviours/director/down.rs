//! From a fall, through lying and getting up, back to its feet.

use super::{Answer, Conduct, Mode, Situation};
use crate::Event;
use crate::behaviours::context::Context;
use crate::behaviours::falling::Fall;
use crate::behaviours::gait::{wrapped, yaw_of};
use crate::behaviours::pose::Pose;
use crate::behaviours::rising::Rise;
use crate::behaviours::spring::{between, closing};
use crate::behaviours::stagger::Stagger;
use crate::math::Rigid;
use glam::{Quat, Vec3};

/// Half-lives, in seconds: from where it lies into a get-up, and from the end of that into the clip.
const INTO_RISE: f32 = 0.3;
const OUT_OF_RISE: f32 = 0.16;
/// Seconds for which it lies still before anything else, and between looks for room to get up.
const LEAST_STILL: f32 = 0.2;
/// m/s: a clip whose feet are faster is on the move, and has no stance to step into.
const RESTLESS: f32 = 0.3;

impl Conduct {
    pub(super) fn fall(&mut self, context: &Context, way: Vec3, answer: &mut Answer) {
        (self.mode, self.anchor) = (Mode::Fall(Fall::new(way)), context.root.position);
        (self.recoil, self.overlay, self.ground, self.toppling) = Default::default();
        self.feet.reset();
        self.switch.stop();
        self.take_lying_pose(context);
        answer.events.push(Event::Fell);
    }

    /// Takes the simulated pose for the last two that it gave.
    fn take_lying_pose(&mut self, context: &Context) {
        for pose in &mut self.switch.history {
            for ((joint, bound), (frame, _)) in
                pose.iter_mut().zip(&context.binding.bodies).zip(context.bodies)
            {
                *joint = bound.parent.map_or(*frame, |parent| context.bodies[parent].0.seeing(frame));
            }
        }
    }

    /// Keeps the displaced root at the anchor, which makes for `goal`.
    fn moor(&mut self, game: &Rigid, goal: Vec3, context: &Context) {
        self.anchor += (goal - self.anchor) * closing(8.0, context.paced());
        self.displaced.shift = self.anchor - game.position;
    }

    pub(super) fn lie(
        &mut self,
        mut fall: Fall,
        situation: &Situation,
        context: &Context,
        pose: &mut Pose,
        answer: &mut Answer,
    ) {
        let settings = &context.settings.getting_up;
        let wait = if self.is_told_up { 0.0 } else { settings.down_s / context.figure.pace };
        let looks = |still: f32| ((still - wait) / LEAST_STILL).floor();
        let is_due = looks(fall.still) >= 1.0 && looks(fall.still) != looks(fall.still - context.paced());
        let may_rise =
            (settings.on || self.is_told_up) && self.death.is_none() && situation.balancing.is_none();
        let has_legs = context.figure.legs.iter().all(|leg| !context.severed[leg.foot]);
        if let Some(rise) = (may_rise && has_legs && is_due).then(|| Rise::choose(context, pose)).flatten() {
            (self.mode, self.is_told_up) = (Mode::Rise(rise), false);
            self.take_lying_pose(context);
            return self.switch.start(INTO_RISE * context.figure.pace);
        }
        let state = (situation.touches, self.death.map(|death| death.progress()));
        fall.advance(context, pose, &self.switch.history[1], state, answer.kicks);
        self.mode = Mode::Fall(fall);
        let hips = context.center(0);
        let ground = context.terrain.ground(hips, 0.0, 1.5 * context.figure.standing);
        let height = ground.map_or(self.anchor.y.min(hips.y), |face| face.point.y);
        if situation.balancing.is_none() {
            self.moor(&situation.root, hips.with_y(height), context);
        }
    }

    pub(super) fn rise(
        &mut self,
        mut rise: Rise,
        context: &mut Context,
        pose: &mut Pose,
        answer: &mut Answer,
    ) {
        let (keyed, root) = (pose.joints[0], context.root);
        let game = Rigid::new(root.position - self.displaced.shift, Quat::IDENTITY);
        let foot = self.feet.goals.first().map_or(Vec3::ZERO, |goal| root.inverse().point(goal.ankle));
        let speed = (foot.distance(self.restless.0) / context.seconds).max(context.root_velocity.length());
        self.restless = (foot, self.restless.1 + (speed - self.restless.1) * closing(5.0, context.seconds));
        let Some(footing) = rise.advance(context, pose) else { return self.hand_back(context, pose, answer) };
        // The root makes for where the clip's own hips would be over these, facing the same way.
        let (hips, progress) = (pose.joints[0], rise.progress(context));
        let facing = yaw_of(rise.place.rotation)
            + yaw_of(rise.place.rotation.conjugate() * hips.rotation) * between(0.6, 0.9, progress);
        let turn = wrapped(facing - yaw_of(root.rotation));
        self.displaced.turn = wrapped(self.displaced.turn + turn * closing(5.0, context.paced()));
        let ground = context.terrain.ground(footing.position, context.step_up(), context.step_up());
        let under = ground.map_or(footing.position, |face| face.point);
        self.moor(&game, under - (keyed.position - root.position).with_y(0.0), context);
        // It ends at the root's height, whatever slope it lay on.
        rise.place.position.y += (self.anchor.y - footing.position.y)
            * closing(12.0 * between(0.4, 0.8, progress), context.paced());
        self.mode = Mode::Rise(rise);
        (context.root, self.ground) = (footing, Some(footing.position.y));
        context.root_velocity = Vec3::ZERO;
    }

    /// From the end of a get-up to the clip. The feet stay where they are, and step into its stance.
    fn hand_back(&mut self, context: &Context, pose: &mut Pose, answer: &mut Answer) {
        let (mut lags, mut counts) = ([Vec3::ZERO; 2], [0.0_f32; 2]);
        // The root is about to take the height that the get-up had.
        let raised = self.ground.map_or(0.0, |height| height - context.root.position.y);
        context.binding.to_world(&self.switch.history[1], pose.frames);
        for (leg, goal) in context.figure.legs.iter().zip(&self.feet.goals) {
            lags[leg.group] += leg.ankle(pose.frames) - goal.ankle - Vec3::Y * raised;
            counts[leg.group] += 1.0;
        }
        pose.place();
        self.mode = Mode::Stagger(Stagger::standing_at(
            context,
            Some([0, 1].map(|it| lags[it] / counts[it].max(1.0)))
                .filter(|_| self.restless.1 < RESTLESS * context.figure.pace),
        ));
        self.feet.has_new_root = true;
        self.switch.start(OUT_OF_RISE * context.figure.pace);
        answer.events.push(Event::GotUp);
    }
}
