//! The one pipeline that every host's step goes through.
//!
//! [`take`] is all of it. Under `always_full`, rapier's step comes between [`begin`] and [`finish`] instead of the
//! character's own solve.

mod balancing;
mod behaving;
mod contacts;
mod easing;
mod equipment;
mod gripping;
mod hitting;
mod idle;
mod keys;
mod phases;
mod planes;
mod props;
mod resting;
mod retune;
mod scratch;
mod secondary;
mod shifting;
mod solving;
mod state;
mod touching;

pub(crate) use easing::Easing;
pub(crate) use scratch::Scratch;
pub(crate) use state::{Move, State, Status};

use crate::buffers::prefetch;
use crate::world::{Conditions, World};
use crate::{Detail, Error, Step};

/// What rapier tells of bodies that it solves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Engine {
    pub is_asleep: bool,
    /// Whether the game has changed their velocities since the last step.
    pub is_pushed: bool,
}

/// Returns whether the bodies jumped to where they started the step.
pub(crate) fn take(
    state: &mut State,
    world: &impl World,
    step: &Step,
    scratch: &mut Scratch,
) -> Result<bool, Error> {
    state.trade_buffers(scratch);
    let movement = begin(state, world, None, step, scratch);
    if let Ok(Some(movement)) = movement {
        let is_valid = state.solve(movement, scratch);
        finish(state, is_valid, scratch);
    }
    state.trade_buffers(scratch);
    // It would keep the shapes of a level that the game has dropped.
    scratch.survey.clear();
    Ok(movement?.is_some_and(|movement| movement != Move::None))
}

/// All that comes before the solve. `None` if there is nothing to solve.
pub(crate) fn begin(
    state: &mut State,
    world: &impl World,
    engine: Option<Engine>,
    step: &Step,
    scratch: &mut Scratch,
) -> Result<Option<Move>, Error> {
    state.validate_length(step.pose)?;
    let Conditions { seconds, substeps, .. } = world.conditions();
    if !seconds.is_finite() || seconds <= 0.0 || skip(state, world, engine, step, scratch) {
        return Ok(None);
    }
    prefetch(step.pose);
    state.prefetch();
    let movement = state.read_keys(step, world, scratch);
    state.place_items(scratch);
    state.ease(scratch);
    state.find_drawn_planes(world, movement, scratch);
    state.gather(scratch);
    state.find_planes(world, scratch);
    state.place_skin();
    state.find_anchors(world, scratch);
    state.balance(movement, scratch);
    state.tie_hands(scratch);
    state.make_targets(scratch);
    state.keep_grounded(engine.is_some_and(|engine| engine.is_pushed), scratch);
    state.choose_substeps(substeps);
    Ok(Some(movement))
}

/// All that comes after it. `is_valid` is whether it left the bodies at places that can be worked with.
pub(crate) fn finish(state: &mut State, is_valid: bool, scratch: &mut Scratch) {
    if is_valid {
        state.settle(scratch);
        state.feel_contacts(scratch);
    } else {
        state.reset();
    }
}

/// Does the little that a step needs if only the keys are drawn or the character is asleep, and says so.
fn skip(
    state: &mut State,
    world: &impl World,
    engine: Option<Engine>,
    step: &Step,
    scratch: &mut Scratch,
) -> bool {
    let Conditions { seconds, is_shared, .. } = world.conditions();
    if state.may_sleep(step) && engine.map_or_else(|| state.rests_in(world, scratch), |it| it.is_asleep) {
        state.sleep(step);
        return true;
    }
    let is_absent = state.detail == Detail::KeysOnly;
    if !state.may_stay_on_keys(step, seconds) || engine.is_some() && !is_absent {
        return false;
    }
    let can_be_met = is_shared && !is_absent;
    if can_be_met {
        state.look_around(world, state.mixer.senses.velocity, scratch);
        if scratch.survey.has_neighbour {
            return false;
        }
    }
    state.stay_on_keys(step, seconds, scratch);
    if can_be_met {
        state.place_last_keys(scratch);
    }
    true
}
