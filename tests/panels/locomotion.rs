//! Strides, blends of gaits, and driving from the keyboard.

use super::bench::Bench;
use super::reacting::choose;
use eframe::egui::Key;
use glam::Vec3;
use tonus_assets::mannequin::{RUN_SPEED, WALK_SPEED};
use tonus_lab::take::{DriverKind, Frame, Take};

fn bodies(take: &Take, time: f64) -> Vec<Vec3> {
    let mut frame = Frame::default();
    take.frame(time, &mut frame);
    frame.detail().bodies.iter().map(|body| body.position).collect()
}

#[test]
fn feet_that_slide_with_their_ghost_are_measured_and_the_stride_stops_them() {
    let mut bench = Bench::new();
    bench.click("idle");
    bench.open("Test", "Locomotion");
    bench.set("Root speed", "0.25");
    let metrics = bench.state().take().unwrap().metrics();
    assert!((metrics.ground_slide_m - 1.5).abs() < 0.02 && metrics.foot_slide_m < 0.01, "{metrics:?}");
    for (clip, speed) in [("walk", WALK_SPEED), ("run", RUN_SPEED)] {
        bench.click(clip);
        bench.click("Path");
        assert!(bench.state().take().unwrap().metrics().ground_slide_m > 0.3 && bench.shows("Sliding"));
        bench.click("Stride");
        let (take, seconds) = (bench.state().take().unwrap(), bench.state().take().unwrap().duration());
        let pace = (bodies(take, seconds)[0].z - bodies(take, 0.0)[0].z) / seconds as f32;
        assert!((pace / speed - 1.0).abs() < 0.02 && take.metrics().ground_slide_m < 0.03, "{clip}: {pace}");
    }
}

#[test]
fn a_blend_plays_the_gaits_on_either_side_of_the_speed_and_slides_under_half_as_far_as_each() {
    let mut bench = Bench::new();
    bench.open("Test", "Locomotion");
    choose(&mut bench, "Choose a scenario", "no-hit");
    let slide = |bench: &Bench| bench.state().take().unwrap().metrics().ground_slide_m;
    for (speed, clips) in [("0.6", &["idle", "walk"][..]), ("2.2", &["walk", "run"]), ("5", &["run"])] {
        bench.set("Root speed", speed);
        let alone = clips.iter().map(|clip| {
            bench.click(clip);
            slide(&bench)
        });
        let alone = alone.fold(f32::MAX, f32::min);
        bench.click("Blend");
        let drivers = bench.state().take().unwrap().drivers(1.0);
        let playing = drivers.into_iter().filter(|it| it.kind == DriverKind::Clip).map(|it| it.name);
        assert_eq!(Vec::from_iter(playing), clips);
        assert!(slide(&bench) < alone / 2.0, "{} and {alone} at {speed}", slide(&bench));
        bench.click("Path");
    }
}

#[test]
fn a_run_is_driven_at_once_and_replays_as_a_scenario() {
    let mut bench = Bench::new();
    let before = bench.text();
    bench.press(Key::Num3);
    bench.press(Key::P);
    bench.hold(Key::S, true, 700);
    // Nothing has been waited for: the take is at the playhead on every frame.
    let (take, time) = (bench.state().take().unwrap(), f64::from(bench.state().time()));
    assert!(time > 11.0 && (0.0..0.02).contains(&(take.duration() - time)));
    assert!((bodies(take, time)[0].z - bodies(take, time - 2.0)[0].z - 2.0 * WALK_SPEED).abs() < 0.1);
    bench.hold(Key::D, true, 8);
    bench.hold(Key::S, false, 60);
    bench.hold(Key::D, false, 40);
    let live = bench.state().take().unwrap().clone();
    bench.press(Key::Escape);
    let replay = bench.state().take().unwrap();
    assert!(replay.shot.scenario.name == "my run" && bodies(replay, live.duration())[0].x > 1.0);
    for time in live.frame_times().step_by(7) {
        let gap = bodies(&live, time)
            .iter()
            .zip(bodies(replay, time))
            .map(|(a, b)| a.distance(b))
            .fold(0.0, f32::max);
        assert!(gap < 1e-3, "{gap} at {time}");
    }
    bench.command(Key::Z);
    assert_eq!(bench.text(), before);
}

#[test]
fn a_driven_character_stops_at_a_wall() {
    let mut bench = Bench::new();
    choose(&mut bench, "Choose a scenario", "thin-wall");
    bench.press(Key::Num3);
    bench.press(Key::P);
    bench.hold(Key::S, true, 300);
    let take = bench.state().take().unwrap();
    assert!((2.2..2.8).contains(&bodies(take, take.duration())[0].z));
}
