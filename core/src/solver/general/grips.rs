//! Grips in a substep. One on something firm enters the tree's solve, and one on a loose body is rows between two nodes.

use super::constants::*;
use super::contact_rows::{PairRow, Role};
use super::joint_rows::Pull;
use super::work::{GripRow, Work};
use super::{Memory, Substep, Task};
use crate::collision::probe::{ContactPoint, Source};
use crate::math::{Rigid, Velocity, turn_of};
use crate::solver::command::Spring;
use crate::solver::grip::{Anchor, Gripping};
use glam::{Vec3, Vec3A};

impl Task<'_> {
    /// Whether a contact is between the two ends of a grip, which would fight it.
    pub(super) fn is_gripped(&self, point: &ContactPoint) -> bool {
        let Source::Neighbour(place) = point.source else { return false };
        let id = self.environment.survey.neighbours[place].thing.id;
        self.grips.iter().any(|grip| grip.body == point.body && grip.thing == Some(id))
    }
}

impl Work {
    pub(super) fn tune_grips(&mut self, task: &Task, memory: &Memory, substep: Substep) {
        let (seconds, binding, environment) = (substep.seconds, task.drives.binding, &task.environment);
        self.grips.clear();
        for (index, (grip, learnt)) in task.grips.iter().zip(&memory.grips).enumerate() {
            let (frame, weights) = (&self.frames[grip.body], self.weights[grip.body]);
            let (arm, since) = (frame.rotation * grip.point, substep.from * task.drives.seconds);
            let strongest = (GRIP_RESERVE * grip.breaks_at)
                .min(binding.total_mass() * ANCHOR_ACCELERATION * binding.size);
            let (cap, [force, torque]) =
                (strongest * seconds, learnt.load.map(|it| Vec3A::from(it) * seconds));
            let back = |error: Vec3, most: f32| (error * (ANCHOR_CLOSING / seconds)).clamp_length_max(most);
            let closing = |goal: &Rigid| Velocity {
                linear: back(goal.position - frame.position - arm, ANCHOR_SPEED * binding.size),
                angular: back(grip.turn_to(frame.rotation, goal.rotation), GRIP_SPIN),
            };
            let mut row =
                GripRow { grip: index, body: grip.body, arm: arm.into(), pulls: Default::default() };
            match grip.anchor {
                Anchor::Firm => {
                    let Velocity { linear, angular } = grip.velocity * since;
                    let goal = Rigid::new(
                        grip.goal.position - environment.origin + linear,
                        turn_of(angular) * grip.goal.rotation,
                    );
                    let wanted = grip.velocity + closing(&goal);
                    row.pulls[0] = Pull::grip(force, weights.contact, cap).toward(wanted.linear.into());
                    if grip.is_rigid {
                        let firmness = weights.limit.min(FIRMEST_LIMIT * weights.own.min_element());
                        row.pulls[1] =
                            Pull::grip(torque, firmness, cap * binding.size).toward(wanted.angular.into());
                    }
                }
                Anchor::Shared(mass) => {
                    let damping = SHARED_GRIP * mass / task.drives.seconds;
                    let spring = Spring { damping, max_force: strongest, ..Spring::default() };
                    row.pulls[0] = Pull::new(&spring, Vec3A::ZERO, grip.velocity.linear.into(), 0.0, seconds);
                    row.pulls[0].push += force;
                }
                Anchor::Loose => {
                    let place =
                        environment.survey.neighbours.iter().position(|it| Some(it.thing.id) == grip.thing);
                    if let Some((place, node)) =
                        place.and_then(|place| Some((place, self.neighbour_nodes[place]?)))
                    {
                        let pose = self.placed[place].pose;
                        let mut goal = Rigid::new(pose.translation, pose.rotation) * grip.place;
                        let other_arm = goal.position - self.frames[node].position;
                        goal.position -= grip.slack;
                        let ends = [(grip.body, arm), (node, other_arm)];
                        self.hold_loose((index, grip), ends, closing(&goal), [force, torque], cap);
                    }
                    continue;
                }
            }
            self.grips.push(row);
        }
    }

    fn hold_loose(
        &mut self,
        (index, grip): (usize, &Gripping),
        ends: [(usize, Vec3); 2],
        wanted: Velocity,
        learnt: [Vec3A; 2],
        cap: f32,
    ) {
        let [(body, arm), (node, other_arm)] = ends.map(|(node, arm)| (node, Vec3A::from(arm)));
        let row = |pushes, least, pressure| PairRow {
            role: Role::Grip(index, cap),
            pair: [body, node],
            pushes,
            is_felt: [true; 2],
            least,
            weight: self.weights[body].contact,
            pressure,
            yielding: None,
        };
        let along = Vec3A::AXES.map(|axis| {
            row(
                [(axis, arm.cross(axis)), (-axis, axis.cross(other_arm))],
                axis.dot(wanted.linear.into()),
                axis.dot(learnt[0]),
            )
        });
        let about = Vec3A::AXES.map(|axis| {
            row(
                [(Vec3A::ZERO, axis), (Vec3A::ZERO, -axis)],
                axis.dot(wanted.angular.into()),
                axis.dot(learnt[1]),
            )
        });
        self.pairs.extend(along.into_iter().chain(about.into_iter().filter(|_| grip.is_rigid)));
    }

    /// Remembers what each grip bore, and passes that on to a loose body.
    pub(super) fn keep_grips(&self, task: &Task, memory: &mut Memory, seconds: f32) {
        for (index, grip) in memory.grips.iter_mut().enumerate() {
            let mut given = [Vec3A::ZERO; 2];
            for row in self.grips.iter().filter(|row| row.grip == index) {
                given = row.impulses(&self.nodes);
            }
            for row in self.pairs.iter().filter(|row| matches!(row.role, Role::Grip(it, _) if it == index)) {
                let [(force, torque), (other_force, other_torque)] = row.pushes;
                given[0] += force * row.pressure;
                given[1] += torque * row.pressure * f32::from(force == Vec3A::ZERO);
                let push = &mut memory.pushes[row.pair[1] - task.starts.len()];
                push.impulse = push.impulse
                    + Velocity { linear: other_force.into(), angular: other_torque.into() } * row.pressure;
            }
            grip.impulse += Vec3::from(given[0]);
            if !matches!(grip.anchor, Anchor::Shared(_)) {
                // A jerk's force, given again, would throw the body back.
                let most = self.weights[grip.body].contact * REMEMBERED_LOAD;
                grip.load = given.map(|impulse| (impulse / seconds).clamp_length_max(most).into());
            }
        }
    }
}
