//! A cloth bound to its character: all that stays the same from step to step.

use crate::collider::Collider;
use crate::file::{Sheet, between};
use crate::host::{Host, Mount};
use glam::Vec3A;
use std::sync::Arc;
use tonus_core::Error;

/// The least and the greatest share of the cloth's gap that a seam keeps from a body.
pub(crate) const SEAM_GAPS: [f32; 2] = [0.25, 0.5];

/// Shares of their length that a thread across the cloth and a diagonal may have. A grid this coarse cannot make the
/// small wrinkles that real cloth gathers in, and would fold as paper does without this slack.
const WEFT: [f32; 2] = [0.8, 1.0];
const BIAS: [f32; 2] = [0.6, 1.06];
/// rad/s at which a fold straightens, at a stiffness of 0 and of 1, between points [`USUAL_SPACING`] apart.
const BEND_RATES: [f32; 2] = [16.0, 1200.0];
/// Metres at size 1.
const USUAL_SPACING: f32 = 0.06;
/// Metres at size 1. Points closer than this give no direction.
const LEAST_SPACING: f32 = 1e-4;

/// Keeps the distance between two points in a range.
#[derive(Debug)]
pub(crate) struct Link {
    pub ends: [usize; 2],
    pub lengths: [f32; 2],
    /// How much of a correction each end takes.
    pub shares: [f32; 2],
}

/// Resists the middle one of three points in a line leaving that line further than it does at rest.
#[derive(Debug)]
pub(crate) struct Fold {
    pub points: [usize; 3],
    pub height: f32,
    /// (rad/s)².
    pub rate_squared: f32,
}

