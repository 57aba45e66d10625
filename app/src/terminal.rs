//! All that reaches the terminal goes through here, a line at a time, so that a name from a file stays text.

use std::fmt::Display;
use std::io::Write;

/// Why a command or the editor stopped: one message with the cause and the remedy.
#[derive(Debug)]
pub struct Failure(pub String);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl<Cause: std::error::Error> From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

/// A line for the user. There is nowhere to report that stderr is closed.
pub fn tell(message: std::fmt::Arguments) {
    writeln!(std::io::stderr(), "{}", as_text(message)).ok();
}

/// A line of a command's result. A reader that stops early, as `head` does, is no failure.
pub fn print(line: impl Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{}", as_text(line)) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(result: &impl serde::Serialize) -> Result<(), Failure> {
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
