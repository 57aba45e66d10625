//! Beside the keys: what is keyed, its value at the playhead, and the buttons.

use crate::editor::shared::KeyPlace;
use crate::editor::widgets::{self, ValueBar, count, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Button, Frame, Margin, Ui};
use eframe::egui::{Label, RichText};
use tonus_core::authoring::Channel;
use tonus_lab::edit::keying::{Keyable, SAME_TIME};

const WEIGHT: &str = "Profile weight";

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    Frame::new().inner_margin(Margin { left: 10, ..Margin::ZERO }).show(ui, |ui| {
        let current = if shared.keys_weight { WEIGHT } else { shared.channel.spec().label };
        let list = widgets::drop_down(ui, "What to key", ui.available_width(), current, |ui| {
            shared.keys_weight |= ui.selectable_label(current == WEIGHT, WEIGHT).clicked();
            for channel in Channel::ALL {
                if ui.selectable_label(current == channel.spec().label, channel.spec().label).clicked() {
                    (shared.channel, shared.keys_weight) = (channel, false);
                }
            }
        });
        list.on_hover_text("A channel of the selected bodies, or how much of the whole profile applies.");
        let Ok(place) = shared.key_place() else { return };
        value(ui, shared, &place);
        ui.horizontal(|ui| buttons(ui, shared, &place));
        let curves = place.keying.curves(shared.project.tuning());
        let options = [
            (true, "Eased", "A smooth curve through the keys."),
            (false, "Straight", "A straight line from each key to the next."),
        ];
        if let Some((_, keys)) = curves.first()
            && let (_, Some(eased)) = widgets::segmented(ui, ui.available_width(), Some(keys.eased), &options)
        {
            shared.edit("Ease keys", |project| place.keying.set_eased(&mut project.tuning, eased));
        }
        let whose = match (place.keying.keyable, &place.keying.bones[..]) {
            (Keyable::Weight, _) => place.keying.profile.clone(),
            (_, [bone]) => bone.clone(),
            (_, bones) => count(bones.len(), "body", "bodies"),
        };
        ui.add(
            Label::new(RichText::new(format!("{whose} in {}", place.keying.clip)).small().color(theme::WEAK))
                .truncate(),
        );
    });
}

fn value(ui: &mut Ui, shared: &mut Shared, place: &KeyPlace) {
    let (tuning, width) = (shared.project.tuning(), ui.available_width());
    let values = place.keying.values(tuning, place.time);
    let (bar, value) = match place.keying.keyable {
        Keyable::Channel(channel) => widgets::channel_value(
            ui,
            channel,
            values.map(|it| channel.clamp(it)),
            place.has_key(tuning),
            width,
        ),
        Keyable::Weight => ValueBar::new(values[0], 0.0..=1.0, "").show(ui, width),
    };
    widgets::name(
        &bar.on_hover_text("The value at the playhead. Changing it sets a key there."),
        "Key value",
    );
    if value.is_some() {
        shared.set_key(value);
    }
}

fn buttons(ui: &mut Ui, shared: &mut Shared, place: &KeyPlace) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let (times, has_key) = (place.times(shared.project.tuning()), place.has_key(shared.project.tuning()));
    let (end, frame) = ((shared.duration() - place.start) * place.speed, shared.fps().recip());
    let mut go = |ui: &mut Ui, icon, label: &str, time: Option<&f32>| {
        if let (true, Some(time)) = (widgets::row_button(ui, time.is_some(), icon, label, label), time) {
            shared.playback.pause_at(place.take_time(*time, frame));
        }
    };
    go(ui, icons::LEFT, "Previous key", times.iter().rfind(|&&time| time < place.time - SAME_TIME));
    go(
        ui,
        icons::RIGHT,
        "Next key",
        times.iter().find(|&&time| place.time + SAME_TIME < time && time <= end),
    );
    let (action, text) =
        if has_key { (Action::RemoveKey, "Remove key") } else { (Action::SetKey, "Set key") };
    let button = ui.add_sized([ui.available_width(), theme::ROW], Button::new(text));
    action.ask_if_clicked(&action.explain(button), shared);
}
