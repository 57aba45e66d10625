//! The Problems panel.

use super::bench::Bench;
use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use tonus_core::authoring::Channel;
use tonus_lab::Document;
use tonus_lab::model::source::Source;

/// On the mannequin with two clips, a muscle that is too fast, and a knee that hardly bends.
fn faulty() -> Bench {
    let (mut bench, mut rig) = (Bench::new(), tonus_assets::mannequin());
    rig.clips.retain(|clip| ["walk", "run"].contains(&clip.name()));
    let mut document = Document::from_sources(Source::generated("m", &rig).unwrap(), Vec::new()).unwrap();
    let tuning = &mut document.project.tuning;
    tonus_lab::model::profiles::values_mut(tuning, Some("tight")).set("neck", Channel::Muscle, 55.0);
    let knee = tonus_lab::edit::bodies::on(&mut tuning.ragdoll, "leftLowerLeg").unwrap();
    knee.limit.as_mut().unwrap().twist[1] = -10.0;
    document.save(&bench.path("m.tonus")).unwrap();
    bench.drop_files(&["m.tonus"]);
    bench
}

#[test]
fn a_finding_leads_to_its_frame_and_a_fix_is_one_undo_step() {
    let mut bench = faulty();
    bench.click("Problems");
    bench.click("Limit too narrow");
    assert_eq!(bench.state().take().unwrap().shot.motion.name(), "run");
    assert!(bench.shows(&format!("leftLowerLeg, floor · run · natural at {:.2} s", bench.state().time())));
    bench.click("Raise the substeps to 8");
    assert!(bench.tuning().solver.substeps == 8 && !bench.shows("Muscle too fast"));
    bench.command(Key::Z);
    assert!(bench.tuning().solver.substeps == 4 && bench.shows("has changed since this check"));
    // It panics if the editor keeps asking for frames.
    bench.harness.run_steps(120);
    bench.harness.run();
}

#[test]
fn a_finding_is_dismissed_and_restored() {
    let mut bench = faulty();
    bench.click("Problems");
    let count = |bench: &Bench| bench.state().document().project.dismissed.len();
    bench.harness.get_all_by_label("Dismiss").next().unwrap().click();
    bench.settle();
    assert!(
        count(&bench) == 1 && bench.shows("and 1 dismissed") && bench.shows("Limit too narrow, leftLowerLeg")
    );
    bench.click("Restore");
    assert!(count(&bench) == 0 && !bench.shows("dismissed"));
}

#[test]
fn a_check_can_be_cancelled_and_a_take_approved() {
    let mut bench = Bench::new();
    bench.control("Problems").click();
    bench.wait_until(|bench| bench.shows("Cancel the check"));
    bench.control("Cancel the check").click();
    bench.settle();
    assert!(bench.shows("Nothing has been checked yet"));
    bench.open("Test", "Checks");
    bench.click("Approve this take");
    assert!(bench.state().document().project.scenario("floor-run-natural").unwrap().approved.is_some());
    bench.command(Key::Z);
    assert!(bench.state().document().project.scenarios.is_empty());
}
