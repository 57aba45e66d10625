//! Between Bevy's transforms and the runtime's.

use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

pub(crate) fn to_tonus(transform: &Transform) -> tonus_core::Transform {
    tonus_core::Transform {
        translation: transform.translation.into(),
        rotation: transform.rotation.to_array(),
        scale: transform.scale.into(),
    }
}

pub(crate) fn to_bevy(transform: &tonus_core::Transform) -> Transform {
    Transform {
        translation: transform.translation.into(),
        rotation: Quat::from_array(transform.rotation),
        scale: transform.scale.into(),
    }
}

pub(crate) fn unscaled(transform: &Transform) -> Transform {
    transform.with_scale(Vec3::ONE)
}
