//! Solves a tree of ball joints and springs exactly, in one pass up and one down.
//!
//! This is Featherstone's articulated-body algorithm. The unknowns are how far each body's joint moves and how
//! far the body turns, beyond free flight. All is in world axes, and nothing depends on the world's origin.

use crate::binding::Binding;
use crate::math::axes_of;
use glam::{Mat3A, Quat, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

/// How a body depends on its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub(crate) enum Hold {
    /// It has no parent, or was cut from it.
    #[default]
    Free,
    /// It pulls on its parent as hard as it is pulled.
    Joined,
    /// It hangs from its parent without pulling on it.
    Carried,
    /// It is on its keys, and keeps the shift and the turn that it is given.
    Fixed,
}

impl Hold {
    /// A tree can fix only bodies whose parents are fixed. Any other animated body is joined, and must be pulled to its keys.
    pub fn of(binding: &Binding, body: usize, is_animated: bool, parent: Option<Self>) -> Self {
        match parent {
            None | Some(Self::Fixed) if is_animated => Self::Fixed,
            None => Self::Free,
            Some(_) if binding.is_passenger_root(body) => Self::Carried,
            Some(_) => Self::Joined,
        }
    }
}

/// A body's energy as a quadratic in its joint's move x and its turn θ:
/// ½ xᵀ`linear`x + xᵀ`mixed`θ + ½ θᵀ`angular`θ − `force`·x − `torque`·θ.
/// Its joint adds ½ φᵀ`joint`φ − `joint_torque`·φ, where φ is θ less the parent's.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Node {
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

impl Node {
    /// A body with no springs. `center` is from its joint to its centre of mass, about which `inertia` is.
    #[inline]
    pub fn of_body(
        mass: f32,
        center: Vec3A,
        inertia: Mat3A,
        momentum: Vec3A,
        [linear, angular]: [Vec3A; 2],
    ) -> Self {
        Self {
            linear: diagonal(mass),
            mixed: skew(center * -mass),
            angular: inertia + diagonal(mass * center.length_squared()) - outer(center * mass, center),
            force: momentum,
            torque: inertia * angular + center.cross(momentum),
            joint: Mat3A::ZERO,
            shift: linear - angular.cross(center),
            turn: angular,
            ..Self::default()
        }
    }
}

pub(crate) fn diagonal(value: f32) -> Mat3A {
    Mat3A::from_cols(Vec3A::X * value, Vec3A::Y * value, Vec3A::Z * value)
}

/// a bᵀ.
pub(crate) fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}

/// Adds what a body's principal `moments`, along the `axes`, have beyond the first on every axis. The inertia floor makes most
/// bodies as hard to turn one way as another.
#[inline]
pub(crate) fn add_uneven(inertia: &mut Mat3A, moments: Vec3, axes: impl FnOnce() -> Quat) {
    if moments != Vec3::splat(moments.x) {
        let Mat3A { y_axis, z_axis, .. } = axes_of(axes());
        *inertia +=
            outer(y_axis * (moments.y - moments.x), y_axis) + outer(z_axis * (moments.z - moments.x), z_axis);
    }
}

/// The matrix of `vector ×`.
pub(crate) fn skew(vector: Vec3A) -> Mat3A {
    Mat3A::from_cols(vector.cross(Vec3A::X), vector.cross(Vec3A::Y), vector.cross(Vec3A::Z))
}

fn symmetric(matrix: Mat3A) -> Mat3A {
    (matrix + matrix.transpose()) * 0.5
}

/// A power of two near one over the trace, which needs no division. The determinant of a mouse's ear is too small for an `f32`.
#[inline]
fn scale_of(matrix: &Mat3A) -> f32 {
    let trace = matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z;
    f32::from_bits((254_u32 << 23).wrapping_sub(trace.to_bits() & 0xff << 23))
}

fn invert_by_cofactors(matrix: Mat3A) -> Mat3A {
    let scale = scale_of(&matrix);
    let Mat3A { x_axis, y_axis, z_axis } = matrix * scale;
    let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    cofactors * (scale / x_axis.dot(cofactors.x_axis))
}

/// For a symmetric matrix. Cofactors are quicker, but lose twice as many digits when one axis dominates.
#[inline(always)]
pub(crate) fn invert_by_elimination(matrix: Mat3A) -> Mat3A {
    // Each row is multiplied by the pivot, so that no division waits for another.
    let scale = scale_of(&matrix);
    let Mat3A { x_axis, y_axis, z_axis } = matrix * scale;
    let (y_axis, z_axis) = (y_axis * x_axis.x - x_axis * x_axis.y, z_axis * x_axis.x - x_axis * x_axis.z);
    let (first, second, across) = (x_axis.x, y_axis.y, y_axis.z);
    let third = z_axis.z * second - across * across;
    let by = Vec4::new(scale, scale * first, scale * first * second, across)
        / Vec4::new(first, second, third, second);
    let middle = Vec3A::new(-x_axis.y / first, 1.0, 0.0);
    let last = Vec3A::new(-x_axis.z / first, 0.0, 1.0) - middle * by.w;
    let (middle_part, last_part) = (middle * by.y, last * by.z);
    Mat3A::from_cols(
        Vec3A::X * by.x + middle_part * middle.x + last_part * last.x,
        middle_part + last_part * last.y,
        last_part,
    )
}

