//! The inspector's tabs.

use crate::editor::theme;
use eframe::egui::{Color32, Galley, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Tab {
    #[default]
    Body,
    Profile,
    Reactions,
    Layers,
    Balance,
    Cloth,
    Scenario,
    Stage,
    Rig,
    Tune,
}

pub const TABS: [(Tab, &str, &str); 10] = [
    (Tab::Body, "Body", "The selected bodies: their channels, shapes and joints."),
    (Tab::Profile, "Profile", "The chosen profile: what it follows, and the rules that switch it on."),
    (Tab::Reactions, "Reactions", "What a hit does to the character."),
    (Tab::Layers, "Layers", "Clips and poses laid over the keyframes, and the hands' aim."),
    (Tab::Balance, "Balance", "How the character stands by itself: its controllers and their gains."),
    (Tab::Cloth, "Cloth", "Capes and flags: their cut, their fabric, and what is painted on them."),
    (Tab::Scenario, "Scenario", "The shot that the character is tested in."),
    (Tab::Stage, "Stage", "The ground that the scenario plays on: its map, and the sweep over it."),
    (Tab::Rig, "Rig", "The clip, the rig's file and the solver."),
    (Tab::Tune, "Tune", "Auto-tune: say what you want, or choose by eye, and Tonus finds the values."),
];

/// Points between two tabs' names, at least. With less, the tabs take two rows.
const LEAST_GAP: f32 = 14.0;

pub fn strip(ui: &mut Ui, current: &mut Tab) {
    let widths = TABS.iter().map(|(_, label, _)| text(ui, label).size().x + LEAST_GAP);
    let rows = if widths.sum::<f32>() > ui.available_width() { 2 } else { 1 };
    let height = theme::ROW + if rows == 1 { 10.0 } else { 3.0 };
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), rows as f32 * height), Sense::hover());
    ui.painter().hline(whole.x_range(), whole.bottom(), (1.0, theme::LINE));
    let per_row = TABS.len().div_ceil(rows);
    let galleys = TABS.map(|(_, label, _)| text(ui, label));
    // Tabs in one column share the width of its widest name.
    let column =
        |index: usize| galleys.iter().skip(index).step_by(per_row).map(|it| it.size().x).fold(0.0, f32::max);
    let padding = (whole.width() - (0..per_row).map(column).sum::<f32>()) / per_row as f32;
    for (index, ((tab, label, help), galley)) in TABS.into_iter().zip(&galleys).enumerate() {
        let left: f32 = (0..index % per_row).map(|before| column(before) + padding).sum();
        let corner = whole.min + vec2(left, (index / per_row) as f32 * height);
        let rect = Rect::from_min_size(corner, vec2(column(index % per_row) + padding, height));
        let response = ui.interact(rect, ui.make_persistent_id(label), Sense::click()).on_hover_text(help);
        if response.clicked() {
            *current = tab;
        }
        let is_chosen = *current == tab;
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_chosen, format!("{label} tab")));
        let is_lit = is_chosen || response.hovered() || response.has_focus();
        let color = if is_lit { theme::STRONG } else { theme::WEAK };
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley.clone(), color);
        if is_chosen {
            ui.painter().hline(
                rect.x_range().shrink(padding / 4.0),
                rect.bottom() - 1.0,
                (2.0, theme::ACCENT),
            );
        }
    }
}

fn text(ui: &Ui, label: &str) -> Arc<Galley> {
    ui.painter().layout_no_wrap(label.into(), theme::body(), Color32::PLACEHOLDER)
}
