//! What a project is judged against: its automatic ragdoll, its mesh and its clips. No fix changes these.

use super::Case;
use super::case::EVERY_CLIP;
use super::flaws::{self, Flaw};
use crate::edit::fitting::{Convex, ShapeKind, fit_ragdoll, refit_shapes};
use crate::model::profiles;
use crate::{Document, Project};
use glam::{Quat, Vec3};
use std::sync::OnceLock;
use tonus_core::authoring::{Binding, Body, Ragdoll, Shape, TuningFile, rest_from_bones, world_from_bones};

/// Of the rig's height: 2.5 cm on a human. Skin this near a shape is covered by it.
const COVER_TOLERANCE: f32 = 0.014;
/// Vertices kept per body. With fewer than the least, a body has no mesh to speak of.
const MOST_VERTICES: usize = 300;
const LEAST_VERTICES: usize = 12;
/// Poses a second, and the most of one clip, in which joints are compared with their limits.
const POSE_RATE: f32 = 20.0;
const MOST_POSES: usize = 200;

/// A pose of a clip.
pub(super) struct ClipPose {
    pub clip: usize,
    pub time: f32,
    /// Per body: its rotation in its parent's frame.
    pub turns: Vec<Quat>,
}

/// The mesh that a body moves, in its frame.
pub(super) struct Skin {
    vertices: Vec<Vec3>,
    tolerance: f32,
    /// A shape that fits it.
    pub fitted: Shape,
}

impl Skin {
    /// How many of its vertices a shape covers.
    pub fn covered_by(&self, shape: &Shape) -> f32 {
        let Some(solid) = Convex::new(shape) else { return 0.0 };
        self.vertices.iter().filter(|&&vertex| solid.distance_to_point(vertex) <= self.tolerance).count()
            as f32
    }
}

/// The tuning that a new project with this ragdoll and these presets would have.
pub(super) fn stock_tuning(project: &Project) -> TuningFile {
    let mut stock = TuningFile::new(project.tuning.ragdoll.clone());
    profiles::add_stock(&mut stock);
    profiles::add_presets(&mut stock, |name| project.tuning.profiles.contains_key(name));
    stock
}

/// Each part is worked out when it is first asked for.
pub(super) struct Reference {
    document: Document,
    binding: Option<Binding>,
    pub stock: TuningFile,
    automatic: OnceLock<Option<Ragdoll>>,
    skins: OnceLock<Vec<Option<Skin>>>,
    poses: OnceLock<Vec<ClipPose>>,
    flaws: OnceLock<Vec<Flaw>>,
}

impl Reference {
    pub fn new(document: &Document) -> Self {
        let stock = stock_tuning(&document.project);
        let bind = |tuning| Binding::new(&tuning, &document.library.rig.skeleton).ok();
        let binding = document.tuning().ok().and_then(bind);
        let (automatic, skins, poses, flaws) = Default::default();
        Self { document: document.clone(), binding, stock, automatic, skins, poses, flaws }
    }

    pub fn automatic(&self) -> Option<&Ragdoll> {
        let library = &self.document.library;
        self.automatic.get_or_init(|| fit_ragdoll(&library.rig, &library.roles).ok()).as_ref()
    }

    /// The body that the automatic ragdoll has on a bone.
    pub fn fitted(&self, bone: &str) -> Option<&Body> {
        self.automatic()?.bodies.iter().find(|body| body.bone == bone)
    }

    pub fn skin(&self, body: usize) -> Option<&Skin> {
        let skins = self.skins.get_or_init(|| self.binding.iter().flat_map(|it| self.skins_of(it)).collect());
        skins.get(body)?.as_ref()
    }

    pub fn poses(&self) -> &[ClipPose] {
        self.poses.get_or_init(|| self.binding.iter().flat_map(|it| self.poses_of(it)).collect())
    }

    /// What makes the ragdoll no likeness of its character.
    pub fn anatomy(&self) -> &[Flaw] {
        self.flaws.get_or_init(|| self.binding.iter().flat_map(|it| flaws::of(&self.document, it)).collect())
    }

    /// The take that shows a pose.
    pub fn case_of(&self, pose: &ClipPose) -> Case {
        let clip = self.document.library.motions[pose.clip].name();
        Case::new(&self.document, Some(EVERY_CLIP), Some(clip), None)
    }

    fn skins_of(&self, binding: &Binding) -> Vec<Option<Skin>> {
        let (library, ragdoll) = (&self.document.library, &self.stock.ragdoll);
        let rest = rest_from_bones(&library.rig.skeleton);
        let mut vertices = vec![Vec::new(); ragdoll.bodies.len()];
        for mesh in &library.rig.meshes {
            for (vertex, place) in mesh.skinned_positions(&rest).into_iter().enumerate() {
                if let Some(body) = mesh.influences(vertex).next().and_then(|(bone, _)| binding.body_of(bone))
                {
                    vertices[body].push(place - Vec3::from(rest[binding.bodies[body].bone].translation));
                }
            }
        }
        let kinds: Vec<_> =
            ragdoll.bodies.iter().map(|body| ShapeKind::of(&body.shape)).enumerate().collect();
        let skin = |(vertices, fitted): (Vec<Vec3>, Shape)| {
            let stride = vertices.len().div_ceil(MOST_VERTICES);
            (vertices.len() >= LEAST_VERTICES).then(|| Skin {
                vertices: vertices.into_iter().step_by(stride).collect(),
                tolerance: COVER_TOLERANCE * ragdoll.height,
                fitted,
            })
        };
        let fitted = refit_shapes(&library.rig, &library.roles, binding, &kinds);
        vertices.into_iter().zip(fitted).map(skin).collect()
    }

    fn poses_of(&self, binding: &Binding) -> Vec<ClipPose> {
        let (skeleton, mut frames, mut poses) = (&binding.skeleton, Vec::new(), Vec::new());
        for (clip, motion) in self.document.library.motions.iter().enumerate() {
            let gaps = ((motion.duration() * POSE_RATE) as usize).clamp(1, MOST_POSES);
            for time in (0..=gaps).map(|sample| motion.duration() * sample as f32 / gaps as f32) {
                let mut pose = skeleton.rest_pose().to_vec();
                let root = motion.sample(time.into(), &mut pose);
                binding.place_bodies(&world_from_bones(skeleton, &pose, &root), &mut frames);
                let parents = binding.bodies.iter().map(|body| frames[body.parent.unwrap_or(0)].rotation);
                let turns = parents.zip(&frames).map(|(parent, frame)| parent.conjugate() * frame.rotation);
                poses.push(ClipPose { clip, time, turns: turns.collect() });
            }
        }
        poses
    }
}
