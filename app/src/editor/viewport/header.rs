//! The strip over the viewport: the scenario, the layout and what is shown.

use crate::editor::widgets::{self, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Align, Layout, Ui};
use tonus_lab::model::scenario::stock;

/// Points that the icons need.
const BESIDE_PICKER: f32 = 390.0;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    ui.horizontal(|ui| {
        if ui.available_width() > BESIDE_PICKER + 150.0 {
            ui.weak("Scenario");
        }
        let current = shared.chosen.scenario.clone();
        let width = (ui.available_width() - BESIDE_PICKER).clamp(70.0, 170.0);
        let project = &shared.document().project;
        let own = |name: &str| project.scenarios.iter().find(|it| it.name == name).map(|it| it.about.clone());
        let about = |name: &str| own(name).or_else(|| Some(stock(name, 1.0)?.about)).unwrap_or_default();
        let scenarios: Vec<(&str, String)> =
            project.scenario_names().into_iter().map(|name| (name, about(name))).collect();
        let options: Vec<(&str, &str)> = scenarios.iter().map(|(name, about)| (*name, &**about)).collect();
        let (picker, chosen) = widgets::choose_among(ui, "Choose a scenario", width, &current, &options);
        picker.on_hover_text("The shot that the clip is tested in.");
        if let Some(name) = chosen.map(|place| options[place].0.to_owned()) {
            shared.choose_scenario(name);
        }
        Action::Drive.icon_button(ui, shared, icons::KEYBOARD, theme::ROW + 2.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let groups: [&[_]; 4] = [
                &[(Action::Overlay, icons::OVERLAY), (Action::SideBySide, icons::SIDE_BY_SIDE)],
                &[
                    (Action::ShowGhost, icons::GHOST),
                    (Action::ShowMaterials, icons::MATERIALS),
                    (Action::ShowHeat, icons::HEAT),
                ],
                &[
                    (Action::ShowBodies, icons::SHAPES),
                    (Action::ShowJoints, icons::JOINTS),
                    (Action::ShowContacts, icons::CONTACTS),
                    (Action::XRay, icons::X_RAY),
                    (Action::Isolate, icons::ISOLATE),
                ],
                &[(Action::Follow, icons::FOLLOW), (Action::Frame, icons::FRAME)],
            ];
            for group in groups.iter().rev() {
                group
                    .iter()
                    .rev()
                    .for_each(|(action, icon)| action.icon_button(ui, shared, icon, theme::ROW + 2.0));
                ui.add_space(10.0);
            }
        });
    });
}
