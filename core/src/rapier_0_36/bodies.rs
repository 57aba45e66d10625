//! A character's rigid bodies: making them, reading them and removing them.

use super::calming::Calming;
use super::colliders::body_collider;
use super::joints::Joints;
use super::obstacles::Obstacles;
use super::parking::{Mover, PARKED_MARK};
use super::self_collision::Pairs;
use super::{Sets, to_pose, to_rigid};
use crate::character::state::{Pace, State};
use crate::constants::FURTHEST_KEY;
use crate::drive::targets::Velocity;
use crate::solo::Solo;
use crate::transform::math::Rigid;
use crate::{Detail, Error, Step};
use glam::Vec3;
use rapier3d::prelude::*;

#[derive(Debug, Clone, Copy)]
pub(super) struct Part {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    /// What its joint hangs from: the parent body, or for the first body of a passenger chain a kinematic
    /// stand-in for it, because joints always pull both ways.
    pub holder: Option<RigidBodyHandle>,
    /// Where rapier has its joint on the parent body.
    pub anchor: Vec3,
}

/// A character's share of a rapier world. It holds only handles.
#[derive(Debug, Clone)]
pub struct Bodies {
    pub(super) parts: Vec<Part>,
    /// The bone, the body and the collider of each prop.
    pub(super) props: Vec<(usize, usize, ColliderHandle)>,
    /// The fixed body that pins hang from, and the stand-ins.
    helpers: Vec<RigidBodyHandle>,
    pub(super) joints: Joints,
    pub(super) pairs: Pairs,
    pub(super) obstacles: Obstacles,
    pub(super) calming: Calming,
    /// The pairs that pressed on each other in the last step, and in the one before.
    pub(super) touching: [Vec<(ColliderHandle, ColliderHandle)>; 2],
    /// Per body: its frame and its velocity at the step's start.
    pub(super) launches: Vec<(Rigid, Velocity)>,
    pub(super) solo: Solo,
    /// Seconds until the character's own solver is tried again.
    pub(super) solo_wait: f32,
    pub(super) mover: Mover,
    /// Whether anything but the character can see or remove its bodies.
    pub(super) is_shared: bool,
}

impl Bodies {
    /// The bodies start parked.
    pub(crate) fn insert(sets: &mut Sets, state: &State, is_shared: bool) -> Self {
        let world_anchor = sets.bodies.insert(RigidBodyBuilder::fixed());
        let (mut parts, mut helpers) = (Vec::<Part>::with_capacity(state.bodies.len()), vec![world_anchor]);
        for (index, bound) in state.binding.bodies.iter().enumerate() {
            let body = RigidBodyBuilder::kinematic_position_based()
                .enabled(is_shared)
                .pose(to_pose(&state.keyed[index]))
                .dominance_group(PARKED_MARK)
                // A sword swing turns more than the 45° a step that rapier otherwise allows.
                .allow_fast_rotation(true)
                .gyroscopic_forces_enabled(false);
            let body = sets.bodies.insert(body);
            let collider = body_collider(&state.binding.tuning.0.ragdoll.bodies[index].shape);
            let collider = sets.colliders.insert_with_parent(collider, body, sets.bodies);
            let holder = bound.parent.map(|parent| {
                if !state.binding.boards_at(index) {
                    return parts[parent].body;
                }
                let stand_in = sets
                    .bodies
                    .insert(RigidBodyBuilder::kinematic_position_based().pose(to_pose(&state.keyed[parent])));
                helpers.push(stand_in);
                stand_in
            });
            parts.push(Part { body, collider, holder, anchor: state.targets.end_joints[index].position });
        }
        Self {
            joints: Joints::new(world_anchor),
            pairs: Pairs::new(parts.len()),
            solo: Solo::new(parts.len()),
            solo_wait: 0.0,
            mover: if is_shared { Mover::Character } else { Mover::Nobody },
            is_shared,
            props: Vec::new(),
            obstacles: Obstacles::default(),
            calming: Calming::default(),
            touching: std::array::from_fn(|_| Vec::with_capacity(state.events.capacity())),
            launches: vec![Default::default(); parts.len()],
            parts,
            helpers,
        }
    }

    pub(super) fn remove(self, sets: &mut Sets) {
        for body in self.parts.iter().map(|part| part.body).chain(self.helpers) {
            sets.remove_body(body);
        }
    }

    /// After this, indexing the sets with the character's handles cannot panic.
    pub(super) fn check_present(&self, sets: &Sets) -> Result<(), Error> {
        let mut bodies = self.parts.iter().map(|part| &part.body).chain(&self.helpers);
        let mut colliders = self
            .parts
            .iter()
            .map(|part| &part.collider)
            .chain(self.props.iter().map(|(.., collider)| collider));
        if !self.is_shared
            || bodies.all(|&body| sets.bodies.contains(body))
                && colliders.all(|&collider| sets.colliders.contains(collider))
        {
            return Ok(());
        }
        Err(Error::invalid(
            "the character",
            "its bodies are not in this world. Pass the world that it was spawned in",
        ))
    }

