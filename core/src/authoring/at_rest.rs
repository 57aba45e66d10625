//! The inertias and motors of a character that stands still, for exporting a ragdoll to other engines.

use crate::binding::Binding;
use crate::solver::command::joint_spring;
use crate::solver::inertia::{self, Inertia};
use crate::tuning::body_values::BodyValues;
use glam::{Quat, Vec3};

/// rad/s. A limp joint's friction grows with its speed, and is given at this one.
const USUAL_SPIN: f32 = 1.0;

/// What the solver is given for one body.
#[derive(Debug, Clone, Copy)]
pub struct BodyAtRest {
    /// The principal moments of inertia, in kg·m².
    pub moments: Vec3,
    /// Their axes, in the body's frame.
    pub moment_axes: Quat,
    /// Whether it follows its keys exactly.
    pub is_animated: bool,
    /// Of its joint's motor, in N·m/rad.
    pub stiffness: f32,
    /// N·m·s/rad.
    pub damping: f32,
    /// N·m.
    pub max_torque: f32,
}

/// One per body, with one profile at full weight or with none.
pub fn bodies_at_rest(binding: &Binding, profile: Option<&str>) -> Vec<BodyAtRest> {
    let values = binding.tuning.0.body_values(profile);
    let mut inertias = vec![Inertia::default(); values.len()];
    inertia::compute(binding, &values, &mut inertias);
    let at_rest = |(body, (values, inertia)): (usize, (&BodyValues, Inertia))| {
        let spring = joint_spring(binding, body, values, inertia.subtree, Vec3::ZERO, USUAL_SPIN);
        BodyAtRest {
            moments: inertia.own,
            moment_axes: binding.bodies[body].inertia.1,
            is_animated: values.is_animated(),
            stiffness: spring.stiffness,
            damping: spring.damping,
            max_torque: spring.max_force,
        }
    };
    values.iter().zip(inertias).enumerate().map(at_rest).collect()
}
