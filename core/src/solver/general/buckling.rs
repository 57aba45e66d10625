//! A limp character does not stay propped on straight limbs.
//!
//! Exact joints with dry friction would let it stand on locked knees, or sit up on a locked elbow. In a real joint the
//! load never passes through the very middle, so here it folds the joint too.

use super::constants::{BUCKLING_LEVER, PROPPED_HEIGHT, PROPPED_SPEED};
use super::work::Work;
use super::{Memory, Task};
use crate::buffers::Buffer;
use crate::math::rotate;
use glam::{Vec3, Vec3A};

impl Work {
    /// Whether the centre of mass stays high above what bears it. Call it before the bodies are moved.
    pub(super) fn is_propped(&self, task: &Task, center: Vec3A, velocity: Vec3A) -> bool {
        let (up, size) = (Vec3A::from(task.environment.up), task.drives.binding.size);
        let (mut load, mut below) = (0.0, 0.0);
        for row in self.contacts.iter().filter(|row| row.at.body < task.starts.len()) {
            let (at, borne) = (&row.at, row.pressure * row.at.normal.dot(up).max(0.0));
            load += borne;
            below += borne * (center - Vec3A::from(self.frames[at.body].position) - at.arm).dot(up);
        }
        below > load * PROPPED_HEIGHT * size && velocity.dot(up).abs() < PROPPED_SPEED * size.sqrt()
    }

    pub(super) fn buckle(&mut self, task: &Task, memory: &Memory, seconds: f32) {
        let (binding, gravity) = (task.drives.binding, Vec3A::from(task.drives.gravity));
        self.loads.refill(binding.bodies.iter().map(|body| gravity * body.mass));
        for contact in memory.contacts.iter().filter(|contact| contact.body() < task.starts.len()) {
            self.loads[contact.body()] += Vec3A::from(contact.force);
        }
        let is_borne = |body: usize| !binding.bodies[body].passenger && !task.drives.severed[body];
        for (index, body) in binding.bodies.iter().enumerate().rev().filter(|&(index, _)| is_borne(index)) {
            let (Some(parent), load) = (body.parent, self.loads[index]) else { continue };
            self.loads[parent] += load;
            if task.drives.values[index].is_limp() {
                let hinge = binding.limits.each[index]
                    .as_ref()
                    .and_then(|limit| limit.folding_axis(self.joints[index]));
                let axis = rotate(self.frames[parent].rotation, hinge.unwrap_or(Vec3::X).into());
                let load = load.length().min(binding.total_mass() * gravity.length());
                self.free[index].joint_torque += axis * (load * BUCKLING_LEVER * binding.size * seconds);
            }
        }
    }
}
