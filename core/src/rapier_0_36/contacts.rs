//! What a character touched: for the game, for the rules, and for its bounce.

use super::Sets;
use super::bodies::Bodies;
use crate::constants::GROUND_COSINE;
use crate::step::{State, Touch};
use crate::tuning::channel::Channel;
use glam::Vec3;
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

        if !state.held && !sets.bodies[self.parts[0].body].is_sleeping() {
            let bodies = self.parts.iter().zip(&state.binding.bodies).filter(|(_, body)| !body.passenger);
            let momentum: Vec3 = bodies.map(|(part, body)| sets.bodies[part.body].linvel() * body.mass).sum();
            let rebound = state.landing.rebound(
                momentum / state.binding.total_mass(),
                sets.gravity,
                state.binding.size,
                state.seconds,
            );
            state.kicks.iter_mut().for_each(|kick| kick.linear += rebound);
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
    let bound = &state.binding.bodies[body];
    let is_fixed =
        obstacle.parent().and_then(|parent| sets.bodies.get(parent)).is_none_or(RigidBody::is_fixed);
    if is_fixed && !state.held && !bound.passenger {
        let restitution = state.mixer.values[body][Channel::Restitution].max(obstacle.restitution());
        state.landing.add_contact(normal * (impulse / state.binding.total_mass()), restitution);
    }
    let is_ground = normal.dot(state.up) > GROUND_COSINE;
    state.report(Touch { body, other: other.into_raw_parts(), point, normal, impulse, is_ground });
}
