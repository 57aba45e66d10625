//! The engine that a project's game is made in.

use serde::{Deserialize, Serialize};
use std::path::Path;
use strum::{EnumString, IntoStaticStr, VariantArray};

/// It chooses the language of the handoff page.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Engine {
    Godot,
    Unity,
    Unreal,
    Bevy,
    C,
    CSharp,
    Rust,
}

impl Engine {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn label(self) -> &'static str {
        ["Godot", "Unity", "Unreal", "Bevy", "C or C++", "C#", "Rust"][self as usize]
    }

    /// The nearest engine's project that a file is in, with that project's folder.
    pub fn around(file: &Path) -> Option<(Self, std::path::PathBuf)> {
        let of_folder = |folder: &Path| {
            let has_uproject = || {
                folder
                    .read_dir()
                    .into_iter()
                    .flatten()
                    .flatten()
                    .any(|it| it.path().extension() == Some("uproject".as_ref()))
            };
            let marks = [("project.godot", Self::Godot), ("ProjectSettings/ProjectVersion.txt", Self::Unity)];
            let marked = marks.into_iter().find(|(mark, _)| folder.join(mark).is_file()).map(|it| it.1);
            marked
                .or_else(|| has_uproject().then_some(Self::Unreal))
                .map(|engine| (engine, folder.to_owned()))
        };
        super::paths::absolute(file).ancestors().skip(1).find_map(of_folder)
    }
}
