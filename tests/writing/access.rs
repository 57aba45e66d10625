//! Who may read what is written.

use super::*;
use crate::harness::*;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

fn access(file: &Path) -> (u32, u32) {
    let metadata = file.metadata().unwrap();
    (metadata.mode() & 0o777, metadata.gid())
}

/// Gives a file to another of the user's groups, if there is one. Root may give it to any.
fn change_group(file: &Path) {
    let groups = std::process::Command::new("id").arg("-G").output().unwrap().stdout;
    let groups = str::from_utf8(&groups).unwrap().split_whitespace().map(|group| group.parse().unwrap());
    let own = access(file).1;
    groups.chain([own + 1]).find(|&group| group != own && chown(file, None, Some(group)).is_ok());
}

#[test]
fn a_saved_project_and_its_backup_keep_its_group_and_permissions() {
    let folder = folder_with_mannequin();
    let file = folder.path().join("mannequin.tonus");
    change_group(&file);
    for (mode, backup) in [(0o600, "bak"), (0o664, "2.bak")] {
        fs::set_permissions(&file, PermissionsExt::from_mode(mode)).unwrap();
        let before = access(&file);
        succeed(folder.path(), "cloth mannequin.tonus cape");
        succeed(folder.path(), "new mannequin.glb -o mannequin.tonus");
        assert_eq!([access(&file), access(&file.with_added_extension(backup))], [before; 2]);
    }
}

#[test]
fn the_draft_of_a_private_file_is_private_while_it_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("x.tonus");
    fs::write(&file, "secret").unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    let look = |_: &mut dyn std::io::Write| {
        assert_eq!(contents(folder.path()).keys().map(|it| access(it).0).collect::<Vec<_>>(), [0o600; 2]);
        Ok(())
    };
    tonus_lab::deliver::save::write_with(&file, look).unwrap();
}