    pub(crate) fn before_step(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        step: &Step,
    ) -> Result<(), Error> {
        let seconds = sets.integration_parameters.dt;
        if !seconds.is_finite() || seconds <= 0.0 {
            return self.check_present(sets).and(state.check_length(step.pose));
        }
        if self.skip_step(sets, state, step)? {
            return Ok(());
        }
        self.check_present(sets)?;
        let movement = state.read_keys(step, seconds, sets.gravity)?;
        let in_company = self.find_obstacles(sets, state);
        if state.balancer.is_some() {
            for body in 0..self.parts.len() {
                self.launches[body].1 = self.velocity(sets, body);
            }
            state.balance(&mut self.launches, sets.gravity, movement);
        }
        state.aim();
        state.substeps = substeps(sets, state);
        if !self.step_solo(sets, state, movement, in_company) {
            self.unpark(sets, state, movement);
            self.drive(sets, state, movement);
        }
        Ok(())
    }

    /// Does the little that a step needs if only the keys are drawn or the character is asleep, and says so.
    fn skip_step(&mut self, sets: &mut Sets, state: &mut State, step: &Step) -> Result<bool, Error> {
        let seconds = sets.integration_parameters.dt;
        if self.mover == Mover::Rapier && state.may_sleep(step) && self.is_sleeping(sets, state) {
            state.sleep(step);
            return Ok(true);
        }
        let is_seen = self.is_shared && state.detail != Detail::KeysOnly;
        if !state.may_stay_on_keys(step, seconds) {
            return Ok(false);
        }
        if is_seen || self.mover != Mover::Nobody || !sets.bodies.contains(self.parts[0].body) {
            self.check_present(sets)?;
        }
        if is_seen && self.is_in_company(sets, state) {
            return Ok(false);
        }
        state.stay_on_keys(step, seconds);
        if is_seen {
            state.place_last_keys();
            self.follow_keys(sets, state);
        } else {
            self.park(sets, Mover::Nobody);
        }
        Ok(true)
    }

    /// Joined bodies sleep and wake together, so the root and each severed limb tell for all.
    fn is_sleeping(&self, sets: &Sets, state: &State) -> bool {
        let is_sleeping =
            |body: usize| sets.bodies.get(self.parts[body].body).is_some_and(RigidBody::is_sleeping);
        let heads = |&body: &usize| state.mixer.severed[body] || state.binding.boards_at(body);
        is_sleeping(0) && (1..self.parts.len()).filter(heads).all(is_sleeping)
    }

    /// Whether rapier has any of the character's bodies to move in this step.
    pub(crate) fn needs_rapier(&self, state: &State) -> bool {
        self.mover == Mover::Rapier && state.pace == Pace::Simulated
    }

    pub(crate) fn after_step(&mut self, sets: &mut Sets, state: &mut State) -> Result<(), Error> {
        match state.pace {
            Pace::Asleep if !self.is_sleeping(sets, state) => state.wake(),
            Pace::Asleep | Pace::OnKeys => return Ok(()),
            Pace::Simulated => {}
        }
        if self.mover != Mover::Rapier {
            if !sets.bodies.contains(self.parts[0].body) {
                self.check_present(sets)?;
            }
            self.finish_solo(state);
            state.settle();
            return Ok(());
        }
        self.check_present(sets)?;
        let sound = self.parts.iter().zip(&mut state.bodies).all(|(part, state)| {
            let body = &sets.bodies[part.body];
            state.simulated = to_rigid(body.position());
            body.is_enabled()
                && state.simulated.position.length() < FURTHEST_KEY
                && state.simulated.rotation.is_finite()
        });
        if sound {
            self.calm(sets, state);
            self.joints.note_strain(sets, state);
            self.report_contacts(sets, state);
            state.settle();
        } else {
            state.reset();
        }
        Ok(())
    }
}

/// The substeps that the character wants, or the world's if those are more.
fn substeps(sets: &Sets, state: &State) -> u32 {
    let solver = &state.binding.tuning.0.solver;
    // A small body falls through its own height sooner, and needs finer steps to land as calmly.
    let limp = (solver.limp_substeps as f32 / state.binding.size.sqrt().clamp(0.25, 1.0)).round() as u32;
    let wanted = if state.held { solver.substeps } else { limp.max(solver.substeps) };
    let wanted = if state.detail == Detail::Full { wanted } else { wanted.div_ceil(2) };
    wanted.max(sets.integration_parameters.num_solver_iterations as u32).max(1)
}

pub(super) fn velocity_of(body: &RigidBody) -> Velocity {
    Velocity { linear: body.linvel(), angular: body.angvel() }
}

pub(super) fn set_velocity(body: &mut RigidBody, velocity: Velocity) {
    body.set_linvel(velocity.linear, false);
    body.set_angvel(velocity.angular, false);
}

pub(super) fn mass_properties(state: &State, index: usize) -> MassProperties {
    let body = &state.binding.bodies[index];
    MassProperties::with_principal_inertia_frame(
        body.center,
        body.mass,
        state.inertias[index].own,
        body.inertia.1,
    )
}
