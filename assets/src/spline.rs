//! Smooth curves through keys, for outlines and for motion.
//!
//! They never overshoot and are level between equal keys, so a foot keyed twice in one place stays there.

use std::f32::consts::TAU;

/// What a curve does at its first and last key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ends {
    /// Starts and stops at rest.
    Eased,
    /// Runs straight out.
    Free,
    /// Repeats with a period of 1; the first key is not repeated at the end.
    Cyclic,
}

/// The curve through `keys`, which are in order and not empty.
pub(crate) fn sample<const N: usize>(at: f32, keys: &[(f32, [f32; N])], ends: Ends) -> [f32; N] {
    let count = keys.len() as isize;
    let (first, last) = (keys[0].0, keys[keys.len() - 1].0);
    let at = if ends == Ends::Cyclic { first + (at - first).rem_euclid(1.0) } else { at.clamp(first, last) };
    let key = |index: isize| match ends {
        Ends::Cyclic => {
            let (place, value) = keys[index.rem_euclid(count) as usize];
            (place + index.div_euclid(count) as f32, value)
        }
        Ends::Eased | Ends::Free => keys[index.clamp(0, count - 1) as usize],
    };
    let index = keys.partition_point(|key| key.0 <= at) as isize - 1;
    let [before, from, to, after] = [-1, 0, 1, 2].map(|step| key(index + step));
    let span = to.0 - from.0;
    if span <= 0.0 {
        return from.1;
    }
    std::array::from_fn(|axis| {
        let slope = (to.1[axis] - from.1[axis]) / span;
        let tangent = |a: (f32, [f32; N]), b: (f32, [f32; N])| match b.0 - a.0 {
            gap if gap > 0.0 => monotone_tangent(slope, span, (b.1[axis] - a.1[axis]) / gap, gap),
            _ if ends == Ends::Free => slope,
            _ => 0.0,
        };
        let (leaving, arriving) = (tangent(before, from) * span, tangent(to, after) * span);
        hermite((at - from.0) / span, [from.1[axis], leaving], [to.1[axis], arriving])
    })
}

/// The slope of the parabola through three keys, limited so that neither span overshoots.
fn monotone_tangent(slope: f32, span: f32, other_slope: f32, other_span: f32) -> f32 {
    if slope * other_slope <= 0.0 {
        return 0.0;
    }
    let limit = 2.5 * slope.abs().min(other_slope.abs());
    ((slope * other_span + other_slope * span) / (span + other_span)).clamp(-limit, limit)
}

/// The cubic between two ends, each a value and its slope, for `t` from 0 to 1.
pub(crate) fn hermite(t: f32, [from, leaving]: [f32; 2], [to, arriving]: [f32; 2]) -> f32 {
    from + (to - from) * t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(crate) fn ease(at: f32, from: f32, to: f32) -> f32 {
    hermite(((at - from) / (to - from)).clamp(0.0, 1.0), [0.0; 2], [1.0, 0.0])
}

/// Numbers keyed over one turn of a loop.
pub(crate) fn cycle<const N: usize>(phase: f32, keys: &[(f32, [f32; N])]) -> [f32; N] {
    sample(phase, keys, Ends::Cyclic)
}

/// The same for one number.
pub(crate) fn cycle_one<const KEYS: usize>(phase: f32, keys: [(f32, f32); KEYS]) -> f32 {
    cycle(phase, &keys.map(|(place, value)| (place, [value])))[0]
}

/// A cosine of period 1 that is highest at the phase `peak`.
pub(crate) fn wave(phase: f32, peak: f32) -> f32 {
    libm::cosf(TAU * (phase - peak))
}
