//! All that reaches the terminal goes through here, a line at a time, so that a name from a file stays text.

use super::Failure;
use std::fmt::Display;
use std::io::Write;

/// A line for the user. There is nowhere to report that stderr is closed.
pub(crate) fn tell(message: std::fmt::Arguments) {
    writeln!(std::io::stderr(), "{}", as_text(message)).ok();
}

/// A line of a command's result. A reader that stops early, as `head` does, is no failure.
pub(super) fn print(line: impl Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{}", as_text(line)) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_json(result: &impl serde::Serialize) -> Result<(), Failure> {
    print(serde_json::to_string(result)?)
}

/// Writes each character that would steer a terminal as JSON escapes it, so a line of JSON keeps its meaning.
pub(super) fn as_text(line: impl Display) -> String {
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
