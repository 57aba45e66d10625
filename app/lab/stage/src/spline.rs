//! Smooth curves through drawn points.

use glam::Vec2;

/// Bounds the work on points that [`Recipe::validate`](crate::Recipe::validate) has not seen.
const MOST_STEPS: f32 = 4096.0;

/// The curve that a river, road, fence, power line or escarpment takes through `points`, in steps of about a metre.
pub fn spline(points: &[[f32; 2]]) -> Vec<Vec2> {
    let mut points: Vec<Vec2> = points.iter().map(|&it| Vec2::from(it)).collect();
    points.dedup();
    let heading = |at: usize| {
        let [before, after] = [at.saturating_sub(1), (at + 1).min(points.len() - 1)].map(|it| points[it]);
        ((points[at] - before).normalize_or_zero() + (after - points[at]).normalize_or_zero())
            .normalize_or_zero()
    };
    let mut curve: Vec<Vec2> = points.first().copied().into_iter().collect();
    for (index, pair) in points.windows(2).enumerate() {
        // Handles that scale with each leg keep a short one between long ones from looping.
        let length = pair[0].distance(pair[1]);
        let handles = [pair[0] + heading(index) * length / 3.0, pair[1] - heading(index + 1) * length / 3.0];
        let steps = length.ceil().clamp(1.0, MOST_STEPS);
        curve.extend((1..=steps as u32).map(|step| {
            let (gone, left) = (step as f32 / steps, 1.0 - step as f32 / steps);
            (pair[0] * left + handles[0] * 3.0 * gone) * left * left
                + (handles[1] * 3.0 * left + pair[1] * gone) * gone * gone
        }));
    }
    curve
}

/// Places along the spline from end to end, evenly spread and at most `spacing` apart.
pub(crate) fn stations(points: &[[f32; 2]], spacing: f32) -> Vec<Vec2> {
    let curve = spline(points);
    let length: f32 = curve.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let count = (length / spacing).ceil().max(1.0);
    let mut stations: Vec<Vec2> = curve.first().copied().into_iter().collect();
    let mut gone = 0.0;
    for pair in curve.windows(2) {
        let step = pair[0].distance(pair[1]);
        while (stations.len() as f32) < count && stations.len() as f32 * length / count < gone + step {
            stations.push(pair[0].lerp(pair[1], (stations.len() as f32 * length / count - gone) / step));
        }
        gone += step;
    }
    stations.extend(curve.last());
    stations
}

/// How far from the first of `ends` to the second the point nearest `place` is, 0 to 1, and its distance.
pub(crate) fn nearest([from, to]: [Vec2; 2], place: Vec2) -> (f32, f32) {
    let along = to - from;
    let share = ((place - from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
    (share, place.distance(from + along * share))
}

/// Each value becomes the mean of those within `reach` of it; of fewer near the ends, which stay.
pub(crate) fn smoothed(values: &[f32], reach: usize) -> Vec<f32> {
    let mean = |at: usize| {
        let reach = reach.min(at).min(values.len() - 1 - at);
        values[at - reach..=at + reach].iter().sum::<f32>() / (2 * reach + 1) as f32
    };
    (0..values.len()).map(mean).collect()
}
