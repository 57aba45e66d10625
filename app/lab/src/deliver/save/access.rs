//! Who may read and write a file: a new one gets this from the one that it replaces.

use std::fs::File;
use std::io::Result;
use std::path::Path;

/// Makes a file. It has a new file's usual permissions, or is private until it gets those of its `model`.
pub(super) fn create(path: &Path, model: Option<&Path>) -> Result<File> {
    let mut options = File::options();
    if model.is_some() {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.write(true).create_new(true).open(path)
}

#[cfg(unix)]
pub(super) fn copy(model: &Path, file: &File) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    use xattr::FileExt;
    /// With an access list, the mode's group bits are the list's mask, and alone would open the file to its group.
    const ACCESS_LIST: &str = "system.posix_acl_access";

    let old = model.metadata()?;
    // Only root may give a file away, and only a member may give it to a group.
    fchown(file, None, Some(old.gid())).ok();
    fchown(file, Some(old.uid()), None).ok();
    let keeps_group = file.metadata()?.gid() == old.gid();
    match xattr::get(model, ACCESS_LIST) {
        Ok(Some(list)) if keeps_group => file.set_xattr(ACCESS_LIST, &list)?,
        // It may have inherited one from its folder.
        _ => drop(file.remove_xattr(ACCESS_LIST)),
    }
    // Another group gets no more than everybody had.
    let for_group = if keeps_group { 0o070 } else { (old.mode() & 0o007) << 3 };
    let mode = old.mode() & (0o707 | for_group);
    // File systems that have no permissions refuse to change them.
    if file.metadata()?.mode() & 0o777 == mode {
        return Ok(());
    }
    file.set_permissions(PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub(super) fn copy(model: &Path, file: &File) -> Result<()> {
    file.set_permissions(model.metadata()?.permissions())
}

/// Fails if another program has the file open, and does not share the right to remove it.
#[cfg(windows)]
pub(super) fn may_replace(file: &Path) -> Result<()> {
    const DELETE: u32 = 0x1_0000;
    std::os::windows::fs::OpenOptionsExt::access_mode(&mut File::options(), DELETE).open(file).map(drop)
}

#[cfg(not(windows))]
pub(super) fn may_replace(_: &Path) -> Result<()> {
    Ok(())
}
