//! Things that stand still, such as a tile of a stage: coloured meshes, once each or as many copies.

use super::binary::{Binary, VERTICES};
use super::tree::put;
use crate::hierarchy::unit_rotation;
use crate::product::{BLANK, SEAL, sealed_glb};
use glam::Vec3;
use serde_json::{Value, json};
use tonus_core::Transform;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// One mesh of a scenery file. Colours are sRGB with straight alpha.
#[derive(Debug, Clone, Default)]
pub struct SceneryPart<'a> {
    pub name: String,
    pub positions: &'a [[f32; 3]],
    /// These two are left out unless there is one for each position.
    pub normals: &'a [[f32; 3]],
    pub colors: &'a [[u8; 4]],
    pub indices: &'a [u32],
    /// Glossy and translucent, where all else is matt and opaque.
    pub is_water: bool,
    /// Where it stands, each time with a tint. With none, it stands once, as it is.
    pub copies: Vec<(Transform, [u8; 4])>,
}

/// A GLB file with a node for each part that has triangles. Copies use `EXT_mesh_gpu_instancing`.
pub fn write_scenery(parts: &[SceneryPart]) -> Vec<u8> {
    let mut binary = Binary::default();
    let linear: Vec<f32> = (0..=u8::MAX).map(linear).collect();
    let (mut nodes, mut meshes) = (Vec::new(), Vec::new());
    for part in parts.iter().filter(|part| !part.indices.is_empty()) {
        let mut node = json!({"name": part.name, "mesh": meshes.len()});
        if !part.copies.is_empty() {
            node["extensions"][INSTANCING]["attributes"] = copies(&part.copies, &linear, &mut binary);
        }
        nodes.push(node);
        meshes.push(json!({"name": part.name, "primitives": [primitive(part, &linear, &mut binary)]}));
    }
    let mut document = json!({"asset": {"version": "2.0", "generator": "Tonus"}});
    document["extras"][SEAL] = BLANK.into();
    if nodes.iter().any(|node| node.get("extensions").is_some()) {
        document["extensionsUsed"] = json!([INSTANCING]);
    }
    // glTF forbids an empty list.
    if !nodes.is_empty() {
        document["scene"] = 0.into();
        document["scenes"] = json!([{"nodes": (0..nodes.len()).collect::<Vec<_>>()}]);
        document["materials"] = json!([material("Land", 1.0, "OPAQUE"), material("Water", 0.1, "BLEND")]);
        document["buffers"] = json!([{"byteLength": binary.bytes.len()}]);
        (document["nodes"], document["meshes"]) = (nodes.into(), meshes.into());
    }
    put(&mut document, "accessors", binary.accessors);
    put(&mut document, "bufferViews", binary.views);
    sealed_glb(document, &binary.bytes)
}

fn material(name: &str, roughness: f32, alpha: &str) -> Value {
    json!({
        "name": name,
        "pbrMetallicRoughness": {"metallicFactor": 0.0, "roughnessFactor": roughness},
        "alphaMode": alpha,
        "doubleSided": true,
    })
}

/// An sRGB value as the share of light that glTF wants.
fn linear(value: u8) -> f32 {
    let share = f32::from(value) / 255.0;
    if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4).min(1.0) }
}

fn primitive(part: &SceneryPart, linear: &[f32], binary: &mut Binary) -> Value {
    let mut attributes = json!({"POSITION": binary.bounded(part.positions, VERTICES)});
    if part.normals.len() == part.positions.len() {
        let normals: Vec<[f32; 3]> =
            part.normals.iter().map(|&normal| Vec3::from(normal).normalize_or(Vec3::Y).into()).collect();
        attributes["NORMAL"] = binary.floats(&normals, VERTICES).into();
    }
    if part.colors.len() == part.positions.len() {
        let wide = |value: u8| (linear[usize::from(value)] * f32::from(u16::MAX)).round() as u16;
        let widened = |&[red, green, blue, alpha]: &[u8; 4]| {
            [wide(red), wide(green), wide(blue), u16::from_le_bytes([alpha; 2])]
        };
        let accessor = binary.shorts(&part.colors.iter().map(widened).collect::<Vec<_>>());
        binary.accessors[accessor]["normalized"] = true.into();
        attributes["COLOR_0"] = accessor.into();
    }
    json!({"attributes": attributes, "indices": binary.indices(part.indices), "material": u8::from(part.is_water)})
}

fn copies(copies: &[(Transform, [u8; 4])], linear: &[f32], binary: &mut Binary) -> Value {
    let columns = |(place, tint): &(Transform, [u8; 4])| {
        let tint = [0, 1, 2].map(|part| linear[usize::from(tint[part])]);
        (place.translation, unit_rotation(place.rotation), place.scale, tint)
    };
    let (translations, rotations, scales, tints): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        copies.iter().map(columns).collect();
    json!({
        "TRANSLATION": binary.floats(&translations, None),
        "ROTATION": binary.floats(&rotations, None),
        "SCALE": binary.floats(&scales, None),
        "_COLOR_0": binary.floats(&tints, None),
    })
}
