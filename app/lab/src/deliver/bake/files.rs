//! The files of a bake: what they are called, and which ones Tonus can make again.

use super::Format;
use crate::Document;
use crate::deliver::output::{Author, Kind};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use tonus_formats::paths::folded;
use tonus_formats::{Product, Seal};

const REFUSAL: &str = "it holds a model, a clip or other work that Tonus did not bake";
/// Bytes in a file's name. Most file systems allow no more.
const LONGEST_NAME: usize = 255;

/// A bake.
const GLB: Kind = Kind { recognise: |file, it| glb_author(file, it, Product::Bake), refusal: REFUSAL };
const BVH: Kind = Kind { recognise: |file, it| author(Seal::of_bvh(&read(file)), it), refusal: REFUSAL };
const FBX: Kind = Kind { recognise: |file, it| author(Seal::of_fbx(&read(file)), it), refusal: REFUSAL };
pub const RAGDOLL: Kind =
    Kind { recognise: |file, it| glb_author(file, it, Product::Ragdoll), refusal: REFUSAL };
/// A piece of a stage.
pub const TILE: Kind =
    Kind { recognise: |file, it| glb_author(file, it, Product::Scenery), refusal: REFUSAL };

impl Format {
    /// The kind of output that a bake in it is.
    pub fn kind(self) -> &'static Kind {
        match self {
            Self::Glb | Self::Vrm | Self::Vrma => &GLB,
            Self::Bvh => &BVH,
            Self::Fbx => &FBX,
        }
    }
}

fn glb_author(file: &Path, document: &Document, wanted: Product) -> Author {
    let bytes = read(file);
    match (Seal::of_glb(&bytes), Product::of_glb(&bytes)) {
        (Seal::Whole | Seal::Partial { .. }, found) if found != wanted => Author::TonusAs(match found {
            Product::Bake => "it is another kind of output, a bake",
            Product::Ragdoll => "it is another kind of output, an exported ragdoll",
            Product::Scenery => "it is another kind of output, a piece of a stage",
        }),
        // Its JSON only lays out its binary data, so a seal on that will do.
        (Seal::Partial { .. }, Product::Scenery) => Author::Tonus,
        (seal, _) => author(seal, document),
    }
}

fn read(file: &Path) -> Vec<u8> {
    tonus_formats::read_file(file).unwrap_or_default()
}

fn author(seal: Seal, document: &Document) -> Author {
    match seal {
        Seal::Whole => Author::Tonus,
        Seal::Partial { clips } if clips.iter().all(|clip| names_a_take(clip, document)) => {
            Author::LikelyTonus
        }
        Seal::Partial { .. } | Seal::Broken => Author::Editor,
        Seal::Absent => Author::Other,
    }
}

/// Whether a bake of this project could have given a clip this name.
fn names_a_take(name: &str, document: &Document) -> bool {
    let scenarios = document.project.scenario_names();
    let is_of = |clip: &str| {
        let scenario = name.strip_prefix(clip).and_then(|rest| rest.strip_prefix('_'));
        name == clip || scenario.is_some_and(|scenario| scenarios.contains(&scenario))
    };
    let rest = crate::model::clips::Motion::rest();
    scenarios.contains(&name)
        || is_of(rest.name())
        || document.library.motions.iter().any(|it| is_of(it.name()))
}

/// A file for each take, such as `NAME_TAKE.bvh`, under names that differ on any file system.
pub(super) fn one_each<'a>(
    output: &Path,
    format: Format,
    takes: impl Iterator<Item = &'a str>,
) -> Vec<PathBuf> {
    let (stem, mut taken) = (output.file_stem().unwrap_or_default().to_string_lossy(), HashSet::new());
    let extension = format.extension();
    let own_file = |take: &str| {
        let plain = take.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
        let whole = format!("{stem}_{plain}");
        let name = |clashes: usize| {
            let name = format!("{whole}{}.{extension}", "_".repeat(clashes));
            if name.len() <= LONGEST_NAME {
                return name;
            }
            let ending = format!("_{}.{extension}", clashes + 1);
            format!("{}{ending}", &whole[..whole.floor_char_boundary(LONGEST_NAME - ending.len())])
        };
        output.with_file_name(
            (0..).map(name).find(|name| taken.insert(folded(name.as_ref()))).unwrap_or_default(),
        )
    };
    takes.map(own_file).collect()
}
