//! The table of hits, the behaviours and their lanes, through their controls.

use super::bench::Bench;
use super::reacting::choose;
use eframe::egui::Key;
use tonus_core::authoring::Zone;

fn staggering() -> Bench {
    let mut bench = Bench::new();
    choose(&mut bench, "Choose a scenario", "stagger");
    bench.open("Hits", "Table");
    bench
}

fn distance(bench: &Bench) -> f32 {
    bench.state().take().unwrap().recoil().unwrap().distance_m
}

#[test]
fn a_behaviours_values_and_its_switch_change_the_take_and_its_lanes() {
    let mut bench = staggering();
    bench.click("Behaviours tab");
    let (before, usual) = (bench.tuning().clone(), distance(&bench));

    assert!(bench.shows("Legs: Stagger") && bench.shows("arm: Wound") && bench.shows("Knocked back"));
    bench.set("Steadiness", "1");
    assert!(distance(&bench) < 0.8 * usual);
    bench.click("On");
    assert!(distance(&bench) < 0.02 && !bench.shows("Legs: Stagger"));
    (0..2).for_each(|_| bench.command(Key::Z));
    assert_eq!(*bench.tuning(), before);
}

#[test]
fn a_row_is_added_edited_played_beside_the_others_and_deleted() {
    let mut bench = staggering();
    let before = bench.tuning().hits.clone();
    bench.click("New row");
    choose(&mut bench, "Hit on", "an arm");
    choose(&mut bench, "Reaction", "knock-down");
    bench.set("At least", "1");
    let row = bench.tuning().hits.last().unwrap();
    assert_eq!((row.zone, row.strength, row.reaction.as_str()), (Some(Zone::Arms), 1.0, "knock-down"));
    bench.click("Play all");
    bench.wait_until(|bench| bench.shows("Tile Arms over 1 m/s: knock-down: falls"));
    assert!(bench.shows("Tile Any hit: flinch: holds") && bench.shows("steps"));
    bench.click("Delete row");
    assert_eq!(bench.tuning().hits, before);
}
