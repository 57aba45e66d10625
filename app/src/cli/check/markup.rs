//! Text inside HTML or XML.

/// Text that shows as itself in an element or a quoted attribute, whatever it holds.
pub fn escape(text: impl ToString) -> String {
    let escape = |letter: char| match letter {
        '<' | '>' | '&' | '"' | '\'' | '\n' | '\t' => format!("&#{};", u32::from(letter)),
        // XML allows these not even as references.
        '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => letter.to_string(),
    };
    text.to_string().chars().map(escape).collect()
}
