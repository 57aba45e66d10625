//! Contacts with what is around the character, and their friction.

use super::constants::*;
use super::work::Work;
use super::{Memory, Substep, Task};
use crate::collision::manifolds::{ContactPoint, Source, Terrain};
use crate::collision::survey::{Kind, Thing};
use crate::constants::GROUND_COSINE;
use crate::event::ThingId;
use crate::math::rotate;
use crate::solver::Touch;
use crate::solver::tree::{Node, crossing, diagonal, outer};
use crate::tuning::channel::Channel;
use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// A point that bore a load in the last substep.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Remembered {
    pub body: usize,
    /// The company that it was on. Obstacles are all one, because a body slides from one piece of a level to the next.
    company: Option<ThingId>,
    /// In the body's frame.
    point: Vec3A,
    normal: Vec3A,
    /// Newtons.
    pub force: Vec3A,
}

/// How a contact finds its impulse.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Law {
    /// It learns whatever impulse keeps the body out.
    Firm,
    /// It is a spring, so that two characters who each solve their own side of it feel the same force.
    Shared,
    /// It is solved as a pair with the loose body that has this node.
    Paired(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
    pub at: ContactPoint,
    pub law: Law,
    /// The velocity that the point is measured against.
    pub surface: Vec3A,
    /// m/s: the least speed along the normal.
    pub least: f32,
    /// Kilograms.
    pub weight: f32,
    pub friction: f32,
    /// N·s, along the normal and across it.
    pub pressure: f32,
    pub grip: Vec3A,
    /// Whether the keys slide the body over the ground here.
    is_keyed: bool,
    /// In this pass: whether it pushes, and the share of its weight that friction has.
    is_active: bool,
    sticking: f32,
}

/// The least speed at which a gap must open. A slight overlap is allowed, so that a resting contact stays one.
pub(super) fn least_speed(gap: f32, size: f32, seconds: f32) -> f32 {
    let room = gap + CONTACT_SLOP * size;
    if room > 0.0 { -room / seconds } else { (-room * OVERLAP_UNDONE / seconds).min(OVERLAP_SPEED * size) }
}

impl Row {
    pub fn velocity(&self, nodes: &[Node]) -> Vec3A {
        let node = &nodes[self.at.body];
        node.shift + node.turn.cross(self.at.arm) - self.surface
    }

    /// Takes its state from the last solution, and with `learns` its impulses too. Returns the speed
    /// that it lacks, in m/s.
    pub fn judge(&mut self, nodes: &[Node], learns: bool) -> f32 {
        if matches!(self.law, Law::Paired(_)) {
            return 0.0;
        }
        let velocity = self.velocity(nodes);
        let leaving = velocity.dot(self.at.normal);
        let sliding = velocity - self.at.normal * leaving;
        let wanted = |pressure: f32| pressure + self.weight * (self.least - leaving);
        let before = if learns && self.pressure > 0.0 { self.pressure } else { f32::MAX };
        if learns && self.is_active {
            self.pressure = wanted(self.learnt()).max(0.0);
            let grip = (self.grip - sliding * self.weight) * self.sticking;
            self.grip = grip.clamp_length_max(self.friction * self.pressure);
            self.is_active = self.pressure > 0.0;
        } else {
            self.is_active = self.pressure > 0.0 || leaving < self.least;
        }
        let (cap, pull) =
            (self.friction * self.pressure.min(before), (self.grip - sliding * self.weight).length());
        self.sticking = if pull > cap { cap / pull } else { f32::from(cap > 0.0) };
        if self.is_active && self.law == Law::Firm { (self.least - leaving).abs() } else { 0.0 }
    }

    fn learnt(&self) -> f32 {
        if self.law == Law::Firm { self.pressure } else { 0.0 }
    }

    pub fn add_to(&self, nodes: &mut [Node]) {
        if !self.is_active {
            return;
        }
        let ContactPoint { body, arm, normal, .. } = self.at;
        let (node, across, lever) = (&mut nodes[body], self.weight * self.sticking, crossing(arm));
        let firmness = diagonal(across) + outer(normal * (self.weight - across), normal);
        let push = normal * (self.learnt() + self.weight * self.least)
            + self.grip * self.sticking
            + firmness * self.surface;
        let levered = firmness * lever;
        node.linear += firmness;
        node.mixed -= levered;
        node.angular -= lever * levered;
        node.force += push;
        node.torque += arm.cross(push);
    }
}

impl Terrain<'_> {
    pub(super) fn thing(&self, source: Source) -> &Thing {
        match source {
            Source::Obstacle(place) => &self.survey.obstacles[place].thing,
            Source::Company(place) => &self.survey.company[place].thing,
        }
    }

    fn company_id(&self, source: Source) -> Option<ThingId> {
        matches!(source, Source::Company(_)).then(|| self.thing(source).id)
    }
}

