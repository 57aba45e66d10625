//! Whether each action is on and allowed, and the controls that ask for one.

use super::{GizmoMode, Shared};
use crate::editor::action::Action::{self, *};
use crate::editor::action::WORKSPACES;
use crate::editor::theme;
use crate::editor::widgets::{self, Icon};
use eframe::egui::{Button, Color32, Response, RichText, Ui};
use std::path::PathBuf;
use tonus_lab::Document;

impl Shared {
    /// Whether an action's setting is on, if it has one.
    pub(crate) fn is_on(&self, action: Action) -> Option<bool> {
        let preferences = &self.preferences;
        Some(match action {
            Tool(tool) => self.tool == tool,
            Overlay | SideBySide => self.display.overlay == (action == Overlay),
            ShowHeat => self.shows_heat(),
            PinTake => self.pinned.is_some(),
            ExportOnChange => self.exports_on_change.is_some(),
            MoveMode | TurnMode | SizeMode => GizmoMode::ALL[self.gizmo_mode as usize].1 == action,
            TonusKeys | BlenderKeys | MayaKeys | DarkTheme | LightTheme | SystemTheme | FineShadows
            | FastShadows | NoShadows => preferences.has_chosen(action),
            Trackpad => preferences.trackpad,
            Drive => self.is_driving(),
            LoopRange => self.playback.range(self.duration()).is_some(),
            ToRagdoll | ToClips | ToFeel | ToHits | ToTest | ToDeliver => {
                WORKSPACES[self.tab.workspace as usize].1 == action
            }
            ContactSheet | HitSheet | Variations => self.display.sheet == Some(action),
            _ => *{ self.display }.switch(action)?,
        })
    }

    /// The edit that undoing or redoing would act on.
    pub(crate) fn subject_of(&self, action: Action) -> Option<String> {
        match action {
            Undo => self.project.history().undo_label().map(str::to_lowercase),
            Redo => self.project.history().redo_label().map(str::to_lowercase),
            _ => None,
        }
    }

    /// The first level, model or other character whose file was not there when the project last read it.
    pub(crate) fn missing_file(&self) -> Option<&PathBuf> {
        let Document { project, library } = self.document();
        let unread = project.model_files().filter(|file| library.models.known(file).is_none());
        unread.chain(library.unread.keys()).find(|file| !file.exists())
    }

    /// A warning and a way out, while a file is missing.
    pub(crate) fn offer_to_locate(&mut self, ui: &mut Ui) {
        if let Some(file) = self.missing_file() {
            widgets::caution(ui, format!("{} is missing.", file.display()));
            LocateFile.ask_if_clicked(&LocateFile.explain(ui.button("Locate…")), self);
        }
    }

    pub(crate) fn allows(&self, action: Action) -> bool {
        match action {
            Undo | Redo => self.subject_of(action).is_some(),
            PasteValues => !self.clipboard.is_empty(),
            RecordGif | RecordFrames => self.display.sheet.is_none() && !self.is_driving(),

            LocateFile => self.missing_file().is_some(),
            Revert => self.project.file().is_some(),
            BakeStage => self.stage().is_some(),
            Sweep | FrameStage => self.has_ground_to_sweep(),
            SelectNone if self.gesture.is_active() => true,
            SelectNone | SelectChain | SelectMirror => !self.selection.is_empty(),
            _ => true,
        }
    }
}

impl Action {
    /// An item of a menu. In one that `has_ticks`, it leaves room for one, and has it if it is a setting that is on.
    pub fn menu_item(self, ui: &mut Ui, shared: &mut Shared, has_ticks: bool) {
        let label =
            shared.subject_of(self).map_or(self.label().into(), |edit| format!("{} {edit}", self.label()));
        let color = if shared.is_on(self) == Some(true) { theme::ACCENT } else { Color32::TRANSPARENT };
        let button = if has_ticks {
            Button::new((RichText::new("✓").color(color), &label))
        } else {
            Button::new(&label)
        };
        let button = button.shortcut_text(self.shortcut_text(ui.ctx()));
        let response = ui.add_enabled(shared.allows(self), button).on_hover_text(self.help());
        widgets::name(&response, &label);
        self.ask_if_clicked(&response, shared);
    }

    /// A square button `side` points wide, lit if it is a setting that is on.
    pub fn icon_button(self, ui: &mut Ui, shared: &mut Shared, icon: Icon, side: f32) {
        let response = widgets::icon_button(ui, icon, self.label(), shared.is_on(self) == Some(true), side);
        self.ask_if_clicked(&self.explain(response), shared);
    }

    pub fn ask_if_clicked(self, response: &Response, shared: &mut Shared) {
        if response.clicked() {
            shared.asked.push(self);
        }
    }
}
