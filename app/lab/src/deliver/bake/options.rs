//! What a bake holds, and how it is written.

use super::Format;
use crate::model::clips::RootMotion;
use crate::model::error::invalid;
use crate::model::hierarchy::Hierarchy;
use crate::{Document, Error};
use std::ops::RangeInclusive;
use std::path::Path;

/// Millimetres. Nobody can see it, and it leaves room under 1 mm for another program's rounding.
pub const USUAL_TOLERANCE_MM: f32 = 0.25;
pub const TOLERANCES_MM: RangeInclusive<f32> = 0.0..=1000.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    /// A take for each clip, in place of the request's.
    pub every_clip: bool,
    /// A take for each of these, in place of the request's.
    pub clips: Vec<String>,
    /// A take for each scenario, in place of the request's.
    pub every_scenario: bool,
    /// The first and the last frame that are written, counted from 0 at the bake's rate. A take may end sooner.
    pub frames: Option<[u32; 2]>,
    pub root_motion: RootMotion,
    /// The groups and bones whose motion is written. With none, all of it is.
    pub bones: Vec<String>,
    /// Writes the other bones too, as they were keyed.
    pub keeps_others: bool,
    /// The furthest that dropping keys may move a bone or the skin, on any frame.
    pub tolerance_mm: f32,
    /// Bends a take so that it ends as it begins. Of several, only those whose clips are loops.
    pub closes_loops: bool,
    /// Keeps the file's own size and facing, in place of the take's.
    pub as_declared: bool,
    /// Leaves the meshes, materials and textures out of an FBX.
    pub animation_only: bool,
    /// Writes an FBX for each of several takes, as BVH always does.
    pub file_per_take: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            every_clip: false,
            clips: Vec::new(),
            every_scenario: false,
            frames: None,
            root_motion: RootMotion::Kept,
            bones: Vec::new(),
            keeps_others: false,
            tolerance_mm: USUAL_TOLERANCE_MM,
            closes_loops: false,
            as_declared: false,
            animation_only: false,
            file_per_take: false,
        }
    }
}

impl Options {
    pub fn is_several(&self) -> bool {
        self.every_clip || self.every_scenario || !self.clips.is_empty()
    }

    pub(super) fn validate(&self, format: Format, output: &Path) -> Result<(), Error> {
        if (self.animation_only || self.file_per_take) && format.reduces_keys() {
            let reason = "only an FBX can be asked for its animation alone, or for a file per take. End the name in .fbx";
            return Err(invalid(output.display().to_string(), reason).into());
        }
        if !TOLERANCES_MM.contains(&self.tolerance_mm) {
            let reason =
                format!("it is {}, and must be from 0 to {} mm", self.tolerance_mm, TOLERANCES_MM.end());
            return Err(invalid("tolerance", reason).into());
        }
        if let Some([first, last]) = self.frames.filter(|[first, last]| first >= last) {
            let reason = format!("they are {first} to {last}, and the last must come after the first");
            return Err(invalid("frames", reason).into());
        }
        Ok(())
    }

    /// Whether it holds only some bones, to play over another clip.
    pub fn is_layer(&self) -> bool {
        !self.bones.is_empty() && !self.keeps_others
    }

    /// By bone, whether its simulated motion is written. A bone with no body goes with the nearest body above it.
    pub(super) fn simulated_bones(&self, document: &Document) -> Result<Vec<bool>, Error> {
        let (skeleton, bodies) = (&document.library.rig.skeleton, &document.project.tuning.ragdoll.bodies);
        let chosen = document.project.bodies_in(&self.bones)?;
        let body_on = |bone: usize| bodies.iter().position(|body| body.bone == skeleton.names()[bone]);
        let is_chosen =
            |bone| skeleton.lineage(bone).find_map(body_on).is_some_and(|it| chosen.contains(&it));
        Ok((0..skeleton.bone_count()).map(|bone| self.bones.is_empty() || is_chosen(bone)).collect())
    }
}
