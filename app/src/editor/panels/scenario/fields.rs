//! Rows and lists of names that the scenario's forms share.

use crate::editor::widgets::form::{self, Scale};
use crate::editor::{theme, widgets};
use eframe::egui::{DragValue, Ui};
use std::ops::RangeInclusive;
use tonus_lab::Document;
use tonus_lab::model::scenario::MASSES;
use tonus_lab::model::scenario::PathKey;

/// How some numbers side by side are dragged and shown.
pub struct Measure {
    allowed: RangeInclusive<f32>,
    /// For a point of dragging.
    step: f32,
    unit: &'static str,
    /// What each number is.
    parts: [&'static str; 3],
}

const XYZ: [&str; 3] = ["X", "Y", "Z"];
pub const TURN: Measure =
    Measure { allowed: -3600.0..=3600.0, step: 0.5, unit: "°", parts: ["yaw", "pitch", "roll"] };
pub const DIRECTION: Measure = Measure { allowed: -1.0..=1.0, step: 0.01, unit: "", parts: XYZ };
pub const TIME: Scale = Scale { allowed: 0.0..=600.0, full: 5.0, unit: "s" };

/// `size` is the character's, against a human.
pub fn place(size: f32) -> Measure {
    Measure { allowed: -5000.0..=5000.0, step: 0.01 * size, unit: "m", parts: XYZ }
}

pub fn velocity(size: f32) -> Measure {
    Measure { allowed: -500.0..=500.0, step: 0.03 * size, unit: "m/s", parts: XYZ }
}

pub fn vector(ui: &mut Ui, label: &str, help: &str, measure: Measure, values: &mut [f32; 3]) {
    let Measure { allowed, step, unit, parts } = measure;
    let title = if unit.is_empty() { label.to_owned() } else { format!("{label}, {unit}") };
    widgets::field(ui, &title, &format!("{help} In order: {}.", parts.join(", ")), |ui| {
        let row = ui.scope(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 2.0);
            let width = ((ui.available_width() - 4.0) / 3.0).floor();
            for (value, part) in values.iter_mut().zip(parts) {
                // The field rounds what it shows, and must not write that back.
                let mut draft = *value;
                let number = DragValue::new(&mut draft).range(allowed.clone()).clamp_existing_to_range(false);
                let number = number.speed(step).update_while_editing(false);
                let number = number.custom_formatter(|value, _| {
                    widgets::quantity((value as f32 * 1000.0).round() / 1000.0 + 0.0, "")
                });
                let response = ui.add_sized([width, theme::ROW], number);
                widgets::name(&response, &format!("{label} {part}"));
                if response.changed() && draft.is_finite() {
                    *value = draft;
                }
            }
        });
        row.response
    });
}

/// The whole size of something whose half size is stored.
pub fn extent(ui: &mut Ui, size: f32, half: &mut [f32; 3]) {
    let (mut whole, parts) = (half.map(|half| 2.0 * half), ["width", "height", "depth"]);
    vector(
        ui,
        "Size",
        "How large it is.",
        Measure { allowed: 0.001..=5000.0, parts, ..place(size) },
        &mut whole,
    );
    *half = whole.map(|whole| whole / 2.0);
}

pub fn mass(ui: &mut Ui, size: f32, mass: &mut f32) {
    let scale = Scale { allowed: MASSES, full: 20.0 * size.powi(3), unit: "kg" };
    form::number(ui, "Mass", "How much it weighs.", scale, mass);
}

fn named<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
    names.map(|name| (name.to_owned(), name.to_owned())).collect()
}

pub fn clips(document: &Document) -> Vec<(String, String)> {
    named(document.library.motions.iter().map(|motion| motion.name()))
}

pub fn profiles(document: &Document) -> Vec<(String, String)> {
    named(document.project.tuning.profiles.keys().map(String::as_str))
}

pub fn reactions(document: &Document) -> Vec<(String, String)> {
    named(document.project.tuning.reactions.keys().map(String::as_str))
}

/// A bone with a body. One that is named by its role, or has no body, stays on offer.
pub fn bone(ui: &mut Ui, document: &Document, help: &str, bone: &mut String) {
    bone_of(ui, document, ["Bone", help], bone);
}

pub fn bone_of(ui: &mut Ui, document: &Document, [label, help]: [&str; 2], bone: &mut String) {
    let ragdoll = &document.project.tuning.ragdoll;
    let other = ragdoll.find(bone).is_none().then_some(bone.as_str());
    let bones = named(other.into_iter().chain(ragdoll.bodies.iter().map(|body| body.bone.as_str())));
    form::pick(ui, label, help, bones, bone);
}

/// What another character starts with. `own` is its project.
pub fn clip_and_profile(
    ui: &mut Ui,
    own: &Document,
    clip: &mut Option<String>,
    profile: &mut Option<String>,
) {
    for (label, help, names, value) in [
        ("Its clip", "The clip that it starts with.", clips(own), clip),
        ("Its profile", "The profile that it starts in.", profiles(own), profile),
    ] {
        let named = names.into_iter().map(|(name, text)| (Some(name), text));
        form::pick(ui, label, help, [(None, "its usual one".to_owned())].into_iter().chain(named), value);
    }
}

pub fn motion(ui: &mut Ui, size: f32, key: &mut PathKey) {
    vector(ui, "Velocity", "In its own axes: Z is forward.", velocity(size), &mut key.velocity);
    vector(ui, "Turn", "Which way it faces.", TURN, &mut key.turn);
}
