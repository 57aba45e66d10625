//! The rows that make a static or a prop breakable.

use crate::editor::widgets::form::{self, Scale};
use eframe::egui::Ui;
use glam::Vec3;
use tonus_lab::shatter::{Breakable, Material, STRENGTHS};

const MATERIALS: [(Material, &str, &str); 3] = [
    (Material::Glass, "Glass", "Fine slivers that run out from its middle."),
    (Material::Wood, "Wood", "Long splinters, along its longest side."),
    (Material::Concrete, "Concrete", "Coarse, heavy chunks."),
];
const PATTERNS: Scale = Scale { allowed: 0.0..=9999.0, full: 20.0, unit: "" };

/// `size` is the character's; `extent` and `mass` are the thing's, and a static has no mass.
pub fn show(ui: &mut Ui, size: f32, extent: Vec3, mass: Option<f32>, breakable: &mut Option<Breakable>) {
    let mut is_on = breakable.is_some();
    form::switch(ui, "Breakable", "Comes apart where something hits it hard enough.", &mut is_on);
    *breakable = is_on.then(|| breakable.unwrap_or(Material::Wood.into()));
    let Some(settings) = breakable else { return };

    let mut material = settings.material;
    let help = "How it cracks. Choosing one also sets its usual strength and chunk size.";
    form::choice(ui, "Material", help, &MATERIALS, &mut material);
    if material != settings.material {
        *settings = Breakable { seed: settings.seed, ..material.into() };
    }

    let usual = Breakable::from(material);
    let help = "The least blow that breaks it: mass times speed. A person of 70 kg who runs at 4 m/s deals 280 N·s. \
                Harder blows make wider holes and smaller pieces.";
    let scale = Scale { allowed: STRENGTHS, full: 4.0 * usual.strength_for(mass, size), unit: "N·s" };
    let shown = settings.strength_for(mass, size);
    optional_number(ui, "Strength", help, scale, shown, &mut settings.strength);

    // A thing that has grown gets larger chunks, and not too many.
    let least = settings.least_chunk_size(extent);
    settings.chunk_size = settings.chunk_size.map(|chunk_size| chunk_size.max(least));
    let shown = settings.chunk_size_for(extent, size);
    let allowed = least..=extent.max_element().max(shown);
    let scale = Scale { allowed, full: 3.0 * usual.chunk_size_for(extent, size), unit: "m" };
    let help = "How wide its largest pieces are. They split into smaller ones, twice.";
    optional_number(ui, "Chunk size", help, scale, shown, &mut settings.chunk_size);

    settings.seed =
        form::whole(ui, "Pattern", "Each number gives other cracks.", PATTERNS, settings.seed as f32) as u32;
}

/// A value that stays open, and follows the thing's size and mass, until it is edited.
fn optional_number(ui: &mut Ui, label: &str, help: &str, scale: Scale, shown: f32, value: &mut Option<f32>) {
    let mut edited = shown;
    form::number(ui, label, help, scale, &mut edited);
    if edited != shown {
        *value = Some(edited);
    }
}
