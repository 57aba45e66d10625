//! The key button under the channels, and which of them are keyed.

use crate::editor::shared::Lanes;
use crate::editor::shared::input_label;
use crate::editor::widgets::{self, icons};
use crate::editor::{Action, Shared, Tab, theme};
use eframe::egui::{Button, RichText, Ui};
use tonus_core::authoring::{Channel, ChannelCurve, Input};

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let Some(clip) = shared.motion().map(|motion| motion.name().to_owned()) else { return };
    let Some(profile) = shared.project.tuning().profiles.get(&shared.chosen.profile) else { return };
    let bodies = shared.selection.bodies_or_all(shared.project.binding());
    let applies = |curve: &&ChannelCurve| {
        let covers = |&body: &usize| curve.bodies.iter().any(|bone| bone == shared.project.bone_of(body));
        !matches!(&curve.response.input, Input::Clip(name) if *name != clip)
            && (curve.bodies.is_empty() || bodies.iter().any(covers))
    };
    let mut driven: Vec<(Channel, Input)> = profile
        .curves
        .iter()
        .filter(applies)
        .map(|curve| (curve.channel, curve.response.input.clone()))
        .collect();
    driven.sort_by_key(|(channel, _)| *channel);
    driven.dedup();

    ui.separator();
    widgets::field(
        ui,
        "Key",
        "Changes a channel of these bodies over the clip, with a key at the playhead.",
        |ui| {
            let width = ui.available_width() - theme::ROW - ui.spacing().item_spacing.x;
            widgets::drop_down(ui, "Channel to key", width, shared.channel.spec().label, |ui| {
                for channel in Channel::ALL {
                    ui.selectable_value(&mut shared.channel, channel, channel.spec().label);
                }
            });
            let label = format!("Key {}", shared.channel.spec().label.to_lowercase());
            let button =
                Action::SetKey.explain(widgets::icon_button(ui, icons::KEY, &label, false, theme::ROW));
            if button.clicked() {
                shared.keys_weight = false;
                shared.set_key(None);
            }
            ui.response()
        },
    );
    for (channel, input) in driven {
        let text = match &input {
            Input::Clip(clip) => format!("{} has keys on {clip}", channel.spec().label),
            _ => format!("{} changes with {}", channel.spec().label, input_label(&input)),
        };
        let note = Button::new(RichText::new(text).small().color(theme::ACCENT)).frame(false).truncate();
        if ui.add(note).on_hover_text("Shows the curve.").clicked() {
            (shared.channel, shared.keys_weight) = (channel, false);
            match input {
                Input::Clip(_) => shared.display.lanes = Lanes::Keys,
                _ => shared.tab = Tab::PROFILE,
            }
        }
    }
}
