//! Programs that save projects take turns, so that none writes between another's look at a file and its rename.

use crate::Error;
use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

/// A turn takes a few milliseconds, so a program that holds one for this long is stuck.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(2);

/// The turn lasts until the locks are dropped. Where a folder cannot be locked, saving goes on without.
pub(super) fn wait_for(folders: &BTreeSet<&Path>) -> Result<Vec<File>, Error> {
    let (start, mut locks) = (Instant::now(), Vec::new());
    // Where one lock stands for every folder, a second would wait for the first.
    for folder in folders.iter().take(if cfg!(unix) { usize::MAX } else { 1 }) {
        let Ok(lock) = lock_of(folder) else { continue };
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            if start.elapsed() > PATIENCE {
                let reason =
                    "another program keeps it locked, so nothing was saved. End that one, and try again";
                return Err(crate::model::error::invalid(folder.display().to_string(), reason).into());
            }
            std::thread::sleep(POLL);
        }
        locks.push(lock);
    }
    Ok(locks)
}

/// The project's own file would not do, because each save puts another in its place. Windows locks no folder.
fn lock_of(folder: &Path) -> std::io::Result<File> {
    if cfg!(unix) {
        return File::open(folder);
    }
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(std::env::temp_dir().join("tonus-saving.lock"))
}
