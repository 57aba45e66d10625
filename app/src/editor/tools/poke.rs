//! Poking, dragging and throwing things at the character. Each gesture becomes a cue of the scenario.

use super::Tool;
use super::gizmo::ray_through;
use crate::editor::State;
use crate::editor::action::Action;
use crate::editor::viewport::Pane;
use crate::editor::widgets;
use crate::editor::widgets::form::{self, Scale};
use crate::editor::widgets::icons::{Icon, Part};
use crate::staging::Layer;
use eframe::egui::{Button, CursorIcon, Event, PointerButton, Pos2, Ui};
use glam::Vec3;
use tonus_lab::model::block::tidy;
use tonus_lab::model::scenario::{self, Cue, Item, usual_reaction};
use tonus_render::Color;

/// Points that the pointer moves before a press is a drag.
const DRAG_AFTER: f32 = 8.0;
/// Seconds: the least between two points of a drag's path, and the least that a drag lasts.
const SAMPLE_GAP: f32 = 1.0 / 30.0;
const SHORTEST_DRAG: f32 = 0.2;
/// Seconds for which a drag that is still held pulls on ahead of the playhead, so that the take on show has
/// not let go by the time that the next one is ready.
const HELD_AHEAD: f32 = 1.0;
const LEASH: Color = [255, 236, 130, 255];
const ICON: Icon = &[
    Part::Line(&[(1.5, 14.5), (8.5, 7.5)]),
    Part::Line(&[(4.5, 7.5), (8.5, 7.5), (8.5, 11.5)]),
    Part::Line(&[(10.0, 1.5), (10.0, 4.0)]),
    Part::Line(&[(14.0, 2.0), (12.0, 4.0)]),
    Part::Line(&[(14.5, 6.0), (12.0, 6.0)]),
];

pub const TOOL: Tool = Tool {
    action: Action::PokeTool,
    icon: ICON,
    doing: Some("Poking"),
    hint: "Click the character: poke or throw     Drag it: pull     Right drag: orbit     Scroll: zoom",
    is_passive: false,
    shows_heat: false,
    work,
    settings: Some(settings),
};

pub struct Poking {
    throws: bool,
    /// Empty until one is chosen.
    reaction: String,
    /// Multiplies a poke's impulse and a ball's mass.
    strength: f32,
    pub press: Option<Press>,
}

impl Default for Poking {
    fn default() -> Self {
        Self { throws: false, reaction: String::new(), strength: 1.0, press: None }
    }
}

/// The button, held down on the character.
pub struct Press {
    pane: Layer,
    pointer: Pos2,
    bone: String,
    /// Where the skin was taken: in its body's frame, and in the world.
    point: Vec3,
    place: Vec3,
    /// Once it is a drag: when it began, its path so far, and its place among the cues if it has been written.
    drag: Option<(f32, Vec<[f32; 4]>, Option<usize>)>,
}

fn work(ui: &Ui, state: &mut State, pane: &mut Pane) -> Option<usize> {
    for event in ui.input(|input| input.events.clone()) {
        let Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers } = event else {
            continue;
        };
        if pressed && !modifiers.alt && pane.is_exposed_at(ui, pos) {
            state.project.end_gesture();
            state.handwork.poking.press = press(pane, pos);
        } else if let Some(mut press) =
            state.handwork.poking.press.take_if(|press| !pressed && press.pane == pane.layer)
        {
            pull(state, pane, &mut press, pos, false);
            if press.drag.is_none() {
                strike(state, pane, &press);
            }
            state.project.end_gesture();
        }
    }
    if pane.response.hovered() {
        ui.set_cursor_icon(CursorIcon::Crosshair);
    }
    let mut press = state.handwork.poking.press.take_if(|press| press.pane == pane.layer)?;
    let is_held = ui.input(|input| input.pointer.primary_down());
    pull(state, pane, &mut press, ui.pointer_latest_pos()?, is_held);
    state.handwork.poking.press = is_held.then_some(press);
    None
}

fn press(pane: &mut Pane, pointer: Pos2) -> Option<Press> {
    let hit = pane.pick(pointer)?;
    let body = pane.moment.binding().body_of(hit.bone)?;
    let bone = pane.moment.staged.ragdoll().bodies.get(body)?.bone.clone();
    let point = pane.moment.bodies(pane.layer).get(body)?.inverse().point(hit.point);
    Some(Press { pane: pane.layer, pointer, bone, point, place: hit.point, drag: None })
}

fn reaction(state: &State) -> Option<String> {
    let chosen = &state.handwork.poking.reaction;
    state
        .project
        .tuning()
        .reactions
        .contains_key(chosen)
        .then(|| chosen.clone())
        .or_else(|| usual_reaction(state.document()))
}

/// Writes a cue, over the one at `place` if there is one, and plays on. It gives the cue's place.
fn keep(state: &mut State, label: &str, cue: Cue, place: Option<usize>) -> usize {
    let (seconds, mut written) = (state.duration(), 0);
    state.edit_scenario(label, |scenario| {
        scenario.make_room_for(&cue, seconds);
        written = place.unwrap_or(usize::MAX).min(scenario.cues.len());
        scenario.cues.splice(written..scenario.cues.len().min(written + 1), [cue]);
    });
    state.choose_item(Some(Item::Cue(written)));
    state.playback.playing = true;
    written
}

