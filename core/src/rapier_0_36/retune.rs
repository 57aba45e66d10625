//! Gives a living character another tuning.

use super::bodies::Bodies;
use super::{Character, Sets};
use crate::binding::remap::Remap;
use crate::step::{Scratch, State};
use crate::{Error, Tuning};
use rapier3d::prelude::*;

impl Character {
    /// Carries on under another tuning of the same skeleton. Call it between steps.
    ///
    /// It keeps its pose, velocities, props, cuts and collision groups, whether it is limp or balancing, and the
    /// profiles and running reactions whose names remain. The default profile replaces one that is gone. A new body
    /// starts where its bone was. If the ragdoll or the solver changed, its colliders have new handles afterward.
    ///
    /// # Errors
    /// If the tuning does not fit the skeleton, a balancing character would no longer be a biped, or the character
    /// is not in this world. Nothing has then changed.
    pub fn retune<'a>(&mut self, world: impl Into<Sets<'a>>, tuning: &Tuning) -> Result<(), Error> {
        self.host.retune(&mut world.into(), &mut self.state, tuning)
    }
}

impl Bodies {
    pub(crate) fn retune(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        tuning: &Tuning,
    ) -> Result<(), Error> {
        self.validate_present(sets, usize::MAX)?;
        if self.is_dynamic {
            self.report(sets, state);
        }
        let (new, remap) = Scratch::lend(|scratch| state.retuned(tuning, scratch))?;
        let before = &state.binding.whole().tuning.0;
        // Most edits are of values, and bodies that stay keep their contacts warm.
        if before.ragdoll != tuning.0.ragdoll
            || before.solver != tuning.0.solver
            || before.equipment != tuning.0.equipment
        {
            let rebuilt = self.rebuilt(sets, &new, &remap);
            std::mem::replace(self, rebuilt).remove(sets);
        }
        *state = new;
        Ok(())
    }

    fn rebuilt(&self, sets: &mut Sets, state: &State, remap: &[Remap]) -> Self {
        let new = Self::insert(sets, state, state.binding.tuning.0.solver.always_full);
        for (index, (part, remap)) in new.parts.iter().zip(remap).enumerate() {
            let before = self.parts[remap.from];
            sets.bodies[part.body].user_data = sets.bodies[before.body].user_data;
            new.colliders_of(index)
                .for_each(|collider| copy_filters(sets.colliders, before.collider, collider));
        }
        new
    }
}

/// What a game may have set on a character's collider.
fn copy_filters(colliders: &mut ColliderSet, from: ColliderHandle, to: ColliderHandle) {
    let from = colliders[from].clone();
    let to = &mut colliders[to];
    to.set_collision_groups(from.collision_groups());
    to.set_solver_groups(from.solver_groups());
    to.set_active_events(from.active_events());
    to.set_active_hooks(from.active_hooks());
    to.user_data = from.user_data;
}
