//! The Auto-tune panel and the grid of variations.

use super::bench::Bench;
use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use tonus_core::authoring::Channel;

fn tuning_a_run() -> Bench {
    let mut bench = Bench::new();
    bench.click("run");
    bench.open("Feel", "Tune");
    bench
}

#[test]
fn found_values_keep_a_lock_and_change_nothing_until_they_are_applied_as_one_undo_step() {
    let mut bench = tuning_a_run();
    bench.click("What may change");
    bench.click("Lock Damping");
    assert!(bench.state().document().project.locks.holds("head", Channel::Damping));
    let before = bench.tuning().clone();
    bench.control("Off the keys goal").scroll_to_me();
    bench.harness.run_steps(30);
    bench.set("Off the keys goal", "1.5");
    bench.click("Find values");
    bench.wait_until(|bench| bench.shows("Goals met"));
    assert_eq!(*bench.tuning(), before);

    bench.click("Apply");
    let tracking = bench.state().take().unwrap().metrics().tracking_deg;
    assert!((tracking - 1.5).abs() <= 0.15, "{tracking}");
    assert_eq!(
        bench.natural("head", Channel::Damping),
        before.value(Some("natural"), "head", Channel::Damping)
    );
    bench.command(Key::Z);
    assert_eq!(*bench.tuning(), before);
}

#[test]
fn goals_for_a_hit_offer_a_hit_and_a_search_can_be_cancelled() {
    let mut bench = tuning_a_run();
    let before = bench.tuning().clone();
    bench.click("Play one");
    assert_eq!(bench.state().take().unwrap().shot.scenario.name, "hit");
    bench.set("Hit bends it goal", "180");
    bench.control("Find values").click();
    bench.wait_until(|bench| bench.shows("Cancel"));
    bench.click("Cancel");
    assert!(bench.shows("Find values") && !bench.shows("Apply"));
    assert_eq!(*bench.tuning(), before);
}

#[test]
fn a_goal_for_a_hit_changes_the_reaction_only_if_that_is_switched_on() {
    let mut bench = tuning_a_run();
    let before = bench.tuning().reactions.clone();
    bench.click("Play one");
    bench.click("Aim for Off the keys");
    bench.click("Aim for Hit bends it");
    for varies in [false, true] {
        if varies {
            bench.command(Key::Z);
            bench.click("What may change");
            bench.click("Vary reactions");
        }
        bench.click("Find values");
        bench.wait_until(|bench| bench.shows("Apply"));
        bench.click("Apply");
        assert_eq!(bench.tuning().reactions != before, varies);
    }
}

#[test]
fn a_click_in_the_grid_takes_that_variation_for_the_selection_as_one_undo_step() {
    let mut bench = tuning_a_run();
    let before = bench.tuning().clone();
    bench.click("spine");
    bench.click("Choose by eye from a grid");
    bench.wait_until(|bench| bench.harness.query_all_by_label_contains("Tile ").count() == 9);
    bench.harness.get_all_by_label_contains("Tile ").nth(2).unwrap().click();
    bench.settle();
    let was = |bone, channel| before.value(Some("natural"), bone, channel);
    assert!(bench.natural("spine", Channel::Muscle) > was("spine", Channel::Muscle));
    assert!(bench.natural("spine", Channel::Damping) < was("spine", Channel::Damping));
    assert_eq!(bench.natural("head", Channel::Muscle), was("head", Channel::Muscle));
    bench.command(Key::Z);
    assert_eq!(*bench.tuning(), before);
    bench.click("Close the grid");
    assert!(!bench.shows("Tile "));
}
