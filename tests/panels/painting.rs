//! The brush and the ramp, on the mannequin at rest in the middle of the viewport.

use super::bench::Bench;
use eframe::egui::{Event, Key, Pos2, Role, vec2};
use egui_kittest::kittest::Queryable;
use tonus_core::authoring::Channel::Muscle;

/// A bench with the brush in hand, and every muscle at 8 Hz.
fn painter() -> Bench {
    let mut bench = Bench::new();
    bench.click("idle");
    bench.set("Muscle", "8");
    [Key::Num1, Key::F, Key::B].into_iter().for_each(|key| bench.press(key));
    bench
}

/// A point of the viewport, in its heights from its middle.
fn at(bench: &Bench, right: f32, down: f32) -> Pos2 {
    let pane = bench.harness.get_by_role_and_label(Role::Canvas, "Simulation").rect();
    pane.center() + vec2(right, down) * pane.height()
}

fn head(bench: &Bench) -> Pos2 {
    at(bench, 0.0, -0.37)
}

fn left_shin(bench: &Bench) -> Pos2 {
    at(bench, 0.04, 0.28)
}

#[test]
fn add_subtract_and_smooth_change_the_body_under_the_brush() {
    let mut bench = painter();
    bench.set("Radius", "1");
    for (mode, strokes, expected) in [("Add", 2, 11.0), ("Subtract", 1, 9.5), ("Smooth", 1, 8.75)] {
        bench.click(mode);
        (0..strokes).for_each(|_| bench.drag(&[head(&bench), head(&bench) + vec2(2.0, 0.0)]));
        assert_eq!(
            [bench.natural("head", Muscle), bench.natural("chest", Muscle)],
            [expected, 8.0],
            "{mode}"
        );
    }
}

#[test]
fn mirror_paints_the_other_side_too() {
    let mut bench = painter();
    bench.set("Radius", "1");
    bench.drag(&[left_shin(&bench)]);
    assert_eq!([bench.natural("leftLowerLeg", Muscle), bench.natural("rightLowerLeg", Muscle)], [1.5, 8.0]);
    bench.click("Mirror");
    bench.drag(&[left_shin(&bench)]);
    assert_eq!(bench.natural("rightLowerLeg", Muscle), 1.5);
}

#[test]
fn a_ramp_rises_evenly_from_the_first_body_to_the_last_in_one_undo_step() {
    let mut bench = painter();
    let before = bench.tuning().clone();
    bench.click("Ramp");
    bench.set("From", "1");
    bench.set("To", "8");
    bench.drag(&[head(&bench), at(&bench, 0.0, 0.0), left_shin(&bench)]);
    let chain = ["head", "neck", "upperChest", "chest", "spine", "hips", "leftUpperLeg", "leftLowerLeg"];
    assert_eq!(chain.map(|bone| bench.natural(bone, Muscle)), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    bench.command(Key::Z);
    assert_eq!(bench.tuning(), &before);
}

#[test]
fn a_stroke_made_within_one_slow_frame_is_painted_whole() {
    let mut bench = painter();
    bench.flick(head(&bench), at(&bench, 0.0, -0.1));
    assert_eq!(["head", "chest"].map(|bone| bench.natural(bone, Muscle)), [1.5; 2]);
}

#[test]
fn a_click_selects_the_body_under_it_and_paints_nothing() {
    let mut bench = painter();
    let before = bench.tuning().clone();
    bench.press(Key::V);
    bench.drag(&[left_shin(&bench)]);
    assert_eq!(bench.tuning(), &before);
    bench.set("Muscle", "2");
    assert_eq!([bench.natural("leftLowerLeg", Muscle), bench.natural("head", Muscle)], [2.0, 8.0]);
}

/// Begins a stroke on the head, interrupts it, and drags on down the character. It says whether that painted more.
fn paints_on_after(interrupt: fn(&mut Bench)) -> bool {
    let mut bench = painter();
    bench.set_button(head(&bench), true);
    bench.settle();
    assert_eq!(bench.natural("head", Muscle), 1.5);
    interrupt(&mut bench);
    let interrupted = bench.tuning().clone();
    for step in -3..=3 {
        bench.harness.event(Event::PointerMoved(at(&bench, 0.0, 0.1 * step as f32)));
    }
    bench.set_button(left_shin(&bench), false);
    bench.settle();
    *bench.tuning() != interrupted
}

#[test]
fn a_gesture_ends_on_escape_undo_or_a_change_of_tool_and_not_on_other_commands() {
    assert!(paints_on_after(|bench| bench.press(Key::G)));
    assert!(!paints_on_after(|bench| bench.press(Key::Escape)));
    assert!(!paints_on_after(|bench| bench.command(Key::Z)));
    assert!(!paints_on_after(|bench| [Key::X, Key::B].into_iter().for_each(|key| bench.press(key))));
}

#[test]
fn escape_takes_back_the_stroke_in_progress_and_no_earlier_one() {
    let mut bench = painter();
    bench.drag(&[left_shin(&bench)]);
    let before = bench.tuning().clone();
    bench.set_button(head(&bench), true);
    bench.settle();
    assert_ne!(bench.tuning(), &before);
    bench.press(Key::Escape);
    bench.set_button(head(&bench), false);
    bench.settle();
    assert_eq!(bench.tuning(), &before);
    assert_eq!(bench.natural("leftLowerLeg", Muscle), 1.5);
}

#[test]
fn a_gesture_ends_when_its_document_is_replaced() {
    assert!(!paints_on_after(|bench| {
        bench.answer(Key::S, "saved.tonus");
        bench.answer(Key::L, "saved.tonus");
    }));
    assert!(!paints_on_after(|bench| {
        std::fs::create_dir(bench.path("clips")).unwrap();
        bench.write_rig("clips/more.glb", &tonus_assets::mannequin());
        bench.drop_files(&["clips"]);
        assert_eq!(bench.state().document().project.clip_files.len(), 1);
        bench.press(Key::Enter);
    }));
}
