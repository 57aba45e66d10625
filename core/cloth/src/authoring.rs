//! What the Tonus editor needs beyond a game's API. It changes with the editor and promises nothing.

pub use crate::file::{EXTENSION, Map, Sheet, VERSION, read};
pub use crate::validate::{DRAGS, GAPS, POINTS, WEIGHTS};

use crate::Cloth;
use crate::file::Extension;
use glam::Vec3A;
use serde::Serialize;
use serde_json::Value;
use tonus_core::Drawn;

/// What a take records: the points in their bone's frame, at the last step's start and at its end.
pub fn shapes(cloth: &Cloth) -> [&[[f32; 3]]; 2] {
    [&cloth.shapes[0], &cloth.shapes[1]]
}

/// [`Cloth::draw`] from recorded shapes.
pub fn draw(cloth: &Cloth, shapes: [&[[f32; 3]]; 2], share: f32, drawn: &Drawn, points: &mut Vec<[f32; 3]>) {
    cloth.place(shapes, share, drawn, points);
}

/// The most that any thread between two neighbouring points is longer than at rest, as a share.
pub fn stretch(cloth: &Cloth, points: &[[f32; 3]]) -> f32 {
    let stretches = cloth.pattern.threads.iter().map(|thread| {
        let [from, to] = thread.ends.map(|end| Vec3A::from(points[end]));
        from.distance(to) / thread.lengths[1] - 1.0
    });
    stretches.fold(0.0, f32::max)
}

/// Metres: the deepest that a point, or the middle of an edge or a triangle, is inside a body.
pub fn depth(cloth: &Cloth, points: &[[f32; 3]], drawn: &Drawn) -> f32 {
    let probes = cloth.pattern.triangles.iter().flat_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| Vec3A::from(points[corner as usize]));
        [a.midpoint(b), b.midpoint(c), c.midpoint(a), (a + b + c) / 3.0]
    });
    let probes: Vec<Vec3A> = probes.chain(points.iter().map(|&point| point.into())).collect();
    let depths = cloth.pattern.host.bodies.iter().map(|(mount, collider)| {
        let frame = mount.frame(drawn);
        let [low, high] = collider.bounds(&frame, 0.0);
        let near = probes.iter().filter(|probe| (probe.cmpge(low) & probe.cmple(high)).all());
        near.map(|probe| -collider.distance(frame.local(*probe)).0).fold(0.0, f32::max)
    });
    depths.fold(0.0, f32::max)
}

/// The value of [`EXTENSION`] for some cloths.
pub fn write(cloths: &[Sheet]) -> Value {
    to_short_value(&Extension { version: VERSION, cloths })
}

/// By way of text, so that 0.1 is not widened to 0.10000000149.
pub fn to_short_value(value: &impl Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}
