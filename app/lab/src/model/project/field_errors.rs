//! Names the field of a project that holds the wrong kind of value, and says what belongs there.

use serde::de::{Deserialize, Deserializer, Error};

/// Reads a `T`, with the way to the field at the start of any error.
pub(super) struct Located<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_path_to_error::deserialize(deserializer).map(Self).map_err(|error| {
            let (path, text) = (error.path(), error.inner().to_string());
            let (fault, line) = text.split_at(text.rfind(" at line ").unwrap_or(text.len()));
            let fault = in_plain_words(fault).unwrap_or_else(|| fault.to_owned());
            let field = if path.iter().len() == 0 { String::new() } else { format!("{path}: ") };
            D::Error::custom(format_args!("{field}{fault},{line}").to_string().trim_end_matches(','))
        })
    }
}

/// Serde's complaints about a value name Rust's types.
fn in_plain_words(fault: &str) -> Option<String> {
    if let Some(field) = fault.strip_prefix("missing field ") {
        return Some(format!("it needs the field {field}"));
    }
    if fault == "trailing characters" {
        return Some("the list has too many items".to_owned());
    }
    let (found, wanted) = fault.strip_prefix("invalid ")?.rsplit_once(", expected ")?;
    if let Some(length) = found.strip_prefix("length ") {
        return Some(format!("it is a list of {length}, and must be {}", kind_wanted(wanted)));
    }
    let found = match found.split_once(": ")?.1 {
        "sequence" => "a list".to_owned(),
        "map" => "an object".to_owned(),
        "unit value" => "null".to_owned(),
        other => match other.strip_prefix("string ") {
            Some(text) => format!("the text {text}"),
            None => other.split('`').nth(1).unwrap_or(other).to_owned(),
        },
    };
    Some(format!("it is {found}, and must be {}", kind_wanted(wanted)))
}

fn kind_wanted(wanted: &str) -> String {
    if let Some(length) = wanted.strip_prefix("an array of length ") {
        return format!("a list of {length}");
    }
    let largest = match wanted {
        "u8" => u8::MAX.into(),
        "u16" => u16::MAX.into(),
        _ => u32::MAX,
    };
    match wanted {
        "u8" | "u16" | "u32" => return format!("a whole number from 0 to {largest}"),
        "u64" | "usize" => "a whole number, 0 or more",
        "i8" | "i16" | "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "path string" => "text in quotes",
        "a sequence" => "a list in [ ]",
        _ if wanted == "a map" || wanted.starts_with("struct ") => "an object in { }",
        other => other,
    }
    .to_owned()
}
