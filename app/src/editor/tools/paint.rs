//! Painting a channel onto the character.

mod cloth;
mod settings;

use super::Tool;
use crate::editor::State;
use crate::editor::action::Action;
use crate::editor::viewport::Pane;
use crate::editor::widgets::icons;
use crate::staging::Layer;
use eframe::egui::{CursorIcon, Event, PointerButton, Pos2, Ui};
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

pub const TOOL: Tool = Tool {
    action: Action::PaintTool,
    icon: icons::BRUSH,
    doing: Some("Painting"),
    hint: "Drag: paint     [ and ]: brush size     Right drag: orbit     Shift+right drag: pan     Scroll: zoom",
    is_passive: false,
    shows_heat: true,
    work,
    settings: Some(settings::show),
};

/// The brush as the user has set it, and the stroke under way.
pub struct Painting {
    /// `None` is the ramp, which is dragged from one body to another.
    mode: Option<BrushMode>,
    /// Per channel, because each has its own unit: the brush's value, and the value at a ramp's far end.
    values: BTreeMap<Channel, [f32; 2]>,
    /// In character heights.
    radius: f32,
    strength: f32,
    falloff: f32,
    mirror: bool,
    pub stroke: Option<Underway>,
}

pub struct Underway {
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

impl Default for Painting {
    fn default() -> Self {
        let (mode, values) = (Some(BrushMode::Set), BTreeMap::new());
        Self { mode, values, radius: 0.04, strength: 1.0, falloff: 0.5, mirror: false, stroke: None }
    }
}

impl Painting {
    pub fn scale_radius(&mut self, factor: f32) {
        self.radius = (self.radius * factor).clamp(*RADII.start(), *RADII.end());
    }

    fn values(&mut self, channel: Channel) -> &mut [f32; 2] {
        let full = channel.spec().slider_max;
        self.values.entry(channel).or_insert([full / 10.0, full].map(|value| channel.clamp(value)))
    }

    fn brush(&mut self, channel: Channel, height: f32) -> Brush {
        let Self { strength, falloff, mirror, .. } = *self;
        let (mode, value) = (self.mode.unwrap_or(BrushMode::Set), self.values(channel)[0]);
        Brush { channel, mode, value, radius: self.radius * height, strength, falloff, mirror }
    }
}

fn work(ui: &Ui, state: &mut State, pane: &mut Pane) -> Option<usize> {
    let sheet = state.painted_cloth();
    // A ramp goes from body to body.
    state.painting.mode = state.painting.mode.or(sheet.as_ref().map(|_| BrushMode::Set));
    let brush = state.painting.brush(state.heat_channel().0, state.project.tuning().ragdoll.height);
    // Going by events keeps a stroke whole even if it was pressed, moved and released within one slow frame.
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
                if !modifiers.alt && pane.is_exposed_at(ui, pos) =>
            {
                state.project.end_gesture();
                let stroke = Stroke::begin(brush, state.project.tuning(), state.canvas());
                let on_cloth = sheet.as_ref().map(|it| ClothStroke::begin(brush, state.tailoring.paint, it));
                state.painting.stroke =
                    Some(Underway { stroke, on_cloth, pane: pane.layer, pointer: pos, ends: None });
                drag_to(state, pane, pos);
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. }
                if stroke_on(state, pane).is_some() =>
            {
                drag_to(state, pane, pos);
                finish(state);
            }
            _ => {}
        }
    }
    if !ui.input(|input| input.pointer.primary_down()) {
        state.painting.stroke.take_if(|underway| underway.pane == pane.layer);
    }
    let pointer = ui.pointer_latest_pos()?;
    match stroke_on(state, pane) {
        Some(underway) if underway.pointer != pointer => drag_to(state, pane, pointer),
        None if !pane.response.hovered() => return None,
        _ => {}
    }
    ui.set_cursor_icon(CursorIcon::Crosshair);
    let hit = pick(pane, sheet.as_ref(), pointer);
    mark(state, pane, &brush, hit);
    hit.map(|hit| hit.bone)
}

