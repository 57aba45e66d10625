//! How a file's nodes split their transforms. A bake keeps this, so that its curves fit the studio's own rig.

use crate::euler::RotationOrder;
use glam::DVec3;
use ufbx::InheritMode;

/// One node's share of FBX's transform, which is
/// `T · rotation_offset · rotation_pivot · pre · R · post⁻¹ · rotation_pivot⁻¹ · scaling_offset · scaling_pivot · S · scaling_pivot⁻¹`.
#[derive(Debug, Clone, Default)]
pub struct FbxNode {
    /// As the file has it, even if another node has it too.
    pub(crate) name: String,
    /// The file has no such node. It holds its parent's scale, which not all of that one's children inherit.
    pub(crate) is_scale_helper: bool,
    pub(crate) inherits: Inheritance,
    pub(crate) order: RotationOrder,
    /// Degrees, in XYZ order.
    pub(crate) pre_rotation: DVec3,
    pub(crate) post_rotation: DVec3,
    pub(crate) rotation_offset: DVec3,
    pub(crate) rotation_pivot: DVec3,
    pub(crate) scaling_offset: DVec3,
    pub(crate) scaling_pivot: DVec3,
    /// R in degrees, and S, at rest. They choose among the angles and the signs that give one transform.
    pub(crate) rest_angles: DVec3,
    pub(crate) rest_scale: DVec3,
}

/// What a node takes of its parent's scale, numbered as FBX's `InheritType`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Inheritance {
    /// Along its own axes, so that it never shears.
    OwnAxes,
    #[default]
    Whole,
    /// Only for its place: Maya's segment scale compensation.
    PlaceOnly,
}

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
