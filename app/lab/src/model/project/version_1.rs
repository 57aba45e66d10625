//! Brings a version 1 project up to date. It names no encodings, because Tonus then chose one for each file.

use super::Project;
use serde::Deserialize;
use std::path::PathBuf;
use tonus_formats::{Encoding, Fault};

pub(super) fn is_version_1(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Header {
        version: f64,
    }
    serde_json::from_str(text).is_ok_and(|header: Header| header.version == 1.0)
}

/// The encoding that a file was read in, given why it cannot be read as UTF-8.
pub(super) fn encoding_then(fault: &Fault) -> Option<Encoding> {
    let Fault::Undecodable(place) = fault else { return None };
    Some(match (place.line, &place.excerpt[..]) {
        (1, [1..=127, 0, 1..=127, 0, ..]) => Encoding::UTF_16LE,
        (1, [0, 1..=127, 0, 1..=127, ..]) => Encoding::UTF_16BE,
        _ => Encoding::LATIN_1,
    })
}

/// Records that encoding for each rig and clip file that needs one, so that the bone names in the project still match.
/// A snake, which then flew, gets the hold that it lacked. Feet that followed a stage in the editor alone now do so
/// in the game too.
pub(super) fn migrate(project: &mut Project) {
    crate::model::profiles::hold_long_runs(&mut project.tuning);
    project.tuning.behaviours.feet.on |= project.scenarios.iter().any(|it| {
        it.stage.is_some()
            || it.statics.iter().any(|it| it.walkable)
            || it.stairs.iter().any(|it| it.walkable)
    });
    let carriers = project.scenarios.iter().filter_map(|scenario| Some(&scenario.carrier.as_ref()?.file));
    let rigs = carriers.filter(|file| !Project::is_project(file)).chain([&project.rig]);
    for file in rigs.chain(&project.clip_files).cloned().collect::<Vec<PathBuf>>() {
        if project.encodings.named(&file).is_none()
            && let Err(error) = tonus_formats::validate_encoding(&file, Encoding::UTF_8)
            && let Some(encoding) = encoding_then(&error.fault)
        {
            project.encodings.set(&file, encoding);
        }
    }
}
