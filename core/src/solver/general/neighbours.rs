//! Loose bodies and other characters.
//!
//! A character solves a copy of each loose body that is near along with itself, and tells the world what it did to
//! it. Two characters each solve their own side of a contact from how both began the step, so neither waits for the other.

use super::constants::*;
use super::contact_rows::{ContactRow, Law, least_speed};
use super::work::{Motion, Work};
use super::{Memory, Substep, Task};
use crate::buffers::Buffer;
use crate::collision::manifolds::Placed;
use crate::collision::probe::Source;
use crate::collision::reach::Reach;
use crate::collision::simple::Simple;
use crate::collision::survey::{Kind, shifted};
use crate::constants::STANDARD_GRAVITY;
use crate::math::{Velocity, renormalize, turn_of};
use crate::solver::tree::Node;
use crate::solver::{Impulse, Push};
use crate::tuning::channel::Channel;
use glam::{Mat3A, Vec3, Vec3A};

impl Work {
    /// Gives each loose body that is near a node, in the order of `memory.pushes`.
    pub(super) fn begin_neighbours(&mut self, task: &Task, memory: &mut Memory) {
        let (survey, count) = (task.environment.survey, task.starts.len());
        memory.pushes.clear();
        for neighbour in survey.near_neighbours() {
            let (Kind::Loose(loose), thing) = (neighbour.kind, &neighbour.thing) else { continue };
            if memory.pushes.iter().all(|push| push.body != loose.body) {
                memory.pushes.push(Push { body: loose.body, center: thing.center, ..Push::default() });
                self.frames.push(thing.carrier(0.0, task.environment.origin));
                self.motions.push(Motion { inertia: loose.inertia.into(), ..Motion::new(thing.velocity) });
            }
        }
        self.neighbour_nodes.refill(survey.neighbours.iter().map(|neighbour| match neighbour.kind {
            Kind::Loose(loose) => {
                Some(count + memory.pushes.iter().position(|push| push.body == loose.body)?)
            }
            _ => None,
        }));
        for nodes in [&mut self.free, &mut self.nodes] {
            nodes.resize(self.frames.len(), Node::default());
        }
    }

    /// Places the neighbours at a substep's start, and sets the loose bodies flying.
    pub(super) fn fly_neighbours(&mut self, task: &Task, Substep { from, seconds, .. }: Substep) {
        self.placed.clear();
        for (neighbour, &node) in task.environment.survey.neighbours.iter().zip(&self.neighbour_nodes) {
            let (thing, mut speed) = (&neighbour.thing, neighbour.speed);
            let mut carrier =
                (from > 0.0).then(|| thing.carrier(from * task.drives.seconds, task.environment.origin));
            if let (Some(node), Kind::Loose(loose)) = (node, neighbour.kind) {
                let (Motion { linear, angular, inertia, .. }, mass) =
                    (self.motions[node], Mat3A::from(loose.mass));
                let falling = linear + Vec3A::from(loose.acceleration) * seconds;
                self.free[node] = Node {
                    linear: mass,
                    mixed: Mat3A::ZERO,
                    angular: inertia,
                    force: mass * falling,
                    torque: inertia * angular,
                    joint: Mat3A::ZERO,
                    shift: linear,
                    turn: angular,
                    ..Node::default()
                };
                (carrier, speed) = (Some(self.frames[node]), speed.max(falling.length()));
            }
            let pose = carrier
                .map_or_else(|| shifted(&thing.pose, -task.environment.origin), |it| thing.pose_on(&it));
            let reach = match neighbour.kind {
                Kind::Loose(_) => Reach::any_way(speed * seconds),
                _ => {
                    let linear = Vec3A::from(thing.velocity.linear);
                    Reach { way: linear * seconds, around: (speed - linear.length()).max(0.0) * seconds }
                }
            };
            let simple = Simple::of_thing(&thing.shape, &pose);
            let bounds =
                reach.of_extent(simple.extent().unwrap_or_else(|| thing.shape.compute_aabb(&pose).into()));
            self.placed.push(Placed { pose, simple, bounds, reach });
        }
        self.manifolds.note_neighbours(&self.placed);
    }

