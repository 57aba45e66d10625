//! What a game tells a character.

use crate::convert::{to_bevy, unscaled};
use crate::path::Path;
use crate::running::{Jump, Running};
use crate::{Physical, Simulation};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};
use tonus_core::Error;

/// Cues that are kept for a character that is still loading. Older ones are dropped.
const MOST_WAITING: usize = 64;

/// An [`Action`] for a character. Cues take effect in order, before its next step; they wait for one that is
/// still loading.
#[derive(Message, Debug, Clone, PartialEq)]
pub struct Cue {
    /// The entity that is [`Physical`].
    pub character: Entity,
    /// What it is to do.
    pub action: Action,
}

/// Something that a character can be told. Names are those of the editor, and vectors are in the world.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Fires a reaction.
    React {
        /// One of the tuning's.
        reaction: String,
        /// The bone that was hit.
        bone: String,
        /// Where; `None` is at the bone.
        point: Option<Vec3>,
        /// Which way. Its length does not matter.
        direction: Vec3,
        /// Multiplies the impulse; 1 is as tuned.
        scale: f32,
    },
    /// Fades a profile in, and the others of its priority out.
    SetProfile {
        /// One of the tuning's.
        profile: String,
        /// The length of the fade.
        seconds: f32,
    },
    /// Fades one profile, and leaves the others as they are.
    SetProfileWeight {
        /// One of the tuning's.
        profile: String,
        /// From 0 to 1.
        weight: f32,
        /// The length of the fade.
        seconds: f32,
    },
    /// Tells the tuning's rules that a game event happened.
    Signal(String),
    /// Sets a named number for the tuning's curves to follow, until it is set again.
    SetParameter(String, f32),
    /// Sets the air's velocity in m/s, until it is set again.
    SetWind(Vec3),
    /// Hands over to a free ragdoll.
    GoLimp {
        /// How long the drives take to fade; 0.2 shows no seam.
        seconds: f32,
    },
    /// Takes the character back from a ragdoll. Start the clip to get up with in the same frame, with no
    /// cross-fade: the entity is moved and turned so that this clip begins where the body lies.
    GetUp {
        /// How long the body takes to be drawn into the clip.
        seconds: f32,
    },
    /// Says that the entity jumped in this frame. The bodies jump with it and gain no velocity.
    Teleported,
}

impl Action {
    /// A reaction at a bone, as strong as it was tuned.
    pub fn react(reaction: impl Into<String>, bone: impl Into<String>, direction: Vec3) -> Self {
        Self::React { reaction: reaction.into(), bone: bone.into(), point: None, direction, scale: 1.0 }
    }

    /// A cross-fade to a profile.
    pub fn set_profile(profile: impl Into<String>, seconds: f32) -> Self {
        Self::SetProfile { profile: profile.into(), seconds }
    }

    /// The message that gives it to a character.
    pub fn to(self, character: Entity) -> Cue {
        Cue { character, action: self }
    }

    /// Returns where in the world the entity must go, if it must.
    fn perform(self, running: &mut Running) -> Result<Option<Transform>, Error> {
        let character = &mut running.character;
        match self {
            Self::React { reaction, bone, point, direction, scale } => {
                let Some(index) = character.skeleton().find(&bone) else {
                    let known = character.tuning().skeleton().names().to_vec();
                    return Err(Error::UnknownName { kind: "bone", name: bone, known });
                };
                let at_bone = || character.body(index).map_or([0.0; 3], |body| body.frame.translation);
                let point = point.map_or_else(at_bone, Into::into);
                character.react(&reaction, index, point, direction.to_array(), scale)?;
            }
            Self::SetProfile { profile, seconds } => character.set_profile(&profile, seconds)?,
            Self::SetProfileWeight { profile, weight, seconds } => {
                character.set_profile_weight(&profile, weight, seconds)?;
            }
            Self::Signal(event) => character.signal(&event),
            Self::SetParameter(name, value) => {
                running.parameters.retain(|(known, _)| *known != name);
                running.parameters.push((name, value));
            }
            Self::SetWind(velocity) => running.wind = velocity,
            Self::GoLimp { seconds } => character.go_limp(seconds),
            Self::GetUp { seconds } => {
                let Some((_, keys)) = running.keys.latest() else { return Ok(None) };
                let root = character.root_under(&keys.pose)?;
                character.get_up(seconds);
                running.keys.cut();
                running.jump = Some(Jump::UnderBodies);
                return Ok(Some(to_bevy(&root) * running.placement));
            }
            Self::Teleported => running.jump = Some(Jump::WithBodies),
        }
        Ok(None)
    }
}

pub(crate) fn obey(
    mut cues: MessageReader<Cue>,
    mut characters: Query<(&mut Simulation, &mut Path, &mut Transform), With<Physical>>,
) {
    for cue in cues.read() {
        // Its character may have been despawned since.
        let Ok((mut simulation, ..)) = characters.get_mut(cue.character) else { continue };
        if simulation.running.is_none() && simulation.waiting.len() >= MOST_WAITING {
            simulation.waiting.pop_front();
        }
        simulation.waiting.push_back(cue.action.clone());
    }
    for (simulation, mut path, mut transform) in &mut characters {
        let Simulation { running: Some(running), waiting, troubles, .. } = simulation.into_inner() else {
            continue;
        };
        for action in waiting.drain(..) {
            let jumps = matches!(action, Action::GetUp { .. } | Action::Teleported);
            match action.perform(running) {
                Ok(Some(target)) => move_to(&target, &mut transform, &mut path),
                Ok(None) => {}
                Err(error) => troubles.note(error),
            }
            if jumps {
                path.places.cut();
            }
        }
    }
}

/// Puts an entity at a place in the world, whatever its parent, and keeps its scale.
fn move_to(target: &Transform, transform: &mut Transform, path: &mut Path) {
    let Some((time, &place)) = path.places.latest() else { return };
    let target = unscaled(target).with_scale(place.scale);
    let parent = GlobalTransform::from(place.compute_affine() * transform.compute_affine().inverse());
    *transform = GlobalTransform::from(target).reparented_to(&parent).with_scale(transform.scale);
    *path.places.record(time) = target;
}
