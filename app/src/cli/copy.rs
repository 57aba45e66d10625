//! `tonus copy-tuning`.

use super::writing::Revision;
use super::{Reading, tell_written, warn};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use tonus_lab::Project;
use tonus_lab::edit::copying::copy_project;

#[derive(Debug, clap::Args)]
pub struct CopyArgs {
    /// The project to copy from
    #[arg(value_name = "FROM.tonus")]
    from: PathBuf,
    /// The project to change
    #[arg(value_name = "TO.tonus")]
    to: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(CopyArgs { from, to, reading }: &CopyArgs) -> Result<()> {
    for file in [from, to] {
        ensure!(
            Project::is_project(file),
            "{}: a tuning is kept in a project. Make one with `tonus new`",
            file.display()
        );
    }
    let source = Project::read_as(from, &reading.encodings(from, &[])?)?;
    let (revision, mut document) = Revision::open(to, reading)?;
    copy_project(&source, &mut document).sentences().iter().for_each(warn);
    revision.save(&document)?;
    tell_written(to);
    Ok(())
}
