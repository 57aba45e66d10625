//! Where a box meets a triangle or another box: the axis that parts them best, and their faces' overlap as seen along it.

use super::simple::{Found, Meeting};
use crate::math::{Rigid, axes_of};
use arrayvec::ArrayVec;
use glam::{Mat3A, Vec3A, Vec3Swizzles};

/// The squared sine under which two edges are parallel, and give no axis.
const PARALLEL: f32 = 1e-6;

/// A quadrilateral that four sides have cut has eight corners at most.
type Polygon = ArrayVec<Vec3A, 8>;

/// A triangle or a box, in the frame of the box that meets it.
#[derive(Debug, Clone, Copy)]
pub(super) enum Against {
    Triangle([Vec3A; 3]),
    Box { middle: Vec3A, axes: Mat3A, half: Vec3A },
}

/// An axis toward the box, and the gap along it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Parting {
    pub normal: Vec3A,
    pub gap: f32,
}

impl Parting {
    /// Takes the best of three axes if that is better. The other shape spans from `low` to `high` along them, and the box
    /// `reach` to either side.
    #[inline]
    fn consider(
        &mut self,
        [low, high]: [Vec3A; 2],
        reach: Vec3A,
        scale: Vec3A,
        axis: impl FnOnce(usize) -> Vec3A,
    ) {
        let gaps = Vec3A::select(scale.cmpgt(Vec3A::ZERO), (low.max(-high) - reach) * scale, Vec3A::MIN);
        if gaps.max_element() > self.gap {
            let best = gaps.max_position();
            *self =
                Self { normal: axis(best) * -scale[best].copysign(low[best] + high[best]), gap: gaps[best] };
        }
    }

    /// The axes across both a unit `edge` and the box's own. `span` is along each of the box's axes × that edge.
    #[inline]
    fn consider_edge(&mut self, edge: Vec3A, span: [Vec3A; 2], half: Vec3A) {
        let (across, squares) = (edge.abs(), edge * edge);
        let (reach, sines) =
            (half.yzx() * across.zxy() + half.zxy() * across.yzx(), squares.yzx() + squares.zxy());
        let scale = Vec3A::select(sines.cmpgt(Vec3A::splat(PARALLEL)), sines.sqrt().recip(), Vec3A::ZERO);
        self.consider(span, reach, scale, |axis| Vec3A::AXES[axis].cross(edge));
    }
}

impl Against {
    pub fn triangle(frame: &Rigid, corners: [Vec3A; 3]) -> Self {
        let inward = axes_of(frame.rotation.conjugate());
        Self::Triangle(corners.map(|corner| inward * (corner - Vec3A::from(frame.position))))
    }

    pub fn other_box(frame: &Rigid, other: &Rigid, half: Vec3A) -> Self {
        let other = frame.seeing(other);
        Self::Box { middle: other.position.into(), axes: axes_of(other.rotation), half }
    }

    /// From a box of this `half` size.
    pub fn parting(&self, half: Vec3A) -> Parting {
        let mut best = Parting { normal: Vec3A::Y, gap: f32::MIN };
        let around = |middle: Vec3A, reach: Vec3A| [middle - reach, middle + reach];
        match *self {
            Self::Triangle([a, b, c]) => {
                let normal = (b - a).cross(c - a).normalize_or(Vec3A::Y);
                let height = normal.dot(a);
                best =
                    Parting { normal: normal * -height.signum(), gap: height.abs() - normal.abs().dot(half) };
                best.consider([a.min(b).min(c), a.max(b).max(c)], half, Vec3A::ONE, |axis| Vec3A::AXES[axis]);
                for [from, to, opposite] in [[a, b, c], [b, c, a], [c, a, b]] {
                    let edge = (to - from).normalize_or_zero();
                    let (on, off) = (edge.cross(from), edge.cross(opposite));
                    best.consider_edge(edge, [on.min(off), on.max(off)], half);
                }
            }
            Self::Box { middle, axes, half: own } => {
                best.consider(around(middle, axes.abs() * own), half, Vec3A::ONE, |axis| Vec3A::AXES[axis]);
                let inward = axes.transpose();
                best.consider(around(inward * middle, own), inward.abs() * half, Vec3A::ONE, |axis| {
                    axes.col(axis)
                });
                for [edge, second, third] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
                    let reach = axes.col(third).abs() * own[second] + axes.col(second).abs() * own[third];
                    best.consider_edge(axes.col(edge), around(axes.col(edge).cross(middle), reach), half);
                }
            }
        }
        best
    }

    /// The nearest of its [`points`](Self::points), for a box at `frame`.
    pub fn nearest(&self, frame: &Rigid, half: Vec3A) -> Found {
        let normal = self.parting(half).normal;
        let nearest = self.points(half, normal).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map_or(Found::Apart, |nearest| {
            Found::Near(Meeting::of_axis(normal, 0.0, nearest, None).out_of(frame))
        })
    }

    /// Its face that is turned most along a unit vector.
    fn face(&self, way: Vec3A) -> Polygon {
        match *self {
            Self::Triangle(corners) => corners.into_iter().collect(),
            Self::Box { middle, axes, half } => {
                let own = axes.transpose() * way;
                let side = |after: usize| (own.abs().max_position() + after) % 3;
                let [out, u, v] = [0, 1, 2].map(|after| axes.col(side(after)) * half[side(after)]);
                let middle = middle + out * own[side(0)].signum();
                [u + v, v - u, -u - v, u - v].into_iter().map(|corner| middle + corner).collect()
            }
        }
    }

    /// The points on the box at which it may come to bear along a [`Parting`]'s normal, each with its gap.
    pub fn points(&self, half: Vec3A, normal: Vec3A) -> impl Iterator<Item = (Vec3A, f32)> {
        let axis = normal.abs().max_position();
        let (height, own) = (-half[axis].copysign(normal[axis]), Vec3A::AXES[axis].cmpgt(Vec3A::ZERO));
        // Each corner is carried onto the box's face, and holds its gap in place of that face's height.
        let mut polygon = self.face(normal);
        for corner in &mut polygon {
            let gap = (height - corner[axis]) / normal[axis];
            *corner = Vec3A::select(own, Vec3A::splat(gap), *corner + normal * gap);
        }
        for across in [(axis + 1) % 3, (axis + 2) % 3] {
            cut(&mut polygon, |corner| corner[across] - half[across]);
            cut(&mut polygon, |corner| -corner[across] - half[across]);
        }
        polygon
            .into_iter()
            .map(move |corner| (Vec3A::select(own, Vec3A::splat(height), corner), corner[axis]))
    }
}

