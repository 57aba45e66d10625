//! What drives the character at the playhead, under the inspector. Each row lies over those below it.

use super::preference_file::PreferenceFile;
use super::shared::{Lanes, input_label};
use super::widgets::{self, Icon, ListRow, icons};
use super::{Shared, Tab, Workspace, theme};
use eframe::egui::{Panel, ScrollArea, Ui, lerp};
use tonus_core::authoring::{Input, Trigger, file};
use tonus_lab::take::{Driver, DriverKind, PARTS, Take};

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    if matches!(shared.tab.workspace, Workspace::Ragdoll | Workspace::Deliver) || shared.tab == Tab::STAGE {
        return;
    }
    PreferenceFile::keep_panels(ui, &mut shared.preferences, &["drivers"]);
    let panel = Panel::bottom("drivers")
        .frame(theme::panel(10, 4))
        .resizable(true)
        .default_size(118.0)
        .size_range(34.0..=320.0);
    panel.show(ui, |ui| {
        widgets::heading(ui, "Driving now", |_| {});
        let Some(drawable) = shared.drawable().cloned() else { return ui.take_available_space() };
        widgets::well(ui, |ui| {
            widgets::revealing(ScrollArea::vertical(), ui, None).show(ui, |ui| {
                drawable
                    .take
                    .drivers(shared.time().into())
                    .iter()
                    .filter(|driver| driver.kind != DriverKind::Clip || driver.weight >= 0.005)
                    .for_each(|driver| row(ui, shared, &drawable.take, driver));
            });
        });
    });
}

fn row(ui: &mut Ui, shared: &mut Shared, take: &Take, driver: &Driver) {
    let (icon, name, cause) = describe(take, driver);
    let detail = format!("{cause}  {:.0}%", 100.0 * driver.weight);
    let indent = if matches!(driver.kind, DriverKind::Curve(..)) { 10.0 } else { 0.0 };
    let row =
        ListRow { indent, minor: driver.weight < 0.05, ..ListRow::new(icon, name, &detail, false) }.show(ui);
    widgets::name(&row, &format!("Driving: {name}, {detail}"));
    let track = row.rect.with_min_x(row.rect.left() + 22.0 + indent).shrink2([0.0, 1.5].into());
    ui.painter().hline(
        track.left()..=lerp(track.left()..=track.right() - 8.0, driver.weight),
        track.bottom(),
        (1.5, theme::ACCENT_FILL),
    );
    if row.on_hover_text(format!("Click to edit {}.", in_words(take, driver))).clicked() {
        open(shared, driver);
    }
}

/// Its icon, its name, and a few words on what it is or why it is on.
fn describe<'a>(take: &Take, driver: &'a Driver) -> (Icon, &'a str, String) {
    let (icon, cause) = match &driver.kind {
        DriverKind::Limp => (icons::FIGURE, "ragdoll".to_owned()),
        DriverKind::Reaction => (icons::HIT, "reaction".to_owned()),
        DriverKind::Behaviour(parts) if parts.len() == PARTS.len() => {
            (icons::FIGURE, "whole body".to_owned())
        }
        DriverKind::Behaviour(parts) => (icons::FIGURE, parts.join(", ").to_lowercase()),
        DriverKind::Curve(channel, Input::Clip(_)) => {
            return (icons::KEY, channel.spec().label, "keys".to_owned());
        }
        DriverKind::Curve(channel, Input::Parameter(name)) => {
            return (icons::CURVE, channel.spec().label, format!("by {name}"));
        }
        DriverKind::Curve(channel, input) => {
            return (icons::CURVE, channel.spec().label, format!("by {}", input_label(input)));
        }
        DriverKind::Rule(rule) => (
            icons::PROFILE,
            match &file(&take.shot.tuning).rules[*rule].when {
                Trigger::Always => "always on".to_owned(),
                Trigger::Clip { .. } | Trigger::Clips { .. } => "rule: this clip".to_owned(),
                Trigger::Event { name, .. } => format!("rule: {name}"),
                Trigger::Contact { .. } => "rule: a contact".to_owned(),
            },
        ),
        DriverKind::Profile => (icons::PROFILE, "profile".to_owned()),
        DriverKind::Clip => (icons::CLIP, "clip".to_owned()),
    };
    (icon, &driver.name, cause)
}

/// As a sentence names it.
pub fn in_words(take: &Take, driver: &Driver) -> String {
    let (name, (_, _, cause)) = (&driver.name, describe(take, driver));
    match &driver.kind {
        DriverKind::Limp => "what lets it go limp".to_owned(),
        DriverKind::Behaviour(_) => format!("the behaviour “{name}”"),
        DriverKind::Curve(_, Input::Clip(_)) => format!("the keys in “{name}”"),
        DriverKind::Curve(..) => format!("the curve {cause} in “{name}”"),
        DriverKind::Rule(_) => format!("the profile “{name}” ({cause})"),
        DriverKind::Reaction | DriverKind::Profile | DriverKind::Clip => format!("the {cause} “{name}”"),
    }
}

/// One short word, for the column beside the bars.
pub fn tag(driver: &Driver) -> &'static str {
    match driver.kind {
        DriverKind::Limp => "limp",
        DriverKind::Reaction => "hit",
        DriverKind::Behaviour(_) => "acting",
        DriverKind::Curve(_, Input::Clip(_)) => "keys",
        DriverKind::Curve(..) => "curve",
        DriverKind::Rule(_) => "rule",
        DriverKind::Profile | DriverKind::Clip => "other",
    }
}

fn open(shared: &mut Shared, Driver { kind, name, .. }: &Driver) {
    if matches!(kind, DriverKind::Curve(..) | DriverKind::Rule(_) | DriverKind::Profile) {
        shared.chosen.profile.clone_from(name);
    }
    shared.tab = match kind {
        DriverKind::Limp => Tab::SCENARIO,
        DriverKind::Reaction => {
            shared.chosen.reaction.clone_from(name);
            Tab::REACTIONS
        }
        DriverKind::Behaviour(_) if shared.scenario().is_some_and(|it| it.balance.is_some()) => Tab::BALANCE,
        DriverKind::Behaviour(_) => Tab::BEHAVIOURS,
        DriverKind::Curve(channel, Input::Clip(_)) => {
            (shared.channel, shared.keys_weight, shared.display.lanes) = (*channel, false, Lanes::Keys);
            Tab::VALUES
        }
        DriverKind::Curve(..) => Tab::PROFILE,
        DriverKind::Rule(_) | DriverKind::Profile => Tab::VALUES,
        DriverKind::Clip => Tab::CLIP,
    };
}
