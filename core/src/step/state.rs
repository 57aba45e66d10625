//! All that a character keeps from step to step. It owns the bodies' frames and velocities.

use super::resting::General;
use super::touching::Touching;
use super::{Easing, Scratch};
use crate::behaviours::balance::Balancer;
use crate::behaviours::director::Director;
use crate::binding::Binding;
use crate::binding::limits::{Limits, Range};
use crate::buffers::prefetch;
use crate::collision::Plane;
use crate::constants::STANDING_CONTACTS;
use crate::draw::BodyState;
use crate::draw::settle::Shown;
use crate::math::{Rigid, Velocity};
use crate::secondary::Secondary;
use crate::solver::bounce::Landing;
use crate::solver::command::Drives;
use crate::solver::following::Following;
use crate::solver::grip::Gripping;
use crate::solver::grounding::Grounding;
use crate::solver::inertia::{self, Inertia};
use crate::targets::Targets;
use crate::targets::surroundings::Tie;
use crate::values::mixer::Mixer;
use crate::{Detail, Error, Event, Step, Transform};
use glam::Vec3;
use serde::{Deserialize, Serialize};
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

/// How the last step was spent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub(crate) enum Status {
    #[default]
    Simulated,
    /// It only noted the keyframes. The bodies' frames are out of date until `place_last_keys`.
    OnKeys,
    Asleep,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    #[serde(skip)]
    pub binding: Arc<Binding>,
    /// The same with its items elsewhere, if their bones are keyed.
    #[serde(skip)]
    pub spare_binding: Option<Arc<Binding>>,
    /// The items that the next step drops.
    pub(super) dropping: Vec<usize>,
    /// Each patch of skin on its body. It is out of date unless that body has a wall near.
    pub(super) skin: Vec<Rigid>,
    pub grips: Vec<Gripping>,
    /// This step's grips and second hands.
    pub(super) ties: Vec<Tie>,
    /// Present if the binding has strands or jiggle.
    pub secondary: Option<Box<Secondary>>,
    pub mixer: Mixer,
    pub inertias: Vec<Inertia>,
    /// Per body: how far its limit is open.
    pub open: Vec<Range>,
    pub targets: Targets,
    /// The bodies' keyed frames at the step's end, in the world and in joint space.
    pub(super) keyed: Vec<Rigid>,
    pub(super) keyed_joints: Vec<Rigid>,
    /// The joints of the pose from which the character is getting up. Empty until it first does.
    pub lying_joints: Vec<Rigid>,
    pub planes: Vec<Plane>,
    /// Whether the drawn pose has planes of its own in this step, and those.
    pub(super) is_drawn_apart: bool,
    pub(super) drawn_planes: Vec<Plane>,
    /// Velocities to add at the next step's start.
    pub kicks: Vec<Velocity>,
    /// Whether this step has any.
    pub was_kicked: bool,
    /// Present while the character stands by itself.
    pub balancer: Option<Box<Balancer>>,
    /// Present if the tuning has behaviours, or it has been hit.
    pub director: Option<Box<Director>>,
    /// Whether that changed this step's keys, and then the joints as the game keyed them.
    pub is_acted: bool,
    pub(super) clip_joints: Vec<Rigid>,
    /// The checksum of the name of the clip that the game last played first.
    pub(super) clip: Option<u32>,
    /// Whether the last step found ground near that is not level.
    pub(super) is_uneven: bool,
    /// m/s that collisions have lately given it.
    pub(super) pressure: Vec3,
    pub seed: u32,
    /// Present while it is brought to another machine's pose.
    pub easing: Option<Box<Easing>>,
    /// If that moved the bodies in this step: whether they have now arrived where the other machine's lie still.
    pub eased: Option<bool>,
    pub landing: Landing,
    pub events: Vec<Event>,
    pub bodies: Vec<BodyState>,
    pub earlier: Vec<BodyState>,
    /// At the last step's end.
    pub velocities: Vec<Velocity>,
    pub shown: Shown,
    /// Per bone: the pose at which it stopped following the clip. Empty until a body first goes limp.
    pub frozen_pose: Vec<Transform>,
    /// The last keyframes that were all numbers.
    pub last_keys: (Vec<Transform>, Transform),
    /// The next step starts afresh, as the first does.
    pub restart: bool,
    /// The next step starts the bodies on the keys, after steps that left them out.
    pub resumed: bool,
    pub status: Status,
    pub detail: Detail,
    /// The next step's keys have nothing to do with the last's, and the bodies stay where they lie.
    pub getting_up: bool,
    /// Whether the bodies were teleported in this step.
    pub jumped: bool,
    /// Whether channel values or masses changed in this step, and whether masses have since.
    pub values_changed: bool,
    pub masses_changed: bool,
    /// Whether a pin, `snap` or an animated body keeps it at its keys.
    pub pinned: bool,
    /// Whether nothing but its keys and still obstacles acts on it in this step.
    pub(super) is_left_alone: bool,
    pub seconds: f32,
    pub substeps: u32,
    pub wind: Vec3,
    /// Against gravity.
    pub up: Vec3,
    pub(super) gravity: Vec3,
    /// Whether it touched anything in the last step.
    pub(super) was_touching: bool,
    pub touching: Touching,
    pub(super) grounding: Grounding,
    pub(super) following: Following,
    /// Made when it is first needed, which for most of a crowd is never.
    pub(super) general: Option<Box<General>>,
    /// Whether that took the last step.
    pub(super) was_general: bool,
    /// See [`Drives`].
    pub(super) grip: f32,
    pub(super) root: Rigid,
    pub(super) platform: Option<Rigid>,
    /// How the platform moves during this step, if the character stood on it in the last one too.
    pub(super) platform_carry: Option<Rigid>,
}

