//! Controllers that act for the character. They answer with targets, values and changes of velocity.

pub(crate) mod balance;
