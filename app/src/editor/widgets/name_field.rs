//! Renaming in place.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Id, Key, TextEdit, Ui};

/// A field that takes the keyboard, with `name` selected. Once the user leaves it, it gives what they typed, or
/// `name` again if they pressed Escape.
pub fn name_field(ui: &mut Ui, name: &str) -> Option<String> {
    let id = Id::unique("name field").with(name);
    let draft: Option<String> = ui.data(|data| data.get_temp(id));
    let is_new = draft.is_none();
    let mut draft = draft.unwrap_or_else(|| name.to_owned());
    let mut output = TextEdit::singleline(&mut draft).id(id).desired_width(f32::INFINITY).show(ui);
    super::name(&output.response, "Name");
    if is_new {
        output
            .state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(name.chars().count()))));
        output.state.store(ui.ctx(), id);
        output.response.request_focus();
        output.response.scroll_to_me(None);
    } else if !ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.remove::<String>(id));
        let cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        return Some(if cancelled { name } else { draft.trim() }.to_owned());
    }
    ui.data_mut(|data| data.insert_temp(id, draft));
    None
}
