//! The Balance tab, the Direct tool, and playing from the keyboard.

use super::bench::Bench;
use eframe::egui::{Key, pos2};
use tonus_lab::model::scenario::{Action, Order};

fn standing() -> Bench {
    let mut bench = Bench::new();
    bench.press(Key::U);
    bench.click("Self-balancing");
    bench
}

fn orders(bench: &Bench) -> Vec<Order> {
    let cues = &bench.state().document().project.scenarios.last().unwrap().cues;
    cues.iter()
        .filter_map(|cue| if let Action::Order(order) = &cue.action { Some(order.clone()) } else { None })
        .collect()
}

#[test]
fn controllers_are_plotted_and_a_launching_gain_is_warned_of_and_fixed() {
    let mut bench = standing();
    assert!(!bench.state().take().unwrap().gauges().is_empty());
    assert!(bench.shows("Hips and lift plot") && bench.shows("Control and damage plot"));
    bench.set("Carry", "1.2");
    assert_eq!(bench.tuning().balance.unwrap().carry, 1.2);
    bench.click("Set it to 0.4");
    assert_eq!(bench.tuning().balance, Some(Default::default()));
    assert!(!bench.shows("Set it to 0.4"));
}

#[test]
fn a_click_places_a_goal_and_a_drag_draws_a_swing() {
    let mut bench = standing();
    let middle = bench.harness.ctx.content_rect().center();
    bench.drag(&[pos2(middle.x + 120.0, middle.y + 60.0)]);
    bench.drag(
        &[60.0, 120.0, 180.0, 240.0].map(|right| pos2(middle.x + right, middle.y - 100.0 + right / 4.0)),
    );
    let given = orders(&bench);
    let [Order::WalkTo { point }, Order::Swing(swing)] = &given[..] else { panic!("{given:?}") };
    assert!(point[1].abs() < 1e-3 && swing.path.len() > 1);
    bench.command(Key::Z);
    assert_eq!(orders(&bench).len(), 1);
}

#[test]
fn keys_that_play_a_wrestler_are_kept_as_cues_and_are_not_shortcuts() {
    let mut bench = standing();
    bench.click("Drive it");
    bench.hold(Key::W, true, 5);
    bench.hold(Key::W, false, 5);
    bench.press(Key::J);
    bench.press(Key::Escape);
    let given = orders(&bench);
    let [Order::Steer { way }, Order::Steer { way: stop }, Order::Strike { .. }] = &given[..] else {
        panic!("{given:?}")
    };
    assert!(glam::Vec3::from(*way).length() > 0.9 && *stop == [0.0; 3]);
    assert!(bench.shows("Drive it"));
}
