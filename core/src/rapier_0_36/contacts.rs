//! Reports what a character touched.

use super::Sets;
use super::bodies::Bodies;
use crate::character::state::State;
use crate::{Contact, Event};

impl Bodies {
    pub(super) fn report_contacts(&self, sets: &Sets, state: &mut State) {
        for (index, part) in self.parts.iter().enumerate() {
            for pair in sets
                .narrow_phase
                .contact_pairs_with(part.collider)
                .filter(|pair| pair.has_any_active_contact())
            {
                let is_first = pair.collider1 == part.collider;
                let impulse = pair.total_impulse_magnitude();
                let other = if is_first { pair.collider2 } else { pair.collider1 };
                if impulse <= 0.0
                    || self.body_of(other).is_some()
                    || state.events.len() + 1 >= state.events.capacity()
                {
                    continue;
                }
                let Some((manifold, deepest)) = pair.find_deepest_contact() else { continue };
                let local_point = if is_first { deepest.local_p1 } else { deepest.local_p2 };
                state.events.push(Event::Contact(Contact {
                    bone: state.binding.bodies[index].bone,
                    point: (sets.colliders[part.collider].position() * local_point).to_array(),
                    normal: (manifold.data.normal * if is_first { -1.0 } else { 1.0 }).to_array(),
                    impulse,
                }));
            }
        }
    }
}
