//! Playing a balancing character from the keyboard. Each key becomes a cue, so the take plays again as it was played.

use crate::editor::Shared;
use crate::editor::tools::direct;
use eframe::egui::{Context, Event, Key, Ui};
use glam::{Quat, Vec3};
use tonus_core::Limb;
use tonus_lab::model::block::tidy;
use tonus_lab::model::scenario::{self, Cue, Order};

/// Each key, with its way on the screen: X is right, and −Z away.
const WAYS: [([Key; 2], Vec3); 4] = [
    ([Key::W, Key::ArrowUp], Vec3::NEG_Z),
    ([Key::S, Key::ArrowDown], Vec3::Z),
    ([Key::A, Key::ArrowLeft], Vec3::NEG_X),
    ([Key::D, Key::ArrowRight], Vec3::X),
];
const STRIKES: [(Key, Limb); 3] =
    [(Key::J, Limb::LeftHand), (Key::K, Limb::RightHand), (Key::L, Limb::RightFoot)];

/// The keyboard has the character.
#[derive(Debug, Clone, Copy)]
pub struct Steering {
    /// On the screen.
    way: Vec3,
    /// The playhead when last seen. Once it goes back, the go is over.
    time: f32,
}

pub fn button(ui: &mut Ui, shared: &mut Shared, steering: &mut Option<Steering>) {
    let is_on = steering.is_some();
    let help =
        "Plays this character from the keyboard, from the playhead on. What you do is kept in the scenario.";
    if !ui.button(if is_on { "Let go" } else { "Take over" }).on_hover_text(help).clicked() {
        return;
    }
    *steering = (!is_on).then(|| Steering { way: Vec3::ZERO, time: shared.time() });
    if !is_on {
        let time = shared.time();
        let is_played = |cue: &Cue| {
            matches!(
                cue.action,
                scenario::Action::Order(Order::Steer { .. } | Order::Strike { point: None, .. })
            )
        };
        shared.edit_scenario("Take over", |scenario| {
            scenario.cues.retain(|cue| cue.time < time || !is_played(cue))
        });
        direct::give_order(shared, "Take over", Order::Steer { way: [0.0; 3] });
        shared.choose_tool(direct::TOOL);
    }
}

impl Steering {
    /// Turns this frame's keys into orders. It gives `None` once the go is over.
    pub fn listen(self, context: &Context, shared: &mut Shared) -> Option<Self> {
        if shared.time() < self.time || shared.tool != direct::TOOL || context.text_edit_focused() {
            return None;
        }
        let (mut orders, mut lets_go) = (Vec::new(), false);
        let way: Vec3 = context.input_mut(|input| {
            input.events.retain(|event| {
                let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return true };
                let strike = STRIKES.iter().find(|(own, _)| *own == key && !modifiers.command);
                orders
                    .extend(strike.filter(|_| !repeat).map(|&(_, limb)| Order::Strike { limb, point: None }));
                lets_go |= key == Key::Escape;
                modifiers.command || strike.is_none() && WAYS.iter().all(|(keys, _)| !keys.contains(&key))
            });
            let is_down = |keys: &[Key; 2]| {
                !lets_go && !input.modifiers.command && keys.iter().any(|key| input.key_down(*key))
            };
            WAYS.iter().filter(|(keys, _)| is_down(keys)).map(|(_, way)| *way).sum()
        });
        if way != self.way {
            orders.push(Order::Steer { way: tidy(Quat::from_rotation_y(shared.camera.yaw) * way) });
        }
        for order in orders {
            direct::give_order(shared, "Play from the keyboard", order);
        }
        (!lets_go).then(|| Self { way, time: shared.time() })
    }
}
