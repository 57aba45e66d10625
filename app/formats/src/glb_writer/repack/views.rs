//! Stores buffer views, cut down to the bytes that their accessors read.

use crate::glb_writer::binary::Binary;
use crate::glb_writer::tree::{find, index, member, push, put, remove};
use crate::gltf::parts::ViewBytes;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::ops::Range;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// A run of items that an accessor, or one half of its sparse part, reads from a view.
struct Run {
    accessor: usize,
    /// The JSON pointer, within the accessor, of what has the view and the offset.
    holder: &'static str,
    view: usize,
    offset: usize,
    count: usize,
    item_bytes: usize,
}

/// A compressed view stays compressed if all of it is read. Its plain bytes are stored too, unless the file requires
/// the extension. The views in `whole` are not cut, and one with no bytes is a blank.
pub(super) fn store(
    json: &mut Value,
    views: Vec<(Value, Option<ViewBytes>)>,
    whole: &HashSet<usize>,
    accessors: &mut [Value],
    binary: &mut Binary,
) {
    let required =
        |name: &&str| json["extensionsRequired"].as_array().is_some_and(|all| all.contains(&json!(name)));
    let required = MESHOPT.into_iter().find(required);
    let mut runs: Vec<Vec<Run>> = views.iter().map(|_| Vec::new()).collect();
    for run in accessors.iter().enumerate().flat_map(|(number, accessor)| runs_of(number, accessor)) {
        if let Some(runs) = runs.get_mut(run.view) {
            runs.push(run);
        }
    }
    let mut fallback_bytes = 0;
    for (number, ((mut view, bytes), runs)) in views.into_iter().zip(runs).enumerate() {
        let ViewBytes { mut plain, mut packed, .. } = bytes.unwrap_or_default();
        if !whole.contains(&number) {
            let length = plain.len();
            plain = cut(&plain, index(&view["byteStride"]).unwrap_or(0), runs, accessors);
            if packed.take_if(|_| plain.len() < length).is_some() {
                MESHOPT.iter().for_each(|name| drop(remove(member(&mut view, "extensions"), name)));
            }
        }
        // glTF has no empty views.
        plain.resize(plain.len().max(1), 0);
        *member(&mut view, "byteLength") = plain.len().into();
        let locate = |object: &mut Value, buffer: usize, offset: usize| {
            *member(object, "buffer") = buffer.into();
            *member(object, "byteOffset") = offset.into();
        };
        if packed.is_some() && required.is_some() {
            locate(&mut view, 1, fallback_bytes);
            fallback_bytes = (fallback_bytes + plain.len()).next_multiple_of(4);
        } else {
            locate(&mut view, 0, binary.append(&plain));
        }
        if let Some(offset) = packed.map(|packed| binary.append(&packed)) {
            let extensions = find(member(&mut view, "extensions"), &MESHOPT);
            extensions.into_iter().for_each(|extension| locate(extension, 0, offset));
        }
        binary.views.push(view);
    }
    put(json, "buffers", vec![json!({})]);
    if let Some(name) = required.filter(|_| fallback_bytes > 0) {
        let fallback = json!({"byteLength": fallback_bytes, "extensions": {name: {"fallback": true}}});
        push(json, "buffers", fallback);
    }
}

/// The bytes that the runs read, with the gaps between runs closed and those inside them zeroed. The runs' offsets are
/// changed to match.
fn cut(bytes: &[u8], stride: usize, mut runs: Vec<Run>, accessors: &mut [Value]) -> Vec<u8> {
    // Items move by whole strides and words, so they stay aligned, and interleaved ones stay together.
    let unit = if stride.is_multiple_of(4) { stride.max(4) } else { stride.saturating_mul(4) };
    runs.sort_by_key(|run| run.offset);
    let (mut kept, mut span): (Vec<u8>, Range<usize>) = (Vec::new(), 0..0);
    for run in runs {
        let (offset, step) = (run.offset.min(bytes.len()), stride.max(run.item_bytes));
        let length = run.count.saturating_sub(1).saturating_mul(step).saturating_add(run.item_bytes);
        let end = offset.saturating_add(length).min(bytes.len());
        let (from, to) =
            (offset - offset % unit, end.checked_next_multiple_of(unit).unwrap_or(end).min(bytes.len()));
        if from > span.end {
            span = from..from;
        }
        kept.resize(kept.len() + to.saturating_sub(span.end), 0);
        span.end = span.end.max(to);
        let moved_by = span.end - kept.len();
        let piece = if step == run.item_bytes { length } else { run.item_bytes };
        for start in (offset..end).step_by(piece.max(step)) {
            let item = &bytes[start..start.saturating_add(piece).min(end)];
            kept[start - moved_by..][..item.len()].copy_from_slice(item);
        }
        if let Some(holder) = accessors[run.accessor].pointer_mut(run.holder).filter(|_| moved_by > 0) {
            *member(holder, "byteOffset") = (offset - moved_by).into();
        }
    }
    kept
}

fn runs_of(number: usize, accessor: &Value) -> impl Iterator<Item = Run> {
    let component_bytes = |holder: &Value| match index(&holder["componentType"]) {
        Some(5120 | 5121) => 1usize,
        Some(5122 | 5123) => 2,
        _ => 4,
    };
    let component = component_bytes(accessor);
    // A matrix's columns start on words.
    let matrix = |side: usize| side * (side * component).next_multiple_of(4);
    let item_bytes = match accessor["type"].as_str() {
        Some("VEC2") => 2 * component,
        Some("VEC3") => 3 * component,
        Some("VEC4") => 4 * component,
        Some("MAT2") => matrix(2),
        Some("MAT3") => matrix(3),
        Some("MAT4") => matrix(4),
        _ => component,
    };
    let sparse = &accessor["sparse"];
    let holders = [
        ("", accessor, item_bytes),
        ("/sparse/indices", sparse, component_bytes(&sparse["indices"])),
        ("/sparse/values", sparse, item_bytes),
    ];
    holders.into_iter().filter_map(move |(holder, counted, item_bytes)| {
        let located = accessor.pointer(holder)?;
        let (view, offset) = (index(&located["bufferView"])?, index(&located["byteOffset"]).unwrap_or(0));
        Some(Run { accessor: number, holder, view, offset, count: index(&counted["count"])?, item_bytes })
    })
}
