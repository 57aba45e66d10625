//! A skeleton: flat, with parents before children.

pub(crate) mod order;

use crate::math::affine;
use crate::{Error, Transform};
use glam::Affine3A;
use std::collections::HashMap;

/// One bone, as given to [`Skeleton::new`].
#[derive(Debug, Clone, PartialEq)]
pub struct Bone {
    /// What a tuning binds to.
    pub name: String,
    /// The index of an earlier bone, or `None` for a root.
    pub parent: Option<usize>,
    /// The rest pose, relative to the parent.
    pub rest: Transform,
}

/// Bone names, parents and the rest pose. A pose is one [`Transform`] per bone, relative to its parent.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Skeleton {
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    rest_pose: Vec<Transform>,
    placement: Transform,
    index_by_name: HashMap<String, usize>,
}

impl Skeleton {
    /// Builds a skeleton. The second bone called `NAME` becomes `NAME#2`, and so on.
    ///
    /// # Errors
    /// If a bone comes before its parent (see [`in_any_order`](Self::in_any_order)), or its rest transform is not
    /// finite.
    pub fn new(bones: impl IntoIterator<Item = Bone>) -> Result<Self, Error> {
        let mut skeleton = Self::default();
        let mut repeats: HashMap<String, usize> = HashMap::new();
        for (index, bone) in bones.into_iter().enumerate() {
            let place = format!("bone \"{}\"", bone.name);
            let is_in_order = bone.parent.is_none_or(|parent| parent < index);
            Error::unless(is_in_order, &place, "it comes before its parent. List parents first")?;
            let reason = "its rest transform is not a number. Reset it in the source";
            Error::unless(bone.rest.is_finite(), &place, reason)?;
            let mut name = bone.name.clone();
            while skeleton.index_by_name.contains_key(&name) {
                let count = repeats.entry(bone.name.clone()).or_insert(1);
                *count += 1;
                name = format!("{}#{count}", bone.name);
            }
            skeleton.index_by_name.insert(name.clone(), index);
            skeleton.names.push(name);
            skeleton.parents.push(bone.parent);
            skeleton.rest_pose.push(bone.rest);
        }
        Ok(skeleton)
    }

    /// Sets the transform above the root bones that brings the skeleton to metres, Y up and facing +Z.
    /// [`Tuning::placement`](crate::Tuning::placement) gives the one that the editor used.
    #[must_use]
    pub fn with_placement(mut self, placement: Transform) -> Self {
        self.placement = placement;
        self
    }

    /// See [`with_placement`](Self::with_placement).
    pub fn placement(&self) -> Transform {
        self.placement
    }

    /// The bones' names, all different.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each bone's parent.
    pub fn parents(&self) -> &[Option<usize>] {
        &self.parents
    }

    /// The pose of bones that no clip keys.
    pub fn rest_pose(&self) -> &[Transform] {
        &self.rest_pose
    }

    /// The number of bones.
    pub fn bone_count(&self) -> usize {
        self.names.len()
    }

    /// The index of the bone with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.index_by_name.get(name).copied()
    }

    /// A bone, then its parent, and so on up to a root.
    pub(crate) fn chain(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.parents[bone])
    }

    /// Every bone's matrix in rest space: the rest pose, with the placement applied.
    pub(crate) fn rest_from_bones(&self) -> Vec<Affine3A> {
        self.matrices(&self.rest_pose, Affine3A::IDENTITY)
    }

    /// What `world_from_bones` writes, as a new list.
    pub(crate) fn matrices(&self, pose: &[Transform], world_from_root: Affine3A) -> Vec<Affine3A> {
        let mut matrices = Vec::new();
        self.world_from_bones(pose, world_from_root, &mut matrices);
        matrices
    }

    /// One bone's matrix, with the same bits as `world_from_bones` gives it.
    pub(crate) fn world_from_bone(&self, pose: &[Transform], root: &Transform, bone: usize) -> Affine3A {
        // Parents come first, so each bone's way down from its root is found without a stack.
        let from_root = (0..self.chain(bone).count()).rev().filter_map(|height| self.chain(bone).nth(height));
        from_root.fold(affine(root) * affine(&self.placement), |parent, bone| parent * affine(&pose[bone]))
    }

    pub(crate) fn world_from_bones(
        &self,
        pose: &[Transform],
        world_from_root: Affine3A,
        out: &mut Vec<Affine3A>,
    ) {
        let world_from_model = world_from_root * affine(&self.placement);
        out.clear();
        for (local, parent) in pose.iter().zip(&self.parents) {
            let world_from_parent = parent.map_or(world_from_model, |parent| out[parent]);
            out.push(world_from_parent * affine(local));
        }
    }
}
