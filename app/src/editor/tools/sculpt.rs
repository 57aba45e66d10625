//! Brushing a stage's ground and plants in the viewport.

use super::paint::{CURSOR, CURSOR_EDGE};
use super::{Pane, Tool};
use crate::drawing::{Drawable, Layer};
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::widgets::{self, Icon, Part, Pointer, Scale, form, icons};
use crate::editor::{Action, Shared, Tab, theme};
use eframe::egui::{CursorIcon, Key, Pos2, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::TAU;
use std::ops::RangeInclusive;
use std::sync::Arc;
use tonus_lab::stage::{Brush, Stroke};

/// Metres.
const RADII: RangeInclusive<f32> = 1.0..=64.0;
/// Of the radius: the least between two points of a stroke, which keeps the project small.
const POINT_GAP: f32 = 0.3;
const RING_PIECES: usize = 64;
const ICON: Icon = &[Part::Outline(&[(1.5, 13.5), (6.0, 3.5), (9.0, 9.5), (11.0, 6.8), (14.5, 13.5)])];

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Landscape",
    help: "Raises, lowers, smooths, plants and clears the stage.",
    keys: &[(Keymap::Tonus, PLAIN, Key::N)],
    icon: ICON,
    hints: &["Drag over the ground: brush it", "[ and ]: brush size"],
    tab: Some(Tab::STAGE),
    doing: Some("Landscaping"),
    ..ToolInfo::DEFAULT
};

/// The brush as the user has set it.
pub struct SculptTool {
    brush: Brush,
    radius: f32,
    strength: f32,
}

/// The gesture.
struct Drag {
    pane: Layer,
    /// The take as it was at the press. Following the ground as it rises would pull the stroke toward the eye.
    ground: Arc<Drawable>,
    /// Its place among the recipe's strokes.
    index: usize,
    points: Vec<[f32; 2]>,
}

impl Default for SculptTool {
    fn default() -> Self {
        Self { brush: Brush::Raise, radius: 4.0, strength: 0.5 }
    }
}

impl Tool for SculptTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        // Until the scenario's take arrives, the ground on show is another's.
        let shown =
            shared.drawable().filter(|it| it.take.shot.scenario.name == shared.chosen.scenario)?.clone();
        for event in pane.pointer_events(ui) {
            match event {
                Pointer::Press(pos) => {
                    let index = shared.stage()?.recipe.strokes.len();
                    // A camera that followed the character would smear the stroke.
                    shared.playback.playing = false;
                    shared.begin_gesture(Drag {
                        pane: pane.layer,
                        ground: shown.clone(),
                        index,
                        points: Vec::new(),
                    });
                    self.drag_to(shared, pane, pos);
                }
                Pointer::Move(pos) => _ = self.drag_to(shared, pane, pos),
                Pointer::Release(_) if drag_on(shared, pane).is_some() => shared.end_gesture(),
                Pointer::Release(_) => {}
            }
        }
        let drag = drag_on(shared, pane);
        let pointer = ui.pointer_latest_pos().filter(|_| drag.is_some() || pane.response.hovered())?;
        let middle = ground_under(drag.map_or(&shown, |it| &it.ground), pane, pointer)?;
        ui.set_cursor_icon(CursorIcon::Crosshair);
        ring(pane, middle, self.radius);
        None
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let has_stage = shared.stage().is_some();
        widgets::heading(ui, "Landscape brush", |ui| {
            ui.add_enabled_ui(has_stage, |ui| {
                Action::FrameStage.icon_button(ui, shared, icons::FRAME, theme::ROW)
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
        let options = Brush::ALL.map(|it| (it, it.name(), help(it)));
        let (_, chosen) = widgets::segmented(ui, ui.available_width(), Some(self.brush), &options);
        self.brush = chosen.unwrap_or(self.brush);
        let scale = Scale { allowed: RADII, full: 32.0, unit: "m" };
        form::number(ui, "Radius", "How far the brush reaches. [ and ] change it.", scale, &mut self.radius);
        form::share(ui, "Strength", "How much one stroke does.", &mut self.strength);
    }

    fn brush_size(&mut self) -> Option<(&mut f32, RangeInclusive<f32>)> {
        Some((&mut self.radius, RADII))
    }
}

fn drag_on<'a>(shared: &'a mut Shared, pane: &Pane) -> Option<&'a mut Drag> {
    shared.gesture.get_mut::<Drag>().filter(|drag| drag.pane == pane.layer)
}

/// The stage's X and Z under a point of the window.
fn ground_under(ground: &Drawable, pane: &Pane, pointer: Pos2) -> Option<Vec2> {
    Some(ground.stage()?.stage_from_world.point(ground.ground_along(pane.ray_through(pointer))?).xz())
}

impl SculptTool {
    fn drag_to(&self, shared: &mut Shared, pane: &Pane, pointer: Pos2) -> Option<()> {
        let Self { brush, radius, strength } = *self;
        let drag = drag_on(shared, pane)?;
        let point = hundredths(ground_under(&drag.ground, pane, pointer)?);
        if drag.points.last().is_some_and(|&last| point.distance(last.into()) < POINT_GAP * radius) {
            return None;
        }
        drag.points.push(point.into());
        let (index, [radius, strength]) = (drag.index, hundredths(Vec2::new(radius, strength)).to_array());
        let stroke = Stroke { brush, points: drag.points.clone(), radius, strength };
        shared.edit_stage(&format!("{} brush", brush.name()), |stage| {
            stage.recipe.strokes.truncate(index);
            stage.recipe.strokes.push(stroke);
        });
        Some(())
    }
}

fn hundredths(pair: Vec2) -> Vec2 {
    (pair * 100.0).round() / 100.0
}

/// The brush's edge, lying on the ground.
fn ring(pane: &mut Pane, middle: Vec2, radius: f32) -> Option<()> {
    let stage = pane.moment.drawable.stage()?;
    let on_ground =
        |at: Vec2| stage.world_from_stage.point(Vec3::new(at.x, stage.generated.height_at(at.x, at.y), at.y));
    let around = |piece: usize| middle + Vec2::from_angle(TAU * piece as f32 / RING_PIECES as f32) * radius;
    let points: Vec<Vec3> = (0..=RING_PIECES).map(around).map(on_ground).collect();
    let overlay = &mut pane.scene.overlay;
    overlay.path(&points, 3.5, CURSOR_EDGE);
    overlay.path(&points, 1.6, CURSOR);
    overlay.dot(on_ground(middle), 4.0, CURSOR);
    Some(())
}
