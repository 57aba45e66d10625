//! The page that goes with an exported tuning, and tells a programmer what it expects of the game.

use super::output::{Author, Kind, opening};
use tonus_core::Tuning;
use tonus_core::authoring::{Behaviours, Input, Trigger, TuningFile, file};

/// The first line. A file that starts otherwise is somebody's own.
const MARK: &str = "<!-- Tonus writes this page at each export. Edits are lost. -->";

pub(crate) const PAGE: Kind = Kind {
    recognise: |file, _| Author::tonus_if(opening(file).starts_with(MARK.as_bytes())),
    refusal: "Tonus did not write it",
};

pub(crate) fn page(tuning: &Tuning, file_name: &str) -> String {
    let contents = file(tuning);
    let cloths = crate::model::cloth::sheets(contents).unwrap_or_default();
    let sections = [
        setting_up(tuning, file_name),
        section("Profiles", "character.set_profile(NAME, 0.2)?;", profiles(contents)),
        section("Reactions", "character.react(NAME, bone, point, direction, 1.0)?;", reactions(contents)),
        hits(contents),
        section(
            "Equipment",
            "for item in character.equipment() { show(item.name, item.is_carried); }\n\
             character.drop_item(NAME)?;   // it, a hit or a death gives an `Event::Dropped`",
            equipment(contents),
        ),
        section("Meshes to hide", "for mesh in tuning.hidden_meshes() { show(mesh, false); }", tuning.hidden_meshes().map(|name| (name, vec!["It may go into walls".into()])).collect()),
        section(
            "Sets of equipment",
            "character.equip(NAME)?;",
            contents.equipment_sets.iter().map(|(name, set)| (name.as_str(), set.iter().map(|it| code(it)).collect())).collect(),
        ),
        section(
            "Events",
            "character.signal(NAME);                      // for profiles\n\
             acting.since(&[(NAME, seconds_ago)]);        // for layers",
            tuning.events().map(|name| (name, uses_of_event(contents, name))).collect(),
        ),
        section(
            "Parameters",
            "step.with_parameters(&[(NAME, value)]);      // for profiles; 0 while it is not passed\n\
             acting.with_parameters(&[(NAME, value)]);    // for layers",
            tuning.parameters().map(|name| (name, uses_of_parameter(contents, name))).collect(),
        ),
        section(
            "Clips to report",
            "step.playing(&[(NAME, seconds_into_it)]);",
            tuning.clips().map(|name| (name, uses_of_clip(contents, name))).collect(),
        ),
        section(
            "Layers",
            "let layers = Layers::new(&tuning, &skeleton, &clips)?;\n\
             layers.apply(Acting::new(root, seconds).with_weights(&[(NAME, 1.0)]), &mut pose)?;",
            layers(contents),
        ),
        section(
            "Clips to load for layers and aim",
            "Clip::new(NAME, duration, tracks)",
            tuning.layer_clips().map(|name| (name, vec!["Pass it to `Layers::new`".into()])).collect(),
        ),
        section(
            "Cloths",
            "let mut cloths = tonus_cloth::Cloth::all(&tuning, &skeleton)?;\n\
             cloth.step(ClothStep::new(&drawn).in_wind(wind).on_ground(point, normal).among(&obstacles))?;\n\
             cloth.draw(share, &drawn, &mut points)?;",
            cloths.iter().map(|it| {
let mut notes = vec![format!("{} points, on {}", it.columns * it.rows, code(&it.bone))];
notes.extend(it.mesh.iter().map(|mesh| format!("Moves the mesh {}, through `Cloth::wrap`", code(mesh))));
(it.name.as_str(), notes)
}).collect(),
        ),
        contents.aim.as_ref().map_or(String::new(), |aim| {
            let calls = aim.arms.keys().map(|hand| format!("acting.aiming(Hand::{hand:?}, target, 1.0);\n"));
            format!("## Aim\n\n`Layers::apply` points the hands.\n\n```rust\n{}```\n", calls.collect::<String>())
        }),
        contents.balance.map_or(String::new(), |_| {
            "## Balance\n\nIf the game wants, it stands and walks by itself, with no clip.\n\n```rust\ncharacter.start_balancing()?;\n```\n".into()
        }),
    ];
    let sections: Vec<String> = sections.into_iter().filter(|section| !section.is_empty()).collect();
    format!("{MARK}\n# What {} expects of the game\n\n{}", code(file_name), sections.join("\n"))
}

