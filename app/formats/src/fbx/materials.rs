//! Materials, with colour textures that are embedded or lie near the file.

use super::nodes::matrix;
use crate::files::{Linked, Neighbours};
use crate::rig::OTHER_TEXTURES;
use crate::surface::share;
use crate::{Material, Rig};
use glam::{Affine3A, Vec3};
use std::collections::HashMap;

pub(super) fn read(scene: &ufbx::Scene, neighbours: &mut Neighbours, rig: &mut Rig) {
    let mut images: HashMap<&str, Option<usize>> = HashMap::new();
    for declared in &scene.materials {
        let texture = color_texture(declared);
        let image = texture.and_then(|texture| {
            let path = [&texture.relative_filename, &texture.filename, &texture.element.name];
            let path: &str = path.into_iter().find(|path| !path.is_empty()).map_or("", |path| path);
            let mut read = || match texture.content.size {
                0 => neighbours.read(&spellings(path)),
                _ => Ok(Linked { bytes: texture.content.to_vec(), file: None }),
            };
            *images.entry(path).or_insert_with(|| rig.add_image(file_name(path), read()))
        });
        rig.materials.push(material(declared, image));
    }
    let has_others = |material: &ufbx::Material| {
        let color = color_texture(material).map(|texture| &*texture.filename);
        material
            .textures
            .iter()
            .flat_map(|it| &it.texture.file_textures)
            .any(|it| Some(&*it.filename) != color)
    };
    rig.undrawn.extend(scene.materials.iter().any(|it| has_others(it)).then_some(OTHER_TEXTURES));
}

pub(super) fn color_texture(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    let texture = material.pbr.base_color.texture.as_ref().or(material.fbx.diffuse_color.texture.as_ref())?;
    texture.file_textures.into_iter().next()
}

/// FBX's coordinates start at the bottom left, and ours at the top left.
pub(super) fn image_from_uv(material: Option<&ufbx::Material>) -> Affine3A {
    let flip = Affine3A::from_translation(Vec3::Y) * Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0));
    match material.and_then(color_texture) {
        Some(texture) if texture.has_uv_transform => flip * matrix(&texture.texture_to_uv),
        _ => flip,
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The stored path is often from the artist's machine, so the usual places near the file are tried too.
pub(super) fn spellings(path: &str) -> [String; 4] {
    let name = file_name(path);
    [path.to_owned(), name.to_owned(), format!("textures/{name}"), format!("../textures/{name}")]
}

fn material(declared: &ufbx::Material, base_color_image: Option<usize>) -> Material {
    let (pbr, plain) = (&declared.pbr, Material::default());
    let number = |map: &ufbx::MaterialMap, default: f32| {
        if map.has_value { share(map.value_vec4.x as f32) } else { default }
    };
    let color = |map: &ufbx::MaterialMap| {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        map.has_value.then_some([x, y, z].map(|part| share(part as f32)))
    };
    // A texture replaces the colour; it does not multiply it. So the colour behind a missing one may be black.
    let base_color = match (color(&pbr.base_color), color_texture(declared)) {
        _ if base_color_image.is_some() => [1.0; 4],
        (None, _) | (Some([0.0, 0.0, 0.0]), Some(_)) => plain.base_color,
        (Some([red, green, blue]), _) => [red, green, blue, 1.0],
    };
    let glow = if pbr.emission_color.texture.is_some() { 0.0 } else { number(&pbr.emission_factor, 0.0) };
    Material {
        name: declared.element.name.to_string(),
        base_color,
        base_color_image,
        metallic: if declared.features.pbr.enabled { number(&pbr.metalness, 0.0) } else { 0.0 },
        roughness: number(&pbr.roughness, plain.roughness),
        emissive: color(&pbr.emission_color).unwrap_or_default().map(|part| part * glow),
        alpha_cutoff: None,
    }
}
