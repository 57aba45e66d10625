//! The layers: their list, and the chosen one's values.

pub mod aim;
mod source;

use super::Tab;
use super::named_list::{Asked, NamedList};
use crate::editor::action::Action;
use crate::editor::widgets::form::{self, SECONDS, Scale};
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{State, theme, tools};
use eframe::egui::{Button, Ui, vec2};
use tonus_core::Hand;
use tonus_core::authoring::{Blend, Channel, LAYER_WEIGHTS, Layer, Source};
use tonus_lab::edit::layers::{additive, group_mask};
use tonus_lab::edit::paint::Canvas;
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

/// What the panel and the aim tool remember.
#[derive(Debug, Default)]
pub struct Layering {
    /// Empty if there are no layers.
    chosen: String,
    /// Whether only the chosen layer plays.
    is_solo: bool,
    /// The one whose target has the gizmo.
    pub hand: Option<Hand>,
}

impl Layering {
    /// Replaces a choice that an edit or an undo has taken away.
    pub fn keep_to(&mut self, layers: &[Layer]) {
        if layers.iter().all(|layer| layer.name != self.chosen) {
            (self.chosen, self.is_solo) =
                (layers.last().map(|it| it.name.clone()).unwrap_or_default(), false);
        }
    }

    pub fn soloed(&self) -> Option<String> {
        self.is_solo.then(|| self.chosen.clone())
    }
}

impl State {
    /// The layer whose mask the brush paints and the heat map shows, in place of a channel.
    pub(in crate::editor) fn masked_layer(&self) -> Option<&str> {
        Some(self.layering.chosen.as_str()).filter(|name| self.tab == Tab::Layers && !name.is_empty())
    }

    pub(in crate::editor) fn canvas(&self) -> Canvas {
        let profile = || Canvas::Profile(self.profile().map(str::to_owned));
        self.masked_layer().map_or_else(profile, |name| Canvas::Mask(name.to_owned()))
    }

    /// The channel whose range the brush and the heat map have, and what they call it.
    pub(in crate::editor) fn heat_channel(&self) -> (Channel, &'static str) {
        if self.painted_cloth().is_some() {
            return (Channel::Influence, self.tailoring.paint.label());
        }
        self.masked_layer()
            .map_or((self.channel, self.channel.spec().label), |_| (Channel::Influence, "Mask"))
    }

    pub(in crate::editor) fn painted_value(&self, bone: &str) -> f32 {
        self.canvas().value(self.project.tuning(), bone, self.channel)
    }

    /// What a pane says that it is about: the profile, a mask or a solo.
    pub(in crate::editor) fn pane_detail(&self) -> String {
        if let Some(sheet) = self.painted_cloth() {
            return sheet.name;
        }
        match self.masked_layer().filter(|_| self.shows_heat()) {
            Some(layer) => format!("mask of {layer}"),
            None if self.layering.is_solo => format!("{}, solo {}", self.shot.profile, self.layering.chosen),
            None if self.visit().is_some() => format!("{}, at a swept place", self.shot.profile),
            None => self.shot.profile.clone(),
        }
    }
}

pub fn show(ui: &mut Ui, state: &mut State) {
    let height = theme::ROW + 8.0 + ROWS * ListRow::HEIGHT;
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| list(ui, state));
    let layers = &state.project.tuning().layers;
    let Some(place) = layers.iter().position(|layer| layer.name == state.layering.chosen) else {
        widgets::note(
            ui,
            "A layer lays a clip or a pose over the keyframes, and the physics follows the result.",
        );
        return;
    };
    let (before, count) = (layers[place].clone(), layers.len());
    let mut layer = before.clone();
    let moved_to = switches(ui, state, &mut layer, place, count);
    values(ui, state, &mut layer);
    mask(ui, state, &mut layer);
    timing(ui, state, &mut layer);
    if layer != before {
        state.edit("Edit layer", |project| project.tuning.layers[place] = layer);
    }
    if let Some(other) = moved_to {
        state.edit("Reorder layers", |project| project.tuning.layers.swap(place, other));
    }
}

fn list(ui: &mut Ui, state: &mut State) {
    let (layers, name) = (state.project.tuning().layers.clone(), state.layering.chosen.clone());
    let detail = |layer: &Layer| match layer.blend {
        _ if state.layering.is_solo => {
            if layer.name == name {
                "solo"
            } else {
                "silent"
            }
        }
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
        (Some(Asked::Choose(chosen)), _) => return state.layering.chosen = chosen,
        (Some(Asked::Delete), Some(place)) => {
            return state.edit("Delete layer", |project| drop(project.tuning.layers.remove(place)));
        }
        (Some(Asked::Rename(new_name)), Some(place)) => {
            state.edit("Rename layer", |project| project.tuning.layers[place].name.clone_from(&new_name));
            return state.layering.chosen.clone_from(&state.project.tuning().layers[place].name);
        }
        (Some(Asked::Duplicate), Some(place)) => {
            ("Duplicate layer", Layer { name: free(&name), ..layers[place].clone() })
        }
        (Some(Asked::New), _) => {
            let layer = state.motion().map_or_else(Layer::default, |motion| additive("", motion.name()));
            let mask = group_mask(&state.project.tuning().ragdoll, "upper");
            ("New layer", Layer { name: free("layer"), mask, ..layer })
        }
        _ => return,
    };
    state.layering.chosen.clone_from(&layer.name);
    state.edit(label, |project| project.tuning.layers.push(layer));
}

