//! The main button, event by event. That keeps a gesture whole even if it begins and ends within one slow frame.

use eframe::egui::{Event, Modifiers, PointerButton, Pos2, Rect, Ui};

#[derive(Debug, Clone, Copy)]
pub enum Pointer {
    Press(Pos2),
    Move(Pos2),
    Release(Pos2),
}

/// This frame's events, in order. A press is among them only if `accepts` takes it.
pub fn events(ui: &Ui, accepts: impl Fn(Pos2, Modifiers) -> bool) -> Vec<Pointer> {
    let read = |event| match event {
        Event::PointerMoved(pos) => Some(Pointer::Move(pos)),
        Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers } => match pressed {
            true => accepts(pos, modifiers).then_some(Pointer::Press(pos)),
            false => Some(Pointer::Release(pos)),
        },
        _ => None,
    };
    ui.input(|input| input.events.clone()).into_iter().filter_map(read).collect()
}

/// Whether a point is in `rect`, with no dialog, menu or window over it.
pub fn is_exposed(ui: &Ui, rect: Rect, point: Pos2) -> bool {
    rect.contains(point)
        && !ui.any_popup_open()
        && ui.layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
}
