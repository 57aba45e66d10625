//! The table that chooses each hit's reaction.

use crate::editor::widgets::{self, form, icons};
use crate::editor::{Action, Shared};
use eframe::egui::Ui;
use tonus_core::authoring::{HitRule, MOST_STRENGTH, Quarter, TuningFile, Zone};
use tonus_lab::model::behaviours::{hit_for_row, row_words};
use tonus_lab::model::scenario::usual_reaction;

const ZONES: [(Option<Zone>, &str); 5] = [
    (None, "anywhere"),
    (Some(Zone::Head), "the head"),
    (Some(Zone::Trunk), "the trunk"),
    (Some(Zone::Arms), "an arm"),
    (Some(Zone::Legs), "a leg"),
];
const SIDES: [(Option<Quarter>, &str); 5] = [
    (None, "any side"),
    (Some(Quarter::Front), "the front"),
    (Some(Quarter::Back), "behind"),
    (Some(Quarter::Left), "its left"),
    (Some(Quarter::Right), "its right"),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let before = shared.project.tuning().hits.clone();
    let (mut table, chosen) = (before.clone(), shared.chosen.hit_row.min(before.len().saturating_sub(1)));
    let reaction = usual_reaction(shared.project.tuning());
    shared.chosen.hit_row = chosen;
    widgets::heading(ui, "Hits", |ui| {
        if widgets::row_button(
            ui,
            !table.is_empty(),
            icons::DELETE,
            "Delete row",
            "Removes this row of the table.",
        ) {
            table.remove(chosen);
        }
        let is_added =
            widgets::row_button(ui, reaction.is_some(), icons::ADD, "New row", "Adds a row to the table.");
        if let Some(reaction) = reaction.filter(|_| is_added) {
            let first = HitRule { zone: None, from: None, strength: 0.0, reaction, clip: None };
            // An exact copy would take all of the chosen row's hits.
            let stronger = |rule: &HitRule| HitRule {
                strength: (rule.strength + 0.5).min(MOST_STRENGTH),
                ..rule.clone()
            };
            table.push(table.get(chosen).map_or(first, stronger));
            shared.chosen.hit_row = table.len() - 1;
        }
        if Action::HitSheet
            .explain(ui.add_enabled(!table.is_empty(), eframe::egui::Button::new("Play all")))
            .clicked()
        {
            shared.asked.push(Action::HitSheet);
        }
    });
    if table.len() == before.len() {
        rows(ui, shared, &mut table);
    }
    if table != before {
        shared.edit("Edit hits", |project| project.tuning.hits = table);
    }
}

fn rows(ui: &mut Ui, shared: &mut Shared, table: &mut [HitRule]) {
    if table.is_empty() {
        widgets::note(ui, "With no rows, a hit only pushes. Each row gives some hits a reaction.");
        return;
    }
    widgets::short_well(ui, table.len().min(6) as f32, |ui| {
        widgets::revealing(eframe::egui::ScrollArea::vertical(), ui, None).show(ui, |ui| {
            for (index, rule) in table.iter().enumerate() {
                let words = row_words(rule);
                let row =
                    widgets::ListRow::new(icons::HIT, &words, &rule.reaction, index == shared.chosen.hit_row);
                if row.show(ui).clicked() {
                    shared.chosen.hit_row = index;
                }
            }
        });
    });
    let (tuning, row) = (shared.project.tuning(), shared.chosen.hit_row);
    form(ui, shared, tuning, &mut table[row]);
    if hit_for_row(tuning, row, Quarter::Front).is_none() {
        widgets::caution(ui, "No hit reaches this row. Another takes them all, or the rig has no such part.");
    }
}

fn form(ui: &mut Ui, shared: &Shared, tuning: &TuningFile, rule: &mut HitRule) {
    form::pick(ui, "Hit on", "The part that is hit.", ZONES, &mut rule.zone);
    form::pick(ui, "From", "The side that the hit comes from.", SIDES, &mut rule.from);
    let help = "The weakest hit that this row is for: the speed that it gives a character 1.8 m tall. Hits in quick \
                succession add up, and the row for the greatest strength wins.";
    form::number(ui, "At least", help, form::STRENGTH, &mut rule.strength);
    let reactions = tuning.reactions.keys().map(|name| (name.clone(), name));
    form::pick(ui, "Reaction", "What it does. The Reactions tab tunes each.", reactions, &mut rule.reaction);
    let help = "A clip of yours that is added once to the upper body, over whatever is playing.";
    form::pick(
        ui,
        "With clip",
        help,
        super::behaviours::clips(shared, rule.clip.as_ref(), "none"),
        &mut rule.clip,
    );
}
