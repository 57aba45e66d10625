//! Brushing a stage's ground and plants in the viewport.

use super::Tool;
use super::gizmo::ray_through;
use super::paint::{CURSOR, CURSOR_EDGE};
use crate::editor::State;
use crate::editor::action::Action;
use crate::editor::theme;
use crate::editor::viewport::Pane;
use crate::editor::widgets::icons::{self, Icon, Part};
use crate::editor::widgets::{self, form, form::Scale};
use crate::staging::{Layer, Staged};
use eframe::egui::{CursorIcon, Event, PointerButton, Pos2, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::TAU;
use std::ops::RangeInclusive;
use std::sync::Arc;
use tonus_lab::land::{Brush, Stroke};

/// Metres.
const RADII: RangeInclusive<f32> = 1.0..=64.0;
/// Of the radius: the least between two points of a stroke, which keeps the project small.
const POINT_GAP: f32 = 0.3;
const RING_PIECES: usize = 64;
const ICON: Icon = &[Part::Outline(&[(1.5, 13.5), (6.0, 3.5), (9.0, 9.5), (11.0, 6.8), (14.5, 13.5)])];

pub const TOOL: Tool = Tool {
    action: Action::LandscapeTool,
    icon: ICON,
    doing: Some("Landscaping"),
    hint: "Drag over the ground: brush it     [ and ]: brush size     Right drag: orbit",
    is_passive: false,
    shows_heat: false,
    work,
    settings: Some(settings),
};

/// The brush as the user has set it, and the stroke under way.
pub struct Sculpting {
    brush: Brush,
    radius: f32,
    strength: f32,
    pub stroke: Option<Underway>,
}

pub struct Underway {
    pane: Layer,
    /// The take as it was at the press. Aiming at the ground as it rises would pull the stroke toward the eye.
    ground: Arc<Staged>,
    /// Its place among the recipe's strokes.
    index: usize,
    points: Vec<[f32; 2]>,
}

impl Default for Sculpting {
    fn default() -> Self {
        Self { brush: Brush::Raise, radius: 4.0, strength: 0.5, stroke: None }
    }
}

impl Sculpting {
    pub fn scale_radius(&mut self, factor: f32) {
        self.radius = (self.radius * factor).clamp(*RADII.start(), *RADII.end());
    }
}

fn work(ui: &Ui, state: &mut State, pane: &mut Pane) -> Option<usize> {
    // Until the scenario's take arrives, the ground on show is another's.
    let shown = state.staged().filter(|it| it.take.shot.scenario.name == state.shot.scenario)?.clone();
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
                if !modifiers.alt && pane.is_exposed_at(ui, pos) =>
            {
                let index = state.stage()?.recipe.strokes.len();
                state.project.end_gesture();
                // A camera that followed the character would smear the stroke.
                state.playback.playing = false;
                let underway =
                    Underway { pane: pane.layer, ground: shown.clone(), index, points: Vec::new() };
                state.landscaping.sculpting.stroke = Some(underway);
                drag_to(state, pane, pos);
            }
            Event::PointerMoved(pos) => _ = drag_to(state, pane, pos),
            Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                state.landscaping.sculpting.stroke.take_if(|it| it.pane == pane.layer);
            }
            _ => {}
        }
    }
    let sculpting = &mut state.landscaping.sculpting;
    sculpting.stroke.take_if(|it| it.pane == pane.layer && !ui.input(|input| input.pointer.primary_down()));
    let underway = sculpting.stroke.as_ref().filter(|it| it.pane == pane.layer);
    let pointer = ui.pointer_latest_pos().filter(|_| underway.is_some() || pane.response.hovered())?;
    let middle = aim(underway.map_or(&shown, |it| &it.ground), pane, pointer)?;
    ui.set_cursor_icon(CursorIcon::Crosshair);
    ring(pane, middle, sculpting.radius);
    None
}

/// The stage's X and Z under a point of the window.
fn aim(ground: &Staged, pane: &Pane, pointer: Pos2) -> Option<Vec2> {
    Some(ground.site()?.stage_from_world.point(ground.ground_along(ray_through(pane, pointer))?).xz())
}

fn drag_to(state: &mut State, pane: &Pane, pointer: Pos2) -> Option<()> {
    let Sculpting { brush, radius, strength, ref mut stroke } = state.landscaping.sculpting;
    let underway = stroke.as_mut().filter(|it| it.pane == pane.layer)?;
    let point = hundredths(aim(&underway.ground, pane, pointer)?);
    if underway.points.last().is_some_and(|&last| point.distance(last.into()) < POINT_GAP * radius) {
        return None;
    }
    underway.points.push(point.into());
    let (index, [radius, strength]) = (underway.index, hundredths(Vec2::new(radius, strength)).to_array());
    let stroke = Stroke { brush, points: underway.points.clone(), radius, strength };
    let revision = state.project.history().revision();
    state.edit_stage(&format!("{} brush", brush.name()), |stage| {
        stage.recipe.strokes.truncate(index);
        stage.recipe.strokes.push(stroke);
    });
    // One refusal is enough.
    state.landscaping.sculpting.stroke.take_if(|_| state.project.history().revision() == revision);
    Some(())
}

fn hundredths(pair: Vec2) -> Vec2 {
    (pair * 100.0).round() / 100.0
}

/// The brush's edge, lying on the ground.
fn ring(pane: &mut Pane, middle: Vec2, radius: f32) -> Option<()> {
    let site = pane.moment.staged.site()?;
    let on_ground =
        |at: Vec2| site.world_from_stage.point(Vec3::new(at.x, site.land.height_at(at.x, at.y), at.y));
    let around = |piece: usize| middle + Vec2::from_angle(TAU * piece as f32 / RING_PIECES as f32) * radius;
    let points: Vec<Vec3> = (0..=RING_PIECES).map(around).map(on_ground).collect();
    let overlay = &mut pane.scene.overlay;
    overlay.path(&points, 3.5, CURSOR_EDGE);
    overlay.path(&points, 1.6, CURSOR);
    overlay.dot(on_ground(middle), 4.0, CURSOR);
    Some(())
}

fn settings(ui: &mut Ui, state: &mut State) {
    let has_stage = state.stage().is_some();
    widgets::heading(ui, "Landscape brush", |ui| {
        ui.add_enabled_ui(has_stage, |ui| {
            Action::FrameStage.icon_button(ui, state, icons::FRAME, theme::ROW)
        });
    });
    if !has_stage {
        widgets::note(ui, "It needs a stage, which the Stage tab adds.");
        return;
    }
    let help = |brush| match brush {
        Brush::Raise => "Heaps the ground up: at full strength, by half the radius.",
        Brush::Lower => "Digs the ground out: at full strength, by half the radius.",
        Brush::Smooth => "Evens out bumps and edges.",
        Brush::Plant => "Adds trees, bushes and grass wherever they can grow.",
        Brush::Clear => "Takes away plants and rocks: at full strength, all of them.",
    };
    let (sculpting, options) =
        (&mut state.landscaping.sculpting, Brush::ALL.map(|it| (it, it.name(), help(it))));
    let (_, chosen) = widgets::segmented(ui, ui.available_width(), Some(sculpting.brush), &options);
    sculpting.brush = chosen.unwrap_or(sculpting.brush);
    let scale = Scale { allowed: RADII, full: 32.0, unit: "m" };
    form::number(ui, "Radius", "How far the brush reaches. [ and ] change it.", scale, &mut sculpting.radius);
    form::number(ui, "Strength", "How much one stroke does.", form::SHARE, &mut sculpting.strength);
}
