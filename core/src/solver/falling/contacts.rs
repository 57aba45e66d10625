//! Contacts with obstacles, and their friction.

use super::constants::*;
use super::work::Work;
use super::{Falling, Task};
use crate::collision::manifolds::ContactPoint;
use crate::constants::GROUND_COSINE;
use crate::event::ObstacleId;
use crate::math::rotate;
use crate::solver::tree::{Node, crossing, diagonal, outer};
use crate::tuning::channel::Channel;
use glam::{Vec3, Vec3A};

/// How a body pressed on an obstacle in one step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Contact {
    pub body: usize,
    pub other: ObstacleId,
    /// In the world.
    pub point: Vec3,
    /// Toward the body.
    pub normal: Vec3,
    /// N·s.
    pub impulse: f32,
    /// The obstacle's.
    pub restitution: f32,
}

/// A point that bore a load in the last substep.
#[derive(Debug, Clone, Copy)]
pub(super) struct Remembered {
    pub body: usize,
    /// In the body's frame.
    point: Vec3A,
    normal: Vec3A,
    /// Newtons.
    pub force: Vec3A,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
    pub at: ContactPoint,
    /// m/s: the least speed along the normal.
    least: f32,
    /// Kilograms.
    weight: f32,
    friction: f32,
    /// N·s, along the normal and across it.
    pub pressure: f32,
    grip: Vec3A,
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
    fn velocity(&self, nodes: &[Node]) -> Vec3A {
        let node = &nodes[self.at.body];
        node.shift + node.turn.cross(self.at.arm)
    }

    /// Takes its state from the last solution, and with `learns` its impulses too. Returns the speed
    /// that it lacks, in m/s.
    pub fn judge(&mut self, nodes: &[Node], learns: bool) -> f32 {
        let velocity = self.velocity(nodes);
        let leaving = velocity.dot(self.at.normal);
        let sliding = velocity - self.at.normal * leaving;
        let wanted = |pressure: f32| pressure + self.weight * (self.least - leaving);
        let before = if learns && self.pressure > 0.0 { self.pressure } else { f32::MAX };
        if learns && self.is_active {
            self.pressure = wanted(self.pressure).max(0.0);
            let grip = (self.grip - sliding * self.weight) * self.sticking;
            self.grip = grip.clamp_length_max(self.friction * self.pressure);
            self.is_active = self.pressure > 0.0;
        } else {
            self.is_active = self.pressure > 0.0 || leaving < self.least;
        }
        let (cap, pull) =
            (self.friction * self.pressure.min(before), (self.grip - sliding * self.weight).length());
        self.sticking = if pull > cap { cap / pull } else { f32::from(cap > 0.0) };
        if self.is_active { (self.least - leaving).abs() } else { 0.0 }
    }

    pub fn add_to(&self, nodes: &mut [Node]) {
        if !self.is_active {
            return;
        }
        let ContactPoint { body, arm, normal, .. } = self.at;
        let (node, across, lever) = (&mut nodes[body], self.weight * self.sticking, crossing(arm));
        let firmness = diagonal(across) + outer(normal * (self.weight - across), normal);
        let push = normal * (self.pressure + self.weight * self.least) + self.grip * self.sticking;
        let levered = firmness * lever;
        node.linear += firmness;
        node.mixed -= levered;
        node.angular -= lever * levered;
        node.force += push;
        node.torque += arm.cross(push);
    }
}

impl Work {
    pub(super) fn find_contacts(&mut self, task: &Task, memory: &Falling, seconds: f32) {
        let (binding, values) = (task.drives.binding, task.drives.values);
        self.manifolds.find(&task.terrain, &self.frames, &self.margins, &mut self.points);
        self.contacts.clear();
        let mut earlier = &memory.contacts[..];
        for points in self.points.chunk_by(|a, b| a.body == b.body) {
            let (body, first) = (points[0].body, self.contacts.len());
            // Many firm points on one body would pull against each other, and overstate its friction.
            let weight = self.weights[body].contact * (FIRM_POINTS / points.len() as f32).min(1.0);
            self.contacts.extend(points.iter().map(|&at| Row {
                at,
                least: least_speed(at.gap, binding.size, seconds),
                weight,
                friction: values[body][Channel::Friction] * at.material.friction,
                pressure: 0.0,
                grip: Vec3A::ZERO,
                is_active: false,
                sticking: 0.0,
            }));
            earlier = &earlier[earlier.partition_point(|it| it.body < body)..];
            // Each load goes to the nearest point that can bear it.
            for Remembered { point, normal, force, .. } in earlier.iter().take_while(|it| it.body == body) {
                let arm = rotate(self.frames[body].rotation, *point);
                let rows = self.contacts[first..].iter_mut();
                let able = rows.filter(|row| {
                    row.at.normal.dot(*normal) > GROUND_COSINE && row.at.gap < CONTACT_MARGIN * binding.size
                });
                let away = |row: &Row| row.at.arm.distance_squared(arm);
                if let Some(row) = able.min_by(|a, b| away(a).total_cmp(&away(b))) {
                    let along = force.dot(row.at.normal);
                    row.pressure += along.max(0.0) * seconds;
                    row.grip += (*force - row.at.normal * along) * seconds;
                }
            }
        }
    }

    pub(super) fn keep_contacts(&self, task: &Task, memory: &mut Falling, seconds: f32) {
        memory.contacts.clear();
        for Row { at, pressure, grip, .. } in self.contacts.iter().filter(|row| row.pressure > 0.0) {
            let frame = &self.frames[at.body];
            // A landing's force, given again, would throw the body back up.
            let force = ((at.normal * *pressure + *grip) / seconds)
                .clamp_length_max(self.weights[at.body].contact * REMEMBERED_LOAD);
            let point = rotate(frame.rotation.conjugate(), at.arm);
            memory.contacts.push(Remembered { body: at.body, point, normal: at.normal, force });

            let contact = Contact {
                body: at.body,
                other: at.other,
                point: task.terrain.origin + (frame.position + Vec3::from(at.arm - at.normal * at.gap)),
                normal: at.normal.into(),
                impulse: *pressure,
                restitution: at.material.restitution,
            };
            match memory.touches.iter_mut().find(|it| it.body == at.body && it.other == at.other) {
                Some(known) if known.impulse < *pressure => {
                    *known = Contact { impulse: known.impulse + pressure, ..contact }
                }
                Some(known) => known.impulse += pressure,
                None => memory.touches.push(contact),
            }
        }
    }
}
