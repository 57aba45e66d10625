//! Where a capsule or a box meets one triangle of a mesh, in closed form.

use super::extent::Extent;
use super::reach::Reach;
use super::simple::{Found, Meeting, SUNK, Simple};
use crate::binding::bounds::Capsule;
use crate::math::axes_of;
use glam::{Mat3A, Mat4, Vec3A, Vec4};
use rapier3d::parry::shape::Triangle;

/// The cosine from which a capsule lies along an edge, and rests on it with both its ends.
const ALONG_AN_EDGE: f32 = 0.98;
/// Metres beside a triangle that count as in it, so that no ray slips between two.
const ON_AN_EDGE: f32 = 1e-5;

/// A triangle as four planes, one to a vector lane: those that stand on its edges and face outward, and then its own.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Facet {
    pub corners: [Vec3A; 3],
    pub normal: Vec3A,
    planes: [Vec4; 3],
    /// Of the origin.
    heights: Vec4,
}

impl Facet {
    /// `None` if it has no area.
    #[inline]
    pub fn new(corners @ [a, b, c]: [Vec3A; 3]) -> Option<Self> {
        let across = (b - a).cross(c - a);
        let [first, second, third] = [b - a, c - b, a - c].map(|edge| edge.cross(across).extend(0.0));
        let [x, y, z] = lanes([first, second, third, across.extend(0.0)]);
        let scale = (x * x + y * y + z * z).sqrt().recip();
        let (planes, on) = ([x * scale, y * scale, z * scale], lanes([a, b, c, a].map(|it| it.extend(0.0))));
        let heights = -(planes[0] * on[0] + planes[1] * on[1] + planes[2] * on[2]);
        heights.is_finite().then(|| Self { corners, normal: across * scale.w, planes, heights })
    }

    #[inline]
    pub fn extent(&self) -> Extent {
        let [a, b, c] = self.corners;
        Extent { low: a.min(b).min(c), high: a.max(b).max(c) }
    }

    pub fn triangle(&self) -> Triangle {
        Triangle::new(self.corners[0].into(), self.corners[1].into(), self.corners[2].into())
    }

    /// The share of a way at which it passes through.
    #[inline]
    pub fn passed_at(&self, from: Vec3A, way: Vec3A) -> Option<f32> {
        let (heights, rises) = (self.heights + self.rises(from), self.rises(way));
        let share = -heights.w / rises.w;
        ((0.0..=1.0).contains(&share) && (heights + rises * share).truncate().max_element() <= ON_AN_EDGE)
            .then_some(share)
    }

    /// A box gives only its lowest corner, if that is over the triangle, and only if `is_rough`.
    #[inline]
    pub(super) fn meet(&self, shape: &Simple, reach: Reach, is_rough: bool) -> Found {
        let (middle, halves, radius) = match shape {
            Simple::Capsule(capsule) => (capsule.middle, self.rises(capsule.half).abs(), capsule.radius),
            Simple::Box(frame, half) => {
                let axes = axes_of(frame.rotation);
                let rise = |axis: Vec3A, half: f32| self.rises(axis).abs() * half;
                (
                    frame.position.into(),
                    rise(axes.x_axis, half.x) + rise(axes.y_axis, half.y) + rise(axes.z_axis, half.z),
                    0.0,
                )
            }
            Simple::Other => return Found::Unknown,
        };
        // It is solid from both sides, and from here on faces the shape.
        let heights = self.heights + self.rises(middle);
        let side = Vec4::new(1.0, 1.0, 1.0, 1.0_f32.copysign(heights.w));
        let nearing = (self.rises(reach.way) * side).min(Vec4::ZERO);
        if (heights * side - halves + nearing).cmpgt(Vec4::splat(radius + reach.around)).any() {
            return Found::Apart;
        }
        let margin = reach.furthest();
        let seen = Self {
            corners: self.corners.map(|corner| corner - middle),
            normal: self.normal * side.w,
            planes: self.planes.map(|plane| plane * side),
            heights: heights * side,
        };
        match shape {
            Simple::Capsule(capsule) => seen.meet_capsule(capsule, margin),
            Simple::Box(frame, half) => seen.meet_box(axes_of(frame.rotation), *half, margin, is_rough),
            Simple::Other => Found::Unknown,
        }
        .shifted(middle)
    }

    /// How far a way leads along each plane's normal.
    #[inline]
    fn rises(&self, way: Vec3A) -> Vec4 {
        self.planes[0] * way.x + self.planes[1] * way.y + self.planes[2] * way.z
    }

