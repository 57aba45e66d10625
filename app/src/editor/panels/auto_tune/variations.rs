//! The settings of the grid of variations.

use crate::editor::widgets::{Scale, form};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Button, Ui};
use tonus_core::authoring::Channel;
use tonus_lab::analyse::tune::may_vary;

const STEP: Scale = Scale { allowed: 1.05..=4.0, full: 3.0, unit: "×" };

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let is_shown = shared.display.sheet == Some(Action::Variations);
    let button = Button::new(if is_shown { "Hide the grid" } else { "Choose by eye from a grid" });
    let help = "Plays nine variations around the present values side by side.";
    if ui.add_sized([ui.available_width(), theme::ROW], button).on_hover_text(help).clicked() {
        shared.asked.push(Action::Variations);
    }
    if !is_shown {
        return;
    }
    let [across, down] = &mut shared.variation_axes;
    let all_but = |taken: Channel| {
        let free = Channel::ALL.into_iter().filter(move |&channel| may_vary(channel) && channel != taken);
        free.map(|channel| (channel, channel.spec().label))
    };
    form::pick(
        ui,
        "Across",
        "The channel that grows from left to right.",
        all_but(down.channel),
        &mut across.channel,
    );
    form::pick(
        ui,
        "Down",
        "The channel that grows from top to bottom.",
        all_but(across.channel),
        &mut down.channel,
    );
    form::number(ui, "Step", "How much neighbours differ: lower it as you close in.", STEP, &mut across.step);
    down.step = across.step;
}
