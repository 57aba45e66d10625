//! Projects that release 0.1 saved play as they were approved: by that release, where nothing presses on the character.
//!
//! Each take has its tolerances in its project. [Contributing](../../docs/contributing.md) says how to renew one.

use crate::harness::sample;
use std::path::Path;
use tonus_lab::Document;
use tonus_lab::analyse::check::{self, Case, Plan};
use tonus_lab::analyse::progress::Progress;
use tonus_lab::model::rule::Rule;

#[test]
fn every_reference_take_is_within_its_tolerances() {
    let (fixtures, mut compared, mut failures) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/reference_takes"), 0, Vec::new());
    for fixture in std::fs::read_dir(fixtures).unwrap().map(|entry| entry.unwrap().path()) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(fixture.file_name().unwrap());
        // The sample of the same name brings the rig.
        sample(file.file_stem().unwrap().to_str().unwrap()).save(&file).unwrap();
        std::fs::copy(&fixture, &file).unwrap();
        let document = Document::open(&file).unwrap();
        let approved = document.project.scenarios.iter().filter(|scenario| scenario.approved.is_some());
        let cases = approved.map(|scenario| Case::new(&document, Some(&scenario.name), None, None)).collect();
        let found =
            check::diagnose(&document, &Plan { has_setup: false, cases }, &Progress::default()).unwrap();
        let figures = found.outcomes.iter().flat_map(|outcome| outcome.figures());
        compared += figures.filter(|(rule, _)| *rule == Rule::Approval).count();
        let unlike = found.findings.iter().filter(|finding| finding.rule == Rule::Approval);
        failures.extend(unlike.map(|finding| format!("{}: {}", finding.place(), finding.message)));
    }
    assert!(failures.is_empty() && compared == 22, "{compared} compared:\n{}", failures.join("\n"));
}
