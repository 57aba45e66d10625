//! Runs the `tonus` program: the one in `TONUS`, or else the one that `cargo build` leaves in the repository.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub fn tonus(folder: &Path, line: &str) {
    let built = format!("{}/../../target/debug/tonus", env!("CARGO_MANIFEST_DIR"));
    let program = std::env::var_os("TONUS").map_or_else(|| PathBuf::from(built), PathBuf::from);
    let output = Command::new(&program).args(line.split(' ')).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| {
        panic!("{}: {error}. Run `cargo build` in the repository's root, or set TONUS", program.display())
    });
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The folder of the program's samples.
pub fn samples() -> &'static Path {
    static FOLDER: LazyLock<&Path> = LazyLock::new(|| {
        let folder = Path::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/samples"));
        std::fs::remove_dir_all(folder).ok();
        std::fs::create_dir_all(folder).unwrap();
        tonus(folder, "samples .");
        folder
    });
    &FOLDER
}

/// A fresh folder with `hero.glb`, `hero.tonus` and `hero.tuning.json`: the mannequin, as a new project.
pub fn mannequin() -> tempfile::TempDir {
    const FILES: [&str; 3] = ["hero.glb", "hero.tonus", "hero.tuning.json"];
    static CONTENTS: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy(samples().join("mannequin.glb"), folder.path().join("hero.glb")).unwrap();
        set_up(folder.path());
        FILES.map(|name| std::fs::read(folder.path().join(name)).unwrap())
    });
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in FILES.iter().zip(&*CONTENTS) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

/// Makes and exports a project of the folder's `hero.glb`.
pub fn set_up(folder: &Path) {
    tonus(folder, "new hero.glb -o hero.tonus");
    tonus(folder, "export hero.tonus -o hero.tuning.json");
}

pub fn read_json(file: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

/// The editor's take of a clip on `floor`.
pub fn trace(folder: &Path, clip: &str) -> Value {
    tonus(folder, &format!("simulate hero.tonus --scenario floor --clip {clip} --trace t.json"));
    read_json(&folder.join("t.json"))
}

/// Changes the JSON in `hero.glb`.
pub fn edit_rig(folder: &Path, edit: impl FnOnce(&mut Value)) {
    let file = folder.join("hero.glb");
    let bytes = std::fs::read(&file).unwrap();
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let mut document: Value = serde_json::from_slice(&bytes[20..end]).unwrap();
    edit(&mut document);
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let lengths =
        [20 + text.len() + bytes.len() - end, text.len()].map(|length| (length as u32).to_le_bytes());
    std::fs::write(file, [&bytes[..8], &lengths[0], &lengths[1], b"JSON", &text, &bytes[end..]].concat())
        .unwrap();
}
