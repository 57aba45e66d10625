//! Unpacks buffer views that meshoptimizer compressed.

use super::document::Meshopt;
use meshopt::ffi;

/// The library asserts on a stride or count that the extension forbids, so those are refused here.
#[allow(unsafe_code)]
pub(super) fn unpack(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, &'static str> {
    const FORBIDDEN: &str = "meshopt does not allow its mode or filter with its stride and count";
    let (count, stride) = (view.count, view.byte_stride);
    let decode = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => ffi::meshopt_decodeVertexBuffer,
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
        ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => return Err(FORBIDDEN),
    };
    let filter: Option<unsafe extern "C" fn(_, _, _)> = match (view.filter.as_deref(), stride) {
        (None | Some("NONE"), _) => None,
        (Some("OCTAHEDRAL"), 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        (Some("QUATERNION"), 8) => Some(ffi::meshopt_decodeFilterQuat),
        (Some("EXPONENTIAL"), 4..) => Some(ffi::meshopt_decodeFilterExp),
        (Some("COLOR"), 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        _ => return Err(FORBIDDEN),
    };
    let length = count.checked_mul(stride).ok_or(FORBIDDEN)?;
    let mut words = vec![0u32; length.div_ceil(4)];
    // SAFETY: `words` holds `count` items of `stride` bytes and is aligned for any component. The stride and count
    // are ones that the decoder accepts, and it reads at most `packed.len()` bytes whatever they hold.
    if unsafe { decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) } != 0 {
        return Err("its meshopt data is damaged or truncated");
    }
    if let Some(filter) = filter {
        // SAFETY: the same buffer, changed in place, with a stride that this filter accepts.
        unsafe { filter(words.as_mut_ptr().cast(), count, stride) };
    }
    Ok(words.into_iter().flat_map(u32::to_ne_bytes).take(length).collect())
}
