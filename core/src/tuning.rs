//! The tuning: what the editor exports and a game loads.

pub(crate) mod aim;
pub(crate) mod balance;
pub(crate) mod behaviours;
pub(crate) mod body_values;
pub(crate) mod channel;
pub(crate) mod equipment;
pub(crate) mod file;
pub(crate) mod hits;
pub(crate) mod json;
pub(crate) mod layer;
mod names;
pub(crate) mod profile;
pub(crate) mod ragdoll;
mod ranges;
pub(crate) mod reaction;
pub(crate) mod recording;
pub(crate) mod response;
pub(crate) mod rule;
#[cfg(feature = "schema")]
mod schema;
pub(crate) mod setting;
pub(crate) mod validate;

use crate::math::from_mint;
use crate::{Bone, Error, Skeleton, Transform};
use file::{TUNING_FORMAT, TUNING_VERSION, TuningFile};
use glam::Vec3;
use std::sync::Arc;

/// A validated `X.tuning.json`. Clones share one copy, so a crowd costs one tuning.
#[derive(Debug, Clone, PartialEq)]
pub struct Tuning(pub(crate) Arc<TuningFile>);

impl Tuning {
    /// Reads the text of a tuning file of this or any earlier release.
    ///
    /// # Errors
    /// If the text is not a tuning, is from a later release, or holds a value out of range.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let (mut file, version) = json::parse_versioned::<TuningFile>(text, TUNING_FORMAT, TUNING_VERSION)?;
        if version == 1 {
            file.solver.migrate_from_version_1();
        }
        if let Some(clip) = file.acted_clips().find(|clip| !file.recordings.contains_key(*clip)) {
            let reason = format!("the clip \"{clip}\" is named but missing. Export the tuning again");
            return Err(Error::invalid("recordings", reason));
        }
        file.validated()
    }

    /// The text of a tuning file that reads back as this tuning, bit for bit.
    pub fn to_json(&self) -> String {
        json::to_diffable_json(&*self.0, TUNING_FORMAT, TUNING_VERSION)
    }

    /// The profiles' names, in alphabetical order.
    pub fn profiles(&self) -> impl Iterator<Item = &str> {
        self.0.profiles.keys().map(String::as_str)
    }

    /// The reactions' names, in alphabetical order.
    pub fn reactions(&self) -> impl Iterator<Item = &str> {
        self.0.reactions.keys().map(String::as_str)
    }

    /// The names of the sets of equipment, in alphabetical order.
    pub fn equipment_sets(&self) -> impl Iterator<Item = &str> {
        self.0.equipment_sets.keys().map(String::as_str)
    }

    /// The names of the rig's meshes that the animator has hidden for good. Equipment comes and goes instead.
    pub fn hidden_meshes(&self) -> impl Iterator<Item = &str> {
        self.0.hidden_meshes.iter().map(String::as_str)
    }

    /// A skeleton of only the bones that have bodies or equipment, for a server or a test that has no rig to load.
    pub fn skeleton(&self) -> Skeleton {
        let ragdoll = &self.0.ragdoll;
        let bone = |(index, body): (usize, &ragdoll::Body)| {
            let parent = ragdoll.parent_of(index);
            let origin = parent.map_or([0.0; 3], |parent| ragdoll.bodies[parent].rest);
            let rest = Transform::from_translation((Vec3::from(body.rest) - Vec3::from(origin)).to_array());
            Bone { name: body.bone.clone(), parent, rest }
        };
        let mut bones: Vec<Bone> = ragdoll.bodies.iter().enumerate().map(bone).collect();
        for item in &self.0.equipment {
            let way = |body: usize| Vec3::from(item.rest) - Vec3::from(ragdoll.bodies[body].rest);
            let parent =
                (0..ragdoll.bodies.len()).min_by(|&a, &b| way(a).length().total_cmp(&way(b).length()));
            if bones.iter().all(|bone| bone.name != item.bone) {
                let rest = Transform::from_translation(way(parent.unwrap_or(0)).to_array());
                bones.push(Bone { name: item.bone.clone(), parent, rest });
            }
        }
        Skeleton::new(bones).expect("a validated tuning has finite bodies, parents first")
    }

    /// Says how a game's step and gravity differ from those that the animator previewed with, if they do.
    pub fn mismatch(&self, step_seconds: f32, gravity: impl Into<mint::Vector3<f32>>) -> Option<String> {
        let differs =
            |found: f32, previewed: f32| !(0.0..=0.01 * previewed).contains(&(found - previewed).abs());
        let gravity = from_mint(gravity).length();
        let previewed = Vec3::from(self.gravity()).length();
        (differs(step_seconds, self.step_seconds()) || differs(gravity, previewed)).then(|| {
            format!(
                "the tuning was previewed at {} Hz under {previewed} m/s², and the world runs at {:.0} Hz under {gravity} m/s²",
                self.0.world.step_hz,
                1.0 / step_seconds
            )
        })
    }

    /// The physics step that the tuning was previewed with, in seconds.
    pub fn step_seconds(&self) -> f32 {
        1.0 / self.0.world.step_hz
    }

    /// The gravity that the tuning was previewed with, in m/s².
    pub fn gravity(&self) -> [f32; 3] {
        self.0.world.gravity
    }

    /// The character's height at rest, in metres.
    pub fn height(&self) -> f32 {
        self.0.ragdoll.height
    }

    /// The solver's `length_unit` in the preview: 1 unless the character is far from a human's size, where
    /// tolerances made for humans would show.
    pub fn length_unit(&self) -> f32 {
        let size = self.0.ragdoll.size();
        if (0.5..=2.0).contains(&size) { 1.0 } else { size }
    }

    /// The size and turn that the editor gave the rig's file to stand it in metres, Y up and facing +Z.
    /// Pass it to [`Skeleton::with_placement`](crate::Skeleton::with_placement) for a skeleton read from that file.
    pub fn placement(&self) -> Transform {
        self.0.ragdoll.placement
    }
}
