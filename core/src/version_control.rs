//! What version control leaves in place of a file's content: a Git LFS pointer, or an unfinished merge.

use crate::Error;

const POINTER: &[u8] = b"version https://git-lfs";
/// What the lines of a conflict are made of: its start, its base, its middle and its end.
const MARKS: [u8; 4] = *b"<|=>";
/// Git's usual length of a marker. An attribute can make it longer.
const SHORTEST_MARKER: usize = 7;

/// Refuses text that is a pointer or has any marker, even the last one left of a conflict.
pub fn validate_text(text: &str) -> Result<(), Error> {
    match markers(text.as_bytes()).next() {
        Some((line, _)) => Err(Error::MergeMarker { line }),
        None => validate_pointer(text.as_bytes()),
    }
}

/// The same for any bytes. One marker could be chance in binary data, so it takes a whole conflict.
#[cfg(feature = "authoring")]
pub fn validate_bytes(bytes: &[u8]) -> Result<(), Error> {
    let mut markers = markers(bytes);
    let mut next = |wanted: u8| markers.find(|(_, mark)| *mark == wanted);
    match [next(b'<'), next(b'='), next(b'>')] {
        [Some((line, _)), Some(_), Some(_)] => Err(Error::MergeMarker { line }),
        _ => validate_pointer(bytes),
    }
}

fn validate_pointer(bytes: &[u8]) -> Result<(), Error> {
    if bytes.trim_ascii_start().starts_with(POINTER) { Err(Error::LfsPointer) } else { Ok(()) }
}

/// Each marker's line, from 1, and what it is made of.
fn markers(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    (1..).zip(bytes.split(|&byte| byte == b'\n')).filter_map(|(number, line)| {
        let mark = *line.first().filter(|first| MARKS.contains(first))?;
        let (marker, label) = line.split_at(line.iter().take_while(|&&byte| byte == mark).count());
        (marker.len() >= SHORTEST_MARKER && label.first().is_none_or(u8::is_ascii_whitespace))
            .then_some((number, mark))
    })
}
