//! The only writer. Files are drafted beside their places and then take them together, so a failure leaves every
//! old file whole. [`output`](super::output) has the rule for what may be replaced.

mod access;
mod lock;
mod names;

use crate::model::paths::resolved;
use crate::{Error, Project};
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::{TempDir, TempPath};
use tonus_formats::in_use::{is_in_use, patiently};
use tonus_formats::paths::folded;

const DRAFT_PREFIX: &str = ".tonus-";

/// Replaces `file` with these bytes, or leaves it as it was.
pub fn write_bytes(file: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with(file, |out| out.write_all(bytes))
}

/// Replaces `file` with what `fill` writes, or leaves it as it was. Missing folders are made.
pub fn write_with(file: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut batch = Batch::default();
    batch.add(file, OldFile::Replace, fill)?;
    batch.commit().map(drop)
}

/// Stands for a file's bytes, if it can be read. Its time would not do: a checkout touches files that it leaves alone.
pub fn fingerprint(file: &Path) -> Option<u64> {
    Some(fingerprint_of(&tonus_formats::read_file(file).ok()?))
}

pub(crate) fn fingerprint_of(bytes: &[u8]) -> u64 {
    tonus_formats::Fnv::BITS_64.with(bytes.iter().copied()).value()
}

/// What becomes of the file that is there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OldFile {
    Replace,
    /// If it differs, it is first copied to `NAME.bak`, or to `NAME.2.bak` and onward.
    BackUp,
    /// Nothing is written unless it still has the [`fingerprint`] with which it was read.
    ReplaceIfStill(Option<u64>),
}

/// A file that was replaced, and where it is kept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Backup {
    pub of: PathBuf,
    pub copy: PathBuf,
}

impl std::fmt::Display for Backup {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let copy = self.of.with_file_name(self.copy.file_name().unwrap_or_default());
        write!(out, "{} existed, and is kept as {}", self.of.display(), copy.display())
    }
}

/// Files that are written all or not at all. Dropping it leaves nothing behind.
#[derive(Default)]
pub struct Batch {
    drafts: Vec<Draft>,
    /// Each draft's index, by its [`folded`] place.
    places: HashMap<String, usize>,
    /// By folder. All drafts but the first are in these, so that a program that is killed leaves no scatter of them.
    hidden_folders: HashMap<PathBuf, TempDir>,
    /// Outermost first.
    made_folders: Vec<PathBuf>,
}

struct Draft {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that a link stays one.
    place: PathBuf,
    content: TempPath,
    old: OldFile,
}

impl Batch {
    /// Drafts `file` with what `fill` writes.
    pub fn add(
        &mut self,
        file: &Path,
        old: OldFile,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let place = resolved(file);
        if self.places.contains_key(&folded(&place)) {
            return Err(named_twice(file));
        }
        let exists = check_place(file)?;
        let content = self
            .folder_for_draft(folder_of(&place))
            .and_then(|folder| draft(&folder, exists.then_some(&place), fill))
            .map_err(unwritten(file))?;
        self.places.insert(folded(&place), self.drafts.len());
        self.drafts.push(Draft { name: file.to_owned(), place, content, old });
        Ok(())
    }

    /// Where the bytes are that `file` will have, if it will be there.
    pub(crate) fn content_of(&self, file: &Path) -> Option<PathBuf> {
        let drafted =
            self.places.get(&folded(&resolved(file))).map(|&at| self.drafts[at].content.to_path_buf());
        drafted.or_else(|| file.symlink_metadata().is_ok().then(|| file.to_owned()))
    }

