//! Typed arrays: strided, quantized and sparse.

use super::File;
use super::document::{Accessor, Sparse};
use crate::error::{Fault, Parsed, item};

/// Reads the number at the start of a slice that is long enough.
type ReadNumber = fn(&[u8]) -> f64;

/// One of glTF's number types.
#[derive(Clone, Copy)]
pub(super) struct Component {
    bytes: usize,
    read: ReadNumber,
    /// The value that stands for 1 when normalized.
    full: f64,
}

impl Component {
    pub(super) fn of(code: u32, place: &str) -> Parsed<Self> {
        let (bytes, read, full): (usize, ReadNumber, f64) = match code {
            5120 => (1, |b| b[0].cast_signed().into(), 127.0),
            5121 => (1, |b| b[0].into(), 255.0),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into(), 32_767.0),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into(), 65_535.0),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), u32::MAX.into()),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
            _ => return Err(Fault::invalid(place, format!("{code} is not a component type"))),
        };
        Ok(Self { bytes, read, full })
    }

    /// What a stored number stands for.
    pub(super) fn value(self, stored: f64, normalized: bool) -> f64 {
        if normalized && self.full > 1.0 { (stored / self.full).max(-1.0) } else { stored }
    }
}

/// Items in a buffer view, all of which lie inside it.
struct Items<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
}

impl Items<'_> {
    fn number(&self, item: usize, part: usize) -> f64 {
        (self.component.read)(&self.bytes[item * self.stride + part * self.component.bytes..])
    }
}

impl File<'_> {
    pub(super) fn accessor(&self, index: usize, user: &str) -> Parsed<&Accessor> {
        item(&self.document.accessors, index, "accessor", user)
    }

    /// Items of `N` numbers. The caller has validated the accessor's count against a limit.
    pub(super) fn floats<const N: usize>(&self, index: usize, user: &str) -> Parsed<Vec<[f32; N]>> {
        self.read(index, user, |value| value as f32)
    }

    pub(super) fn integers(&self, index: usize, user: &str) -> Parsed<Vec<u32>> {
        Ok(self.read::<u32, 1>(index, user, |value| value as u32)?.into_flattened())
    }

    fn read<T, const N: usize>(
        &self,
        index: usize,
        user: &str,
        cast: impl Fn(f64) -> T,
    ) -> Parsed<Vec<[T; N]>> {
        let accessor = self.accessor(index, user)?;
        let place = format!("{user}, accessor {index}");
        let shape = accessor.shape.as_str();
        let fits =
            matches!((shape, N), ("SCALAR", 1) | ("VEC2", 2) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16));
        Fault::unless(fits, &place, format_args!("its type is \"{shape}\", where {N} numbers are needed"))?;
        let component = Component::of(accessor.component_type, &place)?;
        let convert = |items: &Items, item: usize| {
            std::array::from_fn(|part| cast(component.value(items.number(item, part), accessor.normalized)))
        };
        let mut values: Vec<[T; N]> = match accessor.buffer_view {
            Some(view) => {
                let items = self.items(view, accessor.byte_offset, accessor.count, (component, N), &place)?;
                (0..accessor.count).map(|item| convert(&items, item)).collect()
            }
            None => (0..accessor.count).map(|_| std::array::from_fn(|_| cast(0.0))).collect(),
        };
        if let Some(Sparse { count, indices, values: changes }) = &accessor.sparse {
            let count = accessor.count.min(*count);
            let index_type = Component::of(indices.component_type, &place)?;
            let indices =
                self.items(indices.buffer_view, indices.byte_offset, count, (index_type, 1), &place)?;
            let changes =
                self.items(changes.buffer_view, changes.byte_offset, count, (component, N), &place)?;
            for change in 0..count {
                let target = indices.number(change, 0) as usize;
                item(&values, target, "sparse", &place)?;
                values[target] = convert(&changes, change);
            }
        }
        Ok(values)
    }

    fn items(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        shape: (Component, usize),
        place: &str,
    ) -> Parsed<Items<'_>> {
        let bytes = self.views.get(view, place)?.get(offset..).unwrap_or_default();
        let (component, width) = shape;
        let size = component.bytes * width;
        let stride = self.document.buffer_views[view].byte_stride.max(size);
        let fits = count == 0 || (count - 1).saturating_mul(stride).saturating_add(size) <= bytes.len();
        Fault::unless(fits, place, format_args!("its {count} items run out of range of buffer view {view}"))?;
        Ok(Items { bytes, stride, component })
    }
}
