//! What the commands that write have in common.

use super::{Reading, warn};
use anyhow::Result;
use std::path::Path;
use tonus_lab::Document;
use tonus_lab::deliver::output::Consent;
use tonus_lab::deliver::save::{Batch, OldFile, fingerprint};

#[derive(Debug, clap::Args)]
pub struct Force {
    /// Replace even a source file, a file that Tonus did not write, or a bake that was edited
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn consent(&self) -> Consent {
        if self.force { Consent::Anything } else { Consent::Nothing }
    }
}

/// A project that a command changes. It is saved only if nothing else has changed it meanwhile.
pub struct Revision<'a> {
    file: &'a Path,
    read: Option<u64>,
}

impl<'a> Revision<'a> {
    /// Tells of its warnings.
    pub fn open(file: &'a Path, reading: &Reading) -> Result<(Self, Document)> {
        Self::quietly(file, reading).inspect(|(_, document)| document.library.warnings.iter().for_each(warn))
    }

    pub fn quietly(file: &'a Path, reading: &Reading) -> Result<(Self, Document)> {
        // Taken first, so that a change between the two reads counts as one.
        let read = fingerprint(file);
        Ok((Self { file, read }, reading.open(file)?))
    }

    pub fn save(self, document: &Document) -> Result<()> {
        document.save_over(self.file, OldFile::ReplaceIfStill(self.read), &Consent::Nothing)?;
        Ok(())
    }
}

/// Saves fresh projects. A different one of the same name may hold hours of tuning, so it is kept beside it.
pub fn save_fresh(projects: &[(Document, impl AsRef<Path>)], force: &Force) -> Result<()> {
    let mut batch = Batch::default();
    for (document, file) in projects {
        document.draft(&mut batch, file.as_ref(), OldFile::BackUp, &force.consent())?;
    }
    batch.commit()?.iter().for_each(warn);
    Ok(())
}
