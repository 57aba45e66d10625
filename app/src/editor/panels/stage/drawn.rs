//! The list of a stage's rivers, lakes, cliffs, roads and lines, and the form of the chosen one.

use super::feature::{Drawn, Feature};
use super::ground::length;
use crate::editor::widgets::form::settled;
use crate::editor::widgets::{self, ListRow, Scale, icons};
use crate::editor::{Shared, theme};
use eframe::egui::{Align, Ui};
use tonus_lab::model::scenario::StageSetup;
use tonus_lab::stage::Recipe;

pub fn list(ui: &mut Ui, chosen: &mut Option<Drawn>, stage: &StageSetup) {
    let all: Vec<Drawn> = Drawn::all(&stage.recipe).collect();
    if all.is_empty() {
        widgets::note(ui, "Nothing yet. Draw… is above the map.");
    }
    let top = ui.min_rect();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for &drawn in &all {
            let (name, is_chosen) = (drawn.name(), *chosen == Some(drawn));
            let icon = if drawn.feature == Feature::Lake { icons::BODY } else { icons::CURVE };
            let icon_color = Some(super::map::color_of(drawn.feature));
            if (ListRow { icon_color, ..ListRow::new(icon, &name, "", is_chosen) }).show(ui).clicked() {
                *chosen = Some(drawn).filter(|_| !is_chosen);
                // Its handles are on the map, and its form is under that.
                ui.scroll_to_rect(top, Some(Align::TOP));
            }
        }
    });
}

pub fn chosen(ui: &mut Ui, shared: &mut Shared, chosen: &mut Option<Drawn>, stage: &StageSetup) {
    let Some(drawn) = chosen.filter(|it| it.points(&stage.recipe).is_some()) else {
        return;
    };
    ui.separator();
    widgets::heading(ui, &format!("{} {}", drawn.feature.label(), drawn.index + 1), |ui| {
        if widgets::icon_button(ui, icons::CLOSE, "Let go of it", false, theme::ROW).clicked() {
            *chosen = None;
        }
    });
    let (mut recipe, name, mut verb) = (stage.recipe.clone(), drawn.feature.name(), "Edit");
    ui.push_id(drawn.name(), |ui| form(ui, &mut recipe, drawn));
    ui.horizontal(|ui| {
        if ui.button(format!("Delete {name}")).clicked() {
            drawn.edit(&mut recipe, Vec::clear);
            (verb, *chosen) = ("Delete", None);
        }
        let help = match drawn.feature {
            Feature::River => "Makes it run the other way.",
            Feature::Escarpment => "Swaps its high and low sides.",
            _ => return,
        };
        if ui.button("Reverse").on_hover_text(help).clicked() {
            drawn.edit(&mut recipe, |points| points.reverse());
        }
    });
    if recipe != stage.recipe {
        shared.edit_stage(&format!("{verb} {name}"), |stage| stage.recipe = recipe);
    }
}

/// `drawn` is in the recipe.
fn form(ui: &mut Ui, recipe: &mut Recipe, Drawn { feature, index }: Drawn) {
    match feature {
        Feature::River => {
            let river = &mut recipe.rivers[index];
            length(ui, "Width", "From bank to bank.", [3.0, 60.0, 40.0], &mut river.width);
            length(ui, "Depth", "In midstream.", [0.2, 10.0, 5.0], &mut river.depth);
            let scale = Scale { allowed: 0.0..=10.0, full: 6.0, unit: "m/s" };
            let help = "In midstream where it is level. It runs faster where it falls.";
            settled(ui, "Current", help, scale, &mut river.speed);
        }
        Feature::Lake => {
            let lake = &mut recipe.lakes[index];
            length(
                ui,
                "Reach",
                "The shore wanders within this radius.",
                [3.0, 256.0, 100.0],
                &mut lake.radius,
            );
            length(ui, "Depth", "In the middle.", [0.2, 30.0, 10.0], &mut lake.depth);
        }
        Feature::Escarpment => {
            let height = &mut recipe.escarpments[index].height;
            length(ui, "Height", "From its foot to its brink.", [1.0, 100.0, 60.0], height);
        }
        Feature::Road => {
            length(ui, "Width", "From verge to verge.", [2.0, 20.0, 20.0], &mut recipe.roads[index].width);
        }
        Feature::Fence => {
            length(ui, "Height", "Of its posts.", [0.3, 4.0, 4.0], &mut recipe.fences[index].height);
        }
        Feature::PowerLine => {
            let line = &mut recipe.power_lines[index];
            length(ui, "Height", "Of its poles.", [2.0, 40.0, 20.0], &mut line.height);
            line.sag = line.sag.min(line.height / 2.0);
            length(ui, "Span", "The most from one pole to the next.", [5.0, 120.0, 60.0], &mut line.span);
            let help = "How far the middle of a wire hangs below its ends.";
            length(ui, "Sag", help, [0.0, line.height / 2.0, line.height / 2.0], &mut line.sag);
        }
    }
}
