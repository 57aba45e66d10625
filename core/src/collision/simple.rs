//! Where capsules and boxes meet, in closed form. Parry takes ten times as long, and is left the cases that are rare.

use super::extent::Extent;
use super::shape::ThingShape;
use crate::binding::bounds::{Capsule, nearest_place};
use crate::math::{Rigid, axes_of, rotate};
use glam::Vec3A;
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::{Shape, TypedShape};

/// The cosine between a contact's normal and a box's face from which the capsule may come to lie along that face.
const ALONG_A_FACE: f32 = 0.9;
/// The share of its radius within which a capsule's axis is in another shape, where no direction is the nearest.
pub(super) const SUNK: f32 = 0.02;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Simple {
    Capsule(Capsule),
    /// With half its size.
    Box(Rigid, Vec3A),
    Other,
}

/// The points at which a shape is near another.
#[derive(Debug, Clone, Copy)]
pub(super) struct Meeting {
    /// Toward the first shape.
    pub normal: Vec3A,
    /// Each on the first shape, with its gap. The nearest comes first, and a gap of infinity is no point.
    pub points: [(Vec3A, f32); 2],
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Found {
    Apart,
    Near(Meeting),
    /// It takes parry to tell.
    Unknown,
}

impl Found {
    #[inline]
    pub fn shifted(self, by: Vec3A) -> Self {
        match self {
            Self::Near(it) => {
                Self::Near(Meeting { points: it.points.map(|(point, gap)| (point + by, gap)), ..it })
            }
            found => found,
        }
    }
}

impl Meeting {
    /// Of a capsule, from points on its axis and their distances from the other shape.
    pub fn of_axis(normal: Vec3A, radius: f32, nearest: (Vec3A, f32), other: Option<(Vec3A, f32)>) -> Self {
        let other = other.filter(|(point, _)| point.distance_squared(nearest.0) > (0.1 * radius).powi(2));
        let points = [nearest, other.unwrap_or((nearest.0, f32::INFINITY))];
        Self { normal, points: points.map(|(point, distance)| (point - normal * radius, distance - radius)) }
    }

    /// From the other shape's side.
    fn reversed(self) -> Self {
        Self {
            normal: -self.normal,
            points: self.points.map(|(point, gap)| (point - self.normal * gap, gap)),
        }
    }

    pub fn out_of(self, frame: &Rigid) -> Self {
        let placed = |(point, gap)| (Vec3A::from(frame.position) + rotate(frame.rotation, point), gap);
        Self { normal: rotate(frame.rotation, self.normal), points: self.points.map(placed) }
    }
}

impl Simple {
    #[inline(always)]
    pub fn of(shape: &dyn Shape, pose: &Pose) -> Self {
        let frame = Rigid::new(pose.translation, pose.rotation);
        match shape.as_typed_shape() {
            TypedShape::Capsule(it) => {
                let line = Capsule::line(it.segment.a.into(), it.segment.b.into());
                Self::Capsule(line.grown(it.radius).at(&frame))
            }
            TypedShape::Ball(it) => Self::Capsule(
                Capsule::line(pose.translation.into(), pose.translation.into()).grown(it.radius),
            ),
            TypedShape::Cuboid(it) => Self::Box(frame, it.half_extents.into()),
            _ => Self::Other,
        }
    }

    /// The same, with no call through a table for the common shapes.
    #[inline]
    pub fn of_thing(shape: &ThingShape, pose: &Pose) -> Self {
        match shape {
            ThingShape::Capsule(it) => Self::of(it, pose),
            ThingShape::Cuboid(it) => Self::of(it, pose),
            other => Self::of(&**other, pose),
        }
    }

    /// A capsule that holds it.
    #[inline]
    pub fn capsule(&self) -> Option<Capsule> {
        match *self {
            Self::Capsule(capsule) => Some(capsule),
            Self::Box(frame, half) => {
                let along = Vec3A::AXES[half.max_position()] * half;
                Some(Capsule::line(-along, along).grown((half - along).length()).at(&frame))
            }
            Self::Other => None,
        }
    }

    #[inline]
    pub fn extent(&self) -> Option<Extent> {
        match self {
            Self::Capsule(capsule) => Some(Extent::of_capsule(capsule)),
            Self::Box(frame, half) => {
                Some(Extent::around(frame.position.into(), axes_of(frame.rotation).abs() * *half))
            }
            Self::Other => None,
        }
    }

