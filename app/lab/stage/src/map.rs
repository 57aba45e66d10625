//! A stage from above, as pictures.

use crate::grid::{Area, Grid};
use crate::mesh::{opaque, rgb};
use crate::noise::ramp;
use crate::palette::{self, BANDS_PER_STRATUM};
use crate::{Kind, Part, Stage};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use image::{ImageBuffer, Luma, Rgba, RgbaImage};

const MOST_PIXELS: u32 = 4096;
/// From the top left, as on any map: lit from below, hills read as hollows.
const TO_SUN: Vec3 = Vec3::new(-0.5, 0.707, -0.5);
const SHALLOWS: Vec3 = rgb(112, 176, 184);
const DEEPS: Vec3 = rgb(48, 108, 152);

impl Stage {
    /// Shaded, from edge to edge, with -X at the left and -Z at the top. `pixels` is its side, kept from 1 to 4,096.
    pub fn map(&self, pixels: u32) -> RgbaImage {
        let pixels = pixels.clamp(1, MOST_PIXELS);
        let (scale, half) = (pixels as f32 / self.size(), self.size() / 2.0);
        let area = Area { low: IVec2::ZERO, high: IVec2::splat(pixels as i32 - 1) };
        let mut colors =
            Grid::in_parallel(area, |it| self.color_from_above((it.as_vec2() + 0.5) / scale - half));
        let mut dot = |place: Vec2, radius: f32, color: Vec3, opacity: f32| {
            let (center, radius) = ((place + half) * scale - 0.5, radius * scale);
            for pixel in Area::around([center], radius + 0.5).within(area).points() {
                let cover =
                    (radius + 0.5 - pixel.as_vec2().distance(center)).clamp(0.0, (2.0 * radius).min(1.0));
                colors[pixel] = colors[pixel].lerp(color, cover * opacity);
            }
        };
        for scatter in self.tiles.iter().flat_map(|tile| &tile.scatter) {
            let (radius, color) = match scatter.kind {
                Kind::Pine => (1.9, rgb(50, 96, 66)),
                Kind::Oak => (2.5, rgb(82, 126, 58)),
                Kind::Birch => (1.6, rgb(140, 166, 72)),
                Kind::Bush => (0.8, rgb(78, 118, 58)),
                Kind::Boulder => (0.9, rgb(160, 154, 144)),
                _ => continue,
            };
            for instance in &scatter.instances {
                let (place, radius) = (instance.position.xz(), radius * instance.scale.x);
                dot(place + radius * 0.45, radius, Vec3::ZERO, 0.25);
                dot(place, radius, color, 1.0);
                dot(place - radius * 0.25, radius * 0.5, color * 1.2, 0.8);
            }
        }
        for rod in self.tiles.iter().flat_map(|tile| &tile.rods) {
            let color = if rod.part == Part::Wire { rgb(52, 54, 62) } else { rgb(104, 76, 52) };
            let [from, to] = rod.ends.map(|end| end.xz());
            let steps = (from.distance(to) * scale).ceil().max(1.0);
            (0..steps as u32)
                .for_each(|step| dot(from.lerp(to, step as f32 / steps), 0.4 / scale, color, 0.45));
        }
        RgbaImage::from_fn(pixels, pixels, |x, y| Rgba(opaque(colors[IVec2::new(x as i32, y as i32)])))
    }

    fn color_from_above(&self, place: Vec2) -> Vec3 {
        let ground = &self.tile_at(place.x, place.y).ground;
        let points = &ground.points;
        let band = (points.blend(place, |it| it.stratum) * BANDS_PER_STRATUM).floor() as i32;
        let road = points.blend(place, |it| it.road);
        let color = points.blend(place, |it| it.color);
        let color = color.lerp(palette::band(band), ramp(-3.0, 3.0, points.blend(place, |it| it.rock)));
        let color = color.lerp(palette::road(road) * 1.1, ramp(0.3, -0.3, road));
        let lit = color * (0.72 + 0.6 * points.blend(place, |it| it.normal).dot(TO_SUN).max(0.0));
        ground.water_at(place).map_or(lit, |water| {
            lit.lerp(SHALLOWS.lerp(DEEPS, ramp(0.0, 2.5, water.depth)), ramp(0.0, 0.3, water.depth))
        })
    }

    /// One pixel for each metre and one more, the way up that [`Self::map`] is. Black and white are
    /// [`Self::height_range`].
    pub fn heightmap(&self) -> ImageBuffer<Luma<u16>, Vec<u16>> {
        let ([low, high], side, half) = (self.height_range(), self.recipe().size + 1, self.size() / 2.0);
        ImageBuffer::from_fn(side, side, |x, y| {
            let share =
                (self.height_at(x as f32 - half, y as f32 - half) - low) / (high - low).max(f32::EPSILON);
            Luma([(share * f32::from(u16::MAX)).round() as u16])
        })
    }
}