#[derive(Debug)]
pub(crate) struct Point {
    /// In the mount's frame.
    pub rest: Vec3A,
    /// 0 if it is pinned, or else 1.
    pub mobility: f32,
    /// The length of cloth between it and the seam, which it is never further from.
    pub tether: f32,
    /// How far it may go from `rest`.
    pub leash: f32,
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub host: Arc<Host>,
    pub sheet: Sheet,
    pub mount: Mount,
    pub points: Vec<Point>,
    /// Along and across, from the seam down, so that one pass carries a pull all the way.
    pub threads: Vec<Link>,
    pub diagonals: Vec<Link>,
    pub folds: Vec<Fold>,
    pub triangles: Vec<[u32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    /// From the seam to the hem.
    pub length: f32,
    /// See [`clearances`].
    pub clearances: Vec<Vec<f32>>,
}

impl Pattern {
    pub fn new(host: Arc<Host>, sheet: Sheet, mount: Mount) -> Result<Self, Error> {
        let (columns, uvs): (usize, Vec<[f32; 2]>) = (sheet.columns, sheet.uvs().collect());
        let mut points: Vec<Point> = Vec::new();
        for (index, (&uv, freedom)) in uvs.iter().zip(sheet.freedoms()).enumerate() {
            let (rest, above) = (on_ribs(&sheet.ribs, uv), index.checked_sub(columns).map(|it| &points[it]));
            let tether = above.map_or(0.0, |above| above.tether + above.rest.distance(rest));
            // Twice the tether is as far as it could get anyway. The square leaves room to paint small movements.
            let leash = if freedom < 1.0 { 2.0 * tether * freedom * freedom } else { f32::INFINITY };
            points.push(Point { rest, mobility: f32::from(freedom > 0.0), tether, leash });
        }
        let link = |ends: [usize; 2], range: [f32; 2]| {
            let [first, second] = ends.map(|end| &points[end]);
            let (length, total) = (first.rest.distance(second.rest), first.mobility + second.mobility);
            let shares = [first.mobility / total, second.mobility / total];
            (total > 0.0).then_some(Link { ends, lengths: range.map(|share| share * length), shares })
        };
        let stiffenings: Vec<f32> = sheet.stiffenings().collect();
        let fold = |middle: usize, stride: usize| {
            let line = [middle - stride, middle, middle + stride];
            let [before, here, after] = line.map(|point| points[point].rest);
            let stiffness = sheet.stiffness + (1.0 - sheet.stiffness) * stiffenings[middle];
            let fineness = USUAL_SPACING * host.size / (before.distance(after) / 2.0);
            let rate =
                BEND_RATES[0] * libm::powf(BEND_RATES[1] / BEND_RATES[0], stiffness) * fineness * fineness;
            let height = here.distance(before.midpoint(after));
            Fold { points: line, height, rate_squared: (rate * rate / host.size).min(f32::MAX) }
        };
        let (mut threads, mut diagonals, mut folds, mut triangles) = (vec![], vec![], vec![], vec![]);
        for point in columns..points.len() {
            let (column, above) = (point % columns, point - columns);
            threads.extend(link([above, point], [1.0; 2]));
            if column > 0 {
                threads.extend(link([point - 1, point], WEFT));
                diagonals
                    .extend(link([above - 1, point], BIAS).into_iter().chain(link([above, point - 1], BIAS)));
                let [a, b, c, d] = [above - 1, above, point, point - 1].map(|corner| corner as u32);
                // Mirrored about the middle, so that the two halves are lit alike.
                let is_left = 2 * column < columns;
                triangles.extend(if is_left { [[a, b, d], [b, c, d]] } else { [[a, b, c], [a, c, d]] });
            }
            folds.extend((column > 0 && column + 1 < columns).then(|| fold(point, 1)));
            folds.extend((point + columns < points.len()).then(|| fold(point, columns)));
        }
        if threads.iter().any(|thread| thread.lengths[1] < LEAST_SPACING * host.size) {
            return Err(sheet.refusal("ribs", "some of its points coincide. Give it a width and a length"));
        }
        folds.retain(|fold| fold.points.iter().any(|&point| points[point].mobility > 0.0));
        let length = points.iter().map(|point| point.tether).fold(f32::MIN_POSITIVE, f32::max);
        let clearances = clearances(&host, &sheet, &mount, &points[..columns]);
        Ok(Self { host, sheet, mount, points, threads, diagonals, folds, triangles, uvs, length, clearances })
    }
}

/// A point of the rest shape. Rows are evenly spaced along each column, wherever the ribs are.
fn on_ribs(ribs: &[Vec<[f32; 3]>], [across, along]: [f32; 2]) -> Vec3A {
    let on_rib = |rib: &Vec<[f32; 3]>| {
        let (span, share) = between(rib.len() - 2, across);
        Vec3A::from(rib[span]).lerp(rib[span + 1].into(), share)
    };
    let line: Vec<Vec3A> = ribs.iter().map(on_rib).collect();
    let mut left = along * line.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
    for pair in line.windows(2) {
        let length = pair[0].distance(pair[1]);
        if left < length {
            return pair[0].lerp(pair[1], left / length);
        }
        left -= length;
    }
    line[line.len() - 1]
}

/// Per body, and then per point of the seam: how far apart they are kept. Within [`SEAM_GAPS`] it is as at rest, so a
/// seam stays where it was put. One that is on a pole, or was sewn deep inside a body, has none and never gives way.
fn clearances(host: &Host, sheet: &Sheet, mount: &Mount, seam: &[Point]) -> Vec<Vec<f32>> {
    let from_body = |(body, collider): &(Mount, Collider)| -> Vec<f32> {
        seam.iter().map(|point| collider.distance(point.rest + mount.rest - body.rest).0).collect()
    };
    let mut distances: Vec<Vec<f32>> = host.bodies.iter().map(from_body).collect();
    if sheet.pole.is_some() || distances.iter().flatten().any(|distance| *distance < -sheet.gap) {
        return Vec::new();
    }
    let [least, most] = SEAM_GAPS.map(|share| share * sheet.gap);
    distances.iter_mut().flatten().for_each(|distance| *distance = distance.clamp(least, most));
    distances
}
