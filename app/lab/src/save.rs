//! Atomic writes: a failed or interrupted save leaves the old file whole.

use crate::Error;
use std::io::{BufWriter, Write};
use std::path::Path;

/// Replaces `file` with these bytes, or leaves it as it was.
pub fn write_bytes(file: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with(file, |out| out.write_all(bytes))
}

/// Replaces `file` with what `fill` writes, or leaves it as it was. Missing folders are made.
pub fn write_with(
    file: &Path,
    fill: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<(), Error> {
    replace(file, fill).map_err(|source| Error::Write { file: file.to_owned(), source })
}

fn replace(file: &Path, fill: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> std::io::Result<()> {
    // Through a link, so that the link stays one.
    let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let old = std::fs::metadata(&file).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(std::io::Error::other("it is not an ordinary file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(std::io::Error::other("it is read-only"));
    }
    let folder = file.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // Made by `create_new`, so that it gets a new file's usual permissions and not a private one's.
    let mut draft =
        tempfile::Builder::new().prefix(".tonus-").make_in(folder, |path| std::fs::File::create_new(path))?;
    let mut out = BufWriter::new(draft.as_file_mut());
    fill(&mut out)?;
    out.into_inner().map_err(|error| error.into_error())?.sync_all()?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&file).map(drop).map_err(|error| error.error)
}
