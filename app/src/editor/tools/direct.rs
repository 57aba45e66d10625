//! Giving a balancing character orders in the viewport: goals, strikes, a weapon's path. Each becomes a cue.

use super::Tool;
use super::gizmo::{self, Mode, Subject, ray_through};
use crate::editor::State;
use crate::editor::action::Action;
use crate::editor::panels::balance::set_standing;
use crate::editor::panels::balance::steering::Steering;
use crate::editor::viewport::Pane;
use crate::editor::widgets::icons::{Icon, Part};
use crate::editor::widgets::{self, form};
use crate::staging::{Layer, ORDER_COLOR};
use eframe::egui::{Button, Event, PointerButton, Pos2, Ui};
use glam::{Quat, Vec3};
use tonus_core::Limb;
use tonus_core::authoring::Rigid;
use tonus_lab::model::block::{Block, Nudge, tidy};
use tonus_lab::model::scenario::{self, Cue, Item, Order, Swing};

/// Points from a mark within which a press takes it.
const GRAB: f32 = 10.0;
/// Of the limb's reach: the gap between the points of a drawn path.
const PATH_GAP: f32 = 0.3;
/// Points of a drawn path: several turns about the character.
const LONGEST_PATH: usize = 128;
/// m/s of a new swing and of a shove, at size 1.
const SWING_SPEED: f32 = 3.0;
const SHOVE_SPEED: f32 = 1.0;
const REACH_SECONDS: f32 = 1.5;
const DAMAGE: f32 = 0.4;
const ICON: Icon = &[
    Part::Line(&[(4.0, 14.5), (4.0, 1.5)]),
    Part::Outline(&[(4.0, 2.0), (13.0, 5.0), (4.0, 8.0)]),
    Part::Line(&[(1.5, 14.5), (9.0, 14.5)]),
];
const LIMBS: [(Limb, &str); 4] = [
    (Limb::LeftHand, "left hand"),
    (Limb::RightHand, "right hand"),
    (Limb::LeftFoot, "left foot"),
    (Limb::RightFoot, "right foot"),
];

pub const TOOL: Tool = Tool {
    action: Action::DirectTool,
    icon: ICON,
    doing: None,
    hint: "Click: give the order at the playhead     Drag: draw a swing     Click a mark: move it     Right drag: orbit",
    is_passive: false,
    shows_heat: false,
    work,
    settings: Some(settings),
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Kind {
    #[default]
    Walk,
    Look,
    Strike,
    Reach,
    Shove,
    Damage,
    Sever,
}

const KINDS: [(Kind, &str); 7] = [
    (Kind::Walk, "walk to a place"),
    (Kind::Look, "look there"),
    (Kind::Strike, "strike there"),
    (Kind::Reach, "reach there"),
    (Kind::Shove, "shove the character"),
    (Kind::Damage, "damage the character"),
    (Kind::Sever, "sever a limb"),
];

#[derive(Default)]
pub struct Directing {
    kind: Kind,
    limb: Option<Limb>,
    /// Where the button went down, and the path since.
    stroke: Option<(Pos2, Vec<Vec3>)>,
    /// The cue, and its point, that the gizmo holds.
    held: Option<(usize, usize)>,
    pub steering: Option<Steering>,
    /// So that the keyboard's ways are those of the screen.
    pub camera_yaw: f32,
}

impl Directing {
    fn limb(&self) -> Limb {
        self.limb.unwrap_or(Limb::RightHand)
    }
}

/// Adds an order at the playhead, and plays on.
pub fn give_order(state: &mut State, label: &str, order: Order) {
    let (seconds, mut place) = (state.duration(), 0);
    let needs_balance = !matches!(order, Order::Sever { .. } | Order::Shove { .. });
    let cue = Cue { time: super::poke::now(state), action: scenario::Action::Order(order) };
    state.edit_scenario(label, |scenario| {
        set_standing(scenario, needs_balance || scenario.balance.is_some());
        scenario.make_room_for(&cue, seconds);
        place = scenario.cues.len();
        scenario.cues.push(cue);
    });
    state.choose_item(Some(Item::Cue(place)));
    state.playback.playing = true;
}

fn points_of(cue: &mut Cue) -> &mut [[f32; 3]] {
    if let scenario::Action::Order(order) = &mut cue.action { order.points_mut() } else { &mut [] }
}

fn work(ui: &Ui, state: &mut State, pane: &mut Pane) -> Option<usize> {
    if pane.layer == Layer::Ghost {
        return None;
    }
    state.directing.camera_yaw = pane.camera.yaw;
    let mut marks = Vec::new();
    for (index, cue) in state.scenario()?.cues.iter_mut().enumerate() {
        marks.extend(points_of(cue).iter().enumerate().map(|(point, at)| ((index, point), Vec3::from(*at))));
        if let scenario::Action::Order(Order::Swing(swing)) = &cue.action {
            pane.scene.overlay.path(&swing.curve(), 1.0, ORDER_COLOR);
        }
    }
    marks.iter().for_each(|(_, at)| pane.scene.overlay.dot(*at, 7.0, ORDER_COLOR));
    let held = marks.iter().find(|(mark, _)| Some(*mark) == state.directing.held);
    if held.is_some_and(|&(mark, at)| drag_mark(ui, state, pane, mark, at))
        && state.directing.stroke.is_none()
    {
        return None;
    }
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
                if !modifiers.alt && pane.is_exposed_at(ui, pos) =>
            {
                let is_near =
                    |at: Vec3| gizmo::on_screen(pane, at).is_some_and(|place| place.distance(pos) < GRAB);
                state.directing.held = marks.iter().find(|(_, at)| is_near(*at)).map(|(mark, _)| *mark);
                state.directing.stroke = state.directing.held.is_none().then(|| (pos, Vec::new()));
                draw_to(state, pane, pos);
            }
            Event::PointerMoved(pos) => _ = draw_to(state, pane, pos),
            Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                _ = finish(state, pane)
            }
            _ => {}
        }
    }
    pane.scene.overlay.path(&state.directing.stroke.as_ref()?.1, 2.0, ORDER_COLOR);
    None
}

