//! From values and targets to motors, pins and velocities, and the solve that moves the bodies by them.

pub(crate) mod articulation;
pub(crate) mod at_rest;
pub(crate) mod bounce;
mod ceiling;
pub(crate) mod command;
pub(crate) mod grounding;
pub(crate) mod inertia;
pub(crate) mod launch;
pub(crate) mod solo;
