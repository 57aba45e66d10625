//! Moves a file's data into one binary chunk, without what only its animations used.

use super::binary::Binary;
use super::tree::{index, items, member, push, put, remove, take};
use crate::gltf::parts::{Parts, ViewBytes};
use serde_json::{Value, json};
use std::collections::HashSet;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// What an image file has at a given byte, and its media type.
const IMAGE_KINDS: [(usize, &[u8], &str); 5] = [
    (0, b"\x89PNG", "image/png"),
    (0, b"\xff\xd8", "image/jpeg"),
    (8, b"WEBP", "image/webp"),
    (0, b"\xabKTX 20", "image/ktx2"),
    (4, b"ftypavif", "image/avif"),
];

/// Leaves `parts.json` with no animations, and with its accessors and views in the returned chunk. Its first buffer is
/// to be that chunk.
pub(super) fn repack(parts: &mut Parts, warnings: &mut Vec<String>) -> Binary {
    let json = &mut parts.json;
    let mut views: Vec<_> =
        take(json, "bufferViews").into_iter().zip(std::mem::take(&mut parts.views)).collect();
    let animations = take(json, "animations");
    let mut accessors = take(json, "accessors");
    // An unknown extension may hold indices that renumbering would break.
    if parts.is_understood {
        let samplers = animations.iter().filter_map(|animation| animation["samplers"].as_array()).flatten();
        let keys = samplers.flat_map(|sampler| [&sampler["input"], &sampler["output"]]).filter_map(index);
        let views_before =
            accessors.iter_mut().flat_map(views_of_accessor).filter_map(|view| index(view)).collect();
        drop_unused(&mut accessors, keys.collect(), accessor_references(json));
        let mut references = view_references(json);
        references.extend(accessors.iter_mut().flat_map(views_of_accessor));
        drop_unused(&mut views, views_before, references);
    }
    let mut binary = Binary::default();
    binary.accessors = accessors;
    store_views(json, views, &mut binary);
    for (image, linked) in items(json, "images").iter_mut().zip(&parts.linked_images) {
        let Some(linked) = linked else { continue };
        let kind = |bytes: &[u8]| {
            let fits =
                |(at, mark, _): &&(usize, &[u8], _)| bytes.get(*at..).is_some_and(|it| it.starts_with(mark));
            IMAGE_KINDS.iter().find(fits).map(|kind| kind.2)
        };
        match linked.as_ref().map(|bytes| (bytes, kind(bytes))) {
            Ok((bytes, Some(kind))) => {
                remove(image, "uri");
                *member(image, "mimeType") = kind.into();
                *member(image, "bufferView") = binary.view(bytes, None).into();
            }
            Ok((_, None)) => {
                warnings.push("An image of an unknown kind stays a link, and is not embedded.".into())
            }
            Err(fault) => warnings.push(format!("An image stays a link, and is not embedded: {fault}.")),
        }
    }
    binary
}

/// Removes those `suspects` that nothing refers to, and renumbers the references.
fn drop_unused<T>(list: &mut Vec<T>, mut suspects: HashSet<usize>, references: Vec<&mut Value>) {
    for used in references.iter().filter_map(|reference| index(reference)) {
        suspects.remove(&used);
    }
    let kept: Vec<usize> = (0..list.len()).filter(|item| !suspects.contains(item)).collect();
    for reference in references {
        if let Some(new) = index(reference).and_then(|old| kept.binary_search(&old).ok()) {
            *reference = new.into();
        }
    }
    let numbered = std::mem::take(list).into_iter().enumerate();
    list.extend(numbered.filter(|(number, _)| !suspects.contains(number)).map(|(_, item)| item));
}

/// Every value at the end of any of these paths. `*` is every item of a list, or member of an object.
fn find<'a>(value: &'a mut Value, paths: &[&[&str]]) -> Vec<&'a mut Value> {
    if paths.iter().any(|path| path.is_empty()) {
        return vec![value];
    }
    let onward = |name: &str, child: &'a mut Value| {
        let matching = paths.iter().filter(|path| path[0] == "*" || path[0] == name);
        let rests: Vec<&[&str]> = matching.map(|path| &path[1..]).collect();
        if rests.is_empty() { Vec::new() } else { find(child, &rests) }
    };
    match value {
        Value::Array(list) => list.iter_mut().flat_map(|item| onward("*", item)).collect(),
        Value::Object(members) => members.iter_mut().flat_map(|(name, child)| onward(name, child)).collect(),
        _ => Vec::new(),
    }
}

fn accessor_references(json: &mut Value) -> Vec<&mut Value> {
    find(
        json,
        &[
            &["meshes", "*", "primitives", "*", "attributes", "*"],
            &["meshes", "*", "primitives", "*", "indices"],
            &["meshes", "*", "primitives", "*", "targets", "*", "*"],
            &["skins", "*", "inverseBindMatrices"],
        ],
    )
}

fn view_references(json: &mut Value) -> Vec<&mut Value> {
    let draco = ["meshes", "*", "primitives", "*", "extensions", "KHR_draco_mesh_compression", "bufferView"];
    find(json, &[&["images", "*", "bufferView"], &draco])
}

fn views_of_accessor(accessor: &mut Value) -> Vec<&mut Value> {
    find(accessor, &[&["bufferView"], &["sparse", "*", "bufferView"]])
}

/// A compressed view stays compressed. Its plain bytes are stored too, unless the file requires the extension.
fn store_views(json: &mut Value, views: Vec<(Value, ViewBytes)>, binary: &mut Binary) {
    let required =
        |name: &&str| json["extensionsRequired"].as_array().is_some_and(|all| all.contains(&json!(name)));
    let required = MESHOPT.into_iter().find(required);
    let mut fallback_bytes = 0;
    for (mut view, ViewBytes { plain, packed }) in views {
        let locate = |object: &mut Value, buffer: usize, offset: usize| {
            *member(object, "buffer") = buffer.into();
            *member(object, "byteOffset") = offset.into();
        };
        if packed.is_some() && required.is_some() {
            locate(&mut view, 1, fallback_bytes);
            fallback_bytes = (fallback_bytes + plain.len()).next_multiple_of(4);
        } else {
            locate(&mut view, 0, binary.append(&plain));
        }
        if let Some(offset) = packed.map(|packed| binary.append(&packed)) {
            let extensions = find(&mut view, &[&["extensions", MESHOPT[0]], &["extensions", MESHOPT[1]]]);
            extensions.into_iter().for_each(|extension| locate(extension, 0, offset));
        }
        binary.views.push(view);
    }
    let mut chunk = take(json, "buffers").into_iter().next().unwrap_or_default();
    remove(&mut chunk, "uri");
    remove(&mut chunk, "extensions");
    put(json, "buffers", vec![chunk]);
    if let Some(name) = required.filter(|_| fallback_bytes > 0) {
        push(
            json,
            "buffers",
            json!({"byteLength": fallback_bytes, "extensions": {name: {"fallback": true}}}),
        );
    }
}
