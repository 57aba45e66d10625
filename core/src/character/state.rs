//! One step of a character, apart from the physics engine: keys in, targets out; bodies in, drawn state out.

use crate::binding::{Binding, Follows};
use crate::constants::*;
use crate::drive::command::Drives;
use crate::drive::inertia::{self, Inertia};
use crate::drive::mixer::Mixer;
use crate::drive::targets::{Targets, Velocity};
use crate::pose::draw::{BodyState, blend, push_of};
use crate::pose::limits::LiveLimit;
use crate::pose::push_out::{Plane, PushOut, Surroundings, Yield};
use crate::pose::to_joints;
use crate::transform::math::{Rigid, affine};
use crate::tuning::channel::Channel;
use crate::{Error, Event, Step, Transform};
use glam::Affine3A;
use std::sync::Arc;

/// What the host must do to its bodies before it applies the drives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Move {
    None,
    /// Put them on the targets' start, moving as the targets do.
    Restart,
    /// Carry them by this transform.
    Teleport(Rigid),
}

#[derive(Debug, Clone)]
pub(crate) struct State {
    pub binding: Arc<Binding>,
    pub mixer: Mixer,
    pub inertias: Vec<Inertia>,
    pub limits: Vec<Option<LiveLimit>>,
    pub targets: Targets,
    /// The bodies' keyed frames at the step's end, in the world and in joint space.
    pub keyed: Vec<Rigid>,
    keyed_joints: Vec<Rigid>,
    /// The host fills these between `read_keys` and `aim`.
    pub planes: Vec<Plane>,
    /// Velocities to add at the next step's start.
    pub kicks: Vec<Velocity>,
    pub events: Vec<Event>,
    pub bodies: Vec<BodyState>,
    pub earlier: Vec<BodyState>,
    pub held_pose: Vec<Transform>,
    /// The next step starts afresh, as the first does.
    pub restart: bool,
    /// Whether channel values changed in this step.
    pub values_changed: bool,
    pub seconds: f32,
    root: Rigid,
    target_push: PushOut,
    drawn_push: PushOut,
    yields: Vec<Yield>,
    world_from_bones: Vec<Affine3A>,
    scratch_joints: Vec<Rigid>,
    scratch_world: Vec<Rigid>,
}

impl State {
    pub fn new(binding: Arc<Binding>, start: &Step) -> Result<Self, Error> {
        let count = binding.bodies.len();
        let tuning = &binding.tuning.0;
        let frames = vec![Rigid::IDENTITY; count];
        let mut state = Self {
            mixer: Mixer::new(tuning),
            inertias: vec![Inertia::default(); count],
            limits: tuning
                .ragdoll
                .bodies
                .iter()
                .map(|body| body.parent.as_ref().and(body.limit.as_ref()).map(LiveLimit::new))
                .collect(),
            targets: Targets::new(count),
            keyed: frames.clone(),
            keyed_joints: frames.clone(),
            planes: Vec::with_capacity(count * PLANES_PER_BODY),
            kicks: vec![Velocity::default(); count],
            events: Vec::with_capacity(count * PLANES_PER_BODY),
            bodies: vec![BodyState::default(); count],
            earlier: vec![BodyState::default(); count],
            held_pose: start.pose.to_vec(),
            restart: true,
            values_changed: true,
            seconds: binding.tuning.step_seconds(),
            root: Rigid::IDENTITY,
            target_push: PushOut::new(count),
            drawn_push: PushOut::new(count),
            yields: vec![Yield::default(); count],
            world_from_bones: Vec::new(),
            scratch_joints: frames.clone(),
            scratch_world: frames,
            binding,
        };
        state.check_length(start.pose)?;
        if !state.place_keys(start) {
            return Err(Error::invalid(
                "the first pose",
                "it holds a NaN or an infinity. Pass finite transforms",
            ));
        }
        inertia::compute(&state.binding, &state.mixer.values, &mut state.inertias);
        state.stand_on_keys();
        Ok(state)
    }

    pub fn check_length(&self, pose: &[Transform]) -> Result<(), Error> {
        let expected = self.binding.skeleton.bone_count();
        if pose.len() == expected { Ok(()) } else { Err(Error::PoseLength { expected, found: pose.len() }) }
    }

    pub fn go_limp(&mut self, seconds: f32) {
        self.mixer.set_released(true, 0.0);
        self.mixer.set_limp(true, seconds);
    }

