//! How a foot lies when it is flat on the floor.

use super::Actor;
use super::geometry::frame;
use crate::model::anatomy::{Part, Role, Side};
use crate::model::clips::keys;
use crate::model::hierarchy::Hierarchy;
use glam::{Quat, Vec3};
use itertools::{Itertools, iproduct};
use std::ops::RangeInclusive;
use tonus_core::authoring::Rigid;

/// Poses that are searched for footfalls, over all of a file's clips, and the share in which a foot is lowest.
const SAMPLES: usize = 120;
const PLANTED_SHARE: f32 = 0.15;
/// Of the rig's size: where an ankle is when it stands on the floor.
const STANDING: RangeInclusive<f32> = -0.02..=0.25;
/// Radians. A bare skeleton's legs that are splayed further than this have rolled its feet with them.
const SPLAY: f32 = 0.2;

#[derive(Debug, Clone, Copy)]
pub(super) struct Foot {
    pub bone: usize,
    /// Its world rotation when it is flat and points ahead.
    pub flat: Quat,
    /// The ankle's height then, in metres.
    pub ankle_height: f32,
    /// Whether that was measured in the clips, for want of a rest pose that stands on the floor.
    pub is_measured: bool,
    /// Where it rolls off the floor, in its own axes: the joint of its toes, or the tip of its sole.
    toes: Vec3,
}

impl Foot {
    /// From the rest pose where that stands properly, or else from the moments in its clips when the foot is lowest.
    /// `shin` is the lower leg's turn from the T-pose.
    pub(super) fn of(actor: &Actor, side: Side, is_neutral: bool, shin: Quat) -> Option<Self> {
        let bone = actor.find(Role::Sided(side, Part::Foot))?;
        let rest = actor.rest[bone];
        let toes =
            actor.find(Role::Sided(side, Part::Toes)).map_or(Vec3::ZERO, |toes| actor.local_span(bone, toes));
        let leg = (actor.at(Role::Sided(side, Part::UpperLeg))? - rest.position).normalize_or_zero();
        let is_flat = is_neutral && leg.y > 0.5 && (!actor.rig.meshes.is_empty() || leg.x.abs() < SPLAY);
        let mut foot =
            Self { bone, flat: rest.rotation, ankle_height: rest.position.y, is_measured: false, toes };
        if is_flat && STANDING.contains(&(rest.position.y / actor.size)) {
            return Some(foot);
        }
        let planted = planted(actor, bone, toes);
        foot.is_measured = true;
        foot.ankle_height = planted.iter().map(|frame| frame.position.y).sum::<f32>() / planted.len() as f32;
        if !is_flat {
            let up: Vec3 = planted.iter().map(|frame| frame.rotation.inverse() * Vec3::Y).sum();
            let ahead = toes.try_normalize().unwrap_or(rest.rotation.inverse() * shin * Vec3::Z);
            foot.flat = frame(up, up.cross(ahead)).map_or(rest.rotation, Quat::inverse);
        }
        Some(foot)
    }

    /// The same foot with toes that do not bend, so that it rolls off the tip of its skin.
    pub(super) fn stiffened(self, actor: &Actor) -> Self {
        let bone_from_world = actor.rest[self.bone].inverse();
        let mut points = Vec::new();
        for mesh in actor.rig.meshes.iter().filter(|mesh| mesh.skin.iter().any(|it| it.bone == self.bone)) {
            let is_foot =
                mesh.skin.iter().map(|joint| actor.body().descends(joint.bone, self.bone)).collect_vec();
            let vertices = mesh.positions.iter().zip(mesh.joints.iter().map(|joints| usize::from(joints[0])));
            for (position, joint) in vertices.filter(|&(_, joint)| is_foot[joint]) {
                let joint = mesh.skin[joint];
                let world_from_mesh = actor.rest_matrices[joint.bone] * joint.bone_from_mesh;
                points.push(bone_from_world.point(world_from_mesh.transform_point3((*position).into())));
            }
        }
        let ahead_and_down = self.flat.inverse() * (Vec3::Z - Vec3::Y);
        let tip = points.into_iter().max_by(|a, b| a.dot(ahead_and_down).total_cmp(&b.dot(ahead_and_down)));
        Self { toes: tip.unwrap_or(self.toes), ..self }
    }

    /// How far below their flat height the toes reach when the foot has this world rotation, in metres.
    pub(super) fn toe_dip(&self, rotation: Quat) -> f32 {
        ((self.flat * self.toes).y - (rotation * self.toes).y).max(0.0)
    }
}

/// The foot's lowest frames; at least one.
fn planted(actor: &Actor, bone: usize, toes: Vec3) -> Vec<Rigid> {
    let clips: Vec<_> =
        actor.rig.clips.iter().filter(|clip| !clip.tracks().is_empty()).take(SAMPLES).collect();
    let each = SAMPLES / clips.len().max(1);
    let poses = iproduct!(clips, 0..each).map(|(clip, sample)| {
        keys::pose_at(clip, &actor.skeleton, clip.duration() * (sample as f32 + 0.5) / each as f32)
    });
    let mut frames: Vec<Rigid> = poses.map(|pose| Rigid::of(&actor.matrix(bone, &pose))).collect();
    if frames.is_empty() {
        return vec![actor.rest[bone]];
    }
    let height = |frame: &Rigid| frame.position.y + frame.point(toes).y;
    frames.sort_by(|a, b| height(a).total_cmp(&height(b)));
    frames.truncate((frames.len() as f32 * PLANTED_SHARE).ceil() as usize);
    frames
}
