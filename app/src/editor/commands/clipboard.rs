//! Copying and pasting the selection's values.

use crate::editor::{Action, Shared, widgets};
use eframe::egui::{Context, Event};
use tonus_core::authoring::Channel;
use tonus_lab::edit::clipboard::CopiedValues;

/// The system's clipboard gets them too, as lines that `--set` takes.
pub fn copy(context: &Context, shared: &mut Shared) {
    let bodies = shared.selection.bodies_or_all(shared.project.binding());
    shared.clipboard = CopiedValues::of(shared.project.tuning(), shared.profile(), &bodies);
    let lines = bodies.iter().flat_map(|&body| {
        let bone = shared.project.bone_of(body);
        Channel::ALL
            .map(|channel| format!("bone:{bone}.{}={}\n", channel.spec().name, shared.value(body, channel)))
    });
    context.copy_text(lines.collect());
    shared.notice = format!("Copied the values of {}.", widgets::count(bodies.len(), "body", "bodies"));
}

pub fn paste(shared: &mut Shared) {
    let bodies = shared.selection.bodies_or_all(shared.project.binding());
    let (copied, profile) = (shared.clipboard.clone(), shared.profile().map(str::to_owned));
    shared.edit("Paste values", |project| copied.paste(&mut project.tuning, profile.as_deref(), &bodies));
}

/// A window reports Ctrl+C and Ctrl+V as events of their own, and not as keys.
pub fn listen(context: &Context, shared: &mut Shared) {
    if context.text_edit_focused() || !shared.reports.is_empty() {
        return;
    }
    let asked = |event: &Event| match event {
        Event::Copy => Some(Action::CopyValues),
        Event::Paste(_) => Some(Action::PasteValues),
        _ => None,
    };
    context.input(|input| shared.asked.extend(input.events.iter().filter_map(asked)));
}
