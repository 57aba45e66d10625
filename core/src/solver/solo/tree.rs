//! Solves a tree of ball joints and springs exactly, in one pass up and one down.
//!
//! This is Featherstone's articulated-body algorithm. The unknowns are how far each body's joint moves and how
//! far the body turns, beyond free flight. All is in world axes, and nothing depends on the world's origin.

use glam::{Mat3A, Vec3A};

/// How a body depends on its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Hold {
    /// It has no parent.
    #[default]
    Free,
    /// It pulls on its parent as hard as it is pulled.
    Joined,
    /// It hangs from its parent without pulling on it.
    Carried,
    /// It is on its keys.
    Fixed,
}

/// A body's energy as a quadratic in its joint's move x and its turn θ:
/// ½ xᵀ`linear`x + xᵀ`mixed`θ + ½ θᵀ`angular`θ − `force`·x − `torque`·θ.
/// Its joint adds ½ φᵀ`joint`φ − `joint_torque`·φ, where φ is θ less the parent's.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Node {
    pub linear: Mat3A,
    pub mixed: Mat3A,
    pub angular: Mat3A,
    pub force: Vec3A,
    pub torque: Vec3A,
    pub joint: Mat3A,
    pub joint_torque: Vec3A,
    /// From the parent's joint to this one.
    pub arm: Vec3A,
    /// From where free flight leaves this joint to where it leaves the parent's hold on it.
    pub gap: Vec3A,
    /// The results: x and θ.
    pub shift: Vec3A,
    pub turn: Vec3A,
    pub parent: usize,
    pub hold: Hold,
}

pub(super) fn diagonal(value: f32) -> Mat3A {
    Mat3A::from_cols(Vec3A::X * value, Vec3A::Y * value, Vec3A::Z * value)
}

/// a bᵀ.
pub(super) fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The matrix of `vector ×`.
pub(super) fn crossing(vector: Vec3A) -> Mat3A {
    Mat3A::from_cols(vector.cross(Vec3A::X), vector.cross(Vec3A::Y), vector.cross(Vec3A::Z))
}

/// Scaled first, because the determinant of a mouse's ear is too small for an `f32`.
fn invert_symmetric(matrix: Mat3A) -> Mat3A {
    let scale = (matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z).recip();
    let Mat3A { x_axis, y_axis, z_axis } = matrix * scale;
    let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    cofactors * (scale / x_axis.dot(cofactors.x_axis))
}

/// Finds every node's `shift` and `turn`, and uses up the rest. Parents come before children.
pub(super) fn solve(nodes: &mut [Node]) {
    for index in (0..nodes.len()).rev() {
        let (above, rest) = nodes.split_at_mut(index);
        let node = &mut rest[0];
        if node.hold == Hold::Fixed {
            continue;
        }
        // From here on, θ = `torque` + `joint` · the parent's θ − `mixed` · x.
        let (spring, mixed) = (node.joint, node.mixed);
        let yielding = invert_symmetric(node.angular + spring);
        node.torque = yielding * (node.torque + node.joint_torque);
        node.joint = yielding * spring;
        node.mixed = yielding * mixed.transpose();
        node.linear -= mixed * node.mixed;
        node.force -= mixed * node.torque;
        if node.hold != Hold::Joined {
            continue;
        }
        let (coupling, lever) = (mixed * node.joint, crossing(node.arm));
        let (levered, coupling_back) = (coupling - node.linear * lever, coupling.transpose());
        let force = node.force - node.linear * node.gap;
        let parent = &mut above[node.parent];
        parent.linear += node.linear;
        parent.mixed += levered;
        parent.angular += node.angular * node.joint + lever * levered - coupling_back * lever;
        parent.force += force;
        parent.torque +=
            spring * node.torque - node.joint_torque - coupling_back * node.gap + node.arm.cross(force);
    }
    for index in 0..nodes.len() {
        let (above, rest) = nodes.split_at_mut(index);
        let node = &mut rest[0];
        let (shift, parent_turn) = match node.hold {
            Hold::Fixed => {
                (node.shift, node.turn) = (Vec3A::ZERO, Vec3A::ZERO);
                continue;
            }
            Hold::Free => (invert_symmetric(node.linear) * node.force, Vec3A::ZERO),
            Hold::Joined | Hold::Carried => {
                let parent = &above[node.parent];
                (parent.shift + parent.turn.cross(node.arm) + node.gap, parent.turn)
            }
        };
        (node.shift, node.turn) = (shift, node.torque + node.joint * parent_turn - node.mixed * shift);
    }
}
