//! Running a sweep, and the list of the places where it failed.

use crate::editor::action::Action;
use crate::editor::landscaping::Task;
use crate::editor::widgets::form::{self, Scale};
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{State, theme};
use eframe::egui::{RichText, ScrollArea, Ui, vec2};
use tonus_lab::analyse::sweep::{Plan, Visit};

/// The most failures that are in view at once.
const ROWS: f32 = 4.5;

pub fn show(ui: &mut Ui, state: &mut State) {
    results(ui, state);
    opened(ui, state);
    let (plan, (least, most)) = (&mut state.landscaping.plan, Plan::PLACES.into_inner());
    let scale = Scale { allowed: least as f32..=most as f32, full: 500.0, unit: "" };
    let help = "How many places the scenario is played at. Each is a whole take.";
    plan.places = form::whole(ui, "Places", help, scale, plan.places as f32) as u32;
    let scale = Scale { allowed: 0.0..=9999.0, full: 100.0, unit: "" };
    plan.seed =
        form::whole(ui, "Sweep seed", "Another number gives other places.", scale, plan.seed as f32) as u32;
    if state.errand(Task::Sweeping).is_none() {
        let button =
            ui.add_sized([ui.available_width(), theme::ROW], widgets::primary_button("Run the sweep"));
        Action::Sweep.ask_if_clicked(&Action::Sweep.explain(button), state);
    }
    super::progress(ui, state, Task::Sweeping);
}

/// Each fault on a line of its own.
pub fn explanation(visit: &Visit) -> String {
    let lines =
        visit.faults.iter().map(|it| format!("{} at {:.2} s. {}", it.cause.title(), it.time, it.message));
    lines.collect::<Vec<_>>().join("\n")
}

fn results(ui: &mut Ui, state: &mut State) {
    let Some(sweep) = state.swept().map(|swept| &swept.sweep) else { return };
    ui.label(RichText::new(sweep.summary()).color(theme::STRONG));
    let causes: Vec<String> =
        sweep.causes().map(|(cause, count)| format!("{}: {count}.", cause.title())).collect();
    if !causes.is_empty() {
        widgets::note(ui, causes.join("  "));
    }
    if state.is_sweep_stale() {
        ui.label(
            RichText::new("The take has changed since. Run the sweep again.").small().color(theme::WARNING),
        );
    }
    let failed =
        sweep.visits.iter().enumerate().filter_map(|(index, it)| Some((it.faults.first()?.cause, index)));
    let mut failed: Vec<_> = failed.collect();
    if failed.is_empty() {
        return;
    }
    failed.sort();
    let (height, mut clicked) = ((failed.len() as f32).min(ROWS) * ListRow::HEIGHT + 4.0, None);
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
        widgets::well(ui, |ui| {
            let list = widgets::revealing(ScrollArea::vertical().id_salt("failures"), ui, None);
            list.show_rows(ui, ListRow::HEIGHT, failed.len(), |ui, rows| {
                for &(cause, index) in failed.get(rows).unwrap_or_default() {
                    let visit = &sweep.visits[index];
                    let place = format!("{:.0}, {:.0}", visit.place.at[0], visit.place.at[1]);
                    let row =
                        ListRow::new(icons::WARNING, cause.title(), &place, state.visit() == Some(visit));
                    let row = ListRow { icon_color: Some(theme::ERROR), ..row }.show(ui);
                    clicked = clicked.or(row.on_hover_text(explanation(visit)).clicked().then_some(index));
                }
            });
        });
    });
    if clicked.is_some() {
        state.open_visit(clicked);
    }
}

/// What went wrong at the place on show, and the ways on from it.
fn opened(ui: &mut Ui, state: &mut State) {
    let Some((place, text)) = state.visit().map(|visit| (visit.place, explanation(visit))) else { return };
    widgets::note(ui, if text.is_empty() { "Nothing goes wrong at this place now." } else { &text });
    ui.horizontal(|ui| {
        if ui.button("Keep this place").on_hover_text("Makes the scenario start here.").clicked() {
            state.place_character("Place character", place);
        }
        if ui
            .button("Back to the start")
            .on_hover_text("Shows the scenario at its own place again.")
            .clicked()
        {
            state.open_visit(None);
        }
    });
}
