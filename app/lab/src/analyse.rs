//! What is learnt from takes: metrics, the check, auto-tuning and sweeps.

pub mod balance;
pub(crate) mod causes;
pub mod check;
pub(crate) mod depths;
pub(crate) mod following;
pub mod metrics;
pub mod progress;
pub mod recoil;
pub mod skids;
pub mod sweep;
pub mod tune;

use crate::Document;

/// Comparisons are there to show faults, and each is a character whose simulation costs time.
fn without_comparisons(document: &Document) -> Document {
    let mut alone = document.clone();
    alone.project.scenarios.iter_mut().for_each(|scenario| scenario.comparisons.clear());
    alone
}
