//! What a game's programmer is handed: the handoff page, the schema, and a runtime that works outside the workspace.

mod outside;
mod schema;
mod validator;

use crate::harness::*;
use tonus_core::Tuning;

/// The tuning on the format's page, which uses every field.
fn example() -> serde_json::Value {
    let page = include_str!("../docs/reference/tuning-format.md");
    serde_json::from_str(page.split("```json").nth(1).unwrap().split("```").next().unwrap()).unwrap()
}

#[test]
fn the_handoff_page_names_all_that_the_tuning_expects_with_its_call() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), mannequin());
    let tuning = Tuning::from_json(&example().to_string().replace("fatigue", "worn|out")).unwrap();
    document.project.tuning = tonus_core::authoring::file(&tuning).clone();
    let path = document.export_handoff(&folder.path().join("hero.tuning.json")).unwrap();
    let page = std::fs::read_to_string(path).unwrap();
    for expected in [
        "| Step | 60 Hz |",
        "[0.0, -9.81, 0.0] m/s²",
        "set_profile(\"natural\", 0.2)",
        "| `braced` | Priority 1. Comes on by itself with the clip `punch`. Comes on by itself at the event `land`",
        "| `death` | Pushes at 2.5 m/s. Leaves the character limp",
        "| `land` | Puts the profile `braced` on for 0.5 s |",
        "| `shot` | Plays the layer `recoil` |",
        "| `worn\\|out` | The profile `natural` follows it from 0 to 1. Multiplies the layer `recoil` |",
        "| `punch` | Puts the profile `braced` on. The profile `braced` has keys on it |",
        "| `kick` | Pass it to `Layers::new` |",
        "aiming(Hand::Right,",
        "start_balancing()",
    ] {
        assert!(page.contains(expected), "{expected} is not in\n{page}");
    }
}

#[test]
fn export_writes_the_handoff_page_but_never_over_somebodys_own() {
    let folder = folder_with_mannequin();
    let page = folder.path().join("game/hero.handoff.md");
    succeed(folder.path(), "export mannequin.tonus -o game/hero.tuning.json");
    let text = std::fs::read_to_string(&page).unwrap();
    assert!(text.contains("| `flinch` |") && !text.contains("## Layers"), "{text}");

    std::fs::write(&page, "my notes").unwrap();
    let output = tonus(folder.path(), ["export", "mannequin.tonus", "-o", "game/hero.tuning.json"]);
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("did not write it"));
    assert_eq!(std::fs::read_to_string(&page).unwrap(), "my notes");
}
