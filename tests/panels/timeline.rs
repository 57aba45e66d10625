//! Zooming, looping, dragging cues, and boxing keys.

use super::bench::Bench;
use super::reacting::choose;
use eframe::egui::{Key, vec2};

#[test]
fn a_cue_is_dragged_to_a_frame_in_one_undo_step_at_any_zoom() {
    let mut bench = Bench::new();
    let before = bench.text();
    choose(&mut bench, "Choose a scenario", "hit");
    let mut moves = Vec::new();
    for _ in 0..2 {
        let chip = bench.control("flinch at chest at 1.00 s").rect().center();
        bench.drag(&[chip, chip + vec2(10.0, 0.0), chip + vec2(60.0, 0.0)]);
        moves.push(bench.state().take().unwrap().shot.cues[0].time - 1.0);
        bench.command(Key::Z);
        assert_eq!(bench.text(), before);
        bench.press(Key::Home);
        bench.press(Key::Plus);
    }
    assert!(moves.iter().all(|it| (it * 60.0 - (it * 60.0).round()).abs() < 1e-3), "{moves:?}");
    assert!(moves[1] > 0.1 && (moves[0] / moves[1] - 1.6).abs() < 0.1, "{moves:?}");
    bench.click("flinch at chest at 1.00 s");
    bench.press(Key::Delete);
    assert_eq!(bench.state().take().unwrap().shot.cues, []);
}

#[test]
fn playback_stays_in_its_loop() {
    let mut bench = Bench::new();
    bench.press(Key::Home);
    for key in [Key::Home, Key::End] {
        (0..12).for_each(|_| bench.harness.key_press(Key::ArrowRight));
        bench.shift(key);
    }
    bench.press(Key::Space);
    let times = Vec::from_iter((0..40).map(|_| {
        bench.harness.step();
        bench.state().time()
    }));
    assert!(times.iter().all(|time| (0.199..0.401).contains(time)) && !times.is_sorted(), "{times:?}");
}

#[test]
fn boxed_keys_move_and_are_deleted_together() {
    let mut bench = Bench::new();
    bench.click("head");
    bench.press(Key::Home);
    for _ in 0..3 {
        (0..6).for_each(|_| bench.harness.key_press(Key::ArrowRight));
        bench.press(Key::K);
    }
    let curve = |bench: &Bench| bench.tuning().profiles["natural"].curves[0].response.clone();
    let (before, [second, third]) =
        (curve(&bench), ["Muscle key 2", "Muscle key 3"].map(|key| bench.control(key).rect().center()));
    bench.drag(&[second - vec2(20.0, 20.0), second, third + vec2(20.0, 15.0)]);
    bench.drag(&[second, second + vec2(8.0, -8.0), second + vec2(40.0, -20.0)]);
    let moved = curve(&bench).points;
    assert!(
        before.eased && moved[0] == before.points[0] && moved[1][0] > 0.21 && moved[1][1] > moved[0][1],
        "{moved:?}"
    );
    assert!((moved[2][0] - moved[1][0] - 0.1).abs() < 1e-5 && moved[2][1] == moved[1][1], "{moved:?}");
    bench.click("Straight");
    bench.press(Key::Delete);
    assert_eq!((curve(&bench).points, curve(&bench).eased), (before.points[..1].to_vec(), false));
}
