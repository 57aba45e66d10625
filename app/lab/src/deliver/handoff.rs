//! The page that goes with an exported tuning, and tells a programmer what it expects of the game.

mod calls;
mod rows;

pub use calls::steers_display;

use super::output::{Author, Kind, opening};
use crate::Project;
use crate::model::engine::Engine;
use crate::model::profiles::presets;
use crate::model::scenario::Action;
use calls::Calls;
use rows::Row;
use tonus_core::Tuning;
use tonus_core::authoring::{Behaviours, TuningFile, file};

/// The first line. A file that starts otherwise is somebody's own.
const MARK: &str = "<!-- Tonus writes this page at each export. Edits are lost. -->";

pub(crate) const PAGE: Kind = Kind {
    recognise: |file, _| Author::tonus_if(opening(file).starts_with(MARK.as_bytes())),
    refusal: "Tonus did not write it",
};

pub(crate) fn page(project: &Project, tuning: &Tuning, engine: Engine, file_name: &str) -> String {
    let (contents, calls) = (file(tuning), Calls { engine, has_layers: tuning.layers().next().is_some() });
    let cloths = crate::model::cloth::sheets(contents).unwrap_or_default();
    let cloths = cloths.iter().map(|it| {
        let size = format!("{} points, on {}", it.columns * it.rows, calls.code(&it.bone));
        let mesh = it.mesh.iter().map(|mesh| format!("Moves the mesh {}", calls.code(mesh)));
        (it.name.as_str(), [size].into_iter().chain(mesh).collect())
    });
    let sets = contents
        .equipment_sets
        .iter()
        .map(|(name, set)| (name.as_str(), set.iter().map(|it| calls.code(it)).collect()));
    let mut profiles = rows::profiles(contents, calls);
    profiles.retain(|(name, _)| !is_unused_preset(project, name));
    let tables: [(&str, Vec<Row>); _] = [
        ("Profiles", profiles),
        ("Reactions", rows::reactions(contents, calls)),
        ("Equipment", rows::equipment(contents, calls)),
        (
            "Meshes to hide",
            tuning.hidden_meshes().map(|name| (name, vec!["It may go into walls".into()])).collect(),
        ),
        ("Sets of equipment", sets.collect()),
        ("Events", tuning.events().map(|name| (name, rows::uses_of_event(contents, calls, name))).collect()),
        (
            "Parameters",
            tuning.parameters().map(|name| (name, rows::uses_of_parameter(contents, calls, name))).collect(),
        ),
        (
            "Clips to report",
            tuning.clips().map(|name| (name, rows::uses_of_clip(contents, calls, name))).collect(),
        ),
        ("Layers", rows::layers(contents, calls)),
        (
            "Clips for layers and aim",
            tuning.layer_clips().map(|name| (name, vec!["The game supplies it".into()])).collect(),
        ),
        ("Cloths", cloths.collect()),
    ];
    let hands = contents
        .aim
        .iter()
        .flat_map(|aim| aim.arms.keys())
        .filter_map(|hand| calls.text(&format!("{hand:?}")));
    let aim = Some(Vec::from_iter(hands).join("\n")).filter(|text| !text.is_empty());
    let balances = project.scenarios.iter().any(|it| it.balance.is_some())
        || contents.balance.is_some_and(|it| it != Default::default());
    let sections = [setting_up(contents, calls, file_name), hits(contents, calls)]
        .into_iter()
        .chain(tables.iter().map(|(topic, rows)| table(topic, calls, rows)))
        .chain([aim.map(|text| format!("## Aim\n\n{}", calls.block(&text, "")))])
        .chain([calls.text("Balance").filter(|_| balances).map(|text| {
            format!(
                "## Balance\n\nIf the game wants, it stands and walks by itself, with no clip.\n\n{}",
                calls.block(&text, "")
            )
        })]);
    let text = String::from_iter(sections.flatten());
    format!(
        "{MARK}\n# What {} expects of a game in {}\n\n{}\n",
        calls.code(file_name),
        engine.label(),
        text.trim_end()
    )
}

/// A preset that is as it came, and that nothing plays, is no news to a programmer.
fn is_unused_preset(project: &Project, name: &str) -> bool {
    let Project { tuning, scenarios, .. } = project;
    let cues = scenarios.iter().flat_map(|it| &it.cues).filter_map(|cue| match &cue.action {
        Action::Profile { name, .. } => Some(name),
        _ => None,
    });
    let mut played = (tuning.default_profile.iter())
        .chain(tuning.rules.iter().map(|rule| &rule.profile))
        .chain(tuning.reactions.values().flat_map(|it| &it.next_profile))
        .chain(scenarios.iter().flat_map(|it| &it.profile))
        .chain(cues);
    played.all(|it| it != name)
        && presets(&tuning.ragdoll)
            .iter()
            .any(|preset| preset.name == name && tuning.profiles.get(name) == Some(&preset.profile))
}

fn setting_up(
    TuningFile { world, ragdoll, .. }: &TuningFile,
    calls: Calls,
    file_name: &str,
) -> Option<String> {
    let bones: Vec<String> = ragdoll.bodies.iter().map(|body| calls.code(&body.bone)).collect();
    let mass: f32 = ragdoll.bodies.iter().map(|body| body.mass).sum();
    Some(format!(
        "{}{}\n\n\
         | Previewed with | |\n|---|---|\n\
         | Step | {} Hz |\n\
         | Gravity | {:?} m/s² |\n\
         | Character | {:.2} m tall, {mass:.1} kg |\n\
         | Bones with bodies | {} |\n\n",
        calls.block(&calls.text("Setting up")?, file_name),
        calls.text("Advice")?,
        world.step_hz,
        world.gravity,
        ragdoll.height,
        bones.join(", ")
    ))
}

/// The calls have the first row's name.
fn table(topic: &str, calls: Calls, rows: &[Row]) -> Option<String> {
    let block = calls.block(&calls.text(topic)?, rows.first()?.0);
    let lines = rows.iter().map(|(name, notes)| format!("| {} | {} |\n", calls.code(name), notes.join(". ")));
    Some(format!("## {topic}\n\n{block}| Name | Notes |\n|---|---|\n{}\n", String::from_iter(lines)))
}

fn hits(tuning: &TuningFile, calls: Calls) -> Option<String> {
    let mut behaviours = tuning.behaviours.clone();
    let waits = !behaviours.getting_up.on;
    let on: Vec<&str> =
        Behaviours::ALL.iter().filter(|spec| *(spec.on)(&mut behaviours)).map(|it| it.label).collect();
    let text = calls.text("Hits").filter(|_| !tuning.hits.is_empty() || !on.is_empty())?;
    Some(format!(
        "## Hits and behaviours\n\nThe tuning chooses each hit's reaction, and has the clips that it needs. Behaviours: {}.\n\
         It waits to be told to stand up {}.\n\n{}",
        if on.is_empty() { "none".to_owned() } else { on.join(", ").to_lowercase() },
        if waits { "after a fall" } else { "only after a death, or after going limp" },
        calls.block(&text, ""),
    ))
}
