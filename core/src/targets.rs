//! Where the keyframes want each body at both ends of a step, and how that changes its velocity.

pub(crate) mod bending;
mod pacing;
mod pose;
pub(crate) mod push_out;
mod remainder;
mod separation;
pub(crate) mod surroundings;

use crate::binding::Binding;
use crate::math::lanes::{Rotations, Vectors, fours};
use crate::math::{Rigid, Velocity, rotate, turn_vector};
use glam::{Vec3, Vec3A};
use push_out::PushOut;
use serde::{Deserialize, Serialize};

/// A target's mean velocity over a step, by cause.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Motion {
    /// From the clip, within the character.
    pub clip: Velocity,
    /// From the root being carried through the world.
    pub root: Velocity,
}

impl Motion {
    pub fn map(self, change: impl Fn(Velocity) -> Velocity) -> Self {
        Self { clip: change(self.clip), root: change(self.root) }
    }

    pub fn total(&self) -> Velocity {
        self.clip + self.root
    }
}

/// Of every body.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Motions {
    pub bodies: Vec<Motion>,
    /// The part of each `root` that is the platform's. Empty without one.
    pub platform: Vec<Velocity>,
}

impl std::ops::Index<usize> for Motions {
    type Output = Motion;

    #[inline]
    fn index(&self, body: usize) -> &Motion {
        &self.bodies[body]
    }
}

impl Motions {
    pub fn copy_from(&mut self, other: &Self) {
        other.bodies.clone_into(&mut self.bodies);
        other.platform.clone_into(&mut self.platform);
    }

    pub fn stop(&mut self) {
        self.bodies.fill(Motion::default());
        self.platform.clear();
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Targets {
    /// At the step's start, but with the anchors of its end: joints cannot slide during a step, so the host
    /// slides them before it.
    pub start_joints: Vec<Rigid>,
    pub start: Vec<Rigid>,

    pub end_joints: Vec<Rigid>,
    pub end: Vec<Rigid>,
    /// The character's root at the step's end.
    pub root: Rigid,
    pub motion: Motions,
    pub earlier_motion: Motions,
    /// How obstacles have bent them.
    pub push: PushOut,
}

impl Targets {
    pub fn new(body_count: usize) -> Self {
        let frames = vec![Rigid::IDENTITY; body_count];
        let motion = Motions { bodies: vec![Motion::default(); body_count], platform: Vec::new() };
        Self { start_joints: frames.clone(), end_joints: frames, motion, ..Self::default() }
    }

    /// Makes the last step's end this one's start. `motion` is left to be measured.
    fn begin_step(&mut self) {
        self.start_joints.copy_from_slice(&self.end_joints);
        self.earlier_motion.copy_from(&self.motion);
    }

    /// Makes a pose the last step's end, at rest.
    pub fn stand_at(&mut self, joints: &[Rigid], root: Rigid) {
        self.end_joints.copy_from_slice(joints);
        self.motion.stop();
        self.root = root;
    }

    /// Measures the step, once `end_joints` and `end` are in place. `platform` is how that moves meanwhile.
    pub fn measure(&mut self, binding: &Binding, root: Rigid, platform: Option<Rigid>, seconds: f32) {
        for (start, end) in self.start_joints.iter_mut().zip(&self.end_joints).skip(1) {
            start.position = end.position;
        }
        binding.to_world(&self.start_joints, &mut self.start);
        let carry = (root != self.root).then(|| root * self.root.inverse());
        let carries = [carry, platform]
            .map(|carry| carry.map(|it| (it, Vec3A::from(turn_vector(it.rotation)) / seconds)));
        self.motion.platform.resize(platform.map_or(0, |_| binding.bodies.len()), Velocity::default());
        for four in fours(binding.bodies.len()) {
            let [from, to] =
                [&self.start, &self.end].map(|frames| Rotations::of(four, |it| frames[it].rotation));
            let center = Vectors::of(four, |it| binding.bodies[it].center);
            let arm = from.rotate(center);
            // Subtracting like terms first keeps precision far from the world's origin.
            let travel = Vectors::of(four, |it| {
                Vec3A::from(self.end[it].position) - Vec3A::from(self.start[it].position)
            });
            let linear = ((travel + (to.rotate(center) - arm)) * seconds.recip()).apart();
            let angular = ((to * from.inverse()).turns() * seconds.recip()).apart();
            for (lane, body) in four.into_iter().enumerate() {
                let carried = |(carry, spin): (Rigid, Vec3A)| {
                    let (joint, arm) = (self.start[body].position, arm.apart()[lane]);
                    let travel =
                        Vec3A::from(carry.point(joint) - joint) + (rotate(carry.rotation, arm) - arm);
                    Velocity { linear: (travel * seconds.recip()).into(), angular: spin.into() }
                };
                let (total, root) = (
                    Velocity { linear: linear[lane].into(), angular: angular[lane].into() },
                    carries[0].map(carried).unwrap_or_default(),
                );
                self.motion.bodies[body] = Motion { clip: total - root, root };
                if let Some(platform) = carries[1] {
                    self.motion.platform[body] = carried(platform);
                }
            }
        }
        self.root = root;
    }

    /// For a new origin.
    pub fn shift(&mut self, by: Vec3) {
        let roots = [&mut self.start_joints[0], &mut self.end_joints[0], &mut self.root];
        self.start.iter_mut().chain(&mut self.end).chain(roots).for_each(|frame| frame.position += by);
        self.push.shift_world(by);
    }

    /// Moves the last step's end, as a teleport does.
    pub fn carry(&mut self, new_from_old: &Rigid) {
        self.end_joints[0] = *new_from_old * self.end_joints[0];
        self.root = *new_from_old * self.root;
        let turned = |velocity: Velocity| velocity.turned(new_from_old.rotation);
        self.motion.bodies.iter_mut().for_each(|motion| *motion = motion.map(turned));
        self.motion.platform.iter_mut().for_each(|velocity| *velocity = turned(*velocity));
    }
}
