//! The solve: the quick way if that will do, and otherwise the general one.

use super::resting::{General, is_calm};
use super::{Move, Scratch, State, Status};
use crate::Detail;
use crate::collision::manifolds::Environment;
use crate::collision::pairs::are_within;
use crate::collision::survey::Survey;
use crate::math::{Rigid, Velocity};
use crate::solver::general::{self, DRIVEN_SUBSTEPS};
use crate::solver::{Push, Touch, following, is_valid};

impl State {
    /// Moves the bodies and reports what they touch. Returns whether all are at places that can be worked with.
    pub(super) fn solve(&mut self, movement: Move, scratch: &mut Scratch) -> bool {
        if self.values_changed {
            let mut following = std::mem::take(&mut self.following);
            following.tune(&self.drives());
            self.following = following;
        }
        self.note_disturbance(movement);
        self.close_joints(movement, &mut scratch.starts);
        self.drives().launch(&mut scratch.starts, &self.kicks);
        if self.was_kicked {
            self.kicks.fill(Velocity::default());
        }
        scratch.outcomes.resize(self.bodies.len(), Default::default());
        let is_followed = self.follow(movement, scratch);
        let has_moved = is_followed || self.solve_in_general(movement, scratch);
        (self.following.has_history, self.was_general) = (is_followed, !is_followed);
        if !has_moved {
            self.velocities.fill(Velocity::default());
        } else if scratch.outcomes.iter().all(|outcome| is_valid(&outcome.frame)) {
            self.take_outcomes(movement, scratch);
        } else {
            return false;
        }
        self.report_touches(&scratch.outcomes, &scratch.general.touches);
        true
    }

    /// What the last step did to loose bodies.
    pub fn pushes(&self) -> &[Push] {
        let general = self.general.as_deref().filter(|_| self.was_general && self.status != Status::OnKeys);
        general.map_or(&[], |it| &it.memory.pushes)
    }

    /// Whether it is falling or lying, with nothing that holds it up or balances it.
    pub(super) fn is_let_go(&self) -> bool {
        (!self.pinned || self.mixer.released.goal == 1.0) && self.balancer.is_none()
    }

    /// Whether a behaviour has it falling, lying or getting up.
    pub(super) fn has_fallen(&self) -> bool {
        self.director.as_ref().is_some_and(|it| it.is_down_or_rising())
    }

    /// Ends its rest if anything but gravity and contacts acts on it.
    fn note_disturbance(&mut self, movement: Move) {
        let Some(mut general) = self.general.take() else { return };
        if movement != Move::None
            || self.values_changed
            || self.was_kicked
            || !self.grips.is_empty()
            || !self.is_at_ease()
        {
            general.memory.rest.disturb();
        }
        (self.grip, self.general) = (general.memory.rest.grip(), Some(general));
    }

    /// Each body's frame and velocity as the step starts, with every joint where the keys have slid it.
    fn close_joints(&self, movement: Move, starts: &mut [(Rigid, Velocity)]) {
        for (index, (body, state)) in self.binding.bodies.iter().zip(&self.bodies).enumerate() {
            let (mut frame, velocity) = match movement {
                Move::Restart => (self.targets.start[index], self.restart_velocity(index)),
                Move::Teleport(by) => (state.simulated, self.velocities[index].turned(by.rotation)),
                Move::None => (state.simulated, self.velocities[index]),
            };
            if let Some(parent) = body.parent.filter(|_| !state.cut) {
                frame.position = starts[parent].0.point(self.targets.end_joints[index].position);
            }
            starts[index] = (frame, velocity);
        }
    }

    pub fn restart_velocity(&self, body: usize) -> Velocity {
        if self.pinned || self.resumed { self.targets.motion[body].total() } else { Velocity::default() }
    }

