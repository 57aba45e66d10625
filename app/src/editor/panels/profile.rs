//! The chosen profile: its place in the stack, its weight, and its channels that follow something.

use super::{bones_field, response};
use crate::editor::Shared;
use crate::editor::Tab;
use crate::editor::shared::BASE;
use crate::editor::shared::input_label;
use crate::editor::widgets::form::{self, SHARE};
use crate::editor::widgets::named_list::entries;
use crate::editor::widgets::{self, Asked, Scale, icons};
use eframe::egui::Ui;
use tonus_core::authoring::{Channel, ChannelCurve, Input, Profile};

const PRIORITY: Scale = Scale { allowed: 0.0..=1000.0, full: 20.0, unit: "" };

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let (name, tuning) = (shared.chosen.profile.clone(), shared.project.tuning());
    let Some(before) = tuning.profiles.get(&name).cloned() else {
        widgets::note(
            ui,
            "The Values tab now edits the base values, which lie under every profile. Choose or make a profile in the list on the left.",
        );
        return;
    };
    let (mut profile, mut is_default) = (before.clone(), tuning.default_profile.as_ref() == Some(&name));
    widgets::heading(ui, &name, |ui| {
        if widgets::button(
            ui,
            true,
            "Base values",
            "Edits the values that apply wherever no profile sets one.",
        ) {
            (shared.chosen.profile, shared.tab) = (BASE.to_owned(), Tab::VALUES);
        }
    });
    let help = "A higher profile lies over a lower one; those of equal priority cross-fade.";
    profile.priority = form::whole(ui, "Priority", help, PRIORITY, profile.priority as f32) as i32;
    if form::switch(ui, "Default", "A character starts the game in this profile.", &mut is_default) {
        let default = is_default.then(|| name.clone());
        shared.edit("Set default profile", |project| project.tuning.default_profile = default);
    }
    ui.push_id("weight", |ui| weight(ui, shared, &mut profile));
    ui.push_id("curves", |ui| curves(ui, shared, &mut profile));
    if profile != before {
        shared.edit("Edit profile", |project| drop(project.tuning.profiles.insert(name, profile)));
    }
}

fn weight(ui: &mut Ui, shared: &Shared, profile: &mut Profile) {
    let options = [
        (false, "Full", "While the profile is on, all of it applies."),
        (true, "By a curve", "How much of it applies follows the character's motion or the game."),
    ];
    let (help, mut follows) = ("How much of the profile applies while it is on.", profile.weight.is_some());
    if form::choice(ui, "Weight", help, &options, &mut follows) {
        profile.weight = follows.then(|| response::level(shared, 1.0));
    }
    if let Some(weight) = &mut profile.weight {
        response::show(ui, shared, "Weight", weight, SHARE);
    }
}

fn curves(ui: &mut Ui, shared: &mut Shared, profile: &mut Profile) {
    let id = ui.make_persistent_id(&shared.chosen.profile);
    let mut chosen: usize = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let row = |curve: &ChannelCurve| {
        let bodies = bones_field::summary(&shared.project.tuning().ragdoll, &curve.bodies, "every body");
        let (icon, follows) = match &curve.response.input {
            Input::Parameter(name) => (icons::CURVE, name.clone()),
            input @ Input::Clip(_) => (icons::KEY, input_label(input)),
            input => (icons::CURVE, input_label(input)),
        };
        (icon, format!("{} of {bodies}", curve.channel.spec().label), follows)
    };
    let rows: Vec<_> = profile.curves.iter().map(row).collect();
    let help =
        "A curve makes a channel of the selected bodies follow speed, acceleration, turn rate or the game.";
    match entries(ui, ["Curves", "curve", help], &rows, &mut chosen) {
        Some(Asked::New) => {
            let bodies = shared.selected_bodies();
            let response = response::level(shared, usual_value(shared, &bodies, shared.channel));
            // Keys stay last, over every other curve.
            let is_keys = |curve: &ChannelCurve| matches!(curve.response.input, Input::Clip(_));
            chosen = profile.curves.iter().position(is_keys).unwrap_or(rows.len());
            profile.curves.insert(chosen, ChannelCurve { channel: shared.channel, bodies, response });
        }
        Some(Asked::Delete) if chosen < rows.len() => drop(profile.curves.remove(chosen)),
        _ => {}
    }
    ui.data_mut(|data| data.insert_temp(id, chosen));
    let Some(curve) = profile.curves.get_mut(chosen) else { return };
    let (earlier, channels) = (curve.channel, Channel::ALL.map(|it| (it, it.spec().label)));
    form::pick(
        ui,
        "Channel",
        "The channel that the curve sets, over the profile's plain value.",
        channels,
        &mut curve.channel,
    );
    if curve.channel != earlier {
        let value = usual_value(shared, &curve.bodies, curve.channel);
        curve.response.points.iter_mut().for_each(|point| point[1] = value);
    }
    bones_field::show(ui, shared, ["On", "The bodies that the curve sets.", "every body"], &mut curve.bodies);
    let spec = curve.channel.spec();
    let scale = Scale { allowed: spec.min..=spec.max, full: spec.slider_max, unit: spec.unit };
    response::show(ui, shared, spec.label, &mut curve.response, scale);
}

/// The median of some bodies' plain values, so that a new curve starts by changing little.
fn usual_value(shared: &Shared, bones: &[String], channel: Channel) -> f32 {
    let bodies = shared.project.tuning().ragdoll.find_or_all(bones);
    let mut values: Vec<f32> = bodies.into_iter().map(|body| shared.value(body, channel)).collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(channel.spec().default)
}
