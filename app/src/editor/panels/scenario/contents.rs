//! The list of what is in a scenario, and the menu that adds to it.

use super::item;
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{Action, Shared, theme, tools};
use eframe::egui::{Align, Layout, Popup, ScrollArea, Ui, vec2};
use tonus_lab::model::behaviours::seconds_to_show;
use tonus_lab::model::scenario::Length;
use tonus_lab::model::scenario::{Addition, Item, Scenario};

/// The most that are in view at once.
const ROWS: f32 = 6.5;
/// The menu's columns.
const TITLES: [&str; 2] = ["In the scenario", "At the playhead"];
const FROM_FILES: [(Action, &str); 3] = [
    (Action::AddLevel, "Level…"),
    (Action::AddLooseModel, "Loose model…"),
    (Action::AddCharacter, "Character…"),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let chosen = shared.item();
    widgets::heading(ui, "Contents", |ui| {
        let delete = |ui: &mut Ui| widgets::icon_button(ui, icons::DELETE, "Delete part", false, theme::ROW);
        let delete = ui.add_enabled(chosen.is_some_and(|item| item != Item::Start), delete);
        if let Some(item) = chosen.filter(|_| delete.on_hover_text("Deletes the chosen part.").clicked()) {
            shared.edit_scenario("Delete from scenario", |scenario| scenario.remove(item));
            shared.choose_item(None);
        }
        let add = ui.button("Add…").on_hover_text("Adds a thing to the scenario, or a cue at the playhead.");
        Popup::menu(&add).show(|ui| ui.horizontal_top(|ui| menu(ui, shared)));
    });
    let Some(scenario) = shared.scenario() else { return };
    list(ui, shared, &scenario);
    let Some((item, (name, _))) = shared.item().and_then(|item| Some((item, scenario.describe(item)?)))
    else {
        return;
    };
    let mut edited = scenario.clone();
    let then = ui.push_id(format!("{item:?}"), |ui| item::show(ui, shared, &mut edited, item)).inner;
    if let Item::Cue(index) = item
        && edited != scenario
    {
        show_whole_reaction(shared, &mut edited, &scenario, index);
    }
    if edited != scenario {
        shared.edit_scenario(&format!("Edit {name}"), |it| *it = edited);
        shared.choose_item(then.or(Some(item)));
    }
}

/// Makes a scenario last as long as the reaction that one of its cues has just been given.
fn show_whole_reaction(shared: &Shared, edited: &mut Scenario, before: &Scenario, cue: usize) -> Option<()> {
    let reaction = |scenario: &Scenario| scenario.cues.get(cue)?.action.clone().reaction_mut().cloned();
    let (name, tuning) =
        (reaction(edited).filter(|name| Some(name) != reaction(before).as_ref())?, shared.project.tuning());
    let end = edited.cues[cue].time + seconds_to_show(tuning, tuning.reactions.get(&name)?);
    (end > shared.duration()).then(|| edited.length = Length::Seconds(end.ceil()))
}

fn menu(ui: &mut Ui, shared: &mut Shared) {
    for (title, additions) in TITLES.into_iter().zip(Addition::all()) {
        ui.allocate_ui_with_layout(vec2(124.0, 0.0), Layout::top_down_justified(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            widgets::note(ui, title);
            for addition in additions {
                if ui.button(addition.label).on_hover_text(addition.help).clicked() {
                    add(shared, addition);
                }
            }
            for (action, label) in FROM_FILES.into_iter().filter(|_| title == TITLES[0]) {
                action.ask_if_clicked(&ui.button(label).on_hover_text(action.help()), shared);
            }
        });
    }
}

fn add(shared: &mut Shared, addition: &Addition) {
    let (time, seconds) =
        ((shared.playback.time.min(shared.duration()) * 100.0).round() / 100.0, shared.duration());
    let hips = shared
        .drawable()
        .and_then(|drawable| Some(drawable.moment(time.into()).frame.detail().bodies.first()?.position));
    let Some(mut scenario) = shared.scenario() else { return };
    let Some(item) = scenario.add(addition, shared.document(), hips.unwrap_or_default(), time) else {
        return shared.refuse(
            "Nothing was added",
            "The project has no clip, reaction or profile for it to name. Add one first.",
        );
    };
    if let Some(cue) = scenario.cues.last().cloned().filter(|_| matches!(item, Item::Cue(_)))
        && !matches!(cue.action, tonus_lab::model::scenario::Action::Play { .. })
    {
        scenario.make_room_for(&cue, seconds);
    }
    shared.edit_scenario(&format!("Add {}", addition.label.to_lowercase()), |it| *it = scenario);
    choose(shared, item);
}

/// Chooses an item, and the tool that places it.
fn choose(shared: &mut Shared, item: Item) {
    shared.choose_item(Some(item));
    shared.choose_tool(tools::place::TOOL);
}

fn list(ui: &mut Ui, shared: &mut Shared, scenario: &Scenario) {
    let (mut items, chosen, id) = (scenario.items(), shared.item(), ui.make_persistent_id("revealed"));
    let filter = widgets::Filter::over(ui, "contents", items.len());
    items.retain(|&item| {
        filter.is_empty() || scenario.describe(item).is_some_and(|(name, _)| filter.admits(&[&name]))
    });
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
                        choose(shared, item);
                        ui.data_mut(|data| data.insert_temp(id, Some(item)));
                    }
                }
            });
        });
    });
}
