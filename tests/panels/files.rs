//! Opening, saving and exporting, and what goes wrong with them.

use super::bench::Bench;
use eframe::egui::Key;
use tonus_core::authoring::Channel::Friction;

fn edited() -> Bench {
    let mut bench = Bench::new();
    bench.set("Friction", "1.25");
    bench
}

#[test]
fn a_bad_file_gets_a_message_and_the_open_project_stays_as_it_was() {
    let mut bench = edited();
    let whole = tonus_formats::write_glb(&tonus_assets::mannequin());
    let no_skeleton = br#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}"#;
    let files: [(&str, &[u8]); 3] = [
        ("cut.glb", &whole[..whole.len() / 2]),
        ("empty.gltf", no_skeleton),
        ("cut.tonus", b"{\"format\": "),
    ];
    files.iter().for_each(|(name, bytes)| std::fs::write(bench.path(name), bytes).unwrap());
    let before = bench.state().document().project.clone();
    for name in files.map(|(name, _)| name).into_iter().chain(["missing.glb"]) {
        bench.answer(Key::L, name);
        let message = tonus_lab::Document::open(&bench.path(name)).unwrap_err().to_string();
        assert!(message.contains(name) && bench.shows(&message), "{message}");
        bench.click("OK");
        assert_eq!(bench.state().document().project, before);
    }
}

#[test]
fn a_bad_argument_gets_its_message_over_the_sample() {
    let bench = Bench::started_with(&["missing.fbx"]);
    assert!(bench.shows("missing.fbx") && bench.shows("mannequin"));
}

#[test]
fn unsaved_work_is_dropped_only_when_the_user_says_so() {
    let mut bench = edited();
    bench.write_rig("beast.glb", &tonus_assets::quadruped());
    bench.answer(Key::L, "beast.glb");
    bench.click("Cancel");
    assert_eq!(bench.natural("head", Friction), 1.25);

    bench.answer(Key::L, "beast.glb");
    bench.click("Save");
    bench.enter_path("kept");
    assert_eq!(bench.state().document().project.rig, bench.path("beast.glb"));
    bench.set("Friction", "0.1");
    bench.answer(Key::L, "kept.tonus");
    bench.click("Discard");
    assert_eq!(bench.natural("head", Friction), 1.25);

    bench.set("Friction", "0.5");
    bench.command(Key::Q);
    assert!(bench.shows("Save the changes to kept?"));
}

#[test]
fn a_failed_save_keeps_the_work_unsaved_and_the_project_open() {
    let mut bench = edited();
    std::fs::write(bench.path("file"), "").unwrap();
    bench.answer(Key::S, "file/project.tonus");
    assert!(bench.shows("cannot be written"));
    bench.click("OK");
    assert!(bench.shows("not saved"));
}

#[test]
fn an_export_replaces_another_file_only_after_asking() {
    let mut bench = edited();
    let target = bench.path("game.json");
    std::fs::write(&target, "precious").unwrap();
    bench.answer(Key::E, "game.json");
    bench.click("Cancel");
    assert_eq!(std::fs::read_to_string(&target).unwrap(), "precious");
    bench.answer(Key::E, "game.json");
    bench.click("Replace");
    assert_eq!(
        std::fs::read_to_string(&target).unwrap(),
        bench.state().document().tuning().unwrap().to_json()
    );
}

#[test]
fn enter_keeps_a_source_file_that_is_in_an_exports_way_and_asks_for_another_name() {
    let mut bench = edited();
    bench.answer(Key::S, "hero.tonus");
    let rig = std::fs::read(bench.path("mannequin.glb")).unwrap();
    bench.answer(Key::L, "hero.tonus");
    bench.answer(Key::E, "mannequin.glb");
    assert!(bench.shows("Replace mannequin.glb?") && bench.shows("one of the project's source files"));
    bench.press(Key::Enter);
    bench.enter_path("game");
    assert!(
        bench.path("game.tuning.json").exists() && std::fs::read(bench.path("mannequin.glb")).unwrap() == rig
    );
}

#[cfg(unix)]
#[test]
fn save_as_through_a_linked_folder_keeps_the_rig_and_notices_a_change_to_the_projects_own_file() {
    let mut bench = edited();
    std::fs::create_dir_all(bench.path("disk/deep/work")).unwrap();
    std::os::unix::fs::symlink("disk/deep/work", bench.path("work")).unwrap();
    bench.answer(Key::S, "first.tonus");
    bench.answer(Key::L, "first.tonus");
    let save_as = |bench: &mut Bench, name| {
        bench.click("File");
        bench.click("Save as…");
        bench.enter_path(name);
    };
    save_as(&mut bench, "work/hero.tonus");
    let real = bench.path("disk/deep/work/hero.tonus");
    assert_eq!(tonus_lab::Document::open(&real).unwrap().project.rig, bench.path("mannequin.glb"));

    std::fs::write(&real, "theirs").unwrap();
    save_as(&mut bench, "disk/deep/work/hero.tonus");
    assert!(bench.shows("hero.tonus has changed on disk") && std::fs::read(real).unwrap() == b"theirs");
}

#[test]
fn a_rig_dropped_on_the_untouched_sample_opens() {
    let mut bench = Bench::new();
    bench.write_rig("beast.glb", &tonus_assets::quadruped());
    bench.drop_files(&["beast.glb"]);
    assert_eq!(bench.state().document().project.rig, bench.path("beast.glb"));
}

#[test]
fn a_project_whose_rig_is_lost_asks_for_it() {
    let mut bench = edited();
    bench.answer(Key::S, "work/hero.tonus");
    std::fs::rename(bench.path("work/mannequin.glb"), bench.path("renamed.glb")).unwrap();
    bench.answer(Key::L, "work/hero.tonus");
    assert!(bench.shows("Where is mannequin.glb?"));
    bench.click("Locate…");
    bench.enter_path("renamed.glb");
    assert_eq!(bench.state().document().project.rig, bench.path("renamed.glb"));
    assert!(bench.natural("head", Friction) == 1.25 && bench.shows("not saved"));
}

#[test]
fn a_search_for_bones_does_not_hide_those_of_the_next_project() {
    let mut bench = Bench::new();
    assert!(bench.shows("leftUpperArm"));
    bench.click("Search bones");
    bench.enter("tail");
    assert!(!bench.shows("leftUpperArm"));
    bench.write_rig("next.glb", &tonus_assets::mannequin());
    bench.drop_files(&["next.glb"]);
    assert!(bench.shows("leftUpperArm"));
}
