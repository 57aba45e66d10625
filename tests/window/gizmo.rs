//! A gizmo drag with the real mouse.

use super::desktop::Desktop;
use tonus_lab::Project;

/// The gizmo's upward arrow.
fn is_green([red, green, blue]: [i32; 3]) -> bool {
    green > 200 && red < 150 && blue < 100
}

/// The handle that is being dragged.
fn is_yellow([red, green, blue]: [i32; 3]) -> bool {
    red > 240 && green > 220 && blue < 150
}

#[test]
fn dragging_an_arrow_lifts_a_wall_in_one_undo_step() {
    let folder = tempfile::tempdir().unwrap();
    let source = tonus_lab::model::source::Source::generated("hero", &tonus_assets::mannequin()).unwrap();
    let mut document = tonus_lab::Document::from_sources(source, Vec::new()).unwrap();
    // It runs behind the character's shins, so that a click there finds it.
    let wall = r#"{"name": "yard", "clip": "idle", "statics": [{"name": "wall", "center": [0, 0.4, -1], "half": [3, 0.4, 0.4]}]}"#;
    document.project.scenarios.push(serde_json::from_str(wall).unwrap());
    let file = folder.path().join("hero.tonus");
    document.save(&file).unwrap();
    let height = || Project::read(&file).unwrap().scenarios[0].statics[0].center[1];

    let mut desktop = Desktop::start(folder.path());
    desktop.wait_for_title("mannequin - Tonus");
    desktop.key("space");
    desktop.answer("ctrl+l", "hero.tonus");
    desktop.wait_for_title("hero - Tonus");
    desktop.keys(&["space", "1", "d"]);
    let arrow = desktop.wait_for("the gizmo", |desktop| {
        let arrow = desktop.screen().find(is_green);
        if arrow.is_empty() {
            desktop.point_at([620, 340]);
            desktop.click();
        }
        arrow.get(arrow.len() / 2).copied()
    });
    desktop.point_at(arrow);
    desktop.set_button(true);
    desktop.point_at([arrow[0], arrow[1] - 20]);
    desktop.wait_for_title("hero* - Tonus");
    desktop.point_at([arrow[0], arrow[1] - 60]);
    desktop.wait_for("the arrow to follow", |desktop| {
        desktop.screen().find(is_yellow).first().filter(|tip| tip[1] + 50 < arrow[1]).map(|_| ())
    });
    desktop.set_button(false);
    desktop.key("ctrl+z");
    desktop.wait_for_title("hero - Tonus");
    desktop.key("ctrl+shift+z");
    desktop.wait_for_title("hero* - Tonus");
    desktop.key("ctrl+s");
    desktop.wait_for("the lifted wall in the file", |_| (height() > 0.55).then_some(()));
}
