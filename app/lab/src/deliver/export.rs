//! The tuning as a game loads it, with its handoff page.

use super::handoff::{self, PAGE};
use super::output::{Author, Consent, Kind, Outputs};
use crate::model::engine::Engine;
use crate::{Document, Error};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub const TUNING: Kind = Kind { recognise, refusal: "it is not a tuning" };

fn recognise(file: &Path, _: &Document) -> Author {
    let bytes = tonus_formats::read_file(file).unwrap_or_default();
    let json = serde_json::from_slice::<Value>(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes));
    Author::tonus_if(json.is_ok_and(|json| json["format"] == "tonus-tuning"))
}

/// What an export did besides writing the tuning.
#[derive(Debug)]
pub struct Exported {
    /// The handoff page, or why it was left as it is. A game needs only the tuning.
    pub page: Result<PathBuf, Error>,
}

impl Document {
    /// Writes `X.tuning.json`, and `X.handoff.md` beside it.
    pub fn export(&self, file: &Path, consent: &Consent) -> Result<Exported, Error> {
        let mut outputs = Outputs::new(self, consent);
        outputs.plan([(file, &TUNING)])?;
        outputs.write(file, self.tuning()?.to_json().as_bytes())?;
        self.finish_export(file, outputs)
    }

    /// Writes only the page that goes with the tuning at `tuning_file`, and gives its path.
    pub fn export_handoff(&self, tuning_file: &Path) -> Result<PathBuf, Error> {
        self.finish_export(tuning_file, Outputs::new(self, &Consent::Nothing))?.page
    }

    fn finish_export(&self, tuning_file: &Path, mut outputs: Outputs) -> Result<Exported, Error> {
        let name = tuning_file.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.trim_end_matches(".json").trim_end_matches(".tuning");
        let engine =
            self.project.engine.or_else(|| Some(Engine::around(tuning_file)?.0)).unwrap_or(Engine::Rust);
        let path = tuning_file.with_file_name(format!("{stem}.handoff.md"));
        let text = handoff::page(&self.project, &self.tuning()?, engine, &name);
        let is_current = tonus_formats::read_file(&path).is_ok_and(|old| old == text.as_bytes());
        let planned = if is_current { Ok(()) } else { outputs.plan([(&path, &PAGE)]) };
        if !is_current && planned.is_ok() {
            outputs.write(&path, text.as_bytes())?;
        }
        outputs.commit()?;
        Ok(Exported { page: planned.map(|()| path) })
    }
}
