//! The GLB envelope.

use crate::error::{Fault, Parsed};

pub(crate) const MAGIC: &[u8; 4] = b"glTF";
const JSON: &[u8; 4] = b"JSON";
const BINARY: &[u8; 4] = b"BIN\0";

/// The JSON and the binary chunk. A text glTF is all JSON.
pub(crate) fn split(bytes: &[u8]) -> Parsed<(&[u8], &[u8])> {
    if !bytes.starts_with(MAGIC) {
        return Ok((bytes, &[]));
    }
    let word = |at: usize| match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(word) => Ok(u32::from_le_bytes(*word) as usize),
        None => Err(Fault::Truncated(format!("it ends at byte {}, inside a header", bytes.len()))),
    };
    let short = |needed: usize| Fault::Truncated(format!("it has {} of its {needed} bytes", bytes.len()));
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(Fault::Version { format: "GLB", found: version.to_string(), supported: "2" });
    }
    if length > bytes.len() {
        return Err(short(length));
    }
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at + 8 <= length {
        let end = (at + 8).saturating_add(word(at)?);
        let chunk = bytes.get(at + 8..end).ok_or_else(|| short(end))?;
        match &bytes[at + 4..at + 8] {
            kind if kind == JSON => json = json.or(Some(chunk)),
            kind if kind == BINARY => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at = end;
    }
    Ok((json.ok_or_else(|| Fault::invalid("byte 12", "there is no JSON chunk"))?, binary.unwrap_or_default()))
}

/// A GLB of the two chunks.
pub(crate) fn join(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let mut glb = [MAGIC.as_slice(), &2u32.to_le_bytes(), &[0; 4]].concat();
    for (kind, chunk, padding) in [(JSON, json, b' '), (BINARY, binary, 0)] {
        if !chunk.is_empty() {
            glb.extend((chunk.len().next_multiple_of(4) as u32).to_le_bytes());
            glb.extend(kind);
            glb.extend(chunk);
            glb.resize(glb.len().next_multiple_of(4), padding);
        }
    }
    let length = glb.len() as u32;
    glb[8..12].copy_from_slice(&length.to_le_bytes());
    glb
}
