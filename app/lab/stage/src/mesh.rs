//! Triangles as plain vectors, for a renderer or a file.

use glam::Vec3;

/// sRGB and alpha.
pub type Color = [u8; 4];

/// Three indices to a triangle, anticlockwise from the front. Each position has a normal and a colour.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colors: Vec<Color>,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub(crate) fn with_capacity([vertices, indices]: [usize; 2]) -> Self {
        Self {
            positions: Vec::with_capacity(vertices),
            normals: Vec::with_capacity(vertices),
            colors: Vec::with_capacity(vertices),
            indices: Vec::with_capacity(indices),
        }
    }

    /// Returns its index. `color` is sRGB, 0 to 255.
    #[inline]
    pub(crate) fn vertex(&mut self, position: Vec3, normal: Vec3, color: Vec3) -> u32 {
        self.positions.push(position.to_array());
        self.normals.push(normal.to_array());
        self.colors.push(opaque(color));
        self.positions.len() as u32 - 1
    }

    /// A convex polygon, whose corners each have a position, a normal and a colour.
    pub(crate) fn polygon(&mut self, corners: impl IntoIterator<Item = [Vec3; 3]>) {
        let first = self.positions.len() as u32;
        for [position, normal, color] in corners {
            let latest = self.vertex(position, normal, color);
            if latest >= first + 2 {
                self.indices.extend_from_slice(&[first, latest - 1, latest]);
            }
        }
    }

    /// A flat convex polygon of one colour.
    pub(crate) fn plain(&mut self, corners: impl Iterator<Item = Vec3>, normal: Vec3, color: Vec3) {
        let first = self.positions.len() as u32;
        self.positions.extend(corners.map(|it| it.to_array()));
        let count = self.positions.len();
        self.normals.resize(count, normal.to_array());
        self.colors.resize(count, opaque(color));
        (first + 2..count as u32)
            .for_each(|latest| self.indices.extend_from_slice(&[first, latest - 1, latest]));
    }

    /// A flat convex polygon, coloured by position.
    pub(crate) fn facet(&mut self, corners: &[Vec3], color: impl Fn(Vec3) -> Vec3) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        self.polygon(corners.iter().map(|&corner| [corner, normal, color(corner)]));
    }

    /// A faceted tube from one end and its radius to the other, open at the first.
    pub(crate) fn tube(&mut self, ends: [(Vec3, f32); 2], sides: usize, color: Vec3) {
        let along = (ends[1].0 - ends[0].0).normalize_or(Vec3::Y);
        let across = along.any_orthonormal_vector();
        let [near, far] = ends.map(|(center, radius)| {
            let corner = |side: usize| {
                let (sin, cos) = libm::sincosf(side as f32 / sides as f32 * std::f32::consts::TAU);
                center + (across * cos + along.cross(across) * sin) * radius
            };
            (0..sides).map(corner).collect::<Vec<_>>()
        });
        for side in 0..sides {
            let next = (side + 1) % sides;
            self.facet(&[near[side], near[next], far[next], far[side]], |_| color);
        }
        self.facet(&far, |_| color);
    }

    pub(crate) fn append(&mut self, other: Self) {
        let first = self.positions.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.colors.extend(other.colors);
    }
}

pub(crate) const fn rgb(red: u8, green: u8, blue: u8) -> Vec3 {
    Vec3::new(red as f32, green as f32, blue as f32)
}

pub(crate) fn opaque(color: Vec3) -> Color {
    [color.x as u8, color.y as u8, color.z as u8, 255]
}

/// The surface of a tile's rivers and lakes, in world space. It reaches under the shore, where depths are negative.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WaterMesh {
    pub positions: Vec<[f32; 3]>,
    /// Metres down to the bed.
    pub depths: Vec<f32>,
    /// m/s along X and Z.
    pub flows: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}
