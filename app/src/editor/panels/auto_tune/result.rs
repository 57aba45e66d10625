//! What a search found, to apply or discard.

use super::AutoTune;
use super::goals::ROWS;
use crate::editor::widgets::{self, count, quantity};
use crate::editor::{Shared, theme};
use eframe::egui::{Frame, RichText, Ui};
use tonus_lab::analyse::tune::{Change, Outcome, Place};

impl AutoTune {
    pub(super) fn result(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some((revision, found)) = self.found.take() else { return };
        let frame = Frame::new().fill(theme::WELL).corner_radius(theme::RADIUS).inner_margin(6);
        let stays = frame.show(ui, |ui| {
            ui.set_min_width(ui.available_width());
            match &found {
                Ok(outcome) => card(ui, shared, outcome, revision),
                Err(reason) => {
                    ui.colored_label(theme::ERROR, reason);
                    !ui.button("Dismiss").clicked()
                }
            }
        });
        self.found = stays.inner.then_some((revision, found));
    }
}

/// It says whether the result stays on show.
fn card(ui: &mut Ui, shared: &mut Shared, outcome: &Outcome, revision: u64) -> bool {
    let (title, color) = match (outcome.met, outcome.changes.is_empty()) {
        (true, true) => ("Nothing needs to change", theme::STRONG),
        (true, false) => ("Goals met", theme::STRONG),
        (false, _) => ("Out of reach; this is the nearest", theme::WARNING),
    };
    ui.label(RichText::new(title).font(theme::bold()).color(color));
    for goal in &outcome.goals {
        let Some(row) = ROWS.iter().find(|row| row.metric == goal.metric) else { continue };
        let [before, after, wanted] =
            [goal.before, goal.after, goal.goal].map(|it| quantity(it * row.scale, row.unit));
        let color = if goal.met { theme::TEXT } else { theme::WARNING };
        ui.colored_label(color, format!("{}: {after}, was {before}, goal {wanted}", row.label));
    }
    if !outcome.met {
        widgets::note(ui, "Sag and sliding feet are not allowed. Ask for less, or let more change below.");
    }
    if outcome.changes.is_empty() {
        return !ui.button("Dismiss").clicked();
    }
    outcome.notes.iter().for_each(|note| drop(widgets::note(ui, note)));
    if revision != shared.project.history().revision() {
        widgets::note(ui, "You have edited the project since, so the figures may differ.");
    }
    let buttons = |ui: &mut Ui| {
        let help = "Writes these values into the project, as one undo step.";
        let is_applied = ui.add(widgets::primary_button("Apply")).on_hover_text(help).clicked();
        if is_applied {
            shared.edit("Auto-tune", |project| outcome.apply(&mut project.tuning));
        }
        let is_discarded = ui.button("Discard").clicked();
        let places = match &outcome.changed_profiles[..] {
            [] => outcome.profile.as_deref().unwrap_or("base").to_owned(),
            names => names.join(" and "),
        };
        let summary = format!("{} in {places}", count(outcome.changes.len(), "value", "values"));
        widgets::note(ui, summary).on_hover_ui(|ui| drop(ui.label(details(&outcome.changes))));
        !is_applied && !is_discarded
    };
    ui.horizontal(buttons).inner
}

/// A line for each channel with its range over the bodies, and one for each other value.
fn details(changes: &[Change]) -> String {
    let channel =
        |change: &Change| if let Place::Body { channel, .. } = change.place { Some(channel) } else { None };
    let line = |run: &[Change]| {
        let first = run.first()?;
        let Some(spec) = channel(first).map(|channel| channel.spec()) else {
            return Some(format!(
                "{}: {}, was {}",
                first.place,
                quantity(first.after, ""),
                quantity(first.before, "")
            ));
        };
        let range = |value: fn(&Change) -> f32| {
            let (least, most) =
                run.iter().map(value).fold((f32::MAX, f32::MIN), |(a, b), it| (a.min(it), b.max(it)));
            format!("{} to {}", quantity(least, ""), quantity(most, spec.unit))
        };
        Some(format!("{}: {}, was {}", spec.label, range(|it| it.after), range(|it| it.before)))
    };
    let runs = changes.chunk_by(|a, b| channel(a).is_some() && channel(a) == channel(b));
    runs.filter_map(line).collect::<Vec<_>>().join("\n")
}
