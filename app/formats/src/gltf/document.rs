//! The part of glTF's JSON that Tonus uses. The `gltf` crate refuses whole files over parts that we skip.

use crate::error::{Fault, Parsed};
use crate::{Encoding, limits, text};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

pub(crate) const POINTER: &str = "KHR_animation_pointer";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const WEBP: &str = "EXT_texture_webp";
pub(super) const CONSTRAINT: &str = "VRMC_node_constraint";

/// The extensions that Tonus follows. Of a material's variants it shows the default, and it has lights of its own.
const HONOURED: [&str; 18] = [
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    POINTER,
    VISIBILITY,
    WEBP,
    "KHR_texture_transform",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_variants",
    "KHR_lights_punctual",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    "VRMC_springBone",
    CONSTRAINT,
];
/// How the names begin of those that change only how a rig looks. Its bones and clips can be read without them.
const OF_LOOKS: [&str; 5] = ["KHR_lights_", "KHR_materials_", "KHR_texture_", "EXT_texture_", "VRM"];

/// In the extras of an animation that Tonus baked with its rig standing as in the take.
pub(crate) const BAKED: &str = "tonusBaked";

/// Declares JSON objects in which every member may be left out.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(crate) struct $name { $($(#[$attribute])* pub $field: $type),* }
    )*};
}

objects! {
    Document {
        asset: Option<Asset>,
        extensions_required: Vec<String>,
        extensions_used: Value,
        extensions: Value,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        skins: Vec<Skin>,
        meshes: Vec<Mesh>,
        animations: Vec<Animation>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Value>,
        textures: Vec<Texture>,
        samplers: Value,
        images: Vec<Image>,
    }
    Header { asset: Asset }
    Asset { version: Value, min_version: Value }
    Scene { name: Value, nodes: Vec<usize> }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Value,
        extensions: Value,
        extras: Value,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Value, extras: Value }
    // Old VRM exporters write -1 for a member that should have been left out.
    Primitive {
        attributes: BTreeMap<String, i64>,
        indices: Option<i64>,
        material: Option<i64>,
        mode: Option<u32>,
        targets: Value,
        extras: Value,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: usize, attributes: BTreeMap<String, u32> }
    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Sampler>, extras: Value }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String, extensions: Value }
    Sampler { input: usize, output: usize, interpolation: Option<String> }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize, extensions: ViewExtensions }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")] meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    Buffer { uri: Option<String> }
    Texture { source: Option<i64>, sampler: Value, extensions: Value }
    Image { name: Option<String>, uri: Option<String>, buffer_view: Option<usize> }
}

/// An index, unless it is left out or negative.
pub(crate) fn present(index: Option<i64>) -> Option<usize> {
    usize::try_from(index?).ok()
}

pub(super) fn is_honoured(extension: &str) -> bool {
    HONOURED.contains(&extension)
}

pub(crate) fn is_harmless(extension: &str) -> bool {
    is_honoured(extension) || OF_LOOKS.iter().any(|prefix| extension.starts_with(prefix))
}

/// A list's items, and none if it is no list.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An index, if it is one.
pub(crate) fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

impl Target {
    pub(super) fn pointer(&self) -> Option<&str> {
        self.extensions[POINTER]["pointer"].as_str().filter(|_| self.path == "pointer")
    }

    /// A pointer to what a plain target can name becomes that target.
    fn resolve(&mut self, nodes: usize) -> Option<()> {
        let (node, path) = self.pointer()?.strip_prefix("/nodes/")?.split_once('/')?;
        let node = node.parse().ok().filter(|&node| node < nodes && NODE_PATHS.contains(&path))?;
        (self.path, self.node) = (path.to_owned(), Some(node));
        Some(())
    }
}

pub(super) const NODE_PATHS: [&str; 4] = ["translation", "rotation", "scale", "weights"];

/// What some exporters end their JSON with.
const PADDING: [char; 2] = ['\0', '\u{1a}'];

/// All of it, with nothing interpreted.
pub(super) fn parse_whole(json: &[u8], encoding: Encoding) -> Parsed<Value> {
    let text = text::decode(json, encoding)?;
    text.trim_end_matches(PADDING).parse().map_err(|error| syntax_fault(&text, &error))
}

pub(super) fn parse(json: &[u8], encoding: Encoding) -> Parsed<Document> {
    let text = text::decode(json, encoding)?;
    let text = text.trim_end_matches(PADDING);
    let with_whole_numbers = |error: serde_json::Error| {
        let mut json = text.parse().ok().filter(|_| error.is_data());
        json.iter_mut().for_each(drop_zero_fractions);
        json.and_then(|json| serde_json::from_value(json).ok()).ok_or(error)
    };
    let mut document: Document = serde_json::from_str(text).or_else(with_whole_numbers).map_err(|error| {
        // Another version has another shape, and the version is the better explanation.
        let version =
            serde_json::from_str(text).ok().and_then(|header: Header| validate_version(&header.asset).err());
        version.unwrap_or_else(|| syntax_fault(text, &error))
    })?;
    validate_version(document.asset.as_ref().ok_or(Fault::UnknownFormat)?)?;
    if let Some(name) = document.extensions_required.iter().find(|name| !is_harmless(name)) {
        return Err(Fault::Extension(name.clone()));
    }
    limits::NODES.validate(document.nodes.len())?;
    limits::CLIPS.validate(document.animations.len())?;
    for channel in document.animations.iter_mut().flat_map(|animation| &mut animation.channels) {
        channel.target.resolve(document.nodes.len());
    }
    Ok(document)
}

/// glTF lets a whole number be written as `3.0`, and some languages write no other.
fn drop_zero_fractions(json: &mut Value) {
    match json {
        Value::Array(list) => list.iter_mut().for_each(drop_zero_fractions),
        Value::Object(members) => members.values_mut().for_each(drop_zero_fractions),
        number => {
            if let Some(whole) = number.as_f64().filter(|&it| it as i64 as f64 == it) {
                *number = (whole as i64).into();
            }
        }
    }
}

fn syntax_fault(text: &str, error: &serde_json::Error) -> Fault {
    let place = format!("line {}, column {}", error.line(), error.column());
    if error.is_eof() {
        return Fault::Truncated(format!("its JSON ends at {place}"));
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    if ["NaN", "Inf", "inf"].iter().any(|word| rest.starts_with(word)) {
        return Fault::invalid(place, "a number is NaN or infinite");
    }
    Fault::invalid(place, error.to_string().split(" at line ").next().unwrap_or_default())
}

/// Any 2.x is readable unless it says that 2.0 is not enough.
fn validate_version(asset: &Asset) -> Parsed<()> {
    let spelled = |value: &Value| {
        value.as_str().map(|text| text.trim().to_owned()).or(value.as_f64().map(|n| n.to_string()))
    };
    let other_major = spelled(&asset.version).filter(|version| version.split('.').next() != Some("2"));
    let needs_more =
        spelled(&asset.min_version).filter(|version| version.parse().is_ok_and(|n: f64| n > 2.0));
    match other_major.or(needs_more) {
        Some(found) => Err(Fault::Version { format: "glTF", found, supported: "2.0" }),
        None => Ok(()),
    }
}

/// Per node, whether it is one of the `pending` or hangs from one.
pub(super) fn below(document: &Document, mut pending: Vec<usize>) -> Vec<bool> {
    let mut below = vec![false; document.nodes.len()];
    while let Some(index) = pending.pop() {
        if below.get_mut(index).is_some_and(|is_below| !std::mem::replace(is_below, true)) {
            pending.extend(&document.nodes[index].children);
        }
    }
    below
}
