//! Saved projects, and the manual's tables that derive from code.

use crate::harness::*;
use std::path::{Path, PathBuf};
use tonus_core::authoring::Channel;
use tonus_lab::take::TakeRequest;
use tonus_lab::{Document, Project};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn as_version_2(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap().replacen("\"version\": 1,", "\"version\": 2,", 1)
}

#[test]
fn a_version_1_project_opens_whole_and_is_saved_the_same_but_for_its_upgrade() {
    let file = in_repository("tests/fixtures/version_1/arm.tonus");
    let document = Document::open(&file).unwrap();
    assert_eq!(document.library.warnings, [""; 0]);
    let upgraded =
        as_version_2(&file).replace(r#""looped": true"#, r#""looped": true, "turns_in_pose": true"#);
    assert_eq!(document.project.to_json(&file), upgraded);
    assert_eq!(document.project.tuning.value(Some("natural"), "Elbow", Channel::Muscle), 2.5);
    let take = simulate(&document, &TakeRequest::default());
    assert_eq!((take.shot.scenario.name.as_str(), take.shot.motion.name()), ("knocked", "wave"));
    assert!(take.recoil().unwrap().peak_deg > 5.0);
}

#[test]
fn version_1_projects_with_every_kind_of_scenario_read_and_are_saved_the_same_but_for_their_version() {
    let staged = ["cape-in-the-wind", "cliff-tumble", "crowd", "river", "through-the-window"];
    for name in ["chain", "companion", "gunslinger", "platform", "sumo", "sword"].into_iter().chain(staged) {
        let file = in_repository(&format!("tests/fixtures/version_1/{name}.tonus"));
        let saved = Project::read(&file).unwrap().to_json(&file);
        // The chain's own solver and the 16 that are compared with it stay rapier's.
        let migrated = r#", "always_full": true"#;
        assert_eq!(saved.matches(migrated).count(), if name == "chain" { 17 } else { 0 }, "{name}");
        // Feet followed a stage's ground before that was a behaviour.
        let feet = "\n    \"behaviours\": {\n      \"feet\": {\"on\": true, \"step_up\": 0.5}\n    },";
        assert_eq!(saved.contains("\"behaviours\""), saved.contains("\"stage\""), "{name}");
        assert_eq!(saved.replace(migrated, "").replace(feet, ""), as_version_2(&file), "{name}");
    }
}

#[test]
fn one_edit_changes_one_line_of_the_project() {
    let (mut project, file) = (mannequin().project, Path::new("x.tonus"));
    let before = project.to_json(file);
    tonus_lab::model::profiles::values_mut(&mut project.tuning, Some("natural")).set(
        "leftFoot",
        Channel::Friction,
        0.25,
    );
    let after = project.to_json(file);
    assert_eq!(before.lines().count(), after.lines().count());
    assert_eq!(before.lines().zip(after.lines()).filter(|(before, after)| before != after).count(), 1);
}

#[test]
fn a_project_reads_the_same_however_an_editor_has_saved_it() {
    let folder = folder_with_mannequin();
    let file = folder.path().join("mannequin.tonus");
    let (text, project) = (std::fs::read_to_string(&file).unwrap(), Project::read(&file).unwrap());
    let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").replace("  ", "\t")).into_bytes(), wide]
    {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(Project::read(&file).unwrap(), project);
    }
}

#[test]
fn a_save_that_fails_leaves_the_old_file_whole_and_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("x.tonus");
    std::fs::write(&file, "old").unwrap();
    let failed = tonus_lab::deliver::save::write_with(&file, |out| {
        out.write_all(&[0; 100_000]).and(Err(std::io::Error::other("the disk is full")))
    });
    assert!(failed.unwrap_err().to_string().contains("x.tonus: it cannot be written: the disk is full"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_damaged_project_is_refused_or_simulates_without_a_panic() {
    let source = in_repository("tests/fixtures/version_1/arm.tonus");
    let text = std::fs::read_to_string(&source).unwrap();
    let places: Vec<usize> =
        text.match_indices(|letter: char| letter.is_ascii_alphanumeric()).map(|(place, _)| place).collect();
    let (mut random, mut simulated) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..600 {
        let (mut damaged, place) = (text.clone(), places[random.usize(..places.len())]);
        damaged.replace_range(
            place..=place,
            random.choice(["", "0", "-1", "9e9", "1e-30", "99999", "x"]).unwrap(),
        );
        let document = Project::from_json(&damaged, &source)
            .ok()
            .and_then(|project| Document::from_project(project, &source).ok());
        let request = TakeRequest { seconds: Some(0.3), ..TakeRequest::default() };
        let shot = document.and_then(|document| tonus_lab::take::Shot::new(&document, &request).ok());
        simulated += usize::from(
            shot.and_then(|shot| tonus_lab::take::Take::simulate(shot).ok())
                .is_some_and(|take| take.metrics().tracking_deg.is_finite()),
        );
    }
    assert!((30..570).contains(&simulated), "{simulated}");
}

#[test]
fn the_manual_lists_every_channel_as_it_is_declared() {
    let page = std::fs::read_to_string(in_repository("docs/reference/channels.md")).unwrap();
    for spec in Channel::ALL.map(Channel::spec) {
        let (range, default) = match spec.choices.get(spec.default as usize) {
            Some(default) => (spec.choices.join(" or "), default.to_string()),
            None => (format!("{} to {} {}", spec.min, spec.max, spec.unit), spec.default.to_string()),
        };
        let row = format!("| `{}` | {} | {default} | {} |", spec.name, range.trim(), spec.help);
        assert!(page.contains(&row), "docs/reference/channels.md needs the row\n{row}");
    }
}
