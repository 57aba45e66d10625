//! Tells the model files that Tonus can make again from those that hold somebody's work.

use crate::gltf::container;
use crate::{EXTENSIONS, fbx, read_file};
use serde_json::Value;
use std::path::Path;

/// The member of a GLB's `extras` that holds its [`seal`].
pub(crate) const SEAL: &str = "tonusProduct";
/// BVH has no comments, so its mark is these digits after the frame time's tenth decimal, where they change no time.
pub(crate) const BVH_MARK: &str = "86687001";

/// FNV-1a of a GLB's padded binary chunk. A program that edits the file may keep its extras, but not these bytes.
pub(crate) fn seal(binary: &[u8]) -> Value {
    let padded = binary.iter().chain(&[0; 3]).take(binary.len().next_multiple_of(4));
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", padded.fold(0xcbf2_9ce4_8422_2325, step)).into()
}

/// Whether a file is a model or a clip, by its name or its content, and not a bake, a ragdoll or a stage's tile as
/// Tonus wrote it. A damaged or unreadable one counts; a missing or empty one has nothing to lose.
pub fn is_source_model(file: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    if !file.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
        return false;
    }
    let extension = file.extension().unwrap_or_default();
    let is_named = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    let Ok(bytes) = read_file(&file) else { return is_named };
    let is_model =
        [container::MAGIC.as_slice(), fbx::MAGIC, b"HIERARCHY"].iter().any(|magic| bytes.starts_with(magic));
    (is_named || is_model) && !is_sealed_glb(&bytes) && !is_marked_bvh(&bytes)
}

fn is_sealed_glb(bytes: &[u8]) -> bool {
    container::split(bytes).is_ok_and(|(json, binary)| {
        serde_json::from_slice::<Value>(json).is_ok_and(|json| json["extras"][SEAL] == seal(binary))
    })
}

fn is_marked_bvh(bytes: &[u8]) -> bool {
    let frame_time = bytes.split(|&byte| byte == b'\n').find(|line| line.starts_with(b"Frame Time:"));
    frame_time.is_some_and(|line| line.trim_ascii_end().ends_with(BVH_MARK.as_bytes()))
}
