//! Materials and their colour textures. Nothing here is worth refusing a rig for.

use super::File;
use super::buffers::{data_of, read_uri};
use super::document::{Document, WEBP, index, present};
use crate::error::{Fault, Parsed, item};
use crate::files::{Linked, Neighbours};
use crate::rig::OTHER_TEXTURES;
use crate::surface::share;
use crate::{Material, Rig, Wrap, limits};
use glam::{Affine2, Vec2};
use serde_json::Value;
use std::collections::HashMap;

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

pub(super) fn read(file: &File, neighbours: &mut Neighbours, rig: &mut Rig) {
    let document = &file.document;
    let mut images: HashMap<Option<usize>, Option<usize>> = HashMap::new();
    let mut bytes = 0;
    for declared in &document.materials {
        let number = index(&color_texture(declared)["index"]);
        let texture = number.and_then(|texture| document.textures.get(texture));
        let sampler =
            texture.and_then(|it| index(&it.sampler)).map_or(&Value::Null, |it| &document.samplers[it]);
        let wrap = ["wrapS", "wrapT"]
            .map(|way| Wrap::CODES.into_iter().find(|(_, code)| sampler[way] == *code).unwrap_or_default().0);
        let base_color_image = number.and_then(|number| {
            let source = texture.and_then(|it| index(&it.extensions[WEBP]["source"]).or(present(it.source)));
            *images.entry(source).or_insert_with(|| {
                let name = image_name(document, source).unwrap_or_else(|| format!("#{number}"));
                let image = image_bytes(file, source, neighbours)
                    .and_then(|image| limits::BYTES.spend(&mut bytes, image.bytes.len()).map(|()| image));
                rig.add_image(&name, image)
            })
        });
        rig.materials.push(Material { base_color_image, wrap, ..untextured(declared) });
    }
    let has_others = |material: &Value| {
        ["normalTexture", "occlusionTexture", "emissiveTexture"].iter().any(|name| material[name].is_object())
            || material["pbrMetallicRoughness"]["metallicRoughnessTexture"].is_object()
    };
    rig.undrawn.extend(document.materials.iter().any(has_others).then_some(OTHER_TEXTURES));
}

/// Which set of texture coordinates a material's colour uses, and `KHR_texture_transform` of them.
pub(super) fn uv_mapping(material: Option<&Value>) -> (u64, Affine2) {
    let texture = material.map_or(&Value::Null, color_texture);
    let transform = &texture["extensions"]["KHR_texture_transform"];
    let set = transform["texCoord"].as_u64().or(texture["texCoord"].as_u64()).unwrap_or(0);
    let (scale, offset) = (numbers(&transform["scale"], 1.0), numbers(&transform["offset"], 0.0));
    let angle = -number(&transform["rotation"], 0.0);
    (set, Affine2::from_scale_angle_translation(Vec2::from(scale), angle, Vec2::from(offset)))
}

fn color_texture(material: &Value) -> &Value {
    let diffuse = material["extensions"][SPECULAR_GLOSSINESS].get("diffuseTexture");
    diffuse.unwrap_or(&material["pbrMetallicRoughness"]["baseColorTexture"])
}

fn untextured(material: &Value) -> Material {
    let pbr = &material["pbrMetallicRoughness"];
    // A factor that only scales a map which we do not read would turn the whole surface to metal, or light it up.
    let is_unlit = material["extensions"].get("KHR_materials_unlit").is_some();
    let is_dielectric = is_unlit || pbr.get("metallicRoughnessTexture").is_some();
    let emissive =
        if material.get("emissiveTexture").is_some() { &Value::Null } else { &material["emissiveFactor"] };
    let (color, metallic, roughness) = match material["extensions"].get(SPECULAR_GLOSSINESS) {
        Some(old) => (&old["diffuseFactor"], 0.0, 1.0 - number(&old["glossinessFactor"], 1.0)),
        None => (
            &pbr["baseColorFactor"],
            number(&pbr["metallicFactor"], 1.0),
            number(&pbr["roughnessFactor"], 1.0),
        ),
    };
    let glow = number(&material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
    let read = Material {
        name: material["name"].as_str().unwrap_or_default().to_owned(),
        base_color: numbers(color, 1.0).map(share),
        metallic: if is_dielectric { 0.0 } else { share(metallic) },
        roughness: share(roughness),
        emissive: numbers(emissive, 0.0).map(|part| share(part * glow)),
        alpha_cutoff: (material["alphaMode"] == "MASK").then(|| share(number(&material["alphaCutoff"], 0.5))),
        is_unlit,
        ..Material::default()
    };
    if material["alphaMode"] == "BLEND" { read.blended() } else { read }
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |value| value as f32)
}

fn numbers<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&list[index], default))
}

fn image_name(document: &Document, source: Option<usize>) -> Option<String> {
    let image = document.images.get(source?)?;
    image.name.as_ref().or(image.uri.as_ref().filter(|uri| data_of(uri).is_none())).cloned()
}

fn image_bytes(file: &File, source: Option<usize>, neighbours: &mut Neighbours) -> Parsed<Linked> {
    let absent = || Fault::invalid("its source", "there is no PNG, JPEG or WebP");
    let image = item(&file.document.images, source.ok_or_else(absent)?, "image", "its source")?;
    match (image.buffer_view, &image.uri) {
        (Some(view), _) => Ok(Linked { bytes: file.views.get(view, "its image")?.to_vec(), file: None }),
        (None, Some(uri)) => read_uri(uri, neighbours),
        (None, None) => Err(absent()),
    }
}
