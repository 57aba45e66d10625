//! Giving a balancing character orders in the viewport: goals, strikes, a weapon's path. Each becomes a cue.

use super::gizmo::{self, Subject};
use super::{Pane, Tool};
use crate::drawing::{Layer, ORDER_COLOR};
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::shared::GizmoMode;
use crate::editor::widgets::{self, Icon, Part, Pointer, form};
use crate::editor::{Shared, Tab};
use eframe::egui::{Key, Pos2, Ui};
use glam::Vec3;
use tonus_core::Limb;
use tonus_core::authoring::Rigid;
use tonus_lab::model::block::{Nudge, tidy};
use tonus_lab::model::scenario::{self, Cue, Item, Length, Order, Scenario, Swing};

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
/// Seconds that a scenario which lasted as long as its clip is given once it has none.
const NEW_LENGTH: f32 = 6.0;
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

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Direct",
    help: "Gives a character that stands by itself goals, strikes and a weapon's path.",
    keys: &[(Keymap::Tonus, PLAIN, Key::U)],
    icon: ICON,
    hints: &["Click: give the order at the playhead", "Drag: draw a swing", "Click a mark: move it"],
    tab: Some(Tab::BALANCE),
    ..ToolInfo::DEFAULT
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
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

pub struct DirectTool {
    kind: Kind,
    limb: Limb,
    /// The cue, and its point, that has the gizmo.
    chosen: Option<(usize, usize)>,
}

impl Default for DirectTool {
    fn default() -> Self {
        Self { kind: Kind::Walk, limb: Limb::RightHand, chosen: None }
    }
}

/// The gesture: where the button went down, and the path since.
struct Stroke(Pos2, Vec<Vec3>);

/// Adds an order at the playhead, and plays on.
pub fn give_order(shared: &mut Shared, label: &str, order: Order) {
    let (seconds, mut place) = (shared.duration(), 0);
    let needs_balance = !matches!(order, Order::Sever { .. } | Order::Shove { .. });
    let cue = Cue { time: shared.cue_time(), action: scenario::Action::Order(order) };
    shared.edit_scenario(label, |scenario| {
        set_standing(scenario, needs_balance || scenario.balance.is_some());
        scenario.make_room_for(&cue, seconds);
        place = scenario.cues.len();
        scenario.cues.push(cue);
    });
    shared.choose_item(Some(Item::Cue(place)));
    shared.playback.playing = true;
}

/// Switches a scenario between playing a clip and standing by itself.
pub fn set_standing(scenario: &mut Scenario, stands: bool) {
    if stands && scenario.balance.is_none() && matches!(scenario.length, Length::ClipPlus(_)) {
        scenario.length = Length::Seconds(NEW_LENGTH);
    }
    scenario.balance = stands.then(|| scenario.balance.unwrap_or_default());
}

fn points_of(cue: &mut Cue) -> &mut [[f32; 3]] {
    if let scenario::Action::Order(order) = &mut cue.action { order.points_mut() } else { &mut [] }
}

impl Tool for DirectTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        if pane.layer == Layer::Ghost {
            return None;
        }
        let mut marks = Vec::new();
        for (index, cue) in shared.scenario()?.cues.iter_mut().enumerate() {
            marks.extend(
                points_of(cue).iter().enumerate().map(|(point, at)| ((index, point), Vec3::from(*at))),
            );
            if let scenario::Action::Order(Order::Swing(swing)) = &cue.action {
                pane.scene.overlay.path(&swing.curve(), 1.0, ORDER_COLOR);
            }
        }
        marks.iter().for_each(|(_, at)| pane.scene.overlay.dot(*at, 7.0, ORDER_COLOR));
        let chosen = marks.iter().find(|(mark, _)| Some(*mark) == self.chosen);
        if chosen.is_some_and(|&(mark, at)| drag_mark(ui, shared, pane, mark, at)) {
            return None;
        }
        for event in pane.pointer_events(ui) {
            match event {
                Pointer::Press(pos) => {
                    let is_near =
                        |at: Vec3| pane.on_screen(at).is_some_and(|place| place.distance(pos) < GRAB);
                    self.chosen = marks.iter().find(|(_, at)| is_near(*at)).map(|(mark, _)| *mark);
                    if self.chosen.is_none() {
                        shared.begin_gesture(Stroke(pos, Vec::new()));
                        self.draw_to(shared, pane, pos);
                    }
                }
                Pointer::Move(pos) => _ = self.draw_to(shared, pane, pos),
                Pointer::Release(_) => _ = self.finish(shared, pane),
            }
        }
        pane.scene.overlay.path(&shared.gesture.get::<Stroke>()?.1, 2.0, ORDER_COLOR);
        None
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let is_order = |cue: &Cue| matches!(cue.action, scenario::Action::Order(_));
        let has_orders = shared.scenario().is_some_and(|scenario| scenario.cues.iter().any(is_order));
        widgets::heading(ui, "Direct", |ui| {
            if widgets::button(ui, has_orders, "Clear all", "Removes every order from the scenario.") {
                shared.edit_scenario("Clear orders", |scenario| scenario.cues.retain(|cue| !is_order(cue)));
            }
        });
        let help = "The order that a click gives. A drag always draws a swing.";
        form::pick(ui, "A click", help, KINDS, &mut self.kind);
        pick_limb(ui, &mut self.limb);
        widgets::note(ui, "Drag to draw the path of the weapon's tip. Test > Scenario lists the orders.");
    }
}

