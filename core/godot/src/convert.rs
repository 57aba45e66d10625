//! Between Godot's types and the runtime's. Both are Y up, right-handed and in metres.

use godot::prelude::*;
use tonus_core::Transform;

/// The share by which rounding may change a scale.
const SAME_SCALE: f32 = 1e-4;

pub fn trs(position: Vector3, rotation: Quaternion, scale: Vector3) -> Transform {
    let Quaternion { x, y, z, w } = rotation;
    Transform { translation: position.to_array(), rotation: [x, y, z, w], scale: scale.to_array() }
}

/// A scale that is all but 1 becomes 1.
pub fn to_tonus(transform: Transform3D) -> Transform {
    let scale = transform.basis.get_scale();
    let scale = if (scale - Vector3::ONE).length() < SAME_SCALE { Vector3::ONE } else { scale };
    trs(transform.origin, rigid(transform).basis.get_quaternion(), scale)
}

pub fn is_same_scale(a: [f32; 3], b: [f32; 3]) -> bool {
    (vector(a) - vector(b)).length() <= SAME_SCALE * vector(a).length()
}

pub fn vector(numbers: [f32; 3]) -> Vector3 {
    Vector3::from_array(numbers)
}

pub fn quaternion([x, y, z, w]: [f32; 4]) -> Quaternion {
    Quaternion::new(x, y, z, w)
}

pub fn to_godot(transform: &Transform) -> Transform3D {
    let basis = Basis::from_quaternion(quaternion(transform.rotation).normalized());
    Transform3D::new(
        basis * Basis::from_diagonal(transform.scale[0], transform.scale[1], transform.scale[2]),
        vector(transform.translation),
    )
}

/// Without scale, shear or mirroring. One that is scaled to nothing is not turned.
pub fn rigid(transform: Transform3D) -> Transform3D {
    let (basis, size) = (transform.basis, transform.basis.determinant());
    let y = basis.col_b().try_normalized();
    let z = y.and_then(|y| basis.col_a().cross(y).try_normalized());
    let turned = y.zip(z).map(|(y, z)| {
        let (y, z) = if size < 0.0 { (-y, z) } else { (y, z) };
        Basis::from_cols(y.cross(z), y, z)
    });
    Transform3D::new(turned.unwrap_or(Basis::IDENTITY), transform.origin)
}

/// A name without its case and punctuation, which Godot's importer changes.
pub fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A node, then its parent, and so on.
pub fn ancestors(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}
