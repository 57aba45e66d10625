//! Twist bones that the clip lacks take their share of the next joint's twist.

use super::geometry::twist_angle;
use super::{Actor, Retarget};
use crate::model::hierarchy::Hierarchy;
use glam::{Quat, Vec3};
use std::f32::consts::TAU;
use tonus_core::authoring::Rigid;

/// Of a segment's length: how far off it a bone may sit and still be in line.
const IN_LINE: f32 = 0.05;

/// An unpaired bone on the segment between two paired ones.
pub(super) struct Twist {
    pub bone: usize,
    pub start: usize,
    pub end: usize,
    /// How far along it sits, and so how much of the twist it takes.
    share: f32,
    /// Along the segment, in the axes of `start`.
    axis: Vec3,
    /// Radians at the last sample, so that a twist through half a turn does not flip.
    angle: f32,
}

/// In the bones' order. Those in the chain count whatever their names; those beside it, as Unreal's are, only if they
/// are called twist or roll bones.
pub(super) fn find(retarget: &Retarget) -> Vec<Twist> {
    let Retarget { target, pairs, .. } = retarget;
    let anchors = retarget.anchors();
    let mut ends: Vec<Vec<usize>> = vec![Vec::new(); pairs.len()];
    for (end, start) in anchors.iter().enumerate().filter(|(end, _)| pairs[*end].is_some()) {
        start.iter().for_each(|&start| ends[start].push(end));
    }
    let twist = |bone: usize| {
        let start = anchors[bone].filter(|_| pairs[bone].is_none())?;
        let name = target.skeleton.names()[bone].to_lowercase();
        let is_named = name.contains("twist") || name.contains("roll");
        ends[start].iter().filter(|&&end| is_named || target.body().descends(end, bone)).find_map(|&end| {
            let (segment, at) = (target.local_span(start, end), target.local_span(start, bone));
            let (axis, length) = (segment.try_normalize()?, segment.length());
            let share = at.dot(axis) / length;
            let is_on =
                (0.0..=1.0).contains(&share) && at.reject_from_normalized(axis).length() < IN_LINE * length;
            is_on.then_some(Twist { bone, start, end, share, axis, angle: 0.0 })
        })
    };
    (0..pairs.len()).filter_map(twist).collect()
}

impl Twist {
    /// The bone's world rotation, given those of the segment's ends.
    pub(super) fn rotation(&mut self, target: &Actor, goals: &[Rigid]) -> Quat {
        let start_from =
            |bone: usize| target.rest[self.start].rotation.inverse() * target.rest[bone].rotation;
        let start = goals[self.start].rotation;
        let turn = start.inverse() * goals[self.end].rotation * start_from(self.end).inverse();
        let angle = twist_angle(turn, self.axis);
        let unwound = angle + ((self.angle - angle) / TAU).round() * TAU;
        // No joint twists three quarters of a turn: the angle has been carried round by a swing.
        self.angle = if unwound.abs() < 0.75 * TAU { unwound } else { angle };
        start * Quat::from_axis_angle(self.axis, self.share * self.angle) * start_from(self.bone)
    }
}
