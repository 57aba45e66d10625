//! Euler angles that never jump from one frame to the next.

use glam::{DQuat, DVec3, EulerRot};
use std::f64::consts::{PI, TAU};

/// The cosine of the middle angle under which the other two turn about one axis, and rounding would decide their shares.
const GIMBAL_LOCK: f64 = 2e-5;

/// In FBX's sequence. The first axis is turned about first, and all three are the parent's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum RotationOrder {
    #[default]
    Xyz,
    Xzy,
    Yzx,
    Yxz,
    Zxy,
    Zyx,
}

impl RotationOrder {
    pub fn from_fbx(number: usize) -> Option<Self> {
        [Self::Xyz, Self::Xzy, Self::Yzx, Self::Yxz, Self::Zxy, Self::Zyx].get(number).copied()
    }

    fn axes(self) -> ([usize; 3], EulerRot) {
        match self {
            Self::Xyz => ([0, 1, 2], EulerRot::ZYX),
            Self::Xzy => ([0, 2, 1], EulerRot::YZX),
            Self::Yzx => ([1, 2, 0], EulerRot::XZY),
            Self::Yxz => ([1, 0, 2], EulerRot::ZXY),
            Self::Zxy => ([2, 0, 1], EulerRot::YXZ),
            Self::Zyx => ([2, 1, 0], EulerRot::XYZ),
        }
    }

    /// Of radians about X, Y and Z.
    pub fn rotation(self, angles: DVec3) -> DQuat {
        let ([first, middle, last], order) = self.axes();
        DQuat::from_euler(order, angles[last], angles[middle], angles[first])
    }

    /// The radians about X, Y and Z that give `rotation` and are nearest to `near`.
    pub fn angles(self, rotation: DQuat, near: DVec3) -> DVec3 {
        let ([first, middle, last], order) = self.axes();
        let mut usual = DVec3::ZERO;
        (usual[last], usual[middle], usual[first]) = rotation.to_euler(order);
        if usual[middle].cos() < GIMBAL_LOCK {
            (usual[first], usual[last]) = (near[first], 0.0);
            let rest = rotation * self.rotation(usual).conjugate();
            usual[last] = 2.0 * rest.xyz()[last].atan2(rest.w);
        }
        let mut flipped = usual + PI;
        flipped[middle] = PI - usual[middle];
        let [usual, flipped] = [usual, flipped].map(|angles| angles + ((near - angles) / TAU).round() * TAU);
        if usual.distance(near) <= flipped.distance(near) { usual } else { flipped }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_whole_turns_about_any_axis_in_any_order_are_followed_evenly() {
        for (order, axis) in (0..6).flat_map(|order| DVec3::AXES.map(|axis| (order, axis))) {
            let (order, mut last) = (RotationOrder::from_fbx(order).unwrap(), DVec3::ZERO);
            for step in 0..=48 {
                let wanted = axis * TAU * f64::from(step) / 24.0;
                last = order.angles(DQuat::from_scaled_axis(wanted).as_quat().as_dquat().normalize(), last);
                assert!(last.distance(wanted) < 1e-3, "{order:?}: {last} for {wanted}");
            }
        }
    }

    #[test]
    fn angles_give_their_rotation_back_even_in_gimbal_lock() {
        for order in (0..6).filter_map(RotationOrder::from_fbx) {
            for middle in [0.3, PI / 2.0, -PI / 2.0, 2.5] {
                let mut angles = DVec3::new(0.4, -1.1, 2.0);
                angles[order.axes().0[1]] = middle;
                let found = order.angles(order.rotation(angles), angles);
                assert!(found.distance(angles) < 1e-6, "{order:?}: {found} for {angles}");
            }
        }
    }
}
