//! Measures a ragdoll's trunk in its rest pose, for cloth to be fitted to.

use crate::model::anatomy::{Part, Role, group, role_of};
use glam::Vec3;
use itertools::Itertools;
use rapier3d::prelude::{Collider, Ray};
use tonus_core::authoring::{Body, Ragdoll, Rigid, collider_for};

/// The last body of the spine, or else the root.
pub(super) fn chest(ragdoll: &Ragdoll) -> &Body {
    let with_role = |role| ragdoll.bodies.iter().rfind(|body| role_of(body) == Some(role));
    Role::SPINE.into_iter().rev().find_map(with_role).unwrap_or(&ragdoll.bodies[0])
}

/// Shapes, at rest.
pub(super) struct Shapes(Vec<Collider>);

impl Shapes {
    pub(super) fn of<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> Self {
        let placed = |body: &Body| body.shape.moved(&Rigid::new(body.rest.into(), glam::Quat::IDENTITY));
        Self(bodies.into_iter().map(|body| collider_for(&placed(body))).collect())
    }

    pub(super) fn bounds(&self) -> [Vec3; 2] {
        let boxes = self.0.iter().map(Collider::compute_aabb);
        boxes.fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(it.mins), high.max(it.maxs)])
    }

    /// The least that any of some points is outside them, which is negative inside.
    pub(super) fn clearance(&self, points: &[Vec3]) -> f32 {
        let from = |it: &Collider, point: Vec3| it.shape().distance_to_point(it.position(), point, false);
        self.0.iter().flat_map(|it| points.iter().map(move |&point| from(it, point))).fold(f32::MAX, f32::min)
    }

    /// How far from `from` along `way` their outermost surface is, if they are on that line.
    pub(super) fn reach(&self, from: Vec3, way: Vec3) -> Option<f32> {
        let [low, high] = self.bounds();
        let far = low.distance(from) + high.distance(from) + low.distance(high);
        let ray = Ray::new(from + way * far, -way);
        let hits = self.0.iter().filter_map(|it| it.shape().cast_ray(it.position(), &ray, 2.0 * far, true));
        hits.map(|distance| far - distance).reduce(f32::max)
    }
}

/// What a cape lies on.
pub(super) struct Trunk {
    pub shapes: Shapes,
    /// The head and the limbs.
    pub others: Shapes,
    /// Between the shoulder joints, and the distance between them.
    pub shoulders: Vec3,
    pub span: f32,
    /// From there to the hips.
    pub length: f32,
    pub is_level: bool,
}

impl Trunk {
    pub(super) fn of(ragdoll: &Ragdoll) -> Self {
        let spine = group(ragdoll, "spine").unwrap_or_default();
        // On some rigs the arms hang from the neck, whose shape then covers the shoulders.
        let is_arm = |body: &Body| matches!(role_of(body), Some(Role::Sided(_, Part::UpperArm)));
        let arms = ragdoll.bodies.iter().positions(is_arm);
        let above_arms = arms.flat_map(|arm| ragdoll.lineage(arm).skip(1)).collect_vec();
        let is_trunk = |(index, body): &(usize, &Body)| {
            let is_girdle = matches!(role_of(body), Some(Role::Sided(_, Part::Shoulder)));
            *index == 0
                || is_girdle
                || above_arms.contains(index)
                || (spine.contains(index) && !body.passenger)
        };
        let shapes = Shapes::of(ragdoll.bodies.iter().enumerate().filter(is_trunk).map(|(_, body)| body));
        let others = ragdoll.bodies.iter().enumerate().filter(|it| !is_trunk(it) && !it.1.passenger);
        let others = Shapes::of(others.map(|(_, body)| body));
        let joints = |part: Part| -> Vec<Vec3> {
            let is_part = |body: &&Body| matches!(role_of(body), Some(Role::Sided(_, it)) if it == part);
            ragdoll.bodies.iter().filter(is_part).map(|body| body.rest.into()).collect()
        };
        // The root of some quadrupeds is halfway along the back.
        let hips = match joints(Part::UpperLeg)[..] {
            [left, right] => left.midpoint(right),
            _ => ragdoll.bodies[0].rest.into(),
        };
        let (arms, [low, high]) = (joints(Part::UpperArm), Shapes::of([chest(ragdoll)]).bounds());
        let (shoulders, span) = match arms[..] {
            [left, right] => (left.midpoint(right), left.distance(right).max((high.x - low.x) / 2.0)),
            _ => (low.midpoint(high), high.x - low.x),
        };
        let way = hips - shoulders;
        let length = way.length().max(0.1 * ragdoll.height);
        Self { shapes, others, shoulders, span, length, is_level: -way.z > way.y.abs() }
    }

    /// The middle of a level trunk at the shoulders, and the radius that clears its back.
    pub(super) fn barrel(&self) -> (Vec3, f32) {
        let [low, high] = self.shapes.bounds();
        let radius = (high.x - low.x).min(high.y - low.y) / 2.0;
        (self.shoulders.with_y(high.y - radius), radius)
    }
}
