//! The timeline, and the take behind it.

use super::bench::Bench;
use eframe::egui::Key;
use tonus_lab::take::{Shot, Take, TakeRequest};

#[test]
fn the_editor_opens_playing_beside_the_ghost_and_stops_repainting_when_paused() {
    let mut bench = Bench::started_with(&[]);
    assert!(bench.shows("Keyframes") && bench.shows("Simulation"));
    assert!(bench.harness.try_run().is_err(), "a take that plays keeps repainting");
    bench.press(Key::Space);
    let time = bench.state().time();
    assert!(time > 0.0);
    assert_eq!(bench.harness.run(), 1);
    assert_eq!(bench.state().time(), time);
}

#[test]
fn stepping_and_scrubbing_land_on_frames_and_an_edit_leaves_the_playhead_there() {
    let mut bench = Bench::new();
    [Key::Home, Key::ArrowLeft, Key::ArrowRight, Key::ArrowRight]
        .into_iter()
        .for_each(|key| bench.press(key));
    assert!(bench.shows("frame 2"));
    bench.drag(&[bench.control("Playhead").rect().center()]);
    let (time, duration) = (bench.state().time(), bench.state().take().unwrap().duration() as f32);
    assert!((time - duration / 2.0).abs() <= 1.0 / 60.0, "{time} of {duration}");
    bench.set("Muscle", "2");
    assert_eq!(bench.state().time(), time);
}

#[test]
fn after_a_burst_of_edits_the_take_is_that_of_the_last() {
    let mut bench = Bench::new();
    bench.click("Choose a scenario");
    bench.click("shove");
    let start = bench.number("Friction").rect().center();
    bench.drag(&(0..20).map(|step| start + eframe::egui::vec2(2.0 * step as f32, 0.0)).collect::<Vec<_>>());
    let shown = bench.state().take().unwrap();
    let request = TakeRequest {
        scenario: Some("shove".into()),
        clip: Some(shown.shot.motion.name().into()),
        ..Default::default()
    };
    let fresh = Take::simulate(Shot::new(bench.state().document(), &request).unwrap()).unwrap().metrics();
    assert_eq!(shown.metrics(), fresh);
    assert!(bench.shows(&format!("Off the keys {:.1}°", fresh.tracking_deg)));
}

#[test]
fn a_click_made_within_one_slow_frame_moves_the_playhead() {
    let mut bench = Bench::new();
    bench.press(Key::Home);
    let point = bench.control("Playhead").rect().center();
    bench.flick(point, point);
    assert!(bench.state().time() > 0.1);
}

#[test]
fn choosing_a_wall_turns_the_camera_to_look_along_its_face() {
    let mut bench = Bench::new();
    bench.click("punch");
    bench.click("Choose a scenario");
    bench.click("wall");
    let through_wall = bench.state().take().unwrap().shot.objects.statics[0].frame().rotation * glam::Vec3::Z;
    let sight = bench.harness.state().camera().rotation() * glam::Vec3::NEG_Z;
    assert!((0.1..0.3).contains(&sight.dot(through_wall)), "{sight} against {through_wall}");
}