    /// Takes the step the quick way, unless something rules that out. Returns whether it did.
    fn follow(&mut self, movement: Move, scratch: &mut Scratch) -> bool {
        let Scratch { starts, survey, capsules, following: work, outcomes, .. } = scratch;
        let earlier = self.general.as_deref().filter(|_| self.was_general && movement != Move::Restart);
        let is_pressed = earlier.is_some_and(|it| it.memory.is_pressed);
        let is_alone = !survey.has_neighbour && !is_pressed && self.grips.is_empty();
        if !(self.following.is_able && self.grounding.strength == 1.0 && is_alone && !self.is_let_go()) {
            return false;
        }
        let (mut following, is_exact) = (std::mem::take(&mut self.following), self.detail == Detail::Full);
        let (drives, limits, planes) = (self.drives(), self.limits(), &self.planes);
        let task = following::Task { drives, limits, planes, is_exact };
        following.has_history &= movement == Move::None;
        let were_passing = |pair| match earlier {
            Some(earlier) => earlier.memory.passing.contains(&pair),
            None => are_within(&self.binding, pair, |body| starts[body].0, 0.0),
        };
        let is_apart = |ends: &[(Rigid, Velocity)]| {
            !is_exact || capsules.stay_apart(&self.binding, &self.targets.end, ends, were_passing)
        };
        let is_solved = following.step(&task, starts, work, outcomes, is_apart);
        self.following = following;
        is_solved
    }

    /// Returns whether it moved anything, which it does not at rest.
    fn solve_in_general(&mut self, movement: Move, scratch: &mut Scratch) -> bool {
        let Scratch { starts, efforts, survey, capsules, general: work, outcomes, .. } = scratch;
        let mut general = self.general.take().unwrap_or_else(|| {
            self.reserve_contacts();
            Box::default()
        });
        let binding = &*self.binding;
        if !self.was_general || movement == Move::Restart {
            general.memory.begin(starts.len());
            if binding.allows_keyed_overlaps() {
                general.memory.passing.extend(capsules.pairs_within(binding, |body| starts[body].0, 0.0));
            }
        }
        self.update_rest(&mut general, survey, &work.touches);
        if !general.is_resting {
            let (is_let_go, origin) = (self.is_let_go(), starts[0].0.position);
            let (seconds, planes, up) = (self.seconds, &self.planes, self.up);
            let task = general::Task {
                drives: self.drives(),
                limits: self.limits(),
                environment: Environment { binding, survey, planes, origin, up, seconds, left: seconds },
                starts,
                efforts,
                grips: &self.grips,
                is_cut: &|body| self.bodies[body].cut,
                is_let_go,
                least_substeps: if is_let_go || self.detail != Detail::Full { 1 } else { DRIVEN_SUBSTEPS },
            };
            general.memory.step(&task, work, outcomes);
        }
        !self.general.insert(general).is_resting
    }

    fn update_rest(
        &self,
        General { memory, is_resting, place }: &mut General,
        survey: &Survey,
        touches: &[Touch],
    ) {
        let size = self.binding.size;
        if *is_resting && !place.has_same_obstacles(survey, self.gravity) {
            memory.rest.disturb();
        } else if *is_resting && !place.has_same_neighbours(survey, size) {
            memory.rest.stir();
        }
        let was_resting = std::mem::replace(is_resting, memory.rest.is_still() && is_calm(survey, size));
        if *is_resting {
            if !was_resting {
                place.note(survey, self.gravity, touches, &memory.pushes);
            }
            place.bear(survey, &mut memory.pushes);
        }
    }

    fn take_outcomes(&mut self, movement: Move, Scratch { starts, outcomes, .. }: &Scratch) {
        for (index, (body, outcome)) in self.bodies.iter_mut().zip(outcomes).enumerate() {
            if movement == Move::Restart {
                body.simulated = starts[index].0;
                self.earlier[index] = *body;
            }
            (body.simulated, self.velocities[index]) = (outcome.frame, outcome.velocity);
            (body.at_limit, body.saturated) = (outcome.at_limit, outcome.saturated);
        }
    }
}
