//! Things that break, as the editor offers them.

use super::bench::Bench;
use tonus_lab::shatter::{Breakable, Material};

#[test]
fn breakables_are_added_and_edited_and_their_break_is_marked_on_the_timeline() {
    let mut bench = Bench::new();
    bench.open("Test", "Scenario");
    ["Add…", "Window pane"].into_iter().for_each(|label| bench.click(label));
    bench.set("Strength", "0.5");
    ["Add…", "Path key"].into_iter().for_each(|label| bench.click(label));
    bench.settle();
    let time = bench.state().take().unwrap().breaks().next().unwrap().0;
    assert!(bench.shows(&format!("window pane breaks at {time:.2} s")));

    for label in ["Add…", "Wooden crate", "Add…", "Concrete wall", "Wood"] {
        bench.click(label);
    }
    bench.settle();
    let shot = &bench.state().take().unwrap().shot;
    let pane = Breakable { strength: Some(0.5), ..Material::Glass.into() };
    let settings: Vec<Breakable> = shot.breakables().map(|it| it.settings).collect();
    assert_eq!(settings, [pane, Material::Wood.into(), Material::Wood.into()]);
}

#[test]
fn a_pane_that_holds_says_how_to_break_it_and_the_gizmo_stays_on_its_tab() {
    let mut bench = Bench::new();
    for label in ["Test workspace", "Scenario tab", "Add…", "Window pane", "Add…", "Path key"] {
        bench.click(label);
    }
    assert!(bench.shows("\"window pane\" held") && bench.shows("Gizmo"));
    bench.set("Velocity Z", "4");
    assert!(bench.shows("window pane breaks") && !bench.shows("Gave up"));
    bench.open("Ragdoll", "Cloth");
    assert!(!bench.shows("Gizmo"));
}
