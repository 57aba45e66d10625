//! Moving, turning and sizing the shapes that collide.

use super::gizmo::{self, Subject};
use super::{Tool, select};
use crate::editor::action::Action;
use crate::editor::viewport::Pane;
use crate::editor::widgets::icons::{Icon, Part};
use crate::editor::{State, panels, widgets};
use crate::staging::Layer;
use eframe::egui::Ui;
use tonus_core::authoring::Rigid;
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

pub const TOOL: Tool = Tool {
    action: Action::ShapeTool,
    icon: ICON,
    doing: None,
    hint: "Click: select a body     Drag a handle: edit its shape     Shift: finely     Right drag: orbit",
    is_passive: false,
    shows_heat: false,
    work,
    settings: Some(settings),
};

/// Where the body on a bone is drawn. The take on show may be a moment older than the ragdoll, and lack it.
pub fn frame_of(pane: &Pane, bone: &str) -> Option<Rigid> {
    pane.moment.bodies(pane.layer).get(pane.moment.staged.ragdoll().find(bone)?).copied()
}

fn work(ui: &Ui, state: &mut State, pane: &mut Pane) -> Option<usize> {
    if pane.layer == Layer::Ghost {
        return select::work(ui, state, pane);
    }
    let (ragdoll, selected) = (&state.project.tuning().ragdoll, state.selected_bodies());
    for body in ragdoll.bodies.iter().filter(|_| !state.display.marks.bodies) {
        if let Some(frame) = frame_of(pane, &body.bone) {
            pane.scene.overlay.shape(
                &body.shape,
                &frame,
                if selected.contains(&body.bone) { SELECTED } else { SHAPE },
            );
        }
    }
    let body = state.selection.leading_body(state.project.binding()).map(|body| &ragdoll.bodies[body]);
    if let Some((body, world_from_parent)) = body.and_then(|body| Some((body, frame_of(pane, &body.bone)?))) {
        let subject = Subject { world_from_parent, block: Block::around(&body.shape), has_own_axes: true };
        let (bones, mode) = ([body.bone.clone()], state.handwork.mode);
        let dragged = gizmo::show(ui, state, pane, &subject, mode);
        if let Some(nudge) = dragged.change {
            let label = format!("{} shape", mode.verb());
            state.edit_bodies(&label, &bones, |ragdoll, _| bodies::nudge_shape(ragdoll, &bones[0], nudge));
        }
        if dragged.has_pointer {
            return None;
        }
    }
    select::work(ui, state, pane)
}

fn settings(ui: &mut Ui, state: &mut State) {
    panels::body::heading(ui, state, "Shape");
    gizmo::modes(ui, state);
    if state.selection.is_empty() {
        widgets::note(
            ui,
            "Click a body to edit its shape, or choose a bone under All in the tree to give it one.",
        );
    }
    panels::body::shape::show(ui, state);
}
