//! Naming the encoding of a file that does not open.

use super::bench::Bench;
use crate::baking::cases::case;
use eframe::egui::Key;
use egui_kittest::kittest::Queryable;

const JAPANESE: &str = "ROOT センター Japanese (Shift_JIS)";

fn first_bone(bench: &Bench) -> &str {
    &bench.state().document().library.rig.skeleton.names()[0]
}

#[test]
fn a_rig_opens_in_the_encoding_that_is_chosen_from_a_preview_and_the_project_remembers_it() {
    let mut bench = Bench::started_with(&[case("sjis.bvh").to_str().unwrap()]);
    assert!(bench.shows("Which encoding is sjis.bvh in?"));
    bench.harness.get_by_label_contains("Korean (EUC-KR)").click();
    bench.settle();
    bench.click("Open");
    assert!(bench.shows("is not EUC-KR text"));
    bench.click(JAPANESE);
    bench.press(Key::Enter);
    assert_eq!(first_bone(&bench), "センター");
    bench.answer(Key::S, "x.tonus");
    assert!(tonus_lab::Document::open(&bench.path("x.tonus")).is_ok());
}

#[test]
fn one_answer_adds_all_the_clip_files_that_need_it() {
    let mut bench = Bench::new();
    let before = bench.state().document().library.motions.len();
    for name in ["a.bvh", "b.bvh"] {
        std::fs::copy(case("sjis.bvh"), bench.path(name)).unwrap();
    }
    bench.drop_files(&["a.bvh", "b.bvh"]);
    assert!(bench.shows("1 other file"));
    bench.click(JAPANESE);
    bench.click("Open");
    assert_eq!(bench.state().document().library.motions.len(), before + 2);
}

#[test]
fn the_garbled_names_of_a_version_1_project_are_mended_in_the_rig_panel() {
    let mut bench = Bench::started_with(&[case("../version_1/sjis.tonus").to_str().unwrap()]);
    let bodies = bench.tuning().ragdoll.bodies.len();
    bench.open("Ragdoll", "Rig");
    bench.click("Rig");
    bench.click("Encoding");
    bench.click("Japanese (Shift_JIS)");
    assert_eq!((first_bone(&bench), &*bench.tuning().ragdoll.bodies[0].bone), ("センター", "センター"));
    assert_eq!(bench.tuning().ragdoll.bodies.len(), bodies);
}
