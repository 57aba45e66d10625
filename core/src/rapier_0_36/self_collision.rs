//! Which of a character's bodies pass through each other.
//!
//! A joint with no axes and no contacts turns one pair off. Collision groups and hooks stay the game's.

use super::bodies::{Part, refresh_contacts};
use super::{Sets, to_pose};
use crate::character::state::State;
use crate::constants::PUSH_TOLERANCE;
use crate::transform::math::Rigid;
use crate::tuning::file::SelfCollision;
use rapier3d::parry::query;
use rapier3d::prelude::*;

#[derive(Debug, Clone, Copy)]
struct Pair {
    bodies: [usize; 2],
    /// Present while the pair passes through.
    waiver: Option<ImpulseJointHandle>,
}

/// The pairs that collide unless the keyframes overlap them.
#[derive(Debug, Clone)]
pub(super) struct SelfPairs(Vec<Pair>);

impl SelfPairs {
    pub fn insert(sets: &mut Sets, state: &State, parts: &[Part]) -> Self {
        let tuning = &state.binding.tuning.0;
        let ragdoll = &tuning.ragdoll;
        let listed: Vec<[Option<usize>; 2]> =
            ragdoll.no_collision.iter().map(|pair| pair.each_ref().map(|bone| ragdoll.find(bone))).collect();
        let mut pairs = Vec::new();
        for (second, body) in state.binding.bodies.iter().enumerate() {
            for first in (0..second).filter(|&first| body.parent != Some(first)) {
                let is_listed = listed.contains(&[Some(first), Some(second)])
                    || listed.contains(&[Some(second), Some(first)]);
                match tuning.solver.self_collision {
                    SelfCollision::Always if !is_listed => {}
                    SelfCollision::UnlessKeyed if !is_listed => {
                        pairs.push(Pair { bodies: [first, second], waiver: None })
                    }
                    _ => drop(waive(sets, [&parts[first], &parts[second]])),
                }
            }
        }
        Self(pairs)
    }

    pub fn update(&mut self, sets: &mut Sets, state: &State, parts: &[Part]) {
        let margin = 10.0 * PUSH_TOLERANCE * state.binding.size;
        for pair in &mut self.0 {
            let [first, second] = pair.bodies;
            let within = |sets: &Sets, frames: [&Rigid; 2], gap: f32| {
                let bodies = pair.bodies.map(|body| &state.binding.bodies[body]);
                let apart =
                    frames[0].point(bodies[0].center).distance_squared(frames[1].point(bodies[1].center));
                apart < (bodies[0].reach + bodies[1].reach + gap).powi(2)
                    && are_within(pair.bodies.map(|body| &sets.colliders[parts[body].collider]), frames, gap)
            };
            let keyed = state.restart
                || !(state.mixer.values[first].is_limp() || state.mixer.values[second].is_limp());
            let keyed_inside =
                keyed && within(sets, [&state.targets.end[first], &state.targets.end[second]], margin);
            let simulated = [&state.bodies[first].simulated, &state.bodies[second].simulated];
            match pair.waiver {
                None if keyed_inside => pair.waiver = Some(waive(sets, [&parts[first], &parts[second]])),
                Some(waiver) if !keyed_inside && !within(sets, simulated, 0.0) => {
                    sets.impulse_joints.remove(waiver, false);
                    refresh_contacts(&mut sets.colliders[parts[second].collider]);
                    pair.waiver = None;
                }
                _ => {}
            }
        }
    }
}

fn waive(sets: &mut Sets, parts: [&Part; 2]) -> ImpulseJointHandle {
    refresh_contacts(&mut sets.colliders[parts[1].collider]);
    let joint = GenericJoint { contacts_enabled: false, ..GenericJoint::default() };
    sets.impulse_joints.insert(parts[0].body, parts[1].body, joint, false)
}

fn are_within(colliders: [&Collider; 2], frames: [&Rigid; 2], gap: f32) -> bool {
    let poses = [0, 1].map(|side| collider_pose(colliders[side], frames[side]));
    if let (Some(first), Some(second)) =
        (colliders[0].shape().as_capsule(), colliders[1].shape().as_capsule())
    {
        let relative = poses[0].inv_mul(&poses[1]);
        return query::details::distance_segment_segment(&relative, &first.segment, &second.segment)
            <= first.radius + second.radius + gap;
    }
    query::distance(&poses[0], colliders[0].shape(), &poses[1], colliders[1].shape())
        .is_ok_and(|found| found.distance <= gap)
}

/// Where a collider would be with its body at `frame`.
pub(super) fn collider_pose(collider: &Collider, frame: &Rigid) -> Pose {
    collider.position_wrt_parent().map_or(to_pose(frame), |body_from_shape| to_pose(frame) * *body_from_shape)
}
