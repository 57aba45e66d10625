//! The one pipeline that every host's step goes through: [`begin`], the world's own step, and [`finish`].

mod balancing;
mod contacts;
mod engine;
mod falls;
mod idle;
mod keys;
mod phases;
mod retune;
mod scratch;
mod solving;
mod state;

pub(crate) use contacts::Touch;
pub(crate) use engine::{Engine, is_sound};
pub(crate) use idle::Pace;
pub(crate) use scratch::Scratch;
pub(crate) use state::{Move, State};

use crate::collision::survey::Search;
use crate::math::Velocity;
use crate::world::Conditions;
use crate::{Detail, Error, Step};

pub(crate) fn begin(
    state: &mut State,
    engine: &mut impl Engine,
    step: &Step,
    scratch: &mut Scratch,
) -> Result<(), Error> {
    let Conditions { seconds, gravity, substeps } = engine.conditions();
    if !seconds.is_finite() || seconds <= 0.0 {
        return engine.check_present().and(state.check_length(step.pose));
    }
    if skip(state, engine, step, seconds, scratch)? {
        return Ok(());
    }
    state.prefetch();
    engine.check_present()?;
    let is_pushed = take_velocities(state, engine);
    let movement = state.read_keys(step, seconds, gravity, scratch)?;
    state.gather(scratch);
    state.find_planes(engine, scratch);
    state.balance(&mut scratch.starts, movement);
    state.make_targets(scratch);
    state.keep_grounded(is_pushed, scratch);
    state.choose_substeps(substeps);
    state.solve(engine, movement, scratch);
    state.kicks.fill(Velocity::default());
    Ok(())
}

pub(crate) fn finish(
    state: &mut State,
    engine: &mut impl Engine,
    scratch: &mut Scratch,
) -> Result<(), Error> {
    match state.pace {
        Pace::Asleep if engine.is_solving() && !engine.is_sleeping(state) => state.wake(),
        Pace::Asleep | Pace::OnKeys => return Ok(()),
        Pace::Simulated => {}
    }
    if engine.is_solving() {
        engine.check_present()?;
        state.touching.begin_step();
        if !engine.read_back(state) {
            state.reset();
            return Ok(());
        }
        take_velocities(state, engine);
        if !engine.is_sleeping(state) {
            state.bounce();
        }
    } else {
        engine.check_world()?;
        if std::mem::take(&mut state.is_lost) {
            state.reset();
            return Ok(());
        }
        state.touching.begin_step();
        state.take_outcomes();
    }
    state.settle(scratch);
    Ok(())
}

/// Copies the velocities of bodies that the engine solves. Returns whether any was not as the state had it.
pub(crate) fn take_velocities(state: &mut State, engine: &impl Engine) -> bool {
    let mut differs = false;
    for (body, velocity) in state.velocities.iter_mut().enumerate().filter(|_| engine.is_solving()) {
        differs |= std::mem::replace(velocity, engine.velocity(body)) != *velocity;
    }
    differs
}

/// Does the little that a step needs if only the keys are drawn or the character is asleep, and says so.
fn skip(
    state: &mut State,
    engine: &mut impl Engine,
    step: &Step,
    seconds: f32,
    scratch: &mut Scratch,
) -> Result<bool, Error> {
    if state.may_sleep(step) && is_asleep(state, engine, scratch)? {
        if state.pace != Pace::Asleep {
            engine.lull();
        }
        state.sleep(step);
        return Ok(true);
    }
    if !state.may_stay_on_keys(step, seconds) {
        return Ok(false);
    }
    if !engine.is_shared() || state.detail == Detail::KeysOnly {
        engine.hide()?;
        state.stay_on_keys(step, seconds, scratch);
        return Ok(true);
    }
    engine.check_present()?;
    engine.trace_shown(state, &mut scratch.paths);
    engine.survey(
        &Search::new(&state.binding, &scratch.paths, state.restart || state.jumped),
        &mut scratch.survey,
    );
    if scratch.survey.in_company {
        return Ok(false);
    }
    state.stay_on_keys(step, seconds, scratch);
    state.place_last_keys(scratch);
    engine.show(|body| state.keyed[body], |body| state.keyed[body], engine.is_solving());
    Ok(true)
}

/// The engine wakes what it solves. What rests by itself must look around.
fn is_asleep(state: &State, engine: &impl Engine, scratch: &mut Scratch) -> Result<bool, Error> {
    if engine.is_solving() || !state.is_resting() {
        return Ok(engine.is_solving() && engine.is_sleeping(state));
    }
    if engine.is_unchanged() {
        return Ok(true);
    }
    engine.check_present()?;
    let Scratch { paths, survey, .. } = scratch;
    paths.clear();
    paths.extend(
        state
            .bodies
            .iter()
            .zip(&state.binding.bodies)
            .map(|(body, bound)| [body.simulated.point(bound.center); 2]),
    );
    engine.survey(&Search::new(&state.binding, paths, false), survey);
    Ok(state.rests_among(survey, engine.conditions().gravity))
}
