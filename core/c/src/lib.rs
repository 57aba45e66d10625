//! The Tonus runtime as a C library. `include/tonus.h` is generated from these files, and `preamble.h` has the rules
//! that all calls share.
//!
//! # Safety
//! Every exported function has the same contract, which is the only reason for `unsafe` here: each pointer is null, or
//! is aligned and valid for as many items as its count or its `size` says. `pointers.rs` alone reads through them.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, non_snake_case)]
#![warn(clippy::disallowed_methods)]

mod convention;
mod handles;
mod hosted;
mod math;
mod pointers;

// In the order of the header.
mod error;

mod names;
mod tuning;

mod scene;
mod shapes;
mod things;

mod rig;

mod character;

mod acting;
mod equipment;

mod cloth;
mod events;
mod snapshots;
