//! The channel values in force on each body: profiles, rules, reactions and fades.

pub(crate) mod directed;
pub(crate) mod fade;
pub(crate) mod help;
pub(crate) mod mixer;
pub(crate) mod profiles;
pub(crate) mod reactions;
pub(crate) mod senses;
