//! The form of the chosen part of a scenario.

use super::{breakable, cue, fields, guest};
use crate::editor::Shared;
use crate::editor::files::file_name;
use crate::editor::widgets::form::{self, Scale};
use crate::editor::widgets::{self, icons};
use eframe::egui::{DragValue, Ui};
use glam::Vec3;
use std::path::Path;
use tonus_core::authoring::Shape;
use tonus_lab::edit::fitting::ShapeKind;
use tonus_lab::model::block::{Block, Nudge, nudged};
use tonus_lab::model::meshes;
use tonus_lab::model::scenario::{Field, GripOn, Item, Mover, Number, RootPath, Scenario};

/// Seconds that stay between a key or a point and its neighbours.
const LEAST_GAP: f32 = 0.01;

/// It gives the item to choose next, if the edit has made or moved one.
pub fn show(ui: &mut Ui, shared: &Shared, scenario: &mut Scenario, item: Item) -> Option<Item> {
    let size = shared.project.tuning().ragdoll.size();
    match item {
        Item::Start => {
            let help = "Where the character's root starts.";
            fields::vector(ui, "Position", help, fields::place(size), &mut scenario.path.start);
        }
        Item::Key(mover, index) => key(ui, size, scenario.path_of_mut(mover)?, index)?,
        Item::Thing(kind, index) => {
            let mut added = None;
            scenario.thing_mut(kind, index)?.form(&mut |field| added = row(ui, shared, field).or(added));
            return added;
        }
        Item::Parameter(index) => return parameter(ui, scenario, index),
        Item::Cue(index) => cue::show(ui, shared, shared.document(), scenario.cues.get_mut(index)?),
    }
    None
}

/// One row of a thing's form. It gives the key that was added, if one was.
fn row(ui: &mut Ui, shared: &Shared, field: Field) -> Option<Item> {
    let size = shared.project.tuning().ragdoll.size();
    match field {
        Field::Placing(name, place, turn) => {
            form::text(ui, "Name", "What it is called here, and in a trace.", name);
            fields::vector(ui, "Position", "Where its middle is.", fields::place(size), place);
            fields::vector(ui, "Turn", "How it is turned.", fields::TURN, turn);
        }
        Field::Position(help, place) => fields::vector(ui, "Position", help, fields::place(size), place),
        Field::Velocity(help, velocity) => {
            fields::vector(ui, "Velocity", help, fields::velocity(size), velocity)
        }
        Field::Size(half) => fields::extent(ui, size, half),
        Field::Shape(own) => shape(ui, size, own),
        Field::Mass(mass) => fields::mass(ui, size, mass),
        Field::Bone(help, bone) => fields::bone(ui, shared.document(), help, bone),
        Field::Switch(label, help, value) => _ = form::switch(ui, label, help, value),
        Field::Share(label, help, value) => form::number(ui, label, help, form::SHARE, value),
        Field::Count(label, help, range, count) => {
            let scale = Scale { allowed: *range.start() as f32..=*range.end() as f32, full: 20.0, unit: "" };
            *count = form::whole(ui, label, help, scale, *count as f32) as u32;
        }
        Field::Breakable { extent, mass, settings } => breakable::show(ui, size, extent, mass, settings),
        Field::AddKey(label, path) => {
            let button = ui.button(label).on_hover_text("Gives it another speed and heading, later on.");
            return button.clicked().then(|| Item::Key(Mover::Platform, path.add_key(size)));
        }
        Field::Turn(turn) => fields::vector(ui, "Turn", "How it is turned.", fields::TURN, turn),
        Field::Number(it, value) => form::number(ui, it.label, it.help, scale(&it), value),
        Field::Settled(it, value) => _ = form::settled(ui, it.label, it.help, scale(&it), value),
        Field::Optional([label, help], it, usual, value) => {
            if let Some(value) = form::optional(ui, label, help, value, || usual) {
                form::number(ui, it.label, it.help, scale(&it), value);
            }
        }
        Field::Model(file, mesh) => model(ui, shared, file, mesh),
        Field::GripOn(to) => grip_on(ui, shared, to),
        Field::Guest(it) => guest::show(ui, shared, it),
        Field::Note(text) => _ = widgets::note(ui, text),
    }
    None
}

fn scale(number: &Number) -> Scale {
    Scale { allowed: number.allowed.clone(), full: number.full, unit: number.unit }
}

fn model(ui: &mut Ui, shared: &Shared, file: &Path, mesh: &mut Option<String>) {
    widgets::fact(ui, "File", &file.display().to_string(), &file_name(file));
    let Some(model) = shared.document().library.models.known(file) else { return };
    let names =
        meshes::names(&model.rig).filter(|name| !name.is_empty()).map(|name| (Some(name.to_owned()), name));
    let help = "All of the file, or one mesh of it. A mesh that is loose leaves the rest of its level.";
    form::pick(ui, "Mesh", help, [(None, "all of it")].into_iter().chain(names), mesh);
}

