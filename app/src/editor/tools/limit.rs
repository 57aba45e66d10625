//! Dragging a joint's cone or hinge, with the range that the clips use drawn inside it.

use super::gizmo::{self, Handle, Subject, Tip, Travel};
use super::{Pane, Tool, select};
use crate::drawing::Layer;
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::shared::GizmoMode;
use crate::editor::widgets::{self, Icon, Part, form};
use crate::editor::{Shared, Tab, body_forms};
use eframe::egui::{Key, Ui};
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use tonus_core::authoring::{Limit, Rigid};
use tonus_lab::edit::bodies::limits::{self, JointKind, Stop};
use tonus_lab::model::block::{Block, Nudge};
use tonus_render::Scene;
use tonus_render::{Color, Ghost};

const LIMIT: Color = [196, 150, 255, 255];
const OTHER_LIMIT: Color = [196, 150, 255, 110];
const TWIST: Color = [96, 216, 232, 255];
const OUTSIDE: Color = [255, 64, 96, 255];
/// Points from the joint to the rim of the chosen limit, and of the others.
const LENGTH: f32 = 105.0;
const OTHER_LENGTH: f32 = 20.0;
/// Of that length: the radius of a cone's arc of twist.
const TWIST_RADIUS: f32 = 0.45;
const ARC_PIECES: usize = 24;
const SWEEP_SECONDS: f64 = 6.0;
const ICON: Icon = &[
    Part::Outline(&[(8.0, 14.0), (2.0, 5.0), (4.8, 3.0), (8.0, 2.3), (11.2, 3.0), (14.0, 5.0)]),
    Part::Line(&[(8.0, 14.0), (9.2, 6.5)]),
];

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Limit",
    help: "Drags a joint's cone or hinge, with the clips' range drawn inside it.",
    keys: &[(Keymap::Tonus, PLAIN, Key::J)],
    icon: ICON,
    hints: &["Click: select a body", "Drag a knob: open or close its joint", "Shift: finely"],
    tab: Some(Tab::BODY),
    ..ToolInfo::DEFAULT
};

/// A limit where it is drawn.
struct Joint {
    limit: Limit,
    parent: Quat,
    child: Rigid,
    /// The way the child runs, in its own frame.
    limb: Vec3,
    /// Metres from the joint to the rim.
    length: f32,
}

impl Joint {
    fn of(shared: &Shared, pane: &Pane, body: usize, points: f32) -> Option<Self> {
        let tuned = shared.project.tuning().ragdoll.bodies.get(body)?;
        let (child, parent) = (pane.frame_of(&tuned.bone)?, pane.frame_of(tuned.parent.as_ref()?)?.rotation);
        let (limb, length) =
            (shared.project.binding().bodies[body].center, points * pane.metres_per_point(child.position));
        Some(Self { limit: tuned.limit?, parent, child, limb, length })
    }

    fn is_hinge(&self) -> bool {
        JointKind::of(Some(&self.limit)) == JointKind::Hinge
    }

    /// What shows where the joint stands, in the limit's axes: a hinge's limb, or a cone's axis.
    fn needle(&self) -> Vec3 {
        let limb = Quat::from_array(self.limit.frame).normalize().conjugate() * self.limb;
        if self.is_hinge() { limb.with_x(0.0).normalize_or(Vec3::Y) } else { Vec3::X }
    }

    fn draw(&self, pane: &mut Pane, color: Color) {
        pane.scene.overlay.limit(&self.limit, self.parent, &self.child, self.limb, self.length, color);
    }

    /// Poses the body, and all that hangs from it, `share` of the way through a tour of its limit.
    fn sweep(&mut self, pane: &mut Pane, body: usize, share: f32) {
        let (binding, swept) = (
            pane.moment.binding(),
            Rigid::new(self.child.position, self.parent * limits::swept(&self.limit, share)),
        );
        let turn = (swept * std::mem::replace(&mut self.child, swept).inverse()).to_affine();
        let hangs = |bone: usize| {
            binding.body_of(bone).is_some_and(|own| binding.chain(own).any(|above| above == body))
        };
        let Scene { characters, ghosts, overlay, .. } = &mut pane.scene;
        // Under X-ray the character is the last ghost.
        if let Some(posed) =
            characters.first_mut().map(|it| &mut it.posed).or(ghosts.last_mut().map(|it| &mut it.posed))
        {
            posed
                .world_from_bones
                .iter_mut()
                .enumerate()
                .filter(|(bone, _)| hangs(*bone))
                .for_each(|(_, it)| *it = turn * *it);
        }
        *overlay = Default::default();
    }

    /// A dot for each pose of the clips.
    fn draw_range(&self, pane: &mut Pane, turns: &[Quat]) {
        let needle = Quat::from_array(self.limit.frame).normalize() * self.needle() * self.length * 0.9;
        for &turn in turns {
            let at = self.child.position + self.parent * turn * needle;
            let [red, green, blue, _] =
                if limits::admits(&self.limit, turn) { Ghost::ORANGE } else { OUTSIDE };
            pane.scene.overlay.line(at, at, 3.0, [red, green, blue, 220]);
        }
    }

