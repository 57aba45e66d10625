//! Versioned JSON that diffs well, for tunings and projects.

use crate::Error;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, IgnoredAny, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::marker::PhantomData;

/// An object or list that holds no other and fits this many bytes is written on one line.
/// It holds every channel of a body, so that painting one more never spreads the line out.
const INLINE_WIDTH: usize = 400;

#[derive(Deserialize)]
#[serde(expecting = "an object with \"format\" and \"version\"")]
struct Header {
    // Of any type, so that a wrong one is refused by name.
    format: Option<Value>,
    version: Option<Value>,
}

/// Reads a file's body after validating its `format` and `version`, so that a file from a later release is
/// refused for that and not for its new fields. The version comes with it.
pub fn parse_versioned<T: DeserializeOwned>(
    text: &str,
    format: &'static str,
    newest: u32,
) -> Result<(T, u32), Error> {
    let text = text.trim_start_matches('\u{feff}');
    crate::version_control::validate_text(text)?;
    let syntax = |error: serde_json::Error| {
        let cut = if error.is_eof() { "the file is empty or cut short: " } else { "" };
        Error::Syntax { reason: format!("{cut}{error}") }
    };
    let header: Header = serde_json::from_str(text).map_err(syntax)?;
    if !header.format.as_ref().and_then(Value::as_str).is_some_and(|found| found.eq_ignore_ascii_case(format))
    {
        let found = header.format.map_or("missing".into(), |found| found.to_string());
        return Err(Error::WrongFormat { expected: format, found });
    }
    match header.version.as_ref().and_then(Value::as_f64) {
        Some(found) if found > f64::from(newest) => {
            Err(Error::NewerVersion { found: found as u64, supported: newest })
        }
        Some(found) if found >= 1.0 && found.fract() == 0.0 => {
            let body = serde_json::Deserializer::from_str(text).deserialize_map(BodyVisitor(PhantomData));
            Ok((body.map_err(syntax)?, found as u32))
        }
        _ => Err(Error::invalid("version", format!("it must be a whole number from 1 to {newest}"))),
    }
}

/// Reads an object without its header. `#[serde(flatten)]` would lose errors' line numbers.
struct BodyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for BodyVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(WithoutHeader(map)))
    }
}

struct WithoutHeader<A>(A);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for WithoutHeader<A> {
    type Error = A::Error;

    fn next_key_seed<K: serde::de::DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.0.next_key::<String>()? {
            if !matches!(key.as_str(), "format" | "version" | "$schema") {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            self.0.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    fn next_value_seed<V: serde::de::DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.0.next_value_seed(seed)
    }
}

/// Reads a whole number, also as `4.0`: JSON Schema counts that as one, and some languages write no other.
pub(super) fn whole<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Result<T, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let whole = T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0);
    whole.ok_or_else(|| serde::de::Error::custom(format!("{number} is not a whole number in range")))
}

/// Writes `format`, `version` and the body's fields in a fixed order, with vectors and small objects on one
/// line each, so that one edit changes one line.
pub fn to_diffable_json<T: Serialize>(body: &T, format: &str, version: u32) -> String {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        format: &'a str,
        version: u32,
        #[serde(flatten)]
        body: &'a T,
    }
    let pretty = serde_json::to_string_pretty(&Versioned { format, version, body })
        .expect("our files are structs and maps with string keys");
    join_leaves(&pretty)
}

/// Puts each innermost object or list on one line. Strings hold no raw line breaks, so lines are safe to join.
fn join_leaves(pretty: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut leaf_start = None;
    for line in pretty.lines() {
        let text = line.trim_start();
        if text.ends_with(['[', '{']) {
            leaf_start = Some(lines.len());
        } else if let Some(start) = leaf_start.take_if(|_| text.starts_with([']', '}'])) {
            let items: Vec<&str> = lines[start + 1..].iter().map(|item| item.trim_start()).collect();
            let joined = format!("{}{}{text}", lines[start], items.join(" "));
            // A long list of numbers, as an approved take is, would otherwise take thousands of lines.
            let is_numbers =
                items.iter().all(|item| item.starts_with(|it: char| it == '-' || it.is_ascii_digit()));
            if joined.len() <= INLINE_WIDTH || is_numbers {
                lines.truncate(start);
                lines.push(joined);
                continue;
            }
        }
        lines.push(line.to_owned());
    }
    lines.join("\n") + "\n"
}
