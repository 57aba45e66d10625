//! The strip over the viewport: the scenario, the layout and what is shown.

use crate::editor::widgets::{self, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Align, Layout, Ui};

/// Points that the layouts and the icons need.
const BESIDE_PICKER: f32 = 440.0;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    ui.horizontal(|ui| {
        ui.weak("Scenario");
        let current = shared.chosen.scenario.clone();
        let width = (ui.available_width() - BESIDE_PICKER).clamp(100.0, 170.0);
        let picker = widgets::drop_down(ui, "Choose a scenario", width, &current, |ui| {
            let project = &shared.document().project;
            let scenarios =
                project.scenario_names().into_iter().filter_map(|name| project.scenario(name).ok());
            for scenario in scenarios.collect::<Vec<_>>() {
                let option = ui.selectable_label(scenario.name == current, &scenario.name);
                if (if scenario.about.is_empty() { option } else { option.on_hover_text(scenario.about) })
                    .clicked()
                {
                    shared.choose_scenario(scenario.name);
                }
            }
        });
        picker.on_hover_text("The shot that the clip is tested in.");
        ui.add_space(6.0);
        let layouts = [Action::Overlay, Action::SideBySide];
        let current = layouts.into_iter().find(|&layout| shared.is_on(layout) == Some(true));
        let (_, layout) =
            widgets::segmented(ui, 162.0, current, &layouts.map(|it| (it, it.label(), it.help())));
        shared.asked.extend(layout);

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let groups: [&[_]; 3] = [
                &[
                    (Action::ShowGhost, icons::GHOST),
                    (Action::ShowMaterials, icons::MATERIALS),
                    (Action::ShowHeat, icons::HEAT),
                ],
                &[
                    (Action::ShowBodies, icons::SHAPES),
                    (Action::ShowJoints, icons::JOINTS),
                    (Action::ShowContacts, icons::CONTACTS),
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
