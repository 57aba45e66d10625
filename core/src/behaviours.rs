//! Controllers that act for the character. They answer with targets, values and changes of velocity.
//!
//! They work in upright space, which is the world turned so that gravity is along −Y. Lengths are in leg lengths, and
//! seconds are a human's.

pub(crate) mod balance;
pub(crate) mod biped;
mod blows;
mod context;
pub(crate) mod director;
pub(crate) mod displacement;
mod dying;
mod falling;
pub(crate) mod feet;
pub(crate) mod figure;
mod gait;
mod limb;
pub(crate) mod pose;
mod recoil;
pub(crate) mod rising;
mod spring;
mod stagger;
mod switch;
pub(crate) mod terrain;
mod wound;
