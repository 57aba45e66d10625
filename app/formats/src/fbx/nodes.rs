//! The node tree, its units and its axes.

use crate::BoneKind;
use crate::hierarchy::Node;
use glam::{Affine3A, Mat3, Vec3};
use tonus_core::Transform;
use tonus_core::authoring::from_affine;
use ufbx::CoordinateAxis;

/// The scene's nodes, depth first as an outliner shows them, without ufbx's own root.
pub(super) struct Order<'a> {
    pub nodes: Vec<&'a ufbx::Node>,
    /// Per node, whether it is in a LOD group, and not in its first level.
    pub is_coarser: Vec<bool>,
    index_by_id: Vec<Option<usize>>,
}

impl<'a> Order<'a> {
    pub(super) fn of(scene: &'a ufbx::Scene) -> Self {
        let mut order =
            Self { nodes: Vec::new(), is_coarser: Vec::new(), index_by_id: vec![None; scene.nodes.len()] };
        let children = |node: &'a ufbx::Node| node.children.as_ref().iter().rev().map(|child| &**child);
        let mut pending: Vec<&ufbx::Node> = children(&scene.root_node).collect();
        while let Some(node) = pending.pop() {
            order.index_by_id[node.element.typed_id as usize] = Some(order.nodes.len());
            let is_coarser = node.parent.as_ref().is_some_and(|parent| {
                let is_first =
                    parent.children.first().is_some_and(|it| it.element.typed_id == node.element.typed_id);
                parent.attrib_type == ufbx::ElementType::LodGroup && !is_first
                    || order.index(parent.element.typed_id).is_some_and(|parent| order.is_coarser[parent])
            });
            order.is_coarser.push(is_coarser);
            order.nodes.push(node);
            pending.extend(children(node));
        }
        order
    }

    /// The mesh that is drawn for a node.
    pub(super) fn shown(&self, index: usize) -> Option<&'a ufbx::Mesh> {
        let node = self.nodes[index];
        node.mesh.as_deref().filter(|mesh| node.visible && mesh.num_triangles > 0 && !self.is_coarser[index])
    }

    /// The place in this order of the node that ufbx numbers `id`.
    pub(super) fn index(&self, id: u32) -> Option<usize> {
        *self.index_by_id.get(id as usize)?
    }
}

pub(super) fn read(scene: &ufbx::Scene, order: &Order) -> Vec<Node> {
    let node = |(index, node): (usize, &&ufbx::Node)| {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let name = match &node.parent {
            Some(parent) if node.is_scale_helper => format!("{}#scale", parent.element.name),
            _ if node.element.name.is_empty() => format!("#{index}"),
            _ => node.element.name.to_string(),
        };
        Node {
            name,
            parent: node.parent.as_ref().and_then(|parent| order.index(parent.element.typed_id)),
            rest: Transform {
                translation: vector(translation),
                rotation: quaternion(rotation),
                scale: vector(scale),
            },
            has_rigid_mesh: order
                .shown(index)
                .is_some_and(|mesh| skin(mesh).is_none_or(|skin| has_unweighted(mesh, skin))),
            ..Node::default()
        }
    };
    let mut nodes: Vec<Node> = order.nodes.iter().enumerate().map(node).collect();
    let skinning = scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref());
    let joints = order.nodes.iter().copied().filter(|node| node.bone.is_some()).chain(skinning);
    for index in joints.filter_map(|node| order.index(node.element.typed_id)) {
        // ufbx moves a joint's scale, bone attribute and skin to a helper below it.
        let owner = nodes[index].parent.filter(|_| order.nodes[index].is_scale_helper);
        nodes[index].kind.get_or_insert(BoneKind::Carrier);
        nodes[owner.unwrap_or(index)].kind = Some(BoneKind::Joint);
    }
    nodes
}

/// From the file's units and axes to metres and Y up.
pub(super) fn placement(settings: &ufbx::SceneSettings) -> Transform {
    let direction = |axis| match axis {
        CoordinateAxis::PositiveX => Vec3::X,
        CoordinateAxis::NegativeX => Vec3::NEG_X,
        CoordinateAxis::PositiveY => Vec3::Y,
        CoordinateAxis::NegativeY => Vec3::NEG_Y,
        CoordinateAxis::PositiveZ => Vec3::Z,
        CoordinateAxis::NegativeZ => Vec3::NEG_Z,
        CoordinateAxis::Unknown => Vec3::ZERO,
    };
    let ufbx::CoordinateAxes { right, up, front } = settings.axes;
    let world_from_file = Mat3::from_cols(direction(right), direction(up), direction(front)).transpose();
    let world_from_file = if world_from_file.determinant() == 0.0 { Mat3::IDENTITY } else { world_from_file };
    /// FBX's own default, centimetres.
    const DEFAULT_UNIT: f32 = 0.01;
    let unit = Some(settings.unit_meters as f32).filter(|unit| unit.is_normal() && *unit > 0.0);
    let turned = from_affine(&Affine3A::from_mat3(world_from_file));
    Transform { scale: turned.scale.map(|sign| sign * unit.unwrap_or(DEFAULT_UNIT)), ..turned }
}

pub(super) fn vector(vector: ufbx::Vec3) -> [f32; 3] {
    [vector.x, vector.y, vector.z].map(|part| part as f32)
}

pub(super) fn quaternion(rotation: ufbx::Quat) -> [f32; 4] {
    [rotation.x, rotation.y, rotation.z, rotation.w].map(|part| part as f32)
}

pub(super) fn matrix(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|part| part as f32))
}

/// Whether a corner of the mesh has no bone, and so stays with the mesh's own node.
pub(super) fn has_unweighted(mesh: &ufbx::Mesh, skin: &ufbx::SkinDeformer) -> bool {
    mesh.vertex_indices.iter().any(|&point| weights(skin, point as usize).all(|it| it.weight <= 0.0))
}

pub(super) fn weights(skin: &ufbx::SkinDeformer, point: usize) -> impl Iterator<Item = &ufbx::SkinWeight> {
    let (first, count) = skin.vertices.get(point).map_or((0, 0), |it| (it.weight_begin, it.num_weights));
    skin.weights.iter().skip(first as usize).take(count as usize)
}

pub(super) fn skin(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    mesh.skin_deformers.into_iter().find(|skin| !skin.weights.is_empty())
}
