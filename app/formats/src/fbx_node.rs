//! How an FBX file's nodes split their transforms. A bake keeps this, so that its curves fit the studio's own rig.

use crate::euler::RotationOrder;
use glam::DVec3;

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
