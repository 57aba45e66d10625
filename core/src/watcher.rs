//! Notices when a tuning file changes, by polling.

use crate::{Error, Tuning};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// With the editor's own wait before it exports, an edit reaches a game well within a second.
const INTERVAL: Duration = Duration::from_millis(200);

/// Watches a tuning file for live tuning. It has no thread: call [`poll`](Self::poll) every frame.
///
/// ```no_run
/// # fn play(character: &mut tonus_core::private_world::Character) -> Result<(), tonus_core::Error> {
/// let (mut watcher, tuning) = tonus_core::Watcher::open("hero.tuning.json")?;
/// // Every frame:
/// if let Some(Err(error)) = watcher.poll().map(|tuning| character.retune(&tuning?)) {
///     eprintln!("the old tuning stays: {error}");
/// }
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
pub struct Watcher {
    path: PathBuf,
    interval: Duration,
    looked: Instant,
    /// The text and not its date, which is too coarse on some disks to tell two quick exports apart.
    seen: Result<String, Error>,
}

impl Watcher {
    /// Reads the file, and watches it from then on.
    ///
    /// # Errors
    /// [`Error::File`], if it cannot be read or is not a valid tuning.
    pub fn open(path: impl Into<PathBuf>) -> Result<(Self, Tuning), Error> {
        let path = path.into();
        let watcher = Self { seen: read(&path), path, interval: INTERVAL, looked: Instant::now() };
        watcher.tuning().map(|tuning| (watcher, tuning))
    }

    /// Sets the least time between two reads of the file. The default is 0.2 s.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// `None` while the file is as it was. After a change it gives, once, the new tuning or the [`Error::File`] that
    /// says why the file is missing, half written or broken. It goes on watching either way.
    pub fn poll(&mut self) -> Option<Result<Tuning, Error>> {
        if self.looked.elapsed() < self.interval {
            return None;
        }
        self.looked = Instant::now();
        let found = read(&self.path);
        (found != self.seen).then(|| {
            self.seen = found;
            self.tuning()
        })
    }

    fn tuning(&self) -> Result<Tuning, Error> {
        let text = self.seen.as_ref().map_err(Error::clone)?;
        Tuning::from_json(text)
            .map_err(|error| Error::File { path: self.path.clone(), reason: error.to_string() })
    }
}

fn read(path: &Path) -> Result<String, Error> {
    let refusal = |reason: String| Error::File { path: path.to_owned(), reason };
    let bytes =
        std::fs::read(path).map_err(|error| refusal(format!("{error}. Export the tuning to that path")))?;
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        refusal(format!("line {line} is not UTF-8 text. Save it as UTF-8, or export the tuning again"))
    })
}
