//! Reads a character's contacts from rapier.

use super::Sets;
use super::bodies::Bodies;
use crate::constants::GROUND_COSINE;
use crate::step::{State, Touch};
use rapier3d::prelude::*;

impl Bodies {
    pub(super) fn report_contacts(&self, sets: &Sets, state: &mut State) {
        for (body, own) in
            (0..self.parts.len()).flat_map(|body| self.colliders_of(body).map(move |own| (body, own)))
        {
            for pair in sets.narrow_phase.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact())
            {
                let other = if pair.collider1 == own { pair.collider2 } else { pair.collider1 };
                let impulse = pair.total_impulse_magnitude();
                if impulse > 0.0 && self.body_of(other).is_none() {
                    note(sets, state, pair, body, [own, other]);
                }
            }
        }
    }
}

fn note(sets: &Sets, state: &mut State, pair: &ContactPair, body: usize, [own, other]: [ColliderHandle; 2]) {
    let (Some((manifold, deepest)), Some(obstacle)) =
        (pair.find_deepest_contact(), sets.colliders.get(other))
    else {
        return;
    };
    let is_first = pair.collider1 == own;
    let point = sets.colliders[own].position() * if is_first { deepest.local_p1 } else { deepest.local_p2 };
    let (normal, impulse) =
        (manifold.data.normal * if is_first { -1.0 } else { 1.0 }, pair.total_impulse_magnitude());
    let is_fixed =
        obstacle.parent().and_then(|parent| sets.bodies.get(parent)).is_none_or(RigidBody::is_fixed);
    let restitution = is_fixed.then(|| obstacle.restitution());
    let is_ground = normal.dot(state.up) > GROUND_COSINE;
    state.report(Touch {
        body,
        other: other.into_raw_parts(),
        point,
        normal,
        impulse,
        is_ground,
        restitution,
    });
}