/// It says whether the gizmo has the pointer.
fn drag_mark(ui: &Ui, shared: &mut Shared, pane: &mut Pane, (cue, point): (usize, usize), at: Vec3) -> bool {
    let dragged = gizmo::show(ui, shared, pane, &Subject::point(Rigid::IDENTITY, at), GizmoMode::Move);
    if let Some(Nudge::Move(by)) = dragged.change {
        shared.edit_scenario("Move order", |scenario| {
            if let Some(point) = scenario.cues.get_mut(cue).and_then(|cue| points_of(cue).get_mut(point)) {
                *point = tidy(at + by);
            }
        });
    }
    dragged.has_pointer
}

/// The point under the pointer that the limb reaches at ease, on the side that the character faces; and that reach.
fn within_reach(pane: &Pane, limb: Limb, pointer: Pos2) -> Option<(Vec3, f32)> {
    let (middle, radius) = pane.moment.drawable.take.reach_of(limb, &pane.moment.frame)?;
    let ray = pane.ray_through(pointer);
    let nearest = ray.origin + ray.direction * (middle - ray.origin).dot(ray.direction) - middle;
    let front = pane.moment.bodies(pane.layer).first()?.rotation * Vec3::Z;
    let depth =
        (radius * radius - nearest.length_squared()).max(0.0).sqrt() * ray.direction.dot(front).signum();
    Some((middle + (nearest + ray.direction * depth).normalize_or(front) * radius, radius))
}

impl DirectTool {
    fn draw_to(&self, shared: &mut Shared, pane: &Pane, pointer: Pos2) -> Option<()> {
        let Stroke(_, path) =
            shared.gesture.get_mut().filter(|it: &&mut Stroke| it.1.len() < LONGEST_PATH)?;
        let (point, reach) = within_reach(pane, self.limb, pointer)?;
        path.last().is_none_or(|last| last.distance(point) > PATH_GAP * reach).then(|| path.push(point))
    }

    fn finish(&self, shared: &mut Shared, pane: &mut Pane) -> Option<()> {
        let (Stroke(pointer, path), limb) = (shared.gesture.take()?, self.limb);
        let (ray, pace) = (pane.ray_through(pointer), pane.moment.binding().size.sqrt());
        let reached = path.first().map(|point| tidy(*point));
        let order = match self.kind {
            _ if path.len() > 1 => {
                let speed = (SWING_SPEED * pace * 10.0).round() / 10.0;
                Order::Swing(Swing { limb, path: path.into_iter().map(tidy).collect(), speed })
            }
            Kind::Walk => Order::WalkTo { point: tidy(pane.moment.drawable.ground_along(ray)?) },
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
                Order::Sever { bone: pane.moment.drawable.ragdoll().bodies.get(body)?.bone.clone() }
            }
        };
        give_order(shared, "Give an order", order);
        Some(())
    }
}

pub fn pick_limb(ui: &mut Ui, limb: &mut Limb) {
    form::pick(ui, "Limb", "What strikes, reaches or swings.", LIMBS, limb);
}
