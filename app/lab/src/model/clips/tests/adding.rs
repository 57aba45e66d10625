use super::variants::Export;
use super::{Stage, mannequin_with, source};
use crate::Document;
use crate::edit::clips::clip_files;
use crate::model::clips::ClipSettings;
use std::collections::BTreeMap;
use tonus_core::Clip;
use tonus_formats::{Rig, write_glb};

/// The walk under each name, after an empty `Take 001`.
fn takes(names: &[&str]) -> Rig {
    let walk = mannequin_with("walk");
    let take = |name: &&str| Clip::new(*name, walk.clips[0].duration(), walk.clips[0].tracks().to_vec());
    Rig {
        clips: [Clip::new("Take 001", 3.0, Vec::new())].into_iter().chain(names.iter().map(take)).collect(),
        ..walk.clone()
    }
}

#[test]
fn generic_and_repeated_take_names_become_the_files_name() {
    let files = [
        source("Sad Idle.fbx", takes(&["mixamo.com"])),
        source("other/Sad Idle.fbx", takes(&["Armature|mixamo.com|Layer0"])),
        source("capture.bvh", takes(&[""])),
        source("kick.fbx", takes(&["Export"])),
        source("jab.fbx", takes(&["Export"])),
        source("one.fbx", takes(&["Wave"])),
        source("pack.fbx", takes(&["Rig|Idle", "Rig|Jump", "Take 002"])),
    ];
    let stage =
        Stage::new(&Rig { files: vec!["hero.glb".into()], ..takes(&["Idle", ""]) }, &files, &BTreeMap::new());
    assert_eq!(
        stage.names(),
        [
            "Idle",
            "hero",
            "Sad Idle",
            "Sad Idle 2",
            "capture",
            "kick",
            "jab",
            "Wave",
            "pack Idle",
            "Jump",
            "pack"
        ]
    );
}

#[test]
fn a_nameless_take_of_the_rest_pose_is_hidden_and_a_named_one_is_not() {
    let still =
        |name| Export::of(&Rig { clips: vec![Clip::new(name, 0.1, Vec::new())], ..mannequin_with("") }).rig();
    assert_eq!(Stage::own(&still("mixamo.com")).names(), [""; 0]);
    assert_eq!(Stage::own(&still("T-Pose")).names(), ["T-Pose"]);
}

#[test]
fn a_renamed_clip_keeps_its_key_and_takes_no_other_clips_name() {
    let named = |name: &str| ClipSettings { name: Some(name.to_owned()), ..ClipSettings::default() };
    let settings = [("a".to_owned(), named("b")), ("c".to_owned(), named(" stroll "))].into();
    let stage = Stage::new(&takes(&["a", "b", "c"]), &[], &settings);
    assert_eq!((stage.names(), stage.last().origin().name.as_str()), (vec!["b 2", "b", "stroll"], "c"));
}

#[test]
fn twenty_files_in_a_folder_are_one_drop_that_leaves_the_rig_alone() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::create_dir(folder.path().join("more")).unwrap();
    write("hero.glb", &write_glb(&mannequin_with("idle")));
    let clip = write_glb(
        &Export::of(&Rig { clips: takes(&["mixamo.com"]).clips.split_off(1), ..mannequin_with("") })
            .renamed(|name| format!("mixamorig:{name}"))
            .rig(),
    );
    (0..20).for_each(|index| write(&format!("more/move {index:02}.GLB"), &clip));
    ["broken.fbx", "._hidden.fbx", "notes.txt"].iter().for_each(|name| write(name, b"junk"));
    let mut document = Document::open(&folder.path().join("hero.glb")).unwrap();
    let before = document.project.clone();

    let added = document.add_clips(&[folder.path().to_owned()]);
    assert_eq!(added.clips, (0..20).map(|index| format!("move {index:02}")).collect::<Vec<_>>());
    assert!(matches!(&added.refused[..], [error] if error.file.ends_with("broken.fbx")));
    assert_eq!((&document.project.rig, &document.project.tuning), (&before.rig, &before.tuning));
    assert!(document.add_clips(&[folder.path().join("more")]).clips.is_empty());

    document.remove_clip_file(&document.project.clip_files[0].clone());
    assert_eq!((document.project.clip_files.len(), document.library.motions.len()), (19, 20));
}

#[test]
fn a_folder_with_no_clip_files_says_so() {
    let folder = tempfile::tempdir().unwrap();
    assert!(clip_files(&[folder.path().to_owned()]).unwrap_err().to_string().contains("a folder with no"));
}

#[test]
fn a_second_file_with_the_same_take_name_leaves_the_first_its_settings() {
    let folder = tempfile::tempdir().unwrap();
    let [rig, kick, jab] = ["rig.glb", "kick.glb", "jab.glb"].map(|name| folder.path().join(name));
    std::fs::write(&rig, write_glb(&mannequin_with(""))).unwrap();
    for file in [&kick, &jab] {
        std::fs::write(file, write_glb(&takes(&["Export"]))).unwrap();
    }
    let mut document = Document::from_files(&rig, &[kick], &Default::default()).unwrap();
    let trim = ClipSettings { end: Some(0.25), ..Default::default() };
    document.project.clips.insert("Export".into(), trim);
    document.rebuild_library();
    document.add_clips(std::slice::from_ref(&jab));
    let seconds = |document: &Document, clip| document.library.motion(Some(clip)).unwrap().duration();
    assert!(seconds(&document, "Export") == 0.25 && seconds(&document, "jab") > 0.5);
    document.remove_clip_file(&jab);
    assert_eq!(seconds(&document, "Export"), 0.25);
}
