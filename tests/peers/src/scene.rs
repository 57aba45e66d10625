//! Who stands where and plays what, in each case. It is the same for every engine.

use crate::cast::{Cast, Clip};
use glam::{Quat, Vec3};
use serde::Deserialize;
use std::f32::consts::{FRAC_PI_2, TAU};
use tonus_core::Transform;
use tonus_core::authoring::Rigid;

/// Hz: the hip constraint, critically damped in every engine.
pub const HIP_HERTZ: f32 = 10.0;
/// The joints' strength, as `max_torque` states it.
pub const MAX_TORQUE: f32 = 30.0;
/// Characters in one heap of a pile.
pub const HEAP: usize = 5;
/// m: half a wall's size. It is thick, so that nothing comes out behind.
pub const WALL_HALF: Vec3 = Vec3::new(0.3, 1.5, 1.5);
/// m: between neighbours in one world, so that none touch.
pub const SPACING: f32 = 4.0;
/// m: how deep in the wall the keys are, in a clip's median step.
const LEAN: f32 = 0.1;
/// Steps that a driven character has to settle, and to reach its wall.
const WARM_UP: usize = 20;
/// The latest step of its clip at which a character starts.
const LATEST_START: usize = 60;
/// m: the height of the lowest character of a heap, and from each to the next.
const DROP: f32 = 0.5;
/// rad: the most that a dropped character is rolled. With more it would start inside its neighbour.
const ROLL: f32 = 0.1;
/// N·s: a blow to the chest. And the steps from one blow to the next, which comes from the other side.
const BLOW: f32 = 80.0;
const BLOW_EVERY: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Case {
    Follow,
    Wall,
    Hit,
    Level,
    Pile,
    /// Limp characters, each alone, long after they fell.
    Asleep,
}

impl Case {
    pub fn is_limp(self) -> bool {
        matches!(self, Self::Level | Self::Pile | Self::Asleep)
    }

    /// The steps that count. Those before them are run too.
    pub fn timed(self) -> std::ops::Range<usize> {
        match self {
            Self::Follow | Self::Wall | Self::Hit => WARM_UP..WARM_UP + 60,
            Self::Level | Self::Pile => 2..92,
            Self::Asleep => 420..450,
        }
    }

    /// Of the bodies; the floor and walls have 1, and frictions multiply. Keys slide feet, which must not grip.
    pub fn friction(self) -> f32 {
        if self.is_limp() { 0.6 } else { 0.0 }
    }
}

/// One character's place and clip.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub character: usize,
    pub clip: &'a Clip,
    start: usize,
    root: Rigid,
    /// m: how far from its place it starts, to be clear of the wall.
    approach: f32,
    /// The middle of its wall, which faces −X.
    pub wall: Option<Vec3>,
    /// The middle of its share of the level.
    pub ground: Option<Vec3>,
    is_hit: bool,
}

impl<'a> Part<'a> {
    /// `character` decides what it does, and `slot`, of `slots` in its world, only where.
    pub fn new(cast: &'a Cast, case: Case, character: usize, slot: usize, slots: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(character as u64);
        let together = if case == Case::Pile { HEAP } else { 1 };
        let side = (slots.div_ceil(together) as f32).sqrt().ceil() as usize;
        let along = |cell: usize| (cell as f32 - (side - 1) as f32 / 2.0) * SPACING;
        let place = Vec3::new(along(slot / together % side), 0.0, along(slot / together / side));
        let (clip, root, ground) =
            (&cast.rest, Rigid::new(place, Quat::IDENTITY), (case == Case::Level).then_some(place));
        let mut part = Self {
            character,
            clip,
            start: 0,
            root,
            approach: 0.0,
            wall: None,
            ground,
            is_hit: case == Case::Hit,
        };
        if case.is_limp() {
            let rotation = Quat::from_rotation_y(TAU * random.f32())
                * Quat::from_rotation_z(ROLL * (2.0 * random.f32() - 1.0))
                * Quat::from_rotation_x(if random.bool() { FRAC_PI_2 } else { -FRAC_PI_2 });
            let hips =
                place + Vec3::Y * DROP * (1 + character % if case == Case::Asleep { 1 } else { HEAP }) as f32;
            let root = Rigid::new(hips - rotation * cast.rest.bodies[0][0].position, rotation);
            return Self { root, ..part };
        }
        let clip = &cast.clips[character % cast.clips.len()];
        (part.clip, part.start) = (clip, random.usize(..=LATEST_START));
        if case == Case::Wall {
            let (face, furthest) = wall_face(cast, clip);
            part.approach = (furthest - face).max(0.0);
            part.wall = Some(place + Vec3::new(face + WALL_HALF.x, WALL_HALF.y, 0.0));
        }
        part
    }

    /// The keys at the end of step `frame`; 0 is where it starts.
    pub fn pose(&self, frame: usize) -> &'a [Transform] {
        &self.clip.poses[self.step_of(frame)]
    }

    pub fn root(&self, frame: usize) -> Rigid {
        let left = 1.0 - (frame as f32 / WARM_UP as f32).min(1.0);
        let back = self.approach * left * left * (3.0 - 2.0 * left);
        let lift = self.clip.lifts[self.step_of(frame)];
        Rigid::new(self.root.position + Vec3::new(-back, lift, 0.0), self.root.rotation)
    }

    /// A body's keyed frame in the world.
    pub fn keyed(&self, frame: usize, body: usize) -> Rigid {
        self.root(frame) * self.clip.bodies[self.step_of(frame)][body]
    }

    /// The impulse on its chest at the start of a step, if there is one.
    pub fn blow(&self, frame: usize) -> Option<Vec3> {
        let beat = frame + self.character * 7;
        let side = if (beat / BLOW_EVERY).is_multiple_of(2) { Vec3::Z } else { Vec3::NEG_Z };
        (self.is_hit && frame > WARM_UP / 2 && beat.is_multiple_of(BLOW_EVERY)).then_some(side * BLOW)
    }

    fn step_of(&self, frame: usize) -> usize {
        (self.start + frame).min(self.clip.poses.len() - 1)
    }
}

/// The X of a wall beside a clip that its limbs press on and its hips clear; and the furthest X of the clip.
fn wall_face(cast: &Cast, clip: &Clip) -> (f32, f32) {
    let reach = |frames: &[Rigid]| {
        frames.iter().enumerate().map(|(body, frame)| cast.extent(body, frame, Vec3::X)).fold(0.0, f32::max)
    };
    let mut reaches: Vec<f32> = clip.bodies.iter().map(|frames| reach(frames)).collect();
    reaches.sort_by(f32::total_cmp);
    let hips = clip.bodies.iter().map(|frames| reach(&frames[..1])).fold(0.0, f32::max);
    ((reaches[reaches.len() / 2] - LEAN).max(hips), reaches[reaches.len() - 1])
}

/// What all the worlds of one entrant have in common.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub cast: &'a Cast,
    pub case: Case,
    pub self_collision: bool,
    /// Per character and step, the bodies that its angles are measured from, where those are not its keys.
    pub reference: &'a [Vec<Vec<Rigid>>],
}
