//! Numbers that are declared once, for the file, its schema and the editor.

use crate::Error;

/// What is known about one number of a `T`.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(feature = "authoring"), expect(dead_code, reason = "only the editor shows the labels"))]
pub struct Setting<T> {
    /// In files.
    pub name: &'static str,
    /// The heading that it is under in the editor.
    pub group: &'static str,
    /// In the editor.
    pub label: &'static str,
    /// Empty for a plain number.
    pub unit: &'static str,
    /// The least value allowed.
    pub min: f32,
    /// The greatest value allowed.
    pub max: f32,
    /// One sentence in an animator's words.
    pub help: &'static str,
    /// Its place in the settings.
    pub value: fn(&mut T) -> &mut f32,
}

impl<T> Setting<T> {
    /// `within` names the object that holds it.
    pub(super) fn validate(&self, within: &str, settings: &mut T) -> Result<(), Error> {
        super::ranges::within(
            &format!("{within}.{}", self.name),
            *(self.value)(settings),
            self.min..=self.max,
        )
    }
}
