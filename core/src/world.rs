//! What a step asks of the world that a character is in.

use crate::collision::survey::{Kind, Search, Survey, Thing};
use crate::event::ThingId;
use glam::Vec3;

/// What holds for everything in a world during one step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Conditions {
    pub seconds: f32,
    pub gravity: Vec3,
    /// The world's own, which no character gets fewer than.
    pub substeps: u32,
    /// Whether it knows that nothing in it has changed since the last step.
    pub is_unchanged: bool,
    /// Whether anything but the character can see or meet its bodies.
    pub is_shared: bool,
}

pub(crate) trait World {
    fn conditions(&self) -> Conditions;

    /// Adds to `survey` all that is within the search's bounds, apart from the character itself.
    fn survey(&self, search: &Search, survey: &mut Survey);

    /// One thing as a survey would have it, if it is still there. An obstacle has no kind.
    fn thing(&self, id: ThingId) -> Option<(Thing, Option<Kind>)>;
}
