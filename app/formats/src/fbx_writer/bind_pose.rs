//! The pose in which the skins are bound. Blender makes its rest pose of this.

use super::nodes::Nodes;
use super::record::{Id, Objects, Record, field, matrix};
use super::takes::FbxTake;
use glam::{DAffine3, DVec3, Vec3};

/// Blender fixes a bone that starts exactly at its parent's tip, and drops its translation keys. So a bone that slides
/// is bound this far off, as a share of the rig's extent, in a direction that no rig favours.
const SLACK: DVec3 = DVec3::new(3.1e-6, 4.7e-6, 5.9e-6);

pub(super) struct BindPose {
    /// Per node, its frame in the file's space.
    pub rest: Vec<DAffine3>,
    /// Per node, the frame in which a mesh has bound it.
    pub bound: Vec<Option<DAffine3>>,
    pub meshes: Vec<Id>,
    slack: Vec<DVec3>,
}

impl BindPose {
    pub fn new(nodes: &Nodes, takes: &[FbxTake]) -> Self {
        let at_rest = nodes.rig.skeleton.rest_pose();
        let frames = nodes.frames(at_rest);
        let extent = frames.iter().map(|frame| frame.translation.length()).fold(0.0, f64::max);
        let mut slack = Vec::<DVec3>::new();
        for node in &nodes.list {
            let place = Vec3::from(at_rest[node.bone].translation);
            let mut places = takes.iter().flat_map(|take| take.poses).map(|pose| pose[node.bone].translation);
            let slides = places.any(|at| place.distance(at.into()) > 1e-4 * place.length());
            // Only the difference from the parent's counts, so there is no need for it to grow down a chain.
            slack.push(match node.parent.map(|parent| slack[parent]) {
                Some(DVec3::ZERO) if slides => SLACK * extent,
                Some(above) if !slides => above,
                _ => DVec3::ZERO,
            });
        }
        let rest = nodes.list.iter().map(|node| frames[node.frame]).collect();
        Self { rest, bound: vec![None; slack.len()], meshes: Vec::new(), slack }
    }

    /// A node's frame as the file has it.
    pub fn loosened(&self, node: usize, frame: DAffine3) -> DAffine3 {
        DAffine3::from_translation(self.slack[node]) * frame
    }

    /// The frame of what holds the topmost joint above a node. Without it, Blender misplaces a skin under two groups.
    pub fn armature(&self, nodes: &Nodes, node: usize) -> DAffine3 {
        let lineage = std::iter::successors(Some(&nodes.list[node]), |node| Some(&nodes.list[node.parent?]));
        let holder = lineage.filter(|node| node.is_joint).last().and_then(|top| top.parent);
        holder.map_or(DAffine3::IDENTITY, |holder| self.loosened(holder, self.rest[holder]))
    }

    /// `ids` are the nodes' objects.
    pub fn write(&self, nodes: &Nodes, ids: &[Id], objects: &mut Objects) {
        let mut frames = Vec::<DAffine3>::new();
        for (node, (bound, rest)) in nodes.list.iter().zip(self.bound.iter().zip(&self.rest)) {
            // One that moves no vertex keeps its rest pose on its parent.
            let carried = node.parent.map(|parent| frames[parent] * self.rest[parent].inverse() * *rest);
            frames.push(bound.or(carried.filter(DAffine3::is_finite)).unwrap_or(*rest));
        }
        let meshes = self.meshes.iter().map(|&id| (id, DAffine3::IDENTITY));
        let bones =
            frames.into_iter().enumerate().map(|(node, frame)| (ids[node], self.loosened(node, frame)));
        let entry = |(id, frame)| Record::new("PoseNode").with([field("Node", id), matrix("Matrix", frame)]);
        let count = (self.meshes.len() + ids.len()) as i32;
        let head = [field("Type", "BindPose"), field("Version", 100), field("NbPoseNodes", count)];
        objects.add(
            ["Pose", "Pose", "BindPose"],
            "BindPose",
            head.into_iter().chain(meshes.chain(bones).map(entry)),
        );
    }
}
