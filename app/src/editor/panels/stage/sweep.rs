//! Running a sweep, and the list of the places where it failed.

use super::{open_result, place_character};
use crate::editor::job::{self, Task};
use crate::editor::widgets::{self, ListRow, Scale, form, icons};
use crate::editor::{Action, Shared, Tab, theme};
use eframe::egui::{Context, RichText, ScrollArea, Ui};
use tonus_lab::Error;
use tonus_lab::analyse::sweep::{self, PlaceResult, Plan, Sweep};
use tonus_lab::take::TakeRequest;

/// The most failures that are in view at once.
const ROWS: f32 = 4.5;

#[derive(Default)]
pub struct Sweeper {
    plan: Plan,
    task: Task<Result<Swept, Error>>,
    pub swept: Option<Swept>,
}

/// A finished sweep, with what it was of.
pub struct Swept {
    sweep: Sweep,
    request: TakeRequest,
    revision: u64,
}

impl Sweeper {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        self.results(ui, shared);
        self.opened(ui, shared);
        let (plan, (least, most)) = (&mut self.plan, Plan::PLACES.into_inner());
        let scale = Scale { allowed: least as f32..=most as f32, full: 500.0, unit: "" };
        let help = "How many places the scenario is played at. Each is a whole take.";
        plan.places = form::whole(ui, "Places", help, scale, plan.places as f32) as u32;
        let scale = Scale { allowed: 0.0..=9999.0, full: 100.0, unit: "" };
        plan.seed =
            form::whole(ui, "Sweep seed", "Another number gives other places.", scale, plan.seed as f32)
                as u32;
        if self.task.progress().is_none() {
            let button =
                ui.add_sized([ui.available_width(), theme::ROW], widgets::primary_button("Run the sweep"));
            Action::Sweep.ask_if_clicked(&Action::Sweep.explain(button), shared);
        }
        super::progress(ui, &mut self.task);
    }

    fn results(&self, ui: &mut Ui, shared: &mut Shared) {
        let Some((sweep, swept)) = self.sweep(shared).zip(self.swept.as_ref()) else { return };
        ui.label(RichText::new(sweep.summary()).color(theme::STRONG));
        let causes: Vec<String> =
            sweep.causes().map(|(cause, count)| format!("{}: {count}.", cause.title())).collect();
        if !causes.is_empty() {
            widgets::note(ui, causes.join("  "));
        }
        if (swept.revision, &swept.request) != (shared.project.history().revision(), &request(shared)) {
            widgets::caution(ui, "The take has changed since. Run the sweep again.");
        }
        let results = sweep.results.iter().enumerate();
        let mut failed: Vec<_> =
            results.filter_map(|(index, it)| Some((it.faults.first()?.cause, index))).collect();
        if failed.is_empty() {
            return;
        }
        failed.sort();
        let mut clicked = None;
        widgets::short_well(ui, (failed.len() as f32).min(ROWS), |ui| {
            let list = widgets::revealing(ScrollArea::vertical().id_salt("failures"), ui, None);
            list.show_rows(ui, ListRow::HEIGHT, failed.len(), |ui, rows| {
                for &(cause, index) in failed.get(rows).unwrap_or_default() {
                    let result = &sweep.results[index];
                    let place = format!("{:.0}, {:.0}", result.place.at[0], result.place.at[1]);
                    let row = ListRow::new(
                        icons::WARNING,
                        cause.title(),
                        &place,
                        self.result(shared) == Some(result),
                    );
                    let row = ListRow { icon_color: Some(theme::ERROR), ..row }.show(ui);
                    clicked = clicked.or(row.on_hover_text(explanation(result)).clicked().then_some(result));
                }
            });
        });
        if clicked.is_some() {
            open_result(shared, clicked);
        }
    }

    /// What went wrong at the place on show, and the ways on from it.
    fn opened(&self, ui: &mut Ui, shared: &mut Shared) {
        let Some((place, text)) = self.result(shared).map(|result| (result.place, explanation(result)))
        else {
            return;
        };
        widgets::note(ui, if text.is_empty() { "Nothing goes wrong at this place now." } else { &text });
        ui.horizontal(|ui| {
            if ui.button("Keep this place").on_hover_text("Makes the scenario start here.").clicked() {
                place_character(shared, "Place character", place);
            }
            if widgets::button(ui, true, "Back to the start", "Shows the scenario at its own place again.") {
                open_result(shared, None);
            }
        });
    }

    /// The last sweep, if it is of the scenario on show and its places are still on the stage.
    pub fn sweep(&self, shared: &Shared) -> Option<&Sweep> {
        let (Swept { sweep, request, .. }, size) =
            (self.swept.as_ref()?, shared.stage().map(|it| it.recipe.size));
        let is_of_scenario = request.scenario.as_ref() == Some(&shared.chosen.scenario);
        (is_of_scenario
            && shared.has_ground_to_sweep()
            && sweep.stage.as_ref().map(|it| it.recipe().size) == size)
            .then_some(sweep)
    }

    /// The one that is on show.
    pub fn result(&self, shared: &Shared) -> Option<&PlaceResult> {
        self.sweep(shared)?.results.iter().find(|result| Some(result.place) == shared.chosen.place)
    }

    pub fn start(&mut self, context: &Context, shared: &mut Shared) {
        let (document, revision) = (shared.document().clone(), shared.project.history().revision());
        let (request, plan) = (request(shared), self.plan);
        let progress = self.task.start(context, move |progress| {
            sweep::sweep(&document, &request, plan, progress).map(|sweep| Swept { sweep, request, revision })
        });
        shared.tasks.push(("Sweeping", progress));
        shared.tab = Tab::STAGE;
    }

    pub fn update(&mut self, context: &Context, shared: &mut Shared) {
        match self.task.poll(context).map(job::flatten) {
            None => {}
            Some(Ok(swept)) => shared.notice = self.swept.insert(swept).sweep.summary(),
            Some(Err(reason)) => shared.refuse("The stage was not swept", reason),
        }
        // A place stays on show only while the sweep has it.
        shared.chosen.place = self.result(shared).map(|result| result.place);
    }
}

/// Each fault on a line of its own.
pub fn explanation(result: &PlaceResult) -> String {
    let lines =
        result.faults.iter().map(|it| format!("{} at {:.2} s. {}", it.cause.title(), it.time, it.message));
    lines.collect::<Vec<_>>().join("\n")
}

/// The take on show, at the scenario's own place.
fn request(shared: &Shared) -> TakeRequest {
    TakeRequest { place: None, ..shared.request() }
}
