//! A private X server.

use super::{HEIGHT, WIDTH};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub struct Display {
    server: Child,
    pub name: String,
    framebuffer: PathBuf,
    window: String,
}

impl Display {
    /// With its framebuffer in `folder`.
    pub fn open(folder: &Path) -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"])
            .args([&format!("{WIDTH}x{HEIGHT}x24"), "-fbdir"])
            .arg(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = server.expect("the window tests need Xvfb (Debian: xvfb)");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.trim().is_empty(), "Xvfb did not start");
        let (name, framebuffer) = (format!(":{}", number.trim()), folder.join("Xvfb_screen0"));
        Self { server, name, framebuffer, window: String::new() }
    }

    pub(super) fn prepare(&self, editor: &mut Command) {
        editor.env("DISPLAY", &self.name).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY");
    }

    /// Gives the keyboard to the window of a process, if it has one yet.
    pub(super) fn take_window(&mut self, process: u32) -> Option<()> {
        let search = ["search", "--all", "--onlyvisible", "--pid", &process.to_string(), "--name", "Tonus"];
        self.window = self.xdotool(&search).lines().next()?.to_owned();
        self.xdotool(&["windowmove", &self.window, "0", "0", "windowfocus", "--sync", &self.window]);
        Some(())
    }

    pub(super) fn title(&self) -> String {
        self.xdotool(&["getwindowname", &self.window])
    }

    pub(super) fn keys(&self, keys: &[&str]) {
        self.xdotool(&[&["key"], keys].concat());
    }

    pub(super) fn type_text(&self, text: &str) {
        self.xdotool(&["type", "--", text]);
    }

    pub(super) fn point_at(&self, [x, y]: [usize; 2]) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string()]);
    }

    pub(super) fn set_button(&self, is_down: bool) {
        self.xdotool(&[if is_down { "mousedown" } else { "mouseup" }, "1"]);
    }

    /// Blue, green, red and a spare byte for each, row by row.
    pub(super) fn pixels(&self) -> Vec<u8> {
        // The server keeps the file as an XWD image, whose pixels come last.
        let mut bytes = std::fs::read(&self.framebuffer).unwrap();
        bytes.split_off(bytes.len() - 4 * WIDTH * HEIGHT)
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("xdotool");
        let output = command.args(arguments).env("DISPLAY", &self.name).env("LC_ALL", "C.UTF-8").output();
        String::from_utf8_lossy(&output.expect("the window tests need xdotool").stdout).trim().to_owned()
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // SIGTERM lets the X server remove its socket.
        let _ = Command::new("kill").arg(self.server.id().to_string()).status();
        let _ = self.server.wait();
    }
}
