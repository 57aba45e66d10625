//! Materials, with colour textures that are embedded or lie near the file.

use super::nodes::matrix;
use crate::error::{Fault, Parsed};
use crate::files::{Linked, Neighbours};
use crate::rig::OTHER_TEXTURES;
use crate::surface::share;
use crate::{Material, Rig, Wrap, image_bytes};
use glam::{Affine3A, Vec3};
use image::RgbaImage;
use image::imageops::FilterType;
use std::collections::HashMap;

pub(super) fn read(scene: &ufbx::Scene, neighbours: &mut Neighbours, rig: &mut Rig) {
    let mut images = HashMap::new();
    for declared in &scene.materials {
        let textures = [color_texture(declared), opacity_texture(declared)];
        let image = shown_texture(declared).and_then(|shown| {
            let key = textures.map(|texture| texture.map(path_of));
            *images.entry(key).or_insert_with(|| {
                let [color, opacity] = textures.map(|texture| Some(read_texture(texture?, neighbours)));
                let image = match (color, opacity) {
                    (Some(Ok(color)), Some(Ok(opacity))) if key[0] != key[1] => {
                        seen_through(Some(color), opacity)
                    }
                    (None, Some(opacity)) => opacity.and_then(|opacity| seen_through(None, opacity)),
                    (Some(Ok(color)), Some(Err(fault))) => {
                        rig.add_image(file_name(key[1]?), Err(fault));
                        Ok(color)
                    }
                    (color, _) => color?,
                };
                rig.add_image(file_name(path_of(shown)), image)
            })
        });
        rig.materials.push(material(declared, image));
    }
    let has_others = |material: &ufbx::Material| {
        let read = [color_texture(material), opacity_texture(material)].map(|it| it.map(path_of));
        material
            .textures
            .iter()
            .flat_map(|it| &it.texture.file_textures)
            .any(|it| !read.contains(&Some(path_of(it))))
    };
    rig.undrawn.extend(scene.materials.iter().any(|it| has_others(it)).then_some(OTHER_TEXTURES));
}

pub(super) fn color_texture(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    let texture = material.pbr.base_color.texture.as_ref().or(material.fbx.diffuse_color.texture.as_ref())?;
    texture.file_textures.into_iter().next()
}

fn opacity_texture(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    let maps = [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor];
    maps.into_iter().find_map(|map| map.texture.as_ref())?.file_textures.into_iter().next()
}

/// The one whose coordinates and wrapping count.
pub(super) fn shown_texture(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    color_texture(material).or_else(|| opacity_texture(material))
}

fn path_of(texture: &ufbx::Texture) -> &str {
    let paths = [&texture.relative_filename, &texture.filename, &texture.element.name];
    paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| path)
}

fn read_texture(texture: &ufbx::Texture, neighbours: &mut Neighbours) -> Parsed<Linked> {
    match texture.content.size {
        0 => neighbours.read(&spellings(path_of(texture))),
        _ => Ok(Linked { bytes: texture.content.to_vec(), file: None }),
    }
}

/// One image with the `color`, or white, and with the alpha of `opacity`, or its brightness if it has none.
fn seen_through(color: Option<Linked>, opacity: Linked) -> Parsed<Linked> {
    let damaged = || Fault::invalid("its data", "it is not a whole PNG, JPEG or WebP");
    let mask = image_bytes::decode(&opacity.bytes).ok_or_else(damaged)?;
    let mut pixels = match &color {
        Some(color) => image_bytes::decode(&color.bytes).ok_or_else(damaged)?.into_rgba8(),
        None => RgbaImage::from_pixel(mask.width(), mask.height(), [255; 4].into()),
    };
    let mask = mask.resize_exact(pixels.width(), pixels.height(), FilterType::Triangle).into_luma_alpha8();
    let channel = usize::from(mask.pixels().any(|pixel| pixel[1] < 255));
    pixels.pixels_mut().zip(mask.pixels()).for_each(|(pixel, mask)| pixel[3] = mask[channel]);
    let bytes = image_bytes::as_png(&pixels.into()).ok_or_else(damaged)?;
    Ok(Linked { bytes, file: color.and_then(|color| color.file).or(opacity.file) })
}

/// From 0 to 1, apart from any texture. Exporters that mean an opaque material sometimes write a wholly clear one.
fn opacity(material: &ufbx::Material) -> f32 {
    let (fbx, stated) = (&material.fbx, material.element.props.find_prop("Opacity"));
    let (factor, color) = (fbx.transparency_factor.value_vec4.x, fbx.transparency_color.value_vec4);
    // Maya puts it in the colour under a factor of 1, and other programs in the factor.
    let clearness = if factor < 1.0 { factor } else { (color.x + color.y + color.z) / 3.0 };
    let own = (material.features.opacity.enabled && material.pbr.opacity.has_value)
        .then_some(material.pbr.opacity.value_vec4.x);
    let opacity = share(own.or(stated.map(|it| it.value_vec4.x)).unwrap_or(1.0 - clearness) as f32);
    if opacity == 0.0 || opacity_texture(material).is_some() { 1.0 } else { opacity }
}

/// FBX's coordinates start at the bottom left, and ours at the top left.
pub(super) fn image_from_uv(material: Option<&ufbx::Material>) -> Affine3A {
    let flip = Affine3A::from_translation(Vec3::Y) * Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0));
    match material.and_then(shown_texture) {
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
    let mut base_color = match (color(&pbr.base_color), color_texture(declared)) {
        (_, Some(_)) if base_color_image.is_some() => [1.0; 4],
        (None, _) | (Some([0.0, 0.0, 0.0]), Some(_)) => plain.base_color,
        (Some([red, green, blue]), _) => [red, green, blue, 1.0],
    };
    let glow = if pbr.emission_color.texture.is_some() { 0.0 } else { number(&pbr.emission_factor, 0.0) };
    base_color[3] = opacity(declared);
    let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    let read = Material {
        name: declared.element.name.to_string(),
        base_color,
        base_color_image,
        metallic: if declared.features.pbr.enabled { number(&pbr.metalness, 0.0) } else { 0.0 },
        roughness: number(&pbr.roughness, plain.roughness),
        emissive: color(&pbr.emission_color).unwrap_or_default().map(|part| part * glow),
        wrap: shown_texture(declared).map(|it| [it.wrap_u, it.wrap_v].map(wrap)).unwrap_or_default(),
        ..plain
    };
    let is_clear = base_color[3] < 1.0 || base_color_image.and(opacity_texture(declared)).is_some();
    if is_clear { read.blended() } else { read }
}
