//! The parts of a stage that things have come near. The order follows from the take alone.

use super::PlacedStage;
use super::cell::{Cell, CellIndex, PlacedObstacle};
use glam::Vec3;
use std::collections::BTreeSet;

/// Metres beyond anything that moves: two steps at 120 m/s, since rapier sees a new collider a step late.
const MARGIN: f32 = 4.0;

/// The part of a stage that a world has.
#[derive(Clone, Default)]
pub(crate) struct Reached {
    cells: BTreeSet<CellIndex>,
    /// By the bits of their bounds.
    obstacles: BTreeSet<[[u32; 3]; 2]>,
}

impl Reached {
    /// Calls `add` with each new cell near these spheres, and with its new solids.
    pub(crate) fn extend(
        &mut self,
        stage: &PlacedStage,
        spheres: impl IntoIterator<Item = (Vec3, f32)>,
        mut add: impl FnMut(&Cell, &[&PlacedObstacle]),
    ) {
        let near = spheres.into_iter().flat_map(|(center, radius)| stage.cells_near(center, radius + MARGIN));
        for cell in near.filter(|&index| self.cells.insert(index)).map(|index| stage.cell(index)) {
            let key = |it: &PlacedObstacle| {
                [it.bounds.mins, it.bounds.maxs].map(|end| end.to_array().map(f32::to_bits))
            };
            add(&cell, &Vec::from_iter(cell.obstacles.iter().filter(|it| self.obstacles.insert(key(it)))));
        }
    }
}
