//! All that reaches the terminal goes through here, a line at a time, so that a name from a file stays text.

use anyhow::{Result, bail};
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;

/// A line for the user. There is nowhere to report that stderr is closed.
pub fn tell(message: impl Display) {
    writeln!(std::io::stderr(), "{}", as_text(message)).ok();
}

pub fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}

pub fn tell_written(file: impl AsRef<Path>) {
    tell(format_args!("wrote {}", file.as_ref().display()));
}

/// A line of a command's result. A reader that stops early, as `head` does, is no failure.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{}", as_text(line)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("cannot print: {error}"),
        _ => Ok(()),
    }
}

pub fn print_json(result: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string(result)?)
}

/// Writes each character that would steer a terminal as JSON escapes it, so a line of JSON keeps its meaning.
pub fn as_text(line: impl Display) -> String {
    let mut text = String::new();
    for letter in line.to_string().chars() {
        if tonus_lab::steers_display(letter) {
            text += &format!("\\u{:04x}", u32::from(letter));
        } else {
            text.push(letter);
        }
    }
    text
}

/// Whether messages go nowhere, as when `Tonus.exe` was started by a double-click.
pub fn is_absent() -> bool {
    cfg_select! {
        windows => std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null(),
        _ => false,
    }
}

/// Windows gives `Tonus.exe` no terminal, even if it was started from one. This takes that one.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn attach() {
    use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
    if is_absent() {
        // SAFETY: it takes no pointer, and only fails if there is no such terminal.
        unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    }
}
