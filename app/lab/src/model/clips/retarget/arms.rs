//! Keeps the hands of a body with its own proportions on the floor, and on each other, where the source's are.

use super::posture::Posture;
use super::{Actor, Pair};
use crate::model::anatomy::{Part, Role, Side};
use glam::Vec3;
use tonus_core::authoring::Rigid;
use tonus_core::authoring::bend_knee;

/// Of a leg's length: a wrist's height over the floor, and the gap between two wrists, up to which they touch and
/// from which they are free.
const ON_THE_FLOOR: [f32; 2] = [0.1, 0.25];
const TOGETHER: [f32; 2] = [0.22, 0.4];
/// Of an arm's length. A straighter one would snap at the elbow.
const REACH: f32 = 0.995;

pub(super) struct Arms {
    arms: Vec<Arm>,
    /// Metres.
    leg: f32,
}

struct Arm {
    /// Upper, lower and hand.
    bones: [usize; 3],
    /// The source's upper arm and hand.
    source: [usize; 2],
    /// The way that the elbow points, in the upper arm's axes.
    elbow_behind: Vec3,
    reach: f32,
    /// Metres: how high the wrist is in the source and in the rig, if both stand on it. Otherwise 0.
    paw_heights: [f32; 2],
}

/// 1 up to the first bound, and 0 from the second.
fn nearness(value: f32, [full, none]: [f32; 2]) -> f32 {
    let share = ((none - value) / (none - full)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Arms {
    pub(super) fn new(
        source: &Actor,
        target: &Actor,
        posture: &Posture,
        pairs: &[Option<Pair>],
        leg: f32,
    ) -> Self {
        let arm = |side: Side| {
            let [upper, lower, hand] = Part::ARM.map(|part| target.find(Role::Sided(side, part)));
            let bones @ [upper, lower, hand] = [upper?, lower?, hand?];
            let [source_upper, _, source_hand] =
                [pairs[upper]?, pairs[lower]?, pairs[hand]?].map(|pair| pair.source);
            let heights = [source.rest[source_hand].position.y, target.rest[hand].position.y];
            let is_paw = heights.iter().all(|height| (0.0..0.5 * leg).contains(height));
            Some(Arm {
                bones,
                source: [source_upper, source_hand],
                elbow_behind: target.rest[upper].rotation.inverse()
                    * posture.rest_from_t_pose[upper]
                    * Vec3::NEG_Z,
                reach: REACH * (target.span(upper, lower).length() + target.span(lower, hand).length()),
                paw_heights: if is_paw { heights } else { [0.0; 2] },
            })
        };
        Self { arms: Side::BOTH.into_iter().filter_map(arm).collect(), leg }
    }

    /// How firmly a hand is on the floor, and where. As a foot does, it keeps its place under its own shoulder.
    fn on_the_floor(&self, arm: &Arm, source: &[Rigid], floor: f32, goals: &[Rigid]) -> (f32, Vec3) {
        let [shoulder, wrist] = arm.source.map(|bone| source[bone].position);
        let height = wrist.y - floor - arm.paw_heights[0];
        let along = goals[arm.bones[0]].position + wrist - shoulder;
        (nearness(height.abs() / self.leg, ON_THE_FLOOR), along.with_y(height + arm.paw_heights[1]))
    }

    /// How far the body must sink for its hands to reach the floor, in metres. `floor` is the source's height.
    pub(super) fn shortfall(&self, source: &[Rigid], floor: f32, goals: &[Rigid]) -> f32 {
        let shortfall = |arm: &Arm| {
            let (firmness, wanted) = self.on_the_floor(arm, source, floor, goals);
            let way = goals[arm.bones[0]].position - wanted;
            // An arm that would lie nearly flat draws its hand in instead.
            let highest =
                (arm.reach.powi(2) - way.with_y(0.0).length_squared()).max(0.5 * arm.reach.powi(2)).sqrt();
            firmness * (way.y - highest)
        };
        self.arms.iter().map(shortfall).fold(0.0, f32::max)
    }

    pub(super) fn place(&self, source: &[Rigid], floor: f32, goals: &mut [Rigid]) {
        let planted = |arm: &Arm| {
            let ((firmness, wanted), shoulder) =
                (self.on_the_floor(arm, source, floor, goals), goals[arm.bones[0]].position);
            let room = (arm.reach.powi(2) - (wanted.y - shoulder.y).powi(2)).max(0.0).sqrt();
            let wanted = (shoulder + (wanted - shoulder).with_y(0.0).clamp_length_max(room)).with_y(wanted.y);
            goals[arm.bones[2]].position.lerp(wanted, firmness)
        };
        let mut wrists: Vec<Vec3> = self.arms.iter().map(planted).collect();
        if let ([left, right], [left_wrist, right_wrist]) = (&self.arms[..], &mut wrists[..]) {
            let theirs = source[left.source[1]].position - source[right.source[1]].position;
            let firmness =
                nearness(theirs.length() / self.leg, TOGETHER) * f32::from(left.paw_heights[0] == 0.0);
            let gap = (*left_wrist - *right_wrist).lerp(theirs, firmness);
            let mut middle = left_wrist.midpoint(*right_wrist);
            // Short arms meet nearer to the chest.
            for (arm, side) in [(left, 0.5), (right, -0.5)].repeat(if firmness > 0.0 { 6 } else { 0 }) {
                let way = middle + side * gap - goals[arm.bones[0]].position;
                middle += firmness * (way.clamp_length_max(arm.reach) - way);
            }
            if firmness > 0.0 {
                (*left_wrist, *right_wrist) = (middle + gap / 2.0, middle - gap / 2.0);
            }
        }
        for (arm, wrist) in self.arms.iter().zip(wrists) {
            if wrist.distance(goals[arm.bones[2]].position) > 1e-5 * self.leg {
                bend_knee(arm.bones, arm.elbow_behind, wrist, goals);
            }
        }
    }
}
