//! Splits BVH text into words, whatever its spacing and line ends.

use crate::error::{Fault, Parsed};
use std::fmt::Display;

/// Of a word that a message quotes.
const QUOTED_CHARACTERS: usize = 40;

pub(super) struct Words<'a> {
    rest: &'a str,
    /// Of the last word read, from 1.
    pub line: usize,
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || matches!(character, ':' | '\0' | '\u{1a}' | '\u{feff}')
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// A brace is a word of its own, a colon is a gap, and `#` or `//` opens a comment.
    pub(super) fn next(&mut self) -> Option<&'a str> {
        loop {
            let word = self.rest.trim_start_matches(is_gap);
            let gap = self.take(self.rest.len() - word.len()).as_bytes();
            let ends_line =
                |&at: &usize| gap[at] == b'\n' || (gap[at] == b'\r' && gap.get(at + 1) != Some(&b'\n'));
            self.line += (0..gap.len()).filter(ends_line).count();
            if word.starts_with('#') || word.starts_with("//") {
                self.take_until(|character| matches!(character, '\r' | '\n'));
            } else if word.starts_with(['{', '}']) {
                return Some(self.take(1));
            } else {
                let word = self.take_until(|character| is_gap(character) || matches!(character, '{' | '}'));
                return Some(word).filter(|word| !word.is_empty());
            }
        }
    }

    /// The rest of the line up to a brace, since names may hold spaces and colons.
    pub(super) fn name(&mut self) -> &'a str {
        let name = self.take_until(|character| matches!(character, '\r' | '\n' | '{')).trim();
        name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name)
    }

    pub(super) fn require(&mut self, wanted: &str) -> Parsed<&'a str> {
        self.next().ok_or_else(|| Fault::Truncated(format!("it ends at line {}, before {wanted}", self.line)))
    }

    pub(super) fn keyword(&mut self, keyword: &str) -> Parsed<()> {
        let word = self.require(keyword)?;
        if word.eq_ignore_ascii_case(keyword) { Ok(()) } else { Err(self.unexpected(word, keyword)) }
    }

    pub(super) fn number(&mut self, wanted: &str) -> Parsed<f64> {
        let word = self.require(wanted)?;
        self.to_number(word, wanted)
    }

    pub(super) fn count(&mut self, wanted: &str) -> Parsed<usize> {
        let number = self.number(wanted)?;
        if number < 0.0 || number.fract() != 0.0 {
            return Err(self.unexpected(&number.to_string(), wanted));
        }
        Ok(number as usize)
    }

    /// Gaps separate numbers, so a comma inside one can only be a decimal comma.
    pub(super) fn to_number(&self, word: &str, wanted: &str) -> Parsed<f64> {
        match word.parse().or_else(|_| word.trim_end_matches(',').replace(',', ".").parse::<f64>()) {
            Ok(number) if (number as f32).is_finite() => Ok(number),
            Err(_) if !word.contains(".#") => Err(self.unexpected(word, wanted)),
            // Microsoft's C library prints `1.#QNAN` and `-1.#IND`.
            _ => Err(self.invalid(format!("{wanted} is NaN or infinite"))),
        }
    }

    pub(super) fn unexpected(&self, word: &str, wanted: &str) -> Fault {
        if self.rest.is_empty() {
            return Fault::Truncated(format!("it ends at line {}, inside {wanted}", self.line));
        }
        let word: String = word.chars().take(QUOTED_CHARACTERS).collect();
        self.invalid(format!("{word:?} stands where {wanted} should be"))
    }

    pub(super) fn invalid(&self, reason: impl Display) -> Fault {
        Fault::invalid(format!("line {}", self.line), reason)
    }

    fn take_until(&mut self, stops: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(stops).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }
}
