//! Adds and removes clip files. The rig is never replaced.

use crate::model::clips::Motion;
use crate::model::paths::absolute;
use crate::model::source::Source;
use crate::{Document, Library};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tonus_formats::{EXTENSIONS, Error, Fault};

/// Levels of folders that are searched: a pack, its categories and their variants.
const FOLDER_DEPTH: usize = 4;

/// The outcome of [`Document::add_clips`].
#[derive(Debug, Default)]
pub struct Added {
    /// The new clips' names.
    pub clips: Vec<String>,
    /// The files that could not be read. The others are added all the same.
    pub refused: Vec<Error>,
}

/// The paths, with each folder replaced by the rig and clip files inside it, in order of name.
///
/// # Errors
/// If a folder cannot be read or holds no such file.
pub fn clip_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if path.is_dir() {
            search(path, FOLDER_DEPTH, &mut files)?;
        } else {
            files.push(path.clone());
        }
        if files.len() == before {
            return Err(Fault::EmptyFolder.of(path));
        }
    }
    Ok(files)
}

fn search(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    let unreadable = |error: std::io::Error| Fault::Unreadable(error.to_string()).of(folder);
    let mut entries =
        folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(unreadable)?;
    // Hidden files include the `._NAME.fbx` that macOS leaves beside each real one.
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(|entry| (entry.file_name().to_ascii_lowercase(), entry.file_name()));
    for entry in entries {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        // Links to folders are not followed, so that none can lead in a circle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && depth > 1 {
            search(&path, depth - 1, files)?;
        } else if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            files.push(path);
        }
    }
    Ok(())
}

impl Document {
    /// Adds the clips of files and folders. Files that the project already has, its rig included, are passed over.
    /// What did not match is in the library's warnings.
    pub fn add_clips(&mut self, paths: &[PathBuf]) -> Added {
        let mut sources = self.library.clip_sources.clone();
        let (files, mut refused): (Vec<_>, Vec<_>) =
            paths.iter().map(|path| clip_files(std::slice::from_ref(path))).partition_result();
        for file in files.iter().flatten().map(|file| absolute(file)) {
            if file != self.library.source.path && sources.iter().all(|source| source.path != file) {
                match Source::load(&file, self.project.encodings.of(&file)) {
                    Ok(source) => sources.push(source),
                    Err(error) => refused.push(error),
                }
            }
        }
        let before = self.library.motions.len();
        self.set_clip_sources(sources);
        let clips: Vec<String> =
            self.library.motions.iter().skip(before).map(|motion| motion.name().to_owned()).collect();
        let tuning = &mut self.project.tuning;
        if tuning.behaviours.getting_up.on {
            let found = self.library.get_up_clips(tuning).into_iter().filter(|clip| clips.contains(clip));
            tuning.behaviours.getting_up.clips.extend(found);
        }
        Added { clips, refused }
    }

    /// Takes a clip file, and so its clips, out of the project. Their settings stay, in case it comes back.
    pub fn remove_clip_file(&mut self, file: &Path) {
        self.project.encodings.forget(file);
        let others = self.library.clip_sources.iter().filter(|source| source.path != file);
        self.set_clip_sources(others.cloned().collect());
    }

    fn set_clip_sources(&mut self, sources: Vec<Source>) {
        self.project.clip_files = sources.iter().map(|source| source.path.clone()).collect();
        let earlier = Arc::clone(&self.library);
        Arc::make_mut(&mut self.library).clip_sources = sources;
        self.rebuild_library();
        follow_names(self, &earlier);
    }
}

/// A clip's name depends on the other clips. This keeps its settings, and all that names it, with each clip of
/// `earlier` whose name has changed for that reason.
pub(super) fn follow_names(document: &mut Document, earlier: &Library) {
    let twin =
        |old: &Motion| document.library.motions.iter().find(|new| new.origin().is_of_take(old.origin()));
    let pairs = earlier
        .motions
        .iter()
        .filter_map(|old| Some((old.origin().name.clone(), twin(old)?.origin().name.clone())));
    let moved: Vec<(String, String)> = pairs.filter(|(old, new)| old != new).collect();
    if moved.is_empty() {
        return;
    }
    let clips = &mut document.project.clips;
    let settings: Vec<_> = moved.iter().map(|(old, new)| (new, clips.remove(old))).collect();
    for (name, settings) in settings {
        // What was there belongs to a clip that is gone.
        clips.remove(name);
        clips.extend(settings.map(|settings| (name.clone(), settings)));
    }
    document.rebuild_library();
    super::references::follow_renamed_clips(document, earlier);
}
