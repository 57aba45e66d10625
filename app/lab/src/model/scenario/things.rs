//! What stands, lies, moves and is held in a scenario.

use super::{RootPath, rotation_of};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use tonus_core::authoring::{Rigid, Shape, Solver};
use tonus_shatter::Breakable;

/// A fixed box, with friction 1 and restitution 0.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Static {
    pub name: String,
    pub center: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
    pub half: [f32; 3],
    /// Collides as a mesh of small triangles, as a game's level does, and not as one solid.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub triangles: bool,
    /// The keyframes climb onto it. Otherwise it is an obstacle, as a breakable one always is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub walkable: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breakable: Option<Breakable>,
}

impl Static {
    /// Whether it is upright, and reaches to within 2 mm of height 0.
    pub(crate) fn stands_on_floor(&self) -> bool {
        self.turn[1..] == [0.0; 2] && self.center[1] - self.half[1] < 0.002
    }

    pub(crate) fn is_walkable(&self) -> bool {
        self.walkable && self.breakable.is_none()
    }

    pub fn frame(&self) -> Rigid {
        Rigid::new(self.center.into(), rotation_of(self.turn))
    }
}

/// A flight of even steps that fills a box, and rises along its +Z.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stairs {
    pub name: String,
    pub center: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
    pub half: [f32; 3],
    pub steps: u32,
    /// The keyframes climb it. Otherwise it is an obstacle.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub walkable: bool,
}

impl Stairs {
    /// Each step, down to the ground.
    pub fn statics(&self) -> impl Iterator<Item = Static> {
        let (frame, [width, height, depth]) =
            (Rigid::new(self.center.into(), rotation_of(self.turn)), self.half);
        (1..=self.steps).map(move |step| {
            let (rise, tread) = (height * step as f32 / self.steps as f32, depth / self.steps as f32);
            let middle = glam::Vec3::new(0.0, rise - height, tread * (2 * step - 1) as f32 - depth);
            Static {
                name: format!("{} step {step}", self.name),
                center: frame.point(middle).into(),
                turn: self.turn,
                half: [width, rise, tread.max(super::LEAST_HALF)].map(|half| half.max(super::LEAST_HALF)),
                walkable: self.walkable,
                ..Static::default()
            }
        })
    }
}

/// Something that is only seen, as the bars that hands are keyed around.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenery {
    /// In the world, or in the root's frame if it is carried.
    pub shape: Shape,
    /// Moves with the character's root, as a rope does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carried: bool,
}

/// A loose object that pushes the character and is pushed by it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    pub name: String,
    /// In its own frame.
    pub shape: Shape,
    pub position: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
    /// Kilograms.
    pub mass: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breakable: Option<Breakable>,
}

/// An object in the character's hand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Held {
    /// A bone's name or its role.
    pub bone: String,
    /// In that bone's frame.
    pub shape: Shape,
    /// Kilograms.
    pub mass: f32,
}

/// A moving slab that the character stands on. The scenario's path is then relative to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    /// Of the middle of its top.
    pub path: RootPath,
    pub half: [f32; 3],
}

impl Platform {
    /// The slab, in the frame of its path.
    pub fn shape(&self) -> Shape {
        Shape::Box { center: [0.0, -self.half[1], 0.0], rotation: [0.0, 0.0, 0.0, 1.0], half: self.half }
    }
}

/// Another character that this one rides as its companion. The carrier follows the scenario's path, and is
/// stepped first and never disturbed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Carrier {
    /// Its project, or its rig for a fresh ragdoll.
    pub file: PathBuf,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// The carrier's bone, by name or role, that the companion sits on.
    pub bone: String,
    /// The companion's root, from that bone, in the carrier's rest pose.
    pub offset: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
}

/// The same character once more, with other settings, in a world of its own beside the first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    pub label: String,
    pub solver: Solver,
    /// As `--set` takes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<String>,
    /// Where it stands, from the first.
    pub offset: [f32; 3],
}
