//! Which of a character's bodies pass through each other.
//!
//! A joint with no axes and no contacts turns one pair off. Collision groups and hooks stay the game's.

mod retune;

use super::Sets;
use super::bodies::Bodies;
use super::colliders::{collider_pose, refresh_contacts};
use crate::character::state::State;
use crate::constants::KEYED_OVERLAP_MARGIN;
use crate::transform::math::Rigid;
use crate::tuning::file::SelfCollision;
use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::*;

/// Two bodies that collide unless the keyframes overlap them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pair {
    bodies: [usize; 2],
    /// Present while the pair passes through.
    waiver: Option<ImpulseJointHandle>,
}

impl Bodies {
    pub(super) fn list_pairs(&mut self, sets: &mut Sets, state: &State) {
        let (tuning, count) = (&state.binding.tuning.0, self.parts.len());
        let mut listed = vec![false; count * count];
        for [a, b] in &tuning.ragdoll.no_collision {
            if let Some((a, b)) = tuning.ragdoll.find(a).zip(tuning.ragdoll.find(b)) {
                listed[a.min(b) * count + a.max(b)] = true;
            }
        }
        for (second, body) in state.binding.bodies.iter().enumerate() {
            // A motor's joint already parts its two bodies.
            for first in
                (0..second).filter(|&first| self.parts[second].holder != Some(self.parts[first].body))
            {
                let exempt = listed[first * count + second] || body.parent == Some(first);
                match tuning.solver.self_collision {
                    SelfCollision::Always if !exempt => {}
                    SelfCollision::UnlessKeyed if !exempt => {
                        self.pairs.push(Pair { bodies: [first, second], waiver: None })
                    }
                    _ => drop(self.waive(sets, [first, second])),
                }
            }
        }
    }

    pub(super) fn update_pairs(&mut self, sets: &mut Sets, state: &State) {
        let margin = KEYED_OVERLAP_MARGIN * state.binding.size;
        for index in 0..self.pairs.len() {
            let Pair { bodies, waiver } = self.pairs[index];
            let keyed = state.restart || bodies.iter().all(|&body| !state.mixer.values[body].is_limp());
            let keyed_inside = keyed
                && self.are_within(sets, state, bodies, bodies.map(|body| &state.targets.end[body]), margin);
            let simulated = bodies.map(|body| &state.bodies[body].simulated);
            match waiver {
                None if keyed_inside => self.pairs[index].waiver = Some(self.waive(sets, bodies)),
                Some(waiver) if !keyed_inside && !self.are_within(sets, state, bodies, simulated, 0.0) => {
                    sets.impulse_joints.remove(waiver, false);
                    self.refresh(sets, bodies[1]);
                    self.pairs[index].waiver = None;
                }
                _ => {}
            }
        }
    }

    fn refresh(&self, sets: &mut Sets, body: usize) {
        self.colliders_of(body).for_each(|collider| refresh_contacts(&mut sets.colliders[collider]));
    }

    fn waive(&self, sets: &mut Sets, [first, second]: [usize; 2]) -> ImpulseJointHandle {
        self.refresh(sets, second);
        let joint = GenericJoint { contacts_enabled: false, ..GenericJoint::default() };
        sets.impulse_joints.insert(self.parts[first].body, self.parts[second].body, joint, false)
    }

    fn are_within(
        &self,
        sets: &Sets,
        state: &State,
        bodies: [usize; 2],
        frames: [&Rigid; 2],
        gap: f32,
    ) -> bool {
        let [first, second] = bodies.map(|body| &state.binding.bodies[body]);
        let apart = frames[1].point(second.center) - frames[0].point(first.center);
        let is_parted_along = |axis: Vec3| {
            (second.deepest_point(frames[1], axis) - first.deepest_point(frames[0], -axis)).dot(axis) > gap
        };
        let near = |a, b| colliders_are_within([&sets.colliders[a], &sets.colliders[b]], frames, gap);
        apart.length_squared() < (first.reach + second.reach + gap).powi(2)
            && !apart.try_normalize().is_some_and(is_parted_along)
            && self.colliders_of(bodies[0]).any(|a| self.colliders_of(bodies[1]).any(|b| near(a, b)))
    }
}

fn colliders_are_within(colliders: [&Collider; 2], frames: [&Rigid; 2], gap: f32) -> bool {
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
