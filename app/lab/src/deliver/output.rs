//! The one rule for every output: it replaces only what Tonus wrote as the same kind of file, and never a file that
//! the project refers to, unless the user consents.

pub mod picture;

use super::save::{self, Backup, Batch, OldFile};
use crate::model::error::Protected;
use crate::model::paths::resolved;
use crate::{Document, Error, Project};
use std::collections::{HashMap, HashSet};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tonus_formats::paths::folded;

/// Bytes. Every kind that is known by its opening shows itself in these.
const OPENING: u64 = 4096;

/// A kind of output. Each is defined beside the code that writes it.
pub struct Kind {
    /// Looks at a file that is in the way, for a project.
    pub recognise: fn(&Path, &Document) -> Author,
    /// Why somebody else's is not replaced, as a clause in which "it" is that file.
    pub refusal: &'static str,
}

/// Whose work a file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Tonus,
    /// Not every edit would show, so it is replaced, but kept as a backup.
    LikelyTonus,
    /// Tonus wrote it, and somebody has changed it since.
    Editor,
    /// Tonus wrote it as another kind, which this clause names.
    TonusAs(&'static str),
    Other,
}

impl Author {
    pub fn tonus_if(is_ours: bool) -> Self {
        if is_ours { Self::Tonus } else { Self::Other }
    }
}

/// The first bytes of a file, or none if it cannot be read.
pub fn opening(file: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    std::fs::File::open(file).and_then(|file| file.take(OPENING).read_to_end(&mut bytes)).ok();
    bytes
}

/// What the user lets an output replace, against the rule.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Consent {
    #[default]
    Nothing,
    /// These were shown, and confirmed.
    Files(Vec<PathBuf>),
    /// `--force`.
    Anything,
}

impl Consent {
    pub fn covers(&self, file: &Path) -> bool {
        match self {
            Self::Nothing => false,
            Self::Files(files) => files.iter().any(|confirmed| confirmed == file),
            Self::Anything => true,
        }
    }
}

/// The files that one command writes, all or none. Plan them before the work, so that a refusal comes at once.
pub struct Outputs<'a> {
    document: &'a Document,
    consent: &'a Consent,
    sources: Sources,
    planned: HashMap<PathBuf, Planned<'a>>,
    /// The planned files' places, with letter case folded.
    places: HashSet<String>,
    batch: Batch,
}

struct Planned<'a> {
    kind: &'a Kind,
    old: OldFile,
    /// Of the file that was judged.
    stamp: Option<(SystemTime, u64)>,
}

fn stamp(file: &Path) -> Option<(SystemTime, u64)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl<'a> Outputs<'a> {
    pub fn new(document: &'a Document, consent: &'a Consent) -> Self {
        let (sources, batch) = (Sources::of(document), Batch::default());
        Self { document, consent, sources, planned: HashMap::new(), places: HashSet::new(), batch }
    }

    /// Adds files that are to be written, unless one of them may not be.
    pub fn plan<File: Into<PathBuf>>(
        &mut self,
        files: impl IntoIterator<Item = (File, &'a Kind)>,
    ) -> Result<(), Error> {
        let (mut planned, mut protected) = (Vec::new(), Vec::new());
        for (file, kind) in files.into_iter().map(|(file, kind)| (file.into(), kind)) {
            let place = resolved(&file);
            if Project::is_project(&file) || Project::is_project(&place) {
                let reason = "a name that ends in .tonus is only for a project. Choose another name";
                return Err(crate::model::error::invalid(file.display().to_string(), reason).into());
            }
            if !self.places.insert(folded(&place)) {
                return Err(save::named_twice(&file));
            }
            let stamp = stamp(&place);
            let old = self.judge(&file, kind)?.map_err(|it| protected.push(it)).unwrap_or(OldFile::Replace);
            planned.push((file, Planned { kind, old, stamp }));
        }
        if !protected.iter().all(|it| self.consent.covers(&it.file)) {
            return Err(Error::Protected(protected));
        }
        self.planned.extend(planned);
        Ok(())
    }

    fn judge(&self, file: &Path, kind: &Kind) -> Result<Result<OldFile, Protected>, Error> {
        let (place, protected) = (resolved(file), |reason| Err(Protected { file: file.to_owned(), reason }));
        let has_something_to_lose = || place.metadata().is_ok_and(|it| it.len() > 0);
        Ok(if place.is_file() && self.sources.include(&place) && !self.consent.covers(file) {
            Err(Protected::source(file))
        } else if !save::check_place(file)? || !has_something_to_lose() {
            Ok(OldFile::Replace)
        } else {
            match (kind.recognise)(&place, self.document) {
                Author::Tonus => Ok(OldFile::Replace),
                Author::LikelyTonus => Ok(OldFile::BackUp),
                Author::Editor => protected("it was edited after Tonus wrote it"),
                Author::TonusAs(reason) => protected(reason),
                Author::Other => protected(kind.refusal),
            }
        })
    }

    /// Drafts a file that was planned.
    pub fn write_with(
        &mut self,
        file: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let unplanned =
            || Error::Write { file: file.to_owned(), source: io::Error::other("it was not planned") };
        self.batch.add(file, self.planned.get(file).ok_or_else(unplanned)?.old, fill)
    }

    pub fn write(&mut self, file: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.write_with(file, |out| out.write_all(bytes))
    }

    /// Puts the drafts in their places. A file that has appeared or changed since it was planned is judged again.
    pub fn commit(self) -> Result<Vec<Backup>, Error> {
        for (file, planned) in self.planned.iter().filter(|(file, it)| stamp(&resolved(file)) != it.stamp) {
            if let Err(protected) = self.judge(file, planned.kind)?
                && !self.consent.covers(file)
            {
                return Err(Error::Protected(vec![protected]));
            }
        }
        self.batch.commit()
    }
}

/// The places of the files that a project refers to.
pub(crate) struct Sources {
    places: HashSet<PathBuf>,
    /// Those that are not there as they are spelled, with letter case folded: rigs find their files in any case.
    misspelled: HashSet<String>,
}

impl Sources {
    pub(crate) fn of(document: &Document) -> Self {
        let files: HashSet<PathBuf> = document.referred_files().into_iter().collect();
        let (places, missing): (HashSet<_>, _) =
            files.iter().map(|it| resolved(it)).partition(|it| it.exists());
        Self { places, misspelled: missing.iter().map(|place| folded(place)).collect() }
    }

    pub(crate) fn include(&self, place: &Path) -> bool {
        self.places.contains(place) || self.misspelled.contains(&folded(place))
    }
}
