//! Painting a channel onto the character.

mod cloth;
mod settings;

use super::{Pane, Tool};
use crate::drawing::Layer;
use crate::editor::Shared;
use crate::editor::Tab;
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::widgets::{Pointer, icons};
use eframe::egui::{CursorIcon, Key, Pos2, Ui};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use tonus_core::authoring::Channel;
use tonus_lab::edit::cloth::{ClothStroke, Sheet};
use tonus_lab::edit::paint::{self, Brush, BrushMode, Stroke};
use tonus_render::{Color, Hit};

/// In character heights, so that the brush suits any rig.
const RADII: RangeInclusive<f32> = 0.005..=0.5;
/// Points between the dabs of a stroke, and the most on one frame: each one picks the mesh.
const DAB_SPACING: f32 = 10.0;
const MOST_DABS: usize = 12;
pub const CURSOR: Color = [255, 255, 255, 240];
const CURSOR_CORE: Color = [255, 255, 255, 110];
pub const CURSOR_EDGE: Color = [12, 13, 16, 150];

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Paint",
    help: "Drag over the character to paint a channel.",
    keys: &[(Keymap::Tonus, PLAIN, Key::B)],
    icon: icons::BRUSH,
    hints: &["Drag: paint", "[ and ]: brush size"],
    doing: Some("Painting"),
    offered_on: &[Tab::VALUES, Tab::PROFILE, Tab::TUNE, Tab::CLOTH, Tab::LAYERS],
    paints: true,
    ..ToolInfo::DEFAULT
};

/// The brush as the user has set it.
pub struct PaintTool {
    /// `None` is the ramp, which is dragged from one body to another.
    mode: Option<BrushMode>,
    /// Per channel, because each has its own unit: the brush's value, and the value at a ramp's far end.
    values: BTreeMap<Channel, [f32; 2]>,
    /// In character heights.
    radius: f32,
    strength: f32,
    falloff: f32,
    mirror: bool,
    /// Whether a selection keeps it off the other bodies.
    is_limited: bool,
}

/// The gesture.
struct Drag {
    stroke: Stroke,
    /// What is painted in place of the bodies, if a cloth is.
    on_cloth: Option<ClothStroke>,
    /// The pane that it began on.
    pane: Layer,
    /// Where the pointer was when the last frame ended.
    pointer: Pos2,
    /// The first and the latest body that it touched, by bone.
    ends: Option<[String; 2]>,
}

impl Default for PaintTool {
    fn default() -> Self {
        let (mode, values) = (Some(BrushMode::Set), BTreeMap::new());
        Self { mode, values, radius: 0.04, strength: 1.0, falloff: 0.5, mirror: false, is_limited: false }
    }
}

impl Tool for PaintTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        let sheet = shared.painted_cloth();
        // A ramp goes from body to body.
        self.mode = self.mode.or(sheet.as_ref().map(|_| BrushMode::Set));
        let brush = self.brush(shared.heat_channel().0, shared.project.tuning().ragdoll.height);
        for event in pane.pointer_events(ui) {
            match event {
                Pointer::Press(pointer) => {
                    let stroke = Stroke::begin(brush, shared.project.tuning(), shared.canvas());
                    let stroke = if self.is_limited || shared.display.isolates {
                        stroke.only_on(&shared.selection.bodies_or_all(shared.project.binding()))
                    } else {
                        stroke
                    };
                    let on_cloth =
                        sheet.as_ref().map(|it| ClothStroke::begin(brush, shared.chosen.cloth_paint, it));
                    shared.begin_gesture(Drag { stroke, on_cloth, pane: pane.layer, pointer, ends: None });
                    shared.continue_gesture(|shared, drag| self.drag_to(shared, pane, drag, pointer));
                }
                Pointer::Release(pointer) if drag_on(shared, pane).is_some() => {
                    shared.continue_gesture(|shared, drag| self.drag_to(shared, pane, drag, pointer));
                    self.finish(shared);
                }
                _ => {}
            }
        }
        let pointer = ui.pointer_latest_pos()?;
        match drag_on(shared, pane) {
            Some(drag) if drag.pointer != pointer => {
                shared.continue_gesture(|shared, drag| self.drag_to(shared, pane, drag, pointer))
            }
            None if !pane.response.hovered() => return None,
            _ => {}
        }
        ui.set_cursor_icon(CursorIcon::Crosshair);
        let hit = pick(pane, sheet.as_ref(), pointer);
        self.mark(shared, pane, &brush, hit);
        hit.map(|hit| hit.bone)
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        settings::show(ui, shared, self);
    }

    fn brush_size(&mut self) -> Option<(&mut f32, RangeInclusive<f32>)> {
        Some((&mut self.radius, RADII))
    }
}