    #[inline]
    pub(super) fn meet(&self, other: &Self, margin: f32) -> Found {
        match (self, other) {
            (Self::Capsule(own), Self::Capsule(other)) => {
                let ((from, toward), radii) = (own.toward(other), own.radius + other.radius);
                if toward.length_squared() > (radii + margin).powi(2) {
                    return Found::Apart;
                }
                let (normal, distance) = (-toward).normalize_and_length();
                Found::Near(Meeting::of_axis(normal, own.radius, (from, distance - other.radius), None))
            }
            (Self::Capsule(own), Self::Box(frame, half)) => capsule_on_box(own, frame, *half, margin),
            (Self::Box(frame, half), Self::Capsule(other)) => {
                match capsule_on_box(other, frame, *half, margin) {
                    Found::Near(meeting) => Found::Near(meeting.reversed()),
                    found => found,
                }
            }
            (Self::Box(frame, half), Self::Box(other_frame, other_half)) => {
                let other = frame.seeing(other_frame);
                let (axes, apart) = (axes_of(other.rotation), Vec3A::from(other.position));
                let along_own = apart.abs() - *half - axes.abs() * *other_half;
                let along_other =
                    (axes.transpose() * apart).abs() - *other_half - axes.transpose().abs() * *half;
                if along_own.max(along_other).max_element() > margin { Found::Apart } else { Found::Unknown }
            }
            _ => Found::Unknown,
        }
    }
}

fn capsule_on_box(capsule: &Capsule, frame: &Rigid, half: Vec3A, margin: f32) -> Found {
    let inward = frame.rotation.conjugate();
    let (middle, along) =
        (rotate(inward, capsule.middle - Vec3A::from(frame.position)), rotate(inward, capsule.half));
    if (middle.abs() - along.abs() - half).max_element() > capsule.radius + margin {
        return Found::Apart;
    }
    let outside = |place: f32| {
        let point = middle + along * place;
        point - point.max(-half).min(half)
    };
    let place = nearest_place(middle, along, half);
    let (normal, distance) = outside(place).normalize_and_length();
    if distance > capsule.radius + margin {
        return Found::Apart;
    } else if distance < SUNK * capsule.radius {
        return Found::Unknown;
    }
    let (face, nearest) = (normal.abs().max_position(), middle + along * place);
    // The other end of what lies over that face.
    let other = (normal[face].abs() > ALONG_A_FACE).then(|| {
        let sides = Vec3A::select(Vec3A::AXES[face].cmpgt(Vec3A::ZERO), Vec3A::MAX, half);
        let along = Vec3A::select(along.cmpeq(Vec3A::ZERO), Vec3A::splat(f32::MIN_POSITIVE), along);
        let (low, high) = ((-sides - middle) / along, (sides - middle) / along);
        let (from, until) = (low.min(high).max_element().max(-1.0), low.max(high).min_element().min(1.0));
        let end = if place - from > until - place { from } else { until };
        (from < until).then(|| (middle + along * end, outside(end)[face] / normal[face]))
    });
    Found::Near(Meeting::of_axis(normal, capsule.radius, (nearest, distance), other.flatten()).out_of(frame))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use glam::{Quat, Vec3};
    use rapier3d::parry::shape::SharedShape;

    pub fn random_pose(random: &mut fastrand::Rng) -> Pose {
        let mut vector = |size: f32| (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5) * size;
        Pose::from_parts(vector(0.5), Quat::from_scaled_axis(vector(6.0)))
    }

    /// Holds a meeting to the distances of points along the capsule's axis. Returns whether they were near.
    pub fn check(found: Found, capsule: &Capsule, (shape, pose): (&dyn Shape, &Pose), margin: f32) -> bool {
        let distance = |point: Vec3A| shape.distance_to_point(pose, point.into(), true);
        let axis = (-500..=500).map(|step| distance(capsule.middle + capsule.half * (step as f32 / 500.0)));
        let gap = axis.fold(f32::MAX, f32::min) - capsule.radius;
        match found {
            Found::Apart => assert!(gap > margin - 1e-4, "{gap}"),
            _ if gap < -0.9 * capsule.radius => return false,
            Found::Unknown => panic!("a gap of {gap} was not measured"),
            Found::Near(Meeting { normal, points: [nearest, other] }) => {
                assert!((nearest.1 - gap).abs() < 1e-4 && other.1 > gap - 1e-4, "{found:?} for {gap}");
                assert!(distance(nearest.0 - normal * nearest.1) < 1e-4, "{found:?}");
                assert!((distance(nearest.0 + normal) - nearest.1 - 1.0).abs() < 1e-3, "{found:?}");
            }
        }
        matches!(found, Found::Near(_))
    }

    #[test]
    fn a_capsule_meets_a_capsule_or_a_box_where_they_are_nearest() {
        let (mut random, own) = (fastrand::Rng::with_seed(1), SharedShape::capsule_y(0.2, 0.05));
        for other in
            [SharedShape::capsule_x(0.1, 0.03), SharedShape::ball(0.1), SharedShape::cuboid(0.2, 0.03, 0.1)]
        {
            let is_near = |_: &usize| {
                let (placed, pose) = (Simple::of(&*own, &random_pose(&mut random)), random_pose(&mut random));
                let Simple::Capsule(capsule) = placed else { unreachable!() };
                check(placed.meet(&Simple::of(&*other, &pose), 0.1), &capsule, (&*other, &pose), 0.1)
            };
            assert!((0..300).filter(is_near).count() > 50);
        }
    }

    #[test]
    fn a_capsule_that_lies_across_a_box_rests_on_both_its_edges() {
        let capsule =
            Simple::of(&*SharedShape::capsule_x(0.5, 0.05), &Pose::from_translation(Vec3::Y * 0.15));
        let block = Simple::Box(Rigid::IDENTITY, Vec3A::splat(0.1));
        let Found::Near(Meeting { points: [a, b], .. }) = block.meet(&capsule, 0.01) else { panic!() };
        assert!((a.0.distance(b.0) - 0.2).abs() < 1e-5 && a.1.abs() + b.1.abs() < 1e-5, "{a:?} {b:?}");
    }
}