/// It gives the place that the layer is to move to.
fn switches(ui: &mut Ui, state: &mut State, layer: &mut Layer, place: usize, count: usize) -> Option<usize> {
    let row = ui.horizontal(|ui| {
        for (label, help, is_on) in [
            (
                "Solo",
                "Plays only the chosen layer over the clip, with no aim. It is not saved.",
                &mut state.layering.is_solo,
            ),
            ("Mute", "Switches this layer off, in the game too.", &mut layer.muted),
        ] {
            *is_on ^= ui.add(Button::new(label).selected(*is_on)).on_hover_text(help).clicked();
        }
        let mut button = |label: &str, help: &str, to: Option<usize>| {
            let button = ui.add_enabled(to.is_some(), Button::new(label)).on_hover_text(help);
            to.filter(|_| button.clicked())
        };
        let raised =
            button("Raise", "Lays it over the next layer.", Some(place + 1).filter(|&to| to < count));
        raised.or(button("Lower", "Lays it under the layer before.", place.checked_sub(1)))
    });
    row.inner
}

fn values(ui: &mut Ui, state: &mut State, layer: &mut Layer) {
    source::edit(
        ui,
        state,
        ["Plays", "The clip or the single pose that the layer holds."],
        true,
        &mut layer.source,
    );
    let was_additive = layer.blend != Blend::Override;
    let mut is_additive = was_additive;
    form::choice(ui, "Blend", "How the layer meets what is under it.", &BLENDS, &mut is_additive);
    if is_additive != was_additive {
        let base = match &layer.source {
            Source::Clip(clip) => Source::Frame { clip: clip.clone(), time_s: 0.0 },
            _ => Source::Rest,
        };
        layer.blend = if is_additive { Blend::Additive { base } } else { Blend::Override };
    }
    if let Blend::Additive { base } = &mut layer.blend {
        source::edit(
            ui,
            state,
            ["Base pose", "The pose that the layer's differences are measured from."],
            false,
            base,
        );
    }
    let help = "How much of the layer is applied: 1 is as keyed, 2 exaggerates it, and under 0 reverses it.";
    form::number(ui, "Weight", help, WEIGHT, &mut layer.weight);
    let help = "The weight is multiplied by a number that the game passes. The Scenario tab gives it values.";
    optional_name(ui, ["Follows", "Parameter", help], &layer.name, &mut layer.parameter);
    form::switch(
        ui,
        "Over the aim",
        "It comes after the aim, and so knocks the hands off their targets.",
        &mut layer.over_aim,
    );
}

fn mask(ui: &mut Ui, state: &mut State, layer: &mut Layer) {
    let ragdoll = &state.project.tuning().ragdoll;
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
    let is_painting = state.tool.action == Action::PaintTool;
    let button = ui.add(Button::new("Paint the mask").selected(is_painting));
    if button.on_hover_text("Takes up the brush. It paints this mask while this tab is open.").clicked() {
        tools::choose(state, if is_painting { Action::SelectTool } else { Action::PaintTool });
    }
}

fn timing(ui: &mut Ui, state: &mut State, layer: &mut Layer) {
    let help = "It plays once each time that the game signals an event, in place of repeating.";
    optional_name(ui, ["On an event", "Event", help], &layer.name, &mut layer.event);
    let Some(event) = layer.event.clone() else { return };
    form::number(
        ui,
        "Fade",
        "How long it takes to come in, and to go out at its end.",
        SECONDS,
        &mut layer.fade_s,
    );
    let twin = state.scenario().and_then(|scenario| scenario.damage_twin);
    let was_compared = twin.is_some_and(|twin| twin.event == event);
    let mut is_compared = was_compared;
    let help =
        "Stands a twin beside the character, who takes each of the scenario's hits as this layer instead.";
    form::switch(ui, "Beside hits", help, &mut is_compared);
    if is_compared != was_compared {
        let offset = [TWIN_APART * state.project.tuning().ragdoll.height, 0.0, 0.0];
        let twin = is_compared.then(|| DamageTwin { event: event.clone(), offset });
        state.edit_scenario("Compare damage", |scenario| scenario.damage_twin = twin);
    }
    if ui.button("Signal it now").on_hover_text("Adds a cue to the scenario, at the playhead.").clicked() {
        let cue = Cue { time: state.time(), action: scenario::Action::Signal { name: event } };
        state.edit_scenario("Add signal", |scenario| scenario.cues.push(cue));
    }
}

/// A switch, and while it is on a name, which starts as `usual`.
fn optional_name(ui: &mut Ui, [switch, label, help]: [&str; 3], usual: &str, name: &mut Option<String>) {
    let mut is_on = name.is_some();
    form::switch(ui, switch, help, &mut is_on);
    if is_on != name.is_some() {
        *name = is_on.then(|| usual.to_owned());
    }
    if let Some(name) = name {
        form::text(ui, label, help, name);
    }
}
