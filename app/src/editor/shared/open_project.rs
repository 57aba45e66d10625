//! The project in the window: its history, its file, and its tuning bound to its rig.

use crate::samples::Sample;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tonus_core::authoring::{Binding, TuningFile};
use tonus_lab::deliver::output::Consent;
use tonus_lab::deliver::save::OldFile;
use tonus_lab::model::anatomy::Role;
use tonus_lab::model::paths::{absolute, resolved};
use tonus_lab::{Document, Error, History};

pub struct OpenProject {
    history: History,
    /// Always of the present document: an edit that would not bind is refused.
    binding: Arc<Binding>,
    file: Option<PathBuf>,
    /// The sample that it began as.
    sample: Option<Sample>,
    /// Whether it differed from its file from the start, which no undo can mend.
    began_unsaved: bool,
    /// Of its file, as it was opened or last saved.
    fingerprint: Option<u64>,
    /// What it was called before it was recovered.
    earlier_name: Option<String>,
}

/// What a recovered project needs to know of the one that it was.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Origin {
    pub name: String,
    pub file: Option<PathBuf>,
    pub fingerprint: Option<u64>,
}

fn bind(document: &Document) -> Result<Arc<Binding>, Error> {
    Ok(Arc::new(Binding::new(&document.tuning()?, &document.library.rig.skeleton)?))
}

impl OpenProject {
    /// A project that has no file yet.
    pub fn new(document: Document) -> Result<Self, Error> {
        Ok(Self {
            binding: bind(&document)?,
            history: History::new(document),
            file: None,
            sample: None,
            began_unsaved: false,
            fingerprint: None,
            earlier_name: None,
        })
    }

    /// A project that was read from a file which then had this fingerprint.
    pub fn of_file(document: Document, file: &Path, fingerprint: Option<u64>) -> Result<Self, Error> {
        Ok(Self { file: Some(absolute(file)), fingerprint, ..Self::new(document)? })
    }

    pub fn recovered(document: Document, Origin { name, file, fingerprint }: Origin) -> Result<Self, Error> {
        Ok(Self { file, fingerprint, earlier_name: Some(name), began_unsaved: true, ..Self::new(document)? })
    }

    pub fn origin(&self) -> Origin {
        Origin { name: self.name(), file: self.file.clone(), fingerprint: self.fingerprint }
    }

    /// Whether `file` is the project's own, under any name.
    pub fn is_kept_in(&self, file: &Path) -> bool {
        self.file().is_some_and(|own| resolved(own) == resolved(file))
    }

    /// The file that opens it again: its own, or else its rig's. An unsaved sample has none.
    pub fn reopens_from(&self) -> Option<&Path> {
        let source = &self.document().library.source;
        self.file().or(source.unsaved.is_none().then_some(&source.path))
    }

    pub fn sample_name(&self) -> Option<&'static str> {
        self.sample.map(|sample| sample.name)
    }

    pub fn sample(sample: &Sample) -> Result<Self, Error> {
        Ok(Self { sample: Some(*sample), ..Self::new(sample.document()?)? })
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn document(&self) -> &Document {
        self.history.document()
    }

    pub fn tuning(&self) -> &TuningFile {
        &self.document().project.tuning
    }

    pub fn binding(&self) -> &Arc<Binding> {
        &self.binding
    }

    /// Where it was opened from or last saved.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Its file's name without the extension; until it has one, its sample's or its rig's.
    pub fn name(&self) -> String {
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = self.file().map(stem).or(self.sample_name().map(Into::into)).or(self.earlier_name.clone());
        name.unwrap_or_else(|| stem(&self.document().project.rig))
    }

    /// Where dialogs start.
    pub fn folder(&self) -> PathBuf {
        absolute(self.file().unwrap_or(&self.document().project.rig))
            .parent()
            .map(Path::to_owned)
            .unwrap_or_default()
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.began_unsaved || self.history.has_unsaved_edits()
    }

    pub fn mark_unsaved(&mut self) {
        self.began_unsaved = true;
    }

    pub fn is_untouched_sample(&self) -> bool {
        self.sample.is_some() && self.file.is_none() && !self.has_unsaved_work()
    }

    /// A sample's suggestion, until the user has edited it.
    pub fn to_try(&self) -> Option<&'static str> {
        self.sample.filter(|_| self.is_untouched_sample()).map(|sample| sample.to_try)
    }

    /// The clip to show first, if it is not simply the first.
    pub fn opening_clip(&self) -> Option<&'static str> {
        self.sample?.opening_clip
    }

    pub fn bone_of(&self, body: usize) -> &str {
        self.tuning().ragdoll.bodies.get(body).map_or("", |body| &body.bone)
    }

    pub fn bones_of(&self, bodies: impl IntoIterator<Item = usize>) -> Vec<String> {
        bodies.into_iter().map(|body| self.bone_of(body).to_owned()).collect()
    }

    pub fn role(&self, bone: usize) -> Option<Role> {
        *self.document().library.roles.get(bone)?
    }

    /// Changes the document. Changes with one label, up to [`end_step`](Self::end_step), are one undo step.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Document)) -> Result<(), Error> {
        let mut edited = self.document().clone();
        change(&mut edited);
        self.binding = bind(&edited)?;
        self.history.continue_gesture(label, |document| *document = edited);
        Ok(())
    }

    pub fn end_step(&mut self) {
        self.history.end_gesture();
    }

    /// Moves through the history, as by [`History::undo`].
    pub fn travel(&mut self, step: impl FnOnce(&mut History)) -> Result<(), Error> {
        step(&mut self.history);
        self.binding = bind(self.document())?;
        Ok(())
    }

    /// What something else has written to the project's own file is overwritten only with `consent`.
    pub fn save(&mut self, file: &Path, consent: &Consent) -> Result<(), Error> {
        let is_guarded = self.is_kept_in(file) && !consent.covers(file);
        let old = if is_guarded { OldFile::ReplaceIfStill(self.fingerprint) } else { OldFile::Replace };
        self.fingerprint = Some(self.document().save_over(file, old, consent)?);
        (self.file, self.began_unsaved) = (Some(absolute(file)), false);
        self.history.mark_saved();
        Ok(())
    }
}
