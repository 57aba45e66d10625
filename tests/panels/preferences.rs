//! Keymaps, navigation, the palette, the start screen, and what is remembered between runs.

use super::bench::Bench;
use eframe::egui::{self, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Theme, Vec2, pos2, vec2};
use egui_kittest::kittest::Queryable;
use tonus_core::authoring::Channel::Friction;

impl Bench {
    /// Runs the palette's best match.
    pub fn run(&mut self, query: &str) {
        self.command(Key::K);
        self.enter(query);
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Whether the camera orbited, panned and zoomed while these events came, over the viewport.
    fn camera_moves(&mut self, modifiers: Modifiers, events: Vec<Event>) -> [bool; 3] {
        self.harness.event(Event::PointerMoved(pos2(400.0, 200.0)));
        self.harness.step();
        let before = self.harness.state().camera();
        self.harness.event(Event::ModifiersChanged(modifiers));
        events.into_iter().for_each(|event| self.harness.event(event));
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.harness.step();
        while self
            .harness
            .ctx
            .input(|input| input.smooth_scroll_delta() != Vec2::ZERO || input.zoom_delta() != 1.0)
        {
            self.harness.step();
        }
        let after = self.harness.state().camera();
        [after.yaw != before.yaw, after.target != before.target, after.distance != before.distance]
    }

    fn drag_moves(&mut self, modifiers: Modifiers, button: PointerButton) -> [bool; 3] {
        let at = |step: f32| pos2(400.0 + 20.0 * step, 200.0);
        let press = |step, pressed| Event::PointerButton { pos: at(step), button, pressed, modifiers };
        let moves = [1.0, 2.0].map(|step| Event::PointerMoved(at(step)));
        self.camera_moves(modifiers, [&[press(0.0, true)][..], &moves, &[press(2.0, false)]].concat())
    }

    fn scroll_moves(&mut self, modifiers: Modifiers, unit: MouseWheelUnit, delta: Vec2) -> [bool; 3] {
        let (phase, source) = (egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
        self.camera_moves(modifiers, vec![Event::MouseWheel { unit, delta, phase, source, modifiers }])
    }

    fn outliner_width(&self) -> f32 {
        self.control("idle").rect().width()
    }
}

const ORBIT: [bool; 3] = [true, false, false];
const PAN: [bool; 3] = [false, true, false];
const ZOOM: [bool; 3] = [false, false, true];

#[test]
fn each_keymap_moves_the_camera_as_its_namesake_does_and_with_one_button() {
    use PointerButton::{Middle, Primary, Secondary};
    let (plain, shift, alt, command) =
        (Modifiers::NONE, Modifiers::SHIFT, Modifiers::ALT, Modifiers::COMMAND);
    let one_button = [(alt, Primary, ORBIT), (alt | shift, Primary, PAN), (alt | command, Primary, ZOOM)];
    let mut bench = Bench::new();
    bench.press(Key::B);
    for (keymap, drags) in [
        ("blender", [(plain, Middle, ORBIT), (shift, Middle, PAN), (command, Middle, ZOOM)]),
        ("maya", [(alt, Middle, PAN), (alt, Secondary, ZOOM), (plain, Secondary, [false; 3])]),
    ] {
        bench.run(&format!("{keymap} keymap"));
        for (keys, button, expected) in drags.into_iter().chain(one_button) {
            assert_eq!(bench.drag_moves(keys, button), expected, "{keymap}: {keys:?} {button:?}");
        }
    }
}

#[test]
fn two_fingers_orbit_and_pan_while_a_pinch_and_a_wheel_zoom() {
    let (mut bench, plain, swipe) = (Bench::new(), Modifiers::NONE, vec2(6.0, 3.0));
    assert_eq!(bench.scroll_moves(plain, MouseWheelUnit::Point, swipe), ORBIT);
    assert_eq!(bench.scroll_moves(Modifiers::SHIFT, MouseWheelUnit::Point, swipe), PAN);
    assert_eq!(bench.scroll_moves(Modifiers::COMMAND, MouseWheelUnit::Point, swipe), ZOOM);
    assert_eq!(bench.camera_moves(plain, vec![Event::Zoom(1.2)]), ZOOM);
    assert_eq!(bench.scroll_moves(plain, MouseWheelUnit::Line, vec2(0.0, 1.0)), ZOOM);
    bench.run("trackpad");
    assert_eq!(bench.scroll_moves(plain, MouseWheelUnit::Line, vec2(1.0, 0.0)), ORBIT);
}

#[test]
fn a_keymaps_shortcuts_work_and_are_shown_only_while_it_is_in_force() {
    let mut bench = Bench::new();
    bench.set("Friction", "1.25");
    bench.press(Key::Z);
    assert_eq!(bench.natural("head", Friction), 1.25);
    bench.run("maya");
    bench.press(Key::Z);
    assert_ne!(bench.natural("head", Friction), 1.25);
    bench.chord(Modifiers::SHIFT, Key::Z);
    assert_eq!(bench.natural("head", Friction), 1.25);
    bench.click("Playback");
    assert!(painted(&bench).contains(&"Alt+V".to_owned()) && !painted(&bench).contains(&"Space".to_owned()));
}

fn painted(bench: &Bench) -> Vec<String> {
    let text = |it: &egui::epaint::ClippedShape| match &it.shape {
        egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
        _ => None,
    };
    bench.harness.output().shapes.iter().filter_map(text).collect()
}

#[test]
fn the_palette_reaches_clips_profiles_scenarios_and_bodies_and_takes_no_letter_as_a_shortcut() {
    let mut bench = Bench::new();
    for query in ["punch", "profile limp", "scenario wall", "body head"] {
        bench.run(query);
    }
    let shot = &bench.state().take().unwrap().shot;
    assert_eq!((shot.profile.as_deref(), shot.scenario.name.as_str()), (Some("limp"), "wall"));
    bench.set("Friction", "1.25");
    let friction = |bone| bench.tuning().value(Some("limp"), bone, Friction);
    assert!(friction("head") == 1.25 && friction("hips") != 1.25);

    // All on one frame, as from a quick typist on a slow machine.
    let key =
        |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let typed = [key(Key::P, Modifiers::COMMAND), key(Key::B, Modifiers::NONE), Event::Text("blen".into())];
    bench.harness.input_mut().events.extend(typed);
    bench.settle();
    assert!(bench.shows("Blender keymap") && !bench.shows("Maya keymap") && !bench.shows("Falloff"));
    bench.enter("zzz");
    assert!(bench.shows("Nothing has that name"));
    bench.press(Key::Escape);
    assert!(!bench.shows("Nothing has that name"));
}

#[test]
fn the_start_screen_leaves_the_sample_playing_in_full_view_and_makes_way_for_work() {
    let mut bench = Bench::at_home();
    let (before, welcome) = (bench.state().time(), bench.control("Welcome to Tonus").rect());
    bench.harness.run_steps(3);
    assert_ne!(bench.state().time(), before);
    for pane in ["Keyframes", "Simulation"] {
        assert!(
            bench.harness.get_by_role_and_label(egui::Role::Canvas, pane).rect().right() < welcome.left()
        );
    }
    assert!(tonus::samples::ALL.iter().all(|sample| bench.shows(sample.title)));
    bench.click("hips");
    assert!(!bench.shows("Welcome to Tonus") && bench.shows("Friction"));
    bench.run("start screen");
    bench.click("Show this at start");
    bench.restart();
    assert!(!bench.shows("Welcome to Tonus"));
}

#[test]
fn the_keymap_theme_scale_panels_view_and_recent_files_outlast_the_run() {
    let mut bench = Bench::at_home();
    bench.click("Maya");
    bench.answer(Key::S, "hero.tonus");
    let (edge, narrow) = (pos2(224.0, 400.0), bench.outliner_width());
    bench.drag(&[edge, edge + vec2(30.0, 0.0), edge + vec2(60.0, 0.0)]);
    for query in ["light theme", "overlay", "larger interface"] {
        bench.run(query);
    }
    let wide = bench.outliner_width();
    assert!(wide > narrow + 50.0);
    bench.restart();
    assert_eq!((bench.harness.ctx.theme(), bench.harness.ctx.zoom_factor()), (Theme::Light, 1.1));
    assert!((bench.outliner_width() - wide).abs() < 2.0 && bench.shows("Alt+drag: orbit"));
    assert!(bench.harness.query_by_role_and_label(egui::Role::Canvas, "Keyframes").is_none());
    bench.click("hero.tonus");
    assert_eq!(bench.state().document().project.rig, bench.path("mannequin.glb"));
    bench.run("reset the panels");
    assert!(bench.outliner_width() < wide - 50.0);
}

#[test]
fn damaged_preferences_cost_only_the_entries_that_are_damaged() {
    let mut bench = Bench::at_home();
    let odd =
        r#"{"keymap": "maya", "theme": 7, "scale": 1e30, "panels": {"outliner": [-1, 0]}, "recent": {}}"#;
    for (bytes, is_maya) in [(&b"\xff\x00{"[..], false), (odd.as_bytes(), true)] {
        tonus_lab::deliver::save::write_bytes(&bench.path("home/preferences.json"), bytes).unwrap();
        bench.reopen();
        assert_eq!((bench.shows("Alt+drag: orbit"), bench.harness.ctx.zoom_factor()), (is_maya, 1.0));
    }
}

#[test]
fn two_editors_keep_each_others_preferences() {
    let mut first = Bench::at_home();
    let mut second = first.beside();
    first.run("maya");
    first.answer(Key::S, "first.tonus");
    second.run("light theme");
    second.answer(Key::S, "second.tonus");
    first.restart();
    second.restart();
    assert!(second.shows("Alt+drag: orbit") && second.harness.ctx.theme() == Theme::Light);
    assert!(second.shows("first.tonus") && second.shows("second.tonus"));
}

#[test]
fn a_paused_editor_asks_for_no_more_frames_after_an_edit_is_kept() {
    let mut bench = Bench::at_home();
    bench.press(Key::Space);
    bench.press(Key::Escape);
    bench.set("Friction", "1.25");
    bench.command(Key::H);
    bench.harness.run_steps(45);
    let delay = bench.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
    assert_eq!(delay, std::time::Duration::MAX);
}

#[test]
fn on_a_mac_the_history_has_a_shortcut_that_the_system_does_not_take() {
    let mut bench = Bench::new();
    bench.harness.ctx.set_os(egui::os::OperatingSystem::Mac);
    bench.settle();
    bench.command(Key::H);
    assert!(!bench.shows("Opened"));
    bench.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::H);
    assert!(bench.shows("Opened"));
}
