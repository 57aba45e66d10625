//! Poking, dragging and throwing things at the character. Each gesture becomes a cue of the scenario.

use super::{Pane, Tool};
use crate::drawing::Layer;
use crate::editor::Shared;
use crate::editor::Tab;
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::widgets::{self, Icon, Part, Pointer, Scale, form};
use eframe::egui::{CursorIcon, Key, Pos2, Ui};
use glam::Vec3;
use tonus_lab::model::block::tidy;
use tonus_lab::model::scenario::{self, Cue, usual_reaction};
use tonus_render::Color;

/// Points that the pointer moves before a press is a drag.
const DRAG_AFTER: f32 = 8.0;
/// Seconds: the least between two points of a drag's path, and the least that a drag lasts.
const SAMPLE_GAP: f32 = 1.0 / 30.0;
const SHORTEST_DRAG: f32 = 0.2;
/// Seconds for which a drag that is under way pulls on ahead of the playhead, so that the take on show has
/// not let go by the time that the next one is ready.
const PULL_AHEAD: f32 = 1.0;
const LEASH: Color = [255, 236, 130, 255];
const ICON: Icon = &[
    Part::Line(&[(1.5, 14.5), (8.5, 7.5)]),
    Part::Line(&[(4.5, 7.5), (8.5, 7.5), (8.5, 11.5)]),
    Part::Line(&[(10.0, 1.5), (10.0, 4.0)]),
    Part::Line(&[(14.0, 2.0), (12.0, 4.0)]),
    Part::Line(&[(14.5, 6.0), (12.0, 6.0)]),
];

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Poke",
    help: "Pokes, drags and throws things at the character, and keeps that in the scenario.",
    keys: &[(Keymap::Tonus, PLAIN, Key::X)],
    icon: ICON,
    hints: &["Click the character: poke or throw", "Drag it: pull"],
    offered_on: &[
        Tab::REACTIONS,
        Tab::HITS,
        Tab::BEHAVIOURS,
        Tab::BALANCE,
        Tab::VALUES,
        Tab::PROFILE,
        Tab::SCENARIO,
        Tab::LOCOMOTION,
    ],
    doing: Some("Poking"),
    ..ToolInfo::DEFAULT
};

#[derive(Clone, Copy, PartialEq)]
enum Click {
    Pokes,
    Hits,
    Throws,
}

pub struct PokeTool {
    click: Click,
    /// m/s, of a hit.
    speed: f32,
    /// Empty until one is chosen.
    reaction: String,
    /// Multiplies a poke's impulse and a ball's mass.
    strength: f32,
}

impl Default for PokeTool {
    fn default() -> Self {
        Self { click: Click::Pokes, speed: 1.5, reaction: String::new(), strength: 1.0 }
    }
}

/// The gesture: the button is down on the character.
struct Press {
    pane: Layer,
    pointer: Pos2,
    bone: String,
    /// Where the skin was taken: in its body's frame, and in the world.
    point: Vec3,
    place: Vec3,
    /// Once it is a drag: when it began, its path so far, and its place among the cues if it has been written.
    drag: Option<(f32, Vec<[f32; 4]>, Option<usize>)>,
}

impl Tool for PokeTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        let (layer, is_down) = (pane.layer, ui.input(|input| input.pointer.primary_down()));
        let is_here =
            |shared: &Shared| shared.gesture.get::<Press>().is_some_and(|press| press.pane == layer);
        for event in pane.pointer_events(ui) {
            match event {
                Pointer::Press(pos) => {
                    press(pane, pos).into_iter().for_each(|press| shared.begin_gesture(press))
                }
                Pointer::Release(pos) if is_here(shared) => {
                    let mut press: Press = shared.gesture.take()?;
                    pull(shared, pane, &mut press, pos, false);
                    if press.drag.is_none() {
                        self.strike(shared, pane, &press);
                    }
                    shared.end_gesture();
                }
                _ => {}
            }
        }
        if pane.response.hovered() {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        let pointer = ui.pointer_latest_pos().filter(|_| is_here(shared))?;
        shared.continue_gesture(|shared, press| pull(shared, pane, press, pointer, is_down));
        None
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let gestures =
            shared.scenario().map_or(0, |scenario| scenario.cues.iter().filter(|cue| is_poke(cue)).count());
        widgets::heading(ui, "Poke", |ui| {
            let help = "Removes every poke, drag and throw from the scenario.";
            if widgets::button(ui, gestures > 0, "Clear all", help) {
                shared.edit_scenario("Clear pokes", |scenario| scenario.cues.retain(|cue| !is_poke(cue)));
            }
        });
        let options = [
            (Click::Pokes, "Pokes", "A click fires a reaction at that point."),
            (Click::Hits, "Hits", "A click hits that point, and the table of hits chooses the reaction."),
            (Click::Throws, "Throws", "A click throws a ball at that point."),
        ];
        form::choice(
            ui,
            "A click",
            "What a click on the character does. A drag always pulls.",
            &options,
            &mut self.click,
        );
        if self.click == Click::Pokes {
            self.reaction = self.reaction(shared).unwrap_or_default();
            let reactions = shared.project.tuning().reactions.keys().map(|name| (name.clone(), name));
            form::pick(ui, "Reaction", "The reaction that a poke fires.", reactions, &mut self.reaction);
        }
        let scale = Scale { allowed: 0.05..=10.0, full: 3.0, unit: "×" };
        if self.click == Click::Hits {
            form::number(
                ui,
                "Strength",
                "The speed that the whole character gains.",
                form::STRENGTH,
                &mut self.speed,
            );
        } else {
            form::number(
                ui,
                "Strength",
                "How hard a poke is, or how heavy a ball.",
                scale,
                &mut self.strength,
            );
        }
        let kept = match gestures {
            0 => {
                "Click or drag the character. What you do is kept in the scenario, and plays again each time."
                    .to_owned()
            }
            _ => format!(
                "{} kept, as cues on the timeline.",
                widgets::count(gestures, "gesture is", "gestures are")
            ),
        };
        widgets::note(ui, kept);
    }
}