/// The playhead, to a millisecond.
pub(super) fn now(state: &State) -> f32 {
    (state.playback.time.min(state.duration()) * 1000.0).round() / 1000.0
}

fn strike(state: &mut State, pane: &Pane, press: &Press) {
    let (direction, strength) = (ray_through(pane, press.pointer).direction, state.handwork.poking.strength);
    let (label, action) = if state.handwork.poking.throws {
        let mut ball = scenario::Action::ball(press.place, direction, pane.moment.binding().size);
        if let scenario::Action::Throw { mass, .. } = &mut ball {
            *mass = (*mass * strength).clamp(*scenario::MASSES.start(), *scenario::MASSES.end());
        }
        ("Throw a ball", ball)
    } else if let Some(reaction) = reaction(state) {
        let (bone, direction) =
            (press.bone.clone(), tidy(pane.moment.frame.root.rotation.conjugate() * direction));
        (
            "Poke",
            scenario::Action::Poke { reaction, bone, point: tidy(press.point), direction, scale: strength },
        )
    } else {
        return state
            .refuse("Nothing was poked", "The project has no reaction. Make one on the Reactions tab.");
    };
    keep(state, label, Cue { time: now(state), action }, None);
}

/// Records where the pointer has pulled to, in the plane that faces the camera.
fn pull(state: &mut State, pane: &mut Pane, press: &mut Press, pointer: Pos2, is_held: bool) {
    if press.drag.is_none() && press.pointer.distance(pointer) < DRAG_AFTER {
        return;
    }
    let (ray, facing) = (ray_through(pane, pointer), pane.camera.rotation() * Vec3::Z);
    let hand =
        ray.origin + ray.direction * (press.place - ray.origin).dot(facing) / ray.direction.dot(facing);
    let timed = |seconds: f32, place: Vec3| {
        let [x, y, z] = tidy(place);
        [(seconds * 1000.0).round() / 1000.0, x, y, z]
    };
    let (start, path, place) =
        press.drag.get_or_insert_with(|| (now(state), vec![timed(0.0, press.place)], None));
    let (seconds, latest) = (now(state) - *start, path.last().map_or(0.0, |point| point[0]));
    if !is_held {
        path.push(timed(seconds.max(latest + SAMPLE_GAP).max(SHORTEST_DRAG), hand));
    } else if seconds >= latest + SAMPLE_GAP {
        path.push(timed(seconds, hand));
    }
    // Each edit abandons the take that is being made, so the next waits for it.
    if !is_held || place.is_none() || state.simulator.is_current() {
        let ahead = path.last().filter(|_| is_held).map(|last| timed(last[0] + HELD_AHEAD, hand));
        let (bone, path) = (press.bone.clone(), path.iter().copied().chain(ahead).collect());
        let action = scenario::Action::Drag { bone, point: tidy(press.point), path };
        *place = Some(keep(state, "Drag the character", Cue { time: *start, action }, *place));
    }
    if let Some(frame) = super::shape::frame_of(pane, &press.bone) {
        pane.scene.overlay.line(frame.point(press.point), hand, 2.0, LEASH);
        pane.scene.overlay.dot(hand, 9.0, LEASH);
    }
}

fn is_gesture(cue: &Cue) -> bool {
    matches!(
        cue.action,
        scenario::Action::Poke { .. } | scenario::Action::Drag { .. } | scenario::Action::Throw { .. }
    )
}

fn settings(ui: &mut Ui, state: &mut State) {
    let gestures =
        state.scenario().map_or(0, |scenario| scenario.cues.iter().filter(|cue| is_gesture(cue)).count());
    widgets::heading(ui, "Poke", |ui| {
        let clear = ui.add_enabled(gestures > 0, Button::new("Clear all"));
        if clear.on_hover_text("Removes every poke, drag and throw from the scenario.").clicked() {
            state.edit_scenario("Clear pokes", |scenario| scenario.cues.retain(|cue| !is_gesture(cue)));
        }
    });
    let (current, reactions) = (reaction(state).unwrap_or_default(), state.project.tuning().reactions.keys());
    let reactions: Vec<_> = reactions.map(|name| (name.clone(), name.clone())).collect();
    let poking = &mut state.handwork.poking;
    let options = [
        (false, "Pokes", "A click fires a reaction at that point."),
        (true, "Throws", "A click throws a ball at that point."),
    ];
    form::choice(
        ui,
        "A click",
        "What a click on the character does. A drag always pulls.",
        &options,
        &mut poking.throws,
    );
    if !poking.throws {
        poking.reaction = current;
        form::pick(ui, "Reaction", "The reaction that a poke fires.", reactions, &mut poking.reaction);
    }
    let scale = Scale { allowed: 0.05..=10.0, full: 3.0, unit: "×" };
    form::number(ui, "Strength", "How hard a poke is, or how heavy a ball.", scale, &mut poking.strength);
    let kept = match gestures {
        0 => "Click or drag the character. What you do is kept in the scenario, and plays again each time."
            .to_owned(),
        _ => format!(
            "{} kept. The Scenario tab lists them.",
            widgets::count(gestures, "gesture is", "gestures are")
        ),
    };
    widgets::note(ui, kept);
}
