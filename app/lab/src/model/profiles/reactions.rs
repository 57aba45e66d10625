//! The stock reactions, for any ragdoll.

use super::standing_chain;
use tonus_core::authoring::{Collapse, Outcome, Ragdoll, Reaction, Recovery};

/// `flinch`, `stagger`, `knock-down` and `death`.
pub fn stock(ragdoll: &Ragdoll) -> [(&'static str, Reaction); 4] {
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
        impulse: 2.0,
        spread: 0.8,
        weakening: 0.4,
        unpinning: 0.82,
        hold_s: 0.3,
        recovery_s: 0.8,
        recovery: Recovery::Late,
        outcome: Outcome::Stagger,
        shove: 1.4,
        ..Reaction::default()
    };
    let knock_down = Reaction { outcome: Outcome::KnockDown, shove: 3.2, recovery_s: 1.0, ..stagger.clone() };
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
    [("flinch", flinch), ("stagger", stagger), ("knock-down", knock_down), ("death", death)]
}
