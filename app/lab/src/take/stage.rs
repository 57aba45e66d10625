//! A stage as a take meets it: moved under the scenario, so that every length here is in the take's world.

pub mod cache;
pub(super) mod cell;
mod reach;

pub(crate) use reach::Reached;

use crate::model::block::to_pose;
use crate::model::scenario::StageSetup;
use crate::stage::{Error, Progress, Stage, Water};
use cell::{Cell, CellIndex};
use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query;
use rapier3d::prelude::{Aabb, Collider};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use tonus_core::authoring::{Binding, BoundBody, Rigid};

pub struct PlacedStage {
    pub generated: Arc<Stage>,
    /// Draw the stage with this. It only turns about Y.
    pub world_from_stage: Rigid,
    /// For the map and the brushes.
    pub stage_from_world: Rigid,
    /// Those that have been asked for.
    cells: Mutex<BTreeMap<CellIndex, Arc<Cell>>>,
}

impl std::fmt::Debug for PlacedStage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Site")
            .field("world_from_stage", &self.world_from_stage)
            .finish_non_exhaustive()
    }
}

impl PlacedStage {
    pub(super) fn of(setting: &StageSetup, progress: Progress) -> Result<Arc<Self>, Error> {
        let generated = cache::generate(&setting.recipe, progress)?;
        let (world_from_stage, cells) = (setting.place.world_from_stage(&generated), Mutex::default());
        Ok(Arc::new(Self {
            generated,
            world_from_stage,
            stage_from_world: world_from_stage.inverse(),
            cells,
        }))
    }

    /// Of the ground under or over a point. Beyond the stage it is the edge's.
    pub fn height(&self, point: Vec3) -> f32 {
        let Vec3 { x, z, .. } = self.stage_from_world.point(point);
        self.generated.height_at(x, z) + self.world_from_stage.position.y
    }

    /// Whether there is any ground under or over a point.
    pub fn contains(&self, point: Vec3) -> bool {
        let Vec3 { x, z, .. } = self.stage_from_world.point(point);
        self.generated.contains(x, z)
    }

    pub fn water(&self, point: Vec3) -> Option<Water> {
        let (Vec3 { x, z, .. }, Rigid { position, rotation }) =
            (self.stage_from_world.point(point), self.world_from_stage);
        let water = self.generated.water_at(x, z)?;
        Some(Water { surface: water.surface + position.y, current: rotation * water.current, ..water })
    }

    /// How far straight down a body could move before it touched the ground.
    pub(super) fn clearance(&self, body: &BoundBody, frame: &Rigid) -> f32 {
        let above = |&(corner, radius): &(Vec3, f32)| {
            let point = frame.point(corner);
            point.y - radius - self.height(point)
        };
        body.corners.iter().map(above).fold(f32::MAX, f32::min)
    }

    /// How far the whole of a body is under the ground: 0 unless it has fallen through.
    pub(crate) fn burial(&self, body: &BoundBody, frame: &Rigid) -> f32 {
        let below = |&(corner, radius): &(Vec3, f32)| {
            let point = frame.point(corner);
            if self.contains(point) { self.height(point) - point.y - radius } else { 0.0 }
        };
        body.corners.iter().map(below).fold(f32::MAX, f32::min).max(0.0)
    }

    /// The least clearance of any body.
    pub(super) fn least_clearance(&self, binding: &Binding, frames: &[Rigid]) -> f32 {
        let each = binding.bodies.iter().zip(frames).map(|(body, frame)| self.clearance(body, frame));
        each.fold(f32::MAX, f32::min)
    }

    /// How deep a body's collider is in the ground or in anything that stands on it.
    pub(crate) fn depth(&self, body: &BoundBody, frame: &Rigid, collider: &Collider) -> f32 {
        let (center, pose) = (frame.point(body.center), to_pose(frame) * *collider.position());
        let (bounds, mut deepest) = (Aabb::from_half_extents(center, Vec3::splat(body.reach)), 0.0_f32);
        let cells: Vec<_> = self.cells_near(center, body.reach).map(|index| self.cell(index)).collect();
        for cell in &cells {
            for other in
                cell.obstacles.iter().filter(|it| it.bounds.intersects(&bounds)).map(|it| &it.collider)
            {
                if let Ok(Some(contact)) =
                    query::contact(other.position(), other.shape(), &pose, collider.shape(), 0.0)
                {
                    deepest = deepest.max(-contact.dist);
                }
            }
        }
        // The ground is a surface with no inside, so each corner is measured against it. A limb can lie across a
        // ridge with both ends clear, so its middle counts too.
        let corners = body.corners.iter().map(|&(corner, radius)| (frame.point(corner), radius));
        let middle = collider.shape().as_capsule().map(|capsule| (pose * capsule.center(), capsule.radius));
        for (point, radius) in corners.chain(middle).filter(|(point, _)| self.contains(*point)) {
            let above = point.y - self.height(point);
            if above < 0.0 || radius > 0.0 {
                let grounds = cells.iter().filter_map(|cell| cell.ground.as_ref());
                let distances = grounds.map(|ground| ground.distance_to_local_point(point, false).abs());
                deepest = deepest.max(radius - distances.fold(above.abs(), f32::min).copysign(above));
            }
        }
        deepest
    }

    /// The name of the part of the stage that is nearest to a point, and how far that is.
    pub(crate) fn nearest(&self, point: Vec3) -> (&'static str, f32) {
        let mut nearest = ("ground", (point.y - self.height(point)).abs());
        for cell in self.cells_near(point, 0.0).map(|index| self.cell(index)) {
            let ground = cell.ground.as_ref().map(|it| it.distance_to_local_point(point, false).abs());
            nearest.1 = ground.map_or(nearest.1, |ground| ground.min(nearest.1));
            for solid in &cell.obstacles {
                let distance =
                    solid.collider.shape().distance_to_point(solid.collider.position(), point, true);
                nearest = if distance < nearest.1 { (solid.name, distance) } else { nearest };
            }
        }
        nearest
    }
}
