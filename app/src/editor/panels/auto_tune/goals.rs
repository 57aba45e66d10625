//! What the animator asks for, and in which takes.

use super::AutoTune;
use crate::editor::widgets::{self, ValueBar, count};
use crate::editor::{Shared, theme};
use eframe::egui::{Checkbox, PopupCloseBehavior, Ui, UiBuilder, vec2};
use std::collections::BTreeSet;
use tonus_lab::analyse::tune::{Goal, Metric};

/// The stock scenario that has a hit.
const HIT: &str = "hit";

/// How a goal is shown.
pub struct Row {
    pub metric: Metric,
    pub label: &'static str,
    pub unit: &'static str,
    /// The shown number for a figure of 1.
    pub scale: f32,
    /// As shown: the first value offered, and the one that fills the bar.
    usual: f32,
    full: f32,
    help: &'static str,
}

pub const ROWS: [Row; 7] = [
    Row {
        metric: Metric::Tracking,
        label: "Off the keys",
        unit: "°",
        scale: 1.0,
        usual: 3.0,
        full: 15.0,
        help: "How far the bodies stray from your keyframes on average: 1 is tight, 3 has weight, 8 is loose.",
    },
    Row {
        metric: Metric::Penetration,
        label: "Sinks in",
        unit: "cm",
        scale: 100.0,
        usual: 1.0,
        full: 5.0,
        help: "The deepest that a body may sink into a wall or the floor.",
    },
    Row {
        metric: Metric::Peak,
        label: "Hit bends it",
        unit: "°",
        scale: 1.0,
        usual: 20.0,
        full: 90.0,
        help: "How far the hit turns the body that it turns most.",
    },
    Row {
        metric: Metric::Recover,
        label: "Recovery",
        unit: "s",
        scale: 1.0,
        usual: 0.6,
        full: 2.0,
        help: "The time from the hit until every body is back within 2°.",
    },
    Row {
        metric: Metric::Overshoot,
        label: "Overshoot",
        unit: "%",
        scale: 100.0,
        usual: 15.0,
        full: 100.0,
        help: "How far the body swings past its pose on the way back, against how far it was knocked.",
    },
    Row {
        metric: Metric::Steps,
        label: "Steps",
        unit: "",
        scale: 1.0,
        usual: 4.0,
        full: 10.0,
        help: "The steps in which it catches a hit. It needs one that makes it stagger.",
    },
    Row {
        metric: Metric::Distance,
        label: "Knocked back",
        unit: "cm",
        scale: 100.0,
        usual: 80.0,
        full: 250.0,
        help: "How far a stagger carries it.",
    },
];

pub struct Goals {
    /// Per row: whether it is ticked, and its value as shown.
    rows: [(bool, f32); ROWS.len()],
    cheapest_solver: bool,
}

impl Default for Goals {
    fn default() -> Self {
        Self { rows: ROWS.map(|row| (row.metric == Metric::Tracking, row.usual)), cheapest_solver: false }
    }
}

impl Goals {
    pub fn wanted(&self, has_hit: bool) -> Vec<Goal> {
        let ticked = ROWS
            .iter()
            .zip(self.rows)
            .filter(|(row, (is_on, _))| *is_on && (has_hit || !row.metric.needs_hit()));
        let goals = ticked.map(|(row, (_, value))| {
            Goal::Reach(
                row.metric,
                if row.metric == Metric::Steps { value.round() } else { value / row.scale },
            )
        });
        goals.chain(self.cheapest_solver.then_some(Goal::CheapestSolver)).collect()
    }
}

impl AutoTune {
    /// Whether any of the takes to tune on has a hit.
    pub(super) fn has_hit(&self, shared: &Shared) -> bool {
        let names = self.scenarios.iter().chain([&shared.chosen.scenario]);
        let mut scenarios = names.filter_map(|name| shared.document().project.scenario(name).ok());
        shared.chosen.trial.is_some() || scenarios.any(|it| it.cues.iter().any(|cue| cue.action.is_hit()))
    }

    pub(super) fn goals(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let has_hit = self.has_hit(shared);
        for (row, (is_on, value)) in ROWS.iter().zip(&mut self.goals.rows) {
            ui.add_enabled_ui(has_hit || !row.metric.needs_hit(), |ui| goal(ui, row, is_on, value));
        }
        if !has_hit {
            ui.horizontal(|ui| {
                widgets::note(ui, "These five need a hit.");
                if ui.small_button("Play one").on_hover_text("Switches to the hit scenario.").clicked() {
                    shared.choose_scenario(HIT.to_owned());
                }
            });
        }
        ui.checkbox(&mut self.goals.cheapest_solver, "Cheapest solver that keeps the look").on_hover_text(
            "Lowers the solver's work for as long as no body moves by more than 1° on average.",
        );
        self.more_takes(ui, shared);
    }

    fn more_takes(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let document = shared.project.document();
        let clips: Vec<&str> = document.library.motions.iter().map(|motion| motion.name()).collect();
        let help = "Tunes on these clips too. Each goal is then for the take with the largest figure.";
        several(ui, ["Also on", "clip", "clips"], help, &clips, &mut self.clips);
        let help = "Tunes in these scenarios too, with every one of the clips.";
        let scenarios = document.project.scenario_names();
        several(ui, ["Also in", "scenario", "scenarios"], help, &scenarios, &mut self.scenarios);
    }
}

fn goal(ui: &mut Ui, row: &Row, is_on: &mut bool, value: &mut f32) {
    ui.horizontal(|ui| {
        let (_, rect) = ui.allocate_space(vec2(widgets::LABEL_WIDTH, theme::ROW));
        let tick = ui.new_child(UiBuilder::new().max_rect(rect)).add(Checkbox::new(is_on, row.label));
        widgets::name(&tick, &format!("Aim for {}", row.label));
        tick.on_hover_text(row.help).on_disabled_hover_text("Nothing hits the character in this scenario.");
        let fill = if *is_on { theme::ACCENT_FILL } else { theme::HOVERED };
        let bar = ValueBar {
            full: row.full,
            fill,
            ..ValueBar::new(*value, 0.0..=row.metric.most() * row.scale, row.unit)
        };
        let response = bar.edit(ui, value).on_hover_text(row.help);
        widgets::name(&response, &format!("{} goal", row.label));
        *is_on |= response.changed();
    });
}

/// A drop-down list of which any number can be ticked. A name that is no longer offered is dropped.
fn several(
    ui: &mut Ui,
    [label, one, many]: [&str; 3],
    help: &str,
    names: &[&str],
    chosen: &mut BTreeSet<String>,
) {
    chosen.retain(|name| names.contains(&name.as_str()));
    let current = match chosen.first() {
        None => format!("no other {one}"),
        Some(only) if chosen.len() == 1 => only.clone(),
        Some(_) => count(chosen.len(), one, many),
    };
    widgets::field(ui, label, help, |ui| {
        let list = widgets::combo_box(label, ui.available_width(), &current)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let options = |ui: &mut Ui| {
            for &name in names {
                if ui.checkbox(&mut chosen.contains(name), name).changed() && !chosen.remove(name) {
                    chosen.insert(name.to_owned());
                }
            }
        };
        list.show_ui(ui, options).response
    });
}
