//! How a loop's feet carry it over the ground.

use crate::model::clips::Motion;
use crate::model::profiles::feet;
use glam::Vec3;
use itertools::Itertools;
use tonus_core::Transform;
use tonus_core::authoring::{Binding, Rigid, file, world_from_bones};

/// Poses that are read of a loop.
const POSES: usize = 96;
/// Metres at size 1: how far above the lowest that any sole gets a foot is still planted, and how far from the floor
/// that lowest may be. A swim's feet never bear on anything.
const PLANTED: f32 = 0.015;
const OFF_THE_FLOOR: f32 = 0.12;
/// m/s at size 1. Slower feet only shuffle.
const LEAST_SPEED: f32 = 0.1;
/// A foot steps if it does at least one in so many parts of the carrying.
const LEAST_SHARE: usize = 8;

/// What a clip's feet say of how fast it goes.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Stride {
    /// m/s in the character's axes: the root's velocity at which a planted foot stands still, with the clip in place.
    /// Zero for a clip that does not loop, or does not step.
    pub velocity: Vec3,
    /// How often each foot steps in one loop.
    pub(super) cycles: u32,
    /// The share of the loop at which the first foot swings past the middle of its travel.
    pub(super) phase: f32,
}

impl Stride {
    pub fn of(binding: &Binding, motion: &Motion) -> Self {
        Self::measure(binding, motion, |time, pose| {
            motion.sample_in_place(time, pose);
            Transform::IDENTITY
        })
    }

    /// The velocity that the clip's own travel leaves for a game to add.
    pub(super) fn lacking(binding: &Binding, motion: &Motion) -> Vec3 {
        Self::measure(binding, motion, |time, pose| motion.sample(time, pose)).velocity
    }

    fn measure(
        binding: &Binding,
        motion: &Motion,
        sample: impl Fn(f64, &mut [Transform]) -> Transform,
    ) -> Self {
        let (feet, interval) = (feet(&file(&binding.tuning).ragdoll), motion.duration() / POSES as f32);
        if !motion.is_loop() || interval <= 0.0 || feet.is_empty() {
            return Self::default();
        }
        let bodies_in = |index: usize| {
            let (mut pose, mut bodies) = (binding.skeleton.rest_pose().to_vec(), Vec::new());
            let root = sample(f64::from(interval * index as f32), &mut pose);
            binding.place_bodies(&world_from_bones(&binding.skeleton, &pose, &root), &mut bodies);
            bodies
        };
        let poses: Vec<Vec<Rigid>> = (0..=POSES).map(bodies_in).collect();
        // Each foot with the height of its lowest point, and the root's velocity that would keep that very point still.
        let soles = poses
            .windows(2)
            .cartesian_product(&feet)
            .map(|(pair, &foot)| {
                let sole = binding.bodies[foot].deepest_point(&pair[0][foot], Vec3::Y);
                (
                    foot,
                    sole.y,
                    (sole - pair[1][foot].point(pair[0][foot].inverse().point(sole))).with_y(0.0) / interval,
                )
            })
            .collect_vec();
        // Not the very lowest, which may be one toe's dip through the floor.
        let level =
            soles.iter().map(|it| it.1).sorted_by(f32::total_cmp).nth(soles.len() / 10).unwrap_or_default();
        let planted = soles.iter().filter(|it| it.1 <= level.max(0.0) + PLANTED * binding.size).collect_vec();
        let rough = median(planted.iter().map(|it| it.2));
        // Without a foot that drags as it swings, or the one that stays behind in a lunge.
        let carrying =
            planted.iter().filter(|it| it.2.dot(rough) > rough.length_squared() / 4.0).collect_vec();
        let steps = carrying
            .iter()
            .counts_by(|it| it.0)
            .into_values()
            .filter(|&poses| poses * LEAST_SHARE >= carrying.len())
            .count();
        let velocity = median(carrying.iter().map(|it| it.2));
        if level.abs() > OFF_THE_FLOOR * binding.size
            || rough.length() < LEAST_SPEED * binding.size
            || steps < feet.len().min(2)
        {
            return Self::default();
        }
        let ahead =
            poses[..POSES].iter().map(|bodies| (bodies[feet[0]].position - bodies[0].position).dot(velocity));
        let swings = swings(&ahead.collect_vec());
        let phase = swings.first().map_or(0.0, |&pose| pose as f32 / POSES as f32);
        Self { velocity, cycles: swings.len().max(1) as u32, phase }
    }
}

/// Along each axis.
fn median(velocities: impl Iterator<Item = Vec3> + Clone) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| {
        let speeds = velocities.clone().map(|it| it[axis]).sorted_by(f32::total_cmp).collect_vec();
        speeds.get(speeds.len() / 2).copied().unwrap_or_default()
    }))
}

/// The places in a loop of numbers at which they rise through their middle, from the lowest quarter of their range.
fn swings(numbers: &[f32]) -> Vec<usize> {
    let (least, most) = numbers.iter().copied().minmax().into_option().unwrap_or_default();
    let (mut is_behind, mut found) = (false, Vec::new());
    // The first time round only finds out how the loop starts.
    for (index, &number) in numbers.iter().chain(numbers).enumerate() {
        is_behind |= number < least + (most - least) / 4.0;
        if number > least.midpoint(most) && std::mem::take(&mut is_behind) {
            found.extend(index.checked_sub(numbers.len()));
        }
    }
    found
}
