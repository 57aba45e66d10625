//! The clip that plays unless another is chosen.

use crate::Library;
use crate::model::clips::Motion;
use std::sync::Arc;
use tonus_core::Skeleton;
use tonus_core::authoring::{Rigid, world_from_bones};

/// How near to its first pose a clip stays if it only holds that: radians, and a share of the pose's extent.
const STILL_GAP: (f32, f32) = (0.005, 0.001);
/// A prime, so that the poses do not fall in step with a cycle.
const POSES: usize = 23;

impl Library {
    /// The first that moves, or else the first: a T-pose gives physics nothing to show.
    pub fn opening_motion(&self) -> Option<&Arc<Motion>> {
        self.motions.iter().find(|motion| moves(motion, &self.rig.skeleton)).or(self.motions.first())
    }
}

fn moves(motion: &Motion, skeleton: &Skeleton) -> bool {
    let frames = |index: usize| -> Vec<Rigid> {
        let mut pose = skeleton.rest_pose().to_vec();
        let root = motion.sample(f64::from(motion.duration()) * index as f64 / POSES as f64, &mut pose);
        world_from_bones(skeleton, &pose, &root).iter().map(Rigid::of).collect()
    };
    let first = frames(0);
    let extent = first.iter().map(|bone| bone.position.distance(first[0].position)).fold(0.0, f32::max);
    let has_moved = |(now, first): (&Rigid, &Rigid)| {
        now.angle_to(first) > STILL_GAP.0 || now.position.distance(first.position) > STILL_GAP.1 * extent
    };
    (1..=POSES).any(|index| frames(index).iter().zip(&first).any(has_moved))
}
