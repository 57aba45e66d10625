//! An editor at 1280×720, worked through the labels that a screen reader gets.

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};
use tempfile::TempDir;
use tonus::editor::{Editor, Home, Shared};
use tonus_core::authoring::{Channel, TuningFile};
use tonus_formats::Rig;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Bench {
    pub harness: Harness<'static, Editor>,
    folder: Rc<TempDir>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

impl Bench {
    /// On the sample, paused.
    pub fn new() -> Self {
        let mut bench = Self::started_with(&[]);
        bench.press(Key::Space);
        bench
    }

    pub fn started_with(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let paths = arguments.iter().map(|name| folder.path().join(name)).collect();
        Self::start(folder.into(), paths, false)
    }

    /// As a user starts it, with its preferences and drafts in the bench's `home` folder.
    pub fn at_home() -> Self {
        Self::start(tempfile::tempdir().unwrap().into(), Vec::new(), true)
    }

    /// A second editor of the same user.
    pub fn beside(&self) -> Self {
        Self::start(self.folder.clone(), Vec::new(), true)
    }

    /// Ends the editor with no warning, and starts another.
    pub fn reopen(&mut self) {
        *self.harness.state_mut() = Editor::new(&egui::Context::default(), Vec::new(), true);
        *self = self.beside();
    }

    /// Ends the editor as closing its window does, and starts another.
    pub fn restart(&mut self) {
        eframe::App::on_exit(self.harness.state_mut(), None);
        self.reopen();
    }

    fn start(folder: Rc<TempDir>, paths: Vec<PathBuf>, has_home: bool) -> Self {
        let home =
            Some(folder.path().join("home")).filter(|_| has_home).map(|home| Home::within(&home, &home));
        let builder =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0).allow_missing_glyphs();
        let mut bench = Self {
            harness: builder.build_eframe(|creation| Editor::at_home(&creation.egui_ctx, paths, true, home)),
            folder,
        };
        bench.settle();
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write_rig(&self, name: &str, rig: &Rig) {
        tonus_lab::deliver::save::write_bytes(&self.path(name), &tonus_formats::write_glb(rig)).unwrap();
    }

    pub fn state(&self) -> &Shared {
        self.harness.state().shared().unwrap()
    }

    pub fn tuning(&self) -> &TuningFile {
        &self.state().document().project.tuning
    }

    pub fn natural(&self, bone: &str, channel: Channel) -> f32 {
        self.tuning().value(Some("natural"), bone, channel)
    }

    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting");
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
    }

    /// Runs until all input is acted on, and nothing is being loaded or simulated.
    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        self.wait_until(|bench| bench.harness.state().is_settled());
        self.harness.run_steps(2);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The last control with this label: a dialog's or a menu's, if one is open.
    pub fn control<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.get_all_by_label(label).last().unwrap()
    }

    pub fn click(&mut self, label: &str) {
        self.control(label).scroll_to_me();
        self.harness.run_steps(5);
        self.control(label).click();
        self.settle();
    }

    /// Opens a workspace, and one of its tabs.
    pub fn open(&mut self, workspace: &str, tab: &str) {
        self.click(&format!("{workspace} workspace"));
        self.click(&format!("{tab} tab"));
    }

    pub fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    pub fn command(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn shift(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::SHIFT, key);
        self.settle();
    }

    /// Presses a key or lets go of it, and runs so many frames.
    pub fn hold(&mut self, key: Key, pressed: bool, frames: usize) {
        self.harness.event(Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        });
        self.harness.run_steps(frames);
    }

    /// The project as its file would be.
    pub fn text(&self) -> String {
        self.state().document().project.to_json(&self.path("any.tonus"))
    }

    /// Types over the selected text of the field that has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    pub fn number<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.get_by_role_and_label(Role::SpinButton, label)
    }

    pub fn set(&mut self, label: &str, text: &str) {
        self.number(label).scroll_to_me();
        self.harness.run_steps(5);
        self.number(label).click();
        self.harness.run_steps(3);
        self.enter(text);
    }

    /// Answers the dialog that is open with a file in the bench's folder.
    pub fn enter_path(&mut self, name: &str) {
        self.enter(&self.path(name).display().to_string());
    }

    pub fn answer(&mut self, shortcut: Key, name: &str) {
        self.command(shortcut);
        self.enter_path(name);
    }

    pub fn drop_files(&mut self, names: &[&str]) {
        let files = names.iter().map(|name| std::sync::Arc::new(Dropped(self.path(name))) as _).collect();
        self.harness.input_mut().dropped_files = files;
        self.settle();
    }

    /// A press, a move and a release that all reach the editor on one frame.
    pub fn flick(&mut self, from: Pos2, to: Pos2) {
        let events =
            [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)];
        self.harness.input_mut().events.extend(events);
        self.settle();
    }

    /// Presses or lets go of the main button at a point.
    pub fn set_button(&mut self, point: Pos2, is_down: bool) {
        self.harness.event(Event::PointerMoved(point));
        self.harness.event(button(point, is_down));
    }

    /// Presses at the first point, moves through the others a frame each, and lets go.
    pub fn drag(&mut self, points: &[Pos2]) {
        self.set_button(points[0], true);
        points.iter().for_each(|point| self.harness.event(Event::PointerMoved(*point)));
        self.harness.event(button(points[points.len() - 1], false));
        self.settle();
    }
}
