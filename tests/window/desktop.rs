//! A private X server with the editor on it, worked by keys and mouse and watched through its pixels.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const WIDTH: usize = 1280;
pub const HEIGHT: usize = 720;
/// Pixels between the places that are searched for a colour.
const GRID: usize = 3;
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(40);

/// A process that ends with the test, however the test ends.
pub struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // SIGTERM lets the X server remove its socket.
            let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        }
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    editor: Owned,
    _server: Owned,
    display: String,
    folder: PathBuf,
    window: String,
}

impl Desktop {
    /// Starts the editor in `folder`, which also takes its preferences, its drafts and the server's framebuffer.
    pub fn start(folder: &Path) -> Self {
        let (server, display) = start_server(folder);
        let preferences = folder.join("config/tonus/preferences.json");
        tonus_lab::deliver::save::write_bytes(&preferences, br#"{"start_screen": false}"#).unwrap();
        let (editor, folder) = (launch(folder, &display), folder.to_owned());
        let mut desktop = Self { editor, _server: server, display, folder, window: String::new() };
        desktop.find_window();
        desktop
    }

    /// Ends the editor as `kill -9` does, and starts another.
    pub fn kill_and_restart(&mut self) {
        self.editor.0.kill().unwrap();
        self.editor.0.wait().unwrap();
        self.editor = launch(&self.folder, &self.display);
        self.find_window();
    }

    fn find_window(&mut self) {
        let process = self.editor.0.id().to_string();
        self.window = self.wait_for("the window", |desktop| {
            let found =
                desktop.xdotool(&["search", "--all", "--onlyvisible", "--pid", &process, "--name", "Tonus"]);
            found.lines().next().map(str::to_owned)
        });
        self.xdotool(&["windowmove", &self.window, "0", "0", "windowfocus", "--sync", &self.window]);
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

    pub fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool")
            .args(arguments)
            .env("DISPLAY", &self.display)
            .env("LC_ALL", "C.UTF-8")
            .output();
        String::from_utf8_lossy(&output.expect("the window tests need xdotool").stdout).trim().to_owned()
    }

    pub fn key(&self, key: &str) {
        self.xdotool(&["key", key]);
    }

    pub fn point_at(&self, [x, y]: [usize; 2]) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string()]);
    }

    /// Presses the shortcut of a dialog that asks for a path, and answers it.
    pub fn answer(&mut self, shortcut: &str, path: &str) {
        self.wait_for_dialog(false);
        self.key(shortcut);
        self.wait_for_dialog(true);
        self.xdotool(&["type", "--", path]);
        self.key("Return");
    }

    #[track_caller]
    pub fn wait_for_title(&mut self, title: &str) {
        self.wait_for(title, |desktop| {
            (desktop.xdotool(&["getwindowname", &desktop.window]) == title).then_some(())
        });
    }

    #[track_caller]
    pub fn wait_for<T>(&mut self, what: &str, mut look: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = look(self) {
                return found;
            }
            assert_eq!(self.editor.0.try_wait().unwrap(), None, "the editor ended while waiting for {what}");
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
            std::thread::sleep(POLL);
        }
    }

    pub fn screen(&self) -> Screen {
        // The server keeps the file as an XWD image, whose pixels come last.
        let mut bytes = std::fs::read(self.folder.join("Xvfb_screen0")).unwrap();
        Screen(bytes.split_off(bytes.len() - 4 * WIDTH * HEIGHT))
    }
}

/// An X server with its framebuffer in `folder`, and its display.
pub fn start_server(folder: &Path) -> (Owned, String) {
    let server = Command::new("Xvfb")
        .args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &format!("{WIDTH}x{HEIGHT}x24"),
            "-fbdir",
        ])
        .arg(folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Owned(server.expect("the window tests need Xvfb (Debian: xvfb)"));
    let mut number = String::new();
    BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
    assert!(!number.trim().is_empty(), "Xvfb did not start");
    (server, format!(":{}", number.trim()))
}

fn launch(folder: &Path, display: &str) -> Owned {
    let editor = Command::new(env!("CARGO_BIN_EXE_tonus"))
        .current_dir(folder)
        .envs([("DISPLAY", display), ("TONUS_TYPED_PATHS", "1"), ("WINIT_X11_SCALE_FACTOR", "1")])
        .envs([("XDG_CONFIG_HOME", folder.join("config")), ("XDG_DATA_HOME", folder.join("data"))])
        .env_remove("WAYLAND_DISPLAY")
        .spawn();
    Owned(editor.unwrap())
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
