//! Carries the root over a stage's ground, and over what can be climbed, as a game's character controller does. The
//! runtime then sets the feet down. It depends on the keys alone, so a take scrubs through it.

use super::keys::Segment;
use crate::model::profiles::{feet, is_biped};
use crate::take::Shot;
use crate::take::stage::PlacedStage;
use glam::{Quat, Vec3};
use std::ops::Range;
use tonus_core::Transform;
use tonus_core::authoring::{Binding, Rigid, STEEPEST, file, world_from_bones};

/// Metres at size 1, from the middle: the ground that a figure rides.
const FIGURE_REACH: f32 = 0.45;

/// The hips' height as a share of their standing height, over which a figure goes from lying on a slope to upright.
const RISING: Range<f32> = 0.25..0.5;

#[derive(Debug)]
pub(in crate::take) struct Footing {
    pub(super) binding: Binding,
    /// Where each foot stands at rest, from under the root body. A figure with none has that place itself.
    pub(super) stance: Vec<Vec3>,
    /// Whether it stands on more than two, and so pitches with the ground.
    pub(super) pitches: bool,
}

impl Footing {
    pub fn new(binding: &Binding) -> Self {
        let ragdoll = &file(&binding.tuning).ragdoll;
        let place = |foot: usize| {
            (Vec3::from(ragdoll.bodies[foot].rest) - Vec3::from(ragdoll.bodies[0].rest)).with_y(0.0)
        };
        let mut stance: Vec<Vec3> = feet(ragdoll).into_iter().map(place).collect();
        let pitches = stance.len() > 2 && !is_biped(ragdoll);
        stance.extend(stance.is_empty().then_some(Vec3::ZERO));
        Self { binding: binding.clone(), stance, pitches }
    }

    /// The root body's joint.
    pub(super) fn hips(&self, root: &Rigid, pose: &[Transform]) -> Vec3 {
        world_from_bones(&self.binding.skeleton, pose, &root.to_transform())[self.binding.bodies[0].bone]
            .translation
            .into()
    }

    /// The root on the ground. A figure that lies tilts with that, and one on all fours pitches.
    pub fn follow(
        &self,
        shot: &Shot,
        segment: &Segment,
        time: f64,
        root: &Rigid,
        pose: &[Transform],
    ) -> Rigid {
        // A character that gets up has left the path, and is keyed from whatever it lies on.
        let (stage, rise) =
            (shot.stage.as_deref(), segment.on_path.then(|| self.climb(shot, segment, time)).flatten());
        if stage.is_none() && rise.is_none() {
            return *root;
        }
        let (hips, rise) = (self.hips(root, pose), rise.unwrap_or_default());
        let upright =
            eased(RISING, hips.y / file(&self.binding.tuning).ragdoll.bodies[0].rest[1].max(f32::EPSILON));
        let (pivot, ahead) = (hips.with_y(0.0), (root.rotation * Vec3::Z).with_y(0.0).normalize_or_zero());
        let (height, slope) =
            stage.map(|stage| stage.plane_at(pivot, FIGURE_REACH * self.binding.size)).unwrap_or_default();
        let (height, slope) = (height + rise.height, slope + rise.slope);
        let standing = if self.pitches { ahead * slope.dot(ahead) } else { Vec3::ZERO };
        let tilt = Quat::from_rotation_arc(Vec3::Y, (Vec3::Y - slope.lerp(standing, upright)).normalize());
        Rigid::new(pivot.with_y(height) - tilt * pivot, tilt) * *root
    }
}

impl PlacedStage {
    /// The ground within `reach` of a point, evened out: its height, and its rise per metre along X and Z.
    fn plane_at(&self, point: Vec3, reach: f32) -> (f32, Vec3) {
        let (middle, most) = (self.height(point), STEEPEST * reach);
        let rise = |way: Vec3| (self.height(point + way * reach) - middle).clamp(-most, most);
        let [east, west, south, north] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(rise);
        let slope = Vec3::new(east - west, 0.0, south - north) / (2.0 * reach);
        (middle + (east + west + south + north) / 5.0, slope.clamp_length_max(STEEPEST))
    }
}

/// From 0 to 1 as a value crosses a range, with no kink at either end.
fn eased(range: Range<f32>, value: f32) -> f32 {
    let share = ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
