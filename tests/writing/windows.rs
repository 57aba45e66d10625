//! Drives, names and open files, as only Windows has them.

use super::moving::stored_rig;
use super::*;
use crate::harness::*;
use std::os::windows::fs::OpenOptionsExt;
use tonus_lab::deliver::save::{Batch, OldFile};

/// What a program that has a file open lets others do with it.
const SHARES_NOTHING: u32 = 0;
const SHARES_READING: u32 = 1;

fn hold(file: &Path, share: u32) -> fs::File {
    fs::File::options().read(true).share_mode(share).open(file).unwrap()
}

#[test]
fn however_a_path_is_spelled_the_project_stores_the_short_way_there() {
    let folder = folder_with_arm();
    let rig = folder.path().join("arm.bvh").display().to_string();
    let from_root = rig[2..].to_owned();
    let spellings =
        [rig.to_lowercase(), rig.to_uppercase(), rig.replace('\\', "/"), format!(r"\\?\{rig}"), from_root];
    for (index, spelling) in spellings.iter().enumerate() {
        let output = tonus(folder.path(), ["new", spelling, "-o", &format!(r"work\{index}.tonus")]);
        assert!(output.status.success(), "{output:?}");
        assert_eq!(
            stored_rig(&folder.path().join(format!("work/{index}.tonus"))),
            "../arm.bvh",
            "{spelling}"
        );
    }
    let message = harmless_refusal(folder.path(), "bake arm.tonus -o ARM.BVH");
    assert!(message.contains("source files"), "{message}");
}

#[test]
fn a_rig_on_another_drive_is_stored_with_its_drive() {
    let (folder, mut project) = (tempfile::tempdir().unwrap(), mannequin().project);
    for (rig, stored) in [(r"Q:\rigs\hero.glb", "Q:/rigs/hero.glb"), (r"\\?\Q:\hero.glb", "Q:/hero.glb")] {
        project.rig = tonus_lab::model::paths::absolute(rig.as_ref());
        let file = folder.path().join("hero.tonus");
        fs::write(&file, project.to_json(&file)).unwrap();
        assert_eq!(stored_rig(&file), stored);
        assert_eq!(tonus_lab::Project::read(&file).unwrap().rig, project.rig);
    }
    let share = tonus_formats::paths::without_verbatim_prefix(r"\\?\UNC\studio\rigs\hero.glb".as_ref());
    assert_eq!(share.to_str(), Some(r"\\studio\rigs\hero.glb"));
}

#[test]
fn a_name_that_windows_cannot_give_to_a_file_is_refused() {
    let folder = folder_with_arm();
    for (name, cause) in [
        ("nul.bvh", "keeps the name NUL"),
        ("Con.take.bvh", "keeps the name CON"),
        (r"aux\take.bvh", "keeps the name AUX"),
        ("com1.bvh", "keeps the name COM1"),
        ("arm.bvh:take.bvh", "cannot contain ':'"),
        ("what?.bvh", "cannot contain '?'"),
        (r"takes.\take.bvh", "end in a dot"),
        (&format!("{}.bvh", "a".repeat(252)), "over 255 letters"),
    ] {
        let message = harmless_refusal(folder.path(), &format!("bake arm.tonus --seconds 0.05 -o {name}"));
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    assert!(harmless_refusal(folder.path(), "new arm.bvh -o prn.tonus").contains("keeps the name PRN"));
    assert!(harmless_refusal(folder.path(), "inspect CON").contains("keeps for a device"));
    for name in ["console.bvh", "com10.bvh", &format!("{}.bvh", "a".repeat(251))] {
        succeed(folder.path(), &format!("bake arm.tonus --seconds 0.05 -o {name}"));
    }
}

#[test]
fn a_file_that_another_program_holds_is_named_and_nothing_changes() {
    let folder = folder_with_arm();
    let (export, bake) = ("export arm.tonus -o arm.tuning.json", "bake arm.tonus --seconds 0.05 -o take.fbx");
    [export, bake].iter().for_each(|line| drop(succeed(folder.path(), line)));
    for (name, share, line) in [
        ("arm.bvh", SHARES_NOTHING, "inspect arm.tonus"),
        ("arm.tuning.json", SHARES_READING, export),
        ("take.fbx", SHARES_NOTHING, bake),
        ("arm.tonus", SHARES_READING, "check arm.tonus --scenario knocked --approve"),
    ] {
        let before = contents(folder.path());
        let held = hold(&folder.path().join(name), share);
        let message = refusal(folder.path(), line);
        drop(held);
        assert!(message.contains(&format!("{name}: another program has it open")), "{message}");
        assert!(contents(folder.path()) == before, "{line} changed a file");
    }
    let _viewer = hold(&folder.path().join("arm.bvh"), SHARES_READING);
    succeed(folder.path(), export);
}

#[test]
fn a_file_that_is_opened_at_the_last_moment_is_waited_for_or_stops_the_whole_batch() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["first", "second"].map(|name| folder.path().join(name));
    files.iter().for_each(|file| fs::write(file, "old").unwrap());
    let drafted = || {
        let mut batch = Batch::default();
        files.iter().for_each(|file| batch.add(file, OldFile::Replace, |out| out.write_all(b"new")).unwrap());
        batch
    };
    let all_hold =
        |text: &str| files.iter().map(|file| (file.clone(), text.into())).collect::<BTreeMap<_, _>>();

    let (batch, held) = (drafted(), hold(&files[1], SHARES_READING));
    assert!(batch.commit().unwrap_err().to_string().contains("second: another program has it open"));
    assert_eq!(contents(folder.path()), all_hold("old"));
    drop(held);

    let (batch, held) = (drafted(), hold(&files[1], SHARES_READING));
    std::thread::scope(|threads| {
        threads.spawn(|| {
            // The first has taken its place, so the second is being tried.
            while fs::read(&files[0]).ok().as_deref() != Some(b"new") {
                std::thread::yield_now();
            }
            drop(held);
        });
        batch.commit().unwrap();
    });
    assert_eq!(contents(folder.path()), all_hold("new"));
}
