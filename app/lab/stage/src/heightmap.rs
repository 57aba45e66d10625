//! Reads imported heights.

use crate::grid::{Area, Grid};
use crate::noise::mix;
use crate::{Error, Heightmap};
use glam::{IVec2, UVec2};
use image::codecs::png::PngDecoder;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, Limits};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::SystemTime;

/// Pixels a side: four to a metre on the largest stage.
const MOST_PIXELS: u32 = 4097;
/// Twice what the largest heightmap needs.
const MOST_BYTES: u64 = 64 << 20;

/// Differs once the file has been written again.
pub(crate) fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Its size and format are validated from the header, before any pixel is read.
pub(crate) fn read(heightmap: &Heightmap, folder: &Path, stage: Area) -> Result<Grid<f32>, Error> {
    let path = folder.join(&heightmap.path);
    let refuse = |problem: String| Error::Heightmap { path: path.clone(), problem };
    let unopened = |error: std::io::Error| refuse(format!("cannot be opened: {error}. Check its path"));
    let unreadable = |error: image::ImageError| {
        let cause = error.to_string();
        let cause = cause.trim_end_matches('.');
        refuse(format!("is not a whole PNG: {cause}. Export it again as a 16-bit grey PNG"))
    };
    if !std::fs::metadata(&path).map_err(unopened)?.is_file() {
        return Err(refuse("is not a file. Choose a 16-bit grey PNG".into()));
    }
    let mut file = BufReader::new(std::fs::File::open(&path).map_err(unopened)?);
    if image::guess_format(file.fill_buf().map_err(unopened)?).ok() != Some(ImageFormat::Png) {
        return Err(refuse(
            "is not a PNG. Export it as a 16-bit grey PNG: raw, TIFF and EXR heights are not read".into(),
        ));
    }
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MOST_BYTES);
    let decoder = PngDecoder::with_limits(file, limits).map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if width.min(height) < 2 || width.max(height) > MOST_PIXELS {
        return Err(refuse(format!(
            "is {width}×{height} pixels. Scale it so that each side is from 2 to {MOST_PIXELS}"
        )));
    }
    let color = decoder.color_type();
    if color != ColorType::L16 {
        let bits = color.bits_per_pixel() / u16::from(color.channel_count());
        let hue = if color.has_color() { "colour" } else { "grey" };
        let found = format!("{hue}{}", if color.has_alpha() { " with transparency" } else { "" });
        return Err(refuse(format!("is {bits}-bit {found}. Export it as 16-bit grey, with no alpha")));
    }
    let values = DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_luma16().into_raw();
    let pixels =
        Grid { area: Area { low: IVec2::ZERO, high: UVec2::new(width, height).as_ivec2() - 1 }, values };
    let pixels_per_metre = pixels.area.high.as_vec2() / (stage.high - stage.low).as_vec2();
    Ok(Grid::in_parallel(stage, |point| {
        let corners = pixels.square((point - stage.low).as_vec2() * pixels_per_metre);
        let grey: f32 = corners.iter().map(|&(corner, weight)| f32::from(pixels[corner]) * weight).sum();
        mix(heightmap.low, heightmap.high, grey / f32::from(u16::MAX))
    }))
}
