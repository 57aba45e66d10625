//! Text inside HTML or XML.

use std::fmt::{Display, Formatter, Result, Write};

/// Shows as itself in an element or a quoted attribute, whatever it holds.
pub struct Text<T>(pub T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        self.0.to_string().chars().try_for_each(|letter| match letter {
            '<' | '>' | '&' | '"' | '\'' | '\n' | '\t' => write!(out, "&#{};", u32::from(letter)),
            // XML allows these not even as references.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => out.write_char(char::REPLACEMENT_CHARACTER),
            _ => out.write_char(letter),
        })
    }
}
