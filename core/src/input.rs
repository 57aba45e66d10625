//! What a game tells a character before each physics step.

use crate::Transform;

/// The keyframes at the **end** of the coming physics step, and what goes on around the character.
///
/// ```
/// # use tonus_core::{Step, Transform};
/// # let (pose, root) = (Vec::new(), Transform::IDENTITY);
/// let step = Step::new(&pose, root).playing(&[("run", 0.25)]).with_parameters(&[("fatigue", 0.8)]);
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Step<'a> {
    pub(crate) pose: &'a [Transform],
    pub(crate) root: Transform,
    pub(crate) teleported: bool,
    pub(crate) platform: Option<Transform>,
    pub(crate) wind: [f32; 3],
    pub(crate) clips: &'a [(&'a str, f32)],
    pub(crate) parameters: &'a [(&'a str, f32)],
}

impl<'a> Step<'a> {
    /// `pose` has one transform per bone, relative to its parent. `root` places the character in the world,
    /// without scale.
    pub fn new(pose: &'a [Transform], root: Transform) -> Self {
        Self { pose, root, teleported: false, platform: None, wind: [0.0; 3], clips: &[], parameters: &[] }
    }

    /// Says that the root jumped here. The bodies jump with it and gain no velocity.
    #[must_use]
    pub fn teleported(self) -> Self {
        Self { teleported: true, ..self }
    }

    /// Says where, in the world, the moving platform under the character is. The character feels none of its
    /// motion: no lag, no wind, no speed. Leave it out for one step when changing platforms.
    #[must_use]
    pub fn standing_on(self, platform: Transform) -> Self {
        Self { platform: Some(platform), ..self }
    }

    /// The air's velocity in m/s. It moves bodies by their `drag`.
    #[must_use]
    pub fn in_wind(self, velocity: impl Into<mint::Vector3<f32>>) -> Self {
        Self { wind: velocity.into().into(), ..self }
    }

    /// The clips that make the pose, each with the seconds into it, for the tuning's rules and keys.
    #[must_use]
    pub fn playing(self, clips: &'a [(&'a str, f32)]) -> Self {
        Self { clips, ..self }
    }

    /// Named numbers for the tuning's curves to follow.
    #[must_use]
    pub fn with_parameters(self, parameters: &'a [(&'a str, f32)]) -> Self {
        Self { parameters, ..self }
    }
}

/// A number that is not finite counts as absent.
pub(crate) fn lookup(named: &[(&str, f32)], name: &str) -> Option<f32> {
    named.iter().find(|(found, value)| *found == name && value.is_finite()).map(|(_, value)| *value)
}
