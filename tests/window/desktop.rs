//! The editor on a display, worked by keys and mouse and watched through its pixels.

#[cfg_attr(windows, path = "desktop/win32.rs")]
#[cfg_attr(unix, path = "desktop/x11.rs")]
mod system;

pub use system::Display;

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

pub const WIDTH: usize = 1280;
pub const HEIGHT: usize = 720;
/// Pixels between the places that are searched for a colour.
const GRID: usize = 3;
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(40);

pub struct Desktop {
    editor: Child,
    display: Display,
    folder: PathBuf,
}

impl Drop for Desktop {
    fn drop(&mut self) {
        let _ = self.editor.kill();
        let _ = self.editor.wait();
    }
}

impl Desktop {
    /// Starts the editor in `folder`, with its preferences and its drafts in `home` there.
    pub fn start(folder: &Path) -> Self {
        let display = Display::open(folder);
        let preferences = format!(r#"{{"start_screen": false, "window": [{WIDTH}, {HEIGHT}]}}"#);
        tonus_lab::deliver::save::write_bytes(&folder.join("home/preferences.json"), preferences.as_bytes())
            .unwrap();
        let mut desktop = Self { editor: launch(folder, &display), display, folder: folder.to_owned() };
        desktop.find_window();
        desktop
    }

    /// Ends the editor as `kill -9` does, and starts another.
    pub fn kill_and_restart(&mut self) {
        self.editor.kill().unwrap();
        self.editor.wait().unwrap();
        self.editor = launch(&self.folder, &self.display);
        self.find_window();
    }

    fn find_window(&mut self) {
        self.wait_for("the window", |desktop| desktop.display.take_window(desktop.editor.id()));
    }

    /// Waits until a dialog dims the window, or until none does.
    #[track_caller]
    pub fn wait_for_dialog(&mut self, is_open: bool) {
        let blues = if is_open { 1..28 } else { 28..u8::MAX };
        let what = if is_open { "a dialog" } else { "no dialog" };
        self.wait_for(what, |desktop| {
            blues.contains(&desktop.screen().pixel([WIDTH / 2, 3])[2]).then_some(())
        });
    }

    /// Such as `ctrl+shift+z`, in the names of X11.
    pub fn key(&self, key: &str) {
        self.keys(&[key]);
    }

    pub fn keys(&self, keys: &[&str]) {
        self.display.keys(keys);
    }

    pub fn point_at(&self, place: [usize; 2]) {
        self.display.point_at(place);
    }

    /// Presses or lets go of the main button.
    pub fn set_button(&self, is_down: bool) {
        self.display.set_button(is_down);
    }

    pub fn click(&self) {
        self.set_button(true);
        self.set_button(false);
    }

    /// Presses the shortcut of a dialog that asks for a path, and answers it.
    pub fn answer(&mut self, shortcut: &str, path: &str) {
        self.wait_for_dialog(false);
        self.key(shortcut);
        self.wait_for_dialog(true);
        self.enter(path);
    }

    /// Types, and presses Enter.
    pub fn enter(&self, text: &str) {
        self.display.type_text(text);
        self.key("Return");
    }

    #[track_caller]
    pub fn wait_for_title(&mut self, title: &str) {
        self.wait_for(title, |desktop| (desktop.display.title() == title).then_some(()));
    }

    #[track_caller]
    pub fn wait_for<T>(&mut self, what: &str, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = look(self) {
                return found;
            }
            assert_eq!(self.editor.try_wait().unwrap(), None, "the editor ended while waiting for {what}");
            if start.elapsed() > PATIENCE {
                self.photograph(&format!("waiting for {}", what.replace('*', "+")));
                panic!("gave up waiting for {what}");
            }
            std::thread::sleep(POLL);
        }
    }

    pub fn screen(&self) -> Screen {
        Screen(self.display.pixels())
    }

    /// Keeps a screenshot for people to look at, if `TONUS_SHOTS` names a folder.
    pub fn photograph(&self, name: &str) {
        let Some(folder) = std::env::var_os("TONUS_SHOTS") else { return };
        let screen = self.screen();
        let pixel = |x, y| screen.pixel([x as usize, y as usize]).into();
        let picture = image::RgbImage::from_fn(WIDTH as u32, HEIGHT as u32, pixel);
        picture.save(Path::new(&folder).join(name).with_added_extension("png")).unwrap();
    }
}

fn launch(folder: &Path, display: &Display) -> Child {
    let program = std::env::var_os("TONUS_EDITOR").map_or_else(crate::harness::program, PathBuf::from);
    let mut editor = Command::new(program);
    display.prepare(&mut editor);
    editor
        .current_dir(folder)
        .env("TONUS_TYPED_PATHS", "1")
        .env("TONUS_HOME", folder.join("home"))
        .spawn()
        .unwrap()
}

pub struct Screen(Vec<u8>);

impl Screen {
    /// Red, green and blue.
    pub fn pixel(&self, [x, y]: [usize; 2]) -> [u8; 3] {
        [2, 1, 0].map(|part| self.0[4 * (y * WIDTH + x) + part])
    }

    /// The places in the viewport, on a coarse grid and row by row, whose colour passes a test.
    pub fn find(&self, test: impl Fn([i32; 3]) -> bool) -> Vec<[usize; 2]> {
        let places = (110..460).step_by(GRID).flat_map(|y| (300..960).step_by(GRID).map(move |x| [x, y]));
        places.filter(|&place| test(self.pixel(place).map(i32::from))).collect()
    }

    /// The same, less those at the edge of a patch. A pixel there is only partly covered, so a click on it can miss.
    pub fn find_within(&self, test: impl Fn([i32; 3]) -> bool) -> Vec<[usize; 2]> {
        let found = self.find(test);
        let is_surrounded = |&[x, y]: &[usize; 2]| {
            [[x - GRID, y], [x + GRID, y], [x, y - GRID], [x, y + GRID]].iter().all(|it| found.contains(it))
        };
        found.iter().copied().filter(is_surrounded).collect()
    }
}
