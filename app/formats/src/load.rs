//! Tells formats apart and hands a file to its reader.

use crate::error::{Error, Fault, Parsed};
use crate::files::{Neighbours, read_file};
use crate::{BoneKind, Encoding, Fence, Rig, Unsimulated, bvh, fbx, gltf, limits, text};
use std::path::Path;

/// The file extensions of everything that [`load`] reads, in lower case.
pub const EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "vrma", "fbx", "bvh"];

/// How far into a text file its first word is looked for.
const OPENING_BYTES: usize = 4096;

type Reader = fn(&[u8], Encoding, &mut Neighbours) -> Parsed<Rig>;

/// Reads a rig as its file declares it. Its text is UTF-8, unless a byte order mark says otherwise.
pub fn load(path: &Path) -> Result<Rig, Error> {
    load_as(path, Encoding::UTF_8)
}

/// The same, for text in any encoding.
pub fn load_as(path: &Path, encoding: Encoding) -> Result<Rig, Error> {
    parse(path, &read_file(path)?, encoding).and_then(|rig| with_skeleton(rig, path))
}

/// The same for a level, a prop or a weapon, which needs meshes and no skeleton.
pub fn load_model(path: &Path, encoding: Encoding) -> Result<Rig, Error> {
    match parse(path, &read_file(path)?, encoding) {
        Ok(rig) if rig.meshes.iter().any(|mesh| !mesh.indices.is_empty()) => Ok(rig),
        Ok(_) | Err(Error { fault: Fault::NoSkeleton, .. }) => Err(Fault::NoMesh.of(path)),
        Err(error) => Err(error),
    }
}

/// Nodes that only carry meshes are no skeleton.
fn with_skeleton(rig: Rig, path: &Path) -> Result<Rig, Error> {
    let has_joints = rig.bone_kinds.iter().any(|kind| *kind != BoneKind::Carrier);
    if has_joints { Ok(rig) } else { Err(Fault::NoSkeleton.of(path)) }
}

/// The same, with the meshes of another of a glTF's [scenes](Rig::scenes).
pub fn load_scene(path: &Path, encoding: Encoding, scene: usize) -> Result<Rig, Error> {
    parse_with(path, encoding, |neighbours| {
        gltf::read_scene(&read_file(path).map_err(|error| error.fault)?, encoding, Some(scene), neighbours)
    })
}

/// Reads a rig from memory. `name` is for messages and for finding buffers and textures beside it. The content
/// decides the format; the extension only chooses whose complaint a damaged file gets.
pub fn load_bytes(name: &Path, bytes: &[u8]) -> Result<Rig, Error> {
    parse(name, bytes, Encoding::UTF_8).and_then(|rig| with_skeleton(rig, name))
}

/// Decodes a rig's text, and reads no further.
pub fn validate_encoding(path: &Path, encoding: Encoding) -> Result<(), Error> {
    let bytes = read_file(path)?;
    if bytes.starts_with(fbx::MAGIC) {
        return Ok(());
    }
    let decoded = gltf::container::split(&bytes).and_then(|(text, _)| text::decode(text, encoding));
    decoded.map(drop).map_err(|fault| fault.of(path))
}

fn parse(name: &Path, bytes: &[u8], encoding: Encoding) -> Result<Rig, Error> {
    parse_with(name, encoding, |neighbours| reader(name, bytes, encoding)?(bytes, encoding, neighbours))
}

fn parse_with(
    name: &Path,
    encoding: Encoding,
    read: impl FnOnce(&mut Neighbours) -> Parsed<Rig>,
) -> Result<Rig, Error> {
    let mut neighbours = Neighbours::of(name);
    let mut rig = read(&mut neighbours).map_err(|fault| fault.of(name))?;
    rig.drop_coarser_meshes();
    Ok(Rig { files: std::iter::once(name.to_owned()).chain(neighbours.read).collect(), encoding, ..rig })
}

/// Without NULs, so that UTF-16 with no mark reaches its reader, which asks for the encoding.
fn opening(bytes: &[u8], encoding: Encoding) -> String {
    let text = encoding.glance(&bytes[..bytes.len().min(OPENING_BYTES)]);
    text.replace('\0', "").trim_start().to_ascii_lowercase()
}

pub(crate) fn is_gltf(bytes: &[u8], encoding: Encoding) -> bool {
    bytes.starts_with(gltf::container::MAGIC) || opening(bytes, encoding).starts_with('{')
}

fn reader(name: &Path, bytes: &[u8], encoding: Encoding) -> Parsed<Reader> {
    limits::BYTES.validate(bytes.len())?;
    tonus_core::authoring::validate_bytes(bytes)?;
    let opening = opening(bytes, encoding);
    let opens_with = |words: &[&str]| words.iter().any(|word| opening.starts_with(word));
    let extension = name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match extension.as_str() {
        _ if bytes.is_empty() => Err(Fault::Empty),
        _ if is_gltf(bytes, encoding) => Ok(gltf::read),
        _ if bytes.starts_with(fbx::MAGIC) || opens_with(&["; fbx", "fbxheaderextension"]) => Ok(fbx::read),
        _ if opens_with(&["hierarchy"]) => Ok(bvh::read),
        "gltf" => Ok(gltf::read),
        "bvh" => Ok(bvh::read),
        "fbx" if opens_with(&[";"]) => Ok(fbx::read),
        _ if gltf::container::MAGIC.starts_with(bytes) || fbx::MAGIC.starts_with(bytes) => {
            Err(Fault::Truncated("it ends inside its header".to_owned()))
        }
        _ => Err(tonus_core::authoring::validate_text(&opening)
            .map_or_else(Fault::from, |()| Fault::UnknownFormat)),
    }
}

impl Unsimulated {
    /// Of these clips of the file from which `rig` was loaded; `unsaved` is its content if it is not on disk.
    /// It fails if any of their keys, the bones' too, are in a file beyond the `fence`.
    pub fn read(
        rig: &Rig,
        file: &Path,
        unsaved: Option<&[u8]>,
        clips: &[usize],
        fence: &mut Fence,
    ) -> Result<Vec<Self>, Error> {
        let bytes = unsaved.map_or_else(|| read_file(file), |bytes| Ok(bytes.to_vec()))?;
        if !is_gltf(&bytes, rig.encoding) {
            return Ok(vec![Self::default(); clips.len()]);
        }
        gltf::unsimulated::read(&bytes, rig, file, clips, fence).map_err(|fault| fault.of(file))
    }
}
