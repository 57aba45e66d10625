//! What a step asks of the world that a character is in.

use crate::collision::survey::{Search, Survey};
use crate::event::ObstacleId;
use glam::Vec3;
use rapier3d::parry::shape::Shape;

/// What holds for everything in a world during one step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Conditions {
    pub seconds: f32,
    pub gravity: Vec3,
    /// The world's own, which no character gets fewer than.
    pub substeps: u32,
}

pub(crate) trait World {
    fn conditions(&self) -> Conditions;

    /// Whether it knows that nothing in it has changed since the last step.
    fn is_unchanged(&self) -> bool;

    /// Fills `survey` with all that is within its bounds, apart from the character itself.
    fn survey(&self, search: &Search, survey: &mut Survey);

    /// The shape of an obstacle that this step's survey found.
    fn shape(&self, obstacle: ObstacleId) -> &dyn Shape;
}
