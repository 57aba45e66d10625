//! Contacts with what is around the character, and their friction.

use super::constants::*;
use super::contact_rows::{ContactRow, Law, least_speed};
use super::work::Work;
use super::{Memory, Substep, Task};
use crate::buffers::Buffer;
use crate::collision::manifolds::Environment;
use crate::collision::probe::{ContactPoint, Source};
use crate::collision::survey::{Kind, Thing};
use crate::constants::GROUND_COSINE;
use crate::event::ThingId;
use crate::math::rotate;
use crate::solver::Touch;
use crate::tuning::channel::Channel;
use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// A point that bore a load in the last substep.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Remembered {
    body: u32,
    /// The neighbour that it was on. Obstacles are all one, because a body slides from one piece of a level to the next.
    neighbour: Option<ThingId>,
    /// In the body's frame.
    point: Vec3,
    normal: Vec3,
    /// Newtons.
    pub force: Vec3,
}

impl Remembered {
    pub fn body(&self) -> usize {
        self.body as usize
    }
}

impl Environment<'_> {
    pub(super) fn thing(&self, source: Source) -> &Thing {
        match source {
            Source::Obstacle(place) => &self.survey.obstacles[place].thing,
            Source::Neighbour(place) => &self.survey.neighbours[place].thing,
        }
    }

    fn neighbour_id(&self, source: Source) -> Option<ThingId> {
        matches!(source, Source::Neighbour(_)).then(|| self.thing(source).id)
    }
}

impl Work {
    pub(super) fn find_contacts(&mut self, task: &Task, memory: &Memory, substep: Substep) {
        let (drives, seconds) = (&task.drives, substep.seconds);
        let environment =
            Environment { seconds, left: (1.0 - substep.from) * drives.seconds, ..task.environment };
        self.find_points(task, &environment);
        self.contacts.clear();
        let (mut earlier, points) = (&memory.contacts[..], std::mem::take(&mut self.points));
        for points in points.chunk_by(|a, b| a.body == b.body) {
            let (body, first) = (points[0].body, self.contacts.len());
            // Many firm points on one body would pull against each other, and overstate its friction.
            let weight = self.contact_weight(body) * (FIRM_POINTS / points.len() as f32).min(1.0);
            let friction = drives.values.get(body).map_or(1.0, |values| values[Channel::Friction]);
            let is_keyed = !task.is_let_go
                && environment.planes.iter().any(|it| it.body == body && drives.is_keyed_on(it));
            for of_one in points.chunk_by(|a, b| a.source == b.source) {
                let (source, thing) = (of_one[0].source, environment.thing(of_one[0].source));
                let is_ground = |at: &ContactPoint| {
                    matches!(source, Source::Obstacle(_))
                        && at.normal.dot(environment.up.into()) > GROUND_COSINE
                };
                for &at in of_one {
                    let mut row = ContactRow {
                        at,
                        law: Law::Firm,
                        surface: self.surface(task, &at, substep),
                        least: least_speed(at.gap, drives.binding.size, seconds),
                        weight,
                        friction: if is_keyed { 0.0 } else { friction * thing.material.friction },
                        pressure: 0.0,
                        grip: Vec3A::ZERO,
                        is_keyed: is_keyed && is_ground(&at),
                        is_active: false,
                        sticking: 0.0,
                    };
                    self.meet_neighbour(task, &mut row, of_one.len(), substep);
                    self.contacts.push(row);
                }
            }
            earlier = &earlier[earlier.partition_point(|it| it.body() < body)..];
            for load in earlier.iter().take_while(|it| it.body() == body) {
                self.recall(&environment, load, first);
            }
        }
        self.points = points;
    }