fn setting_up(tuning: &Tuning, file_name: &str) -> String {
    let TuningFile { world, ragdoll, .. } = file(tuning);
    let bones: Vec<String> = ragdoll.bodies.iter().map(|body| code(&body.bone)).collect();
    let mass: f32 = ragdoll.bodies.iter().map(|body| body.mass).sum();
    format!(
        "```rust\n\
         let tuning = Tuning::from_json(&std::fs::read_to_string({})?)?;\n\
         let skeleton = Skeleton::new(bones)?.with_placement(tuning.placement());\n\
         let mut character = Character::spawn(&mut world, &tuning, &skeleton, Step::new(&pose, root))?;\n\
         ```\n\n\
         | Previewed with | |\n|---|---|\n\
         | Step | {} Hz |\n\
         | Gravity | {:?} m/s² |\n\
         | Rapier's `length_unit` | {} |\n\
         | Character | {:.2} m tall, {mass:.1} kg |\n\
         | Bones with bodies | {} |\n\n\
         `tuning.mismatch(dt, gravity)` and `tuning.misfits(&skeleton)` say where the game differs.\n",
        literal(file_name),
        world.step_hz,
        world.gravity,
        tuning.length_unit(),
        ragdoll.height,
        bones.join(", ")
    )
}

/// A name, and some short sentences about it.
type Row<'a> = (&'a str, Vec<String>);

/// Nothing if there are no rows. `NAME` in the calls becomes the first row's.
fn section(title: &str, calls: &str, rows: Vec<Row>) -> String {
    let Some((first, _)) = rows.first() else { return String::new() };
    let calls = calls.replace("NAME", &literal(first));
    let lines = rows.iter().map(|(name, notes)| format!("| {} | {} |\n", code(name), notes.join(". ")));
    format!(
        "## {title}\n\n```rust\n{calls}\n```\n\n| Name | Notes |\n|---|---|\n{}",
        lines.collect::<String>()
    )
}

/// Whether a character moves the cursor, begins an escape sequence, or changes the order in which text is shown.
pub fn steers_display(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A name as Rust spells it between quotes, with nothing left in it that Markdown or HTML could act on.
fn escaped(name: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '"' => format!("\\{letter}"),
        _ if steers_display(letter) || "`<".contains(letter) => letter.escape_unicode().to_string(),
        _ => letter.to_string(),
    };
    name.chars().map(escape).collect()
}

fn literal(name: &str) -> String {
    format!("\"{}\"", escaped(name))
}

/// A name as code that cannot break out of a table's cell. Two backticks alone would open a longer span.
fn code(name: &str) -> String {
    format!("`{}`", if name.is_empty() { literal(name) } else { escaped(name).replace('|', "\\|") })
}

fn profiles(tuning: &TuningFile) -> Vec<Row<'_>> {
    let row = |(name, profile): (&String, &tonus_core::authoring::Profile)| {
        let mut notes = vec![format!("Priority {}", profile.priority)];
        notes.extend((tuning.default_profile.as_ref() == Some(name)).then(|| "**The default**".into()));
        notes.extend(tuning.rules.iter().filter(|rule| rule.profile == *name).map(|rule| match &rule.when {
            Trigger::Always => "Always on".into(),
            Trigger::Clip { name, .. } => format!("Comes on by itself with the clip {}", code(name)),
            Trigger::Event { name, .. } => format!("Comes on by itself at the event {}", code(name)),
            Trigger::Contact { .. } => "Comes on by itself at a contact".into(),
        }));
        notes
    };
    let mut rows: Vec<Row> = tuning.profiles.iter().map(|entry| (entry.0.as_str(), row(entry))).collect();
    rows.sort_by_key(|(name, _)| tuning.default_profile.as_deref() != Some(name));
    rows
}

fn reactions(tuning: &TuningFile) -> Vec<Row<'_>> {
    let rows = tuning.reactions.iter().map(|(name, reaction)| {
        let mut notes = vec![format!("Pushes at {} m/s", reaction.impulse)];
        notes.push(match reaction.collapse {
            Some(_) => "Leaves the character limp until `get_up`".into(),
            None => format!("Over in {:.2} s", reaction.hold_s + reaction.recovery_s),
        });
        notes.extend(
            reaction.next_profile.iter().map(|next| format!("Switches to the profile {}", code(next))),
        );
        (name.as_str(), notes)
    });
    rows.collect()
}

