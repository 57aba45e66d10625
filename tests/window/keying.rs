//! Keying with the keyboard, and dragging a key with the mouse.

use super::desktop::{Desktop, HEIGHT};
use tonus_core::Tuning;
use tonus_core::authoring::{Channel, Input, file};

/// The top of the highest key at the playhead: those are the only white in the lower part of the timeline.
fn lit_key(desktop: &Desktop) -> Option<[usize; 2]> {
    let screen = desktop.screen();
    let mut places = (592..684).flat_map(|y| (400..790).map(move |x| [x, y]));
    places.find(|&place| screen.pixel(place).iter().all(|&part| part > 235))
}

#[test]
fn keys_set_with_the_keyboard_and_dragged_with_the_mouse_are_in_the_export() {
    let folder = tempfile::tempdir().unwrap();
    let mut desktop = Desktop::start(folder.path());
    desktop.wait_for_title("mannequin - Tonus");
    desktop.wait_for("the take", |desktop| {
        let is_ghost = |[red, green, blue]: [i32; 3]| red > green + 30 && green > blue + 30;
        (desktop.screen().find(is_ghost).len() > 100).then_some(())
    });
    desktop.keys(&["space", "Home"]);
    desktop.keys(&["Right"; 6]);
    desktop.key("k");
    desktop.wait_for_title("mannequin* - Tonus");
    desktop.keys(&["Right"; 18]);
    desktop.key("k");

    let [x, top] = desktop.wait_for("the second key", |desktop| lit_key(desktop));
    desktop.point_at([x + 2, top + 3]);
    desktop.set_button(true);
    let mut y = top + 3;
    desktop.wait_for("the key to leave its place", |desktop| {
        y = (y + 2).min(HEIGHT - 5);
        desktop.point_at([x + 2, y]);
        (y == HEIGHT - 5 && lit_key(desktop) != Some([x, top])).then_some(())
    });
    desktop.set_button(false);

    desktop.answer("ctrl+e", "keyed.tuning.json");
    let path = folder.path().join("keyed.tuning.json");
    let tuning =
        Tuning::from_json(&desktop.wait_for("the export", |_| std::fs::read_to_string(&path).ok())).unwrap();
    let curves = &file(&tuning).profiles["natural"].curves;
    let mut dragged = 0;
    for curve in curves {
        assert_eq!((curve.channel, &curve.response.input), (Channel::Muscle, &Input::Clip("run".into())));
        let [first, second] = curve.response.points[..] else { panic!("{curve:?}") };
        assert_eq!(first, [0.1, file(&tuning).value(Some("natural"), &curve.bodies[0], Channel::Muscle)]);
        assert!((second[0] - 0.4).abs() < 0.02, "{curve:?}");
        dragged += usize::from(second[1] == 0.0 && first[1] > 0.0);
    }
    assert_eq!(dragged, 1, "{curves:?}");
}
