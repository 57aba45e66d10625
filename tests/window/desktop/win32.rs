//! The desktop of Windows. There is only one, so the tests take turns at it.
#![allow(unsafe_code)]

use super::{HEIGHT, WIDTH};
use std::path::Path;
use std::process::Command;
use std::ptr::{null, null_mut};
use std::sync::{Mutex, MutexGuard, PoisonError};
use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::*;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;

pub struct Display {
    window: HWND,
    _turn: MutexGuard<'static, ()>,
}

impl Display {
    pub fn open(_: &Path) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        Self { window: null_mut(), _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    pub(super) fn prepare(&self, _: &mut Command) {}

    /// Gives the keyboard to the window of a process, if it has one yet, and lays its inside over the screen's corner.
    pub(super) fn take_window(&mut self, process: u32) -> Option<()> {
        self.window = null_mut();
        // SAFETY: the pointers are to locals or may be null, and a window that has gone only makes a call fail.
        unsafe {
            let mut owner = 0;
            while owner != process || IsWindowVisible(self.window) == 0 || !self.title().ends_with("Tonus") {
                self.window = FindWindowExW(null_mut(), self.window, null(), null());
                (GetWindowThreadProcessId(self.window, &mut owner) != 0).then_some(())?;
            }
            let (mut outside, mut inside, mut corner) = (RECT::default(), RECT::default(), POINT::default());
            GetWindowRect(self.window, &mut outside);
            GetClientRect(self.window, &mut inside);
            ClientToScreen(self.window, &mut corner);
            let width = outside.right - outside.left - inside.right + WIDTH as i32;
            let height = outside.bottom - outside.top - inside.bottom + HEIGHT as i32;
            let (left, top) = (outside.left - corner.x, outside.top - corner.y);
            SetWindowPos(self.window, HWND_TOPMOST, left, top, width, height, SWP_NOSENDCHANGING);
            SetForegroundWindow(self.window);
            let is_placed =
                [corner.x, corner.y, inside.right, inside.bottom] == [0, 0, WIDTH as i32, HEIGHT as i32];
            (is_placed && GetForegroundWindow() == self.window).then_some(())
        }
    }

    pub(super) fn title(&self) -> String {
        let mut text = [0; 256];
        // SAFETY: it writes no more than the length that it is given.
        let length = unsafe { GetWindowTextW(self.window, text.as_mut_ptr(), text.len() as i32) };
        String::from_utf16_lossy(&text[..length as usize])
    }

    pub(super) fn keys(&self, keys: &[&str]) {
        for chord in keys {
            let codes: Vec<VIRTUAL_KEY> = chord.split('+').map(code_of).collect();
            codes.iter().for_each(|&code| self.send_key(code, 0));
            codes.iter().rev().for_each(|&code| self.send_key(code, KEYEVENTF_KEYUP));
        }
    }

    fn send_key(&self, code: VIRTUAL_KEY, flags: KEYBD_EVENT_FLAGS) {
        let extended = if (VK_PRIOR..=VK_DOWN).contains(&code) { KEYEVENTF_EXTENDEDKEY } else { 0 };
        // SAFETY: neither takes a pointer.
        unsafe {
            keybd_event(code as u8, MapVirtualKeyW(code.into(), MAPVK_VK_TO_VSC) as u8, flags | extended, 0)
        };
        self.wait_until_read();
    }

    /// Winit asks for the state of the modifiers as it reads each key, and takes a move before a click for none.
    fn wait_until_read(&self) {
        std::thread::sleep(std::time::Duration::from_millis(10));
        // SAFETY: the message is empty.
        unsafe { SendMessageW(self.window, WM_NULL, 0, 0) };
    }

    pub(super) fn type_text(&self, text: &str) {
        for letter in text.encode_utf16() {
            // SAFETY: it takes no pointer.
            let [code, modifiers] = unsafe { VkKeyScanW(letter) }.to_le_bytes();
            let shift = Some(VK_SHIFT).filter(|_| modifiers & 1 != 0);
            shift.into_iter().chain([code.into()]).for_each(|code| self.send_key(code, 0));
            [code.into()].into_iter().chain(shift).for_each(|code| self.send_key(code, KEYEVENTF_KEYUP));
        }
    }

    pub(super) fn point_at(&self, [x, y]: [usize; 2]) {
        // SAFETY: it takes no pointer.
        unsafe { SetCursorPos(x as i32, y as i32) };
        self.wait_until_read();
    }

    pub(super) fn set_button(&self, is_down: bool) {
        // SAFETY: it takes no pointer.
        unsafe { mouse_event(if is_down { MOUSEEVENTF_LEFTDOWN } else { MOUSEEVENTF_LEFTUP }, 0, 0, 0, 0) };
        self.wait_until_read();
    }

    /// Blue, green, red and a spare byte for each, row by row.
    pub(super) fn pixels(&self) -> Vec<u8> {
        let (mut bytes, width, height) = (vec![0_u8; 4 * WIDTH * HEIGHT], WIDTH as i32, HEIGHT as i32);
        let header = BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: width,
            biHeight: -height,
            biPlanes: 1,
            biBitCount: 32,
            ..Default::default()
        };
        let mut layout = BITMAPINFO { bmiHeader: header, ..Default::default() };
        // SAFETY: `bytes` has the size that `layout` gives, and each object is freed once, after its last use.
        unsafe {
            let screen = GetDC(null_mut());
            let (memory, copy) = (CreateCompatibleDC(screen), CreateCompatibleBitmap(screen, width, height));
            SelectObject(memory, copy);
            BitBlt(memory, 0, 0, width, height, screen, 0, 0, SRCCOPY);
            DeleteDC(memory);
            GetDIBits(screen, copy, 0, HEIGHT as u32, bytes.as_mut_ptr().cast(), &mut layout, DIB_RGB_COLORS);
            DeleteObject(copy);
            ReleaseDC(null_mut(), screen);
        }
        bytes
    }
}

/// The names are those of X11.
fn code_of(key: &str) -> VIRTUAL_KEY {
    match key {
        "ctrl" => VK_CONTROL,
        "shift" => VK_SHIFT,
        "space" => VK_SPACE,
        "Return" => VK_RETURN,
        "Home" => VK_HOME,
        "Right" => VK_RIGHT,
        _ => key.to_uppercase().parse::<char>().unwrap() as VIRTUAL_KEY,
    }
}
