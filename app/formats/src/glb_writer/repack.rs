//! Moves the data that a file's meshes, skins and materials use into one binary chunk, and leaves all the rest behind.

mod images;
mod references;
mod views;

use super::binary::Binary;
use super::tree::{find, index, put, take};
use crate::error::Parsed;
use crate::fence::Fence;
use crate::gltf::parts::Parts;
use crate::image_bytes;
use references::{Numbering, TO_ACCESSORS, TO_DRACO_VIEWS};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::Path;

/// Leaves `parts.json` with no animations, and with its accessors and views in the returned chunk. Its first buffer is
/// to be that chunk. `file` is the one that the parts are of.
pub(super) fn repack(
    parts: &mut Parts,
    file: &Path,
    fence: &mut Fence,
    warnings: &mut Vec<String>,
) -> Parsed<Binary> {
    let unknown = references::unknown_extensions(&parts.json);
    let numbering = if unknown.is_empty() { Numbering::Closed } else { Numbering::Kept };
    let indices_in = |found: Vec<&mut Value>| found.iter().filter_map(|it| index(it)).collect::<HashSet<_>>();
    let json = &mut parts.json;
    let animations = take(json, "animations");
    let mut accessors = take(json, "accessors");
    let views =
        take(json, "bufferViews").into_iter().zip(std::mem::take(&mut parts.views).into_iter().map(Some));
    let mut views: Vec<_> = views.collect();

    let samplers = animations.iter().filter_map(|animation| animation["samplers"].as_array()).flatten();
    let keys: HashSet<usize> =
        samplers.flat_map(|sampler| [&sampler["input"], &sampler["output"]]).filter_map(index).collect();
    let views_of_accessors = indices_in(to_views_of(&mut accessors));

    let (images, unused_images) = images::used(json, std::mem::take(&mut parts.linked_images), numbering);
    let (mut images, linked): (Vec<Value>, Vec<_>) = images.into_iter().unzip();
    let blank = || json!({"componentType": 5126, "count": 1, "type": "SCALAR"});
    let unused_accessors = numbering.drop_unused(&mut accessors, find(json, TO_ACCESSORS), blank);
    let mut to_views = find(json, TO_DRACO_VIEWS);
    to_views.extend(to_views_of(&mut accessors));
    to_views.extend(images.iter_mut().filter_map(|image| image.get_mut("bufferView")));
    let unused_views = numbering.drop_unused(&mut views, to_views, || (json!({}), None));

    let may_have_been_needed = unused_images > 0
        || unused_accessors.iter().any(|accessor| !keys.contains(accessor))
        || unused_views.iter().any(|view| !views_of_accessors.contains(view));
    if may_have_been_needed && !unknown.is_empty() {
        warnings.push(format!(
            "Data that no mesh, skin or material uses is left out. If {} refers to it, it now finds blanks.",
            unknown.join(" or ")
        ));
    }

    let pictures: HashSet<usize> = images.iter().filter_map(|image| index(&image["bufferView"])).collect();
    let mut whole = indices_in(find(json, TO_DRACO_VIEWS));
    let geometry = &indices_in(to_views_of(&mut accessors)) | &whole;
    for (number, (_, bytes)) in views.iter_mut().enumerate() {
        let is_only_a_picture = pictures.contains(&number) && !geometry.contains(&number);
        if let Some(bytes) = bytes.as_mut().filter(|bytes| is_only_a_picture && bytes.packed.is_none()) {
            image_bytes::trim(&mut bytes.plain);
        }
        if let Some((bytes, source)) = bytes.as_ref().and_then(|bytes| Some((bytes, bytes.file.as_ref()?))) {
            fence
                .admit(source, file, || pictures.contains(&number) && image_bytes::is_valid(&bytes.plain))?;
        }
    }
    whole.extend(pictures);
    let mut binary = Binary::default();
    views::store(json, views, &whole, &mut accessors, &mut binary);
    binary.accessors = accessors;
    let thumbnail = references::thumbnail_alone(json);
    for (number, (image, linked)) in images.iter_mut().zip(linked).enumerate() {
        let admit = |source: &Path, bytes: &[u8]| {
            fence.admit(source, file, || thumbnail != Some(number) && image_bytes::is_valid(bytes))
        };
        warnings.extend(linked.and_then(|linked| images::embed(image, linked, admit, &mut binary).err()));
    }
    put(json, "images", images);
    Ok(binary)
}

fn to_views_of(accessors: &mut [Value]) -> Vec<&mut Value> {
    accessors.iter_mut().flat_map(|accessor| find(accessor, &["bufferView", "sparse/*/bufferView"])).collect()
}
