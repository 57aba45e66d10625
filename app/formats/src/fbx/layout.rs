//! Reads how a node splits its transform.

use crate::euler::RotationOrder;
use crate::fbx_node::{FbxNode, Inheritance};
use glam::DVec3;
use ufbx::InheritMode;

impl FbxNode {
    pub(super) fn of(node: &ufbx::Node) -> Self {
        let property = |name: &str| {
            let value = ufbx::find_prop(&node.element.props, name)?.value_vec4;
            Some(DVec3::new(value.x, value.y, value.z)).filter(|value| value.is_finite())
        };
        let vector = |name: &str| property(name).unwrap_or_default();
        // Unless the file turns them on, these have no effect.
        let if_active = |name: &str| if node.use_rotation_space { vector(name) } else { DVec3::ZERO };
        let order = RotationOrder::from_fbx(node.rotation_order as usize).filter(|_| node.use_rotation_space);
        let scale = node.scale_helper.as_deref().unwrap_or(node).local_transform.scale;
        Self {
            name: node.element.name.to_string(),
            is_scale_helper: node.is_scale_helper,
            inherits: match node.original_inherit_mode {
                InheritMode::Normal => Inheritance::Whole,
                InheritMode::IgnoreParentScale => Inheritance::PlaceOnly,
                InheritMode::ComponentwiseScale => Inheritance::OwnAxes,
            },
            order: order.unwrap_or_default(),
            pre_rotation: if_active("PreRotation"),
            post_rotation: if_active("PostRotation"),
            rotation_offset: vector("RotationOffset"),
            rotation_pivot: vector("RotationPivot"),
            scaling_offset: vector("ScalingOffset"),
            scaling_pivot: vector("ScalingPivot"),
            rest_angles: vector("Lcl Rotation"),
            rest_scale: DVec3::new(scale.x, scale.y, scale.z),
        }
    }
}
