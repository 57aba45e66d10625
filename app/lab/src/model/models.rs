//! The files of levels, props and weapons. Each is read when a take first needs it, and kept through every edit.

use super::error::{invalid, unknown};
use super::hull::shape_around;
use super::meshes;
use glam::Vec3;
use rapier3d::prelude::{SharedShape, TriMeshFlags};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;
use tonus_core::Error;
use tonus_core::authoring::{Shape, rest_from_bones};
use tonus_formats::{Encoding, Mesh, Rig};

/// The most triangles whose seams are smoothed for props, which takes several times as long as all else. Characters need
/// none of it.
const MOST_SMOOTHED: usize = 100_000;
/// The colliders that a model keeps, so that dragging its scale does not fill the memory.
const COLLIDERS_KEPT: usize = 4;
/// Metres from the origin. Beyond this the solver does not resolve a millimetre.
const FURTHEST: f32 = 10_000.0;

/// Which of a model's meshes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Only(String),
    AllBut(Vec<String>),
}

impl Part {
    pub const ALL: Self = Self::AllBut(Vec::new());

    pub fn has(&self, mesh: &Mesh) -> bool {
        match self {
            Self::Only(name) => *name == mesh.name,
            Self::AllBut(names) => !names.contains(&mesh.name),
        }
    }
}

/// A file's meshes, in its own units and place as metres.
pub struct Model {
    pub path: PathBuf,
    pub rig: Arc<Rig>,
    stamps: Vec<Stamp>,
    /// By the part and its scale, the latest last.
    colliders: Mutex<Vec<(Part, f32, Option<SharedShape>)>>,
    hulls: Mutex<BTreeMap<Part, Shape>>,
}

/// A file's time and length, if it is there.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl std::fmt::Debug for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Model").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Model {
    /// The vertices and the triangles of a part.
    fn triangles(&self, part: &Part, scale: f32) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), Error> {
        let (rest, mut vertices, mut triangles) =
            (rest_from_bones(&self.rig.skeleton), Vec::new(), Vec::new());
        for mesh in self.rig.meshes.iter().filter(|mesh| part.has(mesh)) {
            let first = vertices.len() as u32;
            vertices.extend(mesh.skinned_positions(&rest).into_iter().map(|point| point * scale));
            triangles
                .extend(mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|it| first + it)));
        }
        let place = || self.path.display().to_string();
        if let (Part::Only(name), true) = (part, triangles.is_empty()) {
            return Err(invalid(place(), unknown("mesh", name, meshes::names(&self.rig)).to_string()));
        }
        if !vertices.iter().all(|point| point.length() < FURTHEST) {
            return Err(invalid(
                place(),
                format!("it reaches over {FURTHEST} m from its origin. Scale it down"),
            ));
        }
        Ok((vertices, triangles))
    }

    /// Its triangles, solid from both sides. `None` if the part has none.
    pub(crate) fn collider(&self, part: &Part, scale: f32) -> Result<Option<SharedShape>, Error> {
        let mut kept = lock(&self.colliders);
        let known =
            kept.iter().position(|it| it.0 == *part && it.1 == scale).map(|place| kept.remove(place).2);
        let collider = match known {
            Some(collider) => collider,
            None => {
                let (vertices, mut triangles) = self.triangles(part, scale)?;
                // One with no area has no side to push from.
                triangles.retain(|corners| {
                    let [a, b, c] = corners.map(|it| vertices[it as usize]);
                    (b - a).cross(c - a).try_normalize().is_some()
                });
                let smooths = triangles.len() <= MOST_SMOOTHED;
                let flags =
                    if smooths { TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED } else { TriMeshFlags::empty() };
                SharedShape::trimesh_with_flags(vertices, triangles, flags).ok()
            }
        };
        let surplus = (kept.len() + 1).saturating_sub(COLLIDERS_KEPT);
        kept.drain(..surplus);
        kept.push((part.clone(), scale, collider.clone()));
        Ok(collider)
    }

    /// One convex shape around a part, at the file's own size.
    pub fn hull(&self, part: &Part) -> Result<Shape, Error> {
        let mut hulls = lock(&self.hulls);
        if !hulls.contains_key(part) {
            hulls.insert(part.clone(), shape_around(&self.triangles(part, 1.0)?.0));
        }
        Ok(hulls[part].clone())
    }
}

type Reading = OnceLock<Result<Arc<Model>, tonus_formats::Error>>;

/// Its clones share what has been read.
#[derive(Debug, Clone, Default)]
pub struct Models(Arc<Mutex<BTreeMap<PathBuf, Arc<Reading>>>>);

impl Models {
    pub(crate) fn get(&self, path: &Path, encoding: Encoding) -> Result<Arc<Model>, tonus_formats::Error> {
        // Reading takes seconds, in which the window asks for others.
        let reading = Arc::clone(lock(&self.0).entry(path.to_owned()).or_default());
        let read = || {
            let rig = tonus_formats::load_model(path, encoding)?;
            let (stamps, colliders, hulls) =
                (rig.files.iter().map(|file| stamp(file)).collect(), Mutex::default(), Mutex::default());
            Ok(Arc::new(Model { path: path.to_owned(), rig: Arc::new(rig), stamps, colliders, hulls }))
        };
        reading.get_or_init(read).clone()
    }

    /// One that has been read, without waiting.
    pub fn known(&self, path: &Path) -> Option<Arc<Model>> {
        lock(&self.0).get(path)?.get()?.clone().ok()
    }

    /// Without those that have changed on disk, or could not be read.
    pub(crate) fn refreshed(&self) -> Self {
        let is_current = |model: &Arc<Model>| {
            model.rig.files.iter().map(|file| stamp(file)).eq(model.stamps.iter().copied())
        };
        let mut readings = lock(&self.0).clone();
        readings.retain(|_, reading| reading.get().is_some_and(|it| it.as_ref().is_ok_and(is_current)));
        Self(Arc::new(Mutex::new(readings)))
    }
}
