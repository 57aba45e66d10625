//! Bytes as text: UTF-8, or what a byte order mark says, or the encoding that the user named for the file.

use crate::error::Fault;
use crate::{Encoding, Undecodable};
use std::borrow::Cow;

/// Bytes of a file that are kept to show what each encoding would make of it.
const EXCERPT_BYTES: usize = 64;

/// A whole text file. Git LFS pointers and merge markers are refused here too.
pub fn decode(bytes: &[u8], named: Encoding) -> Result<Cow<'_, str>, Fault> {
    let (encoding, body) = named.or_marked(bytes);
    let refuse = |good_text: &str, good_bytes: usize| {
        let line = good_text.matches('\n').count() + 1;
        let column = good_text.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        if body.len() < bytes.len() {
            let reason = format!("it is not {encoding} text, which the file's byte order mark promises");
            return Fault::invalid(format!("line {line}, column {column}"), reason);
        }
        let before = body[..good_bytes].iter().rev().take(EXCERPT_BYTES / 2);
        let start = good_bytes - before.take_while(|byte| !b"\n\r\"".contains(byte)).count();
        let excerpt = body[start..].iter().copied().take(EXCERPT_BYTES).collect();
        Fault::Undecodable(Box::new(Undecodable { encoding, line, column, excerpt }))
    };
    // UTF-16 with no mark can pass for other text with a NUL beside every letter, and no text opens with one.
    if encoding.glance(&body[..body.len().min(4)]).chars().take(2).any(|letter| letter == '\0') {
        return Err(refuse("", 0));
    }
    let text = encoding.decode(body).map_err(|(good_text, good_bytes)| refuse(&good_text, good_bytes))?;
    tonus_core::authoring::validate_text(&text)?;
    Ok(text)
}
