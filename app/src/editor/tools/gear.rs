//! Choosing equipment in the viewport, and placing it on its bone.

use super::gizmo::{self, Subject};
use super::{Pane, Tool};
use crate::drawing::Layer;
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::shared::GizmoMode;
use crate::editor::widgets::{form, icons};
use crate::editor::{Shared, Tab};
use eframe::egui::{Key, Ui};
use tonus_core::authoring::Item;
use tonus_lab::edit::equipment;
use tonus_lab::model::block::{Block, Nudge, shift};
use tonus_render::Color;

const SHAPE: Color = [240, 205, 90, 110];
const CHOSEN: Color = [110, 178, 255, 255];

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Gear",
    help: "Places equipment in a hand, and the second hand on it.",
    keys: &[(Keymap::Tonus, PLAIN, Key::Y)],
    icon: icons::SWORD,
    hints: &["Click: choose an item", "Drag a handle: place it", "Shift: finely"],
    tab: Some(Tab::GEAR),
    ..ToolInfo::DEFAULT
};

#[derive(Default)]
pub struct GearTool {
    /// Whether the gizmo is on the second hand's point, where the item could be placed too.
    moves_hand: bool,
}

fn chosen(shared: &Shared) -> Option<&Item> {
    shared.project.tuning().equipment.iter().find(|item| item.name == shared.chosen.mesh)
}

fn hold(item: &Item) -> Option<[f32; 3]> {
    item.second_hand.as_ref()?.point
}

impl Tool for GearTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        let (moment, take) = (pane.moment, &pane.moment.drawable.take);
        let placed =
            |item: usize| (&take.equipment()[item], take.item_frame(item, moment.frame.detail().bones));
        let carried: Vec<_> =
            take.carried(moment.time).map(placed).filter(|_| pane.layer != Layer::Ghost).collect();
        for (item, frame) in &carried {
            pane.scene.overlay.shape(
                &item.shape,
                frame,
                if item.name == shared.chosen.mesh { CHOSEN } else { SHAPE },
            );
        }
        let frame = carried.iter().find(|(item, _)| item.name == shared.chosen.mesh).map(|it| it.1);
        if let Some((item, world_from_parent)) = chosen(shared).cloned().zip(frame) {
            let point = hold(&item).filter(|_| self.moves_hand || item.model.is_none());
            let own = equipment::handle(&item).map(|block| Subject {
                world_from_parent,
                block,
                has_own_axes: true,
            });
            if let Some(subject) = point.map(|at| Subject::point(world_from_parent, at.into())).or(own) {
                let mode = if point.is_some() { GizmoMode::Move } else { shared.gizmo_mode };
                let dragged = gizmo::show(ui, shared, pane, &subject, mode);
                if let Some(nudge) = dragged.change {
                    shared.edit_document(&format!("{} {}", mode.verb(), item.name), |document| {
                        let item = equipment::item(&mut document.project.tuning, &item.name)?;
                        match (item.second_hand.as_mut().and_then(|it| it.point.as_mut()), nudge) {
                            (Some(at), Nudge::Move(by)) if point.is_some() => shift(at, by),
                            _ => equipment::nudge(item, nudge),
                        }
                        Ok(())
                    });
                }
                if dragged.has_pointer {
                    return None;
                }
            }
        }
        let ray = pane.ray_through(pane.response.interact_pointer_pos().filter(|_| pane.response.clicked())?);
        let met = carried.iter().filter_map(|(item, frame)| {
            let block = Block::around(&item.shape);
            Some((
                Block { frame: *frame * block.frame, ..block }.distance_along(ray.origin, ray.direction)?,
                &item.name,
            ))
        });
        shared.chosen.mesh =
            met.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1.clone()).unwrap_or_default();
        shared.tab = Tab::GEAR;
        None
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some(item) = chosen(shared).filter(|item| item.model.is_some()) else { return };
        if hold(item).is_some() {
            let options = [
                (false, "The item", "Places it on its bone."),
                (true, "Second hand", "Moves the point that it holds."),
            ];
            form::choice(ui, "Holds", "What the gizmo is on.", &options, &mut self.moves_hand);
        }
        gizmo::modes(ui, shared);
    }

    fn follow_gizmo_mode(&mut self, _: GizmoMode) -> bool {
        true
    }
}
