//! This step's targets: the keyframes, as far as obstacles allow.

use super::State;
use crate::Event;
use crate::collision::Plane;
use crate::constants::{GIVE_UP_DISTANCE, GIVE_UP_FADE_SECONDS};
use crate::math::slerp;
use crate::targets::push_out::{Surroundings, Yield};
use crate::tuning::channel::Channel;

impl State {
    /// Call once the host has found the planes.
    pub fn aim(&mut self) {
        // A severed limb is drawn where it lies, and must not push the rest about.
        self.planes.retain(|plane| !self.mixer.severed[plane.body]);
        let lying = self.mixer.lying.value();
        for (index, values) in self.mixer.values.iter().enumerate() {
            let (state, mut joint) = (&self.bodies[index], self.keyed_joints[index]);
            joint.rotation = slerp(joint.rotation, self.lying_joints[index].rotation, lying);
            let (rest, share) = if index == 0 {
                (self.lying_joints[0].position, lying)
            } else {
                (state.held_anchor, state.anchor_slack)
            };
            joint.position += (rest - joint.position) * share;
            self.scratch_joints[index] = joint;
            self.yields[index] =
                Yield { share: f32::from(!values.is_animated()), planted: index > 0 && values.is_held() };
            if let Some(limit) = &mut self.limits[index] {
                limit.close(self.seconds);
                if !values.is_limp() {
                    limit.admit(joint.rotation);
                }
            }
        }

        let planes = if self.held { &self.planes[..] } else { &[] };
        let around = Surroundings {
            binding: &self.binding,
            planes,
            yields: &self.yields,
            limits: &self.limits,
            slop: 0.0,
            lifts: lying == 0.0,
            anchors: None,
            parted_as: self.is_beside_a_wall().then_some(&self.keyed),
        };
        let targets = &mut self.targets;
        if self.restart || self.resumed {
            self.target_push.solve(&around, self.seconds, &mut targets.end_joints, &mut targets.end);
        }
        targets.begin_step();
        targets.end_joints.copy_from_slice(&self.scratch_joints);
        self.target_push.solve(&around, self.seconds, &mut targets.end_joints, &mut targets.end);
        targets.measure(&self.binding, self.root, self.platform_carry, self.seconds);
        if self.restart || self.resumed {
            targets.earlier_motion.copy_from_slice(&targets.motion);
        }

        if self.held && !self.mixer.is_limp() && self.is_blocked() {
            self.events.push(Event::GaveUp);
            self.mixer.go_limp(GIVE_UP_FADE_SECONDS, |_| GIVE_UP_FADE_SECONDS);
            self.mixer.released.start(1.0, 0.0);
        }
    }

    /// Whether it follows its keys near something that may press a limb into its own body.
    pub(super) fn is_beside_a_wall(&self) -> bool {
        self.held && self.mixer.lying.value() == 0.0 && self.planes.iter().any(|plane| !plane.is_ground)
    }

    /// Whether the keys put the hips beyond a wall, or walls hold the hips too far from their keys.
    fn is_blocked(&self) -> bool {
        let hips = self.keyed[0].point(self.binding.bodies[0].center);
        let blocks = |wall: &Plane| {
            wall.body == 0 && wall.normal.dot(hips) < wall.offset
                || self.target_push.shift.dot(wall.normal) > GIVE_UP_DISTANCE * self.binding.size
        };
        // With animated hips, or nothing of the simulation drawn, the game has said that the keys win.
        let may_yield = !self.mixer.values[0].is_animated()
            && self.mixer.values.iter().any(|values| values[Channel::Influence] > 0.0);
        may_yield && self.planes.iter().filter(|plane| !plane.is_ground).any(blocks)
    }
}
