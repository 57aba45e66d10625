//! What a game asks of a character that stands by itself.

use serde::{Deserialize, Serialize};

/// What a self-balancing character is trying to do. Points are in the world, in metres; one that is not a
/// number counts as absent. The default stands still.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Intent {
    /// Where to walk to. Its height is ignored.
    pub goal: Option<[f32; 3]>,
    /// What to keep the body turned to. Without it the character faces the way that it walks.
    pub facing: Option<[f32; 3]>,
    /// What to turn the head to.
    pub gaze: Option<[f32; 3]>,
    /// Where to hold each wrist or ankle, indexed by [`Limb`].
    pub reaches: [Option<[f32; 3]>; 4],
    /// For the left hand and the right: a weapon to guide. It overrules that hand's reach.
    pub weapons: [Option<Wield>; 2],
    /// The middle and the radius of the ring. A foot that lands outside it raises
    /// [`Event::LeftRing`](crate::Event::LeftRing).
    pub ring: Option<([f32; 3], f32)>,
    /// Whether to stay down after a fall.
    pub stays_down: bool,
}

/// A held weapon, and where its tip should be at the end of the coming step.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Wield {
    /// In the frame of the hand's bone, without its scale.
    pub tip: [f32; 3],
    /// In the world.
    pub target: [f32; 3],
}

/// What reaches and strikes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limb {
    /// The left arm.
    LeftHand,
    /// The right arm.
    RightHand,
    /// The left leg.
    LeftFoot,
    /// The right leg.
    RightFoot,
}

/// Whether a self-balancing character is on its feet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stance {
    /// Standing, stepping, or in the air.
    Standing,
    /// Down, with every controller off.
    Fallen,
    /// Getting up.
    Rising,
}
