//! Where a glTF document refers to its accessors, views, textures and images, and how unused ones are dropped.

use crate::glb_writer::tree::{find, index};
use crate::gltf::document::is_harmless;
use serde_json::Value;
use std::collections::BTreeSet;

/// Besides those that a file may require: their references are listed here, or they have none to data.
const KNOWN_EXTENSIONS: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "CESIUM_primitive_outline",
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_xmp",
    "MSFT_lod",
];

// Paths for `find` to what holds an index: from the document, and last from a texture.
pub(super) const TO_ACCESSORS: &[&str] = &[
    "meshes/*/primitives/*/attributes/*",
    "meshes/*/primitives/*/indices",
    "meshes/*/primitives/*/targets/*/*",
    "meshes/*/primitives/*/extensions/CESIUM_primitive_outline/indices",
    "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
    "skins/*/inverseBindMatrices",
];
pub(super) const TO_DRACO_VIEWS: &[&str] =
    &["meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView"];
pub(super) const TO_THUMBNAIL_IMAGE: &[&str] = &["extensions/VRMC_vrm/meta/thumbnailImage"];
pub(super) const TO_IMAGES_OF_TEXTURE: &[&str] = &["source", "extensions/*/source"];

/// What becomes of the indices of a list's items when some of them go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbering {
    Closed,
    /// Each leaves a blank in its place, because an unknown extension may hold indices.
    Kept,
}

impl Numbering {
    /// Drops the items that nothing refers to, and gives the indices that they had.
    pub(super) fn drop_unused<T>(
        self,
        list: &mut Vec<T>,
        references: Vec<&mut Value>,
        blank: impl Fn() -> T,
    ) -> Vec<usize> {
        let used: BTreeSet<usize> = references.iter().filter_map(|reference| index(reference)).collect();
        let unused: Vec<usize> = (0..list.len()).filter(|item| !used.contains(item)).collect();
        if self == Self::Kept {
            unused.iter().for_each(|&item| list[item] = blank());
            return unused;
        }
        for reference in references {
            if let Some(old) = index(reference) {
                *reference = (old - unused.partition_point(|&item| item < old)).into();
            }
        }
        let numbered = std::mem::take(list).into_iter().enumerate();
        list.extend(numbered.filter(|(number, _)| used.contains(number)).map(|(_, item)| item));
        unused
    }
}

pub(super) fn unknown_extensions(json: &Value) -> Vec<String> {
    let used = json["extensionsUsed"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_known =
        |name: &str| is_harmless(name) || KNOWN_EXTENSIONS.iter().any(|known| name.starts_with(known));
    used.filter(|name| !is_known(name)).map(str::to_owned).collect()
}

/// Those of materials, then that of a VRM's thumbnail.
pub(super) fn to_textures<'a>(json: &'a mut Value) -> Vec<&'a mut Value> {
    let Some(members) = json.as_object_mut() else { return Vec::new() };
    let within = |(name, value): (&String, &'a mut Value)| match name.as_str() {
        "materials" => texture_slots(value),
        "extensions" => find(value, &["VRM/materialProperties/*/textureProperties/*", "VRM/meta/texture"]),
        _ => Vec::new(),
    };
    members.iter_mut().flat_map(within).collect()
}

/// Every extension of a material names a texture as glTF itself does: `"…Texture": {"index": N}`.
fn texture_slots<'a>(value: &'a mut Value) -> Vec<&'a mut Value> {
    let within = |(name, child): (&String, &'a mut Value)| {
        if name.to_lowercase().contains("texture") && child.get("index").is_some() {
            find(child, &["index"])
        } else if name == "extras" {
            Vec::new()
        } else {
            texture_slots(child)
        }
    };
    match value {
        Value::Array(list) => list.iter_mut().flat_map(texture_slots).collect(),
        Value::Object(members) => members.iter_mut().flat_map(within).collect(),
        _ => Vec::new(),
    }
}

/// The image of a VRM's thumbnail, unless a material uses it too.
pub(super) fn thumbnail_alone(json: &mut Value) -> Option<usize> {
    let own_texture = index(&json["extensions"]["VRM"]["meta"]["texture"]);
    let mut textures: Vec<usize> = to_textures(json).into_iter().filter_map(|it| index(it)).collect();
    if let Some(at) = textures.iter().position(|&texture| Some(texture) == own_texture) {
        textures.swap_remove(at);
    }
    let image_of = |texture: usize| index(&json["textures"][texture]["source"]);
    let in_materials: Vec<usize> = textures.into_iter().filter_map(image_of).collect();
    let thumbnail = own_texture.and_then(image_of).or_else(|| index(find(json, TO_THUMBNAIL_IMAGE).first()?));
    thumbnail.filter(|image| !in_materials.contains(image))
}
