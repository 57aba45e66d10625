//! The Stage tab: the ground that the scenario plays on, its map, and the sweep over it.

mod drawn;
mod feature;
mod ground;
mod map;
mod start;
mod sweep;

use super::Panel;
use crate::editor::job::{self, Task};
use crate::editor::shared::{Framing, Message};
use crate::editor::widgets::{self, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Button, Context, Popup, ProgressBar, Ui};
use feature::{Drawn, Feature};
use map::{Drawing, Map};
use sweep::Sweeper;
use tonus_lab::Error;
use tonus_lab::analyse::sweep::PlaceResult;
use tonus_lab::model::scenario::{Place, StageSetup};
use tonus_lab::stage::{Preset, Recipe};
use tonus_lab::take::stage::cache;

#[derive(Default)]
pub struct StagePanel {
    map: Map,
    chosen: Option<Drawn>,
    /// It gives a new stage, with the name of the scenario that it is for.
    generating: Task<Result<(String, StageSetup), Error>>,
    sweeper: Sweeper,
}

impl Panel for StagePanel {
    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some(stage) = shared.stage().cloned() else {
            if shared.has_ground_to_sweep() {
                widgets::heading(ui, "Sweep the level", |_| {});
                self.sweeper.show(ui, shared);
                ui.separator();
            }
            widgets::heading(ui, "Stage", |_| {});
            ui.label("This scenario has no stage. Give it open country to try the tuning on.");
            ui.add_space(4.0);
            ui.vertical_centered_justified(|ui| self.sources(ui, shared));
            return progress(ui, &mut self.generating);
        };
        widgets::heading(ui, "Stage", |ui| self.buttons(ui, shared));
        map::show(ui, shared, self, &stage);
        drawn::chosen(ui, shared, &mut self.chosen, &stage);
        widgets::section(ui, "Sweep", true, |ui| self.sweeper.show(ui, shared));
        widgets::section(ui, "Drawn on it", true, |ui| drawn::list(ui, &mut self.chosen, &stage));
        let mut edited = stage.clone();
        widgets::section(ui, "Ground", true, |ui| ground::shape(ui, shared, &mut edited));
        widgets::section(ui, "Plants", true, |ui| ground::plants(ui, &mut edited.recipe));
        widgets::section(ui, "Character", true, |ui| ground::place(ui, &mut edited));
        if edited.place != stage.place {
            open_result(shared, None);
        }
        if edited != stage {
            shared.edit_stage("Edit stage", |it| *it = edited);
        }
    }

    fn update(&mut self, context: &Context, shared: &mut Shared) {
        match self.generating.poll(context).map(job::flatten) {
            None => {}
            Some(Ok((scenario, stage))) => {
                if scenario != shared.chosen.scenario {
                    shared.choose_scenario(scenario);
                }
                self.replace_stage(shared, "New stage", Some(stage));
            }
            Some(Err(reason)) => shared.refuse("The stage was not made", reason),
        }
        self.sweeper.update(context, shared);
    }

    fn receive(&mut self, context: &Context, shared: &mut Shared, message: &Message) {
        match message {
            Message::ScenarioChosen => (self.chosen, self.map) = Default::default(),
            Message::MakeStage(recipe) => self.make_stage(context, shared, Recipe::clone(recipe)),
            Message::SweepStage => self.sweeper.start(context, shared),
            _ => {}
        }
    }
}

impl StagePanel {
    fn buttons(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let help = "Puts the scenario back on a flat floor.";
        if widgets::row_button(ui, true, icons::DELETE, "Remove the stage", help) {
            self.replace_stage(shared, "Remove stage", None);
        }
        ui.spacing_mut().item_spacing.x = 3.0;
        Action::BakeStage.ask_if_clicked(&Action::BakeStage.explain(ui.button("Bake…")), shared);
        Popup::menu(&ui.button("Replace…").on_hover_text("Starts again from another stage."))
            .show(|ui| self.sources(ui, shared));
        Popup::menu(&ui.button("Draw…").on_hover_text("Draws water, a cliff, a road or a line on the map."))
            .show(|ui| {
                for (feature, label, help) in Feature::ALL {
                    if ui.button(label).on_hover_text(help).clicked() {
                        shared.begin_clicks(Drawing::new(feature));
                        self.chosen = None;
                    }
                }
            });
    }

    /// A button for each thing that a stage can start from.
    fn sources(&mut self, ui: &mut Ui, shared: &mut Shared) {
        for preset in Preset::ALL {
            let help = match preset {
                Preset::Hills => "Rolling meadows and woods.",
                Preset::Cliffs => "Layered rock to fall down.",
                Preset::RiverValley => "A current to be carried off by.",
                Preset::Countryside => "Some of everything: water, a road, fences and a power line.",
            };
            if ui.button(preset.name()).on_hover_text(help).clicked() {
                let Recipe { size, seed, .. } =
                    shared.stage().map(|it| it.recipe.clone()).unwrap_or_default();
                self.make_stage(ui.ctx(), shared, preset.recipe(size, seed));
            }
        }
        let heightmap = ui.button("From a heightmap…").on_hover_text(Action::UseHeightmap.help());
        Action::UseHeightmap.ask_if_clicked(&heightmap, shared);
        let others =
            shared.document().project.scenarios.iter().filter(|it| it.name != shared.chosen.scenario);
        let others: Vec<(String, StageSetup)> =
            others.filter_map(|it| Some((it.name.clone(), it.stage.clone()?))).collect();
        for (name, stage) in others {
            let copy = ui.add(Button::new(format!("Same as “{name}”")).truncate());
            if copy.on_hover_text("Copies that scenario's stage.").clicked() {
                self.replace_stage(shared, "Copy stage", Some(stage));
            }
        }
    }

    /// The scenario gets the stage only once it has been generated, so a bad heightmap changes nothing.
    fn make_stage(&mut self, context: &Context, shared: &mut Shared, recipe: Recipe) {
        let scenario = shared.chosen.scenario.clone();
        let progress = self.generating.start(context, move |progress| {
            let stage = cache::generate(&recipe, &|share| progress.report(share))?;
            Ok((scenario, StageSetup { recipe, place: start::easy_place(&stage) }))
        });
        shared.tasks.push(("Making the stage", progress));
    }

    /// Gives the scenario on show another stage, or the floor.
    fn replace_stage(&mut self, shared: &mut Shared, label: &str, stage: Option<StageSetup>) {
        shared.end_gesture();
        shared.edit_scenario(label, |scenario| scenario.stage = stage);
        (self.chosen, self.map, self.sweeper.swept) = Default::default();
        open_result(shared, None);
    }
}

/// A bar and a way to cancel, while a task is under way.
fn progress<T>(ui: &mut Ui, task: &mut Task<T>) {
    let Some(share) = task.progress().map(|it| it.share()) else { return };
    ui.horizontal(|ui| {
        if ui.button("Cancel").clicked() {
            task.cancel();
        }
        ui.add(ProgressBar::new(share).desired_height(6.0).fill(theme::ACCENT));
    });
}

/// Shows the take at one of a sweep's places, paused on its fault; or else at the scenario's own place.
fn open_result(shared: &mut Shared, result: Option<&PlaceResult>) {
    (shared.chosen.place, shared.framing) = (result.map(|result| result.place), Some(Framing::Shot));
    if let Some(fault) = result.and_then(|result| result.faults.first()) {
        shared.playback.pause_at(fault.time);
    }
}

fn place_character(shared: &mut Shared, label: &str, place: Place) {
    shared.edit_scenario(label, |scenario| scenario.start_at(place));
    open_result(shared, None);
}
