//! Turns keyed poses and channel values into what each body should do in the next step. No physics engine here.

pub(crate) mod command;
pub(crate) mod inertia;
pub(crate) mod mixer;
pub(crate) mod targets;
