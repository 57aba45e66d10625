//! The user's folders.

use directories::ProjectDirs;
use std::path::{Path, PathBuf};

/// Where the editor keeps what belongs to no project.
#[derive(Debug, Clone)]
pub struct Home {
    pub preferences: PathBuf,
    /// A folder, with one inside it for each editor that has unsaved work.
    pub recovery: PathBuf,
}

impl Home {
    /// The system's usual places, if the user has a home.
    pub fn of_user() -> Option<Self> {
        let folders = ProjectDirs::from("", "", "Tonus")?;
        Some(Self::within(folders.config_dir(), folders.data_local_dir()))
    }

    pub fn within(config: &Path, data: &Path) -> Self {
        Self { preferences: config.join("preferences.json"), recovery: data.join("recovery") }
    }
}
