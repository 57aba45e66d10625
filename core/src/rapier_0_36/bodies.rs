//! A character's rigid bodies and colliders.

use super::joints::Joints;
use super::obstacles::Obstacles;
use super::self_collision::SelfPairs;
use super::{Sets, to_pose, to_rigid};
use crate::Error;
use crate::character::state::{Move, State};
use crate::constants::{CONTACT_LOOKAHEAD, OBSTACLE_MARGIN, PUSH_TOLERANCE};
use crate::drive::targets::Velocity;
use crate::transform::math::Rigid;
use crate::tuning::channel::Channel;
use crate::tuning::ragdoll::Shape as TunedShape;
use glam::{Quat, Vec3};
use rapier3d::prelude::*;

#[derive(Debug, Clone, Copy)]
pub(super) struct Part {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    /// The principal moments that rapier has now.
    inertia: Vec3,
}

/// A character's share of a rapier world. It holds only handles.
#[derive(Debug, Clone)]
pub struct Bodies {
    pub(super) parts: Vec<Part>,
    /// The fixed body that pins hang from.
    world_anchor: RigidBodyHandle,
    /// Where rapier has each joint on its parent body.
    anchors: Vec<Vec3>,
    joints: Joints,
    self_pairs: SelfPairs,
    pub(super) obstacles: Obstacles,
}

impl Bodies {
    pub(super) fn insert(sets: &mut Sets, state: &State) -> Self {
        let tuned = &state.binding.tuning.0.ragdoll.bodies;
        let parts: Vec<Part> = (0..tuned.len())
            .map(|index| {
                let body = RigidBodyBuilder::dynamic()
                    .pose(to_pose(&state.keyed[index]))
                    .additional_mass_properties(mass_properties(state, index))
                    // A sword swing turns more than the 45° a step that rapier otherwise allows.
                    .allow_fast_rotation(true)
                    .gyroscopic_forces_enabled(false);
                let body = sets.bodies.insert(body);
                let collider = collider_for(&tuned[index].shape)
                    .density(0.0)
                    .friction_combine_rule(CoefficientCombineRule::Multiply)
                    .restitution_combine_rule(CoefficientCombineRule::Max);
                let collider = sets.colliders.insert_with_parent(collider, body, sets.bodies);
                Part { body, collider, inertia: state.inertias[index].own }
            })
            .collect();
        let world_anchor = sets.bodies.insert(RigidBodyBuilder::fixed());
        Self {
            anchors: state.targets.end_joints.iter().map(|joint| joint.position).collect(),
            joints: Joints::insert(sets, state, &parts, world_anchor),
            self_pairs: SelfPairs::insert(sets, state, &parts),
            obstacles: Obstacles::default(),
            parts,
            world_anchor,
        }
    }

    pub(super) fn remove(self, sets: &mut Sets) {
        for body in self.parts.iter().map(|part| part.body).chain([self.world_anchor]) {
            let Sets { bodies, islands, colliders, impulse_joints, multibody_joints, soft_bodies, .. } = sets;
            bodies.remove(body, islands, colliders, impulse_joints, multibody_joints, soft_bodies, true);
        }
    }

    /// After this, indexing the sets with the parts' handles cannot panic.
    pub(super) fn check_present(&self, sets: &Sets) -> Result<(), Error> {
        let present = |part: &Part| sets.bodies.contains(part.body) && sets.colliders.contains(part.collider);
        if self.parts.iter().all(present) {
            return Ok(());
        }
        Err(Error::invalid(
            "the character",
            "its bodies are not in this world. Pass the world that it was spawned in",
        ))
    }

    pub(super) fn body_of(&self, collider: ColliderHandle) -> Option<usize> {
        self.parts.iter().position(|part| part.collider == collider)
    }