    /// Completes a row, if its contact is with a neighbour. It is one of `points` between the same two shapes.
    pub(super) fn meet_neighbour(&self, task: &Task, row: &mut ContactRow, points: usize, substep: Substep) {
        let Source::Neighbour(place) = row.at.source else { return };
        let (drives, at, neighbour) = (&task.drives, row.at, &task.environment.survey.neighbours[place]);
        let Some(body) = drives.binding.bodies.get(at.body) else { return };
        if let Some(node) = self.neighbour_nodes[place] {
            let (other, arm) = (&self.free[node], self.arm_on(node, row));
            (row.law, row.surface) = (Law::Paired(node), other.shift + other.turn.cross(arm));
            let closing = -row.velocity(&self.free).dot(at.normal);
            let restitution =
                drives.values[at.body][Channel::Restitution].max(neighbour.thing.material.restitution);
            let slowest = (LOOSE_BOUNCE_SPEED * drives.binding.size.sqrt()).max(-row.least);
            if closing > slowest && restitution > 0.0 {
                row.least = row.least.max(restitution * closing);
            }
        } else if let (Kind::Simulated { mass, whole }, false) = (neighbour.kind, body.passenger) {
            let (frame, velocity) = &task.starts[at.body];
            let own = Vec3A::from(velocity.at(Vec3::from(at.arm) - frame.rotation * body.center));
            // What lies below is most likely borne by something, and gives way less than its own mass would.
            let upness = at.normal.dot(task.environment.up.into());
            let mass = mass * (1.0 + BORNE_MASS * upness.max(0.0));
            // The share of their meeting that this side makes up for.
            let share = if drives.values[at.body].is_animated() { 0.5 } else { mass / (mass + body.mass) };
            let (theirs, surface) = (row.surface, own.lerp(row.surface, share));
            let gap = at.gap - (surface - theirs).dot(at.normal).min(0.0) * substep.from * drives.seconds;
            let seconds = if gap > 0.0 { substep.seconds } else { drives.seconds };
            let least = least_speed(gap, drives.binding.size, seconds);
            let by_stacking = |[beside, stacked]: [f32; 2]| beside + (stacked - beside) * upness * upness;
            let weight = by_stacking(NEIGHBOUR_WEIGHT)
                * whole.min(drives.binding.total_mass())
                * (substep.to - substep.from);
            row.least = if least > 0.0 { least * by_stacking(NEIGHBOUR_SEPARATION) } else { least * share };
            (row.law, row.surface, row.weight) = (Law::Shared, surface, weight / points as f32);
        }
    }

    /// From a loose body's centre to a row's point.
    pub(super) fn arm_on(&self, node: usize, row: &ContactRow) -> Vec3A {
        Vec3A::from(self.frames[row.at.body].position - self.frames[node].position) + row.at.arm
            - row.at.normal * row.at.gap
    }

    /// Ends the step: finds how much of each push went into its body's motion, and not through it or against its weight.
    pub(super) fn measure_blows(&self, task: &Task, memory: &mut Memory) {
        for (neighbour, node) in task.environment.survey.neighbours.iter().zip(&self.neighbour_nodes) {
            let (Kind::Loose(loose), Some(node)) = (neighbour.kind, *node) else { continue };
            let (push, Motion { linear, angular, .. }) =
                (&mut memory.pushes[node - task.starts.len()], self.motions[node]);
            let work = |change: Velocity| {
                push.impulse.linear.dot(change.linear) + push.impulse.angular.dot(change.angular)
            };
            let freely = Velocity {
                linear: loose.mass.inverse() * push.impulse.linear,
                angular: loose.inertia.inverse() * push.impulse.angular,
            };
            let truly =
                Velocity { linear: linear.into(), angular: angular.into() } - neighbour.thing.velocity;
            push.blow = if work(freely) > 0.0 { (work(truly) / work(freely)).clamp(0.0, 1.0) } else { 0.0 };
        }
        // Nothing else bears a body that hangs from a grip.
        for (neighbour, node) in task.environment.survey.neighbours.iter().zip(&self.neighbour_nodes) {
            if let Some(node) =
                node.filter(|_| task.grips.iter().any(|grip| grip.thing == Some(neighbour.thing.id)))
            {
                memory.pushes[node - task.starts.len()].blow = 1.0;
            }
        }
    }

    /// Adds up what the loose bodies were given, and moves them.
    pub(super) fn keep_loose(&mut self, task: &Task, memory: &mut Memory, substep: Substep) {
        let count = task.starts.len();
        for row in &self.contacts {
            if let Law::Paired(node) = row.law
                && !task.drives.binding.bodies[row.at.body].passenger
            {
                let push = &mut memory.pushes[node - count];
                push.impulse = push.impulse + impulse_at(self.arm_on(node, row), -row.impulse());
            }
        }
        for (node, push) in (count..).zip(&mut memory.pushes) {
            // An engine's contacts are as firm as the bodies are heavy, and would let a light one be stamped into the floor.
            let rows = self.contacts.iter().filter(|row| row.at.body == node);
            let on_the_level = rows.filter(|row| matches!(row.at.source, Source::Obstacle(_)));
            let impulses = on_the_level.map(|row| impulse_at(row.at.arm, row.impulse()));
            let borne = impulses.fold(Impulse::default(), |sum, impulse| sum + impulse);
            let most = MOST_PASSED_ON * self.free[node].linear.x_axis.x * STANDARD_GRAVITY * substep.seconds;
            if borne.linear.length() > most && push.impulse != Impulse::default() {
                push.impulse = push.impulse + borne * (1.0 - most / borne.linear.length());
            }
        }
        let bodies = self.frames.iter_mut().zip(&mut self.motions).zip(&self.nodes);
        for ((frame, motion), node) in bodies.skip(count) {
            (motion.linear, motion.angular) = (node.shift, node.turn);
            frame.position += Vec3::from(node.shift * substep.seconds);
            frame.rotation = renormalize(turn_of(node.turn * substep.seconds) * frame.rotation);
        }
    }
}

fn impulse_at(arm: Vec3A, linear: Vec3A) -> Impulse {
    Impulse { linear: linear.into(), angular: arm.cross(linear).into() }
}
