//! What a character that has come to rest lies among, so that it wakes when that changes.

use super::{Scratch, State};
use crate::collision::survey::{Kind, Survey};
use crate::event::ThingId;
use crate::math::Velocity;
use crate::solver::general::{CALM_SPEED, Memory, WAKING_DISTANCE};
use crate::solver::{Impulse, Push};
use crate::world::World;
use glam::Vec3;
use rapier3d::parry::math::Pose;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Bed {
    obstacles: Vec<(ThingId, Pose)>,
    /// The company that it touches.
    touched: Vec<(ThingId, Pose)>,
    /// What it last did to each loose body, and how that was moving.
    loads: Vec<(Push, Velocity)>,
    gravity: Vec3,
}

/// Whether nothing around a character of this size moves enough to keep it awake.
pub(super) fn is_calm(survey: &Survey, size: f32) -> bool {
    !survey.any_moves && survey.near_company().all(|it| it.speed < CALM_SPEED * size.sqrt())
}

impl Bed {
    pub fn new(body_count: usize) -> Self {
        Self {
            obstacles: Vec::with_capacity(body_count),
            touched: Vec::with_capacity(2 * body_count),
            loads: Vec::with_capacity(body_count / 2),
            gravity: Vec3::ZERO,
        }
    }

    pub fn note(&mut self, survey: &Survey, gravity: Vec3, memory: &Memory) {
        self.gravity = gravity;
        self.obstacles.clear();
        self.obstacles.extend(survey.obstacles.iter().map(|it| (it.thing.id, it.thing.pose)));
        let touched =
            survey.company.iter().filter(|it| memory.touches.iter().any(|touch| touch.other == it.thing.id));
        self.touched.clear();
        self.touched.extend(touched.map(|it| (it.thing.id, it.thing.pose)));
        self.loads.clear();
        for company in &survey.company {
            let Kind::Loose(loose) = company.kind else { continue };
            let push = memory
                .pushes
                .iter()
                .find(|push| push.body == loose.body && push.impulse != Impulse::default());
            self.loads.extend(push.map(|push| (*push, company.thing.velocity)));
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.obstacles.iter_mut().chain(&mut self.touched).for_each(|(_, pose)| pose.translation += by);
        self.loads.iter_mut().for_each(|(push, _)| push.center += by);
    }

    pub fn has_same_obstacles(&self, survey: &Survey, gravity: Vec3) -> bool {
        let now = survey.obstacles.iter().map(|it| (it.thing.id, it.thing.pose));
        self.gravity == gravity && now.eq(self.obstacles.iter().copied())
    }

    pub fn has_same_company(&self, survey: &Survey, size: f32) -> bool {
        let stays = |(id, then): &(ThingId, Pose)| {
            let is_there = |pose: &Pose| pose.translation.distance(then.translation) < WAKING_DISTANCE * size;
            survey.company.iter().any(|it| it.thing.id == *id && is_there(&it.thing.pose))
        };
        is_calm(survey, size) && self.touched.iter().all(stays)
    }

    /// Goes on bearing the loose bodies. The same impulse on every step would let its rounding build up in them.
    pub fn bear(&self, survey: &Survey, pushes: &mut Vec<Push>) {
        pushes.clear();
        for company in &survey.company {
            let Kind::Loose(loose) = company.kind else { continue };
            let Some((push, then)) = self.loads.iter().find(|(push, _)| push.body == loose.body) else {
                continue;
            };
            let Velocity { linear, angular } = *then - company.thing.velocity;
            let impulse =
                push.impulse + Impulse { linear: loose.mass * linear, angular: loose.inertia * angular };
            pushes.push(Push { impulse, blow: 0.0, ..*push });
        }
    }
}

impl State {
    /// Whether it has come to rest, and all around it is as it was then.
    pub(super) fn rests_in(&mut self, world: &impl World, scratch: &mut Scratch) -> bool {
        let conditions = world.conditions();
        if !self.was_general || !self.general.as_ref().is_some_and(|it| it.is_resting) {
            return false;
        }
        if conditions.is_unchanged {
            return true;
        }
        self.look_around(world, Vec3::ZERO, scratch);
        let (survey, size) = (&scratch.survey, self.binding.size);
        self.general.as_deref_mut().is_some_and(|it| {
            it.bed.bear(survey, &mut it.memory.pushes);
            it.bed.has_same_obstacles(survey, conditions.gravity) && it.bed.has_same_company(survey, size)
        })
    }
}
