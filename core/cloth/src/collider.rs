//! The shapes that cloth is kept out of.

use crate::frame::Frame;
use glam::{Quat, Vec3, Vec3A};
use rapier3d::parry::transformation::try_convex_hull;
use serde::Deserialize;

/// A body's shape, as a tuning writes it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    Capsule { a: [f32; 3], b: [f32; 3], radius: f32 },
    Box { center: [f32; 3], rotation: [f32; 4], half: [f32; 3] },
    Hull { points: Vec<[f32; 3]> },
}

#[derive(Debug)]
enum Form {
    Capsule {
        from: Vec3A,
        along: Vec3A,
    },
    Box {
        frame: Frame,
        half: Vec3A,
    },
    /// Each face's outward normal, and its distance from the origin.
    Hull(Vec<(Vec3A, f32)>),
}

/// A convex shape in its body's frame.
#[derive(Debug)]
pub(crate) struct Collider {
    form: Form,
    /// The shape is the hull of these, grown by `radius`.
    corners: Vec<Vec3A>,
    radius: f32,
}

impl Collider {
    /// `None` for a hull with no volume.
    pub fn new(shape: &Shape) -> Option<Self> {
        Some(match *shape {
            Shape::Capsule { a, b, radius } => {
                let (from, to) = (Vec3A::from(a), Vec3A::from(b));
                Self { form: Form::Capsule { from, along: to - from }, corners: vec![from, to], radius }
            }
            Shape::Box { center, rotation, half } => {
                let frame =
                    Frame { position: center.into(), rotation: Quat::from_array(rotation).normalize() };
                let corner = |index: usize| {
                    let side = |axis: usize| if index >> axis & 1 == 1 { half[axis] } else { -half[axis] };
                    frame.point(std::array::from_fn(side).into())
                };
                let corners = (0..8).map(corner).collect();
                Self { form: Form::Box { frame, half: half.into() }, corners, radius: 0.0 }
            }
            Shape::Hull { ref points } => {
                let points: Vec<Vec3> = points.iter().copied().map(Vec3::from).collect();
                let (corners, faces) = try_convex_hull(&points).ok()?;
                let corners: Vec<Vec3A> = corners.into_iter().map(Vec3A::from).collect();
                let plane = |face: &[u32; 3]| {
                    let [a, b, c] = face.map(|corner| corners[corner as usize]);
                    let normal = (b - a).cross(c - a).try_normalize()?;
                    Some((normal, corners.iter().map(|corner| normal.dot(*corner)).fold(f32::MIN, f32::max)))
                };
                let planes: Vec<_> = faces.iter().filter_map(plane).collect();
                Self { form: Form::Hull(Some(planes).filter(|it| !it.is_empty())?), corners, radius: 0.0 }
            }
        })
    }

    /// The least and the greatest corner of a box around it.
    pub fn bounds(&self, frame: &Frame, gap: f32) -> [Vec3A; 2] {
        let [low, high] = bounds(self.corners.iter().map(|corner| frame.point(*corner)));
        [low - (self.radius + gap), high + (self.radius + gap)]
    }

    /// How far a point is outside, which is negative inside, and the way out.
    pub fn distance(&self, point: Vec3A) -> (f32, Vec3A) {
        match &self.form {
            Form::Capsule { from, along } => {
                let share = (point - *from).dot(*along) / along.length_squared().max(f32::MIN_POSITIVE);
                let out = point - *from - *along * share.clamp(0.0, 1.0);
                let length = out.length();
                (length - self.radius, if length > 0.0 { out / length } else { Vec3A::Y })
            }
            Form::Box { frame, half } => {
                let local = frame.local(point);
                let beyond = local.abs() - *half;
                let outside = beyond.max(Vec3A::ZERO);
                let (distance, way) = match outside.length() {
                    length if length > 0.0 => (length, outside / length),
                    _ => (beyond.max_element(), Vec3A::AXES[beyond.max_position()]),
                };
                (distance, frame.rotation * (way * local.signum()))
            }
            Form::Hull(planes) => planes.iter().fold((f32::MIN, Vec3A::Y), |best, &(normal, offset)| {
                let distance = normal.dot(point) - offset;
                if distance > best.0 { (distance, normal) } else { best }
            }),
        }
    }
}

/// The least and the greatest corner of a box around some points.
pub(crate) fn bounds(points: impl Iterator<Item = Vec3A>) -> [Vec3A; 2] {
    points.fold([Vec3A::MAX, Vec3A::MIN], |[low, high], point| [low.min(point), high.max(point)])
}
