//! Walls, props and the like: what a game tells cloth of, and how cloth is kept out of them.

use crate::collider::{Collider, Shape, bounds};
use crate::contact::{Ground, overlap};
use crate::frame::{Frame, Sweep};
use crate::pattern::Pattern;
use glam::{Quat, Vec3A};
use std::sync::Arc;
use tonus_core::Transform;

/// A convex thing in the world that cloth stays out of, for [`ClothStep::among`](crate::ClothStep::among).
///
/// Make each shape once: a clone shares it, and does not allocate. One whose size or place is not finite, or a hull
/// with no volume, stops nothing.
#[derive(Debug, Clone)]
#[must_use]
pub struct Obstacle {
    collider: Option<Arc<Collider>>,
    /// In the world.
    way: Sweep,
    /// A box around it at both ends of its way.
    around: [Vec3A; 2],
}

impl Obstacle {
    /// A box about its origin, with half its size along each axis.
    pub fn cuboid(half: impl Into<mint::Vector3<f32>>) -> Self {
        let half = <[f32; 3]>::from(half.into()).map(f32::abs);
        Self::new(&Shape::Box { center: [0.0; 3], rotation: Quat::IDENTITY.to_array(), half }, &half)
    }

    /// All points within `radius` of the line from `a` to `b`; a sphere if they are equal.
    pub fn capsule(a: impl Into<mint::Vector3<f32>>, b: impl Into<mint::Vector3<f32>>, radius: f32) -> Self {
        let (a, b) = (a.into().into(), b.into().into());
        Self::new(&Shape::Capsule { a, b, radius: radius.abs() }, [a, b, [radius; 3]].as_flattened())
    }

    /// The convex hull of some points.
    pub fn hull(points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        let points: Vec<[f32; 3]> = points.into_iter().collect();
        Self::new(&Shape::Hull { points: points.clone() }, points.as_flattened())
    }

    fn new(shape: &Shape, numbers: &[f32]) -> Self {
        let collider = numbers.iter().all(|it| it.is_finite()).then(|| Collider::new(shape)).flatten();
        Self { collider: collider.map(Arc::new), way: Sweep::default(), around: NOWHERE }
            .at(Transform::IDENTITY)
    }

    /// Standing still at a place in the world. Scale is ignored.
    pub fn at(self, place: Transform) -> Self {
        self.moving(place, place)
    }

    /// At `from` when the step starts and at `to` when it ends, so that it sweeps cloth aside and carries what lies on it.
    pub fn moving(self, from: Transform, to: Transform) -> Self {
        let way = [from, to].map(|place| Frame::of_body(&place, Quat::IDENTITY));
        let collider = self.collider.as_ref().filter(|_| way.iter().all(Frame::is_finite));
        let around =
            collider.map_or(NOWHERE, |it| bounds(way.iter().flat_map(|frame| it.bounds(frame, 0.0))));
        Self { way, around, ..self }
    }
}

/// Bounds that overlap nothing.
const NOWHERE: [Vec3A; 2] = [Vec3A::MAX, Vec3A::MIN];

/// The obstacles of one step, as the solver sees them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub all: &'a [Obstacle],
    /// Where in the world the solver's positions are from.
    pub origin: Vec3A,
    /// Whether they all stand at the ends of their ways, as while cloth is draped.
    pub have_arrived: bool,
}

/// An obstacle in one substep.
struct Near<'a> {
    collider: &'a Collider,
    way: Sweep,
    around: [Vec3A; 2],
}

impl Obstacles<'_> {
    /// Those within `gap` of a box, between two shares of the step.
    fn near(&self, cloth: [Vec3A; 2], gap: f32, shares: [f32; 2]) -> impl Iterator<Item = Near<'_>> {
        let shares = if self.have_arrived { [1.0; 2] } else { shares };
        self.all.iter().filter_map(move |obstacle| {
            let around = [obstacle.around[0] - self.origin - gap, obstacle.around[1] - self.origin + gap];
            let collider = obstacle.collider.as_deref().filter(|_| overlap(around, cloth))?;
            let [from, to] = obstacle.way.map(|it| Frame { position: it.position - self.origin, ..it });
            Some(Near { collider, way: shares.map(|share| from.lerp(&to, share)), around })
        })
    }

    /// Keeps each point on the side that it was on `before`, at the first of the `shares` of the step, so that it
    /// crosses no pane at any speed.
    pub fn stop(&self, pattern: &Pattern, shares: [f32; 2], positions: &mut [Vec3A], before: &mut [Vec3A]) {
        if self.all.is_empty() {
            return;
        }
        let (columns, gap) = (pattern.sheet.columns, pattern.sheet.gap);
        let swept = bounds(positions.iter().chain(&*before).copied());
        for Near { collider, way: [earlier, later], around } in self.near(swept, gap, shares) {
            for point in (columns..positions.len()).filter(|&point| pattern.points[point].mobility > 0.0) {
                let (from, to) = (before[point], positions[point]);
                if !overlap(around, [from.min(to), from.max(to)]) {
                    continue;
                }
                let local = earlier.local(from);
                let (distance, way) = collider.distance(local);
                // Cloth that its wearer has dragged well inside goes on through.
                if distance > -gap {
                    let on_surface = local - way * distance;
                    let face = Ground { point: later.point(on_surface), normal: later.rotation * way };
                    let carried = face.point - earlier.point(on_surface);
                    face.hold(gap, carried, &mut positions[point], &mut before[point]);
                }
            }
        }
    }

    /// Lays cloth out from the seam, so that it starts on its wearer's side of everything.
    pub fn lay_out(&self, pattern: &Pattern, positions: &mut [Vec3A]) {
        let (columns, gap) = (pattern.sheet.columns, pattern.sheet.gap);
        for point in (columns..positions.len()).filter(|&point| pattern.points[point].mobility > 0.0) {
            let above = positions[point - columns];
            let thread = bounds([above, positions[point]].into_iter());
            for Near { collider, way: [_, frame], .. } in self.near(thread, gap, [1.0; 2]) {
                let (distance, way) = collider.distance(frame.local(above));
                let normal = frame.rotation * way;
                let height = distance + normal.dot(positions[point] - above);
                if distance > -gap {
                    positions[point] += normal * (gap / 2.0 - height).max(0.0);
                }
            }
        }
    }
}