    /// Whether anything outside the character keeps it at its keys.
    pub fn is_held(&self) -> bool {
        self.mixer.values.iter().any(|values| values.is_held())
    }

    pub fn drives(&self, substeps: u32) -> Drives<'_> {
        let Self { binding, mixer, inertias, targets, seconds, .. } = self;
        Drives { binding, values: &mixer.values, inertias, targets, seconds: *seconds, substeps }
    }

    /// Takes the bodies' keyed frames from a pose, unless it is not finite.
    fn place_keys(&mut self, step: &Step) -> bool {
        self.binding.skeleton.world_from_bones(step.pose, affine(&step.root), &mut self.world_from_bones);
        if !self.world_from_bones.iter().all(Affine3A::is_finite) {
            return false;
        }
        self.binding.place_bodies(&self.world_from_bones, &mut self.keyed);
        to_joints(&self.binding, &self.keyed, &mut self.keyed_joints);
        self.root = Rigid::of(&affine(&step.root));
        true
    }

    /// Forgets all motion, and takes the keyed pose for the simulated one.
    fn stand_on_keys(&mut self) {
        self.targets.end_joints.copy_from_slice(&self.keyed_joints);
        self.targets.end.copy_from_slice(&self.keyed);
        self.targets.root = self.root;
        self.target_push.reset();
        self.drawn_push.reset();
        for (index, state) in self.bodies.iter_mut().enumerate() {
            let (simulated, held_anchor) = (self.keyed[index], self.keyed_joints[index].position);
            *state = BodyState { simulated, held_anchor, ..BodyState::default() };
        }
        self.earlier.copy_from_slice(&self.bodies);
        for (limit, joint) in self.limits.iter_mut().zip(&self.keyed_joints) {
            limit.iter_mut().for_each(|limit| limit.admit(joint.rotation));
        }
        self.restart = true;
    }

    /// Called by the host when a body is no longer a number.
    pub fn reset(&mut self) {
        self.events.push(Event::Reset);
        self.kicks.fill(Velocity::default());
        self.stand_on_keys();
    }

    /// The first half of `before_step`: the values and the keyed pose of this step.
    pub fn read_keys(&mut self, step: &Step, seconds: f32) -> Result<Move, Error> {
        self.check_length(step.pose)?;
        self.events.clear();
        self.seconds = seconds;
        self.values_changed = self.mixer.advance(seconds) || self.restart;
        if self.values_changed {
            inertia::compute(&self.binding, &self.mixer.values, &mut self.inertias);
        }
        let earlier_root = self.root;
        let finite = self.place_keys(step);
        if !finite {
            self.reset();
        }
        let jumped = self.root.position.distance(earlier_root.position)
            > TELEPORT_SPEED * self.binding.size.max(1.0) * seconds;
        let teleport = (step.teleported || jumped).then(|| self.teleport_from(&earlier_root));
        self.earlier.copy_from_slice(&self.bodies);
        self.follow_slack(finite.then_some(step.pose));
        Ok(if self.restart { Move::Restart } else { teleport.map_or(Move::None, Move::Teleport) })
    }

    /// Carries the last step to where the root would have come from at its present velocity.
    fn teleport_from(&mut self, earlier_root: &Rigid) -> Rigid {
        let mut new_from_old = self.root * earlier_root.inverse();
        new_from_old.rotation = new_from_old.rotation.normalize();
        if !self.restart {
            new_from_old.position -=
                new_from_old.rotation * self.targets.motion[0].root.linear * self.seconds;
        }
        self.targets.carry(&new_from_old);
        for state in &mut self.bodies {
            state.simulated = new_from_old * state.simulated;
        }
        new_from_old
    }

    /// A limp body's fingers, and the shoulder between it and the next body, stop playing the clip.
    fn follow_slack(&mut self, pose: Option<&[Transform]>) {
        if let Some(pose) = pose {
            for (bone, follows) in self.binding.follows.iter().enumerate() {
                if matches!(*follows, Follows::Parent(body) if self.bodies[body].slack == 0.0 && self.mixer.values[body].is_limp() && !self.restart)
                {
                    self.held_pose[bone] = pose[bone];
                }
            }
        }
        let change = if self.restart { 1.0 } else { self.seconds / SLACK_SECONDS };
        for (index, body) in self.binding.bodies.iter().enumerate() {
            let values = &self.mixer.values[index];
            let parent_slack = body.parent.map_or(0.0, |parent| self.bodies[parent].slack);
            let state = &mut self.bodies[index];
            if state.anchor_slack == 0.0 && !self.restart {
                state.held_anchor = self.keyed_joints[index].position;
            }
            state.slack = (state.slack + if values.is_limp() { change } else { -change }).clamp(0.0, 1.0);
            state.anchor_slack = if body.attached { parent_slack } else { parent_slack.max(state.slack) };
            state.influence = values[Channel::Influence];
        }
    }

    /// The second half of `before_step`, once the host has found the planes: this step's targets.
    pub fn aim(&mut self) {
        let held = self.is_held();
        for (index, values) in self.mixer.values.iter().enumerate() {
            let share = f32::from(!values.is_animated());
            self.yields[index] = Yield { share, planted: index > 0 && values.is_held() };
            if let Some(limit) = &mut self.limits[index] {
                limit.close(self.seconds);
                if !values.is_limp() {
                    limit.admit(self.keyed_joints[index].rotation);
                }
            }
        }
        let planes = if held { &self.planes[..] } else { &[] };
        let around = Surroundings {
            binding: &self.binding,
            planes,
            yields: &self.yields,
            limits: &self.limits,
            slop: 0.0,
        };
        let targets = &mut self.targets;
        if self.restart {
            self.target_push.solve(&around, self.seconds, &mut targets.end_joints, &mut targets.end);
        }
        targets.begin_step();
        targets.end_joints.copy_from_slice(&self.keyed_joints);
        for (joint, state) in targets.end_joints.iter_mut().zip(&self.bodies).skip(1) {
            joint.position += (state.held_anchor - joint.position) * state.anchor_slack;
        }
        self.target_push.solve(&around, self.seconds, &mut targets.end_joints, &mut targets.end);
        targets.measure(&self.binding, self.root, self.seconds);
        if self.restart {
            targets.earlier_motion.copy_from_slice(&targets.motion);
        }
        if held && self.is_blocked() {
            self.events.push(Event::GaveUp);
            self.go_limp(GIVE_UP_FADE_SECONDS);
        }
    }

    /// Whether walls, not the ground, hold the hips too far from their keys.
    fn is_blocked(&self) -> bool {
        let visible = self.mixer.values.iter().any(|values| values[Channel::Influence] > 0.0);
        let mut walls = self.planes.iter().filter(|plane| !plane.is_ground);
        visible
            && walls
                .any(|wall| self.target_push.shift.dot(wall.normal) > GIVE_UP_DISTANCE * self.binding.size)
    }

    /// The end of `after_step`, once the host has written each body's simulated frame.
    pub fn settle(&mut self) {
        self.restart = false;
        self.scratch_joints.copy_from_slice(&self.keyed_joints);
        blend(&self.binding, &self.bodies, &mut self.scratch_joints);
        for (yields, state) in self.yields.iter_mut().zip(&self.bodies) {
            yields.share *= (state.influence / FULL_PUSH_INFLUENCE).min(1.0);
        }
        let slop = DRAWN_SLOP * self.binding.size;
        let around = Surroundings {
            binding: &self.binding,
            planes: &self.planes,
            yields: &self.yields,
            limits: &self.limits,
            slop,
        };
        self.drawn_push.solve(&around, self.seconds, &mut self.scratch_joints, &mut self.scratch_world);
        for (index, state) in self.bodies.iter_mut().enumerate() {
            state.push = push_of(index, self.drawn_push.turns[index], self.drawn_push.shift);
        }
    }

    /// The bodies' frames with the anchors of this step, for a host whose joints are about to slide.
    pub fn slide_anchors(&mut self, anchors: &[glam::Vec3]) -> &[Rigid] {
        self.scratch_world.clear();
        for (index, body) in self.binding.bodies.iter().enumerate() {
            let mut frame = self.bodies[index].simulated;
            if let Some(parent) = body.parent {
                let (old_parent, new_parent) = (&self.bodies[parent].simulated, &self.scratch_world[parent]);
                let slide = self.targets.end_joints[index].position - anchors[index];
                frame.position += new_parent.position - old_parent.position + old_parent.rotation * slide;
            }
            self.scratch_world.push(frame);
        }
        &self.scratch_world
    }
}
