//! Where a substep's velocities take the bodies.

use super::constants::SETTLED_DAMPING;
use super::joint_rows::joint_spin;
use super::work::{Whole, Work};
use super::{Memory, Substep, Task};
use crate::math::{Rigid, Velocity, renormalize, rotate, turn_of};
use crate::solver::Outcome;
use crate::solver::tree::{self, Hold, diagonal, outer};
use glam::{Mat3A, Vec3, Vec3A};

impl Work {
    /// Moves the bodies by the last solution, and remembers its impulses.
    pub(super) fn advance(&mut self, task: &Task, memory: &mut Memory, substep: Substep) {
        let (seconds, count) = (substep.seconds, task.starts.len());
        self.keep_joints(task, memory, seconds);
        self.keep_pairs(memory, seconds);
        self.keep_grips(task, memory, seconds);
        self.keep_loose(task, memory, substep);
        self.keep_contacts(task, memory, seconds);
        for (index, (motion, node)) in self.motions.iter_mut().zip(&self.nodes).enumerate().take(count) {
            (motion.linear, motion.angular) = (node.shift + node.turn.cross(motion.center), node.turn);
            let turned = |body: usize| turn_of(self.nodes[body].turn * seconds) * self.frames[body].rotation;
            let parent = self.frames[node.parent].rotation;
            self.joints[index] = renormalize(match node.hold {
                Hold::Free => turned(index),
                // Its spin is that of its keys, which are measured in the world.
                _ if task.is_helped(index) => turned(node.parent).conjugate() * turned(index),
                // This way a hinge stays one, however fast its parent turns.
                _ => {
                    turn_of(rotate(parent.conjugate(), joint_spin(&self.nodes, index)) * seconds)
                        * self.joints[index]
                }
            });
        }
        self.wholes.clear();
        for piece in (0..count).filter(|&body| self.links[body].hold == Hold::Free) {
            self.wholes.push((piece, self.whole(task, piece)));
        }
        memory.rest.is_propped =
            matches!(self.wholes[..], [(0, it), ..] if self.is_propped(task, it.center, it.velocity));
        self.place(task, substep.to);
        let damped =
            (SETTLED_DAMPING * memory.rest.settled * seconds / task.drives.binding.size.sqrt()).min(0.5);
        // The velocities are left as they are, and the next solve fits them to the new pose. That needs no Coriolis
        // term, but strays from the centre of mass's straight line and loses some of the spin about it.
        for &(piece, before) in &self.wholes {
            let after = self.whole(task, piece);
            let back = before.center + before.velocity * seconds - after.center;
            let spin = tree::invert_by_elimination(after.inertia) * (before.momentum - after.momentum);
            let bodies = self.frames.iter_mut().zip(&mut self.motions).zip(&self.links);
            for ((frame, motion), _) in bodies.filter(|(_, link)| link.piece == piece) {
                motion.linear += spin.cross(Vec3A::from(frame.position) + motion.center - after.center);
                motion.angular += spin;
                motion.linear += (before.velocity - motion.linear) * damped;
                motion.angular *= 1.0 - damped;
                frame.position += Vec3::from(back);
            }
        }
    }

    fn whole(&self, task: &Task, piece: usize) -> Whole {
        let (mut whole, mut mass) = (Whole { inertia: Mat3A::ZERO, ..Whole::default() }, 0.0);
        let bodies = &task.drives.binding.bodies;
        for (index, (body, motion)) in bodies.iter().zip(&self.motions).enumerate().skip(piece) {
            if self.links[index].piece != piece || body.passenger != bodies[piece].passenger {
                continue;
            }
            let place = Vec3A::from(self.frames[index].position) + motion.center;
            let weighed = place * body.mass;
            mass += body.mass;
            whole.center += weighed;
            whole.velocity += motion.linear * body.mass;
            whole.momentum += motion.inertia * motion.angular + weighed.cross(motion.linear);
            whole.inertia += motion.inertia + diagonal(weighed.dot(place)) - outer(weighed, place);
        }
        let (weighed, center, velocity) = (whole.center, whole.center / mass, whole.velocity / mass);
        let inertia = whole.inertia - diagonal(weighed.dot(center)) + outer(weighed, center);
        Whole { center, velocity, momentum: whole.momentum - weighed.cross(velocity), inertia }
    }

    /// Returns what rounding takes from the root's position.
    pub(super) fn finish(&self, task: &Task, outcomes: &mut [Outcome]) -> Vec3 {
        let origin = task.environment.origin;
        for (index, outcome) in outcomes.iter_mut().enumerate() {
            let (frame, motion) = (&self.frames[index], &self.motions[index]);
            *outcome = Outcome {
                frame: match self.links[index].hold {
                    Hold::Fixed => task.drives.targets.end[index],
                    _ => Rigid::new(origin + frame.position, frame.rotation),
                },
                velocity: Velocity { linear: motion.linear.into(), angular: motion.angular.into() },
                saturated: self.pulls[index][0].is_spent(),
                ..Outcome::default()
            };
        }
        self.stops.iter().for_each(|stop| outcomes[stop.body].at_limit |= stop.is_leant_on());
        self.frames[0].position - (outcomes[0].frame.position - origin)
    }
}
