//! Placing the parts of a scenario in the viewport.

use super::gizmo::{self, Subject};
use super::{Pane, Tool};
use crate::drawing::Layer;
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::shared::GizmoMode;
use crate::editor::widgets::{Icon, Part};
use crate::editor::{Shared, Tab};
use eframe::egui::{Key, Pos2, Ui};
use glam::Vec3;
use tonus_lab::model::block::Block;
use tonus_lab::model::scenario::{self, Item, Mover, Scenario};
use tonus_lab::take::{Placed, Take};
use tonus_render::{Color, Overlay};

const CHOSEN: Color = [110, 178, 255, 255];
const MARK: Color = [226, 230, 238, 200];
/// Points from a marker within which a click takes it.
const REACH: f32 = 12.0;
/// In character heights: the arrow of a hit.
const HIT_ARROW: f32 = 0.2;
const PATH_PIECES: usize = 96;
const ICON: Icon = &[
    Part::Outline(&[(8.0, 1.8), (14.0, 4.8), (14.0, 11.2), (8.0, 14.2), (2.0, 11.2), (2.0, 4.8)]),
    Part::Line(&[(2.0, 4.8), (8.0, 7.8), (14.0, 4.8)]),
    Part::Line(&[(8.0, 7.8), (8.0, 14.2)]),
];

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Place",
    help: "Places the scenario's walls, props, path and hits.",
    keys: &[(Keymap::Tonus, PLAIN, Key::D)],
    icon: ICON,
    hints: &["Click: choose a part of the scenario", "Drag a handle: place it", "Shift: finely"],
    tab: Some(Tab::SCENARIO),
    ..ToolInfo::DEFAULT
};

#[derive(Default)]
pub struct PlaceTool;

impl Tool for PlaceTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        let (scenario, chosen, moment) = (shared.scenario()?, shared.item(), pane.moment);
        let (take, frame) = (&moment.drawable.take, &moment.frame);
        let placed: Vec<(Item, Placed)> = scenario
            .items()
            .into_iter()
            .filter_map(|item| Some((item, scenario.place_of(item, take, frame)?)))
            .collect();
        if pane.layer != Layer::Ghost {
            draw_paths(&mut pane.scene.overlay, &scenario, take);
            for (item, place) in &placed {
                draw(
                    &mut pane.scene.overlay,
                    &scenario,
                    *item,
                    place,
                    chosen == Some(*item),
                    moment.drawable.height(),
                );
            }
            if let Some(&(item, Placed { world_from_parent, block, .. })) =
                placed.iter().find(|(item, _)| chosen == Some(*item))
            {
                let (subject, mode) =
                    (Subject { world_from_parent, block, has_own_axes: false }, shared.gizmo_mode);
                let dragged = gizmo::show(ui, shared, pane, &subject, mode);
                if let Some((nudge, (name, _))) = dragged.change.zip(scenario.describe(item)) {
                    shared.edit_scenario(&format!("{} {name}", mode.verb()), |it| {
                        _ = it.nudge(item, nudge, take, frame)
                    });
                }
                if dragged.has_pointer {
                    return None;
                }
            }
        }
        if let Some(pointer) = pane.response.interact_pointer_pos().filter(|_| pane.response.clicked()) {
            shared.choose_item(under(pane, &placed, pointer));
            shared.tab = Tab::SCENARIO;
        }
        None
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        gizmo::modes(ui, shared);
    }

    fn follow_gizmo_mode(&mut self, _: GizmoMode) -> bool {
        true
    }
}

/// The marker at the pointer, or else the nearest solid behind it.
fn under(pane: &Pane, placed: &[(Item, Placed)], pointer: Pos2) -> Option<Item> {
    let ray = pane.ray_through(pointer);
    let distance = |(item, place): &(Item, Placed)| {
        let block = place.in_world();
        if block.half != Vec3::ZERO {
            return Some((*item, block.distance_along(ray.origin, ray.direction)?));
        }
        let miss = pane.on_screen(block.frame.position)?.distance(pointer);
        (miss < REACH).then_some((*item, miss - REACH))
    };
    placed.iter().filter_map(distance).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| item)
}

fn draw_paths(overlay: &mut Overlay, scenario: &Scenario, take: &Take) {
    for mover in [Mover::Root, Mover::Platform] {
        let Some(path) = scenario.path_of(mover).filter(|path| !path.keys.is_empty()) else { continue };
        let seconds = path.keys.iter().map(|key| f64::from(key.time)).fold(take.shot.seconds, f64::max);
        let at = |piece: usize| {
            let time = seconds * piece as f64 / PATH_PIECES as f64;
            let (place, ground) =
                (path.at(time).position, scenario.platform.as_ref().filter(|_| mover == Mover::Root));
            let lift = if mover == Mover::Root { take.shot.ground_under(place) } else { 0.0 };
            ground.map_or(place + Vec3::Y * lift, |platform| platform.path.at(time).point(place))
        };
        overlay.path(&(0..=PATH_PIECES).map(at).collect::<Vec<_>>(), 1.5, MARK);
    }
}

fn draw(
    overlay: &mut Overlay,
    scenario: &Scenario,
    item: Item,
    place: &Placed,
    is_chosen: bool,
    height: f32,
) {
    let (block, color) = (place.in_world(), if is_chosen { CHOSEN } else { MARK });
    let at = block.frame.position;
    let cue = if let Item::Cue(index) = item { scenario.cues.get(index) } else { None };
    match cue.map(|cue| &cue.action) {
        Some(
            scenario::Action::Hit { direction, .. }
            | scenario::Action::React { direction, .. }
            | scenario::Action::Poke { direction, .. },
        ) => {
            let along = place.world_from_parent.rotation * Vec3::from(*direction).normalize_or_zero();
            arrow(overlay, at - along * HIT_ARROW * height, at, color);
        }
        Some(scenario::Action::Throw { from, .. }) => arrow(overlay, (*from).into(), at, color),
        Some(scenario::Action::Drag { path, .. }) => {
            overlay.path(
                &path.iter().map(|&[_, x, y, z]| Vec3::new(x, y, z)).collect::<Vec<_>>(),
                2.0,
                color,
            );
        }
        _ if place.is_arrow => arrow(overlay, place.world_from_parent.position, at, color),
        _ => {}
    }
    if block.half == Vec3::ZERO {
        overlay.dot(at, 8.0, color);
    } else if is_chosen {
        outline(overlay, &block);
    }
}

fn arrow(overlay: &mut Overlay, from: Vec3, to: Vec3, color: Color) {
    overlay.line(from, to, 2.0, color);
    let back = (from - to) * 0.12;
    let (across, up) = back.normalize_or(Vec3::Z).any_orthonormal_pair();
    for side in [across, -across, up, -up] {
        overlay.line(to + back + side * back.length() * 0.4, to, 2.0, color);
    }
}

fn outline(overlay: &mut Overlay, block: &Block) {
    let corners = block.to_box().corners().0;
    for (index, corner) in corners.iter().enumerate() {
        for other in [1, 2, 4].into_iter().filter(|bit| index & bit == 0).map(|bit| corners[index | bit]) {
            overlay.line(*corner, other, 1.2, CHOSEN);
        }
    }
}