/// It says whether the gizmo has the pointer.
fn drag_mark(ui: &Ui, state: &mut State, pane: &mut Pane, (cue, point): (usize, usize), at: Vec3) -> bool {
    let block = Block { frame: Rigid::new(at, Quat::IDENTITY), half: Vec3::ZERO };
    let subject = Subject { world_from_parent: Rigid::IDENTITY, block, has_own_axes: false };
    let dragged = gizmo::show(ui, state, pane, &subject, Mode::Move);
    if let Some(Nudge::Move(by)) = dragged.change {
        state.edit_scenario("Move order", |scenario| {
            if let Some(point) = scenario.cues.get_mut(cue).and_then(|cue| points_of(cue).get_mut(point)) {
                *point = tidy(at + by);
            }
        });
    }
    dragged.has_pointer
}

/// The point under the pointer that the limb reaches at ease, on the side that the character faces; and that reach.
fn within_reach(pane: &Pane, limb: Limb, pointer: Pos2) -> Option<(Vec3, f32)> {
    let (middle, radius) = pane.moment.staged.take.reach_of(limb, &pane.moment.frame)?;
    let ray = ray_through(pane, pointer);
    let nearest = ray.origin + ray.direction * (middle - ray.origin).dot(ray.direction) - middle;
    let front = pane.moment.bodies(pane.layer).first()?.rotation * Vec3::Z;
    let depth =
        (radius * radius - nearest.length_squared()).max(0.0).sqrt() * ray.direction.dot(front).signum();
    Some((middle + (nearest + ray.direction * depth).normalize_or(front) * radius, radius))
}

fn draw_to(state: &mut State, pane: &Pane, pointer: Pos2) -> Option<()> {
    let limb = state.directing.limb();
    let (_, path) = state.directing.stroke.as_mut().filter(|(_, path)| path.len() < LONGEST_PATH)?;
    let (point, reach) = within_reach(pane, limb, pointer)?;
    path.last().is_none_or(|last| last.distance(point) > PATH_GAP * reach).then(|| path.push(point))
}

fn finish(state: &mut State, pane: &mut Pane) -> Option<()> {
    let ((pointer, path), limb) = (state.directing.stroke.take()?, state.directing.limb());
    let (ray, pace) = (ray_through(pane, pointer), pane.moment.binding().size.sqrt());
    let reached = path.first().map(|point| tidy(*point));
    let order = match state.directing.kind {
        _ if path.len() > 1 => {
            let speed = (SWING_SPEED * pace * 10.0).round() / 10.0;
            Order::Swing(Swing { limb, path: path.into_iter().map(tidy).collect(), speed })
        }
        Kind::Walk => Order::WalkTo { point: tidy(pane.moment.staged.ground_along(ray)?) },
        Kind::Look => Order::LookAt { point: reached? },
        Kind::Strike => Order::Strike { limb, point: reached },
        Kind::Reach => Order::Reach { limb, point: reached?, seconds: REACH_SECONDS },
        Kind::Shove => Order::Shove {
            velocity: tidy(ray.direction.with_y(0.0).normalize_or_zero() * SHOVE_SPEED * pace),
        },
        Kind::Damage => Order::Damage { amount: DAMAGE },
        Kind::Sever => {
            let bone = pane.pick(pointer)?.bone;
            let body = pane.moment.binding().body_of(bone).filter(|&body| body > 0)?;
            Order::Sever { bone: pane.moment.staged.ragdoll().bodies.get(body)?.bone.clone() }
        }
    };
    give_order(state, "Give an order", order);
    Some(())
}

fn settings(ui: &mut Ui, state: &mut State) {
    let is_order = |cue: &Cue| matches!(cue.action, scenario::Action::Order(_));
    let has_orders = state.scenario().is_some_and(|scenario| scenario.cues.iter().any(is_order));
    widgets::heading(ui, "Direct", |ui| {
        let clear = ui.add_enabled(has_orders, Button::new("Clear all"));
        if clear.on_hover_text("Removes every order from the scenario.").clicked() {
            state.edit_scenario("Clear orders", |scenario| scenario.cues.retain(|cue| !is_order(cue)));
        }
    });
    let (mut limb, directing) = (state.directing.limb(), &mut state.directing);
    let help = "The order that a click gives. A drag always draws a swing.";
    form::pick(ui, "A click", help, KINDS.map(|(kind, text)| (kind, text.to_owned())), &mut directing.kind);
    pick_limb(ui, &mut limb);
    directing.limb = Some(limb);
    widgets::note(ui, "Drag to draw the path of the weapon's tip. The Scenario tab lists the orders.");
}

pub fn pick_limb(ui: &mut Ui, limb: &mut Limb) {
    form::pick(
        ui,
        "Limb",
        "What strikes, reaches or swings.",
        LIMBS.map(|(limb, text)| (limb, text.to_owned())),
        limb,
    );
}
