//! On Windows, a program that has a file open can keep others from it.

use std::io;
use std::time::{Duration, Instant};

/// A virus scanner, an indexer or a game that reloads a file lets go of it sooner than this.
const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

/// `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
const CODES: [i32; 2] = [32, 33];

pub fn is_in_use(error: &io::Error) -> bool {
    let is_code = |code| cfg!(windows) && CODES.contains(&code);
    error.kind() == io::ErrorKind::ResourceBusy || error.raw_os_error().is_some_and(is_code)
}

/// Tries again, for a while, as long as the file [is in use](is_in_use).
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_in_use(&error) && start.elapsed() < PATIENCE => std::thread::sleep(POLL),
            outcome => return outcome,
        }
    }
}