fn equipment(tuning: &TuningFile) -> Vec<Row<'_>> {
    let rows = tuning.equipment.iter().map(|item| {
        let facts = [
            (item.model.is_some(), "Not in the rig: put its model at the item's `model`"),
            (item.stowed, "Put away at the start"),
            (item.drops_on_death, "Dropped on death"),
            (item.drops_at.is_some(), "Dropped at a hard hit"),
        ];
        let facts = facts.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        (
            item.name.as_str(),
            [format!("{} kg, on {}", item.mass, code(&item.bone))].into_iter().chain(facts).collect(),
        )
    });
    rows.collect()
}

fn hits(tuning: &TuningFile) -> String {
    let mut behaviours = tuning.behaviours.clone();
    let waits = !behaviours.getting_up.on;
    let on: Vec<&str> =
        Behaviours::ALL.iter().filter(|spec| *(spec.on)(&mut behaviours)).map(|it| it.label).collect();
    if tuning.hits.is_empty() && on.is_empty() {
        return String::new();
    }
    format!(
        "## Hits and behaviours\n\nThe tuning chooses each hit's reaction, and has the clips that it needs. Behaviours: {}.\n\n\
         ```rust\n\
         character.hit(bone, point, direction, 1.5)?;   // the m/s that it gains\n\
         if let Some(moved) = character.take_displacement() {{ root = moved.apply(root); }}   // after each step\n\
         character.stand_up();   // {}\n\
         ```\n",
        if on.is_empty() { "none".to_owned() } else { on.join(", ").to_lowercase() },
        if waits { "after a fall it waits for this" } else { "only after `go_limp` or a death" },
    )
}

fn layers(tuning: &TuningFile) -> Vec<Row<'_>> {
    let rows = tuning.layers.iter().filter(|layer| !layer.muted).map(|layer| {
        let mut notes = vec![format!("Weight {} unless the game gives another", layer.weight)];
        notes.extend(layer.event.iter().map(|event| format!("Plays at the event {}", code(event))));
        (layer.name.as_str(), notes)
    });
    rows.collect()
}

fn uses_of_event(tuning: &TuningFile, event: &str) -> Vec<String> {
    let rules = tuning.rules.iter().filter_map(|rule| match &rule.when {
        Trigger::Event { name, hold_s } if name == event => {
            Some(format!("Puts the profile {} on for {hold_s} s", code(&rule.profile)))
        }
        _ => None,
    });
    let layers = tuning.layers.iter().filter(|layer| !layer.muted && layer.event.as_deref() == Some(event));
    rules.chain(layers.map(|layer| format!("Plays the layer {}", code(&layer.name)))).collect()
}

fn uses_of_parameter(tuning: &TuningFile, name: &str) -> Vec<String> {
    let profiles = followers(tuning, &Input::Parameter(name.into()))
        .map(|(profile, [from, to])| format!("The profile {} follows it from {from} to {to}", code(profile)));
    let layers =
        tuning.layers.iter().filter(|layer| !layer.muted && layer.parameter.as_deref() == Some(name));
    profiles.chain(layers.map(|layer| format!("Multiplies the layer {}", code(&layer.name)))).collect()
}

fn uses_of_clip(tuning: &TuningFile, clip: &str) -> Vec<String> {
    let rules =
        tuning.rules.iter().filter(|rule| matches!(&rule.when, Trigger::Clip { name, .. } if name == clip));
    let keyed = followers(tuning, &Input::Clip(clip.into()))
        .map(|(profile, _)| format!("The profile {} has keys on it", code(profile)));
    rules.map(|rule| format!("Puts the profile {} on", code(&rule.profile))).chain(keyed).collect()
}

/// Each profile that follows `input`, and the range over which it does.
fn followers<'a>(tuning: &'a TuningFile, input: &Input) -> std::vec::IntoIter<(&'a str, [f32; 2])> {
    let profiles = tuning.profiles.iter().filter_map(|(name, profile)| {
        let responses = profile.curves.iter().map(|curve| &curve.response).chain(&profile.weight);
        let points = responses.filter(|response| response.input == *input).flat_map(|it| &it.points);
        let range = points.map(|&[x, _]| [x, x]).reduce(|[from, to], [x, _]| [from.min(x), to.max(x)]);
        Some((name.as_str(), range?))
    });
    profiles.collect::<Vec<_>>().into_iter()
}
