//! A rig's bones as FBX's nodes, and a pose as the values of their channels.

use super::record::{ENUM, INT, Id, Objects, SCENE, field, properties, property, vector_property};
use crate::euler::RotationOrder;
use crate::fbx_node::Inheritance;
use crate::{BoneKind, FbxNode, Rig};
use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};
use std::f64::consts::PI;
use tonus_core::Transform;

/// The properties that a take animates, in the order of [`Channels`].
pub(super) const CHANNELS: [&str; 3] = ["Lcl Translation", "Lcl Rotation", "Lcl Scaling"];
const DEGREE: f64 = PI / 180.0;

/// A node's translation, its angles in degrees, and its scale.
pub(super) type Channels = [DVec3; 3];

pub(super) struct Node {
    pub name: String,
    layout: FbxNode,
    /// Among the nodes.
    pub parent: Option<usize>,
    pub bone: usize,
    /// The bone whose frame it has: its own, or its scale helper's.
    pub frame: usize,
    pub is_joint: bool,
}

pub(super) struct Nodes<'a> {
    pub rig: &'a Rig,
    pub list: Vec<Node>,
    /// By bone. A scale helper has its parent's.
    pub node_of: Vec<usize>,
    /// From the space of the rig's bones to the file's. Its size goes into the bones' lengths and not their scales.
    file_from_rig: DAffine3,
    growth: f64,
    /// By bone, the scale that its node sheds. A converted rig's nodes have none at rest, as Blender's importer needs.
    shed: Vec<f64>,
    pub rest: Vec<Channels>,
}

pub(super) fn precise(transform: &Transform) -> DAffine3 {
    let [scale, translation] = [transform.scale, transform.translation].map(|it| Vec3::from(it).as_dvec3());
    let rotation = Quat::from_array(transform.rotation).as_dquat().normalize();
    DAffine3::from_scale_rotation_translation(scale, rotation, translation)
}

fn size_of(frame: &DAffine3) -> f64 {
    frame.matrix3.determinant().abs().cbrt()
}

impl<'a> Nodes<'a> {
    pub fn new(rig: &'a Rig, file_from_rig: DAffine3) -> Self {
        let (skeleton, growth) = (&rig.skeleton, size_of(&file_from_rig));
        let mut is_skinned = vec![false; skeleton.bone_count()];
        rig.meshes.iter().flat_map(|mesh| &mesh.skin).for_each(|joint| is_skinned[joint.bone] = true);
        let (mut list, mut node_of) = (Vec::<Node>::new(), Vec::<usize>::new());
        for (bone, name) in skeleton.names().iter().enumerate() {
            let parent = skeleton.parents()[bone].map(|parent| node_of[parent]);
            let rest_scale = Vec3::from(skeleton.rest_pose()[bone].scale).as_dvec3();
            let converted = || FbxNode { name: name.clone(), rest_scale, ..FbxNode::default() };
            let layout = rig.fbx_nodes.get(bone).cloned().unwrap_or_else(converted);
            if let Some(owner) = parent.filter(|_| layout.is_scale_helper) {
                list[owner].frame = bone;
                list[owner].is_joint |= is_skinned[bone];
                node_of.push(owner);
                continue;
            }
            // Only a joint can move a skin.
            let is_joint = rig.bone_kinds[bone] != BoneKind::Carrier || is_skinned[bone];
            let name = if layout.name.is_empty() { name.clone() } else { layout.name.clone() };
            node_of.push(list.len());
            list.push(Node { name, layout, parent, bone, frame: bone, is_joint });
        }
        let shed = vec![1.0; skeleton.bone_count()];
        let mut nodes = Self { rig, list, node_of, file_from_rig, growth, shed, rest: Vec::new() };
        if rig.fbx_nodes.is_empty() {
            let sizes = nodes.frames(skeleton.rest_pose()).into_iter().map(|frame| size_of(&frame));
            nodes.shed = sizes.map(|size| if size.is_normal() { size } else { 1.0 }).collect();
        }
        let rest = |nodes: &Self| {
            let near = nodes.list.iter().map(|node| [DVec3::ZERO, node.layout.rest_angles, DVec3::ONE]);
            nodes.channels(skeleton.rest_pose(), &near.collect::<Vec<_>>())
        };
        nodes.rest = rest(&nodes);
        if rig.fbx_nodes.is_empty() {
            // As a joint's orientation in Maya, so that curves start from zero and far from gimbal lock.
            for (node, [_, angles, _]) in
                nodes.list.iter_mut().zip(&nodes.rest).filter(|(node, _)| node.is_joint)
            {
                node.layout.pre_rotation = *angles;
            }
            nodes.rest = rest(&nodes);
        }
        nodes
    }

    /// Every bone's frame in the file's space.
    pub fn frames(&self, pose: &[Transform]) -> Vec<DAffine3> {
        let turn = self.file_from_rig.matrix3 / self.growth;
        let top = DAffine3::from_mat3_translation(turn, self.file_from_rig.translation);
        let mut frames: Vec<DAffine3> = Vec::with_capacity(pose.len());
        for (bone, parent) in pose.iter().zip(self.rig.skeleton.parents()) {
            frames.push(parent.map_or(top, |parent| frames[parent]) * self.grown(bone));
        }
        let shrunk = |(frame, shed): (DAffine3, &f64)| DAffine3 { matrix3: frame.matrix3 / *shed, ..frame };
        frames.into_iter().zip(&self.shed).map(shrunk).collect()
    }