impl Work {
    pub(super) fn find_contacts(&mut self, task: &Task, memory: &Memory, substep: Substep) {
        let (drives, seconds) = (&task.drives, substep.seconds);
        let terrain = Terrain { seconds, left: (1.0 - substep.from) * drives.seconds, ..task.terrain };
        self.find_points(task, &terrain);
        self.contacts.clear();
        let (mut earlier, points) = (&memory.contacts[..], std::mem::take(&mut self.points));
        for points in points.chunk_by(|a, b| a.body == b.body) {
            let (body, first) = (points[0].body, self.contacts.len());
            // Many firm points on one body would pull against each other, and overstate its friction.
            let weight = self.contact_weight(body) * (FIRM_POINTS / points.len() as f32).min(1.0);
            let friction = drives.values.get(body).map_or(1.0, |values| values[Channel::Friction]);
            let is_keyed =
                !task.is_let_go && terrain.planes.iter().any(|it| it.body == body && drives.is_keyed_on(it));
            for of_one in points.chunk_by(|a, b| a.source == b.source) {
                let (source, thing) = (of_one[0].source, terrain.thing(of_one[0].source));
                let is_ground = |at: &ContactPoint| {
                    matches!(source, Source::Obstacle(_)) && at.normal.dot(terrain.up.into()) > GROUND_COSINE
                };
                for &at in of_one {
                    let mut row = Row {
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
                    if let Source::Company(place) = source {
                        self.meet_company(task, &mut row, place, of_one.len(), substep);
                    }
                    self.contacts.push(row);
                }
            }
            earlier = &earlier[earlier.partition_point(|it| it.body < body)..];
            for load in earlier.iter().take_while(|it| it.body == body) {
                self.recall(&terrain, load, first);
            }
        }
        self.points = points;
    }

    fn find_points(&mut self, task: &Task, terrain: &Terrain) {
        let Self { manifolds, frames, points, placed, .. } = self;
        points.clear();
        for (body, (values, &margin)) in task.drives.values.iter().zip(&self.margins).enumerate() {
            if !values.is_animated() {
                manifolds.meet_obstacles(terrain, (frames, body), margin, points);
            }
            if terrain.survey.in_company {
                let first = points.len();
                manifolds.meet_company(terrain, placed, (frames, body), margin, points);
                let is_unyielding = |point: &mut ContactPoint| matches!(point.source, Source::Company(it) if matches!(terrain.survey.company[it].kind, Kind::Animated));
                points
                    .extract_if(first.., |point| values.is_animated() && is_unyielding(point))
                    .for_each(drop);
            }
        }
        let widest = self.margins.iter().copied().fold(0.0, f32::max);
        for node in task.starts.len()..frames.len() {
            for own in (0..placed.len()).filter(|&place| self.company_nodes[place] == Some(node)) {
                manifolds.meet_supports(
                    terrain,
                    (placed, own),
                    (frames, node),
                    widest + placed[own].travel,
                    points,
                );
            }
        }
    }

    /// A loose body may have to bear the whole character.
    fn contact_weight(&self, body: usize) -> f32 {
        self.weights.get(body).unwrap_or(&self.weights[0]).contact
    }

    /// The velocity of what a point touches, as that was surveyed.
    fn surface(&self, task: &Task, at: &ContactPoint, substep: Substep) -> Vec3A {
        let (thing, is_obstacle) = (task.terrain.thing(at.source), matches!(at.source, Source::Obstacle(_)));
        if !thing.moves() {
            return Vec3A::ZERO;
        }
        let since = (substep.from - f32::from(is_obstacle)) * task.drives.seconds;
        let center = thing.carrier(since, task.terrain.origin).position;
        let arm = self.frames[at.body].position + Vec3::from(at.arm) - center;
        (thing.velocity.linear + thing.velocity.angular.cross(arm)).into()
    }

    /// Gives a load to the nearest of the rows from `first` on that can bear it.
    fn recall(&mut self, terrain: &Terrain, load: &Remembered, first: usize) {
        let arm = rotate(self.frames[load.body].rotation, load.point);
        let able = self.contacts[first..].iter_mut().filter(|row| {
            row.at.normal.dot(load.normal) > GROUND_COSINE
                && row.at.gap < CONTACT_MARGIN * terrain.binding.size
                && terrain.company_id(row.at.source) == load.company
        });
        let away = |row: &Row| row.at.arm.distance_squared(arm);
        if let Some(row) = able.min_by(|a, b| away(a).total_cmp(&away(b))) {
            let along = load.force.dot(row.at.normal);
            row.pressure += along.max(0.0) * terrain.seconds;
            row.grip += (load.force - row.at.normal * along) * terrain.seconds;
        }
    }

    pub(super) fn keep_contacts(&self, task: &Task, memory: &mut Memory, seconds: f32) {
        memory.contacts.clear();
        memory.is_pressed = !memory.pressing.is_empty();
        for Row { at, pressure, grip, is_keyed, .. } in self.contacts.iter().filter(|row| row.pressure > 0.0)
        {
            let (frame, thing, company) =
                (&self.frames[at.body], task.terrain.thing(at.source), task.terrain.company_id(at.source));
            // A landing's force, given again, would throw the body back up.
            let force = ((at.normal * *pressure + *grip) / seconds)
                .clamp_length_max(self.contact_weight(at.body) * REMEMBERED_LOAD);
            let point = rotate(frame.rotation.conjugate(), at.arm);
            memory.contacts.push(Remembered { body: at.body, company, point, normal: at.normal, force });
            if at.body >= task.starts.len() {
                continue;
            }
            memory.is_pressed |= !is_keyed;
            let touch = Touch {
                body: at.body,
                other: thing.id,
                point: task.terrain.origin + (frame.position + Vec3::from(at.arm - at.normal * at.gap)),
                normal: at.normal.into(),
                impulse: *pressure,
                restitution: (company.is_none() && !thing.moves()).then_some(thing.material.restitution),
            };
            match memory.touches.iter_mut().find(|it| it.body == at.body && it.other == thing.id) {
                Some(known) if known.impulse < *pressure => {
                    *known = Touch { impulse: known.impulse + pressure, ..touch }
                }
                Some(known) => known.impulse += pressure,
                None => memory.touches.push(touch),
            }
        }
    }
}
