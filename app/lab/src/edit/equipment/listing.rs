//! The rig's meshes and the items from other files, as one list; and changing what a mesh is.

use super::add_mesh;
use crate::edit::cloth;
use crate::edit::references::remove_item;
use crate::model::cloth::sheets;
use crate::model::error::unknown;
use crate::model::meshes;
use crate::{Document, Error};
use itertools::Itertools;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum MeshKind {
    Body,
    Equipment,
    Cloth,
}

#[derive(Debug, Clone, Serialize)]
pub struct Listed {
    pub name: String,
    pub kind: MeshKind,
    pub shown: bool,
    /// Whether the user has left it in the fit.
    pub fitted: bool,
    /// An item's bone, and its mass in kilograms.
    pub bone: Option<String>,
    pub mass: Option<f32>,
    /// Of an item that is not in the rig.
    pub file: Option<PathBuf>,
}

pub fn list(Document { project, library }: &Document) -> Vec<Listed> {
    let sheets = sheets(&project.tuning).unwrap_or_default();
    let listed = |name: &str| {
        let item = project.tuning.equipment.iter().find(|item| item.name == name);
        let settings = project.meshes.get(name).copied().unwrap_or_default();
        let is_cloth = sheets.iter().any(|sheet| sheet.mesh.as_deref() == Some(name));
        Listed {
            name: name.to_owned(),
            kind: item
                .map_or(if is_cloth { MeshKind::Cloth } else { MeshKind::Body }, |_| MeshKind::Equipment),
            shown: item.map_or(!settings.hidden, |item| !item.stowed),
            fitted: !settings.unfitted,
            bone: item.map(|item| item.bone.clone()),
            mass: item.map(|item| item.mass),
            file: project.equipment_files.get(name).cloned(),
        }
    };
    meshes::names(&library.rig)
        .chain(project.equipment_files.keys().map(String::as_str))
        .map(listed)
        .collect()
}

/// Makes a mesh of the rig part of the body, an item or a cloth. It stays shown or hidden.
pub fn make(document: &mut Document, name: &str, kind: MeshKind) -> Result<(), Error> {
    let names = meshes::names(&document.library.rig).collect_vec();
    let before = list(document).into_iter().find(|it| it.name == name && it.file.is_none());
    let before = before.ok_or_else(|| unknown("mesh of the rig", name, &names))?;
    if before.kind == kind {
        return Ok(());
    }
    let Document { project, library } = document;
    match kind {
        MeshKind::Equipment => return add_mesh(document, name),
        MeshKind::Body => cloth::remove_of_mesh(&mut project.tuning, name),
        MeshKind::Cloth => {
            let sheet = cloth::mesh_sheet(&project.tuning, library, name)?;
            cloth::put(&mut project.tuning, sheet)?;
        }
    }
    remove_item(project, name);
    super::show(document, name, before.shown)
}
