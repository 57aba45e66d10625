//! Pictures as PNG files.

use super::{Author, Kind};
use crate::Document;
use image::{DynamicImage, ImageFormat};
use std::io::{self, Cursor, Write};
use std::path::Path;

pub const PICTURE: Kind = Kind { recognise, refusal: "it is not a picture as Tonus wrote it" };

pub fn write_png(picture: impl Into<DynamicImage>, out: &mut dyn Write) -> io::Result<()> {
    let mut png = Cursor::new(Vec::new());
    picture.into().write_to(&mut png, ImageFormat::Png).map_err(io::Error::other)?;
    out.write_all(png.get_ref())
}

/// Every program packs pixels in its own way, so a picture is ours if packing its pixels gives its bytes.
fn recognise(file: &Path, _: &Document) -> Author {
    let (bytes, mut packed) = (tonus_formats::read_file(file).unwrap_or_default(), Vec::new());
    let picture = image::load_from_memory_with_format(&bytes, ImageFormat::Png);
    Author::tonus_if(picture.is_ok_and(|picture| write_png(picture, &mut packed).is_ok()) && packed == bytes)
}
