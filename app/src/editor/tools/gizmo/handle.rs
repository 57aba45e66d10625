//! Marks in the viewport that the pointer can drag along a line or about an axis.

use crate::editor::Shared;
use crate::editor::tools::Pane;
use crate::editor::widgets::Pointer;
use eframe::egui::{CursorIcon, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use glam::Vec3;
use tonus_render::{Color, Overlay};

/// Points from a handle within which the pointer takes it.
const REACH: f32 = 9.0;
/// A handle that moves less than this share across the picture, because it points at the eye, is dragged as
/// though it moved this much. Otherwise a twitch would fling it.
const LEAST_FORESHORTENING: f32 = 0.25;
/// The share of a drag that counts while Shift is down.
const FINE: f32 = 0.15;
const LIT: Color = [255, 236, 130, 255];
const EDGE: Color = [12, 13, 16, 190];

pub struct Handle {
    /// What a screen reader calls it.
    pub name: String,
    /// In the world. It can be taken anywhere along its line, and by its knob.
    pub line: Vec<Vec3>,
    pub knob: Vec3,
    pub tip: Tip,
    pub color: Color,
    pub travel: Travel,
    /// Handed back throughout a drag as it was when the drag began.
    pub axis: Vec3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tip {
    None,
    Arrow,
    Knob,
}

/// How a handle moves in the world.
#[derive(Debug, Clone, Copy)]
pub enum Travel {
    /// A unit direction; the drag is in metres.
    Along(Vec3),
    /// A point and a unit axis; the drag is in radians.
    About(Vec3, Vec3),
}

/// The gesture.
#[derive(Debug, Clone, Copy)]
struct Drag {
    handle: usize,
    axis: Vec3,
    pointer: Pos2,
    /// The drag's amount for a point of the pointer's motion, rightward and downward.
    rate: Vec2,
}

/// What the pointer did to some handles on one frame.
pub struct Dragged<Change> {
    pub change: Option<Change>,
    /// Whether it is on one, so that a click is not for what lies behind.
    pub has_pointer: bool,
}

impl Handle {
    /// How far the pointer is from it, and the point of it that is nearest. A knob wins over a line.
    fn nearest(&self, pane: &Pane, pointer: Pos2) -> Option<(f32, Vec3)> {
        let pieces = self.line.windows(2).filter_map(|ends| {
            let (from, to) = (pane.on_screen(ends[0])?, pane.on_screen(ends[1])?);
            let share =
                ((pointer - from).dot(to - from) / from.distance_sq(to).max(f32::EPSILON)).clamp(0.0, 1.0);
            Some((from.lerp(to, share).distance(pointer), ends[0].lerp(ends[1], share)))
        });
        let knob = pane.on_screen(self.knob).filter(|_| self.tip != Tip::None);
        pieces
            .chain(knob.map(|knob| (knob.distance(pointer) - REACH / 2.0, self.knob)))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn rate_at(&self, pane: &Pane, point: Vec3) -> Option<Vec2> {
        let velocity = match self.travel {
            Travel::Along(direction) => direction,
            Travel::About(middle, axis) => axis.cross(point - middle),
        };
        let (step, speed) = (pane.metres_per_point(point), velocity.length());
        let seen = pane.on_screen(point + velocity.try_normalize()? * step)? - pane.on_screen(point)?;
        Some(seen.normalized() * step / speed / seen.length().max(LEAST_FORESHORTENING))
    }

    fn draw(&self, overlay: &mut Overlay, point: f32, color: Color) {
        for (extra, color) in [(2.0, EDGE), (0.0, color)] {
            overlay.path(&self.line, 2.5 + extra, color);
            if let (Tip::Arrow, Travel::Along(along)) = (self.tip, self.travel) {
                for step in 0..6 {
                    let at = self.knob + along * (2.0 * step as f32 - 4.0) * point;
                    overlay.line(at, at + along * 2.0 * point, 10.0 - 1.6 * step as f32 + extra, color);
                }
            }
        }
        if self.tip == Tip::Knob {
            overlay.dot(self.knob, 11.0, color);
        }
    }
}

/// Draws handles and follows the pointer on them. The change is a handle's index, its axis, and how far it was
/// dragged on this frame. Taking hold of one pauses the take, so that it stays under the pointer.
pub fn drive(
    ui: &Ui,
    shared: &mut Shared,
    pane: &mut Pane,
    handles: &[Handle],
) -> Dragged<(usize, Vec3, f32)> {
    let under = |pointer: Pos2| {
        let near = handles
            .iter()
            .enumerate()
            .filter_map(|(index, handle)| Some((index, handle.nearest(pane, pointer)?)));
        near.filter(|(_, (distance, _))| *distance < REACH).min_by(|a, b| a.1.0.total_cmp(&b.1.0))
    };
    let (mut change, scale) = (None, if ui.input(|input| input.modifiers.shift) { FINE } else { 1.0 });
    let mut has_pointer = shared.gesture.get::<Drag>().is_some();
    let mut follow = |drag: Option<&mut Drag>, pointer: Pos2| {
        let Some(drag) = drag else { return };
        let amount = (pointer - std::mem::replace(&mut drag.pointer, pointer)).dot(drag.rate);
        if amount != 0.0 {
            change.get_or_insert((drag.handle, drag.axis, 0.0)).2 += amount * scale;
        }
    };
    for event in pane.pointer_events(ui) {
        match event {
            Pointer::Press(pointer) => {
                let Some((handle, (_, point))) = under(pointer) else { continue };
                (has_pointer, shared.playback.playing) = (true, false);
                if let Some(rate) = handles[handle].rate_at(pane, point) {
                    shared.begin_gesture(Drag { handle, axis: handles[handle].axis, pointer, rate });
                }
            }
            Pointer::Move(pointer) => follow(shared.gesture.get_mut(), pointer),
            Pointer::Release(pointer) => follow(shared.gesture.take().as_mut(), pointer),
        }
    }
    let hovered = ui.pointer_latest_pos().filter(|&pointer| pane.is_exposed_at(ui, pointer)).and_then(under);
    let dragged = shared.gesture.get::<Drag>().map(|drag| drag.handle);
    let lit = dragged.or(hovered.map(|(handle, _)| handle));
    if lit.is_some() {
        ui.set_cursor_icon(if dragged.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
    }
    for (index, handle) in handles.iter().enumerate() {
        let point = pane.metres_per_point(handle.knob);
        handle.draw(&mut pane.scene.overlay, point, if lit == Some(index) { LIT } else { handle.color });
        if let Some(knob) = pane.on_screen(handle.knob).filter(|knob| pane.response.rect.contains(*knob)) {
            let rect = Rect::from_center_size(knob, Vec2::splat(REACH));
            let response = ui.interact(rect, pane.response.id.with(("handle", index)), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &handle.name));
            response.on_hover_text(&handle.name);
        }
    }
    if change.is_some() {
        // What was drawn is from before the change.
        ui.request_repaint();
    }
    Dragged { change, has_pointer }
}