fn pick(pane: &mut Pane, sheet: Option<&Sheet>, pointer: Pos2) -> Option<Hit> {
    match sheet {
        Some(sheet) => cloth::pick(pane, sheet, pointer),
        None => pane.pick(pointer),
    }
}

fn stroke_on<'a>(state: &'a State, pane: &Pane) -> Option<&'a Underway> {
    state.painting.stroke.as_ref().filter(|underway| underway.pane == pane.layer)
}

/// Dabs along the way from where the pointer last was.
fn drag_to(state: &mut State, pane: &mut Pane, pointer: Pos2) {
    let Some(mut underway) = state.painting.stroke.take() else { return };
    let from = std::mem::replace(&mut underway.pointer, pointer);
    let dabs = ((from.distance(pointer) / DAB_SPACING).ceil() as usize).clamp(1, MOST_DABS);
    let (sheet, way) =
        (state.painted_cloth(), (1..=dabs).map(|dab| from.lerp(pointer, dab as f32 / dabs as f32)));
    let hits: Vec<Hit> = way.filter_map(|point| pick(pane, sheet.as_ref(), point)).collect();
    let (binding, frames) = (pane.moment.binding(), pane.moment.bodies(pane.layer));
    if let Some(stroke) = &mut underway.on_cloth {
        cloth::dab(state, pane, stroke, &hits);
    } else if state.painting.mode.is_some() {
        state.edit(&format!("Paint {}", state.heat_channel().1.to_lowercase()), |project| {
            for hit in &hits {
                underway.stroke.dab(&mut project.tuning, frames, hit.point, binding.body_of(hit.bone));
            }
        });
    }
    for body in hits.iter().filter_map(|hit| binding.body_of(hit.bone)) {
        let bone = &binding.skeleton.names()[binding.bodies[body].bone];
        underway.ends.get_or_insert_with(|| [bone.clone(), bone.clone()])[1].clone_from(bone);
    }
    state.painting.stroke = Some(underway);
}

/// The bodies of the ramp being dragged, in order.
fn ramp_chain(state: &State) -> Option<Vec<usize>> {
    let [from, to] =
        state.painting.stroke.as_ref().filter(|_| state.painting.mode.is_none())?.ends.as_ref()?;
    let ragdoll = &state.project.tuning().ragdoll;
    Some(paint::chain_between(ragdoll, ragdoll.find(from)?, ragdoll.find(to)?))
}

fn finish(state: &mut State) {
    if let Some(chain) = ramp_chain(state) {
        let ((channel, label), mirror, canvas) =
            (state.heat_channel(), state.painting.mirror, state.canvas());
        let ends = *state.painting.values(channel);
        state.edit(&format!("Ramp {}", label.to_lowercase()), |project| {
            paint::ramp(&mut project.tuning, &canvas, channel, &chain, ends, mirror);
        });
    }
    state.painting.stroke = None;
    state.project.end_gesture();
}

/// The brush's rings on the skin, or the ramp's way through the bodies.
fn mark(state: &State, pane: &mut Pane, brush: &Brush, hit: Option<Hit>) {
    let (overlay, frames) = (&mut pane.scene.overlay, pane.moment.bodies(pane.layer));
    if let Some(chain) = ramp_chain(state) {
        let middle =
            |&body: &usize| Some(frames.get(body)?.point(pane.moment.binding().bodies.get(body)?.center));
        let middles: Vec<_> = chain.iter().filter_map(middle).collect();
        overlay.path(&middles, 4.0, CURSOR_EDGE);
        overlay.path(&middles, 2.0, CURSOR);
        middles.into_iter().for_each(|middle| overlay.dot(middle, 8.0, CURSOR));
    }
    let Some(hit) = hit.filter(|_| state.painting.mode.is_some()) else { return };
    // The brush is a ball, so its outline faces the eye; leaning it to the skin shows where it sits.
    let axis = (hit.normal * 0.5 + pane.camera.rotation() * glam::Vec3::Z).normalize();
    overlay.circle(hit.point, axis, brush.radius, 3.5, CURSOR_EDGE);
    overlay.circle(hit.point, axis, brush.radius, 1.6, CURSOR);
    overlay.circle(hit.point, axis, brush.radius * (1.0 - brush.falloff), 1.0, CURSOR_CORE);
}
