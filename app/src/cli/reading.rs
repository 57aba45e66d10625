//! What the commands that read rigs and clips have in common.

use super::warn;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use tonus_formats::Encoding;
use tonus_lab::model::paths::absolute;
use tonus_lab::model::project::Encodings;
use tonus_lab::{Document, Project};

#[derive(Debug, clap::Args)]
pub struct ProjectArgs {
    /// The project
    #[arg(value_name = "X.tonus")]
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

impl ProjectArgs {
    /// Tells of its warnings.
    pub fn open(&self) -> Result<Document> {
        self.reading.open(&self.file).inspect(|document| document.library.warnings.iter().for_each(warn))
    }
}

#[derive(Debug, clap::Args)]
pub struct Reading {
    /// The encoding of a file that is not UTF-8, or of a folder's files, such as walk.bvh=Shift_JIS; a lone rig needs no FILE
    #[arg(long = "encoding", value_name = "[FILE=]NAME", value_parser = parse)]
    encodings: Vec<(Option<PathBuf>, Encoding)>,
}

fn parse(text: &str) -> Result<(Option<PathBuf>, Encoding), String> {
    let (file, name) = text.rsplit_once('=').map_or((None, text), |(file, name)| (Some(file.into()), name));
    Ok((file, name.parse()?))
}

impl Reading {
    /// `file` and `others` are the files that the command names.
    pub fn encodings(&self, file: &Path, others: &[PathBuf]) -> Result<Encodings> {
        let lone_rig = (others.is_empty() && !Project::is_project(file)).then_some(file);
        let entry = |(named, encoding): &(Option<PathBuf>, Encoding)| match named.as_deref() {
            Some(named) if !named.exists() => {
                bail!("--encoding: there is no file {}. Give its path from here", named.display())
            }
            named => named.or(lone_rig).map(|file| (absolute(file), *encoding)).with_context(|| {
                format!("--encoding: several files are read. Say which, as in --encoding FILE={encoding}")
            }),
        };
        self.encodings.iter().map(entry).collect()
    }

    /// A project, or a new one from a rig.
    pub fn open(&self, file: &Path) -> Result<Document> {
        Ok(Document::open_as(file, &self.encodings(file, &[])?)?)
    }
}
