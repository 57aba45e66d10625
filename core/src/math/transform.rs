//! The plain transform that crosses the public API, free of any maths library.

use serde::{Deserialize, Serialize};

/// Scale, then rotation, then translation. The arrays convert to and from glam, nalgebra and mint types.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Transform {
    /// In the parent's units; metres in world space.
    pub translation: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Per axis; negative mirrors.
    pub scale: [f32; 3],
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    /// A transform of scale 1 from any types that convert to mint's.
    pub fn new(
        translation: impl Into<mint::Vector3<f32>>,
        rotation: impl Into<mint::Quaternion<f32>>,
    ) -> Self {
        Self { translation: translation.into().into(), rotation: rotation.into().into(), scale: [1.0; 3] }
    }

    /// A pure translation.
    pub fn from_translation(translation: impl Into<mint::Vector3<f32>>) -> Self {
        Self { translation: translation.into().into(), ..Self::IDENTITY }
    }

    /// The transform `share` of the way to `other`, turning the short way round.
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let mix = |from: [f32; 3], to: [f32; 3]| glam::Vec3::from(from).lerp(to.into(), share).to_array();
        let (from, to) = (glam::Quat::from_array(self.rotation), glam::Quat::from_array(other.rotation));
        Self {
            translation: mix(self.translation, other.translation),
            rotation: super::slerp(from, to, share).to_array(),
            scale: mix(self.scale, other.scale),
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        Self::are_finite(std::slice::from_ref(self))
    }

    /// One sum tells, with no branch. Numbers that are so large that it overflows are as useless as an infinity.
    pub(crate) fn are_finite(transforms: &[Self]) -> bool {
        let sum = transforms.iter().fold(glam::Vec4::ZERO, |sum, transform| {
            let Self { translation: [x, y, z], rotation, scale: [a, b, c] } = *transform;
            let (placed, sized) =
                (glam::Vec4::new(x, y, z, rotation[0]), glam::Vec4::new(rotation[3], a, b, c));
            sum + (placed + glam::Vec4::from(rotation) + sized)
        });
        sum.is_finite()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
