//! What each action does, and when it applies.

use super::State;
use super::action::Action::{self, *};
use super::files::{Files, Product};
use super::tools::{self, TOOLS};
use super::viewport::{Display, Framing};
use crate::staging::Layout;
use eframe::egui::Context;
use tonus_lab::History;
use tonus_lab::model::anatomy::mirror_bodies;

/// One press of a bracket key scales the brush by this much.
const BRUSH_STEP: f32 = 1.25;

/// The setting that an action turns on and off.
fn switch(display: &mut Display, action: Action) -> Option<&mut bool> {
    Some(match action {
        ShowGhost => &mut display.ghost,
        ShowMaterials => &mut display.materials,
        ShowHeat => &mut display.heat,
        ShowBodies => &mut display.marks.bodies,
        ShowJoints => &mut display.marks.joints,
        ShowContacts => &mut display.marks.contacts,
        Follow => &mut display.follow,
        _ => return None,
    })
}

impl State {
    /// Whether an action's setting is on, if it has one.
    pub(super) fn is_on(&self, action: Action) -> Option<bool> {
        match action {
            Overlay => Some(self.display.layout == Layout::Overlay),
            SideBySide => Some(self.display.layout == Layout::Split),
            ShowHeat => Some(self.shows_heat()),
            ExportOnChange => Some(self.exports_on_change.is_some()),
            ShowProblems => Some(self.problems.is_open),
            ShowTable => Some(self.handwork.shows_table),
            MoveMode | TurnMode | SizeMode => Some(self.handwork.mode.action() == action),
            _ if TOOLS.iter().any(|tool| tool.action == action) => Some(self.tool.action == action),
            _ => switch(&mut { self.display }, action)
                .copied()
                .or(self.habits.is_on(action))
                .or(self.review.is_on(action)),
        }
    }

    /// The view's settings that are remembered between runs, and whether each is on.
    pub(super) fn view_switches(&self) -> Vec<(Action, bool)> {
        let is_on = |action| match action {
            Overlay | SideBySide => self.is_on(action),
            _ => switch(&mut { self.display }, action).copied(),
        };
        Action::ALL.iter().filter_map(|&action| Some((action, is_on(action)?))).collect()
    }

    /// The edit that undoing or redoing would act on.
    pub(super) fn subject_of(&self, action: Action) -> Option<String> {
        match action {
            Undo => self.project.history().undo_label().map(str::to_lowercase),
            Redo => self.project.history().redo_label().map(str::to_lowercase),
            _ => None,
        }
    }

    pub(super) fn allows(&self, action: Action) -> bool {
        match action {
            Undo | Redo => self.subject_of(action).is_some(),
            PasteValues => !self.handwork.copied.is_empty(),
            RecordGif | RecordFrames => {
                ![ContactSheet, Variations].map(|it| self.is_on(it)).contains(&Some(true))
            }
            Revert => self.project.file().is_some(),
            BakeStage | Sweep | FrameStage => self.stage().is_some(),
            SelectNone if self.landscaping.drawing.is_some() => true,
            SelectNone | SelectChain | SelectMirror => !self.selection.is_empty(),
            _ => true,
        }
    }

    fn travel(&mut self, action: Action, step: fn(&mut History)) {
        self.notice = format!("{}: {}", action.label(), self.subject_of(action).unwrap_or_default());
        self.move_in_history(step);
    }

    pub(super) fn move_in_history(&mut self, step: impl FnOnce(&mut History)) {
        (self.painting.stroke, self.handwork.grip, self.handwork.poking.press) = (None, None, None);
        self.landscaping.sculpting.stroke = None;
        if let Err(error) = self.project.travel(step) {
            self.refuse("The edit cannot be restored", error);
        }
    }
}

/// Performs all that has been asked for.
pub fn perform(context: &Context, state: &mut State, files: &mut Files) {
    for action in std::mem::take(&mut state.asked) {
        if state.allows(action) {
            perform_one(context, state, files, action);
        }
    }
}