fn grip_on(ui: &mut Ui, shared: &Shared, to: &mut GripOn) {
    let (Some(scenario), ragdoll) = (shared.scenario(), &shared.project.tuning().ragdoll) else { return };
    let point = if let GripOn::Point(point) = to { *point } else { [0.0, ragdoll.height, 0.0] };
    let mut options = vec![(GripOn::Point(point), "a point".to_owned())];
    options.extend(scenario.prop_names().into_iter().map(|name| (GripOn::Prop(name.clone()), name)));
    let bone = if let GripOn::Character { bone, .. } = to { bone.clone() } else { "hips".to_owned() };
    let on = |name: &String| (GripOn::Character { name: name.clone(), bone: bone.clone() }, name.clone());
    options.extend(scenario.characters.iter().map(|it| on(&it.name)));
    form::pick(ui, "Holds", "A point in the world, a prop or another character.", options, to);
    match to {
        GripOn::Point(point) => {
            fields::vector(ui, "Position", "Where it holds on.", fields::place(ragdoll.size()), point)
        }
        GripOn::Prop(_) => {}
        GripOn::Character { name, bone } => {
            let file =
                scenario.characters.iter().find(|it| it.name == *name).and_then(|it| it.file.as_deref());
            if let Ok(other) = shared.document().other(file) {
                fields::bone_of(ui, other, ["By its", "The other character's body."], bone);
            }
        }
    }
}

/// The times that a list's entry may take and stay in order.
fn between(times: &[f32], index: usize) -> std::ops::RangeInclusive<f32> {
    let earlier = index.checked_sub(1).map_or(0.0, |earlier| times[earlier] + LEAST_GAP);
    let later = times.get(index + 1).map_or(*fields::TIME.allowed.end(), |later| later - LEAST_GAP);
    earlier.min(times[index])..=later.max(times[index])
}

fn key(ui: &mut Ui, size: f32, path: &mut RootPath, index: usize) -> Option<()> {
    let times: Vec<f32> = path.keys.iter().map(|key| key.time).collect();
    let key = path.keys.get_mut(index)?;
    let allowed = between(&times, index);
    let scale = Scale { full: allowed.end().min(allowed.start() + fields::TIME.full), allowed, unit: "s" };
    form::number(
        ui,
        "Time",
        "When it has this velocity and turn. They change evenly between keys.",
        scale,
        &mut key.time,
    );
    fields::motion(ui, size, key);
    Some(())
}

fn shape(ui: &mut Ui, size: f32, shape: &mut Shape) {
    let mut kind = ShapeKind::of(shape);
    let kinds = [
        (ShapeKind::Box, "Box", "A box."),
        (ShapeKind::Capsule, "Capsule", "A rod."),
        (ShapeKind::Sphere, "Sphere", "A ball."),
    ];
    form::choice(ui, "Shape", "What it collides as.", &kinds, &mut kind);
    *shape = kind.like(shape);
    let before = Block::around(shape).half;
    let mut half = before.to_array();
    fields::extent(ui, size, &mut half);
    if half != before.to_array() {
        *shape = nudged(shape, Nudge::Grow(Vec3::from(half) - before));
    }
}

fn parameter(ui: &mut Ui, scenario: &mut Scenario, index: usize) -> Option<Item> {
    let (name, points) = scenario.parameters.iter_mut().nth(index)?;
    let (name, mut typed) = (name.clone(), name.clone());
    form::text(ui, "Name", "What the game calls it, and curves follow it by.", &mut typed);
    let (times, mut removed): (Vec<f32>, _) = (points.iter().map(|point| point[0]).collect(), None);
    for (index, [time, value]) in points.iter_mut().enumerate() {
        widgets::field(ui, &format!("Point {}", index + 1), "A time, and the value then.", |ui| {
            for (number, allowed, unit) in
                [(time, between(&times, index), " s"), (value, -5000.0..=5000.0, "")]
            {
                let before = *number;
                let field = DragValue::new(number)
                    .range(allowed)
                    .clamp_existing_to_range(false)
                    .speed(0.01)
                    .suffix(unit);
                let field =
                    ui.add_sized([66.0, crate::editor::theme::ROW], field.update_while_editing(false));
                widgets::name(
                    &field,
                    &format!("Point {} {}", index + 1, if unit.is_empty() { "value" } else { "time" }),
                );
                *number = if number.is_finite() { *number } else { before };
            }
            let remove = |ui: &mut Ui| widgets::icon_button(ui, icons::CLOSE, "Remove point", false, 18.0);
            let remove = ui.add_enabled(times.len() > 1, remove);
            removed = removed.or(remove.clicked().then_some(index));
            remove
        });
    }
    removed.map(|index| points.remove(index));
    if ui.button("Add point").clicked() {
        points.extend(points.last().map(|&[time, value]| [time + 1.0, value]));
    }
    if scenario.parameters.contains_key(&typed) {
        return None;
    }
    let points = scenario.parameters.remove(&name)?;
    scenario.parameters.insert(typed.clone(), points);
    scenario.parameters.keys().position(|name| *name == typed).map(Item::Parameter)
}
