//! A character that stands by itself: its scenario, its controllers' plots, and their gains.

mod plots;
pub mod steering;

use crate::editor::action::Action;
use crate::editor::widgets;
use crate::editor::widgets::form::{self, Scale};
use crate::editor::{State, theme, tools};
use eframe::egui::{Button, RichText, Ui};
use tonus_core::Event;
use tonus_core::authoring::{Balance, biped_leg};
use tonus_lab::analyse::balance::launch_risks;
use tonus_lab::model::scenario::{Balancing, Length, Scenario};

/// Heights: the radius of a new ring.
const NEW_RING: f32 = 1.25;
/// Seconds that a scenario which lasted as long as its clip is given once it has none.
const NEW_LENGTH: f32 = 6.0;
/// A bar is full at this many times its setting's default, where that is within its range.
const BAR_SPAN: f32 = 8.0;

pub fn show(ui: &mut Ui, state: &mut State) {
    if let Err(error) = biped_leg(state.project.binding()) {
        widgets::note(ui, error.to_string());
        return;
    }
    switch(ui, state);
    let Some(before) = state.scenario().and_then(|scenario| scenario.balance) else {
        widgets::note(ui, "Switch this on, or choose the “stand” scenario, to see the controllers at work.");
        return;
    };
    let mut balancing = before;
    contest(ui, state, &mut balancing);
    if balancing != before {
        state.edit_scenario("Edit balance", |scenario| scenario.balance = Some(balancing));
    }
    ui.horizontal(|ui| {
        let direct = Action::DirectTool;
        if direct.explain(ui.button("Give orders")).clicked() {
            tools::choose(state, direct);
        }
        steering::button(ui, state);
    });
    steering::keys_note(ui, state);
    gains(ui, state);
}

/// Whether the scenario on show is played by a clip or by the controllers.
pub fn switch(ui: &mut Ui, state: &mut State) {
    let Some(before) = state.scenario().map(|scenario| scenario.balance.is_some()) else { return };
    if !before && biped_leg(state.project.binding()).is_err() {
        return;
    }
    let mut stands = before;
    let help =
        "The character plays no clip and is not pinned: it keeps its own balance. See the Balance tab.";
    form::switch(ui, "Stands alone", help, &mut stands);
    if stands != before {
        state.edit_scenario("Stand alone", |scenario| set_standing(scenario, stands));
    }
}

pub fn set_standing(scenario: &mut Scenario, stands: bool) {
    if stands && scenario.balance.is_none() && matches!(scenario.length, Length::ClipPlus(_)) {
        scenario.length = Length::Seconds(NEW_LENGTH);
    }
    scenario.balance = stands.then(|| scenario.balance.unwrap_or_default());
}

fn contest(ui: &mut Ui, state: &State, balancing: &mut Balancing) {
    let height = state.project.tuning().ragdoll.height;
    form::switch(ui, "Stays down", "After a fall it does not get up.", &mut balancing.stays_down);
    let (mut has_ring, mut has_rival) = (balancing.ring.is_some(), balancing.bout.is_some());
    form::switch(
        ui,
        "Ring",
        "A ring about the origin. Stepping out of it is an event, and loses a bout.",
        &mut has_ring,
    );
    balancing.ring = has_ring.then(|| balancing.ring.unwrap_or(NEW_RING * height));
    if let Some(radius) = &mut balancing.ring {
        let scale = Scale { allowed: 0.01..=1000.0, full: 3.0 * height, unit: "m" };
        form::number(ui, "Ring radius", "From its middle to its rope.", scale, radius);
    }
    form::switch(
        ui,
        "Rival",
        "A second wrestler. They fight until one falls or leaves the ring.",
        &mut has_rival,
    );
    balancing.bout = has_rival.then(|| balancing.bout.unwrap_or_default());
    let Some(seed) = &mut balancing.bout else { return };
    let scale = Scale { allowed: 0.0..=9999.0, full: 20.0, unit: "" };
    let shown = *seed as f32;
    let chosen = form::whole(ui, "Seed", "Each number is another bout, the same every time.", scale, shown);
    *seed = if chosen == shown { *seed } else { chosen as u32 };
    let result = state.take().and_then(|take| take.verdict()).map_or("Undecided".to_owned(), |verdict| {
        let loser = if verdict.first_won { "The rival" } else { "Yours" };
        let how = if verdict.by == Event::Fell { "falls" } else { "steps out" };
        format!("{loser} {how} at {:.1} s", verdict.time)
    });
    widgets::fact(ui, "Result", "How the bout ends.", &result);
}

fn gains(ui: &mut Ui, state: &mut State) {
    let before = state.project.tuning().balance.unwrap_or_default();
    let (mut balance, mut usual) = (before, Balance::default());
    for risk in launch_risks(&before) {
        ui.label(RichText::new(&risk.message).color(theme::WARNING));
        if ui.button(format!("Set it to {}", risk.safe_value)).clicked() {
            risk.fix(&mut balance);
        }
    }
    for group in Balance::SETTINGS.chunk_by(|a, b| a.group == b.group) {
        let title = group.first().map_or("", |setting| setting.group);
        widgets::section(ui, title, plots::has_plots(title), |ui| {
            plots::show(ui, state, title);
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
        state.edit("Edit gains", |project| project.tuning.balance = Some(balance));
    }
}
