//! What the Tonus editor needs beyond a game's API. It changes with the editor and promises nothing.

mod at_rest;
mod behaving;
mod bridge;
mod editing;

pub use crate::behaviours::balance::gauges::{Gauge, Gauges};
pub use crate::behaviours::biped::HUMAN_LEG;
pub use crate::behaviours::feet::{STEEPEST, Tread};
pub use crate::behaviours::figure::Figure;
pub use crate::binding::{Binding, BoundBody, HeldProp};
pub use crate::character::sever::piece_bones;
pub use crate::constants::LONG_RUN;
pub use crate::draw::{BodyState, Steps};
pub use crate::layers::footage::Footage;
pub use crate::math::{Rigid, TwoBones, affine, bend_knee, from_affine, turn_vector};
pub use crate::rapier_0_36::sandbox::preview_world;
pub use crate::tuning::aim::{Aim, AimArm, AimPose};
pub use crate::tuning::balance::Balance;
pub use crate::tuning::behaviours::{BehaviourSpec, Behaviours};
pub use crate::tuning::body_values::BodyValues;
pub use crate::tuning::channel::{Channel, ChannelSpec};
pub use crate::tuning::equipment::{Item, SecondHand};
pub use crate::tuning::file::{SelfCollision, Solver, TUNING_VERSION, TuningFile, World};
pub use crate::tuning::hits::{HitRule, MOST_STRENGTH, Quarter, Zone, choose_hit};
pub use crate::tuning::json::{parse_versioned, to_diffable_json};
pub use crate::tuning::layer::{Blend, LAYER_WEIGHTS, Layer, Mask, Source};
pub use crate::tuning::profile::{ChannelValues, Profile, Values};
pub use crate::tuning::ragdoll::{Body, Collider, Limit, Ragdoll, Shape, Strand};
pub use crate::tuning::reaction::{Collapse, Outcome, Reaction, Recovery};
pub use crate::tuning::recording::{Acted, Recording};
pub use crate::tuning::response::{ChannelCurve, Input, Response, along, eased_along};
pub use crate::tuning::rule::{Rule, Trigger};
pub use crate::tuning::setting::Setting;
pub use crate::tuning::validate::validate_shape;
pub use crate::version_control::{validate_bytes, validate_text};
pub use at_rest::{BodyAtRest, bodies_at_rest};
pub use behaving::{owners, record, tread_ghost, treads};
pub use bridge::{ShownBodies, give_blow, shape_of};
pub use editing::embedded;

use crate::{Character, Drawn, Skeleton, Transform, Tuning};
use glam::Affine3A;
use std::sync::Arc;

/// Every bone's exact matrix, shear and mirroring included, for a pose placed at `root`.
pub fn world_from_bones(skeleton: &Skeleton, pose: &[Transform], root: &Transform) -> Vec<Affine3A> {
    skeleton.matrices(pose, affine(root))
}

/// Every bone's matrix in rest space: the rest pose, with the skeleton's placement applied.
pub fn rest_from_bones(skeleton: &Skeleton) -> Vec<Affine3A> {
    skeleton.rest_from_bones()
}

/// What a take records of a character after each step.
#[derive(Debug, Clone, Copy)]
pub struct Inside<'a> {
    /// Of the bodies that are solved, which leaves out the strands.
    pub binding: &'a Arc<Binding>,
    /// The bodies at the last step's start.
    pub earlier: &'a [BodyState],
    /// The bodies at its end.
    pub bodies: &'a [BodyState],
    /// See [`Steps::frozen_pose`].
    pub frozen_pose: &'a [Transform],
    /// The channel values in force, per body.
    pub values: &'a [BodyValues],
}

/// Looks inside a character.
pub fn inside<Host>(character: &Character<Host>) -> Inside<'_> {
    let state = &character.state;
    let (binding, earlier, bodies, frozen_pose) =
        (&state.binding, &state.earlier, &state.bodies, &state.frozen_pose);
    Inside { binding, earlier, bodies, frozen_pose, values: &state.mixer.values }
}

/// The binding that draws a character: with its strands, and without its equipment.
pub fn drawn_binding<Host>(character: &Character<Host>) -> Arc<Binding> {
    let own = &character.state.binding;
    if own.secondary.is_none() && own.equipment.is_empty() {
        return Arc::clone(own);
    }
    let mut binding = own.whole().clone();
    binding.props.clone_from(&own.props);
    binding.carry(|_| false);
    Arc::new(binding)
}

/// The same binding with another tuning's reactions.
pub fn with_reactions(binding: &Binding, tuning: &Tuning) -> Binding {
    let mut binding = binding.clone();
    Arc::make_mut(&mut binding.tuning.0).reactions.clone_from(&tuning.0.reactions);
    if let Some(secondary) = &mut binding.secondary {
        Arc::make_mut(secondary).whole = with_reactions(&secondary.whole, tuning);
    }
    binding
}

/// Gives it another tuning's reactions, if it would have done just the same with those so far. Returns whether it has them.
pub fn replace_reactions<Host>(character: &mut Character<Host>, tuning: &Tuning) -> bool {
    let state = &mut character.state;
    let (old, new) = (&state.binding.tuning.0.reactions, &tuning.0.reactions);
    let mut edited =
        old.values().zip(new.values()).enumerate().filter(|(_, (old, new))| old != new).peekable();
    let is_edited = edited.peek().is_some();
    let fits =
        old.keys().eq(new.keys()) && edited.all(|(place, _)| !state.mixer.reactions.has_started(place));
    if fits && is_edited {
        (state.binding, state.spare_binding) = (Arc::new(with_reactions(&state.binding, tuning)), None);
    }
    fits
}

