//! A list of transforms in a texture, from which a vertex shader picks. `palette.glsl` reads it.

use glam::{Affine3A, Mat4};
use three_d::{Context, Interpolation, Texture2D, Wrapping};

/// An entry takes four texels: three rows of its matrix, then two numbers of the caller's.
const ENTRIES_PER_ROW: usize = 256;

pub(super) struct Palette(Vec<[f32; 4]>);

pub(super) fn with_palette(vertex: &str) -> String {
    [include_str!("../shaders/palette.glsl"), vertex].concat()
}

impl Palette {
    /// The entries that fit in the 1,024 texels a side that OpenGL 3.3 promises.
    pub const MOST: usize = 1024 * ENTRIES_PER_ROW;

    pub fn with_capacity(entries: usize) -> Self {
        Self(Vec::with_capacity(4 * entries.next_multiple_of(ENTRIES_PER_ROW)))
    }

    pub fn push(&mut self, transform: &Affine3A, [first, second]: [f32; 2]) {
        let rows = Mat4::from(*transform).transpose().to_cols_array_2d();
        self.0.extend_from_slice(&[rows[0], rows[1], rows[2], [first, second, 0.0, 0.0]]);
    }

    pub fn upload(mut self, context: &Context) -> Texture2D {
        let width = 4 * ENTRIES_PER_ROW;
        let rows = self.0.len().div_ceil(width).max(1);
        self.0.resize(rows * width, [0.0; 4]);
        let (nearest, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        let (width, rows) = (width as u32, rows as u32);
        let texture =
            Texture2D::new_empty::<[f32; 4]>(context, width, rows, nearest, nearest, None, clamp, clamp);
        texture.fill(&self.0);
        texture
    }
}