fn perform_one(context: &Context, state: &mut State, files: &mut Files, action: Action) {
    let (fps, duration, binding) = (state.fps(), state.duration(), state.project.binding().clone());
    let (selected, every_body) = (state.selection.bodies(&binding), 0..binding.bodies.len());
    match action {
        Open | OpenPath => files.choose_to_open(context, state, action == OpenPath),
        Revert => files.open(context, state.project.file().into_iter().map(Into::into).collect()),
        AddClips | AddClipFolder => files.choose_clips(context, state, action == AddClipFolder),
        CopyTuning => files.choose_tuning(context, state),
        Save | SaveAs => files.save(context, state, action == SaveAs),
        ExportOnChange => files.toggle_live_export(context, state),
        Export => files.choose_export(context, state),
        Bake | ExportRagdoll if files.baking.progress().is_some() => {
            state.notice = "Wait for the file that is being written, or cancel it".into();
        }
        Bake => files.baking.is_asking = true,
        ExportRagdoll => files.choose_product(context, state, Product::Ragdoll),
        BakeStage => files.choose_stage_folder(context, state),
        UseHeightmap => files.choose_heightmap(context, state),
        Sweep => state.sweep_stage(context),
        RecordGif | RecordFrames => files.choose_recording(context, state, action == RecordGif),
        Recover if files.offer_recovery() => {}
        Recover => state.notice = "There is no unsaved work to recover".into(),
        ShowHistory | Palette | ShowStart | TonusKeys | BlenderKeys | MayaKeys | Trackpad | DarkTheme
        | LightTheme | SystemTheme | LargerInterface | SmallerInterface | UsualInterface | ResetPanels
        | FineShadows | FastShadows | NoShadows => {
            state.notice = state.habits.perform(context, action).unwrap_or_default()
        }
        ShowProblems => super::problems::toggle(context, state),
        Quit => files.quit(context, state),
        Undo => state.travel(action, History::undo),
        Redo => state.travel(action, History::redo),
        SelectAll => state.selection.add_bodies(&binding, every_body),
        SelectNone if state.landscaping.drawing.is_some() => state.landscaping.drawing = None,
        SelectNone => state.selection.clear(),
        SelectChain => {
            let below = every_body.filter(|&body| binding.chain(body).any(|above| selected.contains(&above)));
            state.selection.add_bodies(&binding, below);
        }
        SelectMirror => {
            let opposites = mirror_bodies(&state.project.tuning().ragdoll);
            state.selection.add_bodies(&binding, selected.iter().map(|&body| opposites[body]));
        }
        SelectTool | PaintTool | ShapeTool | LimitTool | PokeTool | StageTool | AimTool | DirectTool => {
            tools::choose(state, action)
        }
        LandscapeTool => tools::choose(state, action),
        MoveMode | TurnMode | SizeMode => tools::choose_mode(state, action),
        CopyValues => super::panels::clipboard::copy(context, state),
        PasteValues => super::panels::clipboard::paste(state),
        ShowTable => state.handwork.shows_table ^= true,
        SmallerBrush => tools::scale_brush(state, 1.0 / BRUSH_STEP),
        LargerBrush => tools::scale_brush(state, BRUSH_STEP),
        Overlay => state.display.layout = Layout::Overlay,
        SideBySide => state.display.layout = Layout::Split,
        ShowGhost | ShowMaterials | ShowHeat | ShowBodies | ShowJoints | ShowContacts | Follow => {
            switch(&mut state.display, action).into_iter().for_each(|is_on| *is_on = !*is_on);
        }
        SetKey => state.set_key(None),
        RemoveKey => state.remove_key(),
        PinTake | ShowTrails | ShowOnionSkins | ContactSheet | Variations => {
            super::viewport::toggle(state, action)
        }
        Frame => state.framing = Some(Framing::Selection),
        FrameStage => state.framing = Some(Framing::Stage),
        Play => state.playback.playing = !state.playback.playing,
        StepBack => state.playback.step(-1.0, fps, duration),
        StepForward => state.playback.step(1.0, fps, duration),
        ToStart => state.playback.time = 0.0,
        ToEnd => state.playback.step(f32::INFINITY, fps, duration),
    }
}
