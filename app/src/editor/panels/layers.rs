//! The layers: their list, and the chosen one's values.

pub mod aim;
mod source;

use crate::editor::widgets::{self, Asked, ListRow, NamedList, Scale, form, icons};
use crate::editor::{Shared, theme, tools};
use eframe::egui::{Button, Ui, vec2};
use tonus_core::authoring::{Blend, LAYER_WEIGHTS, Layer, Source};
use tonus_lab::edit::layers::{additive, group_mask};
use tonus_lab::model::anatomy::GROUPS;
use tonus_lab::model::names::free_name;
use tonus_lab::model::scenario::{self, Cue, DamageTwin};

/// The list shows this many at once.
const ROWS: f32 = 4.0;
const WEIGHT: Scale = Scale { allowed: LAYER_WEIGHTS, full: 2.0, unit: "×" };
const BLENDS: [(bool, &str, &str); 2] = [
    (false, "Override", "Takes the place of what is under it."),
    (true, "Additive", "Adds its difference from a base pose to what is under it."),
];
/// Character heights to the side, so that outstretched arms do not meet.
const TWIN_APART: f32 = 1.0;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let height = theme::ROW + 8.0 + ROWS * ListRow::HEIGHT;
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| list(ui, shared));
    let layers = &shared.project.tuning().layers;
    let Some(place) = layers.iter().position(|layer| layer.name == shared.chosen.layer) else {
        widgets::note(
            ui,
            "A layer lays a clip or a pose over the keyframes, and the physics follows the result.",
        );
        return;
    };
    let (before, count) = (layers[place].clone(), layers.len());
    let mut layer = before.clone();
    let moved_to = switches(ui, shared, &mut layer, place, count);
    values(ui, shared, &mut layer);
    mask(ui, shared, &mut layer);
    timing(ui, shared, &mut layer);
    if layer != before {
        shared.edit("Edit layer", |project| project.tuning.layers[place] = layer);
    }
    if let Some(other) = moved_to {
        shared.edit("Reorder layers", |project| project.tuning.layers.swap(place, other));
    }
}

fn list(ui: &mut Ui, shared: &mut Shared) {
    let (layers, name) = (shared.project.tuning().layers.clone(), shared.chosen.layer.clone());
    let detail = |layer: &Layer| match layer.blend {
        _ if shared.chosen.is_solo && layer.name == name => "solo",
        _ if shared.chosen.is_solo => "silent",
        _ if layer.muted => "muted",
        Blend::Override => "override",
        Blend::Additive { .. } => "additive",
    };
    let list = NamedList {
        title: "Layers",
        noun: "layer",
        icon: icons::CLIP,
        rows: layers.iter().rev().map(|layer| (layer.name.clone(), detail(layer))).collect(),
        chosen: &name,
        new_help: "Adds a layer on top of the others.",
        least: 0,
        extra: None,
    };
    let place = layers.iter().position(|layer| layer.name == name);
    let free = |stem: &str| free_name(stem, |name| layers.iter().any(|layer| layer.name == name));
    let (label, layer) = match (list.show(ui), place) {
        (Some(Asked::Choose(chosen)), _) => return shared.chosen.layer = chosen,
        (Some(Asked::Delete), Some(place)) => {
            return shared.edit("Delete layer", |project| drop(project.tuning.layers.remove(place)));
        }
        (Some(Asked::Rename(new_name)), Some(place)) => {
            shared.edit("Rename layer", |project| project.tuning.layers[place].name.clone_from(&new_name));
            return shared.chosen.layer.clone_from(&shared.project.tuning().layers[place].name);
        }
        (Some(Asked::Duplicate), Some(place)) => {
            ("Duplicate layer", Layer { name: free(&name), ..layers[place].clone() })
        }
        (Some(Asked::New), _) => {
            let layer = shared.motion().map_or_else(Layer::default, |motion| additive("", motion.name()));
            let mask = group_mask(&shared.project.tuning().ragdoll, "upper");
            ("New layer", Layer { name: free("layer"), mask, ..layer })
        }
        _ => return,
    };
    shared.chosen.layer.clone_from(&layer.name);
    shared.edit(label, |project| project.tuning.layers.push(layer));
}

