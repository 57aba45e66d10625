//! Tells formats apart and hands a file to its reader.

use crate::error::{Error, Fault, Parsed};
use crate::files::{Neighbours, read_file};
use crate::{Rig, bvh, fbx, gltf, limits, text};
use std::path::Path;

/// The file extensions of everything that [`load`] reads, in lower case.
pub const EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "vrma", "fbx", "bvh"];

/// How far into a text file its first word is looked for.
const OPENING_BYTES: usize = 4096;

type Reader = fn(&[u8], &mut Neighbours) -> Parsed<Rig>;

/// Reads a rig as its file declares it.
pub fn load(path: &Path) -> Result<Rig, Error> {
    load_bytes(path, &read_file(path)?)
}

/// Reads a rig from memory. `name` is for messages and for finding buffers and textures beside it. The content
/// decides the format; the extension only chooses whose complaint a damaged file gets.
pub fn load_bytes(name: &Path, bytes: &[u8]) -> Result<Rig, Error> {
    let mut neighbours = Neighbours::of(name);
    let mut rig =
        reader(name, bytes).and_then(|read| read(bytes, &mut neighbours)).map_err(|fault| fault.of(name))?;
    rig.files = std::iter::once(name.to_owned()).chain(neighbours.read).collect();
    Ok(rig)
}

fn opening(bytes: &[u8]) -> String {
    text::decode(&bytes[..bytes.len().min(OPENING_BYTES)]).trim_start().to_ascii_lowercase()
}

pub(crate) fn is_gltf(bytes: &[u8]) -> bool {
    bytes.starts_with(gltf::container::MAGIC) || opening(bytes).starts_with('{')
}

fn reader(name: &Path, bytes: &[u8]) -> Parsed<Reader> {
    limits::BYTES.check(bytes.len())?;
    let opening = opening(bytes);
    let opens_with = |words: &[&str]| words.iter().any(|word| opening.starts_with(word));
    let extension = name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match extension.as_str() {
        _ if bytes.is_empty() => Err(Fault::Empty),
        _ if opens_with(&["version https://git-lfs"]) => Err(Fault::LfsPointer),
        _ if is_gltf(bytes) => Ok(gltf::read),
        _ if bytes.starts_with(fbx::MAGIC) || opens_with(&["; fbx", "fbxheaderextension"]) => Ok(fbx::read),
        _ if opens_with(&["hierarchy"]) => Ok(bvh::read),
        "gltf" => Ok(gltf::read),
        "bvh" => Ok(bvh::read),
        "fbx" if opens_with(&[";"]) => Ok(fbx::read),
        _ if gltf::container::MAGIC.starts_with(bytes) || fbx::MAGIC.starts_with(bytes) => {
            Err(Fault::Truncated("it ends inside its header".to_owned()))
        }
        _ => Err(Fault::UnknownFormat),
    }
}
