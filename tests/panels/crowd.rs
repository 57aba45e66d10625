//! A crowd and the quality of shadows, as the editor offers them.

use super::bench::Bench;

#[test]
fn a_crowd_is_switched_on_counted_and_simulated_from_the_scenario_tab() {
    let mut bench = Bench::new();
    bench.open("Test", "Scenario");
    bench.click("Crowd");
    bench.set("Characters", "3");
    bench.settle();
    assert_eq!(bench.state().take().unwrap().others.len(), 2);
    bench.click("Crowd");
    bench.settle();
    assert!(bench.state().take().unwrap().others.is_empty());
}

#[test]
fn the_quality_of_shadows_is_kept_in_the_preferences() {
    let mut bench = Bench::at_home();
    bench.run("fast shadows");
    bench.restart();
    let kept = std::fs::read_to_string(bench.path("home/preferences.json")).unwrap();
    assert!(kept.contains(r#""shadows": "low""#), "{kept}");
}
