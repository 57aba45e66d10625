//! A rig's own glTF document, written again as one GLB with other clips or further nodes.

use super::binary::{Binary, VERTICES};
use super::tree::{index, indices, items, member, push, put, remove};
use super::{node, repack, write_glb};
use crate::error::{Error, Fault};
use crate::files::{Linked, Neighbours, read_file};
use crate::gltf::parts::Parts;
use crate::product::{BLANK, SEAL, sealed_glb};
use crate::{Encoding, Fence, Rig, image_bytes, load};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::Path;
use tonus_core::Transform;
use tonus_core::authoring::affine;

/// Two placements that differ by no more than this in any number are the same but for rounding.
const ROUNDING: f32 = 1e-6;

/// A rig's file with its buffers and images embedded and its animations removed. Nodes keep their indices.
pub struct Glb {
    pub(super) parts: Parts,
    pub(super) binary: Binary,
    /// What could not be kept, a sentence each.
    pub warnings: Vec<String>,
}

impl Glb {
    /// The file from which `rig` was loaded; `unsaved` is its content if it is not on disk. An FBX or BVH file is
    /// converted by [`write_glb`]. It fails if a mesh or a skin has data in a file beyond the `fence`.
    pub fn of(rig: &Rig, file: &Path, unsaved: Option<&[u8]>, fence: &mut Fence) -> Result<Self, Error> {
        let bytes = unsaved.map_or_else(|| read_file(file), |bytes| Ok(bytes.to_vec()))?;
        if !load::is_gltf(&bytes, rig.encoding) {
            return Self::converted(rig, file, fence);
        }
        let parts = Parts::read(&bytes, rig.encoding, rig.other_scene, &mut Neighbours::of(file));
        let mut parts = parts.map_err(|fault| fault.of(file))?;
        rig.other_scene.into_iter().for_each(|scene| *member(&mut parts.json, "scene") = scene.into());
        let rests = parts.skeleton.rest_pose();
        if rig.file_bones.iter().map(|&bone| rests.get(bone)).eq(rig.skeleton.rest_pose().iter().map(Some)) {
            parts.nodes = rig.file_bones.iter().map(|&bone| parts.nodes[bone]).collect();
            parts.skeleton = rig.skeleton.clone();
        }
        if parts.skeleton != rig.skeleton {
            return Err(Fault::Changed.of(file));
        }
        Self::repacked(parts, file, fence, Vec::new())
    }

    /// What reading the rig left out, this lacks too.
    pub(super) fn converted(rig: &Rig, file: &Path, fence: &mut Fence) -> Result<Self, Error> {
        let mut bare = Rig { clips: Vec::new(), ..rig.clone() };
        for (number, material) in bare.materials.iter_mut().enumerate() {
            material
                .base_color_image
                .take_if(|_| rig.meshes.iter().all(|mesh| mesh.material != Some(number)));
        }
        let parts = Parts::read(&write_glb(&bare), Encoding::UTF_8, None, &mut Neighbours::of(file));
        let mut parts = parts.map_err(|fault| fault.of(file))?;
        // A texture from another file is a link again, so that it meets the fence as a glTF's does.
        let images =
            items(&mut parts.json, "images").iter_mut().zip(&mut parts.linked_images).zip(bare.images);
        for ((written, linked), image) in images.filter(|(_, image)| image.file.is_some()) {
            let uri = utf8_percent_encode(&image.name, NON_ALPHANUMERIC).to_string();
            *written = json!({"name": image.name, "uri": uri});
            *linked = Some(Ok(Linked { bytes: image_bytes::portable(&image.encoded), file: image.file }));
        }
        Self::repacked(parts, file, fence, bare.warnings)
    }

    fn repacked(
        mut parts: Parts,
        file: &Path,
        fence: &mut Fence,
        mut warnings: Vec<String>,
    ) -> Result<Self, Error> {
        let binary =
            repack::repack(&mut parts, file, fence, &mut warnings).map_err(|fault| fault.of(file))?;
        Ok(Self { parts, binary, warnings })
    }

    /// Gives the skeleton this placement, in a node above the scene. None is added if it has it already.
    pub fn place(&mut self, placement: Transform) {
        if affine(&placement).abs_diff_eq(affine(&self.parts.skeleton.placement()), ROUNDING) {
            return;
        }
        let Some(existing) = self.parts.placement_node else { return self.add_placement(placement) };
        set_transform(&mut items(&mut self.parts.json, "nodes")[existing], &placement);
    }