fn pick(pane: &mut Pane, sheet: Option<&Sheet>, pointer: Pos2) -> Option<Hit> {
    match sheet {
        Some(sheet) => cloth::pick(pane, sheet, pointer),
        None => pane.pick(pointer),
    }
}

fn drag_on<'a>(shared: &'a Shared, pane: &Pane) -> Option<&'a Drag> {
    shared.gesture.get::<Drag>().filter(|drag| drag.pane == pane.layer)
}

impl PaintTool {
    fn values(&mut self, channel: Channel) -> &mut [f32; 2] {
        let full = channel.spec().slider_max;
        self.values.entry(channel).or_insert([full / 10.0, full].map(|value| channel.clamp(value)))
    }

    fn brush(&mut self, channel: Channel, height: f32) -> Brush {
        let Self { strength, falloff, mirror, .. } = *self;
        let (mode, value) = (self.mode.unwrap_or(BrushMode::Set), self.values(channel)[0]);
        Brush { channel, mode, value, radius: self.radius * height, strength, falloff, mirror }
    }

    /// Dabs along the way from where the pointer last was.
    fn drag_to(&self, shared: &mut Shared, pane: &mut Pane, drag: &mut Drag, pointer: Pos2) {
        let from = std::mem::replace(&mut drag.pointer, pointer);
        let dabs = ((from.distance(pointer) / DAB_SPACING).ceil() as usize).clamp(1, MOST_DABS);
        let (sheet, way) =
            (shared.painted_cloth(), (1..=dabs).map(|dab| from.lerp(pointer, dab as f32 / dabs as f32)));
        let hits: Vec<Hit> = way.filter_map(|point| pick(pane, sheet.as_ref(), point)).collect();
        let (binding, frames) = (pane.moment.binding(), pane.moment.bodies(pane.layer));
        if let Some(stroke) = &mut drag.on_cloth {
            cloth::dab(shared, pane, stroke, &hits);
        } else if self.mode.is_some() {
            shared.edit(&format!("Paint {}", shared.heat_channel().1.to_lowercase()), |project| {
                for hit in &hits {
                    drag.stroke.dab(&mut project.tuning, frames, hit.point, binding.body_of(hit.bone));
                }
            });
        }
        for body in hits.iter().filter_map(|hit| binding.body_of(hit.bone)) {
            let bone = &binding.skeleton.names()[binding.bodies[body].bone];
            drag.ends.get_or_insert_with(|| [bone.clone(), bone.clone()])[1].clone_from(bone);
        }
    }

    /// The bodies of the ramp being dragged, in order.
    fn ramp_chain(&self, shared: &Shared) -> Option<Vec<usize>> {
        let [from, to] = shared.gesture.get::<Drag>().filter(|_| self.mode.is_none())?.ends.as_ref()?;
        let ragdoll = &shared.project.tuning().ragdoll;
        Some(paint::chain_between(ragdoll, ragdoll.find(from)?, ragdoll.find(to)?))
    }

    fn finish(&mut self, shared: &mut Shared) {
        if let Some(chain) = self.ramp_chain(shared) {
            let ((channel, label), mirror, canvas) = (shared.heat_channel(), self.mirror, shared.canvas());
            let ends = *self.values(channel);
            shared.edit(&format!("Ramp {}", label.to_lowercase()), |project| {
                paint::ramp(&mut project.tuning, &canvas, channel, &chain, ends, mirror);
            });
        }
        shared.end_gesture();
    }

    /// The brush's rings on the skin, or the ramp's way through the bodies.
    fn mark(&self, shared: &Shared, pane: &mut Pane, brush: &Brush, hit: Option<Hit>) {
        let (overlay, frames) = (&mut pane.scene.overlay, pane.moment.bodies(pane.layer));
        if let Some(chain) = self.ramp_chain(shared) {
            let middle =
                |&body: &usize| Some(frames.get(body)?.point(pane.moment.binding().bodies.get(body)?.center));
            let middles: Vec<_> = chain.iter().filter_map(middle).collect();
            overlay.path(&middles, 4.0, CURSOR_EDGE);
            overlay.path(&middles, 2.0, CURSOR);
            middles.into_iter().for_each(|middle| overlay.dot(middle, 8.0, CURSOR));
        }
        let Some(hit) = hit.filter(|_| self.mode.is_some()) else { return };
        // The brush is a ball, so its outline faces the eye; leaning it to the skin shows where it sits.
        let axis = (hit.normal * 0.5 + pane.camera.rotation() * glam::Vec3::Z).normalize();
        overlay.circle(hit.point, axis, brush.radius, 3.5, CURSOR_EDGE);
        overlay.circle(hit.point, axis, brush.radius, 1.6, CURSOR);
        overlay.circle(hit.point, axis, brush.radius * (1.0 - brush.falloff), 1.0, CURSOR_CORE);
    }
}
