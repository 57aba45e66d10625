//! Seals the GLB, FBX and BVH files that Tonus writes, so that it can tell them from those that hold somebody's work.

use crate::Fnv;
use crate::gltf::container;
use serde_json::Value;

/// The member of a GLB's `extras` that holds its seal.
pub(crate) const SEAL: &str = "tonusProduct";
/// What stands in a seal's place while the file is hashed.
pub(crate) const BLANK: &str = "0000000000000000";
/// BVH has no comments, so its seal follows this many decimals of the frame time, where it changes no time.
pub(crate) const BVH_DECIMALS: usize = 10;
/// What Tonus 0.1.0 wrote there, whatever the file held.
const FIXED_BVH_MARK: &[u8] = b"86687001";

/// How the creator of an FBX starts if it stands as in the editor, and if it stands as its rig's file declares.
pub(crate) const FBX_AS_PLACED: &str = "Tonus bake";
pub(crate) const FBX_AS_DECLARED: &str = "Tonus unplaced bake";
/// What follows either, before the seal.
pub(crate) const FBX_LEAD: &str = ", sealed ";
/// The creator is among the first records.
const FBX_HEADER_BYTES: usize = 1024;

/// What a file's seal says of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Seal {
    /// Every byte is as Tonus wrote it.
    Whole,
    /// Tonus 0.1.0 wrote it, and no edit shows. Its seal leaves out a GLB's JSON, which names these clips, and all
    /// of a BVH file.
    Partial {
        clips: Vec<String>,
    },
    /// Tonus wrote it, and something has changed it since.
    Broken,
    Absent,
}

/// What a sealed GLB was written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Bake,
    Ragdoll,
    Scenery,
}

impl Product {
    /// Only a bake has clips. It may have rigid bodies too, from its rig's file.
    pub fn of_glb(file: &[u8]) -> Self {
        let text = container::split(file).map_or(&[][..], |(text, _)| text);
        let json = serde_json::from_slice::<Value>(text).unwrap_or_default();
        if json["animations"].is_array() {
            Self::Bake
        } else if json["extensions"]["KHR_physics_rigid_bodies"].is_object() {
            Self::Ragdoll
        } else {
            Self::Scenery
        }
    }
}

fn hash<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> u64 {
    Fnv::BITS_64.with(bytes.into_iter().copied()).value()
}

/// Of a file whose seal starts `at` this byte.
fn hash_around(file: &[u8], at: usize) -> u64 {
    hash(file[..at].iter().chain(BLANK.as_bytes()).chain(&file[at + BLANK.len()..]))
}

fn hexadecimal(hash: u64) -> String {
    format!("{hash:016x}")
}

fn decimal(hash: u64) -> String {
    format!("{:016}", hash % 10_u64.pow(16))
}

/// The GLB of a document whose `extras` have a [`BLANK`] seal.
pub(crate) fn sealed_glb(mut json: Value, binary: &[u8]) -> Vec<u8> {
    let blank = hash(&container::join(json.to_string().as_bytes(), binary));
    json["extras"][SEAL] = hexadecimal(blank).into();
    container::join(json.to_string().as_bytes(), binary)
}

/// Fills in the [`BLANK`] seal that starts `at` this byte.
pub(crate) fn seal_bvh(file: &mut [u8], at: usize) {
    let seal = decimal(hash_around(file, at));
    file[at..][..BLANK.len()].copy_from_slice(seal.as_bytes());
}

/// Where an FBX's seal starts.
fn fbx_seal_at(file: &[u8]) -> Option<usize> {
    let lead =
        file.windows(FBX_LEAD.len()).take(FBX_HEADER_BYTES).position(|it| it == FBX_LEAD.as_bytes())?;
    Some(lead + FBX_LEAD.len()).filter(|at| at + BLANK.len() <= file.len())
}

/// Fills in the [`BLANK`] seal of an FBX's creator.
pub(crate) fn seal_fbx(file: &mut [u8]) {
    if let Some(at) = fbx_seal_at(file) {
        let seal = hexadecimal(hash_around(file, at));
        file[at..][..BLANK.len()].copy_from_slice(seal.as_bytes());
    }
}

impl Seal {
    pub fn of_fbx(file: &[u8]) -> Self {
        match fbx_seal_at(file) {
            Some(at) if file[at..].starts_with(hexadecimal(hash_around(file, at)).as_bytes()) => Self::Whole,
            Some(_) => Self::Broken,
            None => Self::Absent,
        }
    }

    pub fn of_glb(file: &[u8]) -> Self {
        let Ok((text, binary)) = container::split(file) else { return Self::Absent };
        let json = serde_json::from_slice::<Value>(text).unwrap_or_default();
        let Some(seal) = json["extras"][SEAL].as_str() else { return Self::Absent };
        let at = file.windows(BLANK.len()).position(|it| it == seal.as_bytes());
        if at.is_some_and(|at| hexadecimal(hash_around(file, at)) == seal) {
            Self::Whole
        } else if hexadecimal(hash(binary)) == seal
            && container::join(json.to_string().as_bytes(), binary) == file
        {
            let clips = json["animations"].as_array().into_iter().flatten();
            Self::Partial { clips: clips.map(|clip| clip["name"].as_str().unwrap_or("").into()).collect() }
        } else {
            Self::Broken
        }
    }

    pub fn of_bvh(file: &[u8]) -> Self {
        const LEAD: &[u8] = b"\nFrame Time: ";
        let digits_from = |at: usize| file[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let Some(lead) = file.windows(LEAD.len()).position(|it| it == LEAD) else { return Self::Absent };
        let point = lead + LEAD.len() + digits_from(lead + LEAD.len());
        if file.get(point) != Some(&b'.') {
            return Self::Absent;
        }
        let at = point + 1 + BVH_DECIMALS;
        match file.get(at..point + 1 + digits_from(point + 1)) {
            Some(FIXED_BVH_MARK) if has_its_written_layout(file) => Self::Partial { clips: Vec::new() },
            Some(FIXED_BVH_MARK) => Self::Broken,
            Some(seal) if seal.len() != BLANK.len() => Self::Absent,
            Some(seal) if seal == decimal(hash_around(file, at)).as_bytes() => Self::Whole,
            Some(_) => Self::Broken,
            None => Self::Absent,
        }
    }
}

/// Whether a BVH file has as many frames as it states, with six decimals to each number. Few edits keep that.
fn has_its_written_layout(file: &[u8]) -> bool {
    let motion = str::from_utf8(file).ok().and_then(|text| text.rsplit_once("\nMOTION\nFrames: "));
    let mut lines = motion.map_or("", |(_, motion)| motion).split_terminator('\n');
    let stated = lines.next().and_then(|count| count.parse::<usize>().ok());
    let frames = lines.skip(1);
    let is_written = |number: &str| number.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 6);
    stated == Some(frames.clone().count()) && frames.flat_map(|frame| frame.split(' ')).all(is_written)
}
