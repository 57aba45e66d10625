//! The capes and flags in a tuning.

pub use tonus_cloth::{Cloth, Wrap};

use tonus_cloth::authoring::{EXTENSION, Sheet, read};
use tonus_core::authoring::TuningFile;
use tonus_core::{Error, Skeleton};

/// A tuning's cloths, checked.
pub fn sheets(tuning: &TuningFile) -> Result<Vec<Sheet>, Error> {
    Ok(tuning.extensions.get(EXTENSION).map(read).transpose()?.unwrap_or_default())
}

/// The cloths as a game has them before its first step.
pub fn bind(tuning: &tonus_core::Tuning, skeleton: &Skeleton) -> Result<Vec<Cloth>, Error> {
    let has_cloth = tonus_core::authoring::file(tuning).extensions.contains_key(EXTENSION);
    if has_cloth { Cloth::all(tuning, skeleton) } else { Ok(Vec::new()) }
}
