//! The inspector's tabs.

use crate::editor::theme;
use eframe::egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, vec2};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Tab {
    #[default]
    Body,
    Profile,
    Reactions,
    Layers,
    Scenario,
    Rig,
    Tune,
}

pub const TABS: [(Tab, &str, &str); 7] = [
    (Tab::Body, "Body", "The selected bodies: their channels, shapes and joints."),
    (Tab::Profile, "Profile", "The chosen profile: what it follows, and the rules that switch it on."),
    (Tab::Reactions, "Reactions", "What a hit does to the character."),
    (Tab::Layers, "Layers", "Clips and poses laid over the keyframes, and the hands' aim."),
    (Tab::Scenario, "Scenario", "The shot that the character is tested in."),
    (Tab::Rig, "Rig", "The clip, the rig's file and the solver."),
    (Tab::Tune, "Tune", "Auto-tune: say what you want, or choose by eye, and Tonus finds the values."),
];

pub fn strip(ui: &mut Ui, current: &mut Tab) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW + 10.0), Sense::hover());
    let text = |label: &str| ui.painter().layout_no_wrap(label.into(), theme::body(), Color32::PLACEHOLDER);
    let galleys = TABS.map(|(_, label, _)| text(label));
    let padding = (whole.width() - galleys.iter().map(|it| it.size().x).sum::<f32>()) / TABS.len() as f32;
    ui.painter().hline(whole.x_range(), whole.bottom(), (1.0, theme::LINE));
    let mut left = whole.left();
    for ((tab, label, help), galley) in TABS.into_iter().zip(galleys) {
        let rect = Rect::from_x_y_ranges(left..=left + galley.size().x + padding, whole.y_range());
        left = rect.right();
        let response = ui.interact(rect, ui.make_persistent_id(label), Sense::click()).on_hover_text(help);
        if response.clicked() {
            *current = tab;
        }
        let is_chosen = *current == tab;
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_chosen, format!("{label} tab")));
        let is_lit = is_chosen || response.hovered() || response.has_focus();
        let color = if is_lit { theme::STRONG } else { theme::WEAK };
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, color);
        if is_chosen {
            ui.painter().hline(rect.x_range().shrink(padding / 4.0), whole.bottom() - 1.0, (2.0, theme::ACCENT));
        }
    }
}