    /// From a bone's space to that of its frame in the file.
    pub fn frame_from_bone(&self, bone: usize) -> DAffine3 {
        DAffine3::from_scale(DVec3::splat(self.growth * self.shed[bone]))
    }

    fn grown(&self, bone: &Transform) -> DAffine3 {
        let local = precise(bone);
        DAffine3 { translation: local.translation * self.growth, ..local }
    }

    /// Every node's in a pose, with the angles that are nearest to those of `near`.
    pub fn channels(&self, pose: &[Transform], near: &[Channels]) -> Vec<Channels> {
        let frames = self.frames(pose);
        // Each node's own scale, and that with what it inherits.
        let (mut found, mut scales) = (Vec::<Channels>::new(), Vec::<[DVec3; 2]>::new());
        for (node, [_, near, _]) in self.list.iter().zip(near) {
            let above = node.parent.map_or(DAffine3::IDENTITY, |parent| frames[self.list[parent].frame]);
            let [own, whole] = node.parent.map_or([DVec3::ONE; 2], |parent| scales[parent]);
            let local = above.inverse() * frames[node.frame];
            let (linear, inherited) = match node.layout.inherits {
                Inheritance::Whole => (local.matrix3, whole),
                Inheritance::PlaceOnly => (DMat3::from_diagonal(own) * local.matrix3, whole / own),
                Inheritance::OwnAxes => {
                    (DMat3::from_diagonal(whole) * local.matrix3 * DMat3::from_diagonal(whole.recip()), whole)
                }
            };
            // A bone that a clip scales to nothing, or one below it, has no frame to read its rotation from.
            let (translation, rotation, scale) = split(linear, local.translation, node.layout.rest_scale)
                .unwrap_or_else(|| {
                    let own = &pose[node.bone];
                    let rotation = Quat::from_array(own.rotation).as_dquat().normalize();
                    let shed = node.parent.map_or(1.0, |parent| self.shed[self.list[parent].frame]);
                    let scale = Vec3::from(pose[node.frame].scale).as_dvec3() * shed / self.shed[node.frame];
                    (self.grown(own).translation * shed, rotation, scale)
                });
            found.push(node.layout.channels(translation, rotation, scale, *near));
            scales.push([scale, scale * inherited]);
        }
        found
    }

    /// Gives each node's object.
    pub fn write(&self, objects: &mut Objects) -> Vec<Id> {
        let mut ids: Vec<Id> = Vec::new();
        for (node, rest) in self.list.iter().zip(&self.rest) {
            let FbxNode { order, inherits, .. } = node.layout;
            let mut list = vec![
                property("RotationActive", ["bool", "", ""], 1),
                property("RotationOrder", ENUM, order as i32),
                property("InheritType", ENUM, inherits as i32),
                property("DefaultAttributeIndex", INT, 0),
            ];
            let offsets = node.layout.offsets().into_iter().filter(|(_, value)| *value != DVec3::ZERO);
            list.extend(
                offsets.map(|(name, value)| vector_property(name, ["Vector3D", "Vector", ""], value)),
            );
            list.extend(
                CHANNELS
                    .into_iter()
                    .zip(rest)
                    .map(|(name, value)| vector_property(name, [name, "", "A+"], *value)),
            );
            let [kind, flags] = if node.is_joint { ["LimbNode", "Skeleton"] } else { ["Null"; 2] };
            let id =
                objects.add(["Model", "Model", kind], &node.name, [field("Version", 232), properties(list)]);
            objects.connect(id, node.parent.map_or(SCENE, |parent| ids[parent]));
            let attribute = objects.add(
                ["NodeAttribute", "NodeAttribute", kind],
                &node.name,
                [field("TypeFlags", flags)],
            );
            objects.connect(attribute, id);
            ids.push(id);
        }
        ids
    }
}

/// A translation, a rotation, and a scale whose signs are those of `like` if a rotation allows.
fn split(linear: DMat3, translation: DVec3, like: DVec3) -> Option<(DVec3, DQuat, DVec3)> {
    let mut scale = DVec3::from([0, 1, 2].map(|axis| linear.col(axis).length())).copysign(like);
    scale.x *= (linear.determinant() * scale.element_product()).signum();
    let axes = linear * DMat3::from_diagonal(scale.recip());
    (axes.is_finite() && translation.is_finite())
        .then(|| (translation, DQuat::from_mat3(&axes).normalize(), scale))
}

impl FbxNode {
    fn offsets(&self) -> [(&'static str, DVec3); 6] {
        [
            ("RotationOffset", self.rotation_offset),
            ("RotationPivot", self.rotation_pivot),
            ("ScalingOffset", self.scaling_offset),
            ("ScalingPivot", self.scaling_pivot),
            ("PreRotation", self.pre_rotation),
            ("PostRotation", self.post_rotation),
        ]
    }

    /// The values that give a local transform, between this node's pivots and fixed rotations.
    fn channels(&self, translation: DVec3, rotation: DQuat, scale: DVec3, near: DVec3) -> Channels {
        let [pre, post] =
            [self.pre_rotation, self.post_rotation].map(|it| RotationOrder::Xyz.rotation(it * DEGREE));
        let angles = self.order.angles(pre.conjugate() * rotation * post, near * DEGREE) / DEGREE;
        let turned = self.scaling_offset + self.scaling_pivot * (1.0 - scale) - self.rotation_pivot;
        [translation - self.rotation_offset - self.rotation_pivot - rotation * turned, angles, scale]
    }
}
