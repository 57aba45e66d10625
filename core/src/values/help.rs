//! How much help from outside a character gets. `support`, `assist` and the root's pull only keep a body near its
//! keys: with nothing holding it there, they would float it and spin it.

use crate::binding::Binding;
use crate::constants::{FIRM_PINNING, HELP_RISE, HELP_TURN, REARING};
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;

/// Hz² of a pin that holds as firmly as `snap` 1, which closes a gap at 60 rad/s.
const SNAP_AS_PIN: f32 = (60.0 / std::f32::consts::TAU) * (60.0 / std::f32::consts::TAU);

/// From 0 to 1: how firmly the character as a whole is pinned at its keys.
pub(crate) fn pinning(binding: &Binding, values: &[BodyValues]) -> f32 {
    let bodies = binding.bodies.iter().zip(values).filter(|(body, _)| !body.passenger);
    let stiffness = bodies.map(|(body, values)| match values.is_animated() {
        true => f32::INFINITY,
        false => {
            body.subtree_mass * values[Channel::Pin].powi(2) + body.mass * values[Channel::Snap] * SNAP_AS_PIN
        }
    });
    (stiffness.sum::<f32>() / (binding.total_mass() * FIRM_PINNING * FIRM_PINNING)).min(1.0)
}

/// Leaves the bodies only this share of their help.
pub(crate) fn scale(values: &mut [BodyValues], share: f32) {
    for values in values.iter_mut().filter(|_| share < 1.0) {
        for (channel, unhelped) in
            [(Channel::Support, 0.0), (Channel::Assist, 0.0), (Channel::RootInertia, 1.0)]
        {
            values.move_toward(channel, unhelped, 1.0 - share);
        }
    }
}

/// The share of its help that a character keeps when it has risen `rise` above its targets, in metres at size 1,
/// and its root body has turned `turn` radians from them.
pub(crate) fn nearness(rise: f32, turn: f32) -> f32 {
    within(rise, HELP_RISE) * within(turn, HELP_TURN)
}

/// The share of its muscles' strength that a character keeps when it stands `rearing`
/// taller than its keys, in metres at size 1. A snake would otherwise stand on its tail.
pub(crate) fn strength(rearing: f32) -> f32 {
    within(rearing, REARING)
}

fn within(value: f32, [full, none]: [f32; 2]) -> f32 {
    ((none - value) / (none - full)).clamp(0.0, 1.0)
}
