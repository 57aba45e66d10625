//! Names from users' files stay text.

use super::*;
use crate::harness::*;

/// A colour, a window's title, a one-byte CSI, a rub-out, a turn of the text's direction, and a forged line.
const STEERING: &str = "\u{1b}[31m\u{1b}]0;x\u{7}\u{9b}2J\u{7f}\u{202e}\r\nforged";

#[test]
fn no_command_lets_a_name_steer_the_terminal() {
    let folder = folder_with(&["cases/names.gltf"]);
    let folder = folder.path();
    let escaped = serde_json::to_string(STEERING).unwrap();
    replace_in(&folder.join("names.gltf"), "\"LeftHand\"", &escaped);
    succeed(folder, "new names.gltf -o x.tonus");
    let bones = json(folder, "inspect x.tonus --json")["bones"].clone();
    assert!(bones.as_array().unwrap().iter().any(|bone| bone["name"] == STEERING));
    for line in [
        "inspect x.tonus",
        "inspect x.tonus --json",
        "pose x.tonus",
        "simulate x.tonus --seconds 0.1",
        "simulate x.tonus --clip none",
        "bake x.tonus --all --seconds 0.1 -o b.glb",
        "tune x.tonus --seconds 0.2 --goal tracking_deg=1 --bodies none",
        "inspect NAME.glb",
        "inspect x.tonus NAME",
        "chain x.tonus Head --preset NAME",
    ] {
        let arguments = line.split(' ').map(|word| word.replace("NAME", STEERING));
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tonus"));
        let output = command.args(arguments).current_dir(folder).env("NO_COLOR", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let steers = |letter: char| letter != '\n' && (letter.is_control() || letter == '\u{202e}');
        assert!(
            text.contains("[31m") && !text.contains(steers) && !text.contains("\nforged"),
            "{line}: {text:?}"
        );
    }
}

#[test]
fn a_name_is_never_markup_in_the_handoff_page() {
    let page_with = |name: &str| {
        let (folder, mut document) = (tempfile::tempdir().unwrap(), mannequin());
        let tuning = &mut document.project.tuning;
        tuning.profiles.insert(name.into(), Default::default());
        tuning.default_profile = Some(name.into());
        fs::read_to_string(document.export_handoff(&folder.path().join("x.json")).unwrap()).unwrap()
    };
    let marks = |page: &str| ["`", "<", "\n", "\u{1b}"].map(|mark| page.matches(mark).count());
    let plain = marks(&page_with("plain"));
    for (name, shown) in [
        ("a`` <img src=x> ``b", r"| `a\u{60}\u{60} \u{3c}img src=x> \u{60}\u{60}b` |"),
        ("a\\|[b](c)", r"| `a\\\|[b](c)` |"),
        ("a\n```\n# b\u{1b}", r"| `a\u{a}\u{60}\u{60}\u{60}\u{a}# b\u{1b}` |"),
        ("épée 刀", "| `épée 刀` |"),
    ] {
        let page = page_with(name);
        assert!(page.contains(shown) && marks(&page) == plain, "{page}");
    }
}
