//! Layers, masks and aim targets, through their controls.

use super::bench::Bench;
use super::reacting::choose;
use eframe::egui::{Key, Role, vec2};
use egui_kittest::kittest::Queryable;
use tonus_core::Hand;
use tonus_core::authoring::{Source, file};

fn with_a_layer() -> Bench {
    let mut bench = Bench::new();
    ["idle", "Clips workspace", "Layers tab", "New layer"].into_iter().for_each(|label| bench.click(label));
    bench.enter("flinch");
    bench
}

/// Whether each layer of the take on show is muted.
fn muted(bench: &Bench) -> Vec<bool> {
    file(&bench.state().take().unwrap().shot.tuning).layers.iter().map(|layer| layer.muted).collect()
}

#[test]
fn a_layer_is_made_weighted_soloed_muted_and_compared_with_hits() {
    let mut bench = with_a_layer();
    choose(&mut bench, "Plays", "damage");
    bench.set("Weight", "1.5");
    let layer = &bench.tuning().layers[0];
    assert_eq!(
        (layer.name.as_str(), &layer.source, layer.weight),
        ("flinch", &Source::Clip("damage".into()), 1.5)
    );

    bench.click("Duplicate layer");
    bench.enter("other");
    bench.click("Solo");
    assert_eq!(muted(&bench), [true, false]);
    assert!(bench.tuning().layers.iter().all(|layer| !layer.muted), "a solo is not saved");
    ["Solo", "Mute", "Lower"].into_iter().for_each(|label| bench.click(label));
    assert_eq!((muted(&bench), bench.tuning().layers[0].name.as_str()), (vec![true, false], "other"));

    ["On an event", "Beside hits"].into_iter().for_each(|label| bench.click(label));
    assert_eq!(bench.state().take().unwrap().others[0].shot.kind.label(), Some("damage layer"));
}

#[test]
fn the_brush_paints_the_mask_and_leaves_the_profile_alone() {
    let mut bench = with_a_layer();
    let profiles = bench.tuning().profiles.clone();
    [Key::Num1, Key::F].into_iter().for_each(|key| bench.press(key));
    bench.click("Paint the mask");
    bench.set("Value", "0.25");
    let pane = bench.harness.get_by_role_and_label(Role::Canvas, "Simulation").rect();
    bench.drag(&[pane.center() - vec2(0.0, 0.37) * pane.height()]);
    assert_eq!(bench.tuning().layers[0].mask.of("head"), 0.25);
    assert_eq!(bench.tuning().profiles, profiles);
    bench.command(Key::Z);
    assert_eq!(bench.tuning().layers[0].mask.of("head"), 1.0);
}

#[test]
fn a_target_is_added_dragged_and_keyed() {
    let mut bench = Bench::new();
    ["idle", "Clips workspace", "Layers tab", "Hands aim", "Add target"]
        .into_iter()
        .for_each(|label| bench.click(label));
    let target = |bench: &Bench| bench.state().take().unwrap().shot.scenario.targets[&Hand::Right].clone();
    let lift = |bench: &mut Bench| {
        let knob = bench.control("Move Y").rect().center();
        bench.drag(&[knob, knob - vec2(0.0, 12.0)]);
    };
    let start = target(&bench).at(0.0);
    lift(&mut bench);
    let lifted = target(&bench).at(0.0);
    assert!(lifted.y > start.y + 0.02 && lifted.with_y(0.0) == start.with_y(0.0));

    bench.press(Key::End);
    bench.click("Key target");
    lift(&mut bench);
    assert!(target(&bench).at(0.0) == lifted && target(&bench).at(6.0).y > lifted.y + 0.02);
    assert!(bench.shows("Misses by"));
}
