//! Clips from other files, a rig's stance and roles, and files that change on disk.

use super::bench::Bench;
use eframe::egui::Key;
use tonus_core::authoring::Channel::Muscle;
use tonus_core::{Bone, Clip, Skeleton};
use tonus_formats::Rig;

fn clip_names(bench: &Bench) -> Vec<String> {
    bench.state().document().library.motions.iter().map(|motion| motion.name().to_owned()).collect()
}

fn playing(bench: &Bench) -> &tonus_lab::model::clips::Motion {
    &bench.state().take().unwrap().shot.motion
}

/// The mannequin's skeleton with one of its clips under an exporter's stock name.
fn clip_file(mannequin: &Rig, clip: usize) -> Rig {
    let clip = &mannequin.clips[clip];
    Rig {
        meshes: Vec::new(),
        clips: vec![Clip::new("mixamo.com", clip.duration(), clip.tracks().to_vec())],
        ..mannequin.clone()
    }
}

#[test]
fn a_dropped_folder_adds_its_clips_reports_its_bad_file_and_keeps_the_rig() {
    let (mut bench, mannequin) = (Bench::new(), tonus_assets::mannequin());
    let before = bench.state().document().project.clone();
    bench.write_rig("pack/Amble.glb", &clip_file(&mannequin, 1));
    bench.write_rig("pack/Dash.glb", &clip_file(&mannequin, 2));
    std::fs::write(bench.path("pack/broken.bvh"), "HIERARCHY").unwrap();
    bench.drop_files(&["pack"]);
    assert!(bench.shows("Added 2 clips") && bench.shows("broken.bvh"));
    assert!(clip_names(&bench).ends_with(&["Amble".into(), "Dash".into()]));
    assert_eq!((playing(&bench).name(), bench.tuning()), ("Amble", &before.tuning));
    bench.click("OK");
    bench.click("Remove clip file");
    assert_eq!(bench.state().document().project.clip_files, [bench.path("pack/Dash.glb")]);
    (0..2).for_each(|_| bench.command(Key::Z));
    assert_eq!(bench.state().document().project, before);
}

#[test]
fn a_clip_stays_chosen_through_a_rename_and_takes_its_trim_loop_and_root_motion() {
    let mut bench = Bench::new();
    bench.click("walk");
    bench.click("Rename clip");
    bench.enter("stroll");
    bench.open("Clips", "Clip");
    bench.set("Trim", "0.25");
    bench.set("Trim end", "0.75");
    bench.click("Remove");
    let motion = playing(&bench);
    assert_eq!((motion.name(), motion.duration()), ("stroll", 0.5));
    assert_eq!(motion.root_motion(), tonus_lab::model::clips::RootMotion::Removed);
    let was_loop = motion.is_loop();
    bench.click(if was_loop { "Hold" } else { "Loop" });
    assert_ne!(playing(&bench).is_loop(), was_loop);
}

#[test]
fn a_new_height_and_a_corrected_role_keep_what_was_painted() {
    let mut bench = Bench::new();
    bench.click("leftHand");
    bench.set("Muscle", "2.5");
    bench.open("Ragdoll", "Rig");

    bench.set("Height", "0.9 m");
    assert!((bench.tuning().ragdoll.height - 0.9).abs() < 0.01);
    assert_eq!(bench.natural("leftHand", Muscle), 2.5);

    bench.click("Body tab");
    super::reacting::choose(&mut bench, "Role", "prop");
    assert!(
        bench.tuning().ragdoll.find("leftHand").is_none() && bench.shows("Bodies that are gone: leftHand")
    );
    assert_eq!(bench.natural("leftHand", Muscle), 2.5);
}

#[test]
fn a_rig_that_changes_on_disk_is_reloaded_with_its_tuning_as_one_undo_step() {
    let (mut bench, mut rig) = (Bench::new(), tonus_assets::mannequin());
    bench.write_rig("hero.glb", &rig);
    bench.answer(Key::L, "hero.glb");
    bench.click("head");
    bench.set("Muscle", "2.5");
    let before = bench.state().document().project.clone();
    let skeleton = &rig.skeleton;
    let renamed = |bone: usize| Bone {
        name: skeleton.names()[bone].replace("head", "頭"),
        parent: skeleton.parents()[bone],
        rest: skeleton.rest_pose()[bone],
    };
    rig.skeleton = Skeleton::new((0..skeleton.bone_count()).map(renamed)).unwrap();
    bench.write_rig("hero.glb", &rig);
    bench.wait_until(|bench| bench.shows("head → 頭"));
    assert_eq!(bench.natural("頭", Muscle), 2.5);
    bench.settle();
    bench.click("OK");
    bench.command(Key::Z);
    assert_eq!(bench.state().document().project, before);
}

#[test]
fn a_tuning_is_copied_from_another_project_by_role() {
    let mut bench = Bench::new();
    bench.click("head");
    bench.set("Muscle", "2.5");
    bench.answer(Key::S, "hero.tonus");
    bench.write_rig("beast.glb", &tonus_assets::quadruped());
    bench.answer(Key::L, "beast.glb");
    bench.click("File");
    bench.click("Copy tuning from…");
    bench.enter_path("hero.tonus");
    let head =
        bench.tuning().ragdoll.bodies.iter().find(|body| body.role.as_deref() == Some("head")).unwrap();
    assert_eq!(bench.natural(&head.bone, Muscle), 2.5);
}

#[cfg(windows)]
#[test]
fn a_rig_is_reloaded_once_its_exporter_lets_go_of_it() {
    use std::io::Write;
    use std::os::windows::fs::OpenOptionsExt;
    let (mut bench, mut rig) = (Bench::new(), tonus_assets::mannequin());
    bench.write_rig("hero.glb", &rig);
    bench.answer(Key::L, "hero.glb");
    rig.clips.truncate(2);
    let mut options = std::fs::File::options();
    let mut exporter = options.write(true).truncate(true).share_mode(0).open(bench.path("hero.glb")).unwrap();
    exporter.write_all(&tonus_formats::write_glb(&rig)).unwrap();
    // Longer than a read waits for a file.
    let start = std::time::Instant::now();
    bench.wait_until(|_| start.elapsed().as_secs() >= 4);
    drop(exporter);
    bench.wait_until(|bench| clip_names(bench).len() == 2);
    assert!(!bench.shows("another program"));
}

#[test]
fn a_rig_that_loses_most_of_its_clips_is_reloaded() {
    let (mut bench, mut rig) = (Bench::new(), tonus_assets::mannequin());
    bench.write_rig("hero.glb", &rig);
    bench.answer(Key::L, "hero.glb");
    rig.clips.truncate(2);
    bench.write_rig("hero.glb", &rig);
    bench.wait_until(|bench| bench.shows("now do without these clips"));
    assert_eq!(clip_names(&bench).len(), 2);
}

#[test]
fn a_project_whose_rig_has_lost_its_get_up_clips_opens() {
    let (mut bench, mut rig) = (Bench::new(), tonus_assets::mannequin());
    bench.write_rig("hero.glb", &rig);
    crate::harness::succeed(&bench.path(""), "new hero.glb -o hero.tonus");
    rig.clips.truncate(2);
    bench.write_rig("hero.glb", &rig);
    bench.answer(Key::L, "hero.tonus");
    assert_eq!(clip_names(&bench).len(), 2);
    assert!(bench.state().document().library.warnings.iter().any(|it| it.contains("get_up_back")));
}
