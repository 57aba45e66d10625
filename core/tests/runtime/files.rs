//! Reading and writing tunings.

use crate::game::*;
use serde_json::json;
use tonus_core::{Error, Tuning};

#[test]
fn a_tuning_of_each_version_opens_whole_and_is_written_back_as_the_newest() {
    let tuning = tuning();
    assert!(["limp", "natural", "tight"].iter().all(|name| tuning.profiles().any(|found| found == *name)));
    assert_eq!(tuning.reactions().collect::<Vec<_>>(), ["death", "flinch", "stagger"]);
    let newest = |text: &str| text.replacen("\"version\": 1", "\"version\": 2", 1);
    assert_eq!(tuning.to_json(), newest(VERSION_1));
    let with_layers = include_str!("../fixtures/version_1_with_layers.tuning.json");
    assert_eq!(Tuning::from_json(with_layers).unwrap().to_json(), newest(with_layers));
    let version_2 = include_str!("../fixtures/version_2.tuning.json");
    assert!(version_2.contains("max_lag") && Tuning::from_json(version_2).unwrap().to_json() == version_2);
}

#[test]
fn the_examples_tuning_opens() {
    let tuning = Tuning::from_json(include_str!("../../examples/mannequin.tuning.json")).unwrap();
    assert!(tuning.skeleton().find("head").is_some());
}

#[test]
fn ordinary_spellings_read_the_same() {
    for text in [
        format!("\u{feff}{VERSION_1}"),
        VERSION_1.replace('\n', "\r\n\r\n"),
        VERSION_1.replace("  ", "\t"),
        changed(|_| {}),
        VERSION_1.replace("steps\": 4", "steps\": 4.0").replace("priority\": 1", "priority\": 1.0"),
    ] {
        assert_eq!(Tuning::from_json(&text).unwrap(), tuning());
    }
}

#[test]
fn what_version_control_left_is_named_wherever_it_stands() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    assert_eq!(Tuning::from_json(pointer), Err(Error::LfsPointer));
    let lines: Vec<&str> = VERSION_1.lines().collect();
    for marker in ["<<<<<<< HEAD", "||||||| base", "=======\r", ">>>>>>>>>> theirs"] {
        for at in [0, 9, lines.len()] {
            let text = [&lines[..at], &[marker], &lines[at..]].concat().join("\n");
            assert_eq!(Tuning::from_json(&text), Err(Error::MergeMarker { line: at + 1 }));
        }
    }
    let quoted = changed(|json| json["extensions"] = json!({"note": "\n<<<<<<< HEAD\n"}));
    assert!(Tuning::from_json(&quoted).is_ok());
}

#[test]
fn a_watched_file_that_is_not_utf_8_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.tuning.json");
    std::fs::write(&file, b"{\n\"format\": \"\xe9\"}").unwrap();
    assert!(tonus_core::Watcher::open(file).unwrap_err().to_string().contains("line 2 is not UTF-8"));
}

#[test]
fn unknown_extensions_are_kept() {
    let text = changed(|json| json["extensions"] = json!({"studio": {"sounds": ["thud", 3]}}));
    assert!(Tuning::from_json(&text).unwrap().to_json().contains(r#"["thud", 3]"#));
}

#[test]
fn a_newer_version_is_refused_for_that_and_not_for_its_new_fields() {
    let text = changed(|json| (json["version"], json["novelty"]) = (json!(3), json!(true)));
    assert_eq!(Tuning::from_json(&text), Err(Error::NewerVersion { found: 3, supported: 2 }));
}

#[test]
fn a_bad_value_is_named_with_its_place_and_what_is_allowed() {
    for (pointer, value, expected) in [
        ("/format", json!("tonus-project"), "tonus-project"),
        ("/format", json!(7), "\"format\" is 7"),
        ("/version", json!("1"), "version: it must be a whole number"),
        ("/world/step_hz", json!(10), "world.step_hz: it is 10, and must be from 30 to 240"),
        ("/ragdoll/bodies/1/mass", json!(0), "body \"spine\", mass"),
        ("/ragdoll/bodies/1/parent", json!("head"), "names an earlier body"),
        ("/ragdoll/bodies/1/parent", json!("Hips"), "its parent is \"Hips\""),
        ("/solver/substeps", json!(2.5), "2.5 is not a whole number"),
        ("/ragdoll/bodies/2/bone", json!("spine"), "two bodies"),
        (
            "/ragdoll/bodies/1/shape",
            json!({"hull": {"points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]}}),
            "flat",
        ),
        ("/ragdoll/bodies", json!([]), "from 1 to 256"),
        ("/profiles/limp/values/all", json!({"mussel": 1}), "unknown channel \"mussel\""),
        (
            "/profiles/limp/values/all",
            json!({"influence": 2}),
            "influence is 2, and must be a number from 0 to 1",
        ),
        ("/default_profile", json!("floppy"), "no profile named \"floppy\""),
        ("/reactions/flinch/spread", json!(7), "reaction \"flinch\", spread"),
    ] {
        let text = changed(|json| *json.pointer_mut(pointer).unwrap() = value);
        let message = Tuning::from_json(&text).unwrap_err().to_string();
        assert!(message.contains(expected), "{pointer}: {message}");
    }
}

#[test]
fn a_damaged_tuning_is_refused_or_plays_without_a_panic() {
    let numbers: Vec<usize> = VERSION_1.match_indices(char::is_numeric).map(|(place, _)| place).collect();
    let (mut random, mut played) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let (mut text, place) = (VERSION_1.to_owned(), numbers[random.usize(..numbers.len())]);
        match random.usize(..3) {
            0 => text.truncate(place),
            1 => text.insert_str(place + 1, random.choice(["e9", "e-30", "999", "e39"]).unwrap()),
            _ => text.replace_range(place..=place, random.choice(["-1", "0", "null", "\"", "[]"]).unwrap()),
        }
        if let Ok(tuning) = Tuning::from_json(&text) {
            let mut game = Game::new(&tuning);
            game.run(3);
            assert!(game.position("head").is_finite(), "{}", &text[place - 40..place + 10]);
            played += 1;
        }
    }
    assert!((30..270).contains(&played), "{played}");
}

#[test]
fn a_world_unlike_the_preview_is_reported() {
    assert_eq!(tuning().mismatch(1.0 / 60.0, [0.0, -9.8, 0.0]), None);
    assert!(tuning().mismatch(1.0 / 30.0, [0.0, -9.81, 0.0]).unwrap().contains("30 Hz"));
    assert!(tuning().mismatch(1.0 / 60.0, [0.0, -20.0, 0.0]).unwrap().contains("20 m/s²"));
}
