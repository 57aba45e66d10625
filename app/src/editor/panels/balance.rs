//! A character that stands by itself: its scenario, its controllers' plots, and their gains.

mod plots;

use crate::editor::tools::direct;
use crate::editor::widgets::{self, Scale, form};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Button, RichText, Ui};

use tonus_core::Event;
use tonus_core::authoring::{Balance, biped_leg};
use tonus_lab::analyse::balance::launch_risk;
use tonus_lab::model::scenario::Balancing;

/// Heights: the radius of a new ring.
const NEW_RING: f32 = 1.25;
/// A bar is full at this many times its setting's default, where that is within its range.
const BAR_SPAN: f32 = 8.0;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    if let Err(error) = biped_leg(shared.project.binding()) {
        widgets::note(ui, error.to_string());
        return;
    }
    switch(ui, shared);
    let Some(before) = shared.scenario().and_then(|scenario| scenario.balance) else {
        widgets::note(ui, "Switch this on, or choose the “stand” scenario, to see the controllers at work.");
        return;
    };
    let mut balancing = before;
    contest(ui, shared, &mut balancing);
    if balancing != before {
        shared.edit_scenario("Edit balance", |scenario| scenario.balance = Some(balancing));
    }
    ui.horizontal(|ui| {
        if Action::Tool(direct::TOOL).explain(ui.button("Give orders")).clicked() {
            shared.choose_tool(direct::TOOL);
        }
        super::locomotion::drive_button(ui, shared);
    });
    gains(ui, shared);
}

/// Whether the scenario on show is played by a clip or by the controllers.
pub fn switch(ui: &mut Ui, shared: &mut Shared) {
    let Some(mut stands) = shared.scenario().map(|scenario| scenario.balance.is_some()) else { return };
    if !stands && biped_leg(shared.project.binding()).is_err() {
        return;
    }
    let help =
        "The character plays no clip and is not pinned: it keeps its own balance. See the Balance tab.";
    if form::switch(ui, "Self-balancing", help, &mut stands) {
        shared.edit_scenario("Stand alone", |scenario| direct::set_standing(scenario, stands));
    }
}

fn contest(ui: &mut Ui, shared: &Shared, balancing: &mut Balancing) {
    let height = shared.project.tuning().ragdoll.height;
    form::switch(ui, "Stays down", "After a fall it does not get up.", &mut balancing.stays_down);
    let help = "A ring about the origin. Stepping out of it is an event, and loses a bout.";
    if let Some(radius) = form::optional(ui, "Ring", help, &mut balancing.ring, || NEW_RING * height) {
        let scale = Scale { allowed: 0.01..=1000.0, full: 3.0 * height, unit: "m" };
        form::number(ui, "Ring radius", "From its middle to its rope.", scale, radius);
    }
    let help = "A second wrestler. They fight until one falls or leaves the ring.";
    let Some(seed) = form::optional(ui, "Rival", help, &mut balancing.bout, Default::default) else { return };
    let scale = Scale { allowed: 0.0..=9999.0, full: 20.0, unit: "" };
    let shown = *seed as f32;
    let chosen = form::whole(ui, "Seed", "Each number is another bout, the same every time.", scale, shown);
    *seed = if chosen == shown { *seed } else { chosen as u32 };
    let result = shared.take().and_then(|take| take.verdict()).map_or("Undecided".to_owned(), |verdict| {
        let loser = if verdict.first_won { "The rival" } else { "Yours" };
        let how = if verdict.by == Event::Fell { "falls" } else { "steps out" };
        format!("{loser} {how} at {:.1} s", verdict.time)
    });
    widgets::fact(ui, "Result", "How the bout ends.", &result);
}

fn gains(ui: &mut Ui, shared: &mut Shared) {
    let before = shared.project.tuning().balance.unwrap_or_default();
    let (mut balance, mut usual) = (before, Balance::default());
    if let Some(risk) = launch_risk(&before) {
        ui.label(RichText::new(&risk.message).color(theme::WARNING));
        if ui.button(format!("Set it to {}", risk.safe_value)).clicked() {
            risk.fix(&mut balance);
        }
    }
    for group in Balance::SETTINGS.chunk_by(|a, b| a.group == b.group) {
        let title = group.first().map_or("", |setting| setting.group);
        widgets::section(ui, title, plots::has_plots(title), |ui| {
            plots::show(ui, shared, title);
            for setting in group {
                let full = setting.max.min(BAR_SPAN * *(setting.value)(&mut usual));
                let scale = Scale { allowed: setting.min..=setting.max, full, unit: setting.unit };
                form::number(ui, setting.label, setting.help, scale, (setting.value)(&mut balance));
            }
        });
    }
    if ui.add_enabled(before != usual, Button::new("Back to the default gains")).clicked() {
        balance = usual;
    }
    if balance != before {
        shared.edit("Edit gains", |project| project.tuning.balance = Some(balance));
    }
}
