//! Places the joints of a body that has another's rotations but its own proportions, with its feet on the floor.

use super::arms::Arms;
use super::feet::Foot;
use super::floor::Footing;
use super::posture::Posture;
use super::{Actor, Pair};
use crate::model::anatomy::{Part, Role, Side};
use crate::model::hierarchy::Hierarchy;
use glam::Vec3;
use tonus_core::authoring::Rigid;
use tonus_core::authoring::bend_knee;

pub(super) struct Body {
    /// In the source, then in the rig: the bones whose middle is the pelvis.
    pelvis: [[usize; 2]; 2],
    hips: usize,
    /// Each after the one that it hangs from.
    joints: Vec<Joint>,
    legs: Vec<Leg>,
    arms: Arms,
    /// Metres: how high a planted ankle is in the source, then in the rig.
    ankle_heights: [f32; 2],
}

struct Joint {
    bone: usize,
    /// The part that it hangs from in a body, whatever the skeleton says.
    above: usize,
    /// In the axes of `above`.
    offset: Vec3,
    /// Whether the skeleton hangs it from something else, as it does a foot that is an IK target.
    is_loose: bool,
}

struct Leg {
    /// Upper, lower and foot.
    bones: [usize; 3],
    source_upper: usize,
    /// In the source, then in the rig.
    feet: [Foot; 2],
    /// The way that the knee points, in the upper leg's axes.
    knee_ahead: Vec3,
}

/// Metres from hip to ankle along the bones, as the mean of both legs.
pub(super) fn leg_length(actor: &Actor) -> Option<f32> {
    let length = |side: Side| {
        let [upper, lower, foot] = Part::LEG.map(|part| actor.at(Role::Sided(side, part)));
        Some(upper?.distance(lower?) + lower?.distance(foot?))
    };
    Some(length(Side::Left)?.midpoint(length(Side::Right)?))
}

impl Body {
    /// `actors` are the source and the rig. Both have hips.
    pub(super) fn new(actors: [(&Actor, &Posture); 2], pairs: &[Option<Pair>]) -> Self {
        let [(source, source_posture), (target, posture)] = actors;
        let paired = |role: Role| target.find(role).filter(|&bone| pairs[bone].is_some());
        let mut joints = Vec::new();
        let mut hang = |mut above: usize, roles: &[Role]| {
            for bone in roles.iter().filter_map(|&role| paired(role)) {
                let mut between = target.lineage(bone).take_while(|&it| it != above);
                let is_loose = between.any(|it| {
                    target.parent(it).is_none() || target.parent(it) != target.body().parents()[it]
                });
                joints.push(Joint { bone, above, offset: target.local_span(above, bone), is_loose });
                above = bone;
            }
            above
        };
        let hips = target.find(Role::Hips).unwrap_or_default();
        let chest = hang(hips, &Role::SPINE);
        hang(chest, &[Role::Neck, Role::Head]);
        for side in Side::BOTH {
            let shoulder = hang(chest, &[Role::Sided(side, Part::Shoulder)]);
            hang(shoulder, &Part::ARM.map(|part| Role::Sided(side, part)));
            hang(hips, &Part::LEG.map(|part| Role::Sided(side, part)));
        }
        let leg = |(index, side): (usize, Side)| {
            let [upper, lower, foot] = Part::LEG.map(|part| paired(Role::Sided(side, part)));
            let bones = [upper?, lower?, foot?];
            let toes = Role::Sided(side, Part::Toes);
            let (theirs, ours) = (source_posture.feet[index]?, posture.feet[index]?);
            Some(Leg {
                bones,
                source_upper: pairs[bones[0]]?.source,
                feet: [
                    if source.find(toes).is_some() { theirs } else { theirs.stiffened(source) },
                    if paired(toes).is_some() { ours } else { ours.stiffened(target) },
                ],
                knee_ahead: target.rest[bones[0]].rotation.inverse()
                    * posture.rest_from_t_pose[bones[0]]
                    * Vec3::Z,
            })
        };
        let legs: Vec<Leg> = Side::BOTH.into_iter().enumerate().filter_map(leg).collect();
        let pelvis = match &legs[..] {
            [left, right] => [[left.source_upper, right.source_upper], [left.bones[0], right.bones[0]]],
            _ => [[source.find(Role::Hips).unwrap_or_default(); 2], [hips; 2]],
        };
        let floor = |actor: usize| {
            legs.iter().map(|leg| leg.feet[actor].ankle_height).reduce(f32::min).unwrap_or_default()
        };
        let arms = Arms::new(source, target, posture, pairs, leg_length(target).unwrap_or(target.size / 2.0));
        Self { pelvis, hips, joints, ankle_heights: [0, 1].map(floor), legs, arms }
    }

