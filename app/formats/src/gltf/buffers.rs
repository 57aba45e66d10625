//! Buffers, from wherever they are kept, and the views into them.

use super::document::{Document, Meshopt};
use super::meshopt;
use crate::error::{Fault, Parsed, item};
use crate::files::{Linked, Neighbours};
use crate::limits;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

/// The bytes of every buffer view, unpacked.
pub(super) struct Views<'a> {
    buffers: Vec<Cow<'a, [u8]>>,
    /// A buffer, and a range that is inside it.
    spans: Vec<(usize, Range<usize>)>,
    /// Per view, the other file that its bytes are from, if there is one.
    pub files: Vec<Option<PathBuf>>,
}

impl<'a> Views<'a> {
    pub(super) fn read(document: &Document, binary: &'a [u8], neighbours: &mut Neighbours) -> Parsed<Self> {
        let buffers = vec![Cow::Borrowed(&[][..]); document.buffers.len()];
        let mut views = Self { buffers, spans: Vec::new(), files: Vec::new() };
        let mut files = vec![None; document.buffers.len()];
        // A compressed file's fallback buffer need not exist, so each is read only when a view needs it.
        let mut is_read = vec![false; document.buffers.len()];
        let packed_views = document.buffer_views.iter().filter_map(|view| view.extensions.meshopt.as_ref());
        let unpacked_bytes = packed_views.map(|view| view.count.saturating_mul(view.byte_stride));
        limits::BYTES.validate(unpacked_bytes.fold(0, usize::saturating_add))?;
        for (index, view) in document.buffer_views.iter().enumerate() {
            let place = format!("buffer view {index}");
            let packed = view.extensions.meshopt.as_ref();
            let (buffer, start, length) = packed
                .map_or((view.buffer, view.byte_offset, view.byte_length), |packed| {
                    (packed.buffer, packed.byte_offset, packed.byte_length)
                });
            let uri = &item(&document.buffers, buffer, "buffer", &place)?.uri;
            if !std::mem::replace(&mut is_read[buffer], true) {
                (views.buffers[buffer], files[buffer]) = match uri.as_deref() {
                    None | Some("") => (Cow::Borrowed(binary), None),
                    Some(uri) => {
                        read_uri(uri, neighbours).map(|linked| (linked.bytes.into(), linked.file))?
                    }
                };
            }
            views.files.push(files[buffer].clone());
            let range = start..start.saturating_add(length);
            let Some(bytes) = views.buffers[buffer].get(range.clone()) else {
                let file = uri.as_ref().filter(|uri| data_of(uri).is_none());
                let name = file.map_or(buffer.to_string(), |uri| format!("\"{uri}\""));
                let (has, needs) = (views.buffers[buffer].len(), range.end);
                return Err(Fault::Truncated(format!(
                    "buffer {name} has {has} bytes, and {place} needs {needs}"
                )));
            };
            if let Some(packed) = packed {
                let unpacked =
                    meshopt::unpack(packed, bytes).map_err(|reason| Fault::invalid(place, reason))?;
                views.spans.push((views.buffers.len(), 0..unpacked.len()));
                views.buffers.push(Cow::Owned(unpacked));
            } else {
                views.spans.push((buffer, range));
            }
        }
        Ok(views)
    }

    /// The compressed bytes of a view of the document that was read.
    pub(super) fn packed(&self, view: &Meshopt) -> &[u8] {
        &self.buffers[view.buffer][view.byte_offset..][..view.byte_length]
    }

    pub(super) fn get(&self, view: usize, place: &str) -> Parsed<&[u8]> {
        let (buffer, range) = item(&self.spans, view, "buffer view", place)?;
        Ok(&self.buffers[*buffer][range.clone()])
    }
}

/// What follows `data:`.
pub(super) fn data_of(uri: &str) -> Option<&str> {
    uri.split_at_checked(5).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data:")).map(|(_, data)| data)
}

/// A URI's path, and the URI itself, since some exporters do not escape theirs.
pub(super) fn spellings(uri: &str) -> [String; 2] {
    [percent_decode_str(uri).decode_utf8_lossy().into_owned(), uri.to_owned()]
}

/// The bytes of a data URI or a local file.
pub(super) fn read_uri(uri: &str, neighbours: &mut Neighbours) -> Parsed<Linked> {
    let Some(data) = data_of(uri) else { return neighbours.read(&spellings(uri)) };
    let (kind, payload) =
        data.split_once(',').ok_or_else(|| Fault::invalid("a data URI", "it has no comma"))?;
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if kind.to_ascii_lowercase().ends_with("base64") {
        bytes.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
        let damaged = |_| Fault::invalid("a data URI", "it is truncated, or is not Base64");
        bytes = STANDARD_NO_PAD.decode(bytes).map_err(damaged)?;
    }
    Ok(Linked { bytes, file: None })
}
