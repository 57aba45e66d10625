//! The encodings of text, and their names.

use encoding_rs as web;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use std::borrow::Cow;
use std::fmt;

/// How a file spells its text. It is saved and typed as its name, such as `Shift_JIS`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, SmartDefault, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Encoding(#[default(Table::Web(web::UTF_8))] Table);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Table {
    Web(&'static web::Encoding),
    /// The web takes this name to mean windows-1252, which has other characters from 0x80 to 0x9F.
    Latin1,
}

impl Encoding {
    pub const UTF_8: Self = Self(Table::Web(web::UTF_8));
    pub const UTF_16LE: Self = Self(Table::Web(web::UTF_16LE));
    pub const UTF_16BE: Self = Self(Table::Web(web::UTF_16BE));
    pub const LATIN_1: Self = Self(Table::Latin1);

    /// Those that animation tools write, each with where it is met.
    pub const COMMON: [(Self, &str); 11] = [
        (Self::UTF_8, "Unicode"),
        (Self(Table::Web(web::WINDOWS_1252)), "Western European"),
        (Self(Table::Web(web::WINDOWS_1250)), "Central European"),
        (Self(Table::Web(web::WINDOWS_1251)), "Cyrillic"),
        (Self(Table::Web(web::SHIFT_JIS)), "Japanese"),
        (Self(Table::Web(web::GBK)), "Simplified Chinese"),
        (Self(Table::Web(web::BIG5)), "Traditional Chinese"),
        (Self(Table::Web(web::EUC_KR)), "Korean"),
        (Self::LATIN_1, "Latin-1"),
        (Self::UTF_16LE, "Unicode"),
        (Self::UTF_16BE, "Unicode"),
    ];

    pub fn name(self) -> &'static str {
        match self.0 {
            Table::Web(table) => table.name(),
            Table::Latin1 => "ISO-8859-1",
        }
    }

    /// The text, with U+FFFD for what does not decode. It is for a glance at part of a file.
    pub fn glance(self, bytes: &[u8]) -> Cow<'_, str> {
        let (encoding, bytes) = self.or_marked(bytes);
        match encoding.0 {
            Table::Web(table) => table.decode_without_bom_handling(bytes).0,
            Table::Latin1 => web::mem::decode_latin1(bytes),
        }
    }

    /// The error is the text before the first malformed bytes, and how many bytes it takes.
    pub(crate) fn decode(self, bytes: &[u8]) -> Result<Cow<'_, str>, (String, usize)> {
        let Table::Web(table) = self.0 else { return Ok(web::mem::decode_latin1(bytes)) };
        table
            .decode_without_bom_handling_and_without_replacement(bytes)
            .ok_or_else(|| valid_start(table, bytes))
    }

    /// The encoding that a byte order mark gives, or else this one; and the bytes after the mark.
    pub(crate) fn or_marked(self, bytes: &[u8]) -> (Self, &[u8]) {
        web::Encoding::for_bom(bytes)
            .map_or((self, bytes), |(table, mark)| (Self(Table::Web(table)), &bytes[mark..]))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl std::str::FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if ["ISO-8859-1", "latin1", "latin-1"].iter().any(|own| own.eq_ignore_ascii_case(name.trim())) {
            return Ok(Self::LATIN_1);
        }
        web::Encoding::for_label_no_replacement(name.as_bytes())
            .map(|table| Self(Table::Web(table)))
            .ok_or_else(|| {
                let common = Self::COMMON.map(|(encoding, _)| encoding.name()).join(", ");
                format!("{name:?} is not an encoding. Name one such as {common}")
            })
    }
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.name().to_owned()
    }
}

/// The first place at which a file is not text in the encoding that it was read in.
#[derive(Debug, Clone, PartialEq)]
pub struct Undecodable {
    pub encoding: Encoding,
    /// Both from 1.
    pub line: usize,
    pub column: usize,
    /// From the start of the line or the quotation that holds the place.
    pub excerpt: Vec<u8>,
}

fn valid_start(table: &'static web::Encoding, bytes: &[u8]) -> (String, usize) {
    let mut decoder = table.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let good = match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (web::DecoderResult::Malformed(bad, after), read) => read.saturating_sub(usize::from(bad + after)),
        (_, read) => read,
    };
    (text, good)
}
