//! A take's curve as inline SVG.

use tonus_lab::analyse::check::Curve;

/// The drawing's own units. It is stretched to its place on the page.
const SIZE: [f32; 2] = [400.0, 100.0];
/// Degrees: the least height of the distance from the keyframes, so that a close take looks flat.
const LEAST_DEGREES: f32 = 10.0;
/// The share of the height that the peak reaches.
const FILL: f32 = 0.92;

/// With the rule's limits as dashed lines, for a character of this size.
pub fn figure(curve: &Curve, seconds: f32, size: f32) -> String {
    let ([width, height], peak) = (SIZE, curve.values.iter().copied().fold(0.0, f32::max));
    let limits = curve.rule.map_or([f32::INFINITY; 2], |rule| rule.limits(size));
    let first_limit = limits.into_iter().find(|limit| limit.is_finite());
    let top = peak.max(first_limit.unwrap_or(LEAST_DEGREES)).max(f32::MIN_POSITIVE) / FILL;
    let y = |value: f32| height * (1.0 - value / top);
    // The highest of each column, so that a spike of one frame survives in a long take.
    let columns = curve.values.chunks(curve.values.len().div_ceil(width as usize).max(1));
    let gaps = columns.len().saturating_sub(1).max(1) as f32;
    let point = |(column, values): (usize, &[f32])| {
        format!("{:.1},{:.1}", width * column as f32 / gaps, y(values.iter().copied().fold(0.0, f32::max)))
    };
    let points = columns.enumerate().map(point).collect::<Vec<_>>().join(" ");
    let line = |(limit, class): (f32, &str)| {
        format!("<path class=\"limit {class}\" d=\"M0 {:.1}H{width}\"/>", y(limit))
    };
    let lines: String =
        limits.into_iter().zip(["warning", "error"]).filter(|(limit, _)| *limit <= top).map(line).collect();
    let (title, peak) = match curve.rule {
        Some(rule) => (rule.figure(), rule.quantity(peak)),
        None => ("worst body from its keyframes", format!("{peak:.1}°")),
    };
    format!(
        "<figure><figcaption><span>{title}</span><span>peak {peak}, over {seconds:.1} s</span></figcaption>\
         <svg role=\"img\" aria-label=\"{title}\" viewBox=\"0 0 {width} {height}\" preserveAspectRatio=\"none\">\
         <polygon points=\"0,{height} {points} {width},{height}\"/><polyline points=\"{points}\"/>{lines}</svg></figure>"
    )
}
