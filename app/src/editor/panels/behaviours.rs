//! What the character does by itself: each behaviour's switch, its values and its poses.

use crate::editor::Shared;
use crate::editor::widgets::{self, Scale, form};
use eframe::egui::Ui;
use tonus_core::authoring::{Acted, BehaviourSpec, Behaviours};
use tonus_lab::model::behaviours::add_stock;

/// A bar is full at this many times its setting's default, where that is within its range.
const BAR_SPAN: f32 = 5.0;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let before = shared.project.tuning().behaviours.clone();
    let mut behaviours = before.clone();
    widgets::heading(ui, "Behaviours", |ui| {
        let help = "Switches the behaviours on, and adds the table and the reactions of a new project.";
        if shared.project.tuning().hits.is_empty() && widgets::button(ui, true, "Set up", help) {
            let library = shared.document().library.clone();
            shared.edit("Set up behaviours", |project| add_stock(&mut project.tuning, &library));
        }
    });
    for spec in Behaviours::ALL {
        let title =
            if *(spec.on)(&mut behaviours) { spec.label.to_owned() } else { format!("{} (off)", spec.label) };
        ui.push_id(spec.name, |ui| {
            widgets::named_section(ui, spec.name, &title, spec.name == "stagger", |ui| {
                section(ui, shared, spec, &mut behaviours)
            });
        });
    }
    if behaviours != before {
        shared.edit("Edit behaviours", |project| project.tuning.behaviours = behaviours);
    }
}

fn section(ui: &mut Ui, shared: &Shared, spec: &BehaviourSpec, behaviours: &mut Behaviours) {
    let (is_getting_up, mut usual) = (spec.name == "getting_up", Behaviours::default());
    widgets::note(ui, spec.help);
    form::switch(ui, if is_getting_up { "Automatic" } else { "On" }, spec.help, (spec.on)(behaviours));
    // A game may still tell it to get up.
    if !*(spec.on)(behaviours) && !is_getting_up {
        return;
    }
    for setting in spec.settings {
        let full = setting.max.min(BAR_SPAN * *(setting.value)(&mut usual));
        let scale = Scale { allowed: setting.min..=setting.max, full, unit: setting.unit };
        form::number(ui, setting.label, setting.help, scale, (setting.value)(behaviours));
    }
    if is_getting_up {
        let help = "Clips that start on the ground and end standing. It starts the one that lies most like it. With none that suits, a biped gets up in its own way.";
        form::several(
            ui,
            ["Clip", "Add a clip", help],
            shared.clip_names(),
            &mut behaviours.getting_up.clips,
        );
    }
    if let Some((_, acted)) = behaviours.poses_mut().into_iter().find(|(name, _)| *name == spec.name) {
        pose(ui, shared, acted);
    }
}

/// The project's clips to pick from, after `none`. A `current` one that the project has lost says so.
pub(super) fn clips(shared: &Shared, current: Option<&String>, none: &str) -> Vec<(Option<String>, String)> {
    let names = || shared.document().library.motions.iter().map(|motion| motion.name().to_owned());
    let lost = current.filter(|clip| names().all(|name| name != **clip));
    let lost = lost.map(|clip| (Some(clip.clone()), format!("{clip} (missing)")));
    [(None, none.to_owned())]
        .into_iter()
        .chain(lost)
        .chain(names().map(|name| (Some(name.clone()), name)))
        .collect()
}

fn pose(ui: &mut Ui, shared: &Shared, acted: &mut Option<Acted>) {
    let (mut clip, time_s) = acted.take().map_or((None, None), |it| (Some(it.clip), it.time_s));
    let help = "A clip of yours for the muscles to act, in place of the built-in motion.";
    form::pick(ui, "Acts", help, clips(shared, clip.as_ref(), "built in"), &mut clip);
    *acted = clip.map(|clip| Acted { clip, time_s });
    let Some(Acted { clip, time_s }) = acted else { return };
    let seconds = shared.document().library.motion(Some(clip)).map_or(0.0, |motion| motion.duration());
    if let Some(time) = form::optional(ui, "One pose", "Holds one frame of the clip.", time_s, || 0.0) {
        form::number(
            ui,
            "At",
            "The time of that frame.",
            Scale { allowed: 0.0..=seconds, full: seconds, unit: "s" },
            time,
        );
    }
}
