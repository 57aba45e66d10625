//! The motor and the constraint of one body for one step. The velocity drive is in `launch`.

use super::inertia::Inertia;
use crate::binding::Binding;
use crate::collision::Plane;
use crate::constants::*;
use crate::targets::Targets;
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use glam::Vec3;
use std::f32::consts::TAU;

/// A capped spring and damper on three axes, in newtons or newton-metres.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Spring {
    pub stiffness: f32,
    pub damping: f32,
    /// The velocity that the damper pulls toward, in the frame that the spring's target is in.
    pub velocity: Vec3,
    pub max_force: f32,
}

impl Spring {
    /// k = Iω², c = 2ζIω: `hertz` is then the natural frequency, whatever the mass.
    fn tuned(inertia: f32, hertz: f32, damping_ratio: f32, max_force: f32) -> Self {
        let omega = TAU * hertz;
        Self {
            stiffness: inertia * omega * omega,
            damping: 2.0 * damping_ratio * inertia * omega,
            velocity: Vec3::ZERO,
            max_force,
        }
    }
}

/// The spring of a joint whose subtree has this `inertia`, whose keys turn at `velocity`, and which turns at `spin`.
pub(crate) fn joint_spring(
    binding: &Binding,
    body: usize,
    values: &BodyValues,
    inertia: f32,
    velocity: Vec3,
    spin: f32,
) -> Spring {
    let holding_torque = binding.bodies[body].holding_torque();
    // Under gravity a body's natural pace goes with the square root of its size.
    let viscosity = values[Channel::JointFriction] * JOINT_VISCOSITY / binding.size.sqrt() * inertia;
    if values[Channel::Muscle] > 0.0 {
        let max_torque = values[Channel::MaxTorque] * holding_torque;
        let muscle = Spring::tuned(inertia, values[Channel::Muscle], values[Channel::Damping], max_torque);
        // Friction takes over only as the muscle fades, so that it never drags on a tense joint.
        let fading = (1.0 - values[Channel::Muscle]).max(0.0);
        let damping = muscle.damping + viscosity * fading;
        let share = if damping > 0.0 { muscle.damping / damping } else { 0.0 };
        Spring { damping, velocity: velocity * share, ..muscle }
    } else {
        let max_force =
            values[Channel::JointFriction] * JOINT_DRY_FRICTION * holding_torque + viscosity * spin;
        Spring { stiffness: 0.0, damping: JOINT_GRIP * inertia, velocity: Vec3::ZERO, max_force }
    }
}

/// What the drives of every body are computed from.
pub(crate) struct Drives<'a> {
    pub binding: &'a Binding,
    pub values: &'a [BodyValues],
    pub severed: &'a [bool],
    pub inertias: &'a [Inertia],
    pub targets: &'a Targets,
    pub seconds: f32,
    pub substeps: u32,
    pub wind: Vec3,
    /// Whether a pin, `snap` or an animated body keeps it at its keys.
    pub pinned: bool,
    /// From 0 to 1: how firmly. The values' help is already rationed by it.
    pub pinning: f32,
    /// The share of that help which is left this far from the targets.
    pub nearness: f32,
    /// The share of `max_torque` that is left.
    pub strength: f32,
    /// How many times their dry friction a settled character's joints have.
    pub grip: f32,
    /// m/s: the fastest that the centre of mass may start the step rising.
    pub top_speed: f32,
    pub gravity: Vec3,
}

impl Drives<'_> {
    /// The mean of a vector over the character's mass.
    pub fn mean_by_mass(&self, of_body: impl Fn(usize) -> Vec3) -> Vec3 {
        self.binding.mean_by_mass(self.severed, of_body)
    }

    /// Whether the keys put a driven body on the ground. It has no friction there: keys slide feet over the
    /// floor, and a foot that grips it sticks and rolls.
    pub fn is_keyed_on(&self, plane: &Plane) -> bool {
        let (body, keyed) = (&self.binding.bodies[plane.body], &self.targets.end[plane.body]);
        self.pinned
            && plane.is_ground
            && !self.values[plane.body].is_limp()
            && body.depth_in(plane, keyed).1 > -OBSTACLE_MARGIN * self.binding.size
    }

    /// A body's [`joint_spring`] at full strength.
    pub fn joint_spring(&self, body: usize, velocity: Vec3, spin: f32) -> Spring {
        joint_spring(self.binding, body, &self.values[body], self.inertias[body].subtree, velocity, spin)
    }

    /// N·m: what the joint's muscle can give now.
    pub fn strongest_torque(&self, body: usize) -> f32 {
        self.values[body][Channel::MaxTorque] * self.binding.bodies[body].holding_torque() * self.strength
    }

    /// A body's pin, at rest: along the world's axes, and about them.
    pub fn pin_springs(&self, body: usize) -> Option<[Spring; 2]> {
        let values = &self.values[body];
        if values[Channel::Pin] <= 0.0 || values.is_animated() {
            return None;
        }
        let mass = self.pinned_mass(body);
        let max_force = mass * (STANDARD_GRAVITY + PIN_ACCELERATION * self.binding.size);
        let max_torque = max_force * PIN_LEVER * self.binding.size;
        let spring =
            |inertia, cap| Spring::tuned(inertia, values[Channel::Pin], values[Channel::Damping], cap);
        Some([spring(mass, max_force), spring(self.inertias[body].subtree, max_torque)])
    }

    /// A pin moves its subtree, and about half of the limb above it.
    fn pinned_mass(&self, body: usize) -> f32 {
        let bodies = &self.binding.bodies;
        let in_limb = |&above: &usize| bodies[above].subtree_mass < 0.3 * self.binding.total_mass();
        let limb = self.binding.pulled_chain(body).take_while(in_limb).last().unwrap_or(body);
        0.5 * (bodies[body].subtree_mass + bodies[limb].subtree_mass)
    }
}
