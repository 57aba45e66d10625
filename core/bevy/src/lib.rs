//! Makes an animated glTF scene physical, as an animator tuned it in Tonus.
//!
//! Add [`TonusPlugin`], put [`Physical`] beside a scene's `WorldAssetRoot`, and mark what it can touch with
//! [`Obstacle`]. Characters meet each other, and push each [`LooseBody`]. Play clips as usual.
//! A [`Cue`] tells a character what to do, and a [`CharacterEvent`] tells the
//! game what happened. Units are metres, kilograms and seconds.
//!
//! ```
//! # use bevy_asset::AssetServer;
//! # use bevy_ecs::prelude::*;
//! # use bevy_math::Vec3;
//! # use bevy_world_serialization::WorldAssetRoot;
//! use bevy_tonus::{Action, Obstacle, Physical};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Obstacle::Floor);
//!     let scene = WorldAssetRoot(assets.load("hero.glb#Scene0"));
//!     let hero = commands.spawn((scene, Physical(assets.load("hero.tuning.json")))).id();
//!     commands.write_message(Action::react("flinch", "head", Vec3::NEG_Z).to(hero));
//! }
//! ```

mod action;
mod asset;
mod binding;
mod clip_names;
mod cloth;
mod convert;
mod cue;
mod equipment;
mod keys;
mod obstacle;
mod path;
mod rig;
mod simulation;
mod stepping;
mod trouble;
mod worlds;

pub use action::Action;
pub use asset::TuningAsset;
pub use clip_names::ClipNames;
pub use cloth::ClothMesh;
pub use cue::{Cue, Displaceable};
pub use obstacle::{CollisionGroups, LooseBody, Obstacle, Push};
pub use simulation::{CharacterEvent, Physical, Simulation};
pub use tonus_core;
pub use trouble::Trouble;

use bevy_app::{AnimationSystems, App, First, FixedLast, FixedUpdate, Plugin, PostUpdate};
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

/// Runs every [`Physical`] character. Add it after `DefaultPlugins`.
#[derive(Debug, Default)]
pub struct TonusPlugin;

/// What a game orders its own systems against.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TonusSystems {
    /// In `First`: gives the bones their keyframes back.
    Restore,
    /// In `FixedUpdate`: takes the steps that are due, and writes [`CharacterEvent`]s and [`Push`]es.
    Step,
    /// In `PostUpdate`, between animation and the propagation of transforms: reads the keyframes and the [`Cue`]s,
    /// and poses the bones. Inverse kinematics that physics should follow goes before it.
    Pose,
}

impl Plugin for TonusPlugin {
    fn build(&self, app: &mut App) {
        let pose = (
            asset::report_failures,
            path::record_frame,
            binding::bind,
            keys::read,
            cue::displace,
            cue::obey,
            simulation::draw,
            equipment::show,
            cloth::show,
            simulation::report,
        );
        app.init_asset::<TuningAsset>()
            .register_asset_loader(asset::TuningLoader)
            .init_resource::<worlds::Worlds>()
            .add_message::<Push>()
            .add_message::<Cue>()
            .add_message::<CharacterEvent>()
            .add_message::<Trouble>()
            .configure_sets(
                PostUpdate,
                TonusSystems::Pose.after(AnimationSystems).before(TransformSystems::Propagate),
            )
            .add_systems(
                First,
                (simulation::restore, obstacle::remove_needless_paths).in_set(TonusSystems::Restore),
            )
            .add_systems(FixedUpdate, stepping::step.in_set(TonusSystems::Step))
            .add_systems(FixedLast, stepping::record_tick)
            .add_systems(PostUpdate, pose.chain().in_set(TonusSystems::Pose));
        clip_names::install(app);
    }
}
