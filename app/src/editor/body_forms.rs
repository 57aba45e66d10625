//! The forms of a body's shape and joint, which both the Body tab and the tools show.

pub mod joint;
pub mod shape;

use super::{Shared, widgets};
use eframe::egui::{Button, Ui};

const MIRROR_HELP: &str =
    "Makes each edit to a shape, a mass, a limit or a pair on the other side of the character too.";

/// A tool's title, with the body that it holds and the switch for mirroring.
pub fn heading(ui: &mut Ui, shared: &mut Shared, title: &str) {
    let body = shared.selection.leading_body(shared.project.binding());
    let title = body.map_or(title.to_owned(), |body| format!("{title} of {}", shared.project.bone_of(body)));
    mirrored_heading(ui, shared, &title);
}

pub fn mirrored_heading(ui: &mut Ui, shared: &mut Shared, title: &str) {
    widgets::heading(ui, title, |ui| {
        let mirror = ui.add(Button::new("Mirror").selected(shared.mirror));
        shared.mirror ^= mirror.on_hover_text(MIRROR_HELP).clicked();
    });
}
