//! Motors, limits, ropes and pins as rapier joints.

use super::part::Part;
use super::{Sets, to_pose};
use crate::binding::limits::{LiveLimit, Range};
use crate::constants::DRIFT_AXIS_SHARE;
use crate::math::{Rigid, Velocity, turn_vector};
use crate::solver::command::{Drives, Spring};
use crate::step::State;
use glam::Vec3;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

/// Where the linear and the angular axes start in a joint's arrays.
const LINEAR: usize = JointAxis::LinX as usize;
const ANGULAR: usize = JointAxis::AngX as usize;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct BodyJoints {
    /// Holds the body to its parent, and turns it. Its first frame is moved to the target every step and its
    /// motors rest at zero, because motor targets are Euler angles, which fail on large turns.
    motor: Option<ImpulseJointHandle>,
    /// A joint of its own, because its frames must stay put, and the range that it has. It is off while the
    /// body is well inside, where it would cost a fifth of the step and do nothing.
    limit: Option<(ImpulseJointHandle, Option<Range>)>,
    /// From an end of the ragdoll to its root.
    rope: Option<ImpulseJointHandle>,
    /// Exists only while the body is pinned.
    pin: Option<ImpulseJointHandle>,
}

impl BodyJoints {
    /// Lets go of what a cut parts. A joint with no axes stays, so that the limb does not burst from its stump.
    fn cut(&mut self, sets: &mut Sets, state: &State, body: usize) {
        let rope = self.rope.take_if(|_| state.mixer.severed[body]);
        let limit = self.limit.take_if(|_| state.bodies[body].cut).map(|(handle, _)| handle);
        for handle in [rope, limit].into_iter().flatten() {
            sets.impulse_joints.remove(handle, true);
        }
        let motor = self.motor.take_if(|_| state.bodies[body].cut);
        if let Some(joint) = motor.and_then(|handle| sets.impulse_joints.get_mut(handle, true)) {
            joint.data = GenericJoint { contacts_enabled: false, ..GenericJoint::default() };
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Joints {
    of_body: Vec<BodyJoints>,
    world_anchor: RigidBodyHandle,
}

impl Joints {
    pub fn insert(sets: &mut Sets, state: &State, parts: &[Part], world_anchor: RigidBodyHandle) -> Self {
        let mut of_body = vec![BodyJoints::default(); parts.len()];
        for (index, part) in parts.iter().enumerate() {
            let Some(holder) = part.holder else { continue };
            let mut add = |joint: GenericJoint| sets.impulse_joints.insert(holder, part.body, joint, true);
            let mut motor = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
            motor.contacts_enabled = false;
            motor.local_frame1 = to_pose(&state.targets.end_joints[index]);
            of_body[index].motor = Some(add(motor));
            of_body[index].limit =
                state.limits().of(index).map(|limit| (add(limit_joint(&limit)), Some(limit.open)));
            let is_end = state.binding.bodies.iter().all(|other| other.parent != Some(index));
            if is_end && state.binding.tuning.0.solver.rope {
                let (from, rope) = rope_joint(state, parts, index);
                of_body[index].rope = Some(sets.impulse_joints.insert(from, part.body, rope, true));
            }
        }
        Self { of_body, world_anchor }
    }

    pub fn drive(&mut self, sets: &mut Sets, state: &State, parts: &[Part], launches: &[(Rigid, Velocity)]) {
        let drives = &state.drives();
        for (index, joints) in self.of_body.iter_mut().enumerate() {
            joints.cut(sets, state, index);
            if let (Some(handle), Some(parent)) = (joints.motor, state.binding.bodies[index].parent)
                && let Some(joint) = sets.impulse_joints.get_mut(handle, false)
            {
                let [own, parents] = [index, parent].map(|body| sets.bodies[parts[body].body].angvel());
                set_motor(&mut joint.data, drives, index, own.distance(parents));
                set_stops(&mut joint.data, drives.drift_stop(index));
            }
            if let Some(joint) = joints.rope.and_then(|handle| sets.impulse_joints.get_mut(handle, false)) {
                // Clips may key the bones' lengths.
                joint.data = rope_joint(state, parts, index).1;
            }
            if let (Some((handle, applied)), Some(limit)) = (&mut joints.limit, &state.limits().of(index)) {
                let wanted =
                    (!state.pinned || drives.values[index].is_limp() || drives.nears(limit, index, launches))
                        .then_some(limit.open);
                if *applied != wanted
                    && let Some(joint) = sets.impulse_joints.get_mut(*handle, false)
                {
                    *applied = wanted;
                    joint.data = limit_joint(limit);
                    joint.data.set_enabled(wanted.is_some());
                }
            }
            if let Some(springs) = drives.pin_springs(index) {
                let (anchor, body) = (self.world_anchor, parts[index].body);
                let insert = || sets.impulse_joints.insert(anchor, body, GenericJoint::default(), true);
                let handle = *joints.pin.get_or_insert_with(insert);
                if let Some(joint) = sets.impulse_joints.get_mut(handle, false) {
                    set_pin(&mut joint.data, drives, index, springs);
                }
            } else if let Some(handle) = joints.pin.take() {
                sets.impulse_joints.remove(handle, true);
            }
        }
    }

    /// Notes, for the editor, which joints leant on their limits and which motors gave all they had.
    pub fn note_strain(&self, sets: &Sets, state: &mut State) {
        let substep = state.seconds / state.substeps as f32;
        for (joints, body) in self.of_body.iter().zip(&mut state.bodies) {
            let data = |handle| sets.impulse_joints.get(handle).map(|joint| &joint.data);
            let limit = joints.limit.and_then(|(handle, range)| range.and(data(handle)));
            body.at_limit =
                limit.is_some_and(|joint| joint.limits[ANGULAR..].iter().any(|limit| limit.impulse != 0.0));
            let is_spent = |motor: &JointMotor| {
                motor.stiffness > 0.0 && motor.impulse.abs() >= 0.99 * motor.max_force * substep
            };
            body.saturated =
                joints.motor.and_then(data).is_some_and(|joint| joint.motors[ANGULAR..].iter().any(is_spent));
        }
    }
}

/// A rope to the joint of `end`, from the topmost joint that it pulls on; and the body that holds that joint.
fn rope_joint(state: &State, parts: &[Part], end: usize) -> (RigidBodyHandle, GenericJoint) {
    let joints = || state.binding.pulled_chain(end).filter(|&body| body > 0);
    let top = joints().last().unwrap_or(end);
    let length: f32 = joints().filter(|&body| body != top).map(|body| parts[body].anchor.length()).sum();
    let rope = RopeJointBuilder::new(length).local_anchor1(parts[top].anchor).build();
    (parts[top].holder.unwrap_or(parts[0].body), rope.into())
}

/// A spring's target stands still through a step's substeps, so it is put where they see it on average.
fn mean_target(drives: &Drives, start: &Rigid, end: &Rigid) -> Pose {
    to_pose(&start.lerp(end, (drives.substeps - 1) as f32 / (2 * drives.substeps) as f32))
}

/// `spin` is the joint's present angular speed, in rad/s.
fn set_motor(joint: &mut GenericJoint, drives: &Drives, body: usize, spin: f32) {
    let (start, end) = (&drives.targets.start_joints[body], &drives.targets.end_joints[body]);
    let velocity = turn_vector(end.rotation * start.rotation.conjugate()) / drives.seconds;
    let mut spring = drives.joint_spring(body, velocity, spin);
    spring.max_force = spring.max_force * drives.strength * drives.grip;
    joint.local_frame1 = mean_target(drives, start, end);
    let powered = spring.max_force > 0.0 && spring.stiffness + spring.damping > 0.0;
    joint.motor_axes = if powered { JointAxesMask::ANG_AXES } else { JointAxesMask::empty() };
    set_springs(joint, ANGULAR, &spring);
}

/// Pulls a body to its keyed frame in the world.
fn set_pin(joint: &mut GenericJoint, drives: &Drives, body: usize, [along, about]: [Spring; 2]) {
    let (start, end) = (&drives.targets.start[body], &drives.targets.end[body]);
    let velocity = Velocity::between(start, end, Vec3::ZERO, drives.seconds);
    joint.local_frame1 = mean_target(drives, start, end);
    joint.motor_axes = JointAxesMask::all();
    set_springs(joint, LINEAR, &Spring { velocity: velocity.linear, ..along });
    set_springs(joint, ANGULAR, &Spring { velocity: velocity.angular, ..about });
}

/// Keeps the second frame within `angle` of the first.
fn set_stops(joint: &mut GenericJoint, angle: Option<f32>) {
    joint.limit_axes = JointAxesMask::empty();
    if let Some(angle) = angle {
        for axis in [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ] {
            joint.set_limits(axis, [-angle, angle].map(|it| it * DRIFT_AXIS_SHARE));
        }
    }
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
        .local_frame1(Pose::from_parts(Vec3::ZERO, limit.bound.parent_from_limit))
        .local_frame2(Pose::from_parts(Vec3::ZERO, limit.bound.child_from_limit))
        .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
        .limits(JointAxis::AngX, limit.open.twist)
        // The cone's angle is never negative, so this lower bound never acts.
        .limits(JointAxis::AngY, [-1.0, limit.open.swing])
        .build()
}
