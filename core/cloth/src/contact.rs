//! Keeps cloth out of bodies and the ground. Neither feels it.

use crate::collider::{Collider, bounds};
use crate::frame::Frame;
use crate::pattern::{Pattern, SEAM_GAPS};
use crate::validate::POINTS;
use glam::Vec3A;

const GROUND_FRICTION: f32 = 0.6;
/// Gaps from the seam, over which the cloth's distance from the bodies grows from the seam's to the whole gap.
const EASING: f32 = 4.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ground {
    pub point: Vec3A,
    /// Of unit length.
    pub normal: Vec3A,
}

impl Ground {
    /// `before` is where the points were at the substep's start.
    pub fn hold_up(&self, pattern: &Pattern, positions: &mut [Vec3A], before: &mut [Vec3A]) {
        for ((position, before), point) in positions.iter_mut().zip(before).zip(&pattern.points) {
            if point.mobility > 0.0 {
                self.hold(pattern.sheet.gap, Vec3A::ZERO, position, before);
            }
        }
    }

    /// Keeps one point half of `gap` above it. It has itself moved by `carried` in the substep.
    pub fn hold(&self, gap: f32, carried: Vec3A, position: &mut Vec3A, before: &mut Vec3A) {
        let depth_of = |at: Vec3A| gap / 2.0 - (at - self.point).dot(self.normal);
        let depth = depth_of(*position);
        if depth > 0.0 {
            // Ground that has risen, as at a stair, lifts the cloth and does not throw it.
            let risen = depth_of(*before + carried).max(0.0);
            *before += self.normal * risen;
            let slide = (*position - *before - carried).reject_from_normalized(self.normal);
            let grip = GROUND_FRICTION * (depth - risen).max(0.0);
            *position += self.normal * depth - slide.clamp_length_max(grip);
        }
    }
}

pub(crate) fn overlap([low, high]: [Vec3A; 2], [other_low, other_high]: [Vec3A; 2]) -> bool {
    (low.cmple(other_high) & other_low.cmple(high)).all()
}

/// Pushes the cloth `gap` out of each body, given a frame for each. Points may be vectors or arrays.
pub(crate) fn push_out<Point: Copy + From<Vec3A> + Into<Vec3A>>(
    pattern: &Pattern,
    frames: impl Iterator<Item = Frame>,
    gap: f32,
    points: &mut [Point],
) {
    let (columns, rows) = (pattern.sheet.columns, pattern.sheet.rows);
    // Per row: a box around it and the row above.
    let mut strips = [[Vec3A::ZERO; 2]; *POINTS.end()];
    for (above, strip) in strips[1..rows].iter_mut().enumerate() {
        *strip = bounds(points[above * columns..][..2 * columns].iter().map(|&point| point.into()));
    }
    for ((_, collider), frame) in pattern.host.bodies.iter().zip(frames) {
        let body = Body { collider, frame, gap, around: collider.bounds(&frame, gap) };
        for row in (1..rows).filter(|&row| overlap(body.around, strips[row])) {
            body.push_row(pattern, row, points);
        }
    }
}

struct Body<'a> {
    collider: &'a Collider,
    frame: Frame,
    gap: f32,
    around: [Vec3A; 2],
}

impl Body<'_> {
    fn distance(&self, at: Vec3A) -> (f32, Vec3A) {
        let (distance, way) = self.collider.distance(self.frame.local(at));
        (distance, self.frame.rotation * way)
    }

    /// Each point, and then each cell above, between whose corners a wrist or a heel could pass.
    fn push_row<Point: Copy + From<Vec3A> + Into<Vec3A>>(
        &self,
        pattern: &Pattern,
        row: usize,
        points: &mut [Point],
    ) {
        let columns = pattern.sheet.columns;
        let shift = |points: &mut [Point], point: usize, by: Vec3A| {
            let at: Vec3A = points[point].into();
            points[point] = Point::from(at + by * pattern.points[point].mobility);
        };
        let gap_in = |row: usize| {
            let eased = pattern.points[row * columns + columns / 2].tether / (EASING * pattern.sheet.gap);
            self.gap * (SEAM_GAPS[1] + (1.0 - SEAM_GAPS[1]) * eased.min(1.0))
        };
        let (gap, gap_above) = (gap_in(row), gap_in(row - 1));
        for point in row * columns..(row + 1) * columns {
            let at: Vec3A = points[point].into();
            if overlap(self.around, [at; 2]) {
                let (distance, way) = self.distance(at);
                shift(points, point, way * (gap - distance).max(0.0));
            }
        }
        for point in row * columns + 1..(row + 1) * columns {
            let cell = [point - columns - 1, point - columns, point - 1, point];
            let corners: [Vec3A; 4] = cell.map(|corner| points[corner].into());
            if overlap(self.around, bounds(corners.into_iter()))
                && let Some((weights, push)) = cell_push(corners, gap_above, |at| self.distance(at))
            {
                cell.into_iter()
                    .zip(weights)
                    .for_each(|(corner, weight)| shift(points, corner, push * weight));
            }
        }
    }
}

/// What takes a cell's place nearest to a shape `gap` from it, and each corner's share of that.
fn cell_push(
    corners: [Vec3A; 4],
    gap: f32,
    distance: impl Fn(Vec3A) -> (f32, Vec3A),
) -> Option<([f32; 4], Vec3A)> {
    let [a, b, c, d] = corners;
    let (from_middle, way) = distance((a + b + c + d) / 4.0);
    let sides = [(b + d - a - c) / 2.0, (c + d - a - b) / 2.0];
    let beyond = (from_middle - gap).max(0.0);
    if 4.0 * beyond * beyond > sides[0].length_squared() + sides[1].length_squared() {
        return None;
    }
    // The place over the shape's point that is nearest to another place.
    let nearer = |[u, v]: [f32; 2], (apart, way): (f32, Vec3A)| {
        let along = |from: f32, side: Vec3A| {
            (from - apart.max(0.0) * way.dot(side) / side.length_squared().max(f32::MIN_POSITIVE))
                .clamp(0.0, 1.0)
        };
        let (u, v) = (along(u, sides[0]), along(v, sides[1]));
        let weights = [(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v];
        (
            [u, v],
            weights,
            distance(corners.iter().zip(weights).map(|(corner, weight)| *corner * weight).sum()),
        )
    };
    let (place, mut weights, mut found) = nearer([0.5; 2], (from_middle, way));
    // A limb that slants across an edge is nearest further along that.
    if found.0 >= gap && place.iter().any(|it| [0.0, 1.0].contains(it)) {
        (_, weights, found) = nearer(place, found);
    }
    let (distance, way) = found;
    let spread: f32 = weights.iter().map(|weight| weight * weight).sum();
    (distance < gap).then(|| (weights, way * ((gap - distance) / spread)))
}
