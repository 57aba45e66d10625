//! The list of what is in a scenario, and the menu that adds to it.

use super::item;
use crate::editor::action::Action;
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{State, theme};
use eframe::egui::{Popup, ScrollArea, Ui, vec2};
use tonus_lab::model::scenario::Addition::{self, *};
use tonus_lab::model::scenario::{Item, Mover, Scenario};

/// The most that are in view at once.
const ROWS: f32 = 6.5;
/// What a menu entry adds, its label and its tooltip.
type Entry = (Addition, &'static str, &'static str);
/// The menu's columns.
const ADDITIONS: [(&str, &[Entry]); 2] = [
    (
        "On the stage",
        &[
            (Wall, "Wall", "A fixed box."),
            (Stairs, "Stairs", "A flight of even steps."),
            (Slope, "Slope", "A fixed, tilted slab."),
            (Crate, "Crate", "A loose box that pushes and is pushed."),
            (Pane, "Window pane", "Glass that a running or thrown character bursts through."),
            (WoodenCrate, "Wooden crate", "A loose box that splinters when it is hit or dropped."),
            (ConcreteWall, "Concrete wall", "A wall that something heavy and fast knocks holes in."),
            (Held, "Held prop", "Something that a hand carries."),
            (Platform, "Platform", "A moving slab that the character stands on."),
            (Wind, "Wind", "Air that pushes bodies by their drag."),
            (Key(Mover::Root), "Path key", "A speed and a heading for the character's root."),
            (Parameter, "Game parameter", "A number that changes over time, for curves to follow."),
        ],
    ),
    (
        "At the playhead",
        &[
            (Clip, "Next clip", "Cross-fades to another clip."),
            (Hit, "Hit", "Fires a reaction."),
            (Ball, "Thrown ball", "Throws a ball at the character."),
            (Profile, "Profile switch", "Fades to another profile."),
            (Signal, "Game event", "Signals an event to the rules."),
            (Limp, "Go limp", "Hands over to a free ragdoll."),
            (GetUp, "Get up", "Comes back from a ragdoll, by one of two clips."),
            (Teleport, "Teleport", "Jumps the character's root."),
        ],
    ),
];

pub fn show(ui: &mut Ui, state: &mut State) {
    let chosen = state.item();
    widgets::heading(ui, "Contents", |ui| {
        let delete = |ui: &mut Ui| widgets::icon_button(ui, icons::DELETE, "Delete part", false, theme::ROW);
        let delete = ui.add_enabled(chosen.is_some_and(|item| item != Item::Start), delete);
        if let Some(item) = chosen.filter(|_| delete.on_hover_text("Deletes the chosen part.").clicked()) {
            state.edit_scenario("Delete from scenario", |scenario| scenario.remove(item));
            state.choose_item(None);
        }
        let add = ui.button("Add…").on_hover_text("Adds a thing to the stage, or a cue at the playhead.");
        Popup::menu(&add).show(|ui| ui.horizontal_top(|ui| menu(ui, state)));
    });
    let Some(scenario) = state.scenario() else { return };
    list(ui, state, &scenario);
    let Some((item, (name, _))) = state.item().and_then(|item| Some((item, scenario.describe(item)?))) else {
        return;
    };
    let mut edited = scenario.clone();
    let then = ui.push_id(format!("{item:?}"), |ui| item::show(ui, state, &mut edited, item)).inner;
    if edited != scenario {
        state.edit_scenario(&format!("Edit {name}"), |it| *it = edited);
        state.choose_item(then.or(Some(item)));
    }
}

fn menu(ui: &mut Ui, state: &mut State) {
    for (title, additions) in ADDITIONS {
        ui.vertical(|ui| {
            ui.set_width(124.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            widgets::note(ui, title);
            for &(addition, label, help) in additions {
                if ui.button(label).on_hover_text(help).clicked() {
                    add(state, addition, label);
                }
            }
        });
    }
}

fn add(state: &mut State, addition: Addition, label: &str) {
    let (time, seconds) =
        ((state.playback.time.min(state.duration()) * 100.0).round() / 100.0, state.duration());
    let hips = state
        .staged()
        .and_then(|staged| Some(staged.moment(time.into()).frame.detail().bodies.first()?.position));
    let Some(mut scenario) = state.scenario() else { return };
    let Some(item) = scenario.add(addition, state.document(), hips.unwrap_or_default(), time) else {
        return state.refuse(
            "Nothing was added",
            "The project has no clip, reaction or profile for it to name. Add one first.",
        );
    };
    if let Some(cue) =
        scenario.cues.last().cloned().filter(|_| matches!(item, Item::Cue(_)) && addition != Clip)
    {
        scenario.make_room_for(&cue, seconds);
    }
    state.edit_scenario(&format!("Add {}", label.to_lowercase()), |it| *it = scenario);
    choose(state, item);
}

/// Chooses an item, and the tool that places it.
fn choose(state: &mut State, item: Item) {
    state.choose_item(Some(item));
    state.asked.push(Action::StageTool);
}

fn list(ui: &mut Ui, state: &mut State, scenario: &Scenario) {
    let (items, chosen, id) = (scenario.items(), state.item(), ui.make_persistent_id("revealed"));
    let revealed: Option<Item> = ui.data(|data| data.get_temp(id)).flatten();
    ui.data_mut(|data| data.insert_temp(id, chosen));
    let height = (items.len() as f32).min(ROWS) * ListRow::HEIGHT + 4.0;
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
        widgets::well(ui, |ui| {
            let reveal = items.iter().position(|&item| Some(item) == chosen && chosen != revealed);
            widgets::revealing(ScrollArea::vertical().id_salt("contents"), ui, reveal).show(ui, |ui| {
                for (item, (name, time)) in
                    items.iter().filter_map(|&item| Some((item, scenario.describe(item)?)))
                {
                    let icon = if time.is_some() { icons::CLIP } else { icons::BODY };
                    let detail = time.map(|time| widgets::quantity(time, "s")).unwrap_or_default();
                    if ListRow::new(icon, &name, &detail, chosen == Some(item)).show(ui).clicked() {
                        choose(state, item);
                        ui.data_mut(|data| data.insert_temp(id, Some(item)));
                    }
                }
            });
        });
    });
}
