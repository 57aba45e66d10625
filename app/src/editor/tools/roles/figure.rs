//! A figure of the body, on which each part shows its bone. It faces the viewer, so its left is on the right.

use crate::editor::{theme, widgets};
use eframe::egui::{self, FontId, Pos2, Rect, Sense, StrokeKind, Ui, WidgetInfo, vec2};
use tonus_lab::edit::roles::Subject;
use tonus_lab::model::anatomy::{Part, Role, Side};

/// Points: a part's height, and from one row to the next.
const HEIGHT: f32 = 27.0;
const ROW: f32 = 31.0;
const ROWS: f32 = 10.0;

/// Each role with its label, its column from the middle, and its row.
fn places() -> Vec<(Role, &'static str, f32, f32)> {
    let trunk = Role::TRUNK.into_iter().rev().zip(["head", "neck", "upper chest", "chest", "spine", "hips"]);
    let mut places: Vec<_> =
        trunk.zip(0_u8..).map(|((role, label), row)| (role, label, 0.0, f32::from(row))).collect();
    let limbs = [
        (Part::Shoulder, "shoulder", 1.0, 1.6),
        (Part::UpperArm, "upper arm", 1.0, 2.6),
        (Part::LowerArm, "lower arm", 1.0, 3.6),
        (Part::Hand, "hand", 1.0, 4.6),
        (Part::UpperLeg, "upper leg", 0.52, 6.0),
        (Part::LowerLeg, "lower leg", 0.52, 7.0),
        (Part::Foot, "foot", 0.52, 8.0),
        (Part::Toes, "toes", 0.52, 9.0),
    ];
    for (side, way) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
        places.extend(
            limbs.map(|(part, label, column, row)| (Role::Sided(side, part), label, way * column, row)),
        );
    }
    places
}

/// A click on a part chooses its role.
pub(super) fn show(ui: &mut Ui, Subject { rig, anatomy, .. }: &Subject, chosen: &mut Option<Role>) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROWS * ROW), Sense::hover());
    let (places, column_width) = (places(), whole.width() / 3.0 + 2.0);
    let middle = |column: f32, row: f32| {
        Pos2::new(whole.center().x + column * column_width, whole.top() + (row + 0.5) * ROW)
    };
    let painter = ui.painter();
    for &(role, _, column, row) in &places {
        if let Some(above) = role.above().first().and_then(|above| places.iter().find(|it| it.0 == *above)) {
            painter.line_segment([middle(column, row), middle(above.2, above.3)], (5.0, theme::HOVERED));
        }
    }
    for (text, column) in [("its right", -1.0), ("its left", 1.0)] {
        painter.text(
            middle(column, 0.7),
            egui::Align2::CENTER_CENTER,
            text,
            FontId::proportional(10.0),
            theme::WEAK,
        );
    }
    for (role, label, column, row) in places {
        let rect = Rect::from_center_size(middle(column, row), vec2(column_width - 6.0, HEIGHT));
        let bone = role.find(&anatomy.roles).map(|bone| rig.skeleton.names()[bone].as_str());
        let (doubt, is_chosen) =
            (anatomy.doubts.iter().find(|doubt| doubt.role == role), *chosen == Some(role));
        let said = format!("{}: {}", role.words(), bone.unwrap_or("none"));
        let part = ui.interact(rect, ui.scope_id().with(role), Sense::click());
        let state = if doubt.is_some() { ", in doubt" } else { "" };
        part.widget_info(|| {
            WidgetInfo::selected(egui::Role::RadioButton, true, is_chosen, format!("{said}{state}"))
        });
        let fill = match bone {
            _ if is_chosen => theme::ACCENT_FILL,
            _ if part.hovered() || part.has_focus() => theme::HOVERED,
            Some(_) => theme::RAISED,
            None => theme::PANEL,
        };
        let edge = if doubt.is_some() { (1.5, theme::WARNING) } else { (1.0, theme::LINE) };
        painter.rect(rect, if role == Role::Head { 13 } else { 7 }, fill, edge, StrokeKind::Inside);
        // A namespace is the same on every bone.
        let name = bone.map_or("none", |bone| bone.rsplit([':', '|']).next().unwrap_or(bone));
        let label_color = if doubt.is_some() {
            theme::WARNING
        } else if is_chosen {
            theme::TEXT
        } else {
            theme::WEAK
        };
        for (text, size, color, down) in [
            (label, 9.5, label_color, -6.0),
            (name, 11.0, if bone.is_some() { theme::STRONG } else { theme::FAINT }, 5.5),
        ] {
            let font = FontId::proportional(size);
            let width = painter.layout_no_wrap(text.into(), font.clone(), color).size().x + 1.0;
            let line = vec2(width.min(rect.width() - 6.0), size);
            widgets::paint_cut_text(
                ui,
                Rect::from_center_size(rect.center() + vec2(0.0, down), line),
                text,
                font,
                color,
            );
        }
        if part
            .on_hover_text(doubt.map_or(said.clone(), |doubt| format!("{said}\n{}", doubt.reason)))
            .clicked()
        {
            *chosen = (!is_chosen).then_some(role);
        }
    }
}