/// It gives the place that the layer is to move to.
fn switches(
    ui: &mut Ui,
    shared: &mut Shared,
    layer: &mut Layer,
    place: usize,
    count: usize,
) -> Option<usize> {
    let row = ui.horizontal(|ui| {
        for (label, help, is_on) in [
            (
                "Solo",
                "Plays only the chosen layer over the clip, with no aim. It is not saved.",
                &mut shared.chosen.is_solo,
            ),
            ("Mute", "Switches this layer off, in the game too.", &mut layer.muted),
        ] {
            *is_on ^= ui.add(Button::new(label).selected(*is_on)).on_hover_text(help).clicked();
        }
        let mut button =
            |label, help, to: Option<usize>| widgets::button(ui, to.is_some(), label, help).then_some(to)?;
        let raised =
            button("Raise", "Lays it over the next layer.", Some(place + 1).filter(|&to| to < count));
        raised.or(button("Lower", "Lays it under the layer before.", place.checked_sub(1)))
    });
    row.inner
}

fn values(ui: &mut Ui, shared: &mut Shared, layer: &mut Layer) {
    source::edit(
        ui,
        shared,
        ["Plays", "The clip or the single pose that the layer holds."],
        true,
        &mut layer.source,
    );
    let mut is_additive = layer.blend != Blend::Override;
    if form::choice(ui, "Blend", "How the layer meets what is under it.", &BLENDS, &mut is_additive) {
        let base = match &layer.source {
            Source::Clip(clip) => Source::Frame { clip: clip.clone(), time_s: 0.0 },
            _ => Source::Rest,
        };
        layer.blend = if is_additive { Blend::Additive { base } } else { Blend::Override };
    }
    if let Blend::Additive { base } = &mut layer.blend {
        source::edit(
            ui,
            shared,
            ["Base pose", "The pose that the layer's differences are measured from."],
            false,
            base,
        );
    }
    let help = "How much of the layer is applied: 1 is as keyed, 2 exaggerates it, and under 0 reverses it.";
    form::number(ui, "Weight", help, WEIGHT, &mut layer.weight);
    let help = "The weight is multiplied by a number that the game passes. Test > Scenario gives it values.";
    optional_name(ui, ["Follows", "Parameter", help], &layer.name, &mut layer.parameter);
    form::switch(
        ui,
        "Over the aim",
        "It comes after the aim, and so knocks the hands off their targets.",
        &mut layer.over_aim,
    );
}

fn mask(ui: &mut Ui, shared: &mut Shared, layer: &mut Layer) {
    let ragdoll = &shared.project.tuning().ragdoll;
    let groups = GROUPS.map(|group| (group_mask(ragdoll, group), group.to_owned()));
    let mut options: Vec<_> =
        groups.into_iter().filter(|(mask, _)| mask.all > 0.0 || !mask.bones.is_empty()).collect();
    if options.iter().all(|(mask, _)| *mask != layer.mask) {
        options.insert(0, (layer.mask.clone(), "painted".to_owned()));
    }
    form::pick(
        ui,
        "Mask",
        "The bodies that the layer moves. Start from a group, and paint the rest.",
        options,
        &mut layer.mask,
    );
    let is_painting = shared.tool == tools::paint::TOOL;
    let button = ui.add(Button::new("Paint the mask").selected(is_painting));
    if button.on_hover_text("Takes up the brush. It paints this mask while this tab is open.").clicked() {
        shared.choose_tool(if is_painting { tools::select::TOOL } else { tools::paint::TOOL });
    }
}

fn timing(ui: &mut Ui, shared: &mut Shared, layer: &mut Layer) {
    let help = "It plays once each time that the game signals an event, in place of repeating.";
    optional_name(ui, ["On an event", "Event", help], &layer.name, &mut layer.event);
    let Some(event) = layer.event.clone() else { return };
    form::seconds(ui, "Fade", "How long it takes to come in, and to go out at its end.", &mut layer.fade_s);
    let twin = shared.scenario().and_then(|scenario| scenario.damage_twin);
    let mut is_compared = twin.is_some_and(|twin| twin.event == event);
    let help =
        "Stands a twin beside the character, who takes each of the scenario's hits as this layer instead.";
    if form::switch(ui, "Beside hits", help, &mut is_compared) {
        let offset = [TWIN_APART * shared.project.tuning().ragdoll.height, 0.0, 0.0];
        let twin = is_compared.then(|| DamageTwin { event: event.clone(), offset });
        shared.edit_scenario("Compare damage", |scenario| scenario.damage_twin = twin);
    }
    if ui.button("Signal it now").on_hover_text("Adds a cue to the scenario, at the playhead.").clicked() {
        let cue = Cue { time: shared.time(), action: scenario::Action::Signal { name: event } };
        shared.edit_scenario("Add signal", |scenario| scenario.cues.push(cue));
    }
}

/// A switch, and while it is on a name, which starts as `usual`.
fn optional_name(ui: &mut Ui, [switch, label, help]: [&str; 3], usual: &str, name: &mut Option<String>) {
    if let Some(name) = form::optional(ui, switch, help, name, || usual.to_owned()) {
        form::text(ui, label, help, name);
    }
}
