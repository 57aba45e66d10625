//! Files that are not what they should be: text in another encoding, and what version control left behind.

use crate::baking::cases::{Yard, case, with_copies};
use crate::harness::{json, refusal, succeed, tonus};
use serde_json::{Value, json};
use std::path::Path;
use tonus_formats::Encoding;
use tonus_lab::{Document, Project};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";

fn first_bone(folder: &Path, arguments: &str) -> Value {
    json(folder, &format!("inspect {arguments} --json"))["bones"][0]["name"].take()
}

fn read_json(file: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

#[test]
fn text_in_another_encoding_is_refused_with_the_setting_and_is_right_once_that_is_given() {
    let folder = with_copies(&["sjis.bvh"]);
    let folder = folder.path();
    let message = refusal(folder, "new sjis.bvh -o x.tonus");
    for part in ["sjis.bvh: line 2, column 6 is not UTF-8", "sjis.bvh=NAME", "\"encodings\""] {
        assert!(message.contains(part), "{message}");
    }
    for flag in ["shift_jis", "sjis.bvh=Shift_JIS", "./=sjis"] {
        assert_eq!(first_bone(folder, &format!("sjis.bvh --encoding {flag}")), "センター");
    }
    assert!(json(folder, "pose sjis.bvh --as-declared --encoding sjis --json")["bones"]["左腕"].is_array());
    assert!(refusal(folder, "inspect sjis.bvh --encoding klingon").contains("is not an encoding"));
    assert!(refusal(folder, "inspect sjis.bvh --encoding other.bvh=sjis").contains("other.bvh"));
    assert!(refusal(folder, "inspect sjis.bvh --encoding EUC-KR").contains("is not EUC-KR text"));

    succeed(folder, "new sjis.bvh --encoding sjis -o x.tonus");
    assert_eq!(read_json(&folder.join("x.tonus"))["encodings"], json!({"sjis.bvh": "Shift_JIS"}));
    assert_eq!(first_bone(folder, "x.tonus"), "センター");
    succeed(folder, "bake x.tonus -o b.glb");
    assert_eq!(first_bone(folder, "b.glb"), "センター");
}

#[test]
fn each_file_has_its_own_encoding_and_any_command_takes_the_flag() {
    let folder = with_copies(&["sjis.bvh"]);
    let folder = folder.path();
    let sjis = std::fs::read(folder.join("sjis.bvh")).unwrap();
    let text = "sjis".parse::<Encoding>().unwrap().glance(&sjis).into_owned();
    std::fs::write(folder.join("rig.bvh"), &text).unwrap();
    assert!(refusal(folder, "new rig.bvh sjis.bvh --encoding sjis -o x.tonus").contains("FILE=Shift_JIS"));
    succeed(folder, "new rig.bvh sjis.bvh --encoding sjis.bvh=sjis -o x.tonus");
    assert_eq!(json(folder, "inspect x.tonus --json")["clips"].as_array().unwrap().len(), 2);

    std::fs::write(folder.join("rig.bvh"), &sjis).unwrap();
    assert!(refusal(folder, "simulate x.tonus").contains("rig.bvh: line 2"));
    for line in ["simulate x.tonus", "export x.tonus -o x.tuning.json", "export-ragdoll x.tonus -o r.glb"] {
        succeed(folder, &format!("{line} --encoding rig.bvh=sjis"));
    }
    // A byte order mark is the file's own word, and outranks the setting.
    std::fs::write(folder.join("rig.bvh"), format!("\u{feff}{text}")).unwrap();
    assert_eq!(first_bone(folder, "x.tonus --encoding rig.bvh=sjis"), "センター");
}

#[test]
fn every_text_format_is_decoded_by_the_same_rule() {
    for (name, bone) in [("plain.gltf", "hips"), ("uv_set.fbx", "hips")] {
        let folder = with_copies(&["red_green.png"]);
        let text = std::fs::read_to_string(case(name)).unwrap().replace(&format!("{bone}\""), "hüfte’\"");
        let western = text.chars().map(|letter| if letter == '’' { 0x92 } else { letter as u8 }).collect();
        let wide = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        for (bytes, encoding) in [
            (western, "windows-1252"),
            (wide(u16::to_le_bytes), "UTF-16LE"),
            (wide(u16::to_be_bytes), "UTF-16BE"),
        ] {
            std::fs::write(folder.path().join(name), bytes).unwrap();
            assert!(
                refusal(folder.path(), &format!("inspect {name}")).contains("--encoding"),
                "{name} {encoding}"
            );
            succeed(folder.path(), &format!("new {name} --encoding {encoding} -o x.tonus"));
            succeed(folder.path(), "bake x.tonus -o b.glb");
            assert_eq!(first_bone(folder.path(), "b.glb"), "hüfte’", "{name} {encoding}");
        }
    }
}

#[test]
fn a_version_1_project_migrates_once_to_the_encoding_in_which_it_was_read() {
    let old = Document::open(&case("../version_1/sjis.tonus")).unwrap();
    assert_eq!(old.library.warnings, [""; 0]);
    // True Latin-1: windows-1252 would make 0x83 and 0x93 into other characters, which no stored name has.
    assert_eq!(old.library.rig.skeleton.names()[0], "\u{83}Z\u{83}\u{93}\u{83}^\u{81}[");
    assert_eq!(old.project.tuning, Project::read(&case("../version_1/sjis.tonus")).unwrap().tuning);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("x.tonus");
    old.save(&file).unwrap();
    let mut saved = read_json(&file);
    assert_eq!((&saved["version"], saved["encodings"].as_object().unwrap().len()), (&json!(2), 1));
    assert_eq!(Document::open(&file).unwrap().project, old.project);

    let setting = saved["encodings"].as_object_mut().unwrap().values_mut().next().unwrap();
    assert_eq!(std::mem::replace(setting, "Shift_JIS".into()), "ISO-8859-1");
    std::fs::write(&file, saved.to_string()).unwrap();
    let bodies = Document::open(&file).unwrap().project.tuning.ragdoll.bodies;
    assert_eq!((bodies.len(), &*bodies[0].bone), (old.project.tuning.ragdoll.bodies.len(), "センター"));

    saved.as_object_mut().unwrap().remove("encodings");
    std::fs::write(&file, saved.to_string()).unwrap();
    assert!(Document::open(&file).unwrap_err().to_string().contains("is not UTF-8"));
}

#[test]
fn a_version_1_project_still_opens_in_latin_1_or_unmarked_utf_16_and_so_do_its_files() {
    let ways: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in ways {
        let folder = tempfile::tempdir().unwrap();
        let rewrite = |name: &str, version: &str| {
            let text = std::fs::read_to_string(case("../version_1").join(name)).unwrap();
            let text = text.replace("Elbow", "Coudé").replace("\"version\": 1", version);
            std::fs::write(folder.path().join(name), encode(&text)).unwrap();
        };
        rewrite("arm.bvh", "");
        rewrite("arm.tonus", "\"version\": 1");
        let document = Document::open(&folder.path().join("arm.tonus")).unwrap();
        assert!(document.library.rig.skeleton.find("Coudé").is_some());
        assert!(document.project.tuning.ragdoll.find("Coudé").is_some());
        rewrite("arm.tonus", "\"version\": 2");
        assert!(refusal(folder.path(), "inspect arm.tonus").contains("arm.tonus: line"));
    }
}

#[test]
fn a_version_2_project_opens_whole_and_is_saved_the_same() {
    let file = tonus_lab::model::paths::absolute(&case("../version_2/sjis.tonus"));
    let document = Document::open(&file).unwrap();
    assert_eq!(document.library.warnings, [""; 0]);
    assert_eq!(document.library.rig.skeleton.names()[0], "センター");
    assert_eq!(document.project.to_json(&file), std::fs::read_to_string(&file).unwrap());
}

/// A pointer, a pointer in conflict, and the file with a conflict at its start, in its middle and at its end.
fn spoilt(bytes: &[u8]) -> Vec<(Vec<u8>, &'static str)> {
    let conflict = "\n<<<<<<< HEAD\n\n=======\n\n>>>>>>> theirs\n".as_bytes();
    let within = [0, bytes.len() / 2, bytes.len()].map(|at| [&bytes[..at], conflict, &bytes[at..]].concat());
    let conflicts = within.into_iter().chain([[POINTER.as_bytes(), conflict].concat()]);
    conflicts
        .map(|bytes| (bytes, "merge conflict marker"))
        .chain([(POINTER.into(), "Git LFS pointer")])
        .collect()
}

#[test]
fn lfs_pointers_and_merge_markers_are_named_in_every_file_that_is_read() {
    let mut yard = Yard::with("avatar.vrm");
    for (name, source) in
        [("skin.png", "red_green.png"), ("bumps.png", "red_green.png"), ("red_green.png", "red_green.png")]
    {
        yard.write(name, std::fs::read(case(source)).unwrap());
    }
    for name in ["avatar.vrm", "uv_set.fbx", "../version_1/arm.bvh"] {
        yard.write(name.trim_start_matches("../version_1/"), std::fs::read(case(name)).unwrap());
    }
    image::ImageBuffer::<image::Luma<u16>, _>::new(4, 4).save(yard.home().join("hills.png")).unwrap();
    yard.gltf["images"] = json!([{"uri": "skin.png"}, {"uri": "bumps.png"}]);
    yard.gltf["textures"] = json!([{"source": 0}, {"source": 1}]);
    let color = json!({"baseColorTexture": {"index": 0}});
    yard.push("materials", json!({"pbrMetallicRoughness": color, "normalTexture": {"index": 1}}));
    let stage = json!({"recipe": {"size": 64, "heightmap": {"path": "hills.png", "low": 0, "high": 1}}});
    yard.make_project(" avatar.vrm arm.bvh", json!({"scenarios": [{"name": "hills", "stage": stage}]}));
    for (name, line) in [
        ("rig.gltf", "inspect x.tonus"),
        ("avatar.vrm", "inspect x.tonus"),
        ("arm.bvh", "inspect x.tonus"),
        ("own.bin", "inspect x.tonus"),
        ("skin.png", "inspect x.tonus"),
        ("x.tonus", "inspect x.tonus"),
        ("uv_set.fbx", "inspect uv_set.fbx"),
        ("red_green.png", "inspect uv_set.fbx"),
        ("bumps.png", "bake x.tonus --scenario floor -o b.glb --json"),
        ("hills.png", "simulate x.tonus --scenario hills"),
    ] {
        let whole = std::fs::read(yard.home().join(name)).unwrap();
        for (bytes, cause) in spoilt(&whole) {
            yard.write(name, bytes);
            let output = tonus(&yard.home(), line.split(' '));
            let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(
                said.lines().any(|line| line.contains(name) && line.contains(cause)),
                "{name}, {cause}: {said}"
            );
        }
        yard.write(name, whole);
    }
}
