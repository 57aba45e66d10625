//! The kinds of file that a bake can be, and the rig as each must have it.

use super::losses::listed;
use crate::model::error::invalid;
use crate::model::source::Source;
use crate::{Document, Error};
use glam::Affine3A;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use tonus_core::authoring::{affine, from_affine};
use tonus_formats::{Fence, Glb, Vrm};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Format {
    #[default]
    Glb,
    /// The GLB of a rig that is a VRM avatar.
    Vrm,
    /// A VRM animation: the humanoid's motion, with no model.
    Vrma,
    Bvh,
    Fbx,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Glb, Self::Vrm, Self::Vrma, Self::Bvh, Self::Fbx];

    pub fn extension(self) -> &'static str {
        ["glb", "vrm", "vrma", "bvh", "fbx"][self as usize]
    }

    /// By a file's extension.
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Whether a project's rig can be written as this.
    pub fn suits(self, document: &Document) -> bool {
        match self {
            Self::Glb | Self::Bvh | Self::Fbx => true,
            Self::Vrm => matches!(document.library.source.rig.vrm, Some(Vrm::Version0 | Vrm::Version1)),
            Self::Vrma => super::humanoid::missing_roles(document).is_empty(),
        }
    }

    /// Whether it drops the keys that a tolerance allows. The others have a key on every frame.
    pub fn reduces_keys(self) -> bool {
        !matches!(self, Self::Bvh | Self::Fbx)
    }

    /// The warning about what it cannot keep of a file or a clip, if there is anything.
    pub(super) fn loss(self, owner: impl Display, lost: &[impl AsRef<str>]) -> Option<String> {
        let name = match self {
            Self::Glb | Self::Vrm => "The bake",
            Self::Vrma => "A VRM animation",
            Self::Bvh => "BVH",
            Self::Fbx => "An FBX bake",
        };
        (!lost.is_empty()).then(|| format!("{name} cannot keep these of {owner}: {}.", listed(lost)))
    }

    /// Whether a character in it faces −Z.
    pub(super) fn faces_back(self, document: &Document) -> bool {
        self == Self::Vrm && document.library.source.rig.vrm == Some(Vrm::Version0)
    }
}

/// The folders, besides its rig's, that an output may embed files from.
#[derive(Debug, Clone, Default)]
pub struct EmbedScope {
    /// Its folder tree is the project's own.
    pub project_file: Option<PathBuf>,
    /// The user's word. No project can give it, since a project may be a stranger's.
    pub allowed_folders: Vec<PathBuf>,
}

impl EmbedScope {
    pub(super) fn fence(&self, document: &Document) -> Fence {
        let project = self.project_file.as_deref().map(crate::model::paths::absolute);
        let files = project.as_deref().into_iter().chain([&*document.library.source.path]);
        Fence::around(files, &self.allowed_folders)
    }
}

/// The rig's own file, standing as it does in a take unless it is wanted `as_declared`, or `output` is a VRM 0.x.
pub(super) fn open_rig(
    document: &Document,
    output: &Path,
    as_declared: bool,
    fence: &mut Fence,
) -> Result<Glb, Error> {
    let Source { path, rig, unsaved, .. } = &document.library.source;
    let format = Format::of(output).unwrap_or_default();
    if !format.suits(document) {
        let name = path.file_name().unwrap_or_default().display();
        let reason =
            format!("{name} is not a VRM avatar, so nothing made from it is one. End the name in .glb");
        return Err(invalid(output.display().to_string(), reason).into());
    }
    let mut glb = Glb::of(rig, path, unsaved.as_deref(), fence)?;
    let placement = document.library.rig.skeleton.placement();
    match (as_declared, format.faces_back(document)) {
        (true, _) => {}
        (false, false) => glb.place(placement),
        (false, true) => {
            let half_turn = Affine3A::from_quat(glam::Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
            glb.place(from_affine(&(half_turn * affine(&placement))));
        }
    }
    Ok(glb)
}
