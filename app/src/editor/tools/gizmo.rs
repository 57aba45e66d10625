//! The gizmo that moves, turns and sizes a shape or a part of a scenario.

mod handle;

pub use handle::{Dragged, Handle, Tip, Travel, drive};

use super::Pane;
use crate::editor::Shared;
use crate::editor::shared::GizmoMode;
use crate::editor::widgets::form;
use eframe::egui::Ui;
use glam::{Quat, Vec3};
use std::f32::consts::TAU;
use tonus_core::authoring::Rigid;
use tonus_lab::model::block::{Block, Nudge};
use tonus_render::Color;

const AXES: [(&str, Color); 3] =
    [("X", [244, 88, 96, 255]), ("Y", [132, 222, 72, 255]), ("Z", [72, 140, 255, 255])];
/// Points: an arrow's length, a ring's radius, and the least that a size handle stands from the middle.
const ARROW: f32 = 72.0;
const RING: f32 = 58.0;
const LEAST_STALK: f32 = 34.0;
const RING_PIECES: usize = 48;

/// The choice of mode, for a tool's settings.
pub fn modes(ui: &mut Ui, shared: &mut Shared) {
    let options = GizmoMode::ALL.map(|(mode, action, verb)| (mode, verb, action.help()));
    form::choice(ui, "Gizmo", "What dragging in the viewport does.", &options, &mut shared.gizmo_mode);
}

/// What a gizmo holds.
pub struct Subject {
    pub world_from_parent: Rigid,
    /// In the parent's frame, as the nudges are.
    pub block: Block,
    /// Whether it moves and turns by its own axes, and not by its parent's.
    pub has_own_axes: bool,
}

impl Subject {
    /// A point, which can only be moved.
    pub fn point(world_from_parent: Rigid, at: Vec3) -> Self {
        let block = Block { frame: Rigid::new(at, Quat::IDENTITY), half: Vec3::ZERO };
        Self { world_from_parent, block, has_own_axes: false }
    }
}

/// Draws the handles of `mode`, and follows the pointer on them. Something with no size is moved instead.
pub fn show(
    ui: &Ui,
    shared: &mut Shared,
    pane: &mut Pane,
    subject: &Subject,
    mode: GizmoMode,
) -> Dragged<Nudge> {
    let Subject { world_from_parent, block, has_own_axes } = subject;
    let mode = if mode == GizmoMode::Size && block.half == Vec3::ZERO { GizmoMode::Move } else { mode };
    let axes = if *has_own_axes || mode == GizmoMode::Size { block.frame.rotation } else { Quat::IDENTITY };
    let middle = world_from_parent.point(block.frame.position);
    let (point, to_eye) = (pane.metres_per_point(middle), (pane.camera.eye() - middle).normalize_or_zero());
    let handle = |(index, (letter, color)): (usize, (&str, Color))| {
        let axis = axes * Vec3::AXES[index];
        let (along, name) = (world_from_parent.rotation * axis, format!("{} {letter}", mode.verb()));
        let straight = |reach: f32, along: Vec3, tip, axis| {
            let line = vec![middle, middle + along * reach];
            Handle { name: name.clone(), knob: line[1], line, tip, color, travel: Travel::Along(along), axis }
        };
        match mode {
            GizmoMode::Move => straight(ARROW * point, along, Tip::Arrow, axis),
            GizmoMode::Size => {
                let outward = if along.dot(to_eye + Vec3::Y * 0.5) < 0.0 { -along } else { along };
                straight(block.half[index].max(LEAST_STALK * point), outward, Tip::Knob, Vec3::AXES[index])
            }
            GizmoMode::Turn => {
                // Only the near half, unless it is seen face on, so that a drag never turns the wrong way.
                let near =
                    to_eye.reject_from(along).normalize_or(along.any_orthonormal_vector()) * RING * point;
                let sweep = if along.dot(to_eye).abs() > 0.9 { TAU } else { 0.55 * TAU };
                let at = |piece: usize| {
                    middle
                        + Quat::from_axis_angle(along, sweep * (piece as f32 / RING_PIECES as f32 - 0.5))
                            * near
                };
                let (line, travel) = ((0..=RING_PIECES).map(at).collect(), Travel::About(middle, along));
                Handle {
                    name: name.clone(),
                    knob: at(RING_PIECES / 3),
                    line,
                    tip: Tip::None,
                    color,
                    travel,
                    axis,
                }
            }
        }
    };
    let handles: Vec<Handle> = AXES.into_iter().enumerate().map(handle).collect();
    let Dragged { change, has_pointer } = drive(ui, shared, pane, &handles);
    let nudge = |(_, axis, amount): (usize, Vec3, f32)| match mode {
        GizmoMode::Move => Nudge::Move(axis * amount),
        GizmoMode::Turn => Nudge::Turn(Quat::from_axis_angle(axis.normalize(), amount)),
        GizmoMode::Size => Nudge::Grow(axis * amount),
    };
    Dragged { change: change.map(nudge), has_pointer }
}
