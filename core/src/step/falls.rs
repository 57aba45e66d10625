//! The steps of a character that nothing holds.

use super::{Engine, Move, Scratch, State, Touch, is_sound};
use crate::collision::manifolds::Terrain;
use crate::collision::survey::Survey;
use crate::constants::GROUND_COSINE;
use crate::event::ObstacleId;
use crate::math::Velocity;
use crate::solver::falling::{Falling, Task};
use crate::tuning::body_values::BodyValues;
use crate::tuning::file::SelfCollision;
use glam::Vec3;
use rapier3d::parry::math::Pose;

/// A fall, from step to step.
#[derive(Debug, Clone, Default)]
pub(super) struct Fall {
    solver: Falling,
    /// What it lies among, and under which gravity.
    obstacles: Vec<(ObstacleId, Pose)>,
    gravity: Vec3,
    /// Whether the last step moved nothing.
    is_resting: bool,
}

impl Fall {
    fn is_among(&self, survey: &Survey, gravity: Vec3) -> bool {
        let now = survey.obstacles.iter().map(|obstacle| (obstacle.id, obstacle.pose));
        self.gravity == gravity
            && !survey.in_company
            && !survey.any_moves
            && now.eq(self.obstacles.iter().copied())
    }
}

impl State {
    /// Whether it is falling or lying in a way that its own solver can take.
    pub(super) fn may_fall(&self, survey: &Survey) -> bool {
        let solver = &self.binding.tuning.0.solver;
        let asks_for_engine =
            solver.always_full || solver.rope || solver.projection || solver.reduced_coordinates;
        let is_let_go = !self.held || self.mixer.released.goal == 1.0;
        let is_alone = !survey.in_company && !survey.any_moves;
        let is_whole =
            !self.mixer.severed.contains(&true) && !self.mixer.values.iter().any(BodyValues::is_animated);
        is_let_go && is_alone && is_whole && self.balancer.is_none() && !asks_for_engine
    }

    /// The pairs of bodies that a fall lets through each other, if the last step was one.
    pub fn passing(&self) -> Option<&[[usize; 2]]> {
        self.fall.as_deref().filter(|_| self.is_falling).map(|fall| &fall.solver.passing[..])
    }

    pub(super) fn is_resting(&self) -> bool {
        self.is_falling && self.fall.as_ref().is_some_and(|fall| fall.is_resting)
    }

    /// Whether all around it is as it was when it came to rest.
    pub(super) fn rests_among(&self, survey: &Survey, gravity: Vec3) -> bool {
        self.fall.as_ref().is_some_and(|fall| fall.is_among(survey, gravity))
    }

    /// Ends its rest if anything but gravity and contacts acts on it. `by_engine` says who took the last step.
    pub(super) fn note_disturbance(&mut self, movement: Move, by_engine: bool) {
        let Some(mut fall) = self.fall.take() else { return };
        if movement != Move::None || self.values_changed || self.is_kicked() || !self.is_at_ease() {
            fall.solver.rest.disturb();
        } else if by_engine {
            let bodies = self.binding.bodies.iter().zip(&self.velocities).filter(|(body, _)| !body.passenger);
            let speeds = bodies
                .map(|(body, velocity)| velocity.linear.length() + velocity.angular.length() * body.reach);
            fall.solver.rest.keep_settled(speeds.fold(0.0, f32::max), self.binding.size, self.seconds);
        }
        (self.grip, self.fall) = (fall.solver.rest.grip(), Some(fall));
    }

    pub(super) fn fall(&mut self, engine: &mut impl Engine, movement: Move, scratch: &mut Scratch) {
        let Scratch { starts, survey, sleeves, falling, .. } = scratch;
        let mut fall = self.fall.take().unwrap_or_else(|| {
            self.reserve_contacts();
            Box::new(Fall { obstacles: Vec::with_capacity(self.bodies.len()), ..Fall::default() })
        });
        self.close_joints(movement, starts);
        if movement == Move::Restart && !self.held && !self.resumed {
            starts.iter_mut().for_each(|(_, velocity)| *velocity = Velocity::default());
        }
        let (binding, was_driven) = (&*self.binding, !self.is_falling);
        if was_driven || movement == Move::Restart {
            let may_pass = binding.tuning.0.solver.self_collision == SelfCollision::UnlessKeyed;
            sleeves.place(binding, |body| starts[body].0);
            let passes = |&pair: &_| match engine.is_solving() && movement != Move::Restart {
                true => engine.is_waived(pair),
                false => may_pass && sleeves.are_within(binding, pair, |body| starts[body].0, 0.0),
            };
            fall.solver.begin(starts.len(), binding.colliding_pairs().filter(passes));
        }
        if fall.is_resting && !fall.is_among(survey, self.gravity) && !was_driven {
            fall.solver.rest.disturb();
        }
        fall.is_resting = fall.solver.rest.is_still();
        let mut outcomes = std::mem::take(&mut self.solo.outcomes);
        if fall.is_resting {
            outcomes.iter_mut().for_each(|outcome| outcome.velocity = Velocity::default());
            fall.gravity = self.gravity;
            fall.obstacles.clear();
            fall.obstacles.extend(survey.obstacles.iter().map(|obstacle| (obstacle.id, obstacle.pose)));
        } else {
            let drives = self.drives();
            drives.launch(starts, &self.kicks);
            let shape_of = |id| engine.shape(id);
            let (obstacles, origin) = (&survey.obstacles, starts[0].0.position);
            let terrain = Terrain {
                binding,
                obstacles,
                shape_of: &shape_of,
                planes: &self.planes,
                origin,
                up: self.up,
            };
            fall.solver.step(&Task { drives, limits: &self.limits, terrain }, starts, falling, &mut outcomes);
        }
        self.is_lost = !outcomes.iter().all(|it| is_sound(&it.frame));
        (self.fall, self.solo.outcomes, self.solo.has_history, self.is_falling) =
            (Some(fall), outcomes, false, true);
        if !self.is_lost {
            self.show_outcomes(engine, movement, starts);
        }
    }

    /// The end of a step that `fall` took.
    pub(super) fn report_fall(&mut self) {
        let Some(fall) = self.fall.take() else { return };
        for touch in &fall.solver.touches {
            self.report(Touch {
                body: touch.body,
                other: touch.other,
                point: touch.point,
                normal: touch.normal,
                impulse: touch.impulse,
                is_ground: touch.normal.dot(self.up) > GROUND_COSINE,
                restitution: Some(touch.restitution).filter(|_| !fall.is_resting),
            });
        }
        if !fall.is_resting {
            self.bounce();
        }
        self.fall = Some(fall);
    }
}
