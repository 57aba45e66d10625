//! Motors, limits and pins as rapier joints.

use super::bodies::Part;
use super::{Sets, to_pose};
use crate::character::state::State;
use crate::drive::command::{Drives, Spring};
use crate::pose::limits::{LiveLimit, Range};
use crate::transform::math::turn_vector;
use crate::tuning::channel::Channel;
use glam::{Quat, Vec3};
use rapier3d::prelude::*;

/// Where the linear and the angular axes start in a joint's arrays.
const LINEAR: usize = JointAxis::LinX as usize;
const ANGULAR: usize = JointAxis::AngX as usize;

#[derive(Debug, Clone, Copy, Default)]
struct BodyJoints {
    /// Holds the body to its parent, and turns it. Its first frame is re-aimed at the target every step and its
    /// motors rest at zero, because motor targets are Euler angles, which fail on large turns.
    motor: Option<ImpulseJointHandle>,
    /// A joint of its own, because its frames must stay put.
    limit: Option<(ImpulseJointHandle, Range)>,
    /// Exists only while the body is pinned.
    pin: Option<ImpulseJointHandle>,
}

#[derive(Debug, Clone)]
pub(super) struct Joints {
    of_body: Vec<BodyJoints>,
    world_anchor: RigidBodyHandle,
}

impl Joints {
    pub fn insert(sets: &mut Sets, state: &State, parts: &[Part], world_anchor: RigidBodyHandle) -> Self {
        let mut of_body = vec![BodyJoints::default(); parts.len()];
        for (index, body) in state.binding.bodies.iter().enumerate() {
            let Some(parent) = body.parent else { continue };
            let mut add = |joint: GenericJoint| {
                sets.impulse_joints.insert(parts[parent].body, parts[index].body, joint, true)
            };
            let mut motor = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
            motor.contacts_enabled = false;
            motor.local_frame1 = to_pose(&state.targets.end_joints[index]);
            of_body[index].motor = Some(add(motor));
            of_body[index].limit = state.limits[index].map(|limit| (add(limit_joint(&limit)), limit.open));
        }
        Self { of_body, world_anchor }
    }

    pub fn drive(&mut self, sets: &mut Sets, state: &State, drives: &Drives, parts: &[Part]) {
        for (index, joints) in self.of_body.iter_mut().enumerate() {
            if let (Some(handle), Some(parent)) = (joints.motor, state.binding.bodies[index].parent) {
                let (parent, child) = (&sets.bodies[parts[parent].body], &sets.bodies[parts[index].body]);
                if let Some(joint) = sets.impulse_joints.get_mut(handle, false) {
                    aim_motor(&mut joint.data, drives, index, parent, child);
                }
            }
            if let (Some((handle, applied)), Some(limit)) = (&mut joints.limit, &state.limits[index])
                && *applied != limit.open
                && let Some(joint) = sets.impulse_joints.get_mut(*handle, false)
            {
                *applied = limit.open;
                joint.data = limit_joint(limit);
            }
            match drives.pin(index) {
                Some(pin) => {
                    let insert = || {
                        sets.impulse_joints.insert(
                            self.world_anchor,
                            parts[index].body,
                            GenericJoint::default(),
                            true,
                        )
                    };
                    let handle = *joints.pin.get_or_insert_with(insert);
                    if let Some(ImpulseJoint { data, .. }) = sets.impulse_joints.get_mut(handle, false) {
                        data.local_frame1 = to_pose(&pin.target);
                        data.motor_axes = JointAxesMask::all();
                        set_springs(data, LINEAR, &pin.linear);
                        set_springs(data, ANGULAR, &pin.angular);
                    }
                }
                None => {
                    joints.pin.take().and_then(|handle| sets.impulse_joints.remove(handle, true));
                }
            }
        }
    }
}

fn aim_motor(joint: &mut GenericJoint, drives: &Drives, index: usize, parent: &RigidBody, child: &RigidBody) {
    let motor = drives.motor(index, child.angvel().distance(parent.angvel()));
    let max_drift = drives.values[index][Channel::MaxDrift];
    // The motors are alike on all axes, so the frames are free to turn X along the error. One limit on X
    // then bounds the error in every direction.
    let mut aimed = Quat::IDENTITY;
    joint.limit_axes = JointAxesMask::empty();
    if max_drift < Channel::MaxDrift.spec().max {
        let start = parent.rotation() * drives.targets.start_joints[index].rotation;
        let error = turn_vector(start.conjugate() * *child.rotation());
        aimed = Quat::from_rotation_arc(Vec3::X, error.normalize_or(Vec3::X));
        joint.set_limits(JointAxis::AngX, [-max_drift.to_radians(), max_drift.to_radians()]);
    }
    joint.local_frame1 = Pose::from_parts(motor.target.position, motor.target.rotation * aimed);
    joint.local_frame2 = Pose::from_parts(Vec3::ZERO, aimed);
    let powered = motor.spring.max_force > 0.0 && motor.spring.stiffness + motor.spring.damping > 0.0;
    joint.motor_axes = if powered { JointAxesMask::ANG_AXES } else { JointAxesMask::empty() };
    set_springs(joint, ANGULAR, &motor.spring);
}

/// Sets three motors to pull the second frame onto the first.
fn set_springs(joint: &mut GenericJoint, first_axis: usize, spring: &Spring) {
    let velocity = joint.local_frame1.rotation.conjugate() * spring.velocity;
    for (motor, target_vel) in joint.motors[first_axis..].iter_mut().zip(velocity.to_array()) {
        let Spring { stiffness, damping, max_force, .. } = *spring;
        *motor =
            JointMotor { target_vel, stiffness, damping, max_force, model: MotorModel::ForceBased, ..*motor };
    }
}

fn limit_joint(limit: &LiveLimit) -> GenericJoint {
    GenericJointBuilder::new(JointAxesMask::empty())
        .local_frame1(Pose::from_parts(Vec3::ZERO, limit.parent_from_limit))
        .local_frame2(Pose::from_parts(Vec3::ZERO, limit.child_from_limit))
        .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
        .limits(JointAxis::AngX, limit.open.twist)
        // The cone's angle is never negative, so this lower bound never acts.
        .limits(JointAxis::AngY, [-1.0, limit.open.swing])
        .build()
}
