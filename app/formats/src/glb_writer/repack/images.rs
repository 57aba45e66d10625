//! Which images are kept, and how one that is a link is embedded.

use super::references::{self, Numbering};
use crate::error::{Fault, Parsed};
use crate::files::Linked;
use crate::glb_writer::binary::Binary;
use crate::glb_writer::tree::{find, member, put, remove, take};
use crate::image_bytes::{kind_of, trim};
use serde_json::{Value, json};
use std::path::Path;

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
