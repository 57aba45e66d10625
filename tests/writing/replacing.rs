//! What an output may replace.

use super::*;
use crate::harness::*;
use tonus_formats::Seal;
use tonus_lab::Error;
use tonus_lab::deliver::output::{Consent, Outputs};

/// Each command that writes one file, up to that file's name; and a name.
const OUTPUTS: [(&str, &str); 10] = [
    ("export x.tonus -o", "out.json"),
    ("simulate x.tonus --seconds 0.1 --trace", "out.json"),
    ("check x.tonus --scenario floor --junit", "out.xml"),
    ("check x.tonus --scenario floor --html", "out.html"),
    ("bake x.tonus --seconds 0.1 -o", "out.glb"),
    ("bake x.tonus --seconds 0.1 -o", "out.bvh"),
    ("export-ragdoll x.tonus -o", "out.glb"),
    ("sweep x.tonus --seconds 0.1 --places 1 --map", "out.png"),
    ("render x.tonus --seconds 0.1 --size 32x32 -o", "out.png"),
    ("render x.tonus --seconds 0.1 --size 32x32 -o", "out.gif"),
];

/// `x.tonus`, whose first scenario has a small flat stage.
fn folder_with_stage() -> TempDir {
    use tonus_lab::model::scenario::{Scenario, StageSetup};
    let (folder, mut document) = (tempfile::tempdir().unwrap(), mannequin());
    let recipe =
        tonus_lab::stage::Recipe { size: 64, relief: 0.0, woods: 0.0, plants: 0.0, ..Default::default() };
    let (floor, stage) =
        (document.project.scenario("floor").unwrap(), StageSetup { recipe, place: Default::default() });
    document.project.scenarios.push(Scenario { name: "field".into(), stage: Some(stage), ..floor });
    document.save(&folder.path().join("x.tonus")).unwrap();
    folder
}

#[test]
fn every_output_replaces_itself_but_another_kind_of_file_only_by_force() {
    let folder = folder_with_stage();
    let (folder, mut other_kind) = (folder.path(), b"my notes".to_vec());
    for (command, name) in OUTPUTS {
        let line = format!("{command} {name}");
        fs::write(folder.join(name), &other_kind).unwrap();
        let message = harmless_refusal(folder, &line);
        assert!(message.contains(name) && message.contains("--force"), "{line}: {message}");
        succeed(folder, &format!("{line} --force"));
        succeed(folder, &line);
        let written = fs::read(folder.join(name)).unwrap();
        assert!(written != other_kind, "{line}");
        if !line.starts_with("sweep") {
            other_kind = written;
        }
    }
}

#[test]
fn a_picture_replaces_no_texture_that_the_rig_names_nor_one_that_somebody_painted() {
    let names =
        ["hero.gltf", "hero.bin", "albedo.png", "normal.png"].map(|it| format!("cases/normalmap/{it}"));
    let folder = folder_with(&names.each_ref().map(String::as_str));
    let (folder, render) = (folder.path(), "render hero.gltf --seconds 0.1 --size 32x32 -o");
    fs::copy(folder.join("normal.png"), folder.join("painted.png")).unwrap();
    assert!(
        harmless_refusal(folder, &format!("{render} painted.png")).contains("not a picture as Tonus wrote")
    );
    for name in ["normal.png", "albedo.png"] {
        assert!(harmless_refusal(folder, &format!("{render} {name}")).contains("source files"));
    }

    // Tonus' own picture is a source too, once a rig names it in any spelling.
    succeed(folder, &format!("{render} näh.png --frames"));
    replace_in(&folder.join("hero.gltf"), "normal.png", "./N%C3%A4H_0003.PNG");
    let message = harmless_refusal(folder, &format!("{render} näh.png --frames"));
    assert!(message.contains("näh_0003.png: it is one of the project's source files"), "{message}");
}

#[test]
fn no_changed_byte_of_a_bake_goes_unnoticed() {
    let folder = folder_with_arm();
    for (name, seal) in [("b.glb", Seal::of_glb as fn(&[u8]) -> Seal), ("b.bvh", Seal::of_bvh)] {
        succeed(folder.path(), &format!("bake arm.tonus --seconds 0.05 -o {name}"));
        let mut bytes = fs::read(folder.path().join(name)).unwrap();
        assert_eq!(seal(&bytes), Seal::Whole);
        for at in 0..bytes.len() {
            bytes[at] ^= 1;
            assert!(matches!(seal(&bytes), Seal::Broken | Seal::Absent), "{name}, byte {at}");
            bytes[at] ^= 1;
        }
        bytes.push(b'\n');
        assert_eq!(seal(&bytes), Seal::Broken);
    }
}

