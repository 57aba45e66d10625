//! The form of another character, with its own cues.

use super::{cue, fields};
use crate::editor::Shared;
use crate::editor::files::file_name;
use crate::editor::widgets::{self, form};
use eframe::egui::{Popup, Ui};
use tonus_lab::Document;
use tonus_lab::model::scenario::{Addition, Guest, Scenario};

pub fn show(ui: &mut Ui, shared: &Shared, guest: &mut Guest) {
    form::text(ui, "Name", "What it is called here, by a grip, and in a trace.", &mut guest.name);
    if let Some(file) = &guest.file {
        widgets::fact(ui, "File", &file.display().to_string(), &file_name(file));
    }
    let size = shared.project.tuning().ragdoll.size();
    fields::vector(ui, "Position", "Where its root starts.", fields::place(size), &mut guest.path.start);
    if let [key] = &mut guest.path.keys[..] {
        fields::motion(ui, size, key);
    }
    let own = match shared.document().other(guest.file.as_deref()) {
        Ok(own) => own,
        Err(error) => return widgets::caution(ui, error.to_string()),
    };
    fields::clip_and_profile(ui, own, &mut guest.clip, &mut guest.profile);
    widgets::heading(ui, "Its cues", |ui| {
        let add = ui
            .button("Add a cue…")
            .on_hover_text("Makes something happen to this character, at the playhead.");
        Popup::menu(&add).show(|ui| menu(ui, own, shared.cue_time(), guest));
    });
    let mut removed = None;
    for (index, cue) in guest.cues.iter_mut().enumerate() {
        let title = format!("{}, at {}", cue.action.summary(), widgets::quantity(cue.time, "s"));
        ui.push_id(index, |ui| {
            widgets::named_section(ui, "cue", &title, true, |ui| {
                cue::show(ui, shared, own, cue);
                removed = removed.or(ui.button("Delete cue").clicked().then_some(index));
            })
        });
    }
    removed.map(|index| guest.cues.remove(index));
}

/// Of the cues that a scenario can be given, those that this character takes.
fn menu(ui: &mut Ui, own: &Document, time: f32, guest: &mut Guest) {
    let [_, additions] = Addition::all();
    for addition in additions {
        let mut scratch = Scenario::default();
        scratch.add(addition, own, guest.path.start.into(), time);
        if let Some(cue) = scratch.cues.pop().filter(|cue| Guest::takes(&cue.action))
            && ui.button(addition.label).on_hover_text(addition.help).clicked()
        {
            guest.cues.push(cue);
        }
    }
}
