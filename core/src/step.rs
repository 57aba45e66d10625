//! The step.

mod aim;
mod balancing;
mod grounding;
mod idle;
mod keys;
mod retune;
mod settle;
mod state;

pub(crate) use idle::Pace;
pub(crate) use state::{Move, State};
