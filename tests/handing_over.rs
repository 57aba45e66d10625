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
    document.project.scenarios.push(document.project.scenario("stand").unwrap());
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
        "| `kick` | The game supplies it |",
        "Layers::new(",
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

#[test]
fn the_page_lists_only_the_presets_and_the_balance_that_are_used() {
    let folder = tempfile::tempdir().unwrap();
    let page = |name| {
        std::fs::read_to_string(sample(name).export_handoff(&folder.path().join("x.json")).unwrap()).unwrap()
    };
    let has = |page: String| ["`limp`", "`climb`", "`beam`", "## Balance"].map(|text| page.contains(text));
    assert_eq!(has(page("mannequin")), [true, false, false, false]);
    assert_eq!(has(page("climb")), [true, true, false, false]);
    assert_eq!(has(page("sumo")), [true, false, false, true]);
}

#[test]
fn the_page_speaks_the_language_of_the_engine_that_is_chosen_or_that_it_is_exported_into() {
    let folder = folder_with_mannequin();
    let folder = folder.path();
    for mark in ["godot/project.godot", "unity/ProjectSettings/ProjectVersion.txt", "unreal/Game.uproject"] {
        std::fs::create_dir_all(folder.join(mark).parent().unwrap()).unwrap();
        std::fs::write(folder.join(mark), "").unwrap();
    }
    for (place, option, expected) in [
        ("godot/people", "", "```gdscript\ntonus.react(\"death\""),
        ("unity/Assets", "", "LeftHanded = true"),
        ("unreal/Content", "", ".unitsPerMeter = 100"),
        ("other", "", "character.react(\"death\""),
        ("godot", " --engine bevy", "Action::react(\"death\""),
        ("other", " --engine c", "```c\ntonusCharacter_React(character, tonusName(\"death\")"),
        ("other", " --engine csharp", "```csharp\ncharacter.React(new Name(\"death\")"),
    ] {
        succeed(folder, &format!("export mannequin.tonus -o {place}/hero.tuning.json{option}"));
        let page = std::fs::read_to_string(folder.join(place).join("hero.handoff.md")).unwrap();
        assert!(page.contains(expected) && page.contains("## Hits") && !page.contains("NAME"), "{page}");
    }
}

/// Each call on a page, and in a guide, is one that the engine's own source has.
#[test]
fn the_calls_that_are_shown_exist() {
    let read = |path: &str| {
        let files =
            in_repository(path).read_dir().map(|all| Vec::from_iter(all.map(|it| it.unwrap().path())));
        let files = files.unwrap_or_else(|_| vec![in_repository(path)]);
        String::from_iter(files.iter().filter_map(|file| std::fs::read_to_string(file).ok()))
    };
    for (texts, source, before) in [
        (["c.txt", "unreal.txt"], "core/c/include", "tonus"),
        (["csharp.txt", "unity.txt"], "core/csharp/Runtime", "character."),
        (["godot.txt"; 2], "core/godot/src/character", "tonus."),
        (["bevy.txt"; 2], "core/bevy/src/action.rs", "Action::"),
    ] {
        let guides = texts.map(|it| read(&format!("docs/programmers/{}", it.replace(".txt", ".md"))));
        let text =
            texts.map(|it| read(&format!("app/lab/src/deliver/handoff/{it}"))).concat() + &guides.concat();
        let after = text.split(before).skip(1).filter_map(|it| it.split_once('('));
        let calls = Vec::from_iter(
            after.map(|it| it.0).filter(|it| it.chars().all(|it| it.is_alphanumeric() || it == '_')),
        );
        let source = read(source) + "get_node(";
        let unknown = Vec::from_iter(calls.iter().filter(|call| !source.contains(&format!("{call}("))));
        assert!(calls.len() > 8 && unknown.is_empty(), "{texts:?}: {unknown:?}");
    }
}

#[test]
fn the_add_on_goes_into_a_godot_project_once_and_replaces_nothing() {
    let (folder, document) = (tempfile::tempdir().unwrap(), mannequin());
    let write = |name: &str, text: &str| {
        tonus_lab::deliver::save::write_bytes(&folder.path().join(name), text.as_bytes()).unwrap()
    };
    let (shipped, installed) = (folder.path().join("shipped"), folder.path().join("game/addons/tonus"));
    let install =
        |shipped| document.install_add_on(&folder.path().join("game/people/hero.tuning.json"), shipped);
    ["shipped/tonus.gdextension", "shipped/bin/library"].iter().for_each(|name| write(name, "new"));
    assert_eq!(install(Some(&shipped)).unwrap(), None);

    write("game/project.godot", "");
    assert!(install(None).unwrap_err().to_string().contains("release archive"));
    write("game/addons/tonus/bin/library", "mine");
    assert!(install(Some(&shipped)).is_err() && !installed.join("tonus.gdextension").exists());
    std::fs::remove_dir_all(&installed).unwrap();
    assert_eq!(install(Some(&shipped)).unwrap().as_ref(), Some(&installed));
    assert_eq!(std::fs::read_to_string(installed.join("bin/library")).unwrap(), "new");
    assert_eq!(install(Some(&shipped)).unwrap(), None);

    std::fs::rename(&installed, folder.path().join("game/moved")).unwrap();
    write("game/.godot/extension_list.cfg", "res://moved/tonus.gdextension\n");
    assert!(install(Some(&shipped)).unwrap().is_none() && !installed.exists());
}
