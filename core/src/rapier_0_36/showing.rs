//! Kinematic bodies that show a rapier world where a character is, which solves itself.
//!
//! Queries find them, they carry and push props, and other characters read from them how it moves and what it weighs.

use super::bodies::{Bodies, Showing};
use super::{Sets, move_kinematic, to_pose};
use crate::collision::survey::Kind;
use crate::step::{State, Status};
use crate::tuning::channel::Channel;
use rapier3d::prelude::*;

/// The gravity scales by which other characters tell these bodies from obstacles. They have no effect on a kinematic
/// body, and leave `user_data` to the game. A dominance group would make rapier take the body for one that stands still.
const SIMULATED: f32 = -101.0;
const ANIMATED: f32 = -102.0;
const PASSENGER: f32 = -103.0;

pub(super) fn is_a_characters(body: &RigidBody) -> bool {
    [SIMULATED, ANIMATED, PASSENGER].contains(&body.gravity_scale()) && body.is_kinematic()
}

/// What such a body is to another character. A passenger is nothing to it.
pub(super) fn kind_of(body: &RigidBody, colliders: &ColliderSet) -> Option<Kind> {
    match (body.gravity_scale(), body.mass_properties().additional_local_mprops.as_deref()?) {
        (ANIMATED, _) => Some(Kind::Animated),
        (SIMULATED, &RigidBodyAdditionalMassProps::Mass(whole)) => {
            Some(Kind::Simulated { mass: colliders.get(*body.colliders().first()?)?.mass(), whole })
        }
        _ => None,
    }
}

impl Bodies {
    /// Whether showing this state would touch no body.
    pub(super) fn stays_idle(&self, state: &State) -> bool {
        let Showing { is_absent, is_asleep, .. } = self.showing;
        !self.is_dynamic && (is_absent && state.is_absent() || is_asleep && state.status == Status::Asleep)
    }

    /// Writes what [`kind_of`] reads, and the materials.
    pub(super) fn describe(&self, sets: &mut Sets, state: &State) {
        let whole = state.binding.total_mass();
        for (index, (part, bound)) in self.parts.iter().zip(&state.binding.bodies).enumerate() {
            let (values, body) = (&state.mixer.values[index], &mut sets.bodies[part.body]);
            let mark = match bound.passenger {
                true => PASSENGER,
                false if values.is_animated() => ANIMATED,
                false => SIMULATED,
            };
            body.set_gravity_scale(mark, false);
            // Rapier allocates to store it.
            if body.mass_properties().additional_local_mprops.as_deref()
                != Some(&RigidBodyAdditionalMassProps::Mass(whole))
            {
                body.set_additional_mass(whole, false);
                sets.colliders[part.collider].set_mass(bound.mass);
            }
            self.set_friction(sets, state, index, values[Channel::Friction]);
        }
    }

    /// Carries the bodies, during rapier's coming step, to where the character's has left them. `is_watched` is whether
    /// a sensor is near, or a collider with hooks or events.
    pub(crate) fn show(&mut self, sets: &mut Sets, state: &State, jumps: bool, is_watched: bool) {
        let was_absent = self.showing.is_absent;
        if self.follow_absence(sets, state) {
            return;
        }
        let was_asleep = std::mem::replace(&mut self.showing.is_asleep, state.status == Status::Asleep);
        if self.showing.is_asleep {
            // Rounding leaves a kinematic body a trace of spin, with which rapier would never let it sleep.
            for part in self.parts.iter().filter(|_| !was_asleep) {
                sets.bodies[part.body].sleep();
            }
            return;
        }
        self.follow_props(sets, state);
        if state.values_changed {
            self.describe(sets, state);
        }
        self.let_watch(sets, is_watched);
        for ((part, now), then) in self.parts.iter().zip(&state.bodies).zip(&state.earlier) {
            let body = &mut sets.bodies[part.body];
            if jumps || was_absent {
                let start = if state.status == Status::OnKeys { now } else { then };
                body.set_position(to_pose(&start.simulated), true);
            }
            move_kinematic(body, &now.simulated);
        }
    }

    /// Takes the bodies out of the world while the level of detail leaves them out. Returns whether it does.
    pub(super) fn follow_absence(&mut self, sets: &mut Sets, state: &State) -> bool {
        if std::mem::replace(&mut self.showing.is_absent, state.is_absent()) != state.is_absent() {
            self.parts.iter().for_each(|part| sets.bodies[part.body].set_enabled(!state.is_absent()));
        }
        self.showing.is_absent
    }

    /// Rapier does not usually test a kinematic body against one that is not dynamic, and doing so costs half a step.
    fn let_watch(&mut self, sets: &mut Sets, is_watched: bool) {
        if std::mem::replace(&mut self.showing.is_watched, is_watched) == is_watched {
            return;
        }
        let types = if is_watched { ActiveCollisionTypes::all() } else { ActiveCollisionTypes::default() };
        for handle in (0..self.parts.len()).flat_map(|body| self.colliders_of(body)) {
            let collider = &mut sets.colliders[handle];
            collider.set_active_collision_types(types);
            // Rapier looks for the pairs that it has left out only when a collider's groups change.
            let groups = collider.collision_groups();
            [InteractionGroups::none(), InteractionGroups::all(), groups]
                .into_iter()
                .for_each(|it| collider.set_collision_groups(it));
        }
    }
}
