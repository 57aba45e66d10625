//! Several files are written all or not at all, under distinct names.

use super::*;
use crate::harness::*;
use std::collections::BTreeSet;
use tonus_lab::deliver::save::{Batch, OldFile};

#[test]
fn takes_whose_names_collide_are_all_baked() {
    let folder = folder_with(&["cases/col.gltf", "cases/col.bin"]);
    let (folder, bake) = (folder.path(), "bake col.gltf --all --all-scenarios --seconds 0.05 --json -o");
    let report = json(folder, &format!("{bake} b.glb"));
    let clips = tonus_formats::load(&folder.join("b.glb")).unwrap().clips;
    let names: BTreeSet<&str> = clips.iter().map(|clip| clip.name()).collect();
    assert!(names.len() == 86 && names.contains("jump_wall#2"), "{names:?}");
    assert!(report["warnings"].to_string().contains("jump in wall is called jump_wall#2"));
    succeed(folder, &format!("{bake} each/b.bvh"));
    assert_eq!(contents(&folder.join("each")).len(), 86);
}

#[test]
fn clips_with_long_or_like_names_get_files_that_differ_in_more_than_letter_case() {
    let folder = folder_with(&["cases/names.gltf"]);
    let mut rig = tonus_assets::mannequin();
    let names = ["Run", "run", "run?", "run_", "STRASSE", "straße"].map(String::from);
    let names = names.into_iter().chain(["1", "2"].map(|end| "語".repeat(100) + end));
    let walk = rig.clips[1].clone();
    rig.clips =
        names.map(|name| tonus_core::Clip::new(name, walk.duration(), walk.tracks().to_vec())).collect();
    fs::write(folder.path().join("like.glb"), tonus_formats::write_glb(&rig)).unwrap();
    for (rig, count) in [("names.gltf", 2), ("like.glb", 8)] {
        succeed(folder.path(), &format!("bake {rig} --all --seconds 0.05 -o {count}/b.bvh"));
        let files = contents(&folder.path().join(count.to_string())).into_keys();
        assert_eq!(files.map(|it| it.to_string_lossy().to_uppercase()).collect::<BTreeSet<_>>().len(), count);
    }
}

#[test]
fn one_file_that_cannot_be_written_stops_all_of_a_command() {
    let folder = folder_with_mannequin();
    for (obstacle, line) in [
        ("b_run.bvh", "bake mannequin.tonus --all --seconds 0.05 -o b.bvh"),
        ("r.html", "check mannequin.tonus --clip run --approve --junit r.xml --html r.html"),
        ("sumo.tonus", "samples ."),
    ] {
        fs::create_dir(folder.path().join(obstacle)).unwrap();
        assert!(harmless_refusal(folder.path(), line).contains(obstacle), "{line}");
    }
    let message = harmless_refusal(folder.path(), "check mannequin.tonus --junit report --html ./Report");
    assert!(message.contains("two of the files"), "{message}");
}

#[test]
fn files_that_were_already_replaced_come_back_if_a_later_one_fails() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("old"), "old").unwrap();
    let mut batch = Batch::default();
    for (name, old) in [("old", OldFile::BackUp), ("deep/new", OldFile::Replace), ("last", OldFile::Replace)]
    {
        batch.add(&path(name), old, |out| out.write_all(b"new")).unwrap();
    }
    fs::create_dir(path("last")).unwrap();
    assert!(batch.commit().unwrap_err().to_string().contains("last: it cannot be written"));
    assert_eq!(contents(folder.path()), [(path("last"), Vec::new()), (path("old"), b"old".to_vec())].into());
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_that_changes_nothing() {
    let folder = folder_with_arm();
    // Small enough for its successor to be written, and too large to be backed up.
    fs::write(folder.path().join("big.tonus"), vec![b' '; 1 << 20]).unwrap();
    let before = contents(folder.path());
    for (blocks, line) in [
        (0, "render arm.tonus --seconds 0.05 --size 16x16 --frames -o shot/f.png"),
        (0, "render arm.tonus --seconds 0.05 --size 16x16 -o f.gif"),
        (0, "bake arm.tonus --seconds 0.05 --all-scenarios -o b.bvh"),
        (0, "export arm.tonus -o game/arm.tuning.json"),
        (200, "new arm.bvh -o big.tonus"),
    ] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_tonus")]).env("MESA_SHADER_CACHE_DISABLE", "true");
        let output = shell.current_dir(folder.path()).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains("cannot be written"),
            "{line}: {message}"
        );
        assert!(contents(folder.path()) == before, "{line}");
    }
}
