//! What a new user meets first: the help, the completions, and a system that lacks something.

use crate::harness::*;
use std::path::Path;

#[test]
fn the_help_has_examples_and_the_completions_know_every_flag() {
    let folder = Path::new(".");
    assert_eq!(succeed(folder, "--version"), format!("tonus {}\n", env!("CARGO_PKG_VERSION")));
    assert!(succeed(folder, "--help").contains("\n  tonus new hero.glb"));
    assert!(succeed(folder, "simulate --help").contains("\n  tonus simulate hero.tonus"));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = succeed(folder, &format!("completions {shell}"));
        assert!(script.contains("simulate") && script.contains("also-scenario"), "{shell}");
    }
    assert!(refusal(folder, "completions cmd").contains("bash"));
}

#[cfg(target_os = "linux")]
mod lacking {
    use crate::window::desktop::Display;
    use std::process::Command;

    /// The message of an editor that cannot open. Empty files hide `libraries` from it.
    fn failure(display: Option<&str>, libraries: &[&str]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for name in
            libraries.iter().flat_map(|name| ["", ".0", ".1"].map(|version| format!("{name}.so{version}")))
        {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        // An editor that opens after all must not hang the test.
        let mut editor = Command::new("timeout");
        editor.args(["60", env!("CARGO_BIN_EXE_tonus")]).env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY");
        editor
            .envs(["LD_LIBRARY_PATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder.path())));
        let output = editor.envs(display.map(|display| ("DISPLAY", display))).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(!message.contains("panicked") && !message.contains(".rs:"), "{message}");
        message
    }

    #[test]
    fn a_missing_display_library_or_driver_is_named_with_its_remedy() {
        let folder = tempfile::tempdir().unwrap();
        let server = Display::open(folder.path());
        let display = &server.name;
        assert!(failure(None, &[]).contains("set DISPLAY"));
        assert!(failure(Some(display), &["libxkbcommon-x11"]).contains("libxkbcommon-x11-0"));
        assert!(failure(Some(display), &["libXcursor"]).contains("libxcursor1"));
        assert!(failure(Some(display), &["libGL", "libEGL"]).contains("libgl1-mesa-dri"));
    }
}
