//! Materials, and their colour textures inside the file.

use super::record::{ENUM, Id, NUMBER, Objects, Record, field, properties, property, vector_property};
use crate::{Fence, Image, Material, Rig, Wrap, image_bytes};
use glam::Vec3;
use std::path::Path;

/// Gives each material's object. `file` is the rig's.
pub(super) fn write(
    rig: &Rig,
    file: &Path,
    fence: &mut Fence,
    objects: &mut Objects,
    warnings: &mut Vec<String>,
) -> Vec<Id> {
    let mut textures = std::collections::BTreeMap::new();
    let write = |(index, material): (usize, &Material)| {
        let name = if material.name.is_empty() { format!("material{index}") } else { material.name.clone() };
        let id = objects.add(["Material", "Material", ""], &name, contents(material));
        let texture = material.base_color_image.and_then(|image| {
            *textures.entry((image, material.wrap.map(|it| it == Wrap::Clamp))).or_insert_with(|| {
                let written = texture(&rig.images[image], image, material.wrap, file, fence, objects);
                written.map_err(|warning| warnings.push(warning)).ok()
            })
        });
        if let Some(texture) = texture {
            objects.connect_to_property(texture, id, "DiffuseColor");
            if material.alpha_cutoff.is_some() {
                objects.connect_to_property(texture, id, "TransparentColor");
            }
        }
        id
    };
    rig.materials.iter().enumerate().map(write).collect()
}

fn contents(material: &Material) -> [Record; 4] {
    let color =
        |name, color: &[f32]| vector_property(name, ["Color", "", "A"], Vec3::from_slice(color).as_dvec3());
    // The inverse of how Blender and ufbx make a roughness of it.
    let shininess = (10.0 * (1.0 - f64::from(material.roughness))).powi(2);
    let opacity = if material.is_blended { f64::from(material.base_color[3]) } else { 1.0 };
    let list = [
        color("DiffuseColor", &material.base_color),
        property("DiffuseFactor", NUMBER, 1.0),
        color("TransparentColor", &[if opacity < 1.0 { 1.0 } else { 0.0 }; 3]),
        property("TransparencyFactor", NUMBER, 1.0 - opacity),
        property("Opacity", NUMBER, opacity),
        color("EmissiveColor", &material.emissive),
        property("EmissiveFactor", NUMBER, 1.0),
        property("Shininess", NUMBER, shininess),
        property("ShininessExponent", NUMBER, shininess),
        property("ReflectionFactor", NUMBER, f64::from(material.metallic)),
    ];
    [field("Version", 102), field("ShadingModel", "Phong"), field("MultiLayer", 0), properties(list)]
}

/// The error is a sentence on why it is left out.
fn texture(
    image: &Image,
    index: usize,
    wrap: [Wrap; 2],
    owner: &Path,
    fence: &mut Fence,
    objects: &mut Objects,
) -> Result<Id, String> {
    let mut bytes = image_bytes::portable(&image.encoded);
    image_bytes::trim(&mut bytes);
    if let Some(file) = &image.file {
        let admitted = fence.admit(file, owner, || image_bytes::is_valid(&bytes));
        admitted.map_err(|fault| format!("An image is left out: {fault}."))?;
    }
    // Readers unpack it under this name, so it must be its own, and lead to no other folder.
    let stem = Path::new(&image.name).file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("{}_{index}", stem.replace(|letter: char| !letter.is_alphanumeric(), "_"));
    let file =
        format!("{name}.{}", if image_bytes::kind_of(&bytes) == Some("image/png") { "png" } else { "jpg" });
    let relative = || field("RelativeFilename", file.as_str());
    let contents =
        [field("Type", "Clip"), field("Filename", file.as_str()), relative(), field("Content", bytes)];
    let video = objects.add(["Video", "Video", "Clip"], &name, contents);
    let contents = [
        field("Type", "TextureVideoClip"),
        field("Version", 202),
        field("TextureName", format!("{name}\0\u{1}Texture")),
        properties([
            property("CurrentTextureBlendMode", ENUM, 0),
            property("WrapModeU", ENUM, i32::from(wrap[0] == Wrap::Clamp)),
            property("WrapModeV", ENUM, i32::from(wrap[1] == Wrap::Clamp)),
            property("UseMaterial", ["bool", "", ""], 1),
        ]),
        field("Media", format!("{name}\0\u{1}Video")),
        field("FileName", file.as_str()),
        relative(),
    ];
    let texture = objects.add(["Texture", "Texture", ""], &name, contents);
    objects.connect(video, texture);
    Ok(texture)
}