impl State {
    pub fn new(binding: Arc<Binding>, start: &Step, scratch: &mut Scratch) -> Result<Self, Error> {
        let count = binding.bodies.len();
        scratch.reserve(count);

        let mut state = Self {
            mixer: Mixer::new(&binding),
            skin: vec![Rigid::IDENTITY; binding.skin.patches.len()],
            secondary: binding.secondary.as_ref().map(|bound| Box::new(Secondary::new(bound))),
            inertias: vec![Inertia::default(); count],
            open: binding
                .limits
                .each
                .iter()
                .map(|limit| limit.map(|it| it.tuned).unwrap_or_default())
                .collect(),
            targets: Targets::new(count),
            keyed_joints: vec![Rigid::IDENTITY; count],
            kicks: vec![Velocity::default(); count],
            events: Vec::with_capacity(STANDING_CONTACTS),
            bodies: vec![BodyState::default(); count],
            earlier: vec![BodyState::default(); count],
            velocities: vec![Velocity::default(); count],
            shown: Shown::new(count),

            last_keys: (start.pose.to_vec(), start.root),
            restart: true,
            values_changed: true,
            seconds: binding.tuning.step_seconds(),
            substeps: 1,
            up: Vec3::Y,
            following: Following::new(count),
            grip: 1.0,
            platform: start.platform.filter(Transform::is_finite).map(|platform| Rigid::from(&platform)),
            binding,
            ..Self::default()
        };
        state.touching.reserve(STANDING_CONTACTS);
        if state.binding.tuning.0.behaviours.any() {
            state.director();
        }
        state.validate_length(start.pose)?;
        let reason = "it holds a NaN or an infinity. Pass finite transforms";
        Error::unless(state.place_keys(start, scratch), "the first pose", reason)?;
        inertia::compute(&state.binding, &state.mixer.values, &mut state.inertias);
        state.stand_on_keys();
        Ok(state)
    }

    /// The buffers that every simulated step reads.
    pub fn prefetch(&self) {
        let Self { mixer, targets, .. } = self;
        prefetch(&self.last_keys.0);
        prefetch(&mixer.values);
        prefetch(&mixer.limp);
        prefetch(&mixer.severed);
        prefetch(&self.kicks);
        prefetch(&self.bodies);
        prefetch(&self.earlier);
        let own = [&self.keyed_joints, &self.shown.frames];
        let wanted = [&targets.start_joints, &targets.end_joints];
        own.into_iter().chain(wanted).for_each(|frames| prefetch(frames));
        prefetch(&self.open);
        prefetch(&self.velocities);
        prefetch(&targets.motion.bodies);
        prefetch(&self.inertias);
        self.targets.push.remainder.prefetch();
        self.shown.push.remainder.prefetch();
        self.following.prefetch();
    }