    fn add_placement(&mut self, placement: Transform) {
        let json = &mut self.parts.json;
        let nodes = json["nodes"].as_array().map_or(&[][..], Vec::as_slice);
        let children: HashSet<usize> = nodes.iter().flat_map(|node| indices(&node["children"])).collect();
        let shown: HashSet<usize> =
            indices(&json["scenes"][index(&json["scene"]).unwrap_or(0)]["nodes"]).collect();
        // A skin follows its joints wherever its own node is, and validators want that node at the top.
        let is_only_skin = |at: usize| {
            nodes[at].get("skin").is_some()
                && nodes[at].get("children").is_none()
                && !self.parts.nodes.contains(&at)
        };
        let is_moved = |&at: &usize| {
            !children.contains(&at) && (shown.is_empty() || shown.contains(&at)) && !is_only_skin(at)
        };
        let moved: Vec<usize> = (0..nodes.len()).filter(is_moved).collect();
        let mut parent = node("Placement", &placement, &moved);
        parent["extras"]["tonusKind"] = "placement".into();
        let parent = push(json, "nodes", parent);
        for scene in items(json, "scenes") {
            let mut seen = HashSet::new();
            let roots =
                indices(&scene["nodes"]).map(|at| if moved.binary_search(&at).is_ok() { parent } else { at });
            let roots = roots.filter(|&at| seen.insert(at)).map(Value::from).collect();
            put(scene, "nodes", roots);
        }
    }

    /// The index of a bone's node.
    pub fn node_of(&self, bone: usize) -> usize {
        self.parts.nodes[bone]
    }

    /// Adds a node under another, and gives its index.
    pub fn add_child(&mut self, parent: usize, name: &str, transform: &Transform) -> usize {
        let child = push(&mut self.parts.json, "nodes", node(name, transform, &[]));
        push(&mut items(&mut self.parts.json, "nodes")[parent], "children", child.into());
        child
    }

    /// Adds a mesh that no node shows, and gives its index.
    pub fn add_unseen_mesh(&mut self, name: &str, points: &[[f32; 3]], triangles: &[[u32; 3]]) -> usize {
        let (points, corners) =
            (self.binary.bounded(points, VERTICES), self.binary.indices(triangles.as_flattened()));
        let mesh =
            json!({"name": name, "primitives": [{"attributes": {"POSITION": points}, "indices": corners}]});
        push(&mut self.parts.json, "meshes", mesh)
    }

    pub fn uses(&self, extension: &str) -> bool {
        self.parts.json["extensionsUsed"].as_array().is_some_and(|used| used.contains(&extension.into()))
    }

    pub(super) fn declare(&mut self, extension: &str) {
        if !self.uses(extension) {
            push(&mut self.parts.json, "extensionsUsed", extension.into());
        }
    }

    /// Sets one property of an extension on a node.
    pub fn extend_node(&mut self, node: usize, extension: &str, property: &str, value: Value) {
        self.declare(extension);
        let node = &mut items(&mut self.parts.json, "nodes")[node];
        *member(member(member(node, "extensions"), extension), property) = value;
    }

    /// The index of `item` in a list of one of the document's extensions. It is added unless it is there.
    pub fn share(&mut self, extension: &str, list: &str, item: Value) -> usize {
        self.declare(extension);
        let extension = member(member(&mut self.parts.json, "extensions"), extension);
        let found = items(extension, list).iter().position(|other| *other == item);
        found.unwrap_or_else(|| push(extension, list, item))
    }

    /// The file, sealed as one that Tonus may replace.
    pub fn into_bytes(self) -> Vec<u8> {
        let (mut json, binary) = (self.parts.json, self.binary);
        put(&mut json, "accessors", binary.accessors);
        put(&mut json, "bufferViews", binary.views);
        if items(&mut json, "animations").is_empty() {
            remove(&mut json, "animations");
        }
        match items(&mut json, "buffers").first_mut().filter(|_| !binary.bytes.is_empty()) {
            Some(chunk) => *member(chunk, "byteLength") = binary.bytes.len().into(),
            None => drop(remove(&mut json, "buffers")),
        }
        *member(member(&mut json, "extras"), SEAL) = BLANK.into();
        sealed_glb(json, &binary.bytes)
    }
}

pub(super) fn set_transform(target: &mut Value, transform: &Transform) {
    remove(target, "matrix");
    let mut written = node("", transform, &[]);
    for property in ["translation", "rotation", "scale"] {
        *member(target, property) = written[property].take();
    }
}
