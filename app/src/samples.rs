//! The built-in sample projects.

use tonus_lab::library::Source;
use tonus_lab::{Document, Error};

/// A project that is generated when it is asked for.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// Its file's name, without the extension.
    pub name: &'static str,
    /// One sentence on what it shows.
    pub about: &'static str,
    build: fn() -> Result<Document, Error>,
}

impl Sample {
    pub fn document(&self) -> Result<Document, Error> {
        (self.build)()
    }
}

/// The first is the one that the editor opens on.
pub const ALL: &[Sample] =
    &[Sample { name: "mannequin", about: "Our mannequin, with the stock profiles.", build: mannequin }];

fn mannequin() -> Result<Document, Error> {
    Document::from_sources(Source::generated("mannequin", &tonus_assets::mannequin())?, Vec::new())
}
