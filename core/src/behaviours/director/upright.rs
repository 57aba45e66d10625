//! A character on its feet: its stagger, its root, and all that is laid over its pose.

use super::{Answer, Conduct, Mode, Situation};
use crate::Event;
use crate::behaviours::context::Context;
use crate::behaviours::gait::{wrapped, yaw_of};
use crate::behaviours::pose::Pose;
use crate::behaviours::recoil::Posture;
use crate::behaviours::spring::{between, closing};
use crate::behaviours::stagger::{Move, Stagger, Verdict};
use crate::constants::FULL_PUSH_INFLUENCE;
use crate::math::atan2;
use crate::tuning::channel::Channel;
use glam::Vec3;

/// Legs a second and rad/s at which it walks back to a root that the game has left behind.
const RETURNING: [f32; 2] = [0.8, 2.2];
/// Legs a second at which the root goes up or down to the ground that it has come to.
const CLIMBING: f32 = 1.6;
/// Legs: a root that is nearer needs no walk.
const AT_THE_ROOT: f32 = 0.03;

impl Conduct {
    pub(super) fn stagger(
        &mut self,
        mut stagger: Stagger,
        context: &mut Context,
        pose: &mut Pose,
        posture: &mut Posture,
        answer: &mut Answer,
    ) {
        let walk = match self.death {
            Some(death) => death.reeling(context).map(|shift| Move { shift, turn: 0.0 }),
            None => self.way_back(context).filter(|_| stagger.is_returning),
        };
        stagger.is_returning &= walk.is_some();
        let (moved, verdict) = stagger.advance(context, pose, &self.feet, walk, answer.events);
        self.displaced =
            Move { shift: self.displaced.shift + moved.shift, turn: self.displaced.turn + moved.turn };
        Self::displace(moved, context, pose);
        stagger.carry(context, posture);
        self.death.iter().for_each(|death| death.slump(context, posture));
        let hips = pose.frames[0].position.with_y(context.root.position.y);
        let has_ground = context.terrain.ground(hips, context.step_up(), 2.0 * context.step_up()).is_some();
        self.mode = Mode::Stagger(stagger);
        // After a get-up, the clip would have its feet wherever the blend is.
        let is_blending = self.switch.is_running() && !stagger.is_hit && !stagger.is_coasting;
        if verdict == Verdict::Tripped || !has_ground && stagger.is_hit {
            self.is_stopped = true;
        } else if verdict == Verdict::Caught && self.death.is_none() && !is_blending {
            answer.events.extend(stagger.is_hit.then_some(Event::Recovered));
            self.mode = match self.way_back(context) {
                Some(_) => Mode::Stagger(Stagger::returning(context)),
                None => Mode::Clip,
            };
        }
    }

    /// The velocity and the rate of turn that lead to the game's root, unless it is there.
    fn way_back(&self, context: &Context) -> Option<Move> {
        let (figure, way) = (context.figure, -self.displaced.shift.with_y(0.0));
        let heading = yaw_of(context.root.rotation);
        // A clip that travels is only steered back. One that stands turns to face a long way.
        let is_far = way.length() > 1.2 * figure.leg && context.root_velocity.length() < 0.3 * figure.leg;
        let turn = wrapped(if is_far { atan2(way.x, way.z) - heading } else { -self.displaced.turn });
        let [speed, spin] = RETURNING.map(|it| it / figure.pace);
        let shift = (way * 2.0 / figure.pace)
            .clamp_length_max(speed * figure.leg * (1.0 - 0.7 * between(0.5, 1.5, turn.abs())));
        let is_there = way.length() < AT_THE_ROOT * figure.leg && turn.abs() < AT_THE_ROOT;
        (!is_there).then_some(Move { shift, turn: (turn * 5.0).clamp(-spin, spin) })
    }