    pub(super) fn drive(&mut self, sets: &mut Sets, state: &mut State, movement: Move) {
        let limp = state.mixer.values.iter().all(|values| values.is_limp() && values[Channel::Assist] == 0.0);
        let disturbed = movement != Move::None
            || state.values_changed
            || state.kicks.iter().any(|kick| *kick != Velocity::default());
        // Touching a limp character would keep it awake for ever.
        let wake = disturbed || !limp;
        if !wake && sets.bodies[self.parts[0].body].is_sleeping() {
            return;
        }
        self.reposition(sets, state, movement);
        let substeps = self.set_solver(sets, state);
        for index in 0..self.parts.len() {
            if state.values_changed {
                self.apply_values(sets, state, index);
            }
            self.set_material(sets, state, index);
        }
        let drives = state.drives(substeps);
        for (index, part) in self.parts.iter().enumerate() {
            let body = &mut sets.bodies[part.body];
            if wake {
                body.wake_up(true);
            }
            if body.is_kinematic() {
                body.set_next_kinematic_position(to_pose(&state.targets.end[index]));
            } else if wake || drives.values[index][Channel::RootInertia] < 1.0 {
                let launched = drives.launch(index, &to_rigid(body.position()), velocity_of(body));
                set_velocity(body, launched + state.kicks[index]);
            }
        }
        self.joints.drive(sets, state, &drives, &self.parts);
        self.self_pairs.update(sets, state, &self.parts);
        state.kicks.fill(Velocity::default());
    }

    /// Moves the bodies without giving them velocity: on a restart, a teleport, or when the clip slides joints.
    fn reposition(&mut self, sets: &mut Sets, state: &mut State, movement: Move) {
        if movement == Move::Restart {
            for (index, part) in self.parts.iter().enumerate() {
                let moving =
                    if state.is_held() { state.targets.motion[index].total() } else { Velocity::default() };
                let body = &mut sets.bodies[part.body];
                body.set_enabled(true);
                body.set_position(to_pose(&state.targets.start[index]), true);
                set_velocity(body, moving);
                state.bodies[index].simulated = state.targets.start[index];
                state.earlier[index] = state.bodies[index];
            }
        } else {
            if let Move::Teleport(Rigid { rotation, .. }) = movement {
                for part in &self.parts {
                    let body = &mut sets.bodies[part.body];
                    let Velocity { linear, angular } = velocity_of(body);
                    set_velocity(body, Velocity { linear: rotation * linear, angular: rotation * angular });
                }
            }
            let tolerance = 0.01 * PUSH_TOLERANCE * state.binding.size;
            for (part, frame) in self.parts.iter().zip(state.slide_anchors(&self.anchors)) {
                let body = &sets.bodies[part.body];
                let slid = !body.is_kinematic() && body.translation().distance(frame.position) > tolerance;
                if slid || movement != Move::None {
                    sets.bodies[part.body].set_position(to_pose(frame), false);
                }
            }
        }
        for (anchor, joint) in self.anchors.iter_mut().zip(&state.targets.end_joints) {
            *anchor = joint.position;
        }
    }

    /// Returns the substeps that the step will have.
    fn set_solver(&self, sets: &mut Sets, state: &State) -> u32 {
        let (solver, world) = (&state.binding.tuning.0.solver, sets.integration_parameters);
        let wanted = if state.is_held() { solver.substeps } else { solver.limp_substeps } as usize;
        let extra_substeps = wanted.saturating_sub(world.num_solver_iterations);
        let extra_passes = (solver.iterations as usize).saturating_sub(world.num_internal_pgs_iterations);
        for part in &self.parts {
            let body = &mut sets.bodies[part.body];
            body.set_additional_solver_iterations(extra_substeps);
            body.set_additional_pgs_iterations(extra_passes);
        }
        wanted.max(world.num_solver_iterations) as u32
    }

    fn apply_values(&mut self, sets: &mut Sets, state: &State, index: usize) {
        let (values, part) = (&state.mixer.values[index], &mut self.parts[index]);
        let body = &mut sets.bodies[part.body];
        let kind =
            if values.is_animated() { RigidBodyType::KinematicPositionBased } else { RigidBodyType::Dynamic };
        body.set_body_type(kind, true);
        body.set_gravity_scale(1.0 - values[Channel::Support], false);
        body.set_linear_damping(values[Channel::Drag]);
        body.set_angular_damping(values[Channel::Drag]);
        if part.inertia != state.inertias[index].own {
            part.inertia = state.inertias[index].own;
            body.set_additional_mass_properties(mass_properties(state, index), false);
            body.recompute_mass_properties_from_colliders(sets.colliders);
        }
    }

