//! Marks in the viewport that the pointer can drag along a line or about an axis.

use crate::editor::State;
use crate::editor::viewport::Pane;
use eframe::egui::{CursorIcon, Event, PointerButton, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use glam::Vec3;
use tonus_render::{Color, Overlay, Ray};

/// Points from a handle within which the pointer takes it.
const REACH: f32 = 9.0;
/// A handle that moves less than this share across the picture, because it points at the eye, is dragged as
/// though it moved this much. Otherwise a twitch would fling it.
const LEAST_FORESHORTENING: f32 = 0.25;
/// The share of a drag that counts while Shift is held.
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

/// A drag under way.
#[derive(Debug, Clone, Copy)]
pub struct Grip {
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

/// Where a point of the world is in the window, unless it is behind the camera.
pub fn on_screen(pane: &Pane, point: Vec3) -> Option<Pos2> {
    let rect = pane.response.rect;
    let place = pane.camera.project(point, rect.aspect_ratio())?;
    Some(rect.center() + vec2(place.x, -place.y) * rect.size() / 2.0)
}

pub fn ray_through(pane: &Pane, pointer: Pos2) -> Ray {
    let rect = pane.response.rect;
    let place = (pointer - rect.center()) / rect.size() * 2.0;
    pane.camera.ray(glam::Vec2::new(place.x, -place.y), rect.aspect_ratio())
}

/// The length in the world of one point of the window, at a place.
pub fn metres_per_point(pane: &Pane, at: Vec3) -> f32 {
    let ends = on_screen(pane, at).zip(on_screen(pane, at + pane.camera.rotation() * Vec3::Y));
    ends.map_or(0.0, |(from, to)| 1.0 / from.distance(to))
}

impl Handle {
    /// How far the pointer is from it, and the point of it that is nearest. A knob wins over a line.
    fn nearest(&self, pane: &Pane, pointer: Pos2) -> Option<(f32, Vec3)> {
        let pieces = self.line.windows(2).filter_map(|ends| {
            let (from, to) = (on_screen(pane, ends[0])?, on_screen(pane, ends[1])?);
            let share =
                ((pointer - from).dot(to - from) / from.distance_sq(to).max(f32::EPSILON)).clamp(0.0, 1.0);
            Some((from.lerp(to, share).distance(pointer), ends[0].lerp(ends[1], share)))
        });
        let knob = on_screen(pane, self.knob).filter(|_| self.tip != Tip::None);
        pieces
            .chain(knob.map(|knob| (knob.distance(pointer) - REACH / 2.0, self.knob)))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn rate_at(&self, pane: &Pane, point: Vec3) -> Option<Vec2> {
        let velocity = match self.travel {
            Travel::Along(direction) => direction,
            Travel::About(middle, axis) => axis.cross(point - middle),
        };
        let (step, speed) = (metres_per_point(pane, point), velocity.length());
        let seen = on_screen(pane, point + velocity.try_normalize()? * step)? - on_screen(pane, point)?;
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
pub fn drive(ui: &Ui, state: &mut State, pane: &mut Pane, handles: &[Handle]) -> Dragged<(usize, Vec3, f32)> {
    let under = |pointer: Pos2| {
        let near = handles
            .iter()
            .enumerate()
            .filter_map(|(index, handle)| Some((index, handle.nearest(pane, pointer)?)));
        near.filter(|(_, (distance, _))| *distance < REACH).min_by(|a, b| a.1.0.total_cmp(&b.1.0))
    };
    let (events, is_fine) = ui.input(|input| (input.events.clone(), input.modifiers.shift));
    let (mut change, mut grip) = (None, state.handwork.grip);
    let mut has_pointer = grip.is_some();
    let mut follow = |grip: &mut Grip, pointer: Pos2| {
        let amount = (pointer - std::mem::replace(&mut grip.pointer, pointer)).dot(grip.rate);
        if amount != 0.0 {
            change.get_or_insert((grip.handle, grip.axis, 0.0)).2 +=
                amount * if is_fine { FINE } else { 1.0 };
        }
    };
    // Going by events keeps a drag whole even if it was pressed, moved and released within one slow frame.
    for event in events {
        match (event, &mut grip) {
            (
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers },
                None,
            ) if !modifiers.alt && pane.is_exposed_at(ui, pos) => {
                let Some((handle, (_, point))) = under(pos) else { continue };
                let axis = handles[handle].axis;
                grip = handles[handle].rate_at(pane, point).map(|rate| Grip {
                    handle,
                    axis,
                    pointer: pos,
                    rate,
                });
                (has_pointer, state.playback.playing) = (true, false);
                state.project.end_gesture();
            }
            (Event::PointerMoved(pos), Some(held)) => follow(held, pos),
            (
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. },
                Some(held),
            ) => {
                follow(held, pos);
                grip = None;
            }
            _ => {}
        }
    }
    state.handwork.grip = grip.filter(|_| ui.input(|input| input.pointer.primary_down()));
    let hovered = ui.pointer_latest_pos().filter(|&pointer| pane.is_exposed_at(ui, pointer)).and_then(under);
    let lit = state.handwork.grip.map(|grip| grip.handle).or(hovered.map(|(handle, _)| handle));
    if lit.is_some() {
        ui.set_cursor_icon(if state.handwork.grip.is_some() {
            CursorIcon::Grabbing
        } else {
            CursorIcon::Grab
        });
    }
    for (index, handle) in handles.iter().enumerate() {
        let point = metres_per_point(pane, handle.knob);
        handle.draw(&mut pane.scene.overlay, point, if lit == Some(index) { LIT } else { handle.color });
        if let Some(knob) = on_screen(pane, handle.knob).filter(|knob| pane.response.rect.contains(*knob)) {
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
