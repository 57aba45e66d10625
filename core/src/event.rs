//! What a character tells the game.

use serde::{Deserialize, Serialize};

/// Something that happened in the last step.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// The keyframes put the hips beyond a wall, so the character has gone limp.
    GaveUp,
    /// A pose, a root or a body was not a number, so the character was put back on its last good keyframes.
    Reset,
    /// It has lost its feet.
    Fell,
    /// It is standing again after a fall.
    GotUp,
    /// It has stepped, or been thrown, out of its [`Intent::ring`](crate::Intent::ring).
    LeftRing,
    /// A foot has come down in a stagger, or on the way back to the root.
    Stepped {
        /// The index of the foot's bone in the skeleton.
        bone: usize,
    },
    /// It has caught itself, and is back in its clip.
    Recovered,
    /// A body touches something that is not part of the character. One per pair, on every step that it lasts.
    Contact(Contact),
    /// It has dropped an item of its equipment. From here on, the game's own physics moves that.
    Dropped(Dropped),
    /// A [grip](crate::Grip) has broken, or what it held on to is gone.
    LostGrip {
        /// The index of the body's bone in the skeleton.
        bone: usize,
    },
}

/// How an item left the character, at the step's start. All is in the world.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dropped {
    /// Its place in [`Character::equipment`](crate::Character::equipment).
    pub item: usize,
    /// Its bone's frame without scale, which its [solid](crate::Equipment::solid) is in.
    pub frame: crate::Transform,
    /// Of its middle, in m/s.
    pub velocity: [f32; 3],
    /// The axis of its turn, times rad/s.
    pub angular_velocity: [f32; 3],
}

/// Where a body touches something.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// The index of the body's bone in the skeleton.
    pub bone: usize,
    /// In the world.
    pub point: [f32; 3],
    /// Toward the body, of unit length.
    pub normal: [f32; 3],
    /// How hard, in N·s. It is 0 where a driven body rests on an obstacle without pressing.
    pub impulse: f32,
    /// Whether this is the first step of the contact.
    pub began: bool,
    pub(crate) other: ThingId,
}

/// A world's name for something in it that can be touched.
pub(crate) type ThingId = (u32, u32);
