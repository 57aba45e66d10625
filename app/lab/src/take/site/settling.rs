//! Sets a scenario's things and its release, which are given as if on a floor, on a stage's ground.

use super::Site;
use crate::model::scenario::{Release, Scenario, Static, rotation_of};
use crate::take::Shot;
use crate::take::keys::Passage;
use glam::{Quat, Vec3};
use tonus_core::authoring::{Binding, Rigid, Shape, collider_for, world_from_bones};

/// Metres within which a release is at its height.
const TOLERANCE: f32 = 0.002;
/// Metres at size 1 by which a character is raised at a time to get out of a rock, and how often.
const NUDGE: f32 = 0.1;
const MOST_NUDGES: usize = 100;

impl Site {
    /// Each is raised by the ground under its middle. Stairs become statics.
    pub(in crate::take) fn settle(&self, scenario: &mut Scenario) {
        scenario.statics.iter_mut().for_each(|block| self.seat(block, block.center));
        for stairs in std::mem::take(&mut scenario.stairs) {
            for mut step in stairs.statics() {
                self.seat(&mut step, stairs.center);
                scenario.statics.push(step);
            }
        }
        for scenery in scenario.scenery.iter_mut().filter(|scenery| !scenery.carried) {
            let (corners, _) = scenery.shape.corners();
            let lift = self.height(corners.iter().sum::<Vec3>() / corners.len() as f32);
            scenery.shape = scenery.shape.moved(&Rigid::new(Vec3::Y * lift, Quat::IDENTITY));
        }
        // By the highest ground under it, so that it does not start inside a slope.
        for prop in &mut scenario.props {
            let shape = prop.shape.moved(&Rigid::new(prop.position.into(), rotation_of(prop.turn)));
            prop.position[1] += self.heights_under(&shape).fold(f32::MIN, f32::max);
        }
    }

    /// Raises a static by the ground at a point. An upright one that stood on the floor grows down to meet a slope.
    pub(in crate::take) fn seat(&self, block: &mut Static, point: [f32; 3]) {
        let stands = block.stands_on_floor();
        block.center[1] += self.height(point.into());
        let shape =
            Shape::Box { center: block.center, rotation: block.frame().rotation.into(), half: block.half };
        let gap = block.center[1] - block.half[1] - self.heights_under(&shape).fold(f32::MAX, f32::min);
        if stands && gap > 0.0 {
            block.center[1] -= gap / 2.0;
            block.half[1] += gap / 2.0;
        }
    }

    fn heights_under(&self, shape: &Shape) -> impl Iterator<Item = f32> {
        let (corners, radius) = shape.corners();
        let around = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|side| side * radius);
        corners.into_iter().flat_map(move |corner| around.map(|side| self.height(corner + side)))
    }
}

impl Shot {
    /// Raises a release until every body is its height above the ground under it, and none is in a rock or a fence.
    pub(in crate::take) fn clear_the_ground(&mut self, binding: &Binding) {
        let Some((site, Release { height, .. })) = self.site.clone().zip(self.scenario.release) else {
            return;
        };
        let colliders: Vec<_> = self.ragdoll().bodies.iter().map(|body| collider_for(&body.shape)).collect();
        let (mut pose, mut frames) = (Vec::new(), Vec::new());
        for _ in 0..MOST_NUDGES {
            let root = Passage::first(self).sample(self, 0.0, &mut pose).to_transform();
            binding.place_bodies(&world_from_bones(&binding.skeleton, &pose, &root), &mut frames);
            let (short, nudge) = (height - site.least_clearance(binding, &frames), NUDGE * binding.size);
            let is_caught = |body: usize| {
                site.depth(&binding.bodies[body], &frames[body], &colliders[body]) > nudge / 4.0
            };
            self.scenario.path.start[1] += match short > TOLERANCE {
                true => short,
                false if (0..frames.len()).any(is_caught) => nudge,
                false => return,
            };
        }
    }
}
