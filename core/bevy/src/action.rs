//! What a character can be told.

use crate::convert::to_bevy;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use tonus_core::scene::Character;
use tonus_core::{Error, Grip, Hand};
use tonus_play::Actor;

/// Something that a character can be told. Names are those of the editor, and vectors are in the world.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Hits it, and lets the tuning's table choose the reaction.
    Hit {
        /// The bone that was hit.
        bone: String,
        /// Where; `None` is at the bone.
        point: Option<Vec3>,
        /// Which way. Its length does not matter.
        direction: Vec3,
        /// The speed that the character gains, in m/s.
        strength: f32,
    },
    /// Tells a character that is down or limp to get up, in one of the tuning's ways.
    StandUp,
    /// Characters with different seeds stagger, fall and die differently.
    SetSeed(u32),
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
    /// Tells the tuning's rules and layers that a game event happened.
    Signal(String),
    /// Sets a named number for the tuning's curves and layers to follow, until it is set again.
    SetParameter(String, f32),
    /// Sets a layer's weight, from -1 to 2, in place of the tuning's.
    SetLayerWeight(String, f32),
    /// Points a hand at a place, until it is told another.
    Aim {
        /// The character's own.
        hand: Hand,
        /// In the world.
        target: Vec3,
        /// From 1 to 0, it lowers the arm.
        weight: f32,
    },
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
    /// Makes it carry one of the tuning's sets of equipment. The meshes of the other items are hidden.
    Equip(String),
    /// Lets an item of equipment fall. Its mesh is hidden, and `Event::Dropped` says where to spawn a loose one.
    DropItem(String),
    /// Holds a body to a place, until it is told to let go or `Event::LostGrip` comes.
    Grip {
        /// The bone of the body that holds on.
        bone: String,
        /// Where that bone is drawn to.
        to: Vec3,
        /// The newtons that break it, which may be infinite.
        breaks_at: f32,
    },
    /// Ends the grip of this bone's body.
    LetGo(String),
    /// Says that the entity jumped in this frame. The bodies jump with it and gain no velocity.
    Teleported,
}

impl Action {
    /// A reaction at a bone, as strong as it was tuned.
    pub fn react(reaction: impl Into<String>, bone: impl Into<String>, direction: Vec3) -> Self {
        Self::React { reaction: reaction.into(), bone: bone.into(), point: None, direction, scale: 1.0 }
    }

    /// A hit at a bone.
    pub fn hit(bone: impl Into<String>, direction: Vec3, strength: f32) -> Self {
        Self::Hit { bone: bone.into(), point: None, direction, strength }
    }

    /// A cross-fade to a profile.
    pub fn set_profile(profile: impl Into<String>, seconds: f32) -> Self {
        Self::SetProfile { profile: profile.into(), seconds }
    }

    /// Returns where in the world the entity must go, if it must.
    pub(crate) fn perform(
        self,
        character: &mut Character,
        actor: &mut Actor,
    ) -> Result<Option<Transform>, Error> {
        match self {
            Self::React { reaction, bone, point, direction, scale } => {
                let (index, point) = locate(character, bone, point)?;
                character.react(&reaction, index, point, direction.to_array(), scale)?;
            }
            Self::Hit { bone, point, direction, strength } => {
                let (index, point) = locate(character, bone, point)?;
                character.hit(index, point, direction.to_array(), strength)?;
            }
            Self::StandUp => character.stand_up(),
            Self::SetSeed(seed) => character.set_seed(seed),
            Self::SetProfile { profile, seconds } => character.set_profile(&profile, seconds)?,
            Self::SetProfileWeight { profile, weight, seconds } => {
                character.set_profile_weight(&profile, weight, seconds)?;
            }
            Self::Signal(event) => actor.signal(character, event.into()),
            Self::SetParameter(name, value) => actor.set_parameter(name.into(), value),
            Self::SetLayerWeight(name, weight) => actor.set_layer_weight(name.into(), weight)?,
            Self::Aim { hand, target, weight } => actor.aim(hand, target.to_array(), weight),
            Self::SetWind(velocity) => actor.set_wind(velocity.to_array()),
            Self::GoLimp { seconds } => character.go_limp(seconds),
            Self::GetUp { seconds } => return Ok(Some(to_bevy(&actor.get_up(character, seconds)?))),
            Self::Equip(set) => character.equip(&set)?,
            Self::DropItem(item) => character.drop_item(&item)?,
            Self::Grip { bone, to, breaks_at } => {
                let (index, point) = locate(character, bone, None)?;
                character.grip(Grip::new(index, point).drawn_to(to.to_array()).breaking_at(breaks_at))?;
            }
            Self::LetGo(bone) => character.let_go(locate(character, bone, None)?.0),
            Self::Teleported => actor.teleport(),
        }
        Ok(None)
    }
}

/// A bone's index, and the point or else the bone's own place.
fn locate(character: &Character, bone: String, point: Option<Vec3>) -> Result<(usize, [f32; 3]), Error> {
    let Some(index) = character.skeleton().find(&bone) else {
        let known = character.tuning().skeleton().names().to_vec();
        return Err(Error::UnknownName { kind: "bone", name: bone, known });
    };
    let at_bone = || character.body(index).map_or([0.0; 3], |body| body.frame.translation);
    Ok((index, point.map_or_else(at_bone, Into::into)))
}
