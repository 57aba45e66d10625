//! The scenario editor: the list of scenarios, and the shot and the parts of the chosen one.

mod breakable;
mod contents;
mod crowd;
mod cue;
mod fields;
mod guest;
mod item;
mod order;

use crate::editor::Shared;
use crate::editor::widgets::form::{self, Scale};
use crate::editor::widgets::named_list::{Asked, NamedList};
use crate::editor::widgets::{self, ListRow, icons};
use eframe::egui::{Ui, vec2};
use tonus_lab::Project;
use tonus_lab::model::scenario::{Length, Release, Scenario, WallKind};

/// Of the list of scenarios that are in view at once.
const LIST_ROWS: f32 = 4.5;
/// Seconds that a new scenario lasts.
const NEW_LENGTH: f32 = 4.0;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    ui.allocate_ui(vec2(ui.available_width(), (LIST_ROWS + 1.5) * ListRow::HEIGHT), |ui| list(ui, shared));
    ui.separator();
    shared.offer_to_locate(ui);
    contents::show(ui, shared);
    let Some(before) = shared.scenario() else { return };
    widgets::section(ui, "Shot", true, |ui| {
        let mut scenario = before.clone();
        shot(ui, shared, &mut scenario);
        crowd::show(ui, shared.project.tuning().ragdoll.size(), &mut scenario);
        if scenario != before {
            let plays_other = (&scenario.clip, &scenario.profile) != (&before.clip, &before.profile);
            shared.edit_scenario("Edit scenario", |it| *it = scenario);
            if plays_other {
                shared.choose_scenario(shared.chosen.scenario.clone());
            }
        }
    });
}

fn list(ui: &mut Ui, shared: &mut Shared) {
    let (project, name) = (&shared.document().project, shared.chosen.scenario.clone());
    let is_own = project.owns_scenario(&name);
    let row = |name: &str| (name.to_owned(), if project.owns_scenario(name) { "" } else { "stock" });
    let rows: Vec<_> = project.scenario_names().into_iter().map(row).collect();
    let least = if is_own { 0 } else { rows.len() };
    let new_help = "Makes a scenario with only a floor.";
    let list = NamedList {
        title: "Scenarios",
        noun: "scenario",
        icon: icons::CLIP,
        rows,
        chosen: &name,
        new_help,
        least,
        extra: None,
    };
    match list.show(ui) {
        Some(Asked::Choose(chosen)) if chosen != name => shared.choose_scenario(chosen),
        Some(Asked::New) => {
            let scenario = Scenario {
                name: "scenario".into(),
                length: Length::Seconds(NEW_LENGTH),
                ..Scenario::default()
            };
            add(shared, "New scenario", scenario);
        }
        Some(Asked::Duplicate) => add(shared, "Duplicate scenario", shared.scenario().unwrap_or_default()),
        Some(Asked::Rename(new_name)) => {
            let rename = |project: &mut Project| project.rename_scenario(&name, &new_name);
            if shared.try_edit("Rename scenario", "The scenario was not renamed", rename).is_some() {
                shared.chosen.scenario = new_name;
            }
        }
        Some(Asked::Delete) => {
            shared.edit("Delete scenario", |project| project.scenarios.retain(|it| it.name != name))
        }
        _ => {}
    }
}

fn add(shared: &mut Shared, label: &str, scenario: Scenario) {
    if let Some(name) = shared.try_edit(label, "The scenario was not made", |it| it.add_scenario(scenario)) {
        shared.choose_scenario(name);
    }
}

fn shot(ui: &mut Ui, shared: &Shared, scenario: &mut Scenario) {
    let or_chosen = |names: Vec<(String, String)>| {
        [(None, "whichever is chosen".to_owned())]
            .into_iter()
            .chain(names.into_iter().map(|(name, text)| (Some(name), text)))
    };
    form::pick(
        ui,
        "First clip",
        "The clip that it starts with.",
        or_chosen(fields::clips(shared.document())),
        &mut scenario.clip,
    );
    form::pick(
        ui,
        "Profile",
        "The profile that it starts in.",
        or_chosen(fields::profiles(shared.document())),
        &mut scenario.profile,
    );
    if scenario.cues.iter().any(|cue| cue.action.is_hit()) || scenario.seed != 0 || scenario.keeps_root {
        let (scale, shown) =
            (form::Scale { allowed: 0.0..=9999.0, full: 20.0, unit: "" }, scenario.seed as f32);
        let chosen = form::whole(
            ui,
            "Variation",
            "Each number staggers, falls and dies in another way.",
            scale,
            shown,
        );
        scenario.seed = if chosen == shown { scenario.seed } else { chosen as u32 };
        let help =
            "Plays a game that leaves the root where it is, so that the character walks back after a hit.";
        form::switch(ui, "Walks back", help, &mut scenario.keeps_root);
    }

    let was_fixed = matches!(scenario.length, Length::Seconds(_));
    let (Length::ClipPlus(mut seconds) | Length::Seconds(mut seconds)) = scenario.length;
    let mut is_fixed = was_fixed;
    let options = [
        (false, "The clips", "It ends after its last clip."),
        (true, "A set time", "It lasts so many seconds."),
    ];
    form::choice(ui, "Lasts", "What decides its length.", &options, &mut is_fixed);
    let (label, least) = if is_fixed { ("Seconds", 0.1) } else { ("Extra time", 0.0) };
    let help = "Its length, or how long it goes on after its last clip.";
    form::number(ui, label, help, Scale { allowed: least..=600.0, full: 10.0, unit: "s" }, &mut seconds);
    scenario.length = match (was_fixed, is_fixed) {
        (false, true) => Length::Seconds(shared.duration().ceil().max(1.0)),
        (true, false) => Length::ClipPlus(0.0),
        (_, true) => Length::Seconds(seconds),
        (_, false) => Length::ClipPlus(seconds),
    };

    let walls = [
        (None, "none"),
        (Some(WallKind::Flat), "flat"),
        (Some(WallKind::Angled), "at 45°"),
        (Some(WallKind::Corner), "a corner"),
        (Some(WallKind::Triangles), "made of triangles"),
    ];
    let help = "A wall that places itself where the first clip reaches furthest.";
    form::pick(
        ui,
        "Wall in reach",
        help,
        walls.map(|(kind, text)| (kind, text.to_owned())),
        &mut scenario.wall_in_reach,
    );
    if scenario.stage.is_none() {
        let help = "Lowers the floor for a clip that is keyed below it, as a swim or a flight may be.";
        form::switch(ui, "Floor yields", help, &mut scenario.floor_gives_way);
    }
    let mut is_released = scenario.release.is_some();
    form::switch(ui, "Let go", "Starts as a free ragdoll, with nothing holding it up.", &mut is_released);
    scenario.release = is_released.then(|| scenario.release.unwrap_or_default());
    if let Some(Release { height, velocity }) = &mut scenario.release {
        let size = shared.project.tuning().ragdoll.size();
        let scale = Scale { allowed: 0.0..=1000.0, full: 3.0 * size, unit: "m" };
        form::number(ui, "From height", "How far above the floor it is let go.", scale, height);
        fields::vector(ui, "Thrown at", "Its velocity as it is let go.", fields::velocity(size), velocity);
    }
}
