//! The menu bar.

use super::action::Action::{self, *};
use super::action::WORKSPACES;
use super::files::{Files, file_name};
use super::{Shared, Tab, theme, tools, widgets};
use eframe::egui::{Align, Color32, Label, Layout, MenuBar, RichText, Ui};
use eframe::egui::{Button, ScrollArea};

/// Each menu's title and its groups of items.
const MENUS: &[(&str, &[&[Action]])] = &[
    (
        "File",
        &[
            &[Open, OpenPath],
            &[Revert, Recover],
            &[AddClips, AddClipFolder, AddEquipment, CopyTuning, LocateFile],
            &[Save, SaveAs, Export, ExportOnChange],
            &[Bake, BakeStage, ExportRagdoll],
            &[RecordGif, RecordFrames],
            &[Quit],
        ],
    ),
    (
        "Edit",
        &[
            &[Undo, Redo, ShowHistory],
            &[Palette],
            &[CopyValues, PasteValues, ShowTable],
            &[SelectAll, SelectNone, SelectChain, SelectMirror],
        ],
    ),
    ("Tools", &[&[Sweep], &[MoveMode, TurnMode, SizeMode, SweepLimit], &[SmallerBrush, LargerBrush]]),
    (
        "View",
        &[
            &[FrontView, SideView, TopView, Perspective],
            &[Overlay, SideBySide],
            &[ShowGhost, ShowMaterials, ShowHeat],
            &[ShowBodies, ShowJoints, ShowContacts, XRay, Isolate],
            &[PinTake, ShowTrails, ShowOnionSkins, ContactSheet, HitSheet, Variations],
            &[Follow, Frame, FrameStage],
            &[ShowProblems],
        ],
    ),
    (
        "Playback",
        &[
            &[Play, Drive],
            &[StepBack, StepForward, ToStart, ToEnd],
            &[LoopRange, LoopFrom, LoopUntil],
            &[ZoomIn, ZoomOut],
            &[PreviousClip, NextClip, ReviewClip],
            &[SetKey, RemoveKey, DeleteChosen],
        ],
    ),
    (
        "Preferences",
        &[
            &[TonusKeys, BlenderKeys, MayaKeys],
            &[Trackpad],
            &[DarkTheme, LightTheme, SystemTheme],
            &[FineShadows, FastShadows, NoShadows],
            &[LargerInterface, SmallerInterface, UsualInterface],
            &[ResetPanels],
        ],
    ),
    ("Help", &[&[Tutorial, Manual, KeysPage], &[FighterGuide, LocomotionGuide, TailGuide], &[ShowStart]]),
];

/// Those of the File menu, after the files that are added to the project.
const SUBMENUS: [(&str, &[Action]); 2] = [
    ("Add to the scenario", &[AddLevel, AddLooseModel, AddCharacter, AddCarrier, UseHeightmap]),
    ("Roles", &[LoadRoles, SaveRoles]),
];

pub fn show(ui: &mut Ui, shared: &mut Shared, files: &mut Files) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 8.0;
        for (title, groups) in MENUS {
            ui.menu_button(*title, |ui| {
                ui.set_min_width(230.0);
                ui.spacing_mut().item_spacing.y = 1.0;
                let groups = with_tools(groups);
                let has_ticks = groups.concat().into_iter().any(|action| shared.is_on(action).is_some());
                for (index, group) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|action| action.menu_item(ui, shared, has_ticks));
                    if group.contains(&Open) {
                        ui.add_enabled_ui(!shared.preferences.recent.is_empty(), |ui| {
                            submenu(ui, "Open recent", |ui| recent(ui, shared, files))
                        });
                        submenu(ui, "Open sample", |ui| samples(ui, files));
                    }
                    for (label, actions) in SUBMENUS.into_iter().filter(|_| group.contains(&AddClips)) {
                        submenu(ui, label, |ui| {
                            actions.iter().for_each(|action| action.menu_item(ui, shared, false))
                        });
                    }
                    if group.contains(&ShowStart) {
                        widgets::note(ui, concat!("Tonus ", env!("CARGO_PKG_VERSION")));
                    }
                }
            });
        }
        ui.add_space(8.0);
        ui.separator();
        ui.add_space(8.0);
        ui.scope(|ui| workspaces(ui, shared));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 10.0;
            Export.ask_if_clicked(&Export.explain(ui.add(widgets::primary_button("Export"))), shared);
            let problems = ui.selectable_label(shared.display.problems, ShowProblems.label());
            ShowProblems.ask_if_clicked(&ShowProblems.explain(problems), shared);
            if shared.project.has_unsaved_work() {
                widgets::note(ui, "not saved");
            }
            ui.add(Label::new(RichText::new(shared.project.name()).font(theme::bold())).truncate());
        });
    });
}

/// The stage's tools join its sweep, and the others are a group above that.
fn with_tools(groups: &[&[Action]]) -> Vec<Vec<Action>> {
    let tools = |of_stage: bool| {
        tools::list().into_iter().filter(move |tool| (tool.tab == Some(Tab::STAGE)) == of_stage).map(Tool)
    };
    let expand = |group: &&[Action]| match group {
        [Sweep] => vec![tools(false).collect(), tools(true).chain([Sweep]).collect()],
        _ => vec![group.to_vec()],
    };
    groups.iter().flat_map(expand).collect()
}

/// In line with the items that have room for a tick.
fn submenu(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    let room = RichText::new("✓").color(Color32::TRANSPARENT);
    widgets::name(&ui.menu_button((room, label), contents).response, label);
}

fn recent(ui: &mut Ui, shared: &mut Shared, files: &mut Files) {
    let recent = &mut shared.preferences.recent;
    for file in recent.iter() {
        if ui.button(file_name(file)).on_hover_text(file.display().to_string()).clicked() {
            files.open(ui.ctx(), vec![file.clone()]);
        }
    }
    ui.separator();
    if ui.button("Clear the list").clicked() {
        recent.clear();
    }
}

fn samples(ui: &mut Ui, files: &mut Files) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().show(ui, |ui| {
        for sample in crate::samples::ALL {
            if ui.button(sample.title).on_hover_text(sample.about).clicked() {
                files.open_sample(ui.ctx(), *sample);
            }
        }
    });
}

/// In the order of the work.
fn workspaces(ui: &mut Ui, shared: &mut Shared) {
    ui.spacing_mut().button_padding.x = 10.0;
    for (workspace, action, name) in WORKSPACES {
        let is_open = shared.tab.workspace == workspace && !shared.display.start_screen;
        let button =
            action.explain(ui.add(Button::selectable(is_open, RichText::new(name).font(theme::bold()))));
        widgets::name(&button, action.label());
        action.ask_if_clicked(&button, shared);
    }
}