    /// Swaps the buffers that no later step reads with the scratch's, before a step and again after it. Under
    /// `always_full` other characters step meanwhile, so it keeps its own.
    pub(super) fn trade_buffers(&mut self, Scratch { lent, .. }: &mut Scratch) {
        std::mem::swap(&mut self.targets.start, &mut lent.target_starts);
        std::mem::swap(&mut self.targets.end, &mut lent.target_ends);
        std::mem::swap(&mut self.targets.earlier_motion, &mut lent.earlier_motion);
        std::mem::swap(&mut self.keyed, &mut lent.keyed);
        std::mem::swap(&mut self.planes, &mut lent.planes);
        std::mem::swap(&mut self.drawn_planes, &mut lent.drawn_planes);
        std::mem::swap(&mut self.touching.earlier, &mut lent.touched);
    }

    /// Of the centre of mass.
    pub fn mean_velocity(&self) -> Vec3 {
        match self.status {
            Status::OnKeys => self.mixer.senses.velocity,
            _ => self.binding.mean_by_mass(&self.mixer.severed, |body| self.velocities[body].linear),
        }
    }

    /// Per body: its mean velocity over the last step, if the solver has left that.
    pub fn mean_velocities(&self) -> Option<&[Velocity]> {
        (self.following.has_history && self.status == Status::Simulated && self.eased.is_none())
            .then_some(&self.velocities)
    }

    /// The bodies' keyed frames at the last step's end.
    pub fn keyed_frames(&self) -> Vec<Rigid> {
        let mut frames = Vec::new();
        self.binding.to_world(&self.keyed_joints, &mut frames);
        frames
    }

    pub fn is_kicked(&self) -> bool {
        self.kicks.iter().any(|kick| *kick != Velocity::default())
    }

    pub fn validate_length(&self, pose: &[Transform]) -> Result<(), Error> {
        Error::unless_pose_fits(pose, self.binding.skeleton.bone_count())
    }

    pub fn limits(&self) -> Limits<'_> {
        Limits { bound: &self.binding.limits.each, open: &self.open }
    }

    pub fn drives(&self) -> Drives<'_> {
        Drives {
            binding: &self.binding,
            values: &self.mixer.values,
            severed: &self.mixer.severed,
            inertias: &self.inertias,
            targets: &self.targets,
            seconds: self.seconds,
            substeps: self.substeps,
            wind: self.wind,
            pinned: self.pinned,
            pinning: self.mixer.pinning,
            nearness: self.grounding.nearness,
            strength: self.grounding.strength,
            grip: self.grip,
            top_speed: self.grounding.top_speed,
            gravity: self.gravity,
        }
    }

    /// Puts the character back on its last good keyframes, and tells the game.
    pub fn reset(&mut self) {
        if !self.events.contains(&Event::Reset) {
            self.events.push(Event::Reset);
        }
        self.kicks.fill(Velocity::default());
        self.landing = Landing::default();
        self.director.iter_mut().for_each(|director| director.stand_down());
        self.mixer.directed.fade(1.0);
        self.stand_on_keys();
    }

    /// Forgets all motion, and takes the keyed pose for the simulated one.
    pub(super) fn stand_on_keys(&mut self) {
        self.targets.stand_at(&self.keyed_joints, self.root);

        self.binding.to_world(&self.keyed_joints, &mut self.shown.frames);
        self.targets.push.reset();
        self.shown.push.reset();
        for (index, state) in self.bodies.iter_mut().enumerate() {
            let (simulated, frozen_anchor) = (self.shown.frames[index], self.keyed_joints[index].position);
            *state = BodyState { simulated, frozen_anchor, cut: state.cut, ..BodyState::default() };
        }
        self.earlier.copy_from_slice(&self.bodies);
        self.binding.limits.follow(&mut self.open, &self.keyed_joints, |_| true, 0.0);
        self.restart = true;
    }
}
