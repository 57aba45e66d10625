//! The runtime in other languages and engines. Tests that need more than a C compiler are ignored, and
//! `.ci/platforms` runs them.

mod c;
mod csharp;
mod generated;
mod godot;
mod replay;

use crate::harness::*;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The folder of the C libraries: `TONUS_LIBRARIES`, or where Cargo has built them for this test.
fn libraries() -> PathBuf {
    let beside = || std::env::current_exe().unwrap().with_file_name("");
    std::env::var_os("TONUS_LIBRARIES").map_or_else(beside, PathBuf::from)
}

/// Runs a command that must succeed, and returns what it printed.
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [printed, errors] =
        [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it).into_owned());
    assert!(output.status.success(), "{command:?}: {}\n{errors}\n{printed:.4000}", output.status);
    printed
}

fn reading(file: &Path) -> Stdio {
    std::fs::File::open(file).unwrap().into()
}

fn export(document: &tonus_lab::Document, file: PathBuf) -> PathBuf {
    std::fs::write(&file, document.tuning().unwrap().to_json()).unwrap();
    file
}

/// Writes `armed.glb`, and exports `armed.tuning.json`.
fn export_the_soldier(folder: &Path) {
    std::fs::write(folder.join("armed.glb"), tonus_formats::write_glb(&crate::things::soldier_rig()))
        .unwrap();
    succeed(folder, "new armed.glb -o armed.tonus");
    succeed(folder, "export armed.tonus -o armed.tuning.json");
}
