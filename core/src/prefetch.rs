//! Asks for a character's buffers all at once, at the start of its step.
//!
//! A large crowd does not fit the processor's cache, and a step that met its thirty buffers one after another would
//! wait for memory at each.

const CACHE_LINE: usize = 64;

pub(crate) fn prefetch<T>(items: &[T]) {
    let start = items.as_ptr().cast::<u8>();
    for offset in (0..size_of_val(items)).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<_, 1>(start.wrapping_add(offset));
    }
}
