//! One step of the director: from mode to mode, and what each does.

use super::{Answer, Conduct, Mode, Situation};
use crate::behaviours::context::Context;
use crate::behaviours::falling::Fall;
use crate::behaviours::pose::Pose;
use crate::behaviours::recoil::Posture;
use crate::behaviours::stagger::Move;
use crate::tuning::reaction::Outcome;
use glam::Vec3;

impl Conduct {
    pub(super) fn run(
        &mut self,
        situation: &Situation,
        mut context: Context,
        pose: &mut Pose,
        answer: &mut Answer,
    ) {
        let (before, is_first) =
            (std::mem::discriminant(&self.mode), !self.was_running || situation.is_fresh);
        // In its clip and unhit, nothing reads the keyed feet before `stand` finds them.
        if self.demand.is_some() || !matches!(self.mode, Mode::Clip) {
            self.feet.aim(pose, &context.root);
        }
        if let Some(demand) = self.demand.take() {
            self.luck =
                self.luck.wrapping_add(u32::from(self.death.is_none() && matches!(self.mode, Mode::Clip)));
            context.luck = self.luck;
            let has_other_business = situation.balancing.is_some()
                || situation.holds_on(&context)
                    && demand.outcome != Outcome::KnockDown
                    && demand.death.is_none();
            self.take_up(&context, pose, demand, has_other_business, answer);
        }
        self.follow_fate(situation, &context, answer);
        self.push(situation, &context, answer.kicks);

        let mut posture = Posture::default();
        if let Mode::Fall(fall) = self.mode {
            self.lie(fall, situation, &context, pose, answer);
        }
        if let Mode::Rise(rise) = self.mode {
            self.rise(rise, &mut context, pose, answer);
        }
        if let Mode::Stagger(stagger) = self.mode {
            self.stagger(stagger, &mut context, pose, &mut posture, answer);
        }
        self.settle_height(situation, &mut context, pose);
        let is_held = if matches!(self.mode, Mode::Fall(_) | Mode::Rise(_)) {
            Some(self.death.is_some())
        } else {
            self.death.map(|_| true)
        };
        self.wound.take_if(|wound| !wound.advance(&context, is_held, &mut posture));
        let mut has_arms = false;
        if situation.balancing.is_none() && !matches!(self.mode, Mode::Fall(_)) {
            has_arms = self.stand(situation, &context, pose, posture, is_first);
        } else {
            self.switch.apply(pose.joints, context.seconds);
            pose.place();
        }
        if let Some(wound) = &mut self.wound {
            wound.clutch(&context, pose);
        }
        answer.has_switched = before != std::mem::discriminant(&self.mode);
        self.drive(&context, has_arms, answer.directed);
        let is_calm = self.recoil.is_at_rest() && self.feet.is_at_rest() && self.blows.are_over();
        self.was_running = !(is_calm && matches!(self.mode, Mode::Clip))
            || (self.wound.is_some()
                || self.death.is_some()
                || self.overlay.is_some()
                || self.ground.is_some())
            || (self.grip > 0.0 || self.switch.is_running() || self.displaced != Move::default())
            || (situation.is_uneven || situation.heaviness > 0.0 || self.blows.reeling > 0.0);
    }

    /// Deaths, trips, and the falls of a character that balances.
    fn follow_fate(&mut self, situation: &Situation, context: &Context, answer: &mut Answer) {
        let is_falling = matches!(self.mode, Mode::Fall(_));
        match situation.balancing {
            Some(true) if !is_falling => self.mode = Mode::Fall(Fall::new(context.velocity())),
            Some(false) => self.mode = Mode::Clip,
            _ => {}
        }
        if std::mem::take(&mut self.is_stopped) && !is_falling {
            self.fall(context, context.velocity(), answer);
        }
        let Some(death) = &mut self.death else { return };
        death.age += context.seconds;
        let death = *death;
        if !(is_falling || death.stands() && matches!(self.mode, Mode::Stagger(_))) {
            self.fall(context, death.way, answer);
            self.toppling = Vec3::Y.cross(death.way) * 1.9 / context.figure.pace;
        }
        answer.collapse = (death.progress() >= 1.0).then_some(death.reaction);
    }
}
