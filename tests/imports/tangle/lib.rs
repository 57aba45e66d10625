//! A crate with one cycle, which is only read and never compiled.

mod hen;
mod nest;

pub use hen::Hen;
