//! What is learnt from takes: metrics, the check, auto-tuning and sweeps.

pub mod balance;
pub(crate) mod causes;
pub mod check;
pub(crate) mod following;
pub mod metrics;
pub mod progress;
pub mod recoil;
pub mod sweep;
pub mod tune;
