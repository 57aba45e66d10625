//! Playing a balancing character from the keyboard. Each key becomes a cue, so the take plays again as it was played.

use crate::editor::action::Action;
use crate::editor::{State, tools, widgets};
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
#[derive(Debug, Clone, Copy, Default)]
pub struct Steering {
    /// On the screen.
    way: Vec3,
    /// The playhead when last seen. Once it goes back, the go is over.
    time: f32,
}

pub(super) fn button(ui: &mut Ui, state: &mut State) {
    let is_on = state.directing.steering.is_some();
    let help =
        "Plays this character from the keyboard, from the playhead on. What you do is kept in the scenario.";
    if !ui.button(if is_on { "Let go" } else { "Take over" }).on_hover_text(help).clicked() {
        return;
    }
    state.directing.steering = (!is_on).then(|| Steering { way: Vec3::ZERO, time: state.time() });
    if !is_on {
        let time = state.time();
        let is_played = |cue: &Cue| {
            matches!(
                cue.action,
                scenario::Action::Order(Order::Steer { .. } | Order::Strike { point: None, .. })
            )
        };
        state.edit_scenario("Take over", |scenario| {
            scenario.cues.retain(|cue| cue.time < time || !is_played(cue))
        });
        tools::give_order(state, "Take over", Order::Steer { way: [0.0; 3] });
        tools::choose(state, Action::DirectTool);
    }
}

pub(super) fn keys_note(ui: &mut Ui, state: &State) {
    if state.directing.steering.is_some() {
        widgets::note(ui, "W A S D or the arrows: walk. J and K: strike. L: kick. Escape: let go.");
    }
}

/// Takes its keys before the shortcuts do.
pub fn listen(context: &Context, state: &mut State) {
    let Some(steering) = state.directing.steering.take() else { return };
    if state.time() < steering.time || state.tool.action != Action::DirectTool || context.text_edit_focused()
    {
        return;
    }
    let (mut orders, mut lets_go) = (Vec::new(), false);
    let way: Vec3 = context.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return true };
            let strike = STRIKES.iter().find(|(own, _)| *own == key && !modifiers.command);
            orders.extend(strike.filter(|_| !repeat).map(|&(_, limb)| Order::Strike { limb, point: None }));
            lets_go |= key == Key::Escape;
            modifiers.command || strike.is_none() && WAYS.iter().all(|(keys, _)| !keys.contains(&key))
        });
        let is_held = |keys: &[Key; 2]| {
            !lets_go && !input.modifiers.command && keys.iter().any(|key| input.key_down(*key))
        };
        WAYS.iter().filter(|(keys, _)| is_held(keys)).map(|(_, way)| *way).sum()
    });
    if way != steering.way {
        orders.push(Order::Steer { way: tidy(Quat::from_rotation_y(state.directing.camera_yaw) * way) });
    }
    for order in orders {
        tools::give_order(state, "Play from the keyboard", order);
    }
    state.directing.steering = (!lets_go).then(|| Steering { way, time: state.time() });
}
