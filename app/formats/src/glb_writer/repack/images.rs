//! Which images are kept, and how one that is a link is embedded.

use super::references::{self, Numbering};
use crate::error::{Fault, Parsed};
use crate::files::Linked;
use crate::glb_writer::binary::Binary;
use crate::glb_writer::tree::{find, member, put, remove, take};
use crate::limits;
use serde_json::{Value, json};
use std::io::Cursor;
use std::path::Path;

/// What an image file has at a given byte, and its media type.
const KINDS: [(usize, &[u8], &str); 5] = [
    (0, b"\x89PNG\r\n\x1a\n", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (8, b"WEBPVP8", "image/webp"),
    (0, b"\xabKTX 20\xbb\r\n\x1a\n", "image/ktx2"),
    (4, b"ftypavif", "image/avif"),
];
/// A PNG of one clear pixel.
const BLANK: &str = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=";

/// An image, and what its URI holds unless it is in a buffer view.
type Image = (Value, Option<Parsed<Linked>>);

/// Takes the images out of a document, and gives those that are used and how many were not.
pub(super) fn used(
    json: &mut Value,
    linked: Vec<Option<Parsed<Linked>>>,
    numbering: Numbering,
) -> (Vec<Image>, usize) {
    let mut images: Vec<Image> = take(json, "images").into_iter().zip(linked).collect();
    let mut textures = take(json, "textures");
    let unused_textures = numbering.drop_unused(&mut textures, references::to_textures(json), || json!({}));
    let mut to_images = find(json, references::TO_THUMBNAIL_IMAGE);
    to_images.extend(textures.iter_mut().flat_map(|it| find(it, references::TO_IMAGES_OF_TEXTURE)));
    let unused = numbering.drop_unused(&mut images, to_images, || (json!({"uri": BLANK}), None));
    put(json, "textures", textures);
    (images, unused.len() + unused_textures.len())
}

/// The error is a sentence on why it stays a link.
pub(super) fn embed(
    image: &mut Value,
    linked: Parsed<Linked>,
    admit: impl FnOnce(&Path, &[u8]) -> Parsed<()>,
    binary: &mut Binary,
) -> Result<(), String> {
    let stays = |fault: Fault| format!("An image stays a link, and is not embedded: {fault}.");
    let Linked { mut bytes, file } = linked.map_err(stays)?;
    trim(&mut bytes);
    let Some(kind) = kind_of(&bytes) else {
        let Some(file) = file else { return Ok(()) };
        return Err(format!(
            "{} stays a link, and is not embedded: it is no PNG, JPEG, WebP, KTX2 or AVIF image.",
            file.display()
        ));
    };
    file.map_or(Ok(()), |file| admit(&file, &bytes)).map_err(stays)?;
    remove(image, "uri");
    *member(image, "mimeType") = kind.into();
    *member(image, "bufferView") = binary.view(&bytes, None).into();
    Ok(())
}

fn kind_of(bytes: &[u8]) -> Option<&'static str> {
    let fits = |(at, mark, _): &&(usize, &[u8], _)| bytes.get(*at..).is_some_and(|it| it.starts_with(mark));
    KINDS.iter().find(fits).map(|kind| kind.2)
}

/// Drops whatever follows the end of a PNG or a JPEG.
pub(super) fn trim(bytes: &mut Vec<u8>) {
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

/// Whether a PNG or a JPEG decodes, and nothing follows it. Tonus has no decoder for the other kinds, whose headers must state their length.
pub(super) fn is_valid(bytes: &[u8]) -> bool {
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
        Some(_) => {
            image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().is_ok_and(|mut reader| {
                let mut most = image::Limits::default();
                most.max_alloc = Some(2 * limits::BYTES.most as u64);
                reader.limits(most);
                reader.decode().is_ok()
            })
        }
    }
}
