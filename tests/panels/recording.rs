//! Animated GIFs and numbered frames, from the editor and from `tonus render`.

use super::bench::Bench;
use crate::harness::{folder_with_mannequin, refusal, succeed};
use eframe::egui::{Event, Key};
use std::path::Path;

/// Each frame's delay in seconds, and the share of its pixels that it changes.
fn gif_frames(file: &Path) -> Vec<(f64, f64)> {
    let measure = |frame: gif::Frame| {
        let changed = frame.buffer.iter().filter(|&&index| Some(index) != frame.transparent).count();
        (f64::from(frame.delay) / 100.0, changed as f64 / frame.buffer.len() as f64)
    };
    let decoder = gif::DecodeOptions::new().read_info(std::fs::File::open(file).unwrap()).unwrap();
    decoder.into_iter().map(|frame| measure(frame.unwrap())).collect()
}

#[test]
fn the_editor_records_a_gif_as_long_as_the_take_while_editing_goes_on() {
    let mut bench = Bench::new();
    bench.run("pin take");
    bench.command(Key::R);
    bench.harness.event(Event::Text(bench.path("review").display().to_string()));
    bench.harness.key_press(Key::Enter);
    bench.harness.run_steps(2);
    assert!(bench.shows("Recording"));
    let seconds = bench.state().take().unwrap().duration();
    bench.run("scenario drop");
    assert!(bench.shows("Recorded") && bench.state().take().unwrap().duration() > seconds);
    let frames = gif_frames(&bench.path("review.gif"));
    assert!((frames.iter().map(|frame| frame.0).sum::<f64>() - seconds).abs() <= 0.041);
    assert!(frames[0].1 == 1.0 && frames[1..].iter().all(|frame| frame.1 > 0.01), "{frames:?}");
}

#[test]
fn a_cancelled_recording_leaves_no_file() {
    let mut bench = Bench::new();
    bench.run("record png");
    bench.harness.event(Event::Text(bench.path("shot/frame").display().to_string()));
    bench.harness.key_press(Key::Enter);
    let files = |bench: &Bench| bench.path("shot").read_dir().map_or(0, Iterator::count);
    bench.wait_until(|bench| files(bench) > 0);
    bench.control("Cancel recording").click();
    bench.settle();
    bench.wait_until(|bench| files(bench) == 0);
    assert!(!bench.shows("Record"));
}

#[test]
fn a_recording_replaces_somebody_elses_gif_only_once_that_is_confirmed() {
    let mut bench = Bench::new();
    std::fs::write(bench.path("cat.gif"), "GIF89a of a cat").unwrap();
    bench.answer(Key::R, "cat.gif");
    assert!(bench.shows("not a GIF as Tonus wrote it"));
    assert_eq!(std::fs::read(bench.path("cat.gif")).unwrap(), b"GIF89a of a cat");
    bench.click("Replace");
    assert!(gif_frames(&bench.path("cat.gif")).len() > 1);
}

#[test]
fn a_script_gets_a_gif_or_a_picture_of_every_frame() {
    let folder = folder_with_mannequin();
    let render = "render mannequin.tonus --clip run --seconds 0.4 --size 160x90";
    succeed(folder.path(), &format!("{render} --view split -o run.gif"));
    let frames = gif_frames(&folder.path().join("run.gif"));
    assert!(frames.len() == 11 && frames.iter().all(|frame| frame.0 == 0.04 && frame.1 > 0.01), "{frames:?}");

    succeed(folder.path(), &format!("{render} --fps 10 --frames -o shot/run.png"));
    let frame = |index: usize| image::open(folder.path().join(format!("shot/run_{index:04}.png"))).unwrap();
    assert_eq!(folder.path().join("shot").read_dir().unwrap().count(), 5);
    assert!((0..4).all(|index| frame(index) != frame(index + 1) && frame(index).width() == 160));
    assert!(refusal(folder.path(), &format!("{render} --time 0.1 -o run.gif")).contains("whole take"));
}

#[test]
fn a_fallen_rig_with_no_mesh_is_drawn_no_larger_than_a_standing_one() {
    let folder = tempfile::tempdir().unwrap();
    let bones = tonus_formats::Rig { meshes: Vec::new(), ..tonus_assets::mannequin() };
    std::fs::write(folder.path().join("bones.glb"), tonus_formats::write_glb(&bones)).unwrap();
    let bone_pixels = |take: &str| {
        succeed(folder.path(), &format!("render bones.glb {take} --size 640x360 -o p.png"));
        let picture = image::open(folder.path().join("p.png")).unwrap().into_rgb8();
        picture
            .enumerate_pixels()
            .filter(|(_, y, pixel)| *y > 28 && pixel.0.iter().all(|&part| part > 110))
            .count()
    };
    let (standing, fallen) =
        (bone_pixels("--time 0"), bone_pixels("--scenario drop --profile limp --time 5"));
    assert!(fallen > standing / 8 && fallen < standing * 3 / 2, "{fallen} against {standing}");
}
