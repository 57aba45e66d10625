//! Projects, automatic ragdolls, scenarios, takes and metrics. No interface and no GPU.

pub mod anatomy;