    /// Keeps a staggering character on the ground that it has come to, and then hands its height back to the game.
    pub(super) fn settle_height(&mut self, situation: &Situation, context: &mut Context, pose: &mut Pose) {
        let (game, near) = (situation.root.position.y, 0.06 * context.figure.leg);
        let (height, mut has_left) = (self.ground.unwrap_or(context.root.position.y), self.ground.is_some());
        let goal = match self.mode {
            Mode::Fall(_) | Mode::Rise(_) => return,
            Mode::Stagger(_) => {
                let hips = pose.frames[0].position.with_y(height);
                let ground = context
                    .terrain
                    .ground(hips, context.step_up(), 2.0 * context.step_up())
                    .map(|it| it.point.y);
                has_left |= ground.is_some_and(|ground| (ground - game).abs() > near);
                ground.filter(|_| has_left).unwrap_or(game)
            }
            Mode::Clip => {
                // What is left is too little for a step.
                let kept = 1.0 - closing(3.0, context.paced());
                let Move { shift, turn } = self.displaced;
                let is_left = shift.with_y(0.0).length() > 0.005 * near || turn.abs() > 1e-3;
                let kept = if is_left { kept } else { 0.0 };
                self.displaced = Move { shift: (shift * kept).with_y(shift.y), turn: turn * kept };
                game
            }
        };
        let is_apart =
            has_left && (matches!(self.mode, Mode::Stagger(_)) || (height - game).abs() > 0.01 * near);
        // A switch would take a move in its first steps for a part of its jump.
        let most = CLIMBING * context.figure.leg * context.paced() * f32::from(!self.switch.is_starting());
        let climb = ((goal - height) * closing(9.0, context.paced())).clamp(-most, most);
        let height = if is_apart { height + climb } else { game };
        self.ground = is_apart.then_some(height);
        self.displaced.shift.y = height - game;
        if height != context.root.position.y {
            Self::displace(
                Move { shift: Vec3::Y * (height - context.root.position.y), turn: 0.0 },
                context,
                pose,
            );
        }
    }

    /// All that is done to a character that its pins hold up. Returns whether a stagger has its arms.
    pub(super) fn stand(
        &mut self,
        situation: &Situation,
        context: &Context,
        pose: &mut Pose,
        posture: Posture,
        is_first: bool,
    ) -> bool {
        let stagger = match self.mode {
            Mode::Stagger(stagger) if !stagger.is_coasting => Some(stagger),
            _ => None,
        };
        let was_switching = self.switch.is_running();
        // In a stagger the feet step to a new pose, and are not blended there.
        if stagger.is_some() {
            self.feet.aim(pose, &context.root);
        }
        self.switch.apply(pose.joints, context.seconds);
        if was_switching || matches!(self.mode, Mode::Rise(_)) {
            pose.place();
        }
        match &stagger {
            Some(stagger) => {
                self.feet.turn_with(pose);
                stagger.place_feet(context, pose, &mut self.feet);
            }
            None => self.feet.aim(pose, &context.root),
        }
        self.death.iter().for_each(|death| death.kneel(context, pose, &mut self.feet));
        let shown = |body: usize| {
            if self.grip > 0.0 {
                1.0
            } else {
                (situation.values[body][Channel::Influence] / FULL_PUSH_INFLUENCE).min(1.0)
            }
        };
        let follows_ground = (situation.is_uneven || !self.feet.is_at_rest())
            && (context.settings.feet.on || self.grip > 0.0)
            && !situation.holds_on(context);
        if !follows_ground {
            self.feet.leave_ground();
        } else {
            let own = if let Mode::Stagger(stagger) = self.mode { stagger.velocity } else { Vec3::ZERO };
            let context = &Context { root_velocity: context.root_velocity + own, ..*context };
            self.feet.follow_ground(
                context,
                pose,
                shown,
                !matches!(self.mode, Mode::Clip),
                situation.is_fresh,
                is_first,
            );
        }
        let heaviness = if situation.has_pinned_hands(context) { 0.0 } else { situation.heaviness };
        self.feet.bear(context, pose, heaviness, situation.is_fresh, is_first);
        self.overlay.take_if(|(row, age)| {
            *age += context.seconds;
            !pose.add_clip(context.binding.tuning.0.hits.get(*row).and_then(|it| it.clip.as_ref()), *age)
        });
        self.recoil.apply(context, &posture, pose);
        pose.place();
        if stagger.is_some() || !self.recoil.is_at_rest() || !self.feet.is_at_rest() {
            self.feet.reach(pose, context.paced(), situation.is_fresh);
        }
        let has_arms = stagger.is_some_and(|stagger| stagger.swing_arms(context, pose));
        if stagger.is_some() && self.wound.is_some() {
            pose.place();
        }
        has_arms
    }
}