/// Adds the state of each body of [`drawn_binding`], at the last step's start or at its end.
pub fn append_states<Host>(character: &Character<Host>, is_later: bool, states: &mut Vec<BodyState>) {
    character.state.append_states(is_later, states);
}

/// A body's simulated frame at the last step's end, also while only the keys are drawn.
pub fn simulated<Host>(character: &Character<Host>, body: usize) -> Rigid {
    character.state.simulated_body(body)
}

/// [`Character::draw`] from recorded steps. [`detail`] then has the bodies, and after [`place_bones`] the bones too.
pub fn draw(binding: &Binding, steps: Steps, pose: &[Transform], root: &Transform, drawn: &mut Drawn) {
    drawn.fill(binding, steps, pose, root);
    drawn.place_keyed_bodies(binding);
}

/// Works out the matrices of a pose that was drawn from these keys.
pub fn place_bones(binding: &Binding, pose: &[Transform], drawn: &mut Drawn) {
    drawn.place_bones(binding, pose);
}

/// Everything that drawing worked out, in the world.
#[derive(Debug, Clone, Copy)]
pub struct DrawnDetail<'a> {
    /// Per bone: the keyframes.
    pub ghost_bones: &'a [Affine3A],
    /// Per bone: what the player sees.
    pub bones: &'a [Affine3A],
    /// Per body: its frame in the keyframes.
    pub ghost_bodies: &'a [Rigid],
    /// Per body: its frame in the drawn pose.
    pub bodies: &'a [Rigid],
    /// Per body: its simulated frame and its influence.
    pub states: &'a [BodyState],
}

/// [`Character::draw`] at the last step's end, with all that [`detail`] shows worked out.
pub fn draw_in_detail<Host>(
    character: &Character<Host>,
    pose: &[Transform],
    root: &Transform,
    drawn: &mut Drawn,
) {
    let binding = character.state.binding.whole();
    character.state.draw(1.0, pose, root, drawn);
    drawn.place_keyed_bodies(binding);
    drawn.place_bones(binding, pose);
}

/// Looks inside a pose that was drawn by this module.
pub fn detail(drawn: &Drawn) -> DrawnDetail<'_> {
    DrawnDetail {
        ghost_bones: &drawn.world_from_keyed_bones,
        bones: &drawn.world_from_bones,
        ghost_bodies: &drawn.keyed_bodies,
        bodies: &drawn.bodies,
        states: &drawn.states,
    }
}

/// A tuning's contents.
pub fn file(tuning: &Tuning) -> &TuningFile {
    &tuning.0
}

/// The collider that a body with this shape has.
pub fn collider_for(shape: &Shape) -> rapier3d::geometry::Collider {
    crate::rapier_0_36::collider_for(&crate::binding::geometry::Geometry::new(shape)).build()
}

/// Each profile's name and its weight in the last step.
pub fn profile_weights<Host>(character: &Character<Host>) -> impl Iterator<Item = (&str, f32)> {
    character.state.mixer.profiles.in_force()
}

/// In the order of [`profile_weights`], whether a rule has a share in each.
pub fn ruled_profiles<Host>(character: &Character<Host>) -> impl Iterator<Item = bool> {
    character.state.mixer.profiles.ruled()
}

/// Each reaction that is running: its place among the tuning's, and the share of its weakness that is left.
pub fn reaction_effects<Host>(character: &Character<Host>) -> impl Iterator<Item = (usize, f32)> {
    character.state.mixer.reactions.effects(&character.state.binding)
}

/// From 0 to 1: how far the character has been let go, or has gone limp.
pub fn looseness<Host>(character: &Character<Host>) -> f32 {
    character.state.mixer.released.value()
}

/// What a response reads for an input in a step. `None` for a clip that is not playing.
pub fn sensed<Host>(character: &Character<Host>, input: &Input, step: &crate::Step) -> Option<f32> {
    character.state.mixer.senses.read(input, step)
}

/// What a balancing character's controllers did in the last step, and the bodies in the pose that they made.
pub fn controlled<Host>(character: &Character<Host>) -> Option<(Gauges, Vec<Rigid>)> {
    Some((character.state.balancer.as_ref()?.gauges, character.state.keyed_frames()))
}

/// Metres from hip to ankle, or why this character cannot stand by itself.
pub fn biped_leg(binding: &Binding) -> Result<f32, crate::Error> {
    Ok(crate::behaviours::biped::Biped::new(binding)?.leg)
}

/// A shape as a game passes one.
pub fn solid(shape: Shape) -> crate::Solid {
    crate::Solid(shape)
}

/// [`Layers::new`](crate::Layers::new) from the editor's clips.
pub fn layers(
    tuning: &Tuning,
    skeleton: &Skeleton,
    clips: &[&dyn Footage],
) -> Result<crate::Layers, crate::Error> {
    crate::Layers::from_footage(tuning, skeleton, clips)
}

/// Each aiming hand's bone, and in that bone's frame its muzzle, with Z along the barrel.
pub fn barrels(layers: &crate::Layers) -> impl Iterator<Item = (crate::Hand, usize, Rigid)> {
    layers.aim.iter().flat_map(|aim| &aim.arms).map(|(hand, arm)| (*hand, arm.barrel().0, arm.barrel().1))
}