/// Finds every node's `shift` and `turn`, and leaves the rest as a [`Response`] needs it. Parents come before children,
/// also in `order`, which has every node.
/// `FIRM` is for springs that are thousands of times firmer along one axis than the bodies are.
pub(crate) fn solve<const FIRM: bool>(
    nodes: &mut [Node],
    order: impl DoubleEndedIterator<Item = usize> + Clone,
) {
    let invert = if FIRM { invert_by_elimination } else { invert_by_cofactors };
    for index in order.clone().rev() {
        let (above, rest) = nodes.split_at_mut(index);
        let node = &mut rest[0];
        if node.hold == Hold::Fixed {
            continue;
        }
        if FIRM {
            // Rounding leaves them a little lopsided, which would grow from body to body along a snake.
            (node.linear, node.angular) = (symmetric(node.linear), symmetric(node.angular));
        }
        // From here on, θ = `torque` + `joint` · the parent's θ − `mixed` · x.
        let (spring, mixed) = (node.joint, node.mixed);
        let yielding = invert(node.angular + spring);
        node.torque = yielding * (node.torque + node.joint_torque);
        node.joint = yielding * spring;
        node.mixed = yielding * mixed.transpose();
        node.linear -= mixed * node.mixed;
        node.force -= mixed * node.torque;
        let angular = std::mem::replace(&mut node.angular, yielding);
        if node.hold != Hold::Joined {
            continue;
        }
        let (coupling, lever) = (mixed * node.joint, skew(node.arm));
        let (levered, coupling_back) = (coupling - node.linear * lever, coupling.transpose());
        let force = node.force - node.linear * node.gap;
        let parent = &mut above[node.parent];
        parent.linear += node.linear;
        parent.mixed += levered;
        parent.angular += angular * node.joint + lever * levered - coupling_back * lever;
        parent.force += force;
        parent.torque +=
            spring * node.torque - node.joint_torque - coupling_back * node.gap + node.arm.cross(force);
    }
    for index in order {
        let (above, rest) = nodes.split_at_mut(index);
        let node = &mut rest[0];
        let (shift, parent_turn) = match node.hold {
            Hold::Fixed => continue,
            Hold::Free => {
                node.linear = invert(node.linear);
                (node.linear * node.force, Vec3A::ZERO)
            }
            Hold::Joined | Hold::Carried => {
                let parent = &above[node.parent];
                (parent.shift + parent.turn.cross(node.arm) + node.gap, parent.turn)
            }
        };
        (node.shift, node.turn) = (shift, node.torque + node.joint * parent_turn - node.mixed * shift);
    }
}

/// What further pushes add to a solution. Each costs one walk to the root, and so does reading a body's motion.
#[derive(Debug, Default)]
pub(crate) struct Response {
    /// Per body: its turn if its joint stood still. After `add_to`, its whole turn.
    turns: Vec<Vec3A>,
    shifts: Vec<Vec3A>,
}

impl Response {
    pub fn clear(&mut self, body_count: usize) {
        for buffer in [&mut self.turns, &mut self.shifts] {
            buffer.clear();
            buffer.resize(body_count, Vec3A::ZERO);
        }
    }

    /// `torque` is about the body's joint.
    pub fn push(&mut self, nodes: &[Node], mut body: usize, mut force: Vec3A, mut torque: Vec3A) {
        while let node = &nodes[body]
            && node.hold != Hold::Fixed
        {
            self.turns[body] += node.angular * torque;
            force -= node.mixed.transpose() * torque;
            if node.hold == Hold::Free {
                self.shifts[body] += node.linear * force;
            }
            if node.hold != Hold::Joined {
                return;
            }
            (body, torque) = (node.parent, node.joint.transpose() * torque + node.arm.cross(force));
        }
    }

    /// The shift and the turn that the pushes give a body.
    pub fn motion(&self, nodes: &[Node], body: usize) -> (Vec3A, Vec3A) {
        self.below(nodes, body, |parent| self.motion(nodes, parent))
    }

    fn below(
        &self,
        nodes: &[Node],
        body: usize,
        of_parent: impl FnOnce(usize) -> (Vec3A, Vec3A),
    ) -> (Vec3A, Vec3A) {
        let node = &nodes[body];
        let (shift, parent_turn) = match node.hold {
            Hold::Fixed => return (Vec3A::ZERO, Vec3A::ZERO),
            Hold::Free => (self.shifts[body], Vec3A::ZERO),
            Hold::Joined | Hold::Carried => {
                let (shift, turn) = of_parent(node.parent);
                (shift + turn.cross(node.arm), turn)
            }
        };
        (shift, self.turns[body] + node.joint * parent_turn - node.mixed * shift)
    }

    /// Uses the pushes up.
    pub fn add_to(&mut self, nodes: &mut [Node]) {
        for body in 0..nodes.len() {
            let (shift, turn) = self.below(nodes, body, |parent| (self.shifts[parent], self.turns[parent]));
            (self.shifts[body], self.turns[body]) = (shift, turn);
            nodes[body].shift += shift;
            nodes[body].turn += turn;
        }
    }
}