    fn folder_for_draft(&mut self, folder: &Path) -> io::Result<PathBuf> {
        let missing: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
        self.made_folders.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder)?;
        if !self.drafts.is_empty() && !self.hidden_folders.contains_key(folder) {
            self.hidden_folders.insert(folder.to_owned(), TempDir::with_prefix_in(DRAFT_PREFIX, folder)?);
        }
        Ok(self.hidden_folders.get(folder).map_or(folder, TempDir::path).to_owned())
    }

    /// Puts every draft in its place, in the order in which they were added.
    pub fn commit(mut self) -> Result<Vec<Backup>, Error> {
        let drafts = std::mem::take(&mut self.drafts);
        let projects = drafts.iter().filter(|draft| Project::is_project(&draft.name));
        let folders: BTreeSet<&Path> = projects.map(|draft| folder_of(&draft.place)).collect();
        let _locks = lock::wait_for(&folders)?;
        for Draft { name, place, old, .. } in &drafts {
            if let OldFile::ReplaceIfStill(read) = *old
                && place.exists()
                && (read.is_none() || fingerprint(place) != read)
            {
                return Err(Error::Changed { file: name.clone() });
            }
        }
        let mut backups = Vec::new();
        let back_up = |it: &Draft| it.back_up().map(|made| backups.extend(made)).map_err(unwritten(&it.name));
        let outcome = drafts.iter().try_for_each(back_up).and_then(|()| replace_all(drafts));
        if outcome.is_ok() {
            self.made_folders.clear();
        } else {
            let spare = backups.iter().filter(|it| have_same_bytes(&it.of, &it.copy).is_ok_and(|same| same));
            spare.for_each(|backup| drop(fs::remove_file(&backup.copy)));
        }
        outcome.map(|()| backups)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.drafts.clear();
        self.hidden_folders.clear();
        // Only an empty folder can be removed.
        self.made_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

impl Draft {
    fn back_up(&self) -> io::Result<Option<Backup>> {
        if self.old != OldFile::BackUp || !self.place.exists() || have_same_bytes(&self.place, &self.content)?
        {
            return Ok(None);
        }
        let mut content = copy_of(&self.place)?;
        let mut copy = self.place.with_added_extension("bak");
        for next in 2.. {
            // Beside the draft's own path, which has the form that Windows needs if it is long.
            let beside = content.with_file_name(copy.file_name().unwrap_or_default());
            match content.persist_noclobber(beside) {
                Ok(()) => break,
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => content = taken.path,
                Err(failed) => return Err(failed.error),
            }
            copy = self.place.with_added_extension(format!("{next}.bak"));
        }
        let of = if self.name.is_symlink() { &self.place } else { &self.name };
        Ok(Some(Backup { of: of.clone(), copy }))
    }
}

/// If one cannot take its place, those before it give theirs back.
fn replace_all(drafts: Vec<Draft>) -> Result<(), Error> {
    let (count, mut replaced) = (drafts.len(), Vec::new());
    let outcome = drafts.into_iter().try_for_each(|Draft { name, place, mut content, .. }| {
        let is_last = replaced.len() + 1 == count;
        let old = (!is_last && place.exists()).then(|| set_aside(&place)).transpose();
        let old = old.map_err(unwritten(&name))?;
        put_in_place(&mut content, &place).map_err(unwritten(&name))?;
        replaced.push((place, old));
        Ok(())
    });
    for (place, old) in replaced.into_iter().filter(|_| outcome.is_err()) {
        match old {
            None => drop(fs::remove_file(place)),
            Some(mut old) => {
                // If it cannot go back, it is the only copy.
                old.disable_cleanup(true);
                put_in_place(&mut old, &place).ok();
            }
        }
    }
    outcome
}

fn put_in_place(draft: &mut TempPath, place: &Path) -> io::Result<()> {
    patiently(|| {
        fs::rename(&draft, place).map_err(|error| {
            // This is how Windows refuses to replace a file that is open. `check_place` ruled out the other causes.
            let is_open = cfg!(windows) && error.kind() == ErrorKind::PermissionDenied && place.is_file();
            if is_open { ErrorKind::ResourceBusy.into() } else { error }
        })
    })?;
    draft.disable_cleanup(true);
    Ok(())
}

/// A second name for a file, under which it outlasts being replaced. Not every file system has hard links.
fn set_aside(file: &Path) -> io::Result<TempPath> {
    let link =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder_of(file), |it| fs::hard_link(file, it));
    link.map(|link| link.into_temp_path()).or_else(|_| copy_of(file))
}

fn copy_of(file: &Path) -> io::Result<TempPath> {
    draft(folder_of(file), Some(file), |out| io::copy(&mut File::open(file)?, out).map(drop))
}

/// A hidden file that is whole on the disk. It is never more open to others than the `model` that it stands in for.
fn draft(
    folder: &Path,
    model: Option<&Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<TempPath> {
    // On Windows, this form of a path has no limit of length. Not every drive can give it.
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let mut draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| access::create(path, model))?;
    let mut out = BufWriter::new(draft.as_file_mut());
    fill(&mut out)?;
    out.into_inner().map_err(|error| error.into_error())?.sync_all()?;
    if let Some(model) = model {
        access::copy(model, draft.as_file())?;
    }
    Ok(draft.into_temp_path())
}

/// Whether there is a file to replace. It is an error if there is anything else.
pub(crate) fn check_place(file: &Path) -> Result<bool, Error> {
    if cfg!(windows) {
        names::validate_for_windows(file)?;
    }
    let place = resolved(file);
    let refusal = match place.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
        Err(error) => error,
        Ok(old) if !old.is_file() => io::Error::other("it is not an ordinary file"),
        Ok(old) if old.permissions().readonly() => io::Error::other("it is read-only"),
        Ok(_) => match patiently(|| access::may_replace(&place)) {
            Ok(()) => return Ok(true),
            Err(error) => error,
        },
    };
    Err(unwritten(file)(refusal))
}

pub(crate) fn named_twice(file: &Path) -> Error {
    let reason = "two of the files to write have this name. Give each its own";
    crate::model::error::invalid(file.display().to_string(), reason).into()
}

fn have_same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    Ok(one.metadata()?.len() == other.metadata()?.len() && fs::read(one)? == fs::read(other)?)
}

fn folder_of(place: &Path) -> &Path {
    place.parent().unwrap_or(Path::new("."))
}

fn unwritten(file: &Path) -> impl Fn(io::Error) -> Error {
    move |source| match is_in_use(&source) {
        true => Error::InUse { file: file.to_owned() },
        false => Error::Write { file: file.to_owned(), source },
    }
}
