//! The chosen scenario: its parts, and its shot.

mod breakable;
mod carrier;
mod contents;
mod crowd;
mod cue;
pub(super) mod fields;
mod guest;
mod item;
mod order;

use crate::editor::Shared;
use crate::editor::widgets::form::{self, Scale};

use crate::editor::widgets;
use eframe::egui::Ui;
use tonus_lab::model::scenario::{Length, Release, Scenario, WallKind};

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    shared.offer_to_locate(ui);
    contents::show(ui, shared);
    let Some(before) = shared.scenario() else { return };
    widgets::section(ui, "Shot", true, |ui| {
        let mut scenario = before.clone();
        shot(ui, shared, &mut scenario);
        crowd::show(ui, shared.project.tuning().ragdoll.size(), &mut scenario);
        carrier::show(ui, shared, &mut scenario.carrier);
        if scenario != before {
            let plays_other = (&scenario.clip, &scenario.profile) != (&before.clip, &before.profile);
            shared.edit_scenario("Edit scenario", |it| *it = scenario);
            if plays_other {
                shared.choose_scenario(shared.chosen.scenario.clone());
            }
        }
    });
}

fn shot(ui: &mut Ui, shared: &Shared, scenario: &mut Scenario) {
    form::sentence(ui, "About", "A sentence on what happens, for the list's tooltip.", &mut scenario.about);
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
