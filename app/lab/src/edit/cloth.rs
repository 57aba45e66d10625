//! Capes and flags: adding them to a tuning, and keeping them fitted to its ragdoll.

mod cut;
mod of_mesh;
mod paint;
mod shaping;
mod trunk;

pub use cut::{Cut, Kind};
pub use of_mesh::mesh_sheet;
pub use paint::{ClothStroke, Paint, pick};
pub use tonus_cloth::authoring::{DRAGS, GAPS, POINTS, Sheet, WEIGHTS};

use crate::model::cloth::sheets;
use crate::model::error::unknown;
use tonus_cloth::authoring::{EXTENSION, read, write};
use tonus_core::authoring::TuningFile;
use tonus_core::{Error, Skeleton};

/// Replaces a tuning's cloths, unchecked. A tuning with none has no trace of the extension.
fn set_sheets(tuning: &mut TuningFile, sheets: &[Sheet]) {
    if sheets.is_empty() {
        tuning.extensions.remove(EXTENSION);
    } else {
        tuning.extensions.insert(EXTENSION.to_owned(), write(sheets));
    }
}

/// A new cloth of the usual size for the rig, with a name that is free. It is not yet in the tuning.
pub fn new_sheet(tuning: &TuningFile, skeleton: &Skeleton, kind: Kind) -> Result<Sheet, Error> {
    let (taken, usual) = (sheets(tuning)?, Sheet::default());
    let mut sheet = Sheet {
        name: crate::model::names::free_name(kind.name(), |name| taken.iter().any(|it| it.name == name)),
        gap: cut::rounded(usual.gap * tuning.ragdoll.size()),
        ..usual
    };
    let cut = shaping::usual(&tuning.ragdoll, kind, &mut sheet);
    cut.apply(&mut sheet, &tuning.ragdoll, skeleton)?;
    Ok(sheet)
}

/// Puts a cloth in the place of the one of its name, or else last. On an error the tuning is as it was.
pub fn put(tuning: &mut TuningFile, sheet: Sheet) -> Result<(), Error> {
    let place = sheets(tuning)?.iter().position(|old| old.name == sheet.name);
    replace(tuning, place.unwrap_or(usize::MAX), sheet)
}

/// The same, by its place in the list.
pub fn replace(tuning: &mut TuningFile, place: usize, sheet: Sheet) -> Result<(), Error> {
    sheet.validate()?;
    let mut all = sheets(tuning)?;
    match all.get_mut(place) {
        Some(old) => *old = sheet,
        None => all.push(sheet),
    }
    set_sheets(tuning, &read(&write(&all))?);
    Ok(())
}

pub fn remove(tuning: &mut TuningFile, name: &str) -> Result<(), Error> {
    let mut all = sheets(tuning)?;
    let place = all.iter().position(|sheet| sheet.name == name);
    all.remove(place.ok_or_else(|| unknown("cloth", name, all.iter().map(|sheet| &sheet.name)))?);
    set_sheets(tuning, &all);
    Ok(())
}

/// Removes the cloth that moves a mesh, if one does.
pub fn remove_of_mesh(tuning: &mut TuningFile, mesh: &str) {
    if let Ok(mut all) = sheets(tuning) {
        all.retain(|sheet| sheet.mesh.as_deref() != Some(mesh));
        set_sheets(tuning, &all);
    }
}

/// Fits each cloth that moves a mesh to that again. It gives a sentence for each whose mesh is gone.
pub(crate) fn refit_meshes(tuning: &mut TuningFile, library: &crate::Library) -> Result<Vec<String>, Error> {
    let (mut all, mut notes) = (sheets(tuning)?, Vec::new());
    for sheet in &mut all {
        if let Some(Err(error)) = sheet.mesh.clone().map(|mesh| of_mesh::fit(sheet, library, &mesh)) {
            notes.push(format!(
                "The cloth \"{}\" keeps its shape, and is drawn by itself: {error}.",
                sheet.name
            ));
            sheet.mesh = None;
        }
    }
    set_sheets(tuning, &all);
    Ok(notes)
}

/// Changes the name of each cloth's bone.
pub(crate) fn rename_bones(tuning: &mut TuningFile, rename: impl Fn(&mut String)) {
    if let Ok(mut all) = sheets(tuning) {
        all.iter_mut().for_each(|sheet| rename(&mut sheet.bone));
        set_sheets(tuning, &all);
    }
}

/// Fits the cloths to a ragdoll that is `growth` times as tall as the one that they were cut for. One whose bone is
/// gone moves to the chest. It gives a sentence for each that did.
pub(crate) fn refit(tuning: &mut TuningFile, skeleton: &Skeleton, growth: f32) -> Result<Vec<String>, Error> {
    let (mut all, mut notes) = (sheets(tuning)?, Vec::new());
    for sheet in &mut all {
        if skeleton.find(&sheet.bone).is_none() {
            sheet.bone.clone_from(&trunk::chest(&tuning.ragdoll).bone);
            let Sheet { name, bone, .. } = &sheet;
            notes.push(format!("The cloth \"{name}\" has lost its bone, and hangs from {bone}."));
        }
        sheet.gap = cut::rounded(sheet.gap * growth);
        match Cut::of(sheet) {
            Some(cut) => cut.grown(growth).apply(sheet, &tuning.ragdoll, skeleton)?,
            None => {
                let points = sheet.ribs.iter_mut().flatten().chain(sheet.pole.iter_mut().flatten());
                points.flatten().for_each(|metres| *metres *= growth);
            }
        }
    }
    set_sheets(tuning, &all);
    Ok(notes)
}

/// Gives `to` the cloths of `from`, cut for its own ragdoll. `counterpart` gives its bone for one of the other's.
pub(crate) fn copy(
    from: &TuningFile,
    to: &mut TuningFile,
    counterpart: impl Fn(&str) -> Option<String>,
) -> Result<Vec<String>, Error> {
    if !from.extensions.contains_key(EXTENSION) {
        return Ok(Vec::new());
    }
    let mut copies = TuningFile::new(to.ragdoll.clone());
    let skeleton = copies.clone().validated()?.skeleton();
    // A mesh's cloth fits no other rig.
    set_sheets(&mut copies, &Vec::from_iter(sheets(from)?.into_iter().filter(|sheet| sheet.mesh.is_none())));
    rename_bones(&mut copies, |bone| *bone = counterpart(bone).unwrap_or_default());
    let notes = refit(&mut copies, &skeleton, to.ragdoll.height / from.ragdoll.height)?;
    for sheet in sheets(&copies)? {
        put(to, sheet)?;
    }
    Ok(notes)
}
