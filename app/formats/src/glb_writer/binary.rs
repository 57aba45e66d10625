//! The binary chunk, with the views and accessors that describe it.

use bytemuck::{NoUninit, cast_slice};
use serde_json::{Value, json};
use std::collections::HashMap;

/// A buffer view's target.
pub(super) const VERTICES: Option<u32> = Some(34_962);
const INDICES: Option<u32> = Some(34_963);

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

const _: () = assert!(cfg!(target_endian = "little"), "numbers are written as they lie in memory");

#[derive(Default)]
pub(super) struct Binary {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
    /// Most tracks of a clip share their key times.
    accessor_by_times: HashMap<Vec<u32>, usize>,
}

impl Binary {
    /// Adds bytes with no view, and gives their offset.
    pub(super) fn append(&mut self, bytes: &[u8]) -> usize {
        let offset = self.bytes.len();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        offset
    }

    pub(super) fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.append(bytes), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self.views.len() - 1
    }

    pub(super) fn floats<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>) -> usize {
        self.numbers(items.as_flattened(), N, target)
    }

    /// Items of `width` numbers each.
    pub(super) fn numbers(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        self.accessor(numbers, FLOAT, width, target)
    }

    /// On or off, for each number.
    pub(super) fn switches(&mut self, numbers: &[f32]) -> usize {
        let bytes: Vec<u8> = numbers.iter().map(|&value| u8::from(value != 0.0)).collect();
        self.accessor(&bytes, UNSIGNED_BYTE, 1, None)
    }

    /// With the bounds that glTF demands of positions and key times.
    pub(super) fn bounded<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>) -> usize {
        let accessor = self.floats(items, target);
        for (name, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = (0..N).map(|part| items.iter().map(|item| item[part]).reduce(pick));
            self.accessors[accessor][name] = bound.collect();
        }
        accessor
    }

    pub(super) fn times(&mut self, times: &[f32]) -> usize {
        let bits: &[u32] = cast_slice(times);
        if let Some(&accessor) = self.accessor_by_times.get(bits) {
            return accessor;
        }
        let accessor = self.bounded::<1>(times.as_chunks().0, None);
        self.accessor_by_times.insert(bits.to_vec(), accessor);
        accessor
    }

    pub(super) fn shorts(&mut self, items: &[[u16; 4]]) -> usize {
        self.accessor(items.as_flattened(), UNSIGNED_SHORT, 4, VERTICES)
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> usize {
        self.accessor(indices, UNSIGNED_INT, 1, INDICES)
    }

    fn accessor(&mut self, numbers: &[impl NoUninit], code: u32, width: usize, target: Option<u32>) -> usize {
        let shape = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let (view, count) = (self.view(cast_slice(numbers), target), numbers.len() / width);
        self.accessors
            .push(json!({"bufferView": view, "componentType": code, "count": count, "type": shape}));
        self.accessors.len() - 1
    }
}
