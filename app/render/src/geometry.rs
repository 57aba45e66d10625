//! Triangles and lists of copies that never change, so that the renderer uploads each once.

use crate::Color;
use crate::bounds::{self, Aabb};
use glam::{Quat, Vec3};
use tonus_formats::smooth_normals;

const WHITE: Color = [255; 4];

/// Coloured triangles. Keep one in an `Arc` from frame to frame: it is uploaded when it is first seen, and freed
/// once the last `Arc` is dropped. Making one needs no GL, so it can be done on any thread.
#[derive(Debug)]
pub struct Geometry {
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) colors: Vec<Color>,
    pub(crate) indices: Vec<u32>,
    pub(crate) bounds: Aabb,
}

impl Geometry {
    /// `indices` are three to a triangle, anticlockwise from the front; a triangle with a missing vertex is left
    /// out. Unless there is a normal for each position, smooth ones are made. Missing colours are white.
    pub fn new(
        positions: Vec<[f32; 3]>,
        normals: Vec<[f32; 3]>,
        mut colors: Vec<Color>,
        indices: Vec<u32>,
    ) -> Self {
        let is_whole = |corners: &&[u32; 3]| corners.iter().all(|&it| (it as usize) < positions.len());
        let indices: Vec<u32> = indices.as_chunks().0.iter().filter(is_whole).flatten().copied().collect();
        let normals =
            if normals.len() == positions.len() { normals } else { smooth_normals(&positions, &indices) };
        colors.resize(positions.len(), WHITE);
        let bounds = bounds::around(positions.iter().copied().map(Vec3::from));
        Self { positions, normals, colors, indices, bounds }
    }
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (&self.positions, &self.normals, &self.colors, &self.indices)
                == (&other.positions, &other.normals, &other.colors, &other.indices)
    }
}

/// One copy of a geometry: scaled, then turned, then moved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Instance {
    pub position: Vec3,
    pub rotation: Quat,
    /// Above 0 on each axis.
    pub scale: Vec3,
    /// Multiplies the geometry's colours.
    pub tint: Color,
}

impl Instance {
    /// The geometry as it is.
    pub const PLAIN: Self =
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE, tint: WHITE };
}

/// A list of copies, collected from an iterator of [`Instance`]s. It is uploaded and freed as a [`Geometry`] is.
#[derive(Debug)]
pub struct Instances {
    pub(crate) list: Vec<Instance>,
    /// Around their positions.
    pub(crate) bounds: Aabb,
    pub(crate) largest_scale: f32,
}

impl FromIterator<Instance> for Instances {
    fn from_iter<List: IntoIterator<Item = Instance>>(list: List) -> Self {
        let list: Vec<Instance> = list.into_iter().collect();
        let largest_scale = list.iter().map(|it| it.scale.max_element()).fold(0.0, f32::max);
        Self { bounds: bounds::around(list.iter().map(|it| it.position)), largest_scale, list }
    }
}

impl PartialEq for Instances {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.list == other.list
    }
}
