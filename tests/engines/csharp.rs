//! A C# program on the C# bindings.

use super::replay::{Replay, UNITY};
use super::*;
use std::sync::LazyLock;

fn checks(mode: &str) -> Command {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("csharp");
        let mut build = Command::new("dotnet");
        build
            .args(["build", "--configuration", "Release", "--disable-build-servers", "--artifacts-path"])
            .arg(&folder);
        output_of(build.arg(in_repository("tests/engines/csharp")));
        folder.join("bin/Checks/release/Checks.dll")
    });
    let mut command = Command::new("dotnet");
    command.arg(&*BUILT).arg(mode).env("LD_LIBRARY_PATH", libraries());
    command
}

#[test]
#[ignore = "needs .NET"]
fn it_follows_the_editors_take() {
    Replay::of_the_mannequin().assert_followed_by(&mut checks("replay"), UNITY);
}

#[test]
#[cfg(real_rigs)]
#[ignore = "needs .NET"]
fn so_it_does_on_a_real_rig() {
    Replay::of_a_real_rig().assert_followed_by(&mut checks("replay"), UNITY);
}

#[test]
#[ignore = "needs .NET"]
fn frames_make_no_garbage_and_errors_are_exceptions() {
    let folder = tempfile::tempdir().unwrap();
    output_of(
        checks("calls").arg(export(&sample("cape-in-the-wind"), folder.path().join("caped.tuning.json"))),
    );
}
