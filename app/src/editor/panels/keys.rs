//! The key button under the channels, and which of them are keyed.

use super::response;
use crate::editor::action::Action;
use crate::editor::timeline::View;
use crate::editor::widgets::{self, icons};
use crate::editor::{State, theme};
use eframe::egui::{Button, RichText, Ui};
use tonus_core::authoring::{Channel, ChannelCurve, Input};

pub fn show(ui: &mut Ui, state: &mut State) {
    let Some(clip) = state.motion().map(|motion| motion.name().to_owned()) else { return };
    let Some(profile) = state.project.tuning().profiles.get(&state.shot.profile) else { return };
    let bodies = state.selection.bodies_or_all(state.project.binding());
    let applies = |curve: &&ChannelCurve| {
        let covers = |&body: &usize| curve.bodies.iter().any(|bone| bone == state.project.bone_of(body));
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
            widgets::drop_down(ui, "Channel to key", width, state.channel.spec().label, |ui| {
                for channel in Channel::ALL {
                    ui.selectable_value(&mut state.channel, channel, channel.spec().label);
                }
            });
            let label = format!("Key {}", state.channel.spec().label.to_lowercase());
            let button =
                Action::SetKey.explain(widgets::icon_button(ui, icons::KEY, &label, false, theme::ROW));
            if button.clicked() {
                state.timeline.keys_weight = false;
                state.set_key(None);
            }
            ui.response()
        },
    );
    for (channel, input) in driven {
        let text = format!("{} follows {}, not its bar", channel.spec().label, response::label(&input));
        let note = Button::new(RichText::new(text).small().color(theme::ACCENT)).frame(false).truncate();
        if ui.add(note).on_hover_text("Shows the curve.").clicked() {
            (state.channel, state.timeline.keys_weight) = (channel, false);
            match input {
                Input::Clip(_) => state.timeline.view = View::Keys,
                _ => state.tab = super::Tab::Profile,
            }
        }
    }
}
