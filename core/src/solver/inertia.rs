//! The inertia that the solver is given, and that the motors are sized for.

use crate::binding::Binding;
use crate::constants::*;
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// kg·m².
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Inertia {
    /// The body's principal moments.
    pub own: Vec3,
    /// The subtree's about the body's joint, floors included, so that `muscle` is a true frequency.
    pub subtree: f32,
    /// The part of `subtree` that is the bodies' own moments.
    turning: f32,
    /// Seconds for which the body coasts before its pin and all the joints above it have stopped it.
    pub coasting: f32,
}

pub(crate) fn compute(binding: &Binding, values: &[BodyValues], out: &mut [Inertia]) {
    let least_of_host = LEAST_INERTIA * binding.total_mass() * binding.tuning.0.ragdoll.height.powi(2);
    out.fill(Inertia::default());
    for (index, body) in binding.bodies.iter().enumerate().rev() {
        let below = body.subtree_point_inertia + out[index].turning;
        let shape = body.inertia.0;
        // The least inertia guards against the character's weight, which a passenger never bears.
        let least = if body.passenger { 0.0 } else { least_of_host };
        let floor = if values[index].is_limp() { LIMP_INERTIA_FLOOR } else { DRIVEN_INERTIA_FLOOR };
        let own = shape.max(Vec3::splat(least.max(floor * (below + shape.max_element()))))
            * values[index][Channel::Inertia];
        let turning = out[index].turning + own.max_element();
        out[index] = Inertia { own, subtree: below + own.max_element(), turning, coasting: 0.0 };
        if let Some(parent) = body.parent.filter(|_| !binding.is_passenger_root(index)) {
            out[parent].turning += turning;
        }
    }
    // Springs in a row add the squares of their periods, and springs side by side those of their frequencies.
    for (index, (body, values)) in binding.bodies.iter().zip(values).enumerate() {
        let squared = |hertz: f32| (TAU * hertz).powi(2);
        let muscle = squared(values[Channel::Muscle].max(LAG_LEAST_MUSCLE));
        let by_joints =
            body.parent.map_or(0.0, |parent| (out[parent].coasting.powi(2) + muscle.recip()).recip());
        let coasting = (by_joints + squared(values[Channel::Pin])).sqrt().recip().min(LONGEST_COASTING);
        out[index].coasting = if values.is_animated() { 0.0 } else { coasting };
    }
}