/// Keeps the part of a convex polygon that is not `beyond` a side.
#[inline]
fn cut(polygon: &mut Polygon, beyond: impl Fn(&Vec3A) -> f32) {
    let Some(mut last) = polygon.last().map(|corner| (*corner, beyond(corner))) else { return };
    for corner in polygon.take() {
        let out = beyond(&corner);
        // Rounding can give a sliver more corners than it should have, and those are dropped.
        if (out > 0.0) != (last.1 > 0.0) {
            polygon.try_push(last.0.lerp(corner, last.1 / (last.1 - out))).ok();
        }
        if out <= 0.0 {
            polygon.try_push(corner).ok();
        }
        last = (corner, out);
    }
}

#[cfg(test)]
mod tests {
    use super::super::simple::tests::random_pose;
    use super::*;
    use rapier3d::parry::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
    use rapier3d::parry::shape::SharedShape;

    #[test]
    fn a_box_meets_a_triangle_or_a_box_where_parry_has_it() {
        let (mut random, half) = (fastrand::Rng::with_seed(1), Vec3A::new(0.15, 0.04, 0.07));
        let (own, mut touching) = (SharedShape::cuboid(half.x, half.y, half.z), 0);
        for turn in 0..2000 {
            let (pose, corners) =
                (random_pose(&mut random), [0; 3].map(|_| random_pose(&mut random).translation));
            let frame = Rigid::new(pose.translation, pose.rotation);
            let (against, other) = match turn % 2 {
                0 => (
                    Against::triangle(&frame, corners.map(Vec3A::from)),
                    SharedShape::triangle(corners[0], corners[1], corners[2]),
                ),
                _ => (
                    Against::other_box(&frame, &Rigid::IDENTITY, Vec3A::new(0.1, 0.2, 0.05)),
                    SharedShape::cuboid(0.1, 0.2, 0.05),
                ),
            };
            let mut manifold = ContactManifold::<(), ()>::new();
            DefaultQueryDispatcher
                .contact_manifold_convex_convex(
                    &pose.inverse(),
                    &*own,
                    &*other,
                    None,
                    None,
                    0.02,
                    &mut manifold,
                )
                .unwrap();
            let Parting { normal, gap } = against.parting(half);
            let Some(deepest) = manifold.find_deepest_contact().filter(|it| it.dist < 0.0) else {
                assert!(gap > -1e-4, "{turn}: {gap}");
                continue;
            };
            let points: Vec<_> = against.points(half, normal).collect();
            let least = points.iter().map(|(_, gap)| *gap).fold(f32::MAX, f32::min);
            assert!(
                (least - deepest.dist).abs() < 1e-4,
                "{turn}: {points:?} along {normal} against {manifold:?}"
            );
            for (point, gap) in points {
                let on_other = frame.point((point - normal * gap).into());
                assert!((point.abs() - half).max_element().abs() < 1e-5, "{turn}: {point}");
                assert!(other.distance_to_local_point(on_other, false).abs() < 1e-4, "{turn}: {point}");
            }
            touching += 1;
        }
        assert!(touching > 300, "{touching}");
    }
}
