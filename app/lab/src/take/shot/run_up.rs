//! How much of the pre-roll a stage has room for. A moving root spends it behind the start, where nobody chose the ground.

use super::keys::Segment;
use crate::take::Shot;
use glam::Vec3;
use tonus_core::authoring::STEEPEST;

/// Metres at size 1: the longest run-up, which is over a second of a run; and the room that it needs to either side.
const LONGEST: f32 = 5.0;
const ROOM: f32 = 0.5;
/// Metres at size 1 above the ground at which it looks for what is in the way. Lower rocks are stepped on.
const LOOKOUT: f32 = 0.9;
/// m/s at size 1. A bump that changes the upward speed by more at once throws the character off its keyframes.
const JOLT: f32 = 2.0;

impl Shot {
    /// Of the `steps` before time 0, those that come after the last bump, cliff, tree, fence or boulder on the way.
    pub(in crate::take) fn clear_run_up(&self, steps: usize) -> usize {
        let steps = if self.levels.is_empty() { steps } else { self.run_up_on_levels(steps) };
        let Some(stage) = self.stage.as_ref().filter(|_| self.objects.platform.is_none()) else {
            return steps;
        };
        let (size, segment, mut pose) = (self.ragdoll().size(), Segment::first(self), Vec::new());
        let mut place = |step: usize| {
            let root = segment.on_the_floor(self, -(step as f64) / self.step_hz(), &mut pose).position;
            root + Vec3::Y * self.tread_under(root)
        };
        let start = place(0);
        let (mut later, mut later_rise) = (start, start.y - place(1).y);
        let is_blocked = |&step: &usize| {
            let here = place(step);
            let (way, distance) = (std::mem::replace(&mut later, here) - here, here.distance(start));
            let jolt = (std::mem::replace(&mut later_rise, way.y) - way.y).abs() * self.step_hz() as f32;
            let is_rough = || {
                let (_, gap) = stage.nearest(here + Vec3::Y * LOOKOUT * size);
                jolt > JOLT * size.sqrt()
                    || gap < ROOM * size
                    || way.y.abs() > STEEPEST * way.with_y(0.0).length()
                    || !stage.contains(here)
            };
            // What is at the start itself is part of the shot.
            distance > LONGEST * size || (distance > ROOM * size && is_rough())
        };
        (1..=steps).find(is_blocked).map_or(steps, |step| (step - 1).max(1))
    }

    /// The same for a level's walls and ledges.
    fn run_up_on_levels(&self, steps: usize) -> usize {
        let (size, segment, mut pose) = (self.ragdoll().size(), Segment::first(self), Vec::new());
        let mut place = |step: usize| {
            segment.sample(self, -(step as f64) / self.step_hz(), &mut pose).position
                + Vec3::Y * LOOKOUT * size
        };
        let start = place(0);
        let is_blocked = |&step: &usize| {
            let (here, later) = (place(step), place(step - 1));
            let beyond = here + (here - start).normalize_or_zero() * ROOM * size;
            self.levels.crossing(start, beyond).is_some()
                || (here.y - later.y).abs() * (self.step_hz() as f32) > JOLT * size.sqrt()
        };
        (1..=steps).find(is_blocked).map_or(steps, |step| (step - 1).max(1))
    }
}
