//! The bodies of a rig.
//!
//! A body's frame has its origin at its bone, and the axes of rest space (metres, Y up, facing +Z) while the
//! rig is in its rest pose. Shapes and limits are in that frame, so a bone's own axes never matter.

use crate::Transform;
use crate::math::Rigid;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The bodies of a rig, and which of them pass through each other.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ragdoll {
    /// The rest pose's height in metres, of the skin if there is one. Tolerances scale by it.
    pub height: f32,
    /// From the rig's file to rest space.
    #[serde(default)]
    pub placement: Transform,
    /// Parents before children. The first is the root, and the only one without a parent.
    pub bodies: Vec<Body>,
    /// Pairs of bones whose bodies never collide. A body and its parent never do either.
    #[serde(default)]
    pub no_collision: Vec<[String; 2]>,
}

impl Ragdoll {
    /// The index of the body on this bone.
    pub fn find(&self, bone: &str) -> Option<usize> {
        self.bodies.iter().position(|body| body.bone == bone)
    }

    /// The bodies on these bones, or every body if there are none. Bones without a body are passed over.
    pub fn find_or_all(&self, bones: &[String]) -> Vec<usize> {
        let is_chosen = |&body: &usize| bones.is_empty() || bones.contains(&self.bodies[body].bone);
        (0..self.bodies.len()).filter(is_chosen).collect()
    }

    /// The index of a body's parent.
    pub fn parent_of(&self, body: usize) -> Option<usize> {
        self.find(self.bodies.get(body)?.parent.as_deref()?)
    }

    /// How many bodies come before the strands.
    pub fn solid_count(&self) -> usize {
        self.bodies.iter().take_while(|body| body.strand.is_none()).count()
    }

    /// The character's size against a 1.8 m human.
    pub fn size(&self) -> f32 {
        self.height / 1.8
    }
}

/// A rigid body on a bone, with the joint to its parent body at the bone's origin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// The bone's name.
    pub bone: String,
    /// The parent body's bone. It need not be an ancestor in the skeleton: some rigs hang feet from the root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// What the bone is: a VRM humanoid name, or `tail`, `ear`, `prop` and so on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// Where the bone was in rest space when the body was made.
    pub rest: [f32; 3],
    /// Kilograms.
    pub mass: f32,
    /// What it collides as.
    pub shape: Shape,
    /// The joint's range; `None` turns freely.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// Bones that move with this body although they are not below its bone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub riders: Vec<String>,
    /// It and the bodies below it hang from the parent without pulling on it, as a tail or hair should.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passenger: bool,
    /// Makes it a light body, which the solver never sees. Those come after all the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strand: Option<Strand>,
}

/// A body that moves after the character, as one particle: hair, a skirt or flesh. It pushes nothing.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Strand {
    /// It keeps its keyed turn, and only jiggles.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stiff: bool,
    /// The bone of the strand beside it, from whose end its own cannot stray.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beside: Option<String>,
    /// The thighs that it swings with, and whose legs push it and the strands below it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub follows: Vec<String>,
    /// What it and the strands below it stay out of, besides the bodies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub avoids: Vec<Collider>,
}

/// A capsule on a bone that only strands meet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Collider {
    /// The bone's name.
    pub bone: String,
    /// One end, from the bone along the axes of rest space.
    pub a: [f32; 3],
    /// The other end.
    pub b: [f32; 3],
    /// Its thickness.
    pub radius: f32,
}

/// A convex shape in its body's frame, in metres.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape {
    /// All points within `radius` of the line from `a` to `b`; a sphere if they are equal.
    Capsule {
        /// One end.
        a: [f32; 3],
        /// The other end.
        b: [f32; 3],
        /// Its thickness.
        radius: f32,
    },
    /// A turned box.
    Box {
        /// Its middle.
        center: [f32; 3],
        /// A quaternion, `[x, y, z, w]`.
        rotation: [f32; 4],
        /// Half its size along each of its own axes.
        half: [f32; 3],
    },
    /// The convex hull of some points.
    Hull {
        /// At least four, not in one plane.
        points: Vec<[f32; 3]>,
    },
}

impl Shape {
    /// The shape as the convex hull of some points, grown by a radius.
    pub fn corners(&self) -> (Vec<Vec3>, f32) {
        match self {
            Self::Capsule { a, b, radius } => (vec![Vec3::from(*a), Vec3::from(*b)], *radius),
            Self::Box { center, rotation, half } => {
                let frame = Rigid::new(Vec3::from(*center), Quat::from_array(*rotation).normalize());
                let sign = |corner: usize, axis: usize| if corner >> axis & 1 == 1 { 1.0 } else { -1.0 };
                let corner = |corner| Vec3::from(std::array::from_fn(|axis| sign(corner, axis) * half[axis]));
                ((0..8).map(|index| frame.point(corner(index))).collect(), 0.0)
            }
            Self::Hull { points } => (points.iter().copied().map(Vec3::from).collect(), 0.0),
        }
    }

    /// The same shape, seen from another frame.
    pub fn moved(&self, frame_from_body: &Rigid) -> Self {
        let moved = |point: &[f32; 3]| frame_from_body.point(Vec3::from(*point)).to_array();
        match self {
            Self::Capsule { a, b, radius } => Self::Capsule { a: moved(a), b: moved(b), radius: *radius },
            Self::Box { center, rotation, half } => Self::Box {
                center: moved(center),
                rotation: (frame_from_body.rotation * Quat::from_array(*rotation)).normalize().to_array(),
                half: *half,
            },
            Self::Hull { points } => Self::Hull { points: points.iter().map(moved).collect() },
        }
    }
}

/// A joint's range: a cone for the X axis of `frame`, and a range of twist about it.
///
/// A ball joint has X along the bone. A hinge has X along the hinge, a narrow cone, and its bend as the twist.
/// The joint's turn from the middle of its range is `(center · frame)⁻¹ · parent⁻¹ · child · frame`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Limit {
    /// The joint's axes in the body's frame, as a quaternion.
    pub frame: [f32; 4],
    /// The turn, in the parent body's frame, from the rest pose to the middle of the range.
    pub center: [f32; 4],
    /// The cone's half-angle in degrees. The twist limit fails past 90° of swing, so centre the cone.
    pub swing: f32,
    /// The least and greatest twist about X, in degrees from the middle.
    pub twist: [f32; 2],
}
