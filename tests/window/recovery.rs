//! Unsaved work after `kill -9`.

use super::desktop::Desktop;
use tonus_lab::Project;

#[test]
fn a_stroke_that_was_never_saved_survives_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut desktop = Desktop::start(folder.path());
    desktop.wait_for_title("mannequin - Tonus");
    desktop.keys(&["space", "1", "b"]);
    let skin = desktop.wait_for("the heat map", |desktop| {
        let skin = desktop.screen().find_within(super::is_teal);
        (skin.len() > 100).then(|| skin[skin.len() / 2])
    });
    desktop.point_at(skin);
    desktop.click();
    desktop.wait_for_title("mannequin* - Tonus");
    let draft = desktop.wait_for("the draft", |_| {
        let draft = folder.path().join("home/recovery").read_dir().ok()?.next()?.ok()?.path();
        draft.join("origin.json").exists().then(|| draft.join("draft.tonus"))
    });

    desktop.kill_and_restart();
    let painted = Project::read(&draft).unwrap().tuning;
    assert_ne!(painted, crate::harness::mannequin().project.tuning);
    desktop.wait_for_dialog(true);
    desktop.key("Return");
    desktop.wait_for_title("mannequin* - Tonus");
    desktop.key("space");
    desktop.answer("ctrl+s", "rescued.tonus");
    desktop.wait_for_title("rescued - Tonus");
    desktop.wait_for("the draft to go", |_| (!draft.exists()).then_some(()));
    assert_eq!(
        tonus_lab::Document::open(&folder.path().join("rescued.tonus")).unwrap().project.tuning,
        painted
    );
}
