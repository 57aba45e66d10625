//! Reads a character's contacts from rapier.

use super::Sets;
use super::bodies::Bodies;
use crate::event::ThingId;
use crate::solver::Touch;
use crate::step::State;
use rapier3d::prelude::*;

impl Bodies {
    pub(super) fn report_contacts(
        &self,
        sets: &Sets,
        state: &mut State,
        id_of: impl Fn(ColliderHandle, &Collider) -> ThingId,
    ) {
        state.touching.begin_step();
        for (body, own) in
            (0..self.parts.len()).flat_map(|body| self.colliders_of(body).map(move |own| (body, own)))
        {
            for pair in sets.narrow_phase.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact())
            {
                let (is_first, impulse) = (pair.collider1 == own, pair.total_impulse_magnitude());
                let handle = if is_first { pair.collider2 } else { pair.collider1 };
                if impulse > 0.0
                    && self.body_of(handle).is_none()
                    && let (Some((manifold, deepest)), Some(other)) =
                        (pair.find_deepest_contact(), sets.colliders.get(handle))
                {
                    let is_fixed =
                        other.parent().and_then(|it| sets.bodies.get(it)).is_none_or(RigidBody::is_fixed);
                    state.report(Touch {
                        body,
                        other: id_of(handle, other),
                        point: sets.colliders[own].position()
                            * if is_first { deepest.local_p1 } else { deepest.local_p2 },
                        normal: manifold.data.normal * if is_first { -1.0 } else { 1.0 },
                        impulse,
                        restitution: is_fixed.then(|| other.restitution()),
                    });
                }
            }
        }
    }
}
