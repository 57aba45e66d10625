//! The form of the character that a companion rides.

use super::fields;
use crate::editor::files::file_name;
use crate::editor::widgets::{self, form};
use crate::editor::{Action, Shared};
use eframe::egui::Ui;
use tonus_lab::model::scenario::Carrier;

pub fn show(ui: &mut Ui, shared: &mut Shared, carrier: &mut Option<Carrier>) {
    let mut rides = carrier.is_some();
    if form::switch(ui, "Rides another", Action::AddCarrier.help(), &mut rides) {
        *carrier = None;
        shared.asked.extend(rides.then_some(Action::AddCarrier));
    }
    let Some(Carrier { file, clip, profile, bone, offset, turn }) = carrier else { return };
    widgets::fact(ui, "Carrier", &file.display().to_string(), &file_name(file));
    if let Ok(own) = shared.document().other(Some(file)) {
        fields::clip_and_profile(ui, own, clip, profile);
        fields::bone_of(ui, own, ["Sits on", "The carrier's body that it rides."], bone);
    }
    fields::vector(
        ui,
        "Seat",
        "Where its root is, from that bone.",
        fields::place(shared.project.tuning().ragdoll.size()),
        offset,
    );
    fields::vector(ui, "Seat's turn", "Which way it faces there.", fields::TURN, turn);
}
