//! The command line's contract.

use crate::harness::*;
use serde_json::Value;
use std::fs;

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.get("name").unwrap_or(item).as_str().unwrap()).collect()
}

#[test]
fn every_sample_is_written_and_simulates_as_it_does_built_in() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "samples out");
    assert!(folder.path().join("out/mannequin.glb").is_file());
    for sample in tonus::samples::ALL {
        let report = json(folder.path(), &format!("simulate out/{}.tonus --seconds 1 --json", sample.name));
        let request = tonus_lab::take::TakeRequest { seconds: Some(1.0), ..Default::default() };
        assert_eq!(
            report["hash"],
            simulate(&sample.document().unwrap(), &request).metrics().hash,
            "{}",
            sample.name
        );
    }
}

#[test]
fn a_new_project_lists_its_bones_clips_scenarios_and_profiles() {
    let folder = folder_with_mannequin();
    succeed(folder.path(), "new mannequin.glb -o deep/er/x.tonus");
    let contents = json(folder.path(), "inspect deep/er/x.tonus --json");
    assert_eq!(names(&contents["clips"])[..5], ["idle", "walk", "run", "punch", "death"]);
    assert_eq!(names(&contents["scenarios"])[0], "floor");
    assert!(["tight", "natural", "limp"].iter().all(|name| names(&contents["profiles"]).contains(name)));
    assert_eq!(contents["bones"][0]["parent"], -1);
    assert!(json(folder.path(), "inspect mannequin.glb --json").get("profiles").is_none());
    let text = fs::read_to_string(folder.path().join("deep/er/x.tonus")).unwrap();
    assert!(text.contains(r#""rig": "../../mannequin.glb""#));
}

#[test]
fn pose_takes_a_clip_by_name_or_index() {
    let folder = folder_with_mannequin();
    let head = |line: &str| json(folder.path(), line)["bones"]["head"][1].as_f64().unwrap();
    assert!((1.5..1.75).contains(&head("pose mannequin.glb --json")));
    let lying = head("pose mannequin.glb --clip death --time 9 --json");
    assert!(lying < 0.4, "{lying}");
    assert_eq!(lying, head("pose mannequin.tonus --clip 4 --time 9 --as-declared --json"));
}

#[test]
fn a_trace_has_a_frame_at_each_exact_time_and_the_stock_wall() {
    let folder = folder_with_mannequin();
    let report = json(
        folder.path(),
        "simulate mannequin.tonus --scenario wall --clip punch --fps 24 --seconds 2 --trace t.json --json",
    );
    assert_eq!(report["steps"], 120);
    let trace: Value = serde_json::from_slice(&fs::read(folder.path().join("t.json")).unwrap()).unwrap();
    let length = |list: &Value| list.as_array().unwrap().len();
    assert_eq!(names(&trace["statics"]), ["floor", "wall"]);
    assert_eq!(length(&trace["frames"]), 49);
    for (index, frame) in trace["frames"].as_array().unwrap().iter().enumerate() {
        assert_eq!(frame["time"], index as f64 / 24.0);
        assert_eq!([length(&frame["animated"]), length(&frame["drawn"])], [length(&trace["bones"]); 2]);
        assert_eq!(length(&frame["simulated"]), length(&trace["bodies"]));
    }
    for (body, described) in trace["bodies"].as_array().unwrap().iter().enumerate() {
        let (frame, bone) = (&trace["frames"][0], described["bone"].as_u64().unwrap() as usize);
        for part in 0..3 {
            let gap = frame["simulated"][body][part].as_f64().unwrap()
                - frame["drawn"][bone][part].as_f64().unwrap();
            assert!(gap.abs() < 0.005, "body {body} is {gap} m from its bone");
        }
    }
}

#[test]
fn set_reaches_groups_and_bones_and_changes_no_file() {
    let folder = folder_with_mannequin();
    let before = fs::read(folder.path().join("mannequin.tonus")).unwrap();
    let worst = |set: &str| {
        json(folder.path(), &format!("simulate mannequin.tonus --clip run --profile tight {set} --json"))["worst_bone"].clone()
    };
    assert_eq!(worst("--set bone:head.muscle=0.5 --set head.assist=0"), "head");
    assert_eq!(worst("--set leftHand.muscle=0 --set leftHand.support=0"), "leftHand");
    assert_eq!(before, fs::read(folder.path().join("mannequin.tonus")).unwrap());
}

#[test]
fn bad_arguments_are_refused_with_what_would_do() {
    let folder = folder_with_mannequin();
    for (arguments, expected) in [
        ("--clip jog", "walk"),
        ("--profile floppy", "natural"),
        ("--scenario cliff", "drop"),
        ("--set wings.muscle=1", "arms"),
        ("--set all.mussel=1", "muscle"),
        ("--set all.influence=2", "from 0 to 1"),
        ("--set all.influence=NaN", "from 0 to 1"),
        ("--set all.mode=maybe", "animated or simulated"),
        ("--set influence", "BODIES.CHANNEL=VALUE"),
        ("--fps 0", "from 1 to 1000"),
        ("--seconds 1e12", "holds 0 to"),
    ] {
        let message = refusal(folder.path(), &format!("simulate mannequin.tonus {arguments} --json"));
        assert!(message.contains(expected), "{arguments}: {message}");
    }
}

#[test]
fn a_bad_file_is_named_with_its_fault_and_the_old_project_stays() {
    let folder = folder_with_mannequin();
    let path = |name: &str| folder.path().join(name);
    let (glb, project) =
        (fs::read(path("mannequin.glb")).unwrap(), fs::read_to_string(path("mannequin.tonus")).unwrap());
    fs::write(path("cut.glb"), &glb[..glb.len() / 2]).unwrap();
    fs::write(path("bare.gltf"), r#"{"asset":{"version":"2.0"},"nodes":[{"name":"cube"}]}"#).unwrap();
    for (file, fault) in
        [("gone.glb", "no such file"), ("cut.glb", "truncated"), ("bare.gltf", "no skeleton")]
    {
        let message = refusal(folder.path(), &format!("new {file} -o mannequin.tonus"));
        assert!(message.contains(file) && message.contains(fault), "{message}");
    }
    assert_eq!(fs::read_to_string(path("mannequin.tonus")).unwrap(), project);

    for (text, fault) in [
        (project[..project.len() / 2].to_owned(), "cut short"),
        (project.replace(r#""version": 2"#, r#""version": 99, "novelty": 1"#), "Update Tonus"),
        (project.replace(r#""muscle": 10.0"#, r#""muscle": -1"#), "from 0 to 60"),
        (project.replace(r#""substeps": 4"#, r#""substeps": -4"#), "tuning.solver.substeps: -4"),
        (project.replace("mannequin.glb", "moved.glb"), "moved.glb"),
        ("[]".to_owned(), "line 1"),
    ] {
        fs::write(path("bad.tonus"), text).unwrap();
        let message = refusal(folder.path(), "simulate bad.tonus");
        assert!(message.contains("bad.tonus") && message.contains(fault), "{message}");
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_refused_by_the_name_of_its_field() {
    let file = std::path::Path::new("x.tonus");
    let project = crate::harness::mannequin().project.to_json(file);
    for (scenario, fault) in [
        (r#""crowd": {"count": -5}"#, "crowd.count: it is -5, and must be a whole number from 0 to"),
        (
            r#""stage": {"recipe": {"relief": "high"}}"#,
            r#"stage.recipe.relief: it is the text "high", and must be a number"#,
        ),
        (
            r#""stage": {"recipe": {"rivers": {}}}"#,
            "stage.recipe.rivers: it is an object, and must be a list",
        ),
        (
            r#""statics": [{"breakable": {"seed": 1.5}}]"#,
            "statics[0].breakable.seed: it is 1.5, and must be a whole",
        ),
        (
            r#""statics": [{"breakable": {"material": "ice"}}]"#,
            "statics[0].breakable.material: unknown variant `ice`",
        ),
        (r#""statics": [{"half": [1, 2]}]"#, "statics[0].half: it is a list of 2, and must be a list of 3"),
        (r#""statics": [{"half": [1, 2, 3, 4]}]"#, "statics[0].half: the list has too many items"),
        (r#""statics": [{"walkable": null}]"#, "statics[0].walkable: it is null, and must be true or false"),
        (r#""stairs": [{}]"#, "stairs[0]: it needs the field `name`"),
    ] {
        let text = project.replacen('{', &format!("{{\n\"scenarios\": [{{{scenario}}}],"), 1);
        let message = tonus_lab::Project::from_json(&text, file).unwrap_err().to_string();
        assert!(message.starts_with(&format!("scenarios[0].{fault}")), "{message}");
        assert!(message.contains(", at line 2 column") && message.contains("Correct it there"), "{message}");
    }
}

#[test]
fn no_output_replaces_a_source_file_or_a_project() {
    let folder = folder_with_mannequin();
    let read =
        || ["mannequin.glb", "mannequin.tonus"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = read();
    for line in [
        "export mannequin.tonus -o mannequin.glb",
        "export mannequin.tonus -o mannequin.tonus",
        "simulate mannequin.tonus --seconds 0.1 --trace ./mannequin.glb",
        "new mannequin.glb -o mannequin.glb",
    ] {
        refusal(folder.path(), line);
    }
    assert!(before == read());
}

#[test]
fn new_keeps_a_different_project_that_it_replaces() {
    let folder = folder_with_mannequin();
    for tuned in ["first", "second"] {
        fs::write(folder.path().join("x.tonus"), tuned).unwrap();
        succeed(folder.path(), "new mannequin.glb -o x.tonus");
    }
    succeed(folder.path(), "new mannequin.glb -o x.tonus");
    let kept = ["bak", "2.bak", "3.bak"]
        .map(|ending| fs::read_to_string(folder.path().join(format!("x.tonus.{ending}"))).ok());
    assert_eq!(kept, [Some("first".into()), Some("second".into()), None]);
}
