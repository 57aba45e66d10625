//! Moving, turning and sizing the shapes that collide.

use super::gizmo::{self, Subject};
use super::{Pane, Tool, select};
use crate::drawing::Layer;
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::shared::GizmoMode;
use crate::editor::widgets::{self, Icon, Part};
use crate::editor::{Shared, Tab, body_forms};
use eframe::egui::{Key, Ui};
use tonus_lab::edit::bodies;
use tonus_lab::model::block::Block;
use tonus_render::Color;

const SHAPE: Color = [70, 222, 190, 80];
const SELECTED: Color = [110, 178, 255, 255];
const ICON: Icon = &[
    Part::Outline(&[(3.5, 3.5), (12.5, 3.5), (12.5, 12.5), (3.5, 12.5)]),
    Part::Disc(3.5, 3.5, 2.0),
    Part::Disc(12.5, 3.5, 2.0),
    Part::Disc(12.5, 12.5, 2.0),
    Part::Disc(3.5, 12.5, 2.0),
];

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Shape",
    help: "Moves, turns and sizes the shapes that collide.",
    keys: &[(Keymap::Tonus, PLAIN, Key::S), (Keymap::Blender, PLAIN, Key::E), (Keymap::Maya, PLAIN, Key::F8)],
    icon: ICON,
    hints: &["Click: select a body", "Drag a handle: edit its shape", "Shift: finely"],
    tab: Some(Tab::BODY),
    ..ToolInfo::DEFAULT
};

#[derive(Default)]
pub struct ShapeTool;

impl Tool for ShapeTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        if pane.layer == Layer::Ghost {
            return select::click(ui, shared, pane);
        }
        let (ragdoll, selected) = (&shared.project.tuning().ragdoll, shared.selected_bodies());
        for body in ragdoll.bodies.iter().filter(|_| !shared.display.marks.bodies) {
            if let Some(frame) = pane.frame_of(&body.bone) {
                pane.scene.overlay.shape(
                    &body.shape,
                    &frame,
                    if selected.contains(&body.bone) { SELECTED } else { SHAPE },
                );
            }
        }
        let body = shared.selection.leading_body(shared.project.binding()).map(|body| &ragdoll.bodies[body]);
        if let Some((body, world_from_parent)) =
            body.and_then(|body| Some((body, pane.frame_of(&body.bone)?)))
        {
            let subject =
                Subject { world_from_parent, block: Block::around(&body.shape), has_own_axes: true };
            let (bones, mode) = ([body.bone.clone()], shared.gizmo_mode);
            let dragged = gizmo::show(ui, shared, pane, &subject, mode);
            if let Some(nudge) = dragged.change {
                let label = format!("{} shape", mode.verb());
                shared
                    .edit_bodies(&label, &bones, |ragdoll, _| bodies::nudge_shape(ragdoll, &bones[0], nudge));
            }
            if dragged.has_pointer {
                return None;
            }
        }
        select::click(ui, shared, pane)
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        body_forms::heading(ui, shared, "Shape");
        gizmo::modes(ui, shared);
        if shared.selection.is_empty() {
            widgets::note(
                ui,
                "Click a body to edit its shape, or choose a bone under All in the tree to give it one.",
            );
        }
        body_forms::shape::show(ui, shared);
    }

    fn follow_gizmo_mode(&mut self, _: GizmoMode) -> bool {
        true
    }
}
