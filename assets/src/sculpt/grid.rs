//! Rings of points stitched into smooth triangles.

use glam::Vec3;

/// One connected surface, counter-clockwise from outside.
pub(crate) struct Grid {
    pub points: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Grid {
    /// Joins each ring to the next. Rings have the same number of points, or one, which makes a pole.
    pub fn new(rings: impl Iterator<Item = Vec<Vec3>>) -> Self {
        let (mut points, mut spans, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        for ring in rings {
            spans.push((points.len() as u32, ring.len() as u32));
            points.extend(ring.iter().map(Vec3::to_array));
        }
        let corner = |(first, count): (u32, u32), step: u32| first + step % count;
        for &[near, far] in spans.array_windows() {
            for step in 0..near.1.max(far.1) {
                let (a, b) = (corner(near, step), corner(near, step + 1));
                let (c, d) = (corner(far, step + 1), corner(far, step));
                triangles.extend((a != b).then_some([a, b, c]));
                triangles.extend((c != d).then_some([a, c, d]));
            }
        }
        Self { points, triangles }
    }
}
