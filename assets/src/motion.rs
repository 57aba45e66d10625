//! Animation: posing an armature, cycles of steps, and baking to clips.

mod bake;
mod posture;
mod stride;

pub(crate) use bake::{bake_loop, bake_once};
pub(crate) use posture::{Goal, Posture, swing, turn};
pub(crate) use stride::Stride;
