//! Paths lead through links as the system has them lead.

use super::*;
use crate::harness::*;
use std::os::unix::fs::symlink;

/// `arm.bvh` and `arm.tonus`, and `work`, which links to `disk/deep/work`.
fn linked() -> TempDir {
    let folder = folder_with_arm();
    fs::create_dir_all(folder.path().join("disk/deep/work")).unwrap();
    symlink("disk/deep/work", folder.path().join("work")).unwrap();
    folder
}

fn stored_rig(project: &Path) -> serde_json::Value {
    let project: serde_json::Value = serde_json::from_slice(&fs::read(project).unwrap()).unwrap();
    project["rig"].clone()
}

#[test]
fn a_project_that_is_saved_through_a_linked_folder_opens_by_either_name() {
    let folder = linked();
    let folder = folder.path();
    succeed(folder, "new arm.bvh -o work/x.tonus");
    assert_eq!(stored_rig(&folder.join("work/x.tonus")), "../../../arm.bvh");
    symlink("work/x.tonus", folder.join("link.tonus")).unwrap();
    for project in ["work/x.tonus", "disk/deep/work/x.tonus", "link.tonus"] {
        succeed(
            folder,
            &format!("check {project} --scenario floor --expect tracking_deg<={}", 90 + project.len()),
        );
        assert_eq!(stored_rig(&folder.join("work/x.tonus")), "../../../arm.bvh");
    }
    assert!(folder.join("link.tonus").is_symlink());
}

#[test]
fn two_dots_after_a_link_lead_to_the_parent_of_its_target() {
    let folder = linked();
    let folder = folder.path();
    fs::copy(folder.join("arm.bvh"), folder.join("disk/deep/arm.bvh")).unwrap();
    fs::write(folder.join("arm.bvh"), "another file of that name").unwrap();
    succeed(folder, "new work/../arm.bvh -o work/x.tonus");
    assert_eq!(stored_rig(&folder.join("work/x.tonus")), "../arm.bvh");
    succeed(folder, "export work/x.tonus -o work/../game/x.json");
    assert!(folder.join("disk/deep/game/x.json").exists());
    assert!(harmless_refusal(folder, "bake work/x.tonus -o disk/deep/arm.bvh").contains("source files"));
}

#[test]
fn a_linked_folder_of_rigs_stays_in_the_stored_path() {
    let folder = linked();
    fs::rename(folder.path().join("arm.bvh"), folder.path().join("work/arm.bvh")).unwrap();
    succeed(folder.path(), "new work/arm.bvh -o x.tonus");
    assert_eq!(stored_rig(&folder.path().join("x.tonus")), "work/arm.bvh");
}

#[test]
fn a_project_that_the_first_release_saved_through_a_link_opens_and_is_mended() {
    let folder = linked();
    let project = folder.path().join("work/x.tonus");
    fs::rename(folder.path().join("arm.tonus"), &project).unwrap();
    replace_in(&project, "\"arm.bvh\"", "\"../arm.bvh\"");
    succeed(folder.path(), "check work/x.tonus --scenario floor --expect tracking_deg<=90");
    assert_eq!(stored_rig(&project), "../../../arm.bvh");
}

#[test]
fn an_output_goes_through_a_link_and_is_judged_by_what_is_behind_it() {
    let folder = linked();
    let folder = folder.path();
    for (target, link) in [("work/new.json", "out.json"), ("arm.bvh", "rig.bvh"), ("loop.json", "loop.json")]
    {
        symlink(target, folder.join(link)).unwrap();
    }
    succeed(folder, "export arm.tonus -o out.json");
    assert!(folder.join("out.json").is_symlink() && folder.join("disk/deep/work/new.json").is_file());
    assert!(harmless_refusal(folder, "bake arm.tonus -o rig.bvh").contains("source files"));
    assert!(harmless_refusal(folder, "export arm.tonus -o loop.json").contains("cannot be written"));
}
