//! Commands that change one project at the same time.

use super::*;
use crate::harness::*;
use std::process::{Child, Command, Stdio};

fn start(folder: &Path, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tonus"));
    command
        .args(line.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// It holds the lock, which on Windows is one for every folder, and so for every other test.
#[cfg(unix)]
#[test]
fn no_command_saves_over_what_another_saved_even_at_the_last_moment() {
    for line in [
        "tune x.tonus --clip run --seconds 0.3 --goal tracking_deg=4 --save loose",
        "check x.tonus --clip run --approve",
        "cloth x.tonus flag",
        "chain x.tonus tail1",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (folder, file) = (folder.path(), folder.path().join("x.tonus"));
        sample("quadruped").save(&file).unwrap();
        // The test is the other command, in the middle of its turn.
        let (turn, files) = (fs::File::open(folder).unwrap(), || folder.read_dir().unwrap().count());
        turn.lock().unwrap();
        let mut command = start(folder, line);
        while files() == 2 {
            assert!(command.try_wait().unwrap().is_none(), "{line} ended without waiting for its turn");
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let theirs = fs::read_to_string(&file).unwrap() + "\n";
        fs::write(&file, &theirs).unwrap();
        turn.unlock().unwrap();
        let output = command.wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains("has changed it since"),
            "{line}: {message}"
        );
        assert!(fs::read_to_string(&file).unwrap() == theirs && files() == 2, "{line}");
    }
}

#[test]
fn of_many_commands_at_once_each_that_succeeds_has_its_work_in_the_project() {
    let folder = folder_with_mannequin();
    let name = |index| format!("banner{index}");
    let commands: Vec<Child> = (0..8)
        .map(|it| start(folder.path(), &format!("cloth mannequin.tonus flag --name {}", name(it))))
        .collect();
    let saved: Vec<bool> =
        commands.into_iter().map(|it| it.wait_with_output().unwrap().status.success()).collect();
    let project = fs::read_to_string(folder.path().join("mannequin.tonus")).unwrap();
    assert!(saved.contains(&true));
    assert_eq!(saved, (0..8).map(|index| project.contains(&name(index))).collect::<Vec<_>>());
}
