//! Writes a rig as one GLB file.

mod animations;
mod binary;
mod clips;
mod meshes;
mod original;
mod repack;
mod scenery;
mod tree;
mod vrm_animation;

pub use animations::{Carried, Target};
pub use original::Glb;
pub use scenery::{SceneryPart, write_scenery};

use crate::gltf::container;
use crate::hierarchy::unit_rotation;
use crate::surface::share;
use crate::{BoneKind, Material, Rig, Wrap, image_bytes};
use binary::Binary;
use serde_json::{Value, json};
use tonus_core::Transform;

/// The rig's skeleton, meshes, materials, images and clips. The same rig always gives the same bytes, and
/// [`load_bytes`](crate::load_bytes) gives the same bones back, in the same order.
pub fn write_glb(rig: &Rig) -> Vec<u8> {
    let mut binary = Binary::default();
    let (mut nodes, mut roots) = bone_nodes(rig);
    let geometry = meshes::write(rig, &mut binary);
    roots.extend(nodes.len()..nodes.len() + geometry.nodes.len());
    nodes.extend(geometry.nodes);
    let animations = rig.clips.iter().map(|clip| clips::write(clip, &rig.skeleton, &mut binary)).collect();
    let images = rig.images.iter().map(|image| {
        let encoded = image_bytes::portable(&image.encoded);
        let kind = if encoded.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
        json!({"name": image.name, "mimeType": kind, "bufferView": binary.view(&encoded, None)})
    });
    let images = images.collect();
    // An image's own texture has its index, and repeats. One that wraps otherwise is added.
    let mut textures: Vec<Value> = (0..rig.images.len()).map(|image| json!({"source": image})).collect();
    let mut samplers = Vec::new();
    let mut texture_of = |material: &Material| {
        let image = material.base_color_image?;
        if material.wrap == [Wrap::Repeat; 2] {
            return Some(image);
        }
        let [across, down] = material.wrap.map(|wrap| Wrap::CODES[wrap as usize].1);
        textures.push(json!({"source": image, "sampler": samplers.len()}));
        samplers.push(json!({"wrapS": across, "wrapT": down}));
        Some(textures.len() - 1)
    };
    let materials = rig.materials.iter().map(|it| material(it, texture_of(it))).collect();
    let lists = [
        ("scenes", vec![json!({"nodes": roots})]),
        ("nodes", nodes),
        ("skins", geometry.skins),
        ("meshes", geometry.meshes),
        ("materials", materials),
        ("textures", textures),
        ("samplers", samplers),
        ("images", images),
        ("animations", animations),
    ];
    let mut document = json!({"asset": {"version": "2.0", "generator": "Tonus"}, "scene": 0});
    let buffers =
        Vec::from_iter((!binary.bytes.is_empty()).then(|| json!({"byteLength": binary.bytes.len()})));
    let of_binary = [("accessors", binary.accessors), ("bufferViews", binary.views), ("buffers", buffers)];
    lists.into_iter().chain(of_binary).for_each(|(name, list)| tree::put(&mut document, name, list));
    container::join(document.to_string().as_bytes(), &binary.bytes)
}

/// A node for each bone, with the bone's index; and the scene's root.
fn bone_nodes(rig: &Rig) -> (Vec<Value>, Vec<usize>) {
    let skeleton = &rig.skeleton;
    let mut children = vec![Vec::new(); skeleton.bone_count()];
    let mut roots = Vec::new();
    for (bone, parent) in skeleton.parents().iter().enumerate() {
        parent.map_or(&mut roots, |parent| &mut children[parent]).push(bone);
    }
    let bones = skeleton.names().iter().zip(skeleton.rest_pose()).zip(&children);
    let mut nodes: Vec<Value> = bones.map(|((name, rest), children)| node(name, rest, children)).collect();
    for (node, kind) in nodes.iter_mut().zip(&rig.bone_kinds) {
        match kind {
            BoneKind::Joint => {}
            BoneKind::Carrier => node["extras"]["tonusKind"] = "carrier".into(),
            BoneKind::Tip => node["extras"]["tonusKind"] = "tip".into(),
        }
    }
    for (bone, role) in &rig.humanoid {
        nodes[*bone]["extras"]["tonusRole"] = role.as_str().into();
    }
    // A skin's joints must share a root.
    if roots.len() > 1 || skeleton.placement() != Transform::IDENTITY {
        let mut placement = node("Placement", &skeleton.placement(), &roots);
        placement["extras"]["tonusKind"] = "placement".into();
        roots = vec![nodes.len()];
        nodes.push(placement);
    }
    (nodes, roots)
}

fn node(name: &str, transform: &Transform, children: &[usize]) -> Value {
    let mut node = json!({
        "name": name,
        "translation": transform.translation,
        "rotation": unit_rotation(transform.rotation).map(|part| part.clamp(-1.0, 1.0)),
        "scale": transform.scale,
    });
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}

fn material(material: &Material, texture: Option<usize>) -> Value {
    let mut written = json!({
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": material.base_color.map(share),
            "metallicFactor": share(material.metallic),
            "roughnessFactor": share(material.roughness),
        },
        "emissiveFactor": material.emissive.map(share),
        "doubleSided": true,
    });
    if let Some(texture) = texture {
        written["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": texture});
    }
    if material.is_blended {
        written["alphaMode"] = "BLEND".into();
    } else if let Some(cutoff) = material.alpha_cutoff {
        written["alphaMode"] = "MASK".into();
        written["alphaCutoff"] = share(cutoff).into();
    }
    written
}
