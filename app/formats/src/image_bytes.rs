//! What an image's bytes are, and where they end, so that an output embeds nothing but the image.

use crate::limits;
use image::DynamicImage;
use std::io::Cursor;

/// What an image file has at a given byte, and its media type.
const KINDS: [(usize, &[u8], &str); 5] = [
    (0, b"\x89PNG\r\n\x1a\n", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (8, b"WEBPVP8", "image/webp"),
    (0, b"\xabKTX 20\xbb\r\n\x1a\n", "image/ktx2"),
    (4, b"ftypavif", "image/avif"),
];

pub(crate) fn kind_of(bytes: &[u8]) -> Option<&'static str> {
    let fits = |(at, mark, _): &&(usize, &[u8], _)| bytes.get(*at..).is_some_and(|it| it.starts_with(mark));
    KINDS.iter().find(fits).map(|kind| kind.2)
}

/// Drops whatever follows the end of a PNG or a JPEG.
pub(crate) fn trim(bytes: &mut Vec<u8>) {
    bytes.truncate(end_of(bytes).unwrap_or(bytes.len()));
}

/// The length of the PNG or JPEG that the bytes start with, if it ends.
fn end_of(bytes: &[u8]) -> Option<usize> {
    match kind_of(bytes)? {
        "image/png" => end_of_png(bytes),
        "image/jpeg" => end_of_jpeg(bytes),
        _ => None,
    }
}

/// After the signature, each chunk is a length, a name, that much data and a checksum.
fn end_of_png(bytes: &[u8]) -> Option<usize> {
    let mut at = 8;
    loop {
        let chunk = bytes.get(at..)?.first_chunk::<12>()?;
        if chunk.starts_with(b"\0\0\0\0IEND") {
            return Some(at + chunk.len());
        }
        at = (at + chunk.len()).checked_add(u32::from_be_bytes(*chunk.first_chunk()?) as usize)?;
    }
}

/// Segments are skipped whole, since one may hold a thumbnail with an end of its own.
fn end_of_jpeg(bytes: &[u8]) -> Option<usize> {
    let mut at = 2;
    loop {
        at += match *bytes.get(at..)? {
            [0xff, 0xd9, ..] => return Some(at + 2),
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
    }
}

/// Whether a PNG or a JPEG decodes, and nothing follows it. The other kinds' headers must state their length.
pub(crate) fn is_valid(bytes: &[u8]) -> bool {
    let little = |at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let big = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    match kind_of(bytes) {
        None => false,
        Some("image/webp") => {
            bytes.starts_with(b"RIFF") && bytes[4..8] == (bytes.len() as u32 - 8).to_le_bytes()
        }
        // The first level in the index is the last in the file.
        Some("image/ktx2") => {
            little(80).and_then(|start| start.checked_add(little(88)?)) == Some(bytes.len() as u64)
        }
        Some("image/avif") => {
            let next_box = |&at: &usize| at.checked_add(big(at).filter(|length| *length >= 8)?);
            std::iter::successors(Some(0), next_box).last() == Some(bytes.len())
        }
        Some(_) if end_of(bytes) != Some(bytes.len()) => false,
        Some(_) => decode(bytes).is_some(),
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Option<DynamicImage> {
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    let mut most = image::Limits::default();
    most.max_alloc = Some(2 * limits::BYTES.most as u64);
    reader.limits(most);
    reader.decode().ok()
}

pub(crate) fn as_png(image: &DynamicImage) -> Option<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).ok().map(|()| bytes.into_inner())
}

/// As a PNG or a JPEG, which are all that FBX and plain glTF hold.
pub(crate) fn portable(bytes: &[u8]) -> Vec<u8> {
    let converted = (kind_of(bytes) == Some("image/webp")).then(|| as_png(&decode(bytes)?));
    converted.flatten().unwrap_or_else(|| bytes.to_vec())
}
