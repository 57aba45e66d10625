//! The pose that is being bent, and the planes that it is near.

use super::surroundings::Surroundings;
use crate::collision::Plane;
use crate::constants::{PUSH_TOLERANCE, SEPARATION_NEAR};
use crate::math::Rigid;
use glam::{Vec3, Vec3A, Vec4};

/// Metres at size 1 that a body may move before all the planes are measured again.
const UNWATCHED: f32 = 0.06;
/// Metres at size 1 by which skin is taken to reach beyond its body's shape.
const SKIN_REACH: f32 = 0.2;

pub(super) struct Pose<'a> {
    pub around: &'a Surroundings<'a>,
    pub joints: &'a mut [Rigid],
    pub world: &'a mut [Rigid],
    /// Per plane: the place of the first from it on that may be within [`SEPARATION_NEAR`] of its body.
    near: &'a mut Vec<usize>,
    /// Metres that a body may have moved since those were chosen.
    moved: f32,
    /// Whether it is known to be outside them all.
    pub is_clear: bool,
}

impl<'a> Pose<'a> {
    /// `world` is where `joints` put the bodies, and `near` is worked in.
    pub fn new(
        around: &'a Surroundings<'a>,
        joints: &'a mut [Rigid],
        world: &'a mut [Rigid],
        near: &'a mut Vec<usize>,
    ) -> Self {
        Self { around, joints, world, near, moved: f32::INFINITY, is_clear: false }
    }

    /// Call after changing joints.
    pub fn place(&mut self) {
        let (binding, mut shifted, mut turned) = (self.around.binding, Vec3A::ZERO, Vec4::ZERO);
        let skin = f32::from(!binding.skin.patches.is_empty()) * SKIN_REACH * binding.size;
        for &body in &binding.by_depth {
            let (bound, joint) = (&binding.bodies[body], self.joints[body]);
            let frame = bound.parent.map_or(joint, |parent| self.world[parent] * joint);
            let earlier = std::mem::replace(&mut self.world[body], frame);
            shifted = shifted.max((Vec3A::from(frame.position) - Vec3A::from(earlier.position)).abs());
            turned = turned.max(Vec4::from(frame.rotation - earlier.rotation).abs() * (bound.span + skin));
        }
        self.is_clear = false;
        self.moved += shifted.length() + 2.0 * turned.length();
    }

    /// The next plane that may be near its body now. `place` starts at 0, and is moved past it.
    #[inline]
    pub fn next_near(&mut self, place: &mut usize) -> Option<&'a Plane> {
        if self.moved > UNWATCHED * self.around.binding.size {
            self.choose_near();
        }
        *place = self.near.get(*place)? + 1;
        self.around.planes.get(*place - 1)
    }

    fn choose_near(&mut self) {
        let (around, mut next) = (self.around, self.around.planes.len());
        let gap = (UNWATCHED + SEPARATION_NEAR) * around.binding.size;
        self.near.resize(next, 0);
        for (place, (plane, near)) in around.planes.iter().zip(self.near.iter_mut()).enumerate().rev() {
            next = if around.is_within(plane, self.world, gap) { place } else { next };
            *near = next;
        }
        self.moved = 0.0;
    }

    pub fn is_inside(&mut self) -> bool {
        let mut place = 0;
        while let Some(plane) = self.next_near(&mut place) {
            if self.around.depth_in(plane, self.world).1 > 0.0 {
                return true;
            }
        }
        self.is_clear = true;
        false
    }

    /// Goes back toward an earlier pose, until no joint is over `most` metres from its place in that. Returns whether any was.
    pub fn keep_near(&mut self, before: &[(Rigid, Vec3)], most: f32) -> bool {
        let moves = self.world.iter().zip(before).map(|(frame, (_, place))| frame.position.distance(*place));
        let share = most / moves.fold(0.0, f32::max);
        if share < 1.0 {
            self.joints
                .iter_mut()
                .zip(before)
                .for_each(|(joint, (earlier, _))| *joint = earlier.lerp(joint, share));
            self.place();
        }
        share < 1.0
    }

    /// Three rounds settle a corner whose planes are not at right angles.
    pub fn back_away(&mut self) {
        for _ in 0..3 {
            if !self.shift_root(|_| true, 0.0) {
                break;
            }
        }
    }

    /// Moves all of it until no chosen plane is deeper than `allowed`.
    pub fn shift_root(&mut self, chosen: impl Fn(&Plane) -> bool, allowed: f32) -> bool {
        if self.is_clear {
            return false;
        }
        let (around, mut moved) = (self.around, false);
        let mut place = 0;
        while let Some(plane) = self.next_near(&mut place) {
            if !chosen(plane) || around.binding.bodies[plane.body].passenger {
                continue;
            }
            let excess = (around.depth_in(plane, self.world).1 - allowed) * around.yields[0].share;
            if excess > 0.1 * PUSH_TOLERANCE * around.binding.size {
                self.joints[0].position += plane.normal * excess;
                self.world.iter_mut().for_each(|frame| frame.position += plane.normal * excess);
                (moved, self.moved) = (true, self.moved + excess);
            }
        }
        moved
    }
}
