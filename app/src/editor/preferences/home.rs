//! The user's folders.

use directories::ProjectDirs;
use std::path::{Path, PathBuf};

/// Names a folder to use in place of the system's.
const VARIABLE: &str = "TONUS_HOME";

/// Where the editor keeps what belongs to no project.
#[derive(Debug, Clone)]
pub struct Home {
    pub preferences: PathBuf,
    /// A folder, with one inside it for each editor that has unsaved work.
    pub recovery: PathBuf,
    /// A folder for the manual as web pages.
    pub manual: PathBuf,
}

impl Home {
    /// The folder that the user has named, or else the system's usual places, if the user has a home.
    pub fn of_user() -> Option<Self> {
        if let Some(folder) = std::env::var_os(VARIABLE).and_then(|folder| std::path::absolute(folder).ok()) {
            return Some(Self::within(&folder, &folder));
        }
        let folders = ProjectDirs::from("", "", "Tonus")?;
        Some(Self::within(folders.config_dir(), folders.data_local_dir()))
    }

    pub fn within(config: &Path, data: &Path) -> Self {
        Self {
            preferences: config.join("preferences.json"),
            recovery: data.join("recovery"),
            manual: data.join("manual"),
        }
    }
}
