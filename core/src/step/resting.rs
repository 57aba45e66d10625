//! What a character that has come to rest lies among, so that it wakes when that changes.

use crate::buffers::Buffer;
use crate::collision::survey::{Kind, Survey};
use crate::event::ThingId;
use crate::math::Velocity;
use crate::solver::general::{CALM_SPEED, Memory, WAKING_DISTANCE};
use crate::solver::{Impulse, Push, Touch};
use glam::Vec3;
use rapier3d::parry::math::Pose;
use serde::{Deserialize, Serialize};

/// What the general solver's steps leave for each other.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct General {
    pub memory: Memory,
    /// Whether the last step moved nothing.
    pub is_resting: bool,
    pub place: RestingPlace,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct RestingPlace {
    obstacles: Vec<(ThingId, Pose)>,
    /// The neighbours that it touches.
    touched: Vec<(ThingId, Pose)>,
    /// What it last did to each loose body, and how that was moving.
    loads: Vec<(Push, Velocity)>,
    gravity: Vec3,
}

/// Whether nothing around a character of this size moves enough to keep it awake.
pub(super) fn is_calm(survey: &Survey, size: f32) -> bool {
    !survey.any_moves && survey.near_neighbours().all(|it| it.speed < CALM_SPEED * size.sqrt())
}

impl RestingPlace {
    pub fn note(&mut self, survey: &Survey, gravity: Vec3, touches: &[Touch], pushes: &[Push]) {
        self.gravity = gravity;
        self.obstacles.refill(survey.obstacles.iter().map(|it| (it.thing.id, it.thing.pose)));
        let is_touched = |id: ThingId| touches.iter().any(|touch| touch.other == id);
        let touched = survey.neighbours.iter().filter(|it| is_touched(it.thing.id));
        self.touched.refill(touched.map(|it| (it.thing.id, it.thing.pose)));
        self.loads.clear();
        for neighbour in &survey.neighbours {
            let Kind::Loose(loose) = neighbour.kind else { continue };
            let mut pushes = pushes.iter().filter(|push| push.impulse != Impulse::default());
            let push = pushes.find(|push| push.body == loose.body);
            self.loads.extend(push.map(|push| (*push, neighbour.thing.velocity)));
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

    pub fn has_same_neighbours(&self, survey: &Survey, size: f32) -> bool {
        let stays = |(id, then): &(ThingId, Pose)| {
            let is_there = |pose: &Pose| pose.translation.distance(then.translation) < WAKING_DISTANCE * size;
            survey.neighbours.iter().any(|it| it.thing.id == *id && is_there(&it.thing.pose))
        };
        is_calm(survey, size) && self.touched.iter().all(stays)
    }

    /// Goes on bearing the loose bodies. The same impulse on every step would let its rounding build up in them.
    pub fn bear(&self, survey: &Survey, pushes: &mut Vec<Push>) {
        pushes.clear();
        for neighbour in &survey.neighbours {
            let Kind::Loose(loose) = neighbour.kind else { continue };
            let Some((push, then)) = self.loads.iter().find(|(push, _)| push.body == loose.body) else {
                continue;
            };
            let Velocity { linear, angular } = *then - neighbour.thing.velocity;
            let impulse =
                push.impulse + Impulse { linear: loose.mass * linear, angular: loose.inertia * angular };
            pushes.push(Push { impulse, blow: 0.0, ..*push });
        }
    }
}
