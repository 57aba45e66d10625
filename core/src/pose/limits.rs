//! Joint limits that give way to the keyframes. Real clips break anatomy, and fixed limits would fight them.

use crate::constants::{HINGE_SWING, LIMIT_CLOSING_SPEED, LIMIT_MARGIN, TWIST_FREE_ANGLE, TWIST_FREE_SWING};
use crate::tuning::ragdoll::Limit;
use glam::{Quat, Vec3};
use std::f32::consts::PI;

/// A cone and a range of twist, in radians.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Range {
    pub swing: f32,
    pub twist: [f32; 2],
}

/// A joint's limit, and how far it is open now.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LiveLimit {
    /// The middle of the range, in the parent body's frame.
    pub parent_from_limit: Quat,
    pub child_from_limit: Quat,
    tuned: Range,
    pub open: Range,
}

impl LiveLimit {
    pub fn new(limit: &Limit) -> Self {
        let child_from_limit = Quat::from_array(limit.frame).normalize();
        let parent_from_limit = (Quat::from_array(limit.center) * child_from_limit).normalize();
        let tuned = Range { swing: limit.swing.to_radians(), twist: limit.twist.map(f32::to_radians) };
        Self { parent_from_limit, child_from_limit, tuned, open: tuned }
    }

    /// The hinge's axis in the parent body's frame, if this is a hinge.
    pub fn hinge_axis(&self) -> Option<Vec3> {
        (self.tuned.swing < HINGE_SWING).then(|| self.parent_from_limit * Vec3::X)
    }

    /// Closes toward the tuned range for `seconds`.
    pub fn close(&mut self, seconds: f32) {
        let closing = LIMIT_CLOSING_SPEED * seconds;
        self.open.swing = (self.open.swing - closing).max(self.tuned.swing);
        if self.open.swing < TWIST_FREE_SWING {
            self.open.twist[0] = (self.open.twist[0] + closing).min(self.tuned.twist[0]);
            self.open.twist[1] = (self.open.twist[1] - closing).max(self.tuned.twist[1]);
        }
    }

    /// Opens far enough to hold this rotation of the child in its parent's frame.
    pub fn admit(&mut self, rotation: Quat) {
        let (swing, twist) = self.split(rotation);
        let swing = swing_angle(swing);
        let open = &mut self.open;
        open.swing = open.swing.max(swing + LIMIT_MARGIN).min(PI);
        // A twist that passes half a turn comes back from the other side, through any stop that is left there.
        open.twist = if swing > TWIST_FREE_SWING || twist.abs() > TWIST_FREE_ANGLE {
            [-PI, PI]
        } else {
            [
                open.twist[0].min(twist - LIMIT_MARGIN).max(-PI),
                open.twist[1].max(twist + LIMIT_MARGIN).min(PI),
            ]
        };
    }

    /// How far a rotation is inside the open range, in radians; negative outside.
    pub fn room(&self, rotation: Quat) -> f32 {
        let (swing, twist) = self.split(rotation);
        let [least, most] = self.open.twist;
        let twist_room = if most - least < 2.0 * PI { (twist - least).min(most - twist) } else { PI };
        twist_room.min(self.open.swing - swing_angle(swing))
    }

    /// The nearest rotation inside the open range, if this one is outside.
    pub fn clamp(&self, rotation: Quat) -> Option<Quat> {
        let (swing, twist) = self.split(rotation);
        let angle = swing_angle(swing);
        let allowed_twist = twist.clamp(self.open.twist[0], self.open.twist[1]);
        if angle <= self.open.swing && allowed_twist == twist {
            return None;
        }
        let swing = Quat::from_axis_angle(swing.xyz().normalize_or(Vec3::Y), angle.min(self.open.swing));
        let turn = swing * Quat::from_rotation_x(allowed_twist);
        Some((self.parent_from_limit * turn * self.child_from_limit.conjugate()).normalize())
    }

    /// The turn from the middle of the range, as a swing after a twist angle.
    fn split(&self, rotation: Quat) -> (Quat, f32) {
        let turn = self.parent_from_limit.conjugate() * rotation * self.child_from_limit;
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let twist = glam::Vec2::new(turn.x, turn.w).normalize_or(glam::Vec2::Y);
        (turn * Quat::from_xyzw(-twist.x, 0.0, 0.0, twist.y), 2.0 * twist.x.atan2(twist.y))
    }
}

fn swing_angle(swing: Quat) -> f32 {
    2.0 * swing.xyz().length().atan2(swing.w)
}
