//! The steps that the character's own solver takes.

use super::{Engine, Move, Scratch, State, Touch};
use crate::Detail;
use crate::collision::pairs::are_within;
use crate::constants::{SOLO_RETRY_SECONDS, TOUCHING_GAP};
use crate::math::{Rigid, Velocity};
use crate::solver::solo::Task;

impl State {
    /// Chooses who takes the step.
    pub(super) fn solve(&mut self, engine: &mut impl Engine, movement: Move, scratch: &mut Scratch) {
        if self.values_changed {
            let mut solo = std::mem::take(&mut self.solo);
            solo.tune(&self.drives());
            self.solo = solo;
        }
        self.is_lost = false;
        self.note_disturbance(movement, engine.is_solving());
        if self.may_fall(&scratch.survey) {
            self.solo.wait -= self.seconds;
            if self.solo.wait <= 0.0 || !engine.is_solving() {
                return self.fall(engine, movement, scratch);
            }
        } else if self.follow(engine, movement, scratch) {
            return;
        }
        engine.drive(self, movement, scratch);
        self.is_falling = false;
    }

    /// Solves a firmly held character's step, unless something calls for the engine. Returns whether it did.
    fn follow(&mut self, engine: &mut impl Engine, movement: Move, scratch: &mut Scratch) -> bool {
        let mut solo = std::mem::take(&mut self.solo);
        let is_exact = self.detail == Detail::Full;
        let is_kicked = is_exact && self.is_kicked();
        let is_able = solo.is_able
            && self.grounding.strength == 1.0
            && !(scratch.survey.in_company || is_kicked || self.balancer.is_some())
            && !self.binding.tuning.0.solver.always_full;
        solo.wait = if is_able { solo.wait - self.seconds } else { SOLO_RETRY_SECONDS };
        if solo.wait > 0.0 || is_exact && self.mixer.reactions.is_running() {
            self.solo = solo;
            return false;
        }

        let Scratch { starts, sleeves, solving, .. } = scratch;
        self.close_joints(movement, starts);
        let drives = self.drives();
        drives.launch(starts, &self.kicks);
        let task =
            Task { drives, limits: &self.limits, planes: &self.planes, gravity: self.gravity, is_exact };
        solo.has_history &= !engine.is_solving() && movement == Move::None;
        let were_passing = |pair| match engine.is_solving() && movement != Move::Restart {
            true => engine.is_waived(pair),
            false => are_within(&self.binding, pair, |body| starts[body].0, 0.0),
        };
        let is_apart = |ends: &[(Rigid, Velocity)]| {
            !is_exact || sleeves.stay_apart(&self.binding, &self.targets.end, ends, were_passing)
        };
        let is_solved = solo.step(&task, starts, solving, is_apart);
        self.solo = solo;
        if !is_solved {
            self.solo.wait = SOLO_RETRY_SECONDS;
            return false;
        }
        self.is_falling = false;
        self.show_outcomes(engine, movement, starts);
        true
    }

    pub(super) fn show_outcomes(
        &mut self,
        engine: &mut impl Engine,
        movement: Move,
        starts: &[(Rigid, Velocity)],
    ) {
        if movement == Move::Restart {
            for (index, (frame, _)) in starts.iter().enumerate() {
                self.bodies[index].simulated = *frame;
                self.earlier[index] = self.bodies[index];
            }
        }
        engine.show(|body| starts[body].0, |body| self.solo.outcomes[body].frame, movement != Move::None);
    }

    /// Each body's frame and velocity as the step starts, with every joint where the keys have slid it.
    pub(super) fn close_joints(&self, movement: Move, starts: &mut [(Rigid, Velocity)]) {
        for (index, body) in self.binding.bodies.iter().enumerate() {
            let (mut frame, velocity) = match movement {
                Move::Restart => (self.targets.start[index], self.targets.motion[index].total()),
                Move::Teleport(by) => {
                    (self.bodies[index].simulated, self.velocities[index].turned(by.rotation))
                }
                Move::None => (self.bodies[index].simulated, self.velocities[index]),
            };
            if let Some(parent) = body.parent {
                frame.position = starts[parent].0.point(self.targets.end_joints[index].position);
            }
            starts[index] = (frame, velocity);
        }
    }

    /// The end of a step that `solve` took.
    pub(super) fn take_outcomes(&mut self) {
        for ((body, velocity), outcome) in
            self.bodies.iter_mut().zip(&mut self.velocities).zip(&self.solo.outcomes)
        {
            (body.simulated, *velocity) = (outcome.frame, outcome.velocity);
            (body.at_limit, body.saturated) = (outcome.at_limit, outcome.saturated);
        }
        if self.is_falling {
            return self.report_fall();
        }
        let gap = TOUCHING_GAP * self.binding.size;
        for index in 0..self.planes.len() {
            let plane = self.planes[index];
            let (bound, outcome) = (&self.binding.bodies[plane.body], &self.solo.outcomes[plane.body]);
            if bound.is_clear_of(&plane, &outcome.frame, gap) || self.mixer.values[plane.body].is_animated() {
                continue;
            }
            let point = bound.deepest_point(&outcome.frame, plane.normal);
            if plane.normal.dot(point) - plane.offset < gap && !self.touching.has(plane.body, plane.source) {
                self.report(Touch {
                    body: plane.body,
                    other: plane.source,
                    point,
                    normal: plane.normal,
                    impulse: if plane.is_ground { outcome.support } else { 0.0 },
                    is_ground: plane.is_ground,
                    restitution: None,
                });
            }
        }
    }
}
