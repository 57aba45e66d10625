//! The stock reactions, for any ragdoll.

use super::standing_chain;
use tonus_core::authoring::{Collapse, Ragdoll, Reaction, Recovery};

/// `flinch`, `stagger` and `death`.
pub fn stock(ragdoll: &Ragdoll) -> [(&'static str, Reaction); 3] {
    let flinch = Reaction {
        impulse: 4.0,
        spread: 0.66,
        weakening: 0.7,
        unpinning: 0.65,
        hold_s: 0.12,
        recovery_s: 0.35,
        ..Reaction::default()
    };
    let stagger = Reaction {
        impulse: 4.5,
        spread: 0.8,
        weakening: 0.78,
        unpinning: 0.82,
        hold_s: 0.3,
        recovery_s: 0.8,
        recovery: Recovery::Late,
        ..Reaction::default()
    };
    let legs = standing_chain(ragdoll).into_iter().map(|body| ragdoll.bodies[body].bone.clone()).collect();
    let collapse = Some(Collapse { first: legs, first_s: 0.12, rest_s: 0.6 });
    let death = Reaction {
        impulse: 2.5,
        spread: 0.7,
        weakening: 0.6,
        unpinning: 1.0,
        collapse,
        ..Reaction::default()
    };
    [("flinch", flinch), ("stagger", stagger), ("death", death)]
}
