//! One body as it feels for contacts, and the points that it finds.

use super::reach::Reach;
use super::simple::Meeting;
use crate::binding::BoundBody;
use crate::math::{Rigid, rotate};
use glam::{Vec3, Vec3A};
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::Shape;

/// Of the way from a capsule's middle to its end: how much must be beyond a triangle for it to stick through.
const PIERCING: f32 = 0.1;

/// A place in one of a survey's lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Obstacle(usize),
    Neighbour(usize),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct ContactPoint {
    pub body: usize,
    pub source: Source,
    /// From the body's joint to the point on the body, along the world's axes.
    pub arm: Vec3A,
    /// Toward the body.
    pub normal: Vec3A,
    /// Metres. Below 0 they overlap.
    pub gap: f32,
}

/// One body, and how far around it to look.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub index: usize,
    pub frame: &'a Rigid,
    pub reach: Reach,
    /// Where the other shape may go.
    other_way: Vec3A,
    /// Metres: the most that the two may close.
    pub margin: f32,
    source: Source,
}

impl<'a> Probe<'a> {
    pub fn new((frames, index): (&'a [Rigid], usize), source: Source, own: Reach, other: Reach) -> Self {
        let (reach, margin) = (own.grown(other.around), own.furthest() + other.furthest());
        Self { index, frame: &frames[index], reach, other_way: other.way, margin, source }
    }

    /// Metres by which a gap with this normal may close.
    #[inline]
    pub fn closing(&self, normal: Vec3A) -> f32 {
        self.reach.against(normal) + self.other_way.dot(normal).max(0.0)
    }

    pub fn point(&self, arm: Vec3A, normal: Vec3, gap: f32) -> ContactPoint {
        ContactPoint { body: self.index, source: self.source, arm, normal: normal.into(), gap }
    }

    pub fn points(&self, meeting: &Meeting) -> impl Iterator<Item = ContactPoint> {
        let closing = self.closing(meeting.normal);
        let near = meeting.points.into_iter().filter(move |(_, gap)| *gap < closing);
        near.map(|(point, gap)| {
            self.point(point - Vec3A::from(self.frame.position), meeting.normal.into(), gap)
        })
    }

    /// The way back for a capsule that sticks through a triangle. The shortest way out may lead on through it, and
    /// the triangles around would then hold it there. A flat box's middle does not show which side it came from.
    pub fn pierced(
        &self,
        nearest: &ContactPoint,
        own: (&Pose, &dyn Shape),
        piece: (&Pose, &dyn Shape),
    ) -> Option<ContactPoint> {
        let triangle = (nearest.gap < 0.0).then(|| piece.1.as_triangle())??.transformed(piece.0);
        let (normal, center) = (triangle.normal()?, *own.0 * own.1.as_capsule()?.center());
        let normal = normal * normal.dot(center - triangle.a).signum();
        let deepest = own.1.as_support_map()?.support_point(own.0, -normal);
        let gap = normal.dot(deepest - triangle.a);
        // A touch is no piercing. One that leans over the triangle's edge is far less deep in it than behind its plane.
        let is_deep = gap < -PIERCING * normal.dot(center - deepest) && nearest.gap < 0.5 * gap;
        let is_through = is_deep && nearest.normal.dot(normal.into()) < -0.5;
        is_through.then(|| self.point((deepest - self.frame.position).into(), normal, gap))
    }

    pub fn meet_plane(&self, body: &BoundBody, point: Vec3, normal: Vec3, points: &mut Vec<ContactPoint>) {
        let (height, closing) = (normal.dot(self.frame.position - point), self.closing(normal.into()));
        if height > body.span + closing {
            return;
        }
        let inward = rotate(self.frame.rotation.conjugate(), normal.into());
        for &(corner, radius) in &body.corners {
            let gap = height + inward.dot(corner.into()) - radius;
            if gap < closing {
                let arm = rotate(self.frame.rotation, Vec3A::from(corner) - inward * radius);
                points.push(self.point(arm, normal, gap));
            }
        }
    }
}
