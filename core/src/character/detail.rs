//! Setting a level of detail.

use super::Character;
use crate::Detail;
use crate::constants::DETAIL_FADE_SECONDS;

impl<Host> Character<Host> {
    /// Sets the level of detail. The simulation fades out of the drawn pose and back in over a fifth of a
    /// second, so a change does not show; before the first step it is immediate.
    pub fn set_detail(&mut self, detail: Detail) {
        let state = &mut self.state;
        if std::mem::replace(&mut state.detail, detail) != detail {
            state.follow_detail(if state.restart { 0.0 } else { DETAIL_FADE_SECONDS });
        }
    }

    /// The level that [`set_detail`](Self::set_detail) set.
    pub fn detail(&self) -> Detail {
        self.state.detail
    }

    /// Whether it lies limp and still. Its drawn pose then stays as it is in the world, so a game that leaves
    /// its root alone need not [`draw`](Self::draw) it again.
    pub fn is_asleep(&self) -> bool {
        self.state.pace == crate::step::Pace::Asleep
    }
}
