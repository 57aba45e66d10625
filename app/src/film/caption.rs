//! Text on a picture, with the editor's type and no window.

use eframe::egui::epaint::text::{FontData, FontDefinitions, Fonts, TextOptions};
use eframe::egui::{Color32, FontFamily, FontId, vec2};
use image::{Pixel, Rgba, RgbaImage};

/// Pixels.
const TEXT_SIZE: f32 = 14.0;
const INSET: f32 = 8.0;
const PLATE: Rgba<u8> = Rgba([14, 15, 18, 170]);

pub struct Captions(Fonts);

impl Captions {
    pub fn new() -> Self {
        let mut fonts = FontDefinitions::default();
        let inter = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
        fonts.font_data.insert("Inter".into(), inter.into());
        fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "Inter".into());
        Self(Fonts::new(TextOptions::default(), fonts))
    }

    /// Writes one line at a picture's top left: on a dark plate, if the picture `is_bright`.
    pub fn write(&mut self, picture: &mut RgbaImage, text: &str, is_bright: bool) {
        let font = FontId::proportional(TEXT_SIZE);
        let line = self.0.with_pixels_per_point(1.0).layout_no_wrap(text.into(), font, Color32::WHITE);
        let mut blend = |x, y, color: Rgba<u8>| {
            if let Some(pixel) = picture.get_pixel_mut_checked(x, y) {
                pixel.blend(&color);
                pixel[3] = u8::MAX;
            }
        };
        let plate = if is_bright { line.size() + vec2(2.0, 2.0) * INSET } else { vec2(0.0, 0.0) };
        for (x, y) in (0..plate.y as u32).flat_map(|y| (0..plate.x as u32).map(move |x| (x, y))) {
            blend(x, y, PLATE);
        }
        let atlas = self.0.image();
        for glyph in line.rows.iter().flat_map(|row| &row.glyphs) {
            let corner = (glyph.pos + glyph.uv_rect.offset + vec2(INSET, INSET)).round();
            let ([left, top], [right, bottom]) = (glyph.uv_rect.min, glyph.uv_rect.max);
            for (u, v) in (top..bottom).flat_map(|v| (left..right).map(move |u| (u, v))) {
                let (x, y) = (corner.x as u32 + u32::from(u - left), corner.y as u32 + u32::from(v - top));
                blend(x, y, Rgba([205, 209, 217, atlas[(u.into(), v.into())].a()]));
            }
        }
    }
}
