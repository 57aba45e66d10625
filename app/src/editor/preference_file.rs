//! Keeps the preferences in step with the window, and their file in step with them.

use super::Shared;
use super::preferences::{Preferences, window_size};
use eframe::egui::{Context, IdSalt, PanelState, Pos2, Rect, Ui};
use std::path::PathBuf;

/// Seconds that the preferences must hold still before they are written: dragging an edge changes them on
/// every frame.
const STILL_FOR: f64 = 0.5;

pub struct PreferenceFile {
    file: Option<PathBuf>,
    /// As they were read or last written.
    pub written: Preferences,
    /// As they last changed, and when.
    pending: Option<(Preferences, f64)>,
}

impl PreferenceFile {
    /// With no file nothing outlasts the run.
    pub fn new(file: Option<PathBuf>) -> Self {
        Self { written: file.as_deref().map(Preferences::read).unwrap_or_default(), file, pending: None }
    }

    /// Call it before showing the panels of these names in `ui`. It restores their sizes, and then notes them.
    pub fn keep_panels(ui: &Ui, preferences: &mut Preferences, names: &[&str]) {
        for &name in names {
            let id = ui.scope_id().with_salt(IdSalt::new(name));
            if let Some(panel) = PanelState::load(ui, id) {
                preferences.panels.insert(name.into(), panel.size().round().into());
            } else if let Some(&size) = preferences.panels.get(name) {
                let outer_rect = Rect::from_min_size(Pos2::ZERO, size.into());
                ui.data_mut(|data| data.insert_persisted(id, PanelState { outer_rect }));
            }
        }
    }

    /// Notes the window and the view, and writes the file once all is still.
    pub fn keep(&mut self, context: &Context, shared: &mut Shared) {
        // Until it has been framed, the camera is still the last project's.
        if let Some(file) =
            shared.project.reopens_from().and_then(|file| file.to_str()).filter(|_| shared.framing.is_none())
        {
            shared.preferences.bookmarks.insert(file.to_owned(), shared.bookmark());
        }
        let preferences = &mut shared.preferences;
        preferences.view = shared.display.stored();
        preferences.maximized = context.input(|input| input.viewport().maximized).unwrap_or_default();
        if !preferences.maximized {
            preferences.window = window_size(context).into();
        }
        if self.file.is_none() || *preferences == self.written {
            self.pending = None;
            return;
        }
        let now = context.input(|input| input.time);
        self.pending.take_if(|(pending, _)| pending != preferences);
        let wait = self.pending.get_or_insert_with(|| (preferences.clone(), now)).1 + STILL_FOR - now;
        if wait > 0.0 {
            context.request_repaint_after_secs(wait as f32);
        } else if let Err(error) = self.write() {
            shared.notice = format!("The preferences were not saved. {error}");
        }
    }

    /// Writes what is pending. A failure is not tried again until something else changes.
    pub fn write(&mut self) -> Result<(), tonus_lab::Error> {
        let Some((file, (pending, _))) = self.file.as_ref().zip(self.pending.take()) else { return Ok(()) };
        let earlier = std::mem::replace(&mut self.written, pending);
        self.written.write_changes(&earlier, file)
    }
}
