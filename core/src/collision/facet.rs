//! Where a capsule or a box meets one triangle of a mesh, in closed form.

use super::simple::{Found, Meeting, SUNK, Simple};
use crate::binding::bounds::Capsule;
use crate::math::axes_of;
use glam::{Mat4, Vec3A, Vec4};
use rapier3d::parry::shape::Triangle;

/// The cosine from which a capsule lies along an edge, and rests on it with both its ends.
const ALONG_AN_EDGE: f32 = 0.98;

/// A triangle as four planes, one to a vector lane: those that stand on its edges and face outward, and then its own.
/// It is measured from the middle of the shape that meets it, and faces that.
struct Facet {
    corners: [Vec3A; 3],
    normal: Vec3A,
    planes: [Vec4; 3],
    /// Of that middle.
    heights: Vec4,
}

impl Simple {
    /// Both are in one frame. A box gives only its lowest corner, if that is over the triangle, and only if `is_rough`.
    #[inline]
    pub(super) fn meet_triangle(&self, triangle: &Triangle, margin: f32, is_rough: bool) -> Found {
        let middle = match self {
            Self::Capsule(capsule) => capsule.middle,
            Self::Box(frame, _) => frame.position.into(),
            Self::Other => return Found::Unknown,
        };
        let Some(facet) = Facet::new(triangle, middle) else { return Found::Unknown };
        let found = match self {
            Self::Capsule(capsule) => facet.meet_capsule(capsule, margin),
            Self::Box(frame, half) => {
                let axes = axes_of(frame.rotation);
                facet.meet_box(
                    [axes.x_axis * half.x, axes.y_axis * half.y, axes.z_axis * half.z],
                    margin,
                    is_rough,
                )
            }
            Self::Other => Found::Unknown,
        };
        match found {
            Found::Near(it) => {
                Found::Near(Meeting { points: it.points.map(|(at, gap)| (at + middle, gap)), ..it })
            }
            found => found,
        }
    }
}

impl Facet {
    #[inline]
    fn new(triangle: &Triangle, origin: Vec3A) -> Option<Self> {
        let corners @ [a, b, c] =
            [triangle.a, triangle.b, triangle.c].map(|corner| Vec3A::from(corner) - origin);
        let across = (b - a).cross(c - a);
        let normal = across * -across.dot(a).signum();
        let [first, second, third] = [b - a, c - b, a - c].map(|edge| edge.cross(across).extend(0.0));
        let [x, y, z] = lanes([first, second, third, normal.extend(0.0)]);
        let scale = (x * x + y * y + z * z).sqrt().recip();
        let (planes, on) = ([x * scale, y * scale, z * scale], lanes([a, b, c, a].map(|it| it.extend(0.0))));
        let heights = -(planes[0] * on[0] + planes[1] * on[1] + planes[2] * on[2]);
        heights.is_finite().then(|| Self { corners, normal: normal * scale.w, planes, heights })
    }

    /// How far a way leads along each plane's normal.
    #[inline]
    fn rises(&self, way: Vec3A) -> Vec4 {
        self.planes[0] * way.x + self.planes[1] * way.y + self.planes[2] * way.z
    }

    fn meet_capsule(&self, &Capsule { half, radius, .. }: &Capsule, margin: f32) -> Found {
        // From here on, the axis goes from its lower end at -1 to its upper end at 1.
        let half = half * self.normal.dot(half).signum();
        let rises = self.rises(half);
        if (self.heights - rises.abs()).cmpgt(Vec4::splat(radius + margin)).any() {
            return Found::Apart;
        }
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

    /// `halves` lead from the box's middle to three of its faces.
    fn meet_box(&self, halves: [Vec3A; 3], margin: f32, is_rough: bool) -> Found {
        let rises = halves.map(|half| self.rises(half));
        let lowest = self.heights - rises[0].abs() - rises[1].abs() - rises[2].abs();
        if lowest.cmpgt(Vec4::splat(margin)).any() {
            return Found::Apart;
        } else if !is_rough {
            return Found::Unknown;
        }
        let corner: Vec3A = halves.iter().zip(rises).map(|(half, rise)| *half * -rise.w.signum()).sum();
        match (self.heights + self.rises(corner)).truncate().max_element() <= 0.0 {
            true => Found::Near(Meeting::of_axis(self.normal, 0.0, (corner, lowest.w), None)),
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

    #[test]
    fn a_capsule_meets_a_triangle_where_they_are_nearest() {
        let mut random = fastrand::Rng::with_seed(2);
        for shape in [SharedShape::capsule_y(0.2, 0.05), SharedShape::ball(0.1)] {
            let is_near = |_: &usize| {
                let placed = Simple::of(&*shape, &random_pose(&mut random));
                let Simple::Capsule(capsule) = placed else { unreachable!() };
                check(
                    placed.meet_triangle(&triangle(), 0.05, false),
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
            match Simple::of(&*shape, &pose).meet_triangle(&triangle(), 0.05, true) {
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
