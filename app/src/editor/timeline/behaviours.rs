//! Which behaviour has each part of the body.

use super::summary::Summary;
use super::{Lane, TimeAxis, why};
use crate::editor::theme;
use eframe::egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use tonus_core::Behaviour;
use tonus_lab::take::Spell;
use tonus_lab::take::{PARTS, behaviour_label};

/// They are dark enough for white text, in either theme.
fn color(behaviour: Behaviour) -> Color32 {
    match behaviour {
        Behaviour::Stagger => Color32::from_rgb(0xa8, 0x68, 0x14),
        Behaviour::Falling => Color32::from_rgb(0xb4, 0x44, 0x38),
        Behaviour::Lying => Color32::from_rgb(0x5c, 0x60, 0x6c),
        Behaviour::GettingUp | Behaviour::Returning => Color32::from_rgb(0x2c, 0x80, 0x58),
        Behaviour::Wound => Color32::from_rgb(0xa0, 0x40, 0x84),
        Behaviour::Dying => Color32::from_rgb(0x68, 0x4c, 0xa8),
        _ => Color32::from_rgb(0x38, 0x6c, 0xa8),
    }
}

/// One for each part that a behaviour ever has, or one for all if they never differ.
pub(super) fn lanes(summary: &Summary) -> impl Iterator<Item = Lane<'_>> {
    let are_alike = summary.spells.iter().all(|spells| *spells == summary.spells[0]);
    let parts = PARTS.into_iter().zip(&summary.spells).take(if are_alike { 1 } else { PARTS.len() });
    let help = "When a behaviour has this part, in place of the clip. The Behaviours tab tunes them.";
    parts.filter(|(_, spells)| !spells.is_empty()).map(move |(part, spells)| {
        let part = if are_alike { "Body" } else { part };
        Lane::row(part, help, move |ui, _, row, axis| bars(ui, part, spells, row, axis))
    })
}

fn bars(ui: &Ui, part: &str, spells: &[Spell], row: Rect, axis: TimeAxis) {
    for spell in spells {
        let (label, span) =
            (behaviour_label(spell.behaviour), axis.x(spell.from as f32)..=axis.x(spell.until as f32));
        let bar = Rect::from_x_y_ranges(span, row.y_range()).shrink2(vec2(0.0, 1.0)).intersect(ui.max_rect());
        ui.painter().rect_filled(bar, 2, color(spell.behaviour));
        let text = ui.painter().layout_no_wrap(label.to_owned(), theme::small(), Color32::WHITE);
        if text.size().x + 8.0 < bar.width() {
            ui.painter().galley(
                pos2(bar.left() + 4.0, bar.center().y - text.size().y / 2.0),
                text,
                Color32::WHITE,
            );
        }
        let mark = ui.interact(bar, ui.make_persistent_id((part, spell.from.to_bits())), Sense::hover());
        mark.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{part}: {label}")));
        if mark.contains_pointer() && !ui.input(|input| input.pointer.any_down()) {
            why::say(
                ui,
                &format!("From {:.2} s to {:.2} s", spell.from, spell.until),
                &format!("{part}: {label}"),
            );
        }
    }
}
