//! A project that moves between Windows, macOS and Linux.

use super::*;
use crate::harness::*;
use serde_json::{Value, json};

/// The arm's project, which names its rig as `stored`, with that rig in `Rigs/Épée/arm.bvh`.
fn project_with_rig_as(stored: &str) -> TempDir {
    let folder = folder_with_arm();
    fs::create_dir_all(folder.path().join("Rigs/Épée")).unwrap();
    fs::rename(folder.path().join("arm.bvh"), folder.path().join("Rigs/Épée/arm.bvh")).unwrap();
    let file = folder.path().join("arm.tonus");
    replace_in(&file, r#""arm.bvh""#, &json!(stored).to_string());
    // As Git checks it out on Windows.
    fs::write(&file, fs::read_to_string(&file).unwrap().replace('\n', "\r\n")).unwrap();
    folder
}

pub fn stored_rig(project: &Path) -> String {
    let project: Value = serde_json::from_slice(&fs::read(project).unwrap()).unwrap();
    project["rig"].as_str().unwrap().to_owned()
}

#[test]
fn a_rig_is_found_through_backslashes_and_in_any_letter_case_and_saved_with_slashes() {
    for stored in [r"Rigs\Épée\arm.bvh", r".\rigs\ÉPÉE\ARM.BVH", "rigs/épée/arm.bvh"] {
        let (folder, moved) = (project_with_rig_as(stored), tempfile::tempdir().unwrap());
        succeed(folder.path(), "check arm.tonus --scenario knocked --approve");
        assert_eq!(stored_rig(&folder.path().join("arm.tonus")), "Rigs/Épée/arm.bvh", "{stored}");
        fs::rename(folder.path(), moved.path().join("there")).unwrap();
        succeed(moved.path(), "export there/arm.tonus -o arm.tuning.json");
    }
}

#[test]
fn a_rig_on_a_drive_that_is_not_here_is_named_as_it_was_stored() {
    let message = harmless_refusal(project_with_rig_as(r"Q:\Rigs\arm.bvh").path(), "inspect arm.tonus");
    let expected = match cfg!(windows) {
        true => r"it needs Q:\Rigs\arm.bvh: there is no such file",
        false => "it needs Q:/Rigs/arm.bvh: it is on a Windows drive",
    };
    assert!(message.contains(expected), "{message}");
}

#[test]
fn folders_deeper_than_260_letters_work_as_any_other() {
    let folder = folder_with_arm();
    let (folder, deep) = (folder.path(), ["a_folder_with_a_rather_long_name"; 9].join("/"));
    fs::create_dir_all(folder.join(&deep)).unwrap();
    fs::copy(folder.join("arm.bvh"), folder.join(&deep).join("deep.bvh")).unwrap();
    succeed(folder, &format!("new {deep}/deep.bvh -o top.tonus"));
    assert_eq!(stored_rig(&folder.join("top.tonus")), format!("{deep}/deep.bvh"));
    succeed(folder, &format!("new {deep}/deep.bvh -o {deep}/x.tonus"));
    succeed(folder, &format!("new arm.bvh -o {deep}/x.tonus"));
    assert_eq!(stored_rig(&folder.join(&deep).join("x.tonus")), "../".repeat(9) + "arm.bvh");
    assert_eq!(stored_rig(&folder.join(&deep).join("x.tonus.bak")), "deep.bvh");
    for _ in 0..2 {
        succeed(folder, &format!("export {deep}/x.tonus -o {deep}/game/x.tuning.json"));
    }
    assert_eq!(contents(&folder.join(&deep).join("game")).len(), 2);
    let message = harmless_refusal(folder, &format!("bake top.tonus -o {deep}/deep.bvh"));
    assert!(message.contains("source files"), "{message}");
}
