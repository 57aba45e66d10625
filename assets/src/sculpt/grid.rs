//! Rings of points stitched into smooth triangles.

use glam::Vec3;

/// One connected surface, counter-clockwise from outside.
pub(crate) struct Grid {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
}

impl Grid {
    /// Joins each ring to the next. Rings have the same number of points, or one, which makes a pole.
    pub fn new(rings: impl Iterator<Item = Vec<Vec3>>) -> Self {
        let mut grid = Self { points: Vec::new(), triangles: Vec::new() };
        let mut previous: Option<(usize, usize)> = None;
        for ring in rings {
            let current = (grid.points.len(), ring.len());
            if let Some(previous) = previous {
                let corner = |(first, count): (usize, usize), step: usize| first + step % count;
                for step in 0..previous.1.max(current.1) {
                    let (a, b) = (corner(previous, step), corner(previous, step + 1));
                    let (c, d) = (corner(current, step + 1), corner(current, step));
                    grid.triangles.extend(
                        (a != b).then_some([a, b, c]).into_iter().chain((c != d).then_some([a, c, d])),
                    );
                }
            }
            grid.points.extend(ring);
            previous = Some(current);
        }
        grid
    }

    /// Weighted by area, so that a narrow bevel does not bend the shading of the broad face beside it.
    pub fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.points.len()];
        for &triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.points[corner]);
            for corner in triangle {
                sums[corner] += (b - a).cross(c - a);
            }
        }
        sums.into_iter().map(Vec3::normalize).collect()
    }
}
