//! Arithmetic on the runtime's transforms.

use glam::{Affine3A, Quat, Vec3};
use tonus_core::Transform;

pub(crate) fn matrix(it: &Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        it.scale.into(),
        Quat::from_array(it.rotation),
        it.translation.into(),
    )
}

pub(crate) fn unscaled(it: &Transform) -> Transform {
    Transform { scale: [1.0; 3], ..*it }
}

/// `child` under a `parent` whose scale is ignored.
pub(crate) fn under(parent: &Transform, child: &Transform) -> Transform {
    let turn = Quat::from_array(parent.rotation);
    Transform {
        translation: (Vec3::from(parent.translation) + turn * Vec3::from(child.translation)).into(),
        rotation: (turn * Quat::from_array(child.rotation)).into(),
        scale: child.scale,
    }
}

/// The inverse of a transform whose scale is ignored.
pub(crate) fn undo(it: &Transform) -> Transform {
    let turn = Quat::from_array(it.rotation).conjugate();
    Transform {
        translation: (turn * -Vec3::from(it.translation)).into(),
        rotation: turn.into(),
        scale: [1.0; 3],
    }
}

/// A matrix without its scale.
pub(crate) fn rigid(matrix: &Affine3A) -> Transform {
    let (_, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
    Transform { translation: translation.into(), rotation: rotation.into(), scale: [1.0; 3] }
}

/// Exactly `to` at the end, or if the two are equal.
pub(crate) fn between(from: &Transform, to: &Transform, share: f32) -> Transform {
    if share >= 1.0 || from == to { *to } else { from.lerp(to, share) }
}

/// Whether two places differ by no more than an engine's rounding.
pub(crate) fn is_same(a: &Transform, b: &Transform) -> bool {
    let [from, to] = [a, b].map(|it| Vec3::from(it.translation));
    let [turn, other] = [a, b].map(|it| Quat::from_array(it.rotation));
    from.abs_diff_eq(to, 1e-6 * (1.0 + from.length()))
        && [other, -other].iter().any(|it| turn.abs_diff_eq(*it, 1e-6))
}
