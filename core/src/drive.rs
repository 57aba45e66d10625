//! Turns keyed poses and channel values into what each body should do in the next step. No physics engine here.

pub(crate) mod articulation;
pub(crate) mod at_rest;
pub(crate) mod bounce;
pub(crate) mod ceiling;
pub(crate) mod command;
pub(crate) mod fade;
pub(crate) mod help;
pub(crate) mod inertia;
pub(crate) mod launch;
pub(crate) mod mixer;
pub(crate) mod profiles;
pub(crate) mod reactions;
pub(crate) mod senses;
pub(crate) mod targets;
pub(crate) mod values;