    fn handles(&self, pane: &mut Pane, [least, most]: [Stop; 2]) -> Vec<(Stop, Handle)> {
        let (apex, middle) = (self.child.position, self.parent * limits::middle(&self.limit));
        let knob = |name: &str, spoke: Vec3, axis: Vec3, color| {
            let travel = Travel::About(apex, middle * axis);
            Handle {
                name: name.to_owned(),
                line: Vec::new(),
                knob: apex + middle * spoke,
                tip: Tip::Knob,
                color,
                travel,
                axis,
            }
        };
        let (word, spoke, color) = match self.is_hinge() {
            true => ("bend", self.needle() * self.length, LIMIT),
            false => ("twist", Vec3::Y * self.length * TWIST_RADIUS, TWIST),
        };
        let twisted = |degrees: f32| Quat::from_rotation_x(degrees.to_radians()) * spoke;
        let end = |(stop, which): (Stop, &str)| {
            let spoke = twisted(stop.degrees(&self.limit));
            (stop, knob(&format!("{which} {word} handle"), spoke, Vec3::X, color))
        };
        let mut handles = Vec::from([(least, "Least"), (most, "Most")].map(end));
        if !self.is_hinge() {
            let [least, most] = self.limit.twist;
            let arc = (0..=ARC_PIECES).map(|piece| least + (most - least) * piece as f32 / ARC_PIECES as f32);
            let arc: Vec<Vec3> = arc.map(|degrees| apex + middle * twisted(degrees)).collect();
            pane.scene.overlay.path(&[&[apex], &arc[..], &[apex]].concat(), 1.5, TWIST);
            for side in 0..4 {
                let axis = Quat::from_rotation_x(side as f32 * FRAC_PI_2) * Vec3::Z;
                let swung = |share: f32| {
                    Quat::from_axis_angle(axis, share * self.limit.swing.to_radians()) * Vec3::X * self.length
                };
                // Ribs over the cone's mouth, so that the dots are seen to lie under its dome.
                let rib =
                    (0..=ARC_PIECES).map(|piece| apex + middle * swung(piece as f32 / ARC_PIECES as f32));
                pane.scene.overlay.path(&rib.collect::<Vec<_>>(), 1.2, LIMIT);
                let spoke = swung(1.0);
                handles.push((Stop::Swing, knob("Swing handle", spoke, axis, LIMIT)));
            }
        }
        handles
    }
}

#[derive(Default)]
pub struct LimitTool {
    /// Whether a drag turns the whole range, in place of moving its ends.
    turns_range: bool,
}

impl Tool for LimitTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        if pane.layer == Layer::Ghost {
            return select::click(ui, shared, pane);
        }
        let leading = shared.selection.leading_body(shared.project.binding());
        let chosen = leading.and_then(|body| Some((body, Joint::of(shared, pane, body, LENGTH)?)));
        let Some((body, mut joint)) = chosen else {
            for body in (0..shared.project.binding().bodies.len()).filter(|_| !shared.display.marks.joints) {
                Joint::of(shared, pane, body, OTHER_LENGTH).inspect(|joint| joint.draw(pane, OTHER_LIMIT));
            }
            return select::click(ui, shared, pane);
        };
        if shared.display.sweeps {
            joint.sweep(pane, body, (ui.input(|input| input.time) / SWEEP_SECONDS).fract() as f32);
            ui.request_repaint();
        }
        joint.draw(pane, LIMIT);
        joint.draw_range(pane, shared.turns_in_clips(ui.ctx(), body).unwrap_or_default());
        let mut limit = joint.limit;
        let has_pointer = if self.turns_range {
            let block = Block { frame: Rigid::new(Vec3::ZERO, limits::middle(&limit)), half: Vec3::ZERO };
            let subject = Subject {
                world_from_parent: Rigid::new(joint.child.position, joint.parent),
                block,
                has_own_axes: true,
            };
            let dragged = gizmo::show(ui, shared, pane, &subject, GizmoMode::Turn);
            if let Some(Nudge::Turn(turn)) = dragged.change {
                limits::turn_range(&mut limit, turn);
            }
            dragged.has_pointer
        } else {
            let (stops, handles): (Vec<Stop>, Vec<Handle>) = joint
                .handles(pane, limits::Protractor::of(&shared.project.tuning().ragdoll, body, &limit).stops())
                .into_iter()
                .unzip();
            let dragged = gizmo::drive(ui, shared, pane, &handles);
            if let Some((stop, radians)) =
                dragged.change.and_then(|(handle, _, radians)| Some((stops.get(handle)?, radians)))
            {
                stop.set(&mut limit, stop.degrees(&joint.limit) + radians.to_degrees());
            }
            dragged.has_pointer
        };
        if limit != joint.limit {
            body_forms::joint::set(shared, "Drag limit", body, Some(limit));
        }
        if has_pointer { None } else { select::click(ui, shared, pane) }
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        body_forms::heading(ui, shared, "Limit");
        let options = [
            (false, "Open or close", "Drag the knobs to move the ends of the range."),
            (true, "Aim", "Drag the rings to turn the whole range."),
        ];
        form::choice(ui, "Gizmo", "What dragging in the viewport does.", &options, &mut self.turns_range);
        if shared.selection.is_empty() {
            widgets::note(ui, "Click a body to edit the joint that it hangs by.");
        }
        body_forms::joint::show(ui, shared);
    }

    fn follow_gizmo_mode(&mut self, mode: GizmoMode) -> bool {
        self.turns_range = mode == GizmoMode::Turn;
        true
    }
}