    /// The bones that need a position as well as a rotation.
    pub(super) fn loose_bones(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().filter(|joint| joint.is_loose).map(|joint| joint.bone).chain([self.hips])
    }

    /// The point of the floor under the source's pelvis.
    pub(super) fn ground_point(&self, source: &[Rigid]) -> Vec3 {
        middle(source, self.pelvis[0]).with_y(0.0)
    }

    /// Whether the source is a capture whose floor is known only from its footfalls.
    pub(super) fn has_measured_floor(&self) -> bool {
        self.legs.len() == 2 && self.legs.iter().all(|leg| leg.feet[0].is_measured)
    }

    /// The source's lower foot. It has both legs.
    pub(super) fn footing(&self, source: &[Rigid]) -> Footing {
        let feet = [0, 1].map(|side| self.legs[side].feet[0]);
        let ankles = feet.map(|foot| source[foot.bone].position);
        let soles = [0, 1].map(|side| ankles[side].y - feet[side].toe_dip(source[feet[side].bone].rotation));
        let lower = usize::from(soles[1] < soles[0]);
        Footing { ankles, lower, clearance: soles[lower] - self.ankle_heights[0] }
    }

    /// Given the rig's world rotations in `goals`, sets its positions and bends its limbs. `origin` is the point of the
    /// source's floor that becomes the rig's origin.
    pub(super) fn place(&self, source: &[Rigid], origin: Vec3, goals: &mut [Rigid]) {
        let hang_all = |goals: &mut [Rigid]| {
            self.joints
                .iter()
                .for_each(|joint| goals[joint.bone].position = goals[joint.above].point(joint.offset));
        };
        hang_all(goals);
        let rise = self.ankle_heights[1] - self.ankle_heights[0];
        let pelvis = middle(source, self.pelvis[0]) - origin + Vec3::Y * rise;
        goals[self.hips].position += pelvis - middle(goals, self.pelvis[1]);
        hang_all(goals);
        let sink = self.arms.shortfall(source, origin.y, goals);
        if sink > 0.0 {
            goals[self.hips].position.y -= sink;
            hang_all(goals);
        }
        self.arms.place(source, origin.y, goals);
        for leg in &self.legs {
            let ([upper, _, foot], [theirs, ours]) = (leg.bones, leg.feet);
            // Along the floor the ankle keeps its place under its own hip, so that wide hips keep a wide stance.
            // Upward, the lower of heel and toes keeps its clearance, so that a long foot does not dig in.
            let ankle = source[theirs.bone];
            let along = goals[upper].position + ankle.position - source[leg.source_upper].position;
            let dips = ours.toe_dip(goals[foot].rotation) - theirs.toe_dip(ankle.rotation);
            // An ankle below its standing height, as when lying down, nears the floor in proportion.
            let is_lying =
                !theirs.is_measured && ankle.position.y < theirs.ankle_height && theirs.ankle_height > 0.0;
            let standing = if is_lying { ankle.position.y.max(0.0) / theirs.ankle_height } else { 1.0 };
            let wanted = along.with_y(ankle.position.y - origin.y + standing * rise + dips);
            bend_knee(leg.bones, leg.knee_ahead, wanted, goals);
        }
    }
}

fn middle(frames: &[Rigid], [left, right]: [usize; 2]) -> Vec3 {
    frames[left].position.midpoint(frames[right].position)
}
