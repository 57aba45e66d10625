//! Putting the add-on into a Godot project that a tuning is exported to.

use super::output::{Author, Consent, Kind, Outputs};
use crate::model::engine::Engine;
use crate::model::error::invalid;
use crate::{Document, Error};
use std::path::{Path, PathBuf};

const ADD_ON: Kind = Kind { recognise: |_, _| Author::Other, refusal: "it is in the add-on's way" };

/// In a project, and in the `share/tonus/godot` of a release archive.
const FOLDER: &str = "addons/tonus";
const MANIFEST: &str = "tonus.gdextension";

/// The add-on that came with this program, which is in its archive's `bin` or at its top.
pub fn shipped() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let mut folders =
        program.ancestors().skip(1).take(2).map(|top| top.join("share/tonus/godot").join(FOLDER));
    folders.find(|folder| folder.join(MANIFEST).is_file())
}

impl Document {
    /// If `tuning_file` is in a Godot project that has no add-on, this copies in the `shipped` one and gives its folder.
    pub fn install_add_on(
        &self,
        tuning_file: &Path,
        shipped: Option<&Path>,
    ) -> Result<Option<PathBuf>, Error> {
        let Some((Engine::Godot, project)) = Engine::around(tuning_file) else { return Ok(None) };
        let folder = project.join(FOLDER);
        // Godot lists one that has been moved elsewhere. It refuses a second.
        let listed = std::fs::read_to_string(project.join(".godot/extension_list.cfg")).unwrap_or_default();
        let listed = listed.lines().filter_map(|line| line.strip_prefix("res://")).map(|it| project.join(it));
        if listed.chain([folder.join(MANIFEST)]).any(|it| it.ends_with(MANIFEST) && it.is_file()) {
            return Ok(None);
        }
        let remedy = "it needs the add-on, which this copy of Tonus lacks. Copy share/tonus/godot/addons from a release archive into it";
        let shipped = shipped.ok_or_else(|| invalid(project.display().to_string(), remedy))?;
        let mut outputs = Outputs::new(self, &Consent::Nothing);
        let names = ["", "bin"].into_iter().flat_map(|within| {
            let entries = shipped.join(within).read_dir().into_iter().flatten().flatten();
            entries.map(move |entry| Path::new(within).join(entry.file_name()))
        });
        // Godot loads the library as soon as it sees the manifest.
        let mut names = Vec::from_iter(names.filter(|name| shipped.join(name).is_file()));
        names.sort_by_key(|name| name.ends_with(MANIFEST));
        outputs.plan(names.iter().map(|name| (folder.join(name), &ADD_ON)))?;
        for name in names {
            outputs.write(&folder.join(&name), &tonus_formats::read_file(&shipped.join(&name))?)?;
        }
        outputs.commit().map(|_| Some(folder))
    }
}
