//! What a project's source files hold, stood up and ready to play.

use crate::model::anatomy::{Anatomy, Corrections, Doubt, Placement, Role};
use crate::model::clips::{self, ClipSettings, Motion};
use crate::model::error::unknown;
use crate::model::meshes::{self, Meshes, Outlines, Use};
use crate::model::models::Models;
use crate::model::project::Project;
use crate::model::role_map::ClipRoles;
use crate::model::source::Source;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use tonus_core::Skeleton;
use tonus_core::authoring::{Rigid, TuningFile, world_from_bones};
use tonus_formats::Rig;

/// How near to its first pose a clip stays if it only holds that: radians, and a share of the pose's extent.
const STILL_GAP: (f32, f32) = (0.005, 0.001);
/// A prime, so that the poses do not fall in step with a cycle.
const POSES: usize = 23;

/// The rig, its roles and its clips.
#[derive(Debug, Clone)]
pub struct Library {
    pub source: Source,
    pub clip_sources: Vec<Source>,
    /// The source's rig, at life size, upright and facing +Z.
    pub rig: Arc<Rig>,
    /// One per bone.
    pub roles: Vec<Option<Role>>,
    pub doubts: Vec<Doubt>,
    pub motions: Vec<Arc<Motion>>,
    /// What was skipped, repaired or guessed, a sentence each.
    pub warnings: Vec<String>,
    /// The characters that scenarios have this one ride or meet, by their file.
    pub others: BTreeMap<PathBuf, crate::Document>,
    /// Why the other characters that are not there could not be read.
    pub unread: BTreeMap<PathBuf, String>,
    pub models: Models,
    /// The project's.
    pub meshes: Meshes,
    pub(crate) outlines: Outlines,
}

/// What a project says about how its files are read.
#[derive(Default)]
pub struct Choices {
    pub placement: Placement,
    pub roles: Corrections,
    pub clip_roles: ClipRoles,
    pub clips: BTreeMap<String, ClipSettings>,
    pub meshes: Meshes,
}

impl Choices {
    pub fn of(Project { placement, roles, clip_roles, clips, meshes, .. }: &Project) -> Self {
        Self {
            placement: *placement,
            roles: roles.clone(),
            clip_roles: clip_roles.clone(),
            clips: clips.clone(),
            meshes: meshes.clone(),
        }
    }
}

impl Library {
    pub fn new(source: Source, clip_sources: Vec<Source>, choices: &Choices) -> Self {
        let (anatomy, placement) = (Anatomy::of(&source.rig, &choices.roles), choices.placement);
        let notes = source.casting_note().into_iter().chain(anatomy.warning());
        let Anatomy { roles, doubts } = anatomy;
        let placed = placement.apply(source.rig.skeleton.placement());
        let mut rig = Arc::clone(&source.rig);
        if placed != rig.skeleton.placement() {
            Arc::make_mut(&mut rig).skeleton = source.rig.skeleton.clone().with_placement(placed);
        }
        let (motions, report) =
            clips::gather(&source.rig, placement, &roles, &clip_sources, &choices.clip_roles, &choices.clips);
        let motions = motions.into_iter().map(Arc::new).collect();
        let warnings = rig.warnings.iter().cloned().chain(notes).chain(report).collect();
        let (others, unread, models, outlines) = Default::default();
        Self {
            source,
            clip_sources,
            rig,
            roles,
            doubts,
            motions,
            warnings,
            others,
            unread,
            models,
            meshes: choices.meshes.clone(),
            outlines,
        }
    }

    /// The rig without the meshes that are left out of the fit.
    pub(crate) fn fitted_rig(&self) -> Arc<Rig> {
        let (mut rig, is_left_out) =
            (Arc::clone(&self.rig), |name: &String| self.meshes.get(name).is_some_and(|it| it.unfitted));
        if rig.meshes.iter().any(|mesh| is_left_out(&mesh.name)) {
            Arc::make_mut(&mut rig).meshes.retain(|mesh| !is_left_out(&mesh.name));
        }
        rig
    }

    /// What each of the rig's meshes is to a tuning.
    pub fn mesh_uses(&self, tuning: &TuningFile) -> Vec<Use> {
        meshes::uses(&self.rig, &self.meshes, tuning)
    }

    /// A clip by its name or index; with neither, the opening one, or else the rest pose.
    pub fn motion(&self, name_or_index: Option<&str>) -> Result<Arc<Motion>, tonus_core::Error> {
        let names = self.motions.iter().map(|motion| motion.name());
        match name_or_index {
            Some(wanted) => Ok(Arc::clone(&self.motions[find_clip(names, wanted)?])),
            None => Ok(self.opening_motion().cloned().unwrap_or_else(|| Arc::new(Motion::rest()))),
        }
    }

    /// The clip that plays unless another is chosen: the first that moves, or else the first. A T-pose gives
    /// physics nothing to show.
    pub fn opening_motion(&self) -> Option<&Arc<Motion>> {
        self.motions.iter().find(|motion| moves(motion, &self.rig.skeleton)).or(self.motions.first())
    }
}

fn moves(motion: &Motion, skeleton: &Skeleton) -> bool {
    let frames = |index: usize| -> Vec<Rigid> {
        let mut pose = skeleton.rest_pose().to_vec();
        let root = motion.sample(f64::from(motion.duration()) * index as f64 / POSES as f64, &mut pose);
        world_from_bones(skeleton, &pose, &root).iter().map(Rigid::of).collect()
    };
    let first = frames(0);
    let extent = first.iter().map(|bone| bone.position.distance(first[0].position)).fold(0.0, f32::max);
    let has_moved = |(now, first): (&Rigid, &Rigid)| {
        now.angle_to(first) > STILL_GAP.0 || now.position.distance(first.position) > STILL_GAP.1 * extent
    };
    (1..=POSES).any(|index| frames(index).iter().zip(&first).any(has_moved))
}

/// A name wins over an index, and an exact name over one in another letter case.
pub fn find_clip<'a>(names: impl Iterator<Item = &'a str>, wanted: &str) -> Result<usize, tonus_core::Error> {
    let names: Vec<&str> = names.collect();
    let exact = names.iter().position(|name| *name == wanted);
    let by_index = wanted.parse().ok().filter(|&index| index < names.len());
    let in_any_case = names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    exact.or(by_index).or(in_any_case).ok_or_else(|| unknown("clip", wanted, names))
}
