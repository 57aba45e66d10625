//! The changes that read other files into the open project.

use super::file_name;
use crate::editor::shared::Change;
use crate::editor::widgets::{Report, count};
use std::path::PathBuf;
use tonus_formats::Fault;
use tonus_lab::edit::{copying, reimport, roles};
use tonus_lab::{Document, Project};

/// Runs `change`, and gives the library's warnings that it brought.
fn new_warnings<T>(document: &mut Document, change: impl FnOnce(&mut Document) -> T) -> (T, Vec<String>) {
    let earlier = document.library.warnings.clone();
    let result = change(document);
    (result, document.library.warnings.iter().filter(|warning| !earlier.contains(warning)).cloned().collect())
}

/// Whether a clip file that is new since `before` has any motion.
fn has_keys(document: &Document, before: &Document) -> bool {
    let new = document.library.clip_sources.iter().skip(before.library.clip_sources.len());
    new.flat_map(|source| &source.rig.clips).any(|clip| !clip.tracks().is_empty())
}

impl Change {
    /// Adds the clips of files and folders.
    pub(super) fn add_clips(paths: Vec<PathBuf>) -> Self {
        Self::partial("Add clips", move |document| {
            let before = document.clone();
            let (added, unmatched) = new_warnings(document, |document| document.add_clips(&paths));
            // A file that only needs its encoding named gets a question instead.
            let refused = added.refused.iter().filter(|error| !matches!(error.fault, Fault::Undecodable(_)));
            let warnings: Vec<String> = refused.map(ToString::to_string).chain(unmatched).collect();
            // A file that matches no bone stays, so that its roles can be corrected.
            if added.clips.is_empty() && !has_keys(document, &before) {
                *document = before;
                let is_known = warnings.is_empty() && added.refused.is_empty();
                let lines =
                    Vec::from_iter(is_known.then(|| "The project has these files already.".to_owned()));
                return Ok((Report { title: "No clips were added".into(), lines, warnings }, added.refused));
            }
            if added.clips.is_empty() {
                return Ok((
                    Report { title: "No clips were added".into(), lines: Vec::new(), warnings },
                    added.refused,
                ));
            }
            let title = format!("Added {}", count(added.clips.len(), "clip", "clips"));
            Ok((Report { title, lines: vec![added.clips.join(", ")], warnings }, added.refused))
        })
    }

    pub(super) fn copy_tuning(file: PathBuf) -> Self {
        Self::new("Copy tuning", move |document| {
            let from = Project::read_as(&file, &document.project.encodings)?;
            document.project.encodings.forget(&file);
            let copied =
                format!("Profiles: {}.", from.tuning.profiles.keys().cloned().collect::<Vec<_>>().join(", "));
            let lines = [vec![copied], copying::copy_project(&from, document).sentences()].concat();
            Ok(Report::new(format!("Copied the tuning of {}", file_name(&file)), lines))
        })
    }

    /// For a clip file, or with none for the rig.
    pub(super) fn load_roles(clip_file: Option<PathBuf>, map: PathBuf) -> Self {
        Self::new("Load roles", move |document| {
            let lines = roles::apply(document, clip_file.as_deref(), &map)?.sentences();
            Ok(Report::new(format!("Took the roles of {}", file_name(&map)), lines))
        })
    }

    /// Reads the source files again. The `title` says why.
    pub(super) fn reload(label: &'static str, title: &'static str) -> Self {
        Self::new(label, move |document| {
            let clip_names = |document: &Document| -> Vec<String> {
                document.library.motions.iter().map(|motion| motion.name().to_owned()).collect()
            };
            let earlier = clip_names(document);
            let (lines, warnings) = new_warnings(document, |document| {
                let (reloaded, report) = reimport::reload(document)?;
                *document = reloaded;
                Ok::<_, tonus_lab::Error>(report.sentences())
            });
            let (mut lines, later) = (lines?, clip_names(document));
            for (lead, these, those) in
                [("New clips", &later, &earlier), ("Clips that are gone", &earlier, &later)]
            {
                let only: Vec<&str> =
                    these.iter().filter(|name| !those.contains(name)).map(String::as_str).collect();
                lines.extend((!only.is_empty()).then(|| format!("{lead}: {}.", only.join(", "))));
            }
            Ok(Report { title: title.into(), lines, warnings })
        })
    }
}
