//! Puts a scenario's wall, and its release, where the ghost's shapes call for them.

use super::keys::Segment;
use crate::model::block::rotation_of;
use crate::model::scenario::{Static, WallKind};
use crate::take::Shot;
use glam::Vec3;
use tonus_core::authoring::{Binding, world_from_bones};

const DIRECTIONS: usize = 72;
/// Poses searched for the clip's reach: every step of a clip up to a minute long.
const MAX_SAMPLES: f64 = 3600.0;

impl Shot {
    /// How far the ghost's shapes reach along each direction at `time`.
    pub(super) fn reach(
        &self,
        binding: &Binding,
        segment: &Segment,
        time: f64,
        directions: &[Vec3],
    ) -> Vec<f32> {
        let (mut pose, mut frames) = (Vec::new(), Vec::new());
        let root = segment.sample(self, time, &mut pose).to_transform();
        binding.place_bodies(&world_from_bones(&binding.skeleton, &pose, &root), &mut frames);
        let along = |&direction: &Vec3| {
            let bodies = binding.bodies.iter().zip(&frames);
            bodies
                .map(|(body, frame)| body.deepest_point(frame, -direction).dot(direction))
                .fold(f32::MIN, f32::max)
        };
        directions.iter().map(along).collect()
    }

    /// A wall goes in the level direction in which the ghost gains most on its first frame, or 45° from it, with
    /// its face halfway through the gain.
    pub(super) fn walls_in_reach(&self, binding: &Binding, kind: WallKind) -> Vec<Static> {
        let mut armed = binding.clone();
        armed.carry_usual();
        let binding = &armed;
        let yaw = |index: usize| index as f32 * 360.0 / DIRECTIONS as f32;
        let directions: Vec<Vec3> =
            (0..DIRECTIONS).map(|index| rotation_of([yaw(index), 0.0, 0.0]) * Vec3::Z).collect();
        let segment = Segment::first(self);
        let first = self.reach(binding, &segment, 0.0, &directions);
        let mut gains = vec![0.0_f32; DIRECTIONS];
        let duration = f64::from(self.motion.duration());
        let interval = (1.0 / self.step_hz()).max(duration / MAX_SAMPLES);
        for sample in 1..=(duration / interval).ceil() as usize {
            let reach = self.reach(binding, &segment, (sample as f64 * interval).min(duration), &directions);
            for ((gain, reach), first) in gains.iter_mut().zip(reach).zip(&first) {
                *gain = gain.max(reach - first);
            }
        }
        let wall = |index: usize, name: &str| {
            let half = Vec3::new(5.0, 2.5, 0.5) * binding.size;
            let center = directions[index] * (first[index] + gains[index] / 2.0 + half.z) + Vec3::Y * half.y;
            let triangles = kind == WallKind::Triangles;
            Static {
                name: name.to_owned(),
                center: center.into(),
                turn: [yaw(index), 0.0, 0.0],
                half: half.into(),
                triangles,
                ..Static::default()
            }
        };
        let best = (0..DIRECTIONS).rev().max_by(|&a, &b| gains[a].total_cmp(&gains[b])).unwrap_or(0);
        let mut sides = [DIRECTIONS / 8, DIRECTIONS * 7 / 8].map(|turn| (best + turn) % DIRECTIONS);
        sides.sort_by(|&a, &b| gains[b].total_cmp(&gains[a]));
        match kind {
            WallKind::Flat | WallKind::Triangles => vec![wall(best, "wall")],
            WallKind::Angled => vec![wall(sides[0], "wall")],
            WallKind::Corner => vec![wall(sides[0], "wall"), wall(sides[1], "side wall")],
        }
    }
}
