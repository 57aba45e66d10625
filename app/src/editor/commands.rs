//! What each action does.

pub mod clipboard;
pub mod preferences;

use super::action::Action::{self, *};
use super::action::WORKSPACES;
use super::files::{Bring, Output, Product, Purpose, Wanted};
use super::shared::{Framing, GizmoMode, Message, View};
use super::tools::limit;
use super::{Parts, Shared, Tab};
use eframe::egui::Context;
use tonus_lab::History;
use tonus_lab::model::anatomy::mirror_bodies;

/// One press of a bracket key scales the brush by this much.
const BRUSH_STEP: f32 = 1.25;
/// One press of a key scales the timeline by this much.
const ZOOM_STEP: f32 = 1.6;
/// Seconds of a new loop.
const NEW_LOOP: f32 = 1.0;

/// Performs all that has been asked for.
pub fn perform(context: &Context, shared: &mut Shared, parts: &mut Parts) {
    for action in std::mem::take(&mut shared.asked) {
        if shared.allows(action) {
            perform_one(context, shared, parts, action);
        }
    }
}

fn perform_one(context: &Context, shared: &mut Shared, parts: &mut Parts, action: Action) {
    let (fps, duration, binding) = (shared.fps(), shared.duration(), shared.project.binding().clone());
    let (selected, every_body) = (shared.selection.bodies(&binding), 0..binding.bodies.len());
    let Parts { files, tools, problems, palette, outliner, manual, .. } = parts;
    if matches!(action, Palette | ShowHistory | ShowStart) {
        shared.notice.clear();
    }
    match action {
        Open | OpenPath => files.choose(context, shared, Purpose::Open { is_typed: action == OpenPath }),
        Revert => files.open(context, shared.project.file().into_iter().map(Into::into).collect()),
        AddClips => files.choose(context, shared, Purpose::AddClips(Wanted::Files)),
        AddClipFolder => files.choose(context, shared, Purpose::AddClips(Wanted::Folder)),
        AddLevel => files.choose(context, shared, Purpose::Bring(Bring::Level)),
        AddLooseModel => files.choose(context, shared, Purpose::Bring(Bring::LooseModel)),
        AddCharacter => files.choose(context, shared, Purpose::Bring(Bring::Character)),
        AddCarrier => files.choose(context, shared, Purpose::Bring(Bring::Carrier)),
        AddEquipment => files.choose(context, shared, Purpose::Bring(Bring::Equipment)),
        LocateFile => {
            if let Some(lost) = shared.missing_file().cloned() {
                files.choose(context, shared, Purpose::Replace(lost));
            }
        }
        CopyTuning => files.choose(context, shared, Purpose::CopyTuning),
        LoadRoles => files.choose(context, shared, Purpose::Roles),
        SaveRoles => files.choose_output(context, shared, Output::Roles),
        UseHeightmap => files.choose(context, shared, Purpose::Heightmap),
        Save => files.save(context, shared, None),
        SaveAs => files.choose_output(context, shared, Output::Project(None)),
        ExportOnChange => files.toggle_live_export(context, shared),
        Export => files.choose_output(context, shared, Output::Tuning { is_live: false }),
        Bake | ExportRagdoll if files.baking.is_running() => {
            shared.notice = "Wait for the file that is being written, or cancel it".into();
        }
        Bake => files.baking.is_asking = true,
        ExportRagdoll => files.choose_output(context, shared, Output::Product(Product::Ragdoll)),
        BakeStage => files.choose_output(context, shared, Output::Stage),
        RecordGif => files.choose_output(context, shared, Output::Gif),
        RecordFrames => files.choose_output(context, shared, Output::Frames),
        Recover if files.offer_recovery() => {}
        Recover => shared.notice = "There is no unsaved work to recover".into(),
        Quit => files.quit(context, shared),
        Sweep => shared.messages.push(Message::SweepStage),
        Palette => *palette = Some(Default::default()),
        TonusKeys | BlenderKeys | MayaKeys | DarkTheme | LightTheme | SystemTheme | FineShadows
        | FastShadows | NoShadows | Trackpad | ResetPanels | LargerInterface | SmallerInterface
        | UsualInterface => {
            shared.notice = preferences::change(context, &mut shared.preferences, action);
        }
        ShowProblems => problems.toggle(context, shared),
        Undo | Redo => {
            shared.notice = format!("{}: {}", action.label(), shared.subject_of(action).unwrap_or_default());
            shared.move_in_history(if action == Undo { History::undo } else { History::redo });
        }
        SelectAll => shared.selection.add_bodies(&binding, every_body),
        SelectNone if shared.gesture.is_active() => shared.cancel_gesture(),
        SelectNone => shared.selection.clear(),
        SelectChain => {
            let below = every_body.filter(|&body| binding.chain(body).any(|above| selected.contains(&above)));
            shared.selection.add_bodies(&binding, below);
        }
        SelectMirror => {
            let opposites = mirror_bodies(&shared.project.tuning().ragdoll);
            shared.selection.add_bodies(&binding, selected.iter().map(|&body| opposites[body]));
        }
        Tool(tool) => shared.choose_tool(tool),
        MoveMode => tools.choose_gizmo_mode(shared, GizmoMode::Move),
        TurnMode => tools.choose_gizmo_mode(shared, GizmoMode::Turn),
        SizeMode => tools.choose_gizmo_mode(shared, GizmoMode::Size),
        SmallerBrush => tools.scale_brush(shared, 1.0 / BRUSH_STEP),
        LargerBrush => tools.scale_brush(shared, BRUSH_STEP),
        CopyValues => clipboard::copy(context, shared),
        PasteValues => clipboard::paste(shared),
        Overlay | SideBySide => shared.display.overlay = action == Overlay,
        ShowGhost | ShowMaterials | ShowHeat | ShowBodies | ShowJoints | ShowContacts | XRay | Follow
        | ShowTrails | ShowOnionSkins | ShowTable | ShowHistory | ShowStart => {
            shared.display.switch(action).into_iter().for_each(|is_on| *is_on = !*is_on);
        }
        Isolate if !shared.display.isolates && selected.is_empty() => {
            shared.notice = "Select the bodies to isolate first".into()
        }
        Isolate => shared.display.isolates ^= true,
        SweepLimit => {
            shared.choose_tool(limit::TOOL);
            shared.display.sweeps ^= true;
            shared.playback.playing &= !shared.display.sweeps;
        }
        ToRagdoll | ToClips | ToFeel | ToHits | ToTest | ToDeliver => {
            WORKSPACES.iter().filter(|it| it.1 == action).for_each(|it| shared.open_workspace(it.0));
        }
        Tutorial => manual.open(context, "animators/tutorial"),
        Manual => manual.open(context, "README"),
        FighterGuide => manual.open(context, "guides/a-fighter"),
        LocomotionGuide => manual.open(context, "guides/weighty-locomotion"),
        TailGuide => manual.open(context, "guides/a-baked-tail"),
        KeysPage => manual.open(context, "reference/preferences"),
        FrontView => shared.framing = Some(Framing::From(View::Front)),
        SideView => shared.framing = Some(Framing::From(View::Left)),
        TopView => shared.framing = Some(Framing::From(View::Top)),
        Perspective => shared.framing = Some(Framing::From(View::Perspective)),
        PreviousClip => outliner.clips.step(shared, -1),
        NextClip => outliner.clips.step(shared, 1),
        ReviewClip => outliner.clips.review(shared),
        Drive if shared.is_driving() => shared.stop_driving(),
        Drive => shared.start_driving(),
        LoopRange | LoopFrom | LoopUntil => {
            let (range, time) = (shared.playback.range(duration), shared.cue_time());
            let [from, until] = range.unwrap_or([0.0, duration]);
            shared.playback.set_range(match action {
                LoopFrom => Some([time, if time < until { until } else { duration }]),
                LoopUntil => Some([if from < time { from } else { 0.0 }, time]),
                _ => range.is_none().then_some([time - NEW_LOOP / 2.0, time + NEW_LOOP / 2.0]),
            });
        }
        ZoomIn => shared.playback.zoom(ZOOM_STEP, shared.time(), duration),
        ZoomOut => shared.playback.zoom(ZOOM_STEP.recip(), shared.time(), duration),
        DeleteChosen => shared.delete_chosen(),
        SetKey => shared.set_key(None),
        RemoveKey => shared.remove_key(),
        PinTake => {
            shared.pinned = shared.simulator.analysis().filter(|_| shared.pinned.is_none()).cloned();
            shared.framing = Some(Framing::Clip);
        }
        ContactSheet | HitSheet | Variations => {
            shared.display.sheet = Some(action).filter(|_| shared.display.sheet != Some(action));
            shared.playback.playing |= shared.display.sheet == Some(HitSheet);
            shared.tab = match action {
                HitSheet => Tab::HITS,
                Variations => Tab::TUNE,
                _ => shared.tab,
            };
        }
        Frame => shared.framing = Some(Framing::Selection),
        FrameStage => shared.framing = Some(Framing::Stage),
        Play => shared.playback.playing = !shared.playback.playing,
        StepBack => shared.playback.step(-1.0, fps, duration),
        StepForward => shared.playback.step(1.0, fps, duration),
        ToStart => {
            shared.playback.time = 0.0;
            shared.playback.pan(-duration, duration);
        }
        ToEnd => shared.playback.step(f32::INFINITY, fps, duration),
    }
}
