//! Before the targets are made, a self-balancing character's controllers replace its keys.

use super::{Move, Scratch, State};
use crate::behaviours::balance::Situation;
use crate::math::Rigid;

impl State {
    /// `starts` holds each one's frame and velocity at the last step's end, and follows a restart or a teleport.
    pub(super) fn balance(&mut self, movement: Move, Scratch { starts: bodies, efforts, .. }: &mut Scratch) {
        efforts.clear();
        let Some(mut balancer) = self.balancer.take() else { return };
        if self.restart {
            balancer.stand_on(&self.root, self.up);
            self.take_for_keys(&balancer.joints);
            self.stand_on_keys();
        }
        let teleport = if let Move::Teleport(carried) = movement { Some(carried) } else { None };
        for ((frame, velocity), state) in bodies.iter_mut().zip(&self.bodies) {
            *frame = state.simulated;
            *velocity = velocity.turned(teleport.unwrap_or_default().rotation) * f32::from(!self.restart);
        }
        let situation = Situation {
            binding: &self.binding,
            bodies,
            severed: &self.mixer.severed,
            planes: &self.planes,
            gravity: self.gravity,
            seconds: self.seconds,
            limp: self.mixer.is_limp(),
            carried: teleport.or(self.platform_carry),
            jumped: self.jumped,
        };
        balancer.step(&situation, &mut self.kicks, efforts, &mut self.events);
        if self.director.as_ref().is_some_and(|director| director.is_down()) {
            balancer
                .joints
                .iter_mut()
                .zip(&self.keyed_joints)
                .for_each(|(own, falling)| own.rotation = falling.rotation);
        }
        self.is_acted = false;
        self.take_for_keys(&balancer.joints);
        // The joints are drawn where they are simulated, whatever a clip does to the bones' lengths.
        for (state, joint) in self.bodies.iter_mut().zip(&balancer.joints).skip(1) {
            (state.frozen_anchor, state.anchor_slack) = (joint.position, 1.0);
        }
        if self.restart {
            self.earlier.copy_from_slice(&self.bodies);
        }
        self.mixer.stale |= self.mixer.overrides != balancer.overrides;
        self.mixer.overrides.copy_from_slice(&balancer.overrides);
        self.balancer = Some(balancer);
    }

    fn take_for_keys(&mut self, joints: &[Rigid]) {
        self.keyed_joints.copy_from_slice(joints);
        self.binding.to_world(joints, &mut self.keyed);
    }
}
