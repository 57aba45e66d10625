//! Points each hand at its target. The trunk turns first, and each arm is then solved against it.
//!
//! The pose is a continuous function of the targets alone, so nothing has to remember which way round a target went.

pub(crate) mod arm;
mod poses;
mod posing;

use super::acting::Acting;
use super::constants::TRUNK_UNWINDS_FROM;
use super::footage::Sources;
use crate::math::{Rigid, atan2, turn_of};
use crate::tuning::aim::Aim;
use crate::{Error, Hand, Skeleton, Transform};
use arm::Arm;
use glam::{FloatExt, Quat, Vec3};
use posing::{Posing, Segment};
use std::f32::consts::PI;

#[derive(Debug, Clone)]
pub(crate) struct BoundAim {
    pub arms: Vec<(Hand, Arm)>,
    trunk: Vec<usize>,
    trunk_share: f32,
    /// With its own share of the whole turn.
    head: Option<(usize, f32)>,
}

fn find(skeleton: &Skeleton, name: &str) -> Result<usize, Error> {
    let remedy = "Use the rig that was tuned, or switch the aim off and on in the Layers tab";
    let missing = || Error::invalid("aim", format!("the skeleton has no bone named \"{name}\". {remedy}"));
    skeleton.find(name).ok_or_else(missing)
}

impl BoundAim {
    pub(super) fn new(aim: &Aim, sources: &Sources) -> Result<Self, Error> {
        let skeleton = sources.skeleton;
        let trunk: Vec<usize> =
            aim.trunk.iter().map(|name| find(skeleton, name)).collect::<Result<_, _>>()?;
        let head = aim.head.as_ref().map(|name| find(skeleton, name)).transpose()?;
        let mut rest_pose = skeleton.rest_pose().to_vec();
        let rest = Posing { skeleton, pose: &mut rest_pose };
        let chest = trunk.last().map(|&bone| Segment::new(&rest, bone, Quat::IDENTITY));
        let mut arms = Vec::new();
        for (&hand, arm) in &aim.arms {
            let mut arm = Arm::new(arm, chest, &rest)?;
            arm.sample_poses(hand, aim, sources)?;
            arms.push((hand, arm));
        }
        let trunk_share = if trunk.is_empty() { 0.0 } else { aim.trunk_share };
        let head = head.map(|bone| (bone, aim.head_share * (1.0 - trunk_share)));
        Ok(Self { arms, trunk, trunk_share, head })
    }

    pub(super) fn apply(&self, skeleton: &Skeleton, acting: &Acting, pose: &mut [Transform]) {
        let (mut posing, root_from_world) = (Posing { skeleton, pose }, Rigid::from(&acting.root).inverse());
        let aiming = self.arms.iter().filter_map(|(hand, arm)| {
            acting.targets[*hand as usize]
                .map(|(target, weight)| (arm, root_from_world.point(target), weight))
        });
        let (mut turn, mut weights) = (Vec3::ZERO, 0.0_f32);
        for (arm, target, weight) in aiming.clone() {
            turn += turn_toward(target - posing.frame(arm.shoulder()).position, arm.length) * weight;
            weights += weight;
        }
        if weights == 0.0 {
            return;
        }
        let each = self.trunk_share / self.trunk.len().max(1) as f32;
        for (bone, share) in self.trunk.iter().map(|&bone| (bone, each)).chain(self.head) {
            posing.turn(bone, turn_of(turn * share / weights.max(1.0)));
        }
        aiming.for_each(|(arm, target, weight)| arm.point(&mut posing, target, weight));
    }
}

/// The twist and the lean that would face a target, as an axis times an angle. It fades to nothing straight behind,
/// above and below, and within `near` metres, where the way to turn would otherwise jump.
fn turn_toward(offset: Vec3, near: f32) -> Vec3 {
    let direction = offset / offset.length().max(near);
    let (flat, yaw) = (direction.with_y(0.0), atan2(direction.x, direction.z));
    let unwound = 1.0 - yaw.abs().smoothstep(TRUNK_UNWINDS_FROM, PI);
    Vec3::Y * (yaw * unwound * flat.length()) + flat.cross(Vec3::Y) * direction.y
}
