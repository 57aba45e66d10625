//! The worlds that a take's characters live in. Each is one that a game could have.

mod companion;
mod scene;

pub(super) use scene::{CompanyKeys, SceneWorld};

use super::Shot;
use tonus_core::{Character, Error, Step};

pub(super) trait World: Clone + Send {
    type Host;

    /// As it is at `time`, with the tuning's step and gravity, and the character at `start`.
    fn start(shot: &Shot, time: f64, start: Step) -> Result<Self, Error>;

    /// The one whose shot it is.
    fn character(&self) -> &Character<Self::Host>;

    fn character_mut(&mut self) -> &mut Character<Self::Host>;

    /// Itself, if it has loose things.
    fn scene(&self) -> Option<&SceneWorld>;

    /// Steps the character toward its keys, and then all else.
    fn advance(&mut self, shot: &Shot, keys: Step) -> Result<(), Error>;
}