fn press(pane: &mut Pane, pointer: Pos2) -> Option<Press> {
    let hit = pane.pick(pointer)?;
    let body = pane.moment.binding().body_of(hit.bone)?;
    let bone = pane.moment.drawable.ragdoll().bodies.get(body)?.bone.clone();
    let point = pane.moment.bodies(pane.layer).get(body)?.inverse().point(hit.point);
    Some(Press { pane: pane.layer, pointer, bone, point, place: hit.point, drag: None })
}

impl PokeTool {
    fn reaction(&self, shared: &Shared) -> Option<String> {
        let exists = shared.project.tuning().reactions.contains_key(&self.reaction);
        exists.then(|| self.reaction.clone()).or_else(|| usual_reaction(shared.project.tuning()))
    }

    fn strike(&self, shared: &mut Shared, pane: &Pane, press: &Press) {
        let (direction, strength) = (pane.ray_through(press.pointer).direction, self.strength);
        let (bone, point) = (press.bone.clone(), tidy(press.point));
        let own_way = tidy(pane.moment.frame.root.rotation.conjugate() * direction);
        let (label, action) = if self.click == Click::Throws {
            let mut ball = scenario::Action::ball(press.place, direction, pane.moment.binding().size);
            if let scenario::Action::Throw { mass, .. } = &mut ball {
                *mass = (*mass * strength).clamp(*scenario::MASSES.start(), *scenario::MASSES.end());
            }
            ("Throw a ball", ball)
        } else if self.click == Click::Hits {
            (
                "Hit",
                scenario::Action::Hit { bone, direction: own_way, strength: self.speed, point: Some(point) },
            )
        } else if let Some(reaction) = self.reaction(shared) {
            ("Poke", scenario::Action::Poke { reaction, bone, point, direction: own_way, scale: strength })
        } else {
            return shared
                .refuse("Nothing was poked", "The project has no reaction. Make one on the Reactions tab.");
        };
        shared.put_cue(label, Cue { time: shared.cue_time(), action }, None);
    }
}

/// Records where the pointer has pulled to, in the plane that faces the camera.
fn pull(shared: &mut Shared, pane: &mut Pane, press: &mut Press, pointer: Pos2, is_down: bool) {
    if press.drag.is_none() && press.pointer.distance(pointer) < DRAG_AFTER {
        return;
    }
    let (ray, facing) = (pane.ray_through(pointer), pane.camera.rotation() * Vec3::Z);
    let hand =
        ray.origin + ray.direction * (press.place - ray.origin).dot(facing) / ray.direction.dot(facing);
    let timed = |seconds: f32, place: Vec3| {
        let [x, y, z] = tidy(place);
        [(seconds * 1000.0).round() / 1000.0, x, y, z]
    };
    let (start, path, place) =
        press.drag.get_or_insert_with(|| (shared.cue_time(), vec![timed(0.0, press.place)], None));
    let (seconds, latest) = (shared.cue_time() - *start, path.last().map_or(0.0, |point| point[0]));
    if !is_down {
        path.push(timed(seconds.max(latest + SAMPLE_GAP).max(SHORTEST_DRAG), hand));
    } else if seconds >= latest + SAMPLE_GAP {
        path.push(timed(seconds, hand));
    }
    // Each edit abandons the take that is being made, so the next waits for it.
    if !is_down || place.is_none() || shared.simulator.is_current() {
        let ahead = path.last().filter(|_| is_down).map(|last| timed(last[0] + PULL_AHEAD, hand));
        let (bone, path) = (press.bone.clone(), path.iter().copied().chain(ahead).collect());
        let action = scenario::Action::Drag { bone, point: tidy(press.point), path };
        *place = Some(shared.put_cue("Drag the character", Cue { time: *start, action }, *place));
    }
    if let Some(frame) = pane.frame_of(&press.bone) {
        pane.scene.overlay.line(frame.point(press.point), hand, 2.0, LEASH);
        pane.scene.overlay.dot(hand, 9.0, LEASH);
    }
}

fn is_poke(cue: &Cue) -> bool {
    matches!(
        cue.action,
        scenario::Action::Hit { point: Some(_), .. }
            | scenario::Action::Poke { .. }
            | scenario::Action::Drag { .. }
            | scenario::Action::Throw { .. }
    )
}