    /// This and the next are for a shape whose middle is at the origin.
    fn meet_capsule(&self, &Capsule { half, radius, .. }: &Capsule, margin: f32) -> Found {
        // From here on, the axis goes from its lower end at -1 to its upper end at 1.
        let half = half * self.normal.dot(half).signum();
        let rises = self.rises(half);

        let (passes, [low, high]) =
            (-self.heights / rises, [-rises, rises].map(|it| (self.heights + it).cmpgt(Vec4::ZERO)));
        let from = Vec4::select(low, passes, Vec4::NEG_ONE).truncate().max_element();
        let until = Vec4::select(high, passes, Vec4::ONE).truncate().min_element();
        let is_over = (low & high).bitmask() & 7 == 0 && from <= until;
        let at = |place: f32| (half * place, self.heights.w + rises.w * place);
        if is_over && (from == -1.0 || at(from).1 <= 0.0) && at(until).1 >= 0.0 {
            return Found::Near(Meeting::of_axis(self.normal, radius, at(from), Some(at(until))));
        }
        let (axis, beyond) = (Capsule::line(-half, half), (low | high).bitmask());
        let (mut edge, mut point, mut toward) = (axis, Vec3A::ZERO, Vec3A::MAX);
        for side in (0..3).filter(|side| beyond >> side & 1 == 1) {
            let line = Capsule::line(self.corners[side], self.corners[(side + 1) % 3]);
            let way = axis.toward(&line);
            if way.1.length_squared() < toward.length_squared() {
                (edge, (point, toward)) = (line, way);
            }
        }
        let distance = toward.length();
        if distance > radius + margin {
            return Found::Apart;
        } else if distance < SUNK * radius {
            return Found::Unknown;
        }
        let (normal, along) = (toward / -distance, edge.half.dot(half));
        let furthest = |[a, b]: [(Vec3A, f32); 2]| {
            if a.0.distance_squared(point) > b.0.distance_squared(point) { a } else { b }
        };
        let other = if is_over {
            // Measured along the normal to the triangle itself, by which a seam is later told from a true edge.
            let ((end, height), cosine) = (furthest([from, until].map(at)), normal.dot(self.normal));
            (cosine > 0.0 && height > 0.0).then(|| (end, height / cosine))
        } else if along * along > ALONG_AN_EDGE.powi(2) * edge.half.length_squared() * half.length_squared() {
            let beside = |end: Vec3A| half * ((edge.middle + end).dot(edge.half) / along).clamp(-1.0, 1.0);
            let onto = |end: Vec3A| {
                edge.middle
                    + edge.half
                        * ((end - edge.middle).dot(edge.half) / edge.half.length_squared()).clamp(-1.0, 1.0)
            };
            Some(furthest([-edge.half, edge.half].map(beside).map(|end| {
                let distance = (end - onto(end)).dot(normal);
                (onto(end) + normal * distance, distance)
            })))
        } else {
            None
        };
        Found::Near(Meeting::of_axis(normal, radius, (point, distance), other))
    }

    fn meet_box(&self, axes: Mat3A, half: Vec3A, margin: f32, is_rough: bool) -> Found {
        let inward = axes.transpose();
        let [a, b, c] = self.corners.map(|corner| inward * corner);
        if (a.min(b).min(c).max(-a.max(b).max(c)) - half).max_element() > margin {
            return Found::Apart;
        }
        let corner = axes * half.copysign(inward * -self.normal);
        let heights = self.heights + self.rises(corner);
        match is_rough && heights.truncate().max_element() <= 0.0 {
            true => Found::Near(Meeting::of_axis(self.normal, 0.0, (corner, heights.w), None)),
            false => Found::Unknown,
        }
    }
}

/// The X, Y and Z of four vectors.
#[inline]
fn lanes([a, b, c, d]: [Vec4; 4]) -> [Vec4; 3] {
    let Mat4 { x_axis, y_axis, z_axis, .. } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis]
}

#[cfg(test)]
mod tests {
    use super::super::simple::tests::{check, random_pose};
    use super::*;
    use glam::Vec3;
    use rapier3d::parry::math::Pose;
    use rapier3d::parry::query;
    use rapier3d::parry::shape::SharedShape;

    fn triangle() -> Triangle {
        Triangle::new(Vec3::new(-0.3, 0.0, -0.1), Vec3::new(0.3, 0.05, -0.1), Vec3::new(0.1, 0.0, 0.3))
    }

    fn facet() -> Facet {
        Facet::new(triangle().vertices().map(Vec3A::from)).unwrap()
    }

    #[test]
    fn a_capsule_meets_a_triangle_where_they_are_nearest() {
        let mut random = fastrand::Rng::with_seed(2);
        for shape in [SharedShape::capsule_y(0.2, 0.05), SharedShape::ball(0.1)] {
            let is_near = |_: &usize| {
                let placed = Simple::of(&*shape, &random_pose(&mut random));
                let Simple::Capsule(capsule) = placed else { unreachable!() };
                check(
                    facet().meet(&placed, Reach::any_way(0.05), false),
                    &capsule,
                    (&triangle(), &Pose::IDENTITY),
                    0.05,
                )
            };
            assert!((0..1000).filter(is_near).count() > 200);
        }
    }

    #[test]
    fn a_box_is_apart_from_a_triangle_only_if_it_truly_is() {
        let (mut random, shape, mut counts) =
            (fastrand::Rng::with_seed(3), SharedShape::cuboid(0.1, 0.03, 0.05), [0; 2]);
        for pose in (0..1000).map(|_| random_pose(&mut random)) {
            let gap = query::distance(&pose, &*shape, &Pose::IDENTITY, &triangle()).unwrap().distance;
            match facet().meet(&Simple::of(&*shape, &pose), Reach::any_way(0.05), true) {
                Found::Apart => {
                    assert!(gap > 0.049, "{gap}");
                    counts[0] += 1;
                }
                Found::Near(it) if it.points[0].1 > 0.0 => {
                    assert!((it.points[0].1 - gap).abs() < 1e-3, "{it:?} for {gap}");
                    counts[1] += 1;
                }
                _ => {}
            }
        }
        assert!(counts[0] > 200 && counts[1] > 30, "{counts:?}");
    }
}
