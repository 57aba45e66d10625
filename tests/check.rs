//! `tonus check`, and what it says of the samples and of real rigs.

use crate::harness::*;
use serde_json::Value;
use std::path::Path;
use tonus_core::authoring::Channel;
use tonus_lab::analyse::check::{self, Plan};
use tonus_lab::analyse::progress::Progress;
use tonus_lab::model::source::Source;
use tonus_lab::{Document, Project};

const HOSTILE: &str = "<script>alert('x')</script>\"&\u{1}]]>";

/// A folder with `m.tonus`: the mannequin with one short clip.
fn folder_with(edit: impl FnOnce(&mut Project)) -> tempfile::TempDir {
    let (folder, mut rig) = (tempfile::tempdir().unwrap(), tonus_assets::mannequin());
    rig.clips.retain(|clip| clip.name() == "run");
    let mut document = Document::from_sources(Source::generated("m", &rig).unwrap(), Vec::new()).unwrap();
    edit(&mut document.project);
    document.save(&folder.path().join("m.tonus")).unwrap();
    folder
}

fn paint(project: &mut Project, bone: &str, channel: Channel, value: f32) {
    tonus_lab::model::profiles::values_mut(&mut project.tuning, Some("natural")).set(bone, channel, value);
}

/// The findings of a check that must fail.
fn errors(folder: &Path, line: &str) -> Value {
    let output = tonus(folder, line.split(' '));
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["findings"].take()
}

fn findings(name: &str, document: &Document, plan: &Plan) -> Vec<String> {
    let found = check::diagnose(document, plan, &Progress::default()).unwrap();
    found.findings.iter().map(|it| format!("{name}, {}: {}", it.place(), it.message)).collect()
}

