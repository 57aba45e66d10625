//! Primitives that Draco compressed.

use super::accessors::Component;
use super::document::{Accessor, Draco};
use crate::error::{Fault, Parsed};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};

/// How far a decoded mesh may exceed what its accessors declared, and so what was counted against the limits.
/// Some encoders declare the counts from before they split vertices.
const MISCOUNT_FACTOR: u64 = 4;
/// Every attribute that a vertex plausibly has, as floats.
const MOST_BYTES_PER_VERTEX: u64 = 1024;

pub(super) struct Decoded<'a> {
    extension: &'a Draco,
    mesh: draco_core::Mesh,
}

impl<'a> Decoded<'a> {
    pub(super) fn new(
        extension: &'a Draco,
        bytes: &[u8],
        vertices: usize,
        triangles: usize,
        place: &str,
    ) -> Parsed<Self> {
        let mut limits = DecodeLimits::default();
        limits.max_points = MISCOUNT_FACTOR * vertices as u64;
        limits.max_faces = MISCOUNT_FACTOR * triangles as u64;
        limits.max_decoded_bytes = limits.max_decoded_bytes.min(limits.max_points * MOST_BYTES_PER_VERTEX);
        let mut mesh = draco_core::Mesh::new();
        match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh) {
            Ok(()) => Ok(Self { extension, mesh }),
            Err(error) => {
                Err(Fault::invalid(place, format!("its Draco data is damaged or truncated ({error})")))
            }
        }
    }

    pub(super) fn vertices(&self) -> usize {
        self.mesh.num_points()
    }

    pub(super) fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// `None` for an attribute that is stored uncompressed beside the Draco data.
    pub(super) fn values<const N: usize>(
        &self,
        name: &str,
        accessor: &Accessor,
        place: &str,
    ) -> Parsed<Option<Vec<[f32; N]>>> {
        let Some(&id) = self.extension.attributes.get(name) else { return Ok(None) };
        let absent = || Fault::invalid(place, format!("its Draco data has no attribute {id}"));
        let numbers = self.mesh.attribute_by_unique_id(id).ok_or_else(absent)?.read_f32s(self.vertices(), N);
        let component = Component::of(accessor.component_type, place)?;
        let value = |stored: f32| component.value(stored.into(), accessor.normalized) as f32;
        Ok(Some(numbers.as_chunks::<N>().0.iter().map(|item| item.map(value)).collect()))
    }
}