    fn find_points(&mut self, task: &Task, environment: &Environment) {
        let Self { manifolds, frames, points, placed, .. } = self;
        points.clear();
        for (body, (values, &reach)) in task.drives.values.iter().zip(&self.reaches).enumerate() {
            if !values.is_animated() {
                manifolds.meet_obstacles(environment, (frames, body), reach, points);
            }
            if environment.survey.has_neighbour {
                let first = points.len();
                manifolds.meet_neighbours(environment, placed, (frames, body), reach, points);
                // Two animated bodies pass through each other.
                let is_unyielding = |point: &mut ContactPoint| match point.source {
                    Source::Neighbour(it) => matches!(environment.survey.neighbours[it].kind, Kind::Animated),
                    Source::Obstacle(_) => false,
                };
                points
                    .extract_if(first.., |it| {
                        values.is_animated() && is_unyielding(it) || task.is_gripped(it)
                    })
                    .for_each(drop);
            }
        }

        for node in task.starts.len()..frames.len() {
            for own in (0..placed.len()).filter(|&place| self.neighbour_nodes[place] == Some(node)) {
                let widest = self.reaches.iter().map(|it| it.furthest()).fold(0.0, f32::max);
                let reach = placed[own].reach.grown(widest);
                manifolds.meet_supports(environment, (placed, own), (frames, node), reach, points);
            }
        }
    }

    /// A loose body may have to bear the whole character.
    fn contact_weight(&self, body: usize) -> f32 {
        self.weights.get(body).unwrap_or(&self.weights[0]).contact
    }

    /// The velocity of what a point touches, as that was surveyed.
    fn surface(&self, task: &Task, at: &ContactPoint, substep: Substep) -> Vec3A {
        let (thing, is_obstacle) =
            (task.environment.thing(at.source), matches!(at.source, Source::Obstacle(_)));
        if !thing.moves() {
            return Vec3A::ZERO;
        }
        let since = (substep.from - f32::from(is_obstacle)) * task.drives.seconds;
        let center = thing.carrier(since, task.environment.origin).position;
        let arm = self.frames[at.body].position + Vec3::from(at.arm) - center;
        thing.velocity.at(arm).into()
    }

    /// Gives a load to the nearest of the rows from `first` on that can bear it.
    fn recall(&mut self, environment: &Environment, load: &Remembered, first: usize) {
        let [point, normal, force] = [load.point, load.normal, load.force].map(Vec3A::from);
        let arm = rotate(self.frames[load.body()].rotation, point);
        let able = self.contacts[first..].iter_mut().filter(|row| {
            row.at.normal.dot(normal) > GROUND_COSINE
                && row.at.gap < CONTACT_MARGIN * environment.binding.size
                && environment.neighbour_id(row.at.source) == load.neighbour
        });
        let away = |row: &ContactRow| row.at.arm.distance_squared(arm);
        if let Some(row) = able.min_by(|a, b| away(a).total_cmp(&away(b))) {
            let along = force.dot(row.at.normal);
            row.pressure += along.max(0.0) * environment.seconds;
            row.grip += (force - row.at.normal * along) * environment.seconds;
        }
    }

    pub(super) fn keep_contacts(&mut self, task: &Task, memory: &mut Memory, seconds: f32) {
        memory.contacts.clear();
        memory.is_pressed = !memory.pressing.is_empty();
        for row in self.contacts.iter().filter(|row| row.pressure > 0.0) {
            let ContactRow { at, pressure, is_keyed, .. } = row;
            let (frame, thing) = (&self.frames[at.body], task.environment.thing(at.source));
            let neighbour = task.environment.neighbour_id(at.source);
            // A landing's force, given again, would throw the body back up.
            let most = self.contact_weight(at.body) * REMEMBERED_LOAD;
            let force = (row.impulse() / seconds).clamp_length_max(most);
            let point = rotate(frame.rotation.conjugate(), at.arm);
            let [point, normal, force] = [point, at.normal, force].map(Vec3::from);
            memory.contacts.push_sparingly(Remembered {
                body: at.body as u32,
                neighbour,
                point,
                normal,
                force,
            });
            if at.body >= task.starts.len() {
                continue;
            }
            memory.is_pressed |= !is_keyed;
            let touch = Touch {
                body: at.body,
                other: thing.id,
                point: task.environment.origin + (frame.position + Vec3::from(at.arm - at.normal * at.gap)),
                normal: at.normal.into(),
                impulse: *pressure,
                restitution: (neighbour.is_none() && !thing.moves()).then_some(thing.material.restitution),
            };
            match self.touches.iter_mut().find(|it| it.body == at.body && it.other == thing.id) {
                Some(known) if known.impulse < *pressure => {
                    *known = Touch { impulse: known.impulse + pressure, ..touch }
                }
                Some(known) => known.impulse += pressure,
                None => self.touches.push(touch),
            }
        }
    }
}
