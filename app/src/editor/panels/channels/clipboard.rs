//! Copying and pasting the selection's values.

use crate::editor::action::Action;
use crate::editor::{State, widgets};
use eframe::egui::{Context, Event};
use tonus_core::authoring::Channel;
use tonus_lab::edit::clipboard::CopiedValues;

/// The system's clipboard gets them too, as lines that `--set` takes.
pub fn copy(context: &Context, state: &mut State) {
    let bodies = state.selection.bodies_or_all(state.project.binding());
    state.handwork.copied = CopiedValues::of(state.project.tuning(), state.profile(), &bodies);
    let lines = bodies.iter().flat_map(|&body| {
        let bone = state.project.bone_of(body);
        Channel::ALL
            .map(|channel| format!("bone:{bone}.{}={}\n", channel.spec().name, state.value(body, channel)))
    });
    context.copy_text(lines.collect());
    state.notice = format!("Copied the values of {}.", widgets::count(bodies.len(), "body", "bodies"));
}

pub fn paste(state: &mut State) {
    let bodies = state.selection.bodies_or_all(state.project.binding());
    let (copied, profile) = (state.handwork.copied.clone(), state.profile().map(str::to_owned));
    state.edit("Paste values", |project| copied.paste(&mut project.tuning, profile.as_deref(), &bodies));
}

/// A window reports Ctrl+C and Ctrl+V as events of their own, and not as keys.
pub fn listen(context: &Context, state: &mut State) {
    if context.text_edit_focused() || !state.reports.is_empty() {
        return;
    }
    let asked = |event: &Event| match event {
        Event::Copy => Some(Action::CopyValues),
        Event::Paste(_) => Some(Action::PasteValues),
        _ => None,
    };
    context.input(|input| state.asked.extend(input.events.iter().filter_map(asked)));
}
