//! What a gizmo holds: a turned box around a shape or a thing, and the small changes that a drag makes to it.

use crate::model::anatomy::Bounds;
use glam::{EulerRot, Quat, Vec3};
use rapier3d::math::Pose;
use tonus_core::authoring::{Rigid, Shape};

/// Metres. Nothing is dragged thinner than a millimetre, or larger or further than the solver resolves.
const THINNEST: f32 = 0.0005;
const FURTHEST: f32 = 5000.0;
/// A hull's thinnest side over its longest. Much flatter, and a tuning refuses it as having no volume.
const FLATTEST_HULL: f32 = 0.03;

/// A turned box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Block {
    pub frame: Rigid,
    /// Half its size along its own axes.
    pub half: Vec3,
}

/// A change, in the frame that the block itself is given in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Nudge {
    Move(Vec3),
    /// About the block's middle.
    Turn(Quat),
    /// Metres added to the half size along each of the block's own axes.
    Grow(Vec3),
}

/// To a hundredth of a millimetre, so that a project's text stays readable.
pub fn tidy(point: Vec3) -> [f32; 3] {
    point
        .to_array()
        .map(|part| ((f64::from(part.clamp(-FURTHEST, FURTHEST)) * 1e5).round() / 1e5) as f32 + 0.0)
}

impl Block {
    /// Of a box as a scenario saves it. `turn` is yaw, pitch and roll in degrees.
    pub fn new(center: [f32; 3], turn: [f32; 3], half: [f32; 3]) -> Self {
        Self { frame: Rigid::new(center.into(), rotation_of(turn)), half: half.into() }
    }

    /// One with no size.
    pub fn at(point: Vec3) -> Self {
        Self { frame: Rigid::new(point, Quat::IDENTITY), half: Vec3::ZERO }
    }

    /// A capsule runs along its block's Y. A hull's block is not turned.
    pub fn around(shape: &Shape) -> Self {
        let (center, rotation, half) = match shape {
            Shape::Capsule { a, b, radius } => {
                let (a, b) = (Vec3::from(*a), Vec3::from(*b));
                let rotation = Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y));
                (a.midpoint(b), rotation, Vec3::splat(*radius) + Vec3::Y * a.distance(b) / 2.0)
            }
            Shape::Box { center, rotation, half } => {
                (Vec3::from(*center), Quat::from_array(*rotation).normalize(), Vec3::from(*half))
            }
            Shape::Hull { .. } => {
                let Bounds { min, max } = Bounds::of(shape.corners().0);
                (min.midpoint(max), Quat::IDENTITY, (max - min) / 2.0)
            }
        };
        Self { frame: Rigid::new(center, rotation), half }
    }

    #[must_use]
    pub fn nudged(mut self, nudge: Nudge) -> Self {
        match nudge {
            Nudge::Move(by) => self.frame.position += by,
            Nudge::Turn(by) => self.frame.rotation = (by * self.frame.rotation).normalize(),
            Nudge::Grow(by) => self.half = (self.half + by).max(Vec3::splat(THINNEST)),
        }
        self
    }

    /// The box that fills it.
    pub fn to_box(&self) -> Shape {
        let (center, half) = (tidy(self.frame.position), tidy(self.half.max(Vec3::splat(THINNEST))));
        Shape::Box { center, rotation: self.frame.rotation.to_array(), half }
    }

    /// The capsule of this radius that runs its length, or a sphere if it is too short.
    pub fn to_capsule(&self, radius: f32) -> Shape {
        let [a, b] =
            [-1.0, 1.0].map(|end| tidy(self.frame.point(Vec3::Y * end * (self.half.y - radius).max(0.0))));
        Shape::Capsule { a, b, radius: tidy(Vec3::splat(radius.max(THINNEST)))[0] }
    }

    /// How far along a ray it is first met from outside.
    pub fn distance_along(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let inverse = self.frame.inverse();
        let (origin, direction) = (inverse.point(origin), inverse.rotation * direction);
        let (low, high) = ((-self.half - origin) / direction, (self.half - origin) / direction);
        let entry = low.min(high).max_element();
        (entry > 0.0 && entry <= low.max(high).min_element()).then_some(entry)
    }
}

/// A shape after a nudge. It keeps its kind: a sphere grows evenly, and a capsule stays round.
pub fn nudged(shape: &Shape, nudge: Nudge) -> Shape {
    let before = Block::around(shape);
    let after = before.nudged(nudge);
    let growth = after.half - before.half;
    match shape {
        Shape::Capsule { a, b, radius } if a == b => {
            Block { half: Vec3::ZERO, ..after }.to_capsule(radius + growth.element_sum())
        }
        Shape::Capsule { radius, .. } => {
            let radius = (radius + growth.x + growth.z).max(THINNEST);
            let half = after.half.with_y((after.half.y + growth.x + growth.z).max(radius + THINNEST));
            Block { half, ..after }.to_capsule(radius)
        }
        Shape::Box { .. } => after.to_box(),
        Shape::Hull { points } => {
            let least = before.half.min(Vec3::splat(FLATTEST_HULL * after.half.max_element()));
            let scale = after.half.max(least) / before.half;
            let carried = |point: &[f32; 3]| {
                tidy(after.frame.point((Vec3::from(*point) - before.frame.position) * scale))
            };
            Shape::Hull { points: points.iter().map(carried).collect() }
        }
    }
}

/// A shape with each of its coordinates and sizes changed.
pub(crate) fn map_lengths(shape: &Shape, change: impl Fn(f32) -> f32) -> Shape {
    let point = |point: &[f32; 3]| point.map(&change);
    match shape {
        Shape::Capsule { a, b, radius } => {
            Shape::Capsule { a: point(a), b: point(b), radius: change(*radius) }
        }
        Shape::Box { center, rotation, half } => {
            Shape::Box { center: point(center), rotation: *rotation, half: point(half) }
        }
        Shape::Hull { points } => Shape::Hull { points: points.iter().map(point).collect() },
    }
}

pub(crate) fn to_pose(frame: &Rigid) -> Pose {
    Pose::from_parts(frame.position, frame.rotation)
}

/// Of yaw, pitch and roll in degrees.
pub fn rotation_of(turn: [f32; 3]) -> Quat {
    let [yaw, pitch, roll] = turn.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

/// Yaw, pitch and roll in degrees, after a further turn.
pub(crate) fn turned(turn: [f32; 3], by: Quat) -> [f32; 3] {
    let (yaw, pitch, roll) = (by * rotation_of(turn)).to_euler(EulerRot::YXZ);
    // Each angle stays near what it was, or a path would spin the long way round between keys.
    let near = |(new, old): (f32, f32)| old + (new.to_degrees() - old + 180.0).rem_euclid(360.0) - 180.0;
    [(yaw, turn[0]), (pitch, turn[1]), (roll, turn[2])].map(|pair| (near(pair) * 100.0).round() / 100.0 + 0.0)
}

pub fn shift(point: &mut [f32; 3], by: Vec3) {
    *point = tidy(Vec3::from(*point) + by);
}

/// Nudges a box as a scenario saves it.
pub(crate) fn nudge_box(center: &mut [f32; 3], turn: &mut [f32; 3], half: &mut [f32; 3], nudge: Nudge) {
    match nudge {
        Nudge::Move(by) => shift(center, by),
        Nudge::Turn(by) => *turn = turned(*turn, by),
        Nudge::Grow(_) => *half = tidy(Block::new(*center, *turn, *half).nudged(nudge).half),
    }
}
