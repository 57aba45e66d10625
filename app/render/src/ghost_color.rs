//! Choosing a colour for the ghost that the character does not wear.

use crate::Color;
use glam::{Vec2, Vec3};
use image::RgbaImage;
use tonus_formats::{Material, Mesh};

pub(crate) const ORANGE: Color = [255, 138, 36, 255];
pub(crate) const CYAN: Color = [40, 200, 255, 255];
/// The share of the skin that must be near orange for the ghost to be lost against it.
const TOO_MUCH: f32 = 0.3;
/// Triangles that are looked at in each mesh, at most.
const SAMPLES: usize = 2000;

pub(crate) fn against(meshes: &[Mesh], materials: &[Material], images: &[Option<RgbaImage>]) -> Color {
    let (mut orange, mut whole) = (0.0, 0.0);
    for mesh in meshes {
        let triangles = mesh.indices.as_chunks::<3>().0;
        let (material, stride) =
            (mesh.material.and_then(|it| materials.get(it)), triangles.len().div_ceil(SAMPLES).max(1));
        let image = material.and_then(|it| images.get(it.base_color_image?)?.as_ref());
        for triangle in triangles.iter().step_by(stride) {
            let [a, b, c] = triangle.map(|vertex| Vec3::from(mesh.positions[vertex as usize]));
            let (area, vertex) = ((b - a).cross(c - a).length() * stride as f32, triangle[0] as usize);
            let texel =
                image.zip(mesh.uvs.get(vertex)).map_or(Vec3::ONE, |(image, uv)| texel(image, (*uv).into()));
            let tint = material.map_or(Vec3::ONE, |it| Vec3::from_slice(&it.base_color));
            whole += area;
            orange += if is_near_orange(texel * tint.powf(1.0 / 2.2)) { area } else { 0.0 };
        }
    }
    if orange > TOO_MUCH * whole { CYAN } else { ORANGE }
}

fn texel(image: &RgbaImage, uv: Vec2) -> Vec3 {
    let place = (uv.fract_gl() * Vec2::new(image.width() as f32, image.height() as f32)).as_uvec2();
    image
        .get_pixel_checked(place.x, place.y)
        .map_or(Vec3::ONE, |it| Vec3::from([0, 1, 2].map(|part| f32::from(it[part]))) / 255.0)
}

/// Whether an sRGB colour is bright, strong, and between red and yellow.
fn is_near_orange(color: Vec3) -> bool {
    color.x > 0.5 && color.z < 0.6 * color.x && color.y <= color.x && color.y >= color.z
}
