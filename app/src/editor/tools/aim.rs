//! Dragging the targets that the hands aim at, and keying them over time.

use super::gizmo::{self, Subject};
use super::{Pane, Tool};
use crate::drawing::{Layer, target_color};
use crate::editor::action::{Keymap, PLAIN, SHIFT, ToolInfo};
use crate::editor::shared::{Framing, GizmoMode};
use crate::editor::widgets::{self, Icon, Part, form};
use crate::editor::{Shared, Tab};
use eframe::egui::{Key, Ui};
use glam::Vec3;
use tonus_core::Hand;
use tonus_lab::model::block::Nudge;
use tonus_lab::model::scenario::Target;
use tonus_lab::take::{Frame, Take};

/// Points from a target within which a click takes it.
const REACH: f32 = 18.0;
const PATH_PIECES: usize = 96;
/// In character heights, from the root: where the left hand's new target stands.
const NEW_TARGET: Vec3 = Vec3::new(0.35, 0.8, 0.9);
const HANDS: [(Hand, &str, &str); 2] = [
    (Hand::Left, "Left hand", "The left hand's target."),
    (Hand::Right, "Right hand", "The right hand's target."),
];
const ICON: Icon = &[
    Part::Ring(8.0, 8.0, 4.5),
    Part::Disc(8.0, 8.0, 1.2),
    Part::Line(&[(8.0, 1.0), (8.0, 5.0)]),
    Part::Line(&[(8.0, 11.0), (8.0, 15.0)]),
    Part::Line(&[(1.0, 8.0), (5.0, 8.0)]),
    Part::Line(&[(11.0, 8.0), (15.0, 8.0)]),
];

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Aim",
    help: "Drags the targets that the hands aim at.",
    keys: &[(Keymap::Tonus, PLAIN, Key::I), (Keymap::Blender, SHIFT, Key::I)],
    icon: ICON,
    hints: &["Click: choose a target", "Drag an arrow: move it, or key a moving one", "Shift: finely"],
    tab: Some(Tab::LAYERS),
    ..ToolInfo::DEFAULT
};

pub struct AimTool {
    /// The one whose target has the gizmo.
    hand: Hand,
}

impl Default for AimTool {
    fn default() -> Self {
        Self { hand: Hand::Right }
    }
}

impl AimTool {
    fn edit_target(&self, shared: &mut Shared, label: &str, change: impl FnOnce(&mut Target)) {
        shared.edit_scenario(label, |scenario| _ = scenario.targets.get_mut(&self.hand).map(change));
    }

    fn buttons(&self, ui: &mut Ui, shared: &mut Shared, target: &Target) {
        let (hand, time) = (self.hand, shared.time());
        let key = target.key_at(time);
        let help = "Keys it at the playhead. With two keys it moves, and a drag sets a key.";
        if widgets::button(ui, key.is_none(), "Key target", help) {
            self.edit_target(shared, "Key target", |target| target.set_key(time, target.at(time)));
        }
        let help = "Removes its key at the playhead.";
        if widgets::button(ui, key.is_some() && target.keys.len() > 1, "Unkey", help) {
            self.edit_target(shared, "Remove target's key", |target| {
                _ = key.map(|key| target.keys.remove(key))
            });
        }
        if widgets::button(ui, true, "No target", "Takes the target away, so that the arm follows the clip.")
        {
            shared.edit_scenario("Remove target", |scenario| drop(scenario.targets.remove(&hand)));
        }
    }
}

impl Tool for AimTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        let (targets, root, time) = (shared.scenario()?.targets, pane.moment.frame.root, shared.time());
        if pane.layer == Layer::Ghost {
            return None;
        }
        for (&hand, target) in targets.iter().filter(|(_, target)| target.keys.len() > 1) {
            let at = |time: f32| target.world_from_keys(&root).point(target.at(time));
            let (start, end) = (target.keys.first()?[0], target.keys.last()?[0]);
            let path =
                (0..=PATH_PIECES).map(|piece| at(start + (end - start) * piece as f32 / PATH_PIECES as f32));
            pane.scene.overlay.path(&path.collect::<Vec<_>>(), 1.5, target_color(hand));
            target.keys.iter().for_each(|key| pane.scene.overlay.dot(at(key[0]), 6.0, target_color(hand)));
        }
        if let Some(target) = targets.get(&self.hand) {
            let subject = Subject::point(target.world_from_keys(&root), target.at(time));
            let dragged = gizmo::show(ui, shared, pane, &subject, GizmoMode::Move);
            if let Some(Nudge::Move(by)) = dragged.change {
                self.edit_target(shared, "Move target", |target| target.drag(time, by));
            }
            if dragged.has_pointer {
                return None;
            }
        }
        let pointer = pane.response.interact_pointer_pos().filter(|_| pane.response.clicked())?;
        let is_clicked = |target: &Target| {
            let place = pane.on_screen(target.world_from_keys(&root).point(target.at(time)));
            place.is_some_and(|place| place.distance(pointer) < REACH)
        };
        self.hand = *targets.iter().find(|(_, it)| is_clicked(it))?.0;
        None
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        widgets::heading(ui, "Target", |_| {});
        let clicked = widgets::segmented(ui, ui.available_width(), Some(self.hand), &HANDS).1;
        self.hand = clicked.unwrap_or(self.hand);
        let (hand, time) = (self.hand, shared.time());
        if shared.project.tuning().aim.as_ref().is_none_or(|aim| !aim.arms.contains_key(&hand)) {
            widgets::note(ui, "This hand does not aim. Switch on “Hands aim” in the Layers tab.");
            return;
        }
        let Some(target) = shared.scenario().and_then(|mut scenario| scenario.targets.remove(&hand)) else {
            if ui.button("Add target").on_hover_text("Gives this hand a target in this scenario.").clicked() {
                let side = Vec3::new(if hand == Hand::Left { 1.0 } else { -1.0 }, 1.0, 1.0);
                let target = Target::still(NEW_TARGET * side * shared.project.tuning().ragdoll.height, true);
                shared.edit_scenario("Add target", |scenario| drop(scenario.targets.insert(hand, target)));
                shared.framing = Some(Framing::Shot);
            }
            return;
        };
        let Some(drawable) = shared.drawable().cloned() else { return };
        let (take, mut carried) = (&drawable.take, target.carried);
        let help = "The target moves with the character's root, in place of staying in the world.";
        if form::switch(ui, "Carried", help, &mut carried) {
            self.edit_target(shared, "Carry target", |it| {
                it.set_carried(carried, |time| frame_of(take, time).root)
            });
        }
        let frame = frame_of(take, time);
        if let Some(sight) =
            take.sights(time.into(), &frame, frame.detail().bones).iter().find(|it| it.hand == hand)
        {
            let help =
                "How far the drawn barrel points from the target. More muscle and pin in the arm lessen it.";
            widgets::fact(ui, "Misses by", help, &format!("{:.1}°", sight.miss_deg()));
        }
        ui.horizontal(|ui| self.buttons(ui, shared, &target));
    }
}

fn frame_of(take: &Take, time: f32) -> Frame {
    let mut frame = Frame::default();
    take.frame(time.into(), &mut frame);
    frame
}