#[test]
fn a_bake_whose_clip_or_joint_was_renamed_is_kept() {
    let folder = folder_with_mannequin();
    for (name, old, new) in [("b.glb", "\"run\"", "\"jog\""), ("b.bvh", "head", "nose")] {
        let line = format!("bake mannequin.tonus --clip run --seconds 0.1 -o {name}");
        succeed(folder.path(), &line);
        replace_in(&folder.path().join(name), old, new);
        assert!(harmless_refusal(folder.path(), &line).contains("it was edited"));
    }
}

#[test]
fn the_outputs_of_the_first_release_are_replaced_and_no_edit_to_its_bakes_is_lost() {
    for (name, command, edit) in [
        ("old.glb", "bake", Some(("_drop\"", "_fall\""))),
        ("old.bvh", "bake", Some(("Frames: 4", "Frames: 3"))),
        ("old.png", "render --size 32x32", None),
        ("old.gif", "render --size 32x32", None),
    ] {
        let folder =
            folder_with(&["version_1/arm.tonus", "version_1/arm.bvh", &format!("version_1/outputs/{name}")]);
        let (file, line) = (folder.path().join(name), format!("{command} arm.tonus --seconds 0.1 -o {name}"));
        let old = fs::read(&file).unwrap();
        if let Some((from, to)) = edit {
            replace_in(&file, from, to);
            assert!(harmless_refusal(folder.path(), &line).contains("it was edited"));
            fs::write(&file, &old).unwrap();
        }
        succeed(folder.path(), &line);
        succeed(folder.path(), &line);
        let kept = ["bak", "2.bak"].map(|ending| fs::read(file.with_added_extension(ending)).ok());
        assert!(kept == [edit.map(|_| old), None], "{name}");
    }
}

#[test]
fn a_stage_replaces_no_stage_json_of_another_program_and_no_tile_that_was_edited() {
    let folder = folder_with_stage();
    let (folder, line) = (folder.path(), "stage x.tonus -o .");
    fs::write(folder.join("stage.json"), r#"{"size": 3, "tiles": []}"#).unwrap();
    assert!(harmless_refusal(folder, line).contains("stage.json: it is not"));
    succeed(folder, &format!("{line} --force"));
    succeed(folder, line);
    replace_in(&folder.join("tile_00_00.glb"), "Terrain", "Grounds");
    assert!(harmless_refusal(folder, line).contains("tile_00_00.glb: it was edited"));
}

#[test]
fn a_bake_a_ragdoll_and_a_piece_of_a_stage_replace_each_other_only_by_force() {
    let folder = folder_with_stage();
    let (folder, file) = (folder.path(), folder.path().join("region_00_00.glb"));
    let kinds = [
        ("stage x.tonus -o .", "a piece of a stage"),
        ("bake x.tonus --scenario floor --seconds 0.1 -o region_00_00.glb", "a bake"),
        ("export-ragdoll x.tonus -o region_00_00.glb", "an exported ragdoll"),
    ];
    for (first, kind) in kinds {
        succeed(folder, &format!("{first} --force"));
        succeed(folder, first);
        assert!(file.exists());
        for (second, _) in kinds.into_iter().filter(|(second, _)| *second != first) {
            let message = harmless_refusal(folder, second);
            assert!(message.contains(kind) && message.contains("--force"), "{second}: {message}");
        }
    }

    let old = folder_with(&["version_1/arm.tonus", "version_1/arm.bvh", "version_1/outputs/old.glb"]);
    assert!(harmless_refusal(old.path(), "export-ragdoll arm.tonus -o old.glb").contains("a bake"));
}

#[test]
fn a_file_that_appears_while_an_output_is_made_is_kept() {
    let (folder, document) = (tempfile::tempdir().unwrap(), mannequin());
    let (file, mut outputs) = (folder.path().join("b.glb"), Outputs::new(&document, &Consent::Nothing));
    outputs.plan([(&file, tonus_lab::deliver::bake::Format::Glb.kind())]).unwrap();
    outputs.write(&file, b"a long bake").unwrap();
    fs::write(&file, "a model").unwrap();
    assert!(matches!(outputs.commit(), Err(Error::Protected(_))));
    assert_eq!(contents(folder.path()), [(file, b"a model".to_vec())].into());
}
