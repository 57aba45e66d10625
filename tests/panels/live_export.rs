//! Export on change, as a running game sees it.

use super::bench::Bench;
use eframe::egui::Key;
use std::time::Duration;
use tonus_core::authoring::Channel::Friction;
use tonus_core::authoring::file;
use tonus_core::{Tuning, Watcher};

fn toggle(bench: &mut Bench) {
    bench.click("File");
    bench.click("Export on change");
}

fn friction(tuning: &Tuning) -> f32 {
    file(tuning).value(Some("natural"), "head", Friction)
}

fn exported(bench: &Bench) -> Option<f32> {
    Watcher::open(bench.path("game/hero.tuning.json")).ok().map(|(_, tuning)| friction(&tuning))
}

#[test]
fn each_edit_reaches_a_watching_game_and_the_choice_is_remembered_until_it_is_turned_off() {
    let mut bench = Bench::at_home();
    bench.press(Key::Escape);
    bench.answer(Key::S, "hero.tonus");
    toggle(&mut bench);
    bench.enter_path("game/hero");
    assert!(bench.shows("Live to hero.tuning.json") && bench.path("game/hero.handoff.md").exists());
    let mut watcher =
        Watcher::open(bench.path("game/hero.tuning.json")).unwrap().0.with_interval(Duration::ZERO);

    bench.set("Friction", "1.25");
    // Half a second by the editor's clock, which then stands still: only the write itself may be left.
    bench.harness.run_steps(30);
    let seen = (0..6000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        watcher.poll()
    });
    assert_eq!(seen.map(|tuning| friction(&tuning.unwrap())), Some(1.25));

    bench.command(Key::S);
    bench.restart();
    bench.press(Key::Escape);
    bench.answer(Key::L, "hero.tonus");
    bench.set("Friction", "0.25");
    bench.wait_until(|bench| exported(bench) == Some(0.25));

    toggle(&mut bench);
    bench.set("Friction", "2");
    bench.harness.run_steps(40);
    assert!(exported(&bench) == Some(0.25) && !bench.shows("Live to"));
}

#[test]
fn a_failed_export_on_change_is_shown_and_tried_again() {
    let mut bench = Bench::new();
    bench.answer(Key::E, "game/hero.tuning.json");
    std::fs::remove_dir_all(bench.path("game")).unwrap();
    std::fs::write(bench.path("game"), "in the way").unwrap();
    toggle(&mut bench);
    bench.wait_until(|bench| bench.shows("Not exported to hero.tuning.json"));
    std::fs::remove_file(bench.path("game")).unwrap();
    bench.wait_until(|bench| bench.shows("Live to hero.tuning.json") && exported(bench).is_some());
}

#[test]
fn the_engine_that_is_chosen_is_saved_and_speaks_on_the_handoff_page() {
    let mut bench = Bench::at_home();
    bench.press(Key::Escape);
    ["Deliver workspace", "Game engine", "C#"].into_iter().for_each(|label| bench.click(label));
    bench.answer(Key::S, "hero.tonus");
    bench.answer(Key::E, "hero");
    let read = |name| std::fs::read_to_string(bench.path(name)).unwrap();
    assert!(
        read("hero.tonus").contains(r#""engine": "csharp""#) && read("hero.handoff.md").contains("```csharp")
    );
}