    fn set_material(&self, sets: &mut Sets, state: &State, index: usize) {
        let (values, part, binding) = (&state.mixer.values[index], &self.parts[index], &state.binding);
        let mut planes = state.planes.iter().filter(|plane| plane.body == index).peekable();
        let lookahead = if planes.peek().is_some() { CONTACT_LOOKAHEAD * binding.size } else { 0.0 };
        sets.bodies[part.body].set_soft_ccd_prediction(lookahead);

        // Keys slide feet over the floor, and a foot that grips it there sticks and rolls.
        let keyed_on_ground = state.is_held()
            && !values.is_limp()
            && planes.any(|plane| {
                let lowest = binding.bodies[index].deepest_point(&state.targets.end[index], plane.normal);
                plane.is_ground && plane.normal.dot(lowest) - plane.offset < OBSTACLE_MARGIN * binding.size
            });
        let friction = if keyed_on_ground { 0.0 } else { values[Channel::Friction] };
        let collider = &sets.colliders[part.collider];
        if collider.friction() != friction || collider.restitution() != values[Channel::Restitution] {
            let collider = &mut sets.colliders[part.collider];
            collider.set_friction(friction);
            collider.set_restitution(values[Channel::Restitution]);
            refresh_contacts(collider);
        }
    }

    /// Copies the bodies' frames to the state. Returns false if one is not a number.
    pub(super) fn read(&self, sets: &Sets, state: &mut State) -> bool {
        self.parts.iter().zip(&mut state.bodies).all(|(part, state)| {
            let body = &sets.bodies[part.body];
            state.simulated = to_rigid(body.position());
            body.is_enabled() && state.simulated.position.is_finite() && state.simulated.rotation.is_finite()
        })
    }
}

/// Rapier reuses a pair's contacts, material included, until one of its colliders is marked as changed.
pub(super) fn refresh_contacts(collider: &mut Collider) {
    collider.set_shape(collider.shared_shape().clone());
}

fn velocity_of(body: &RigidBody) -> Velocity {
    Velocity { linear: body.linvel(), angular: body.angvel() }
}

fn set_velocity(body: &mut RigidBody, velocity: Velocity) {
    body.set_linvel(velocity.linear, false);
    body.set_angvel(velocity.angular, false);
}

fn mass_properties(state: &State, index: usize) -> MassProperties {
    let body = &state.binding.bodies[index];
    MassProperties::with_principal_inertia_frame(
        body.center,
        body.mass,
        state.inertias[index].own,
        body.inertia.1,
    )
}

pub(crate) fn collider_for(shape: &TunedShape) -> ColliderBuilder {
    match shape {
        TunedShape::Capsule { a, b, radius } if a == b => {
            ColliderBuilder::ball(*radius).translation(Vec3::from(*a))
        }
        TunedShape::Capsule { a, b, radius } => {
            ColliderBuilder::capsule_from_endpoints(Vec3::from(*a), Vec3::from(*b), *radius)
        }
        TunedShape::Box { center, rotation, half } => ColliderBuilder::cuboid(half[0], half[1], half[2])
            .position(Pose::from_parts(Vec3::from(*center), Quat::from_array(*rotation).normalize())),
        TunedShape::Hull { .. } => {
            let (points, _) = shape.corners();
            // A checked tuning has no flat hull; should parry still refuse one, its bounds stand in.
            ColliderBuilder::convex_hull(&points).unwrap_or_else(|| {
                let bounds = Aabb::from_points(points);
                let half = bounds.half_extents();
                ColliderBuilder::cuboid(half.x, half.y, half.z).translation(bounds.center())
            })
        }
    }
}