#[test]
fn no_sample_has_a_finding() {
    let (mut seen, mut found) = (Vec::new(), Vec::new());
    for sample in tonus::samples::ALL {
        let document = sample.document().unwrap();
        let (project, mut plan) = (&document.project, Plan::whole(&document));
        // Most samples share a character, whose stock takes need playing only once.
        let mut tuning = project.tuning.clone();
        let is_stock_played =
            |name: &String| name == "limp" || Some(name) == project.tuning.default_profile.as_ref();
        tuning.profiles.retain(|name, _| is_stock_played(name));
        let character = (project.rig.clone(), tuning);
        if seen.contains(&character) {
            plan.cases.retain(|case| {
                project.owns_scenario(&case.scenario) || !case.profile.iter().all(is_stock_played)
            });
            plan.has_setup = false;
        }
        seen.push(character);
        found.extend(findings(sample.name, &document, &plan));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn no_fresh_project_of_a_real_character_has_a_finding() {
    let characters = [
        UAL,
        "gltf/kaykit_knight.glb",
        "gltf/robot_expressive.glb",
        "gltf/cesium_man.glb",
        "gltf/cryptovoxels_vrm0.vrm",
        "fbx/pab_locomotions.fbx",
        "fbx/quaternius_human.fbx",
        "fbx/maya_kenney_character_7700_binary.fbx",
        "fbx/maya_human_ik_7400_ascii.fbx",
        "bvh/cmu_02_01_walk.bvh",
        "bvh/cmu_01_01_jump_turn.bvh",
        "fbx/pab_skeleton.fbx",
        "fbx/quaternius_horse.fbx",
        "gltf/fox.glb",
        "../models/godette_vrm0.vrm",
        "../models/m2m_snake.glb",
    ];
    let check = |name| {
        let document = Document::open(&real_rig(name)).unwrap();
        findings(name, &document, &Plan::whole(&document))
    };
    let found = characters.map(check).concat();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_dismissed_finding_is_neither_reported_nor_fixed_until_it_is_restored() {
    let folder = folder_with(|project| paint(project, "neck", Channel::Muscle, 55.0));
    let (folder, file) = (folder.path(), folder.path().join("m.tonus"));
    let counts = |flags: &str| {
        let found = json(folder, &format!("check m.tonus --clip run --json{flags}"));
        ["findings", "dismissed"].map(|list| found[list].as_array().unwrap().len())
    };
    assert!(refusal(folder, "check m.tonus --clip run --dismiss fast-muscle:head").contains("no finding"));
    assert!(refusal(folder, "check m.tonus --dismiss wobble").contains("fast-muscle"));
    assert_eq!([counts(" --dismiss fast-muscle:neck"), counts(""), counts(" --fix")], [[0, 1]; 3]);
    assert_eq!(Project::read(&file).unwrap().tuning.solver.substeps, 4);
    assert_eq!([counts(" --restore fast-muscle"), counts("")], [[1, 0]; 2]);
}

#[test]
fn a_fix_is_saved_and_the_json_has_every_field() {
    let folder = folder_with(|project| paint(project, "neck", Channel::Muscle, 55.0));
    let (folder, file) = (folder.path(), folder.path().join("m.tonus"));
    let (before, found) = (std::fs::read(&file).unwrap(), json(folder, "check m.tonus --clip run --json"));
    let finding = found["findings"][0].as_object().unwrap();
    assert_eq!(
        Vec::from_iter(finding.keys().take(7)),
        ["rule", "severity", "bone", "scenario", "time", "message", "fix"]
    );
    assert_eq!(
        [&finding["rule"], &finding["severity"], &finding["bone"]],
        ["fast-muscle", "warning", "neck"]
    );
    assert_eq!(std::fs::read(&file).unwrap(), before);
    assert!(succeed(folder, "check m.tonus --fix").contains("fixed: Raise the substeps to 8"));
    let tuning = Project::read(&file).unwrap().tuning;
    assert_eq!((tuning.solver.substeps, tuning.value(Some("natural"), "neck", Channel::Muscle)), (8, 55.0));
}

#[test]
fn a_new_tuning_that_breaks_what_was_approved_or_expected_fails_until_it_is_approved() {
    let folder = folder_with(|_| {});
    let (folder, file) = (folder.path(), folder.path().join("m.tonus"));
    succeed(folder, "check m.tonus --clip run --approve --expect worst_bone_deg<=15");
    let mut project = Project::read(&file).unwrap();
    for (channel, value) in [(Channel::Muscle, 0.2), (Channel::Support, 0.0), (Channel::MaxDrift, 180.0)] {
        paint(&mut project, "neck", channel, value);
    }
    std::fs::write(&file, project.to_json(&file)).unwrap();
    let line = "check m.tonus --scenario floor-run-natural --json";
    let found = errors(folder, line);
    assert_eq!([&found[0]["rule"], &found[1]["rule"]], ["expectation", "approved-take"]);
    let found = errors(folder, &format!("{line} --approve"));
    assert!(found[0]["rule"] == "expectation" && found[1]["rule"] != "approved-take");
    succeed(folder, &format!("{line} --expect worst_bone_deg<=180"));
}

#[test]
fn the_reports_are_well_formed_and_keep_names_as_text() {
    let folder = folder_with(|project| {
        paint(project, HOSTILE, Channel::Muscle, 1.0);
        let mut scenario = project.scenario("floor").unwrap();
        "tracking_deg<=0".parse::<check::Expectation>().unwrap().add_to(&mut scenario);
        project.scenarios.push(tonus_lab::model::scenario::Scenario { name: HOSTILE.into(), ..scenario });
    });
    let line = "check m.tonus --clip run --json --html r.html --junit r.xml";
    assert!(errors(folder.path(), line)[0]["fix"].is_null());
    let [html, xml] =
        ["r.html", "r.xml"].map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    let shown = HOSTILE.replace('\u{1}', "\u{fffd}");

    let page = roxmltree::Document::parse(html.trim_start_matches("<!DOCTYPE html>")).unwrap();
    let count = |tag: &str| page.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert!(count("script") == 0 && count("svg") > 0);
    assert!(count("img") == 6 || html.contains("This report has no filmstrips"));
    assert!(page.descendants().any(|node| node.text().is_some_and(|text| text.contains(&shown))));
    let mut links = page.descendants().filter_map(|node| node.attribute("src").or(node.attribute("href")));
    assert!(links.all(|link| link.starts_with("data:") || link.starts_with('#')));

    let junit = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(["tests", "failures"].map(|it| junit.root_element().attribute(it).unwrap()), ["2", "1"]);
    let failed = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap().parent().unwrap();
    assert!(failed.attribute("name").unwrap().starts_with(&shown));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_opengl_the_report_has_its_plots_and_a_note() {
    let folder = folder_with(|_| {});
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tonus"));
    command.args("check m.tonus --clip run --html r.html".split(' ')).current_dir(folder.path());
    // EGL then finds no driver.
    assert!(command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json").output().unwrap().status.success());
    let html = std::fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert!(
        html.contains("This report has no filmstrips") && html.contains("<svg") && !html.contains("<img")
    );
}

#[test]
fn shards_report_together_what_the_whole_check_does() {
    let folder = folder_with(|_| {});
    let takes = |flags: &str| {
        let found = json(folder.path(), &format!("check m.tonus --json{flags}"));
        found["takes"].as_array().unwrap().iter().map(Value::to_string).collect::<Vec<_>>()
    };
    let (mut whole, mut parts) = (takes(""), [takes(" --shard 1/2"), takes(" --shard 2/2")].concat());
    whole.sort();
    parts.sort();
    assert!(whole.len() > 2 && whole == parts);
}

#[test]
fn bad_arguments_are_refused_and_nothing_is_written() {
    let folder = folder_with(|_| {});
    let files = || ["m.tonus", "m.glb"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    let before = files();
    for (line, hint) in [
        ("m.tonus --shard 0/2", "I/N"),
        ("m.tonus --shard 3/2", "I/N"),
        ("m.tonus --shard 1/2 --fix", "--fix"),
        ("m.tonus --scenario moon --approve", "floor"),
        ("m.tonus --expect wobble<=1", "tracking_deg"),
        ("m.tonus --expect peak_deg<=NaN", "at_most"),
        ("m.tonus --html m.glb", "source"),
        ("m.glb --fix", "tonus new"),
    ] {
        let message = refusal(folder.path(), &format!("check {line}"));
        assert!(message.contains(hint), "{line}: {message}");
    }
    assert!(files() == before);
}
