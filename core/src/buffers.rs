//! The lists that steps use again and again, so that they allocate nothing.

const CACHE_LINE: usize = 64;

pub(crate) trait Buffer<T> {
    /// Replaces its items.
    fn refill(&mut self, items: impl IntoIterator<Item = T>);
    /// Empties it, with room for `count` items.
    fn make_room(&mut self, count: usize);

    /// If it is full, it grows by a quarter and not to twice its size. For the lists that every character of a crowd has.
    fn push_sparingly(&mut self, item: T);
}

impl<T> Buffer<T> for Vec<T> {
    #[inline]
    fn refill(&mut self, items: impl IntoIterator<Item = T>) {
        self.clear();
        self.extend(items);
    }

    fn make_room(&mut self, count: usize) {
        self.clear();
        self.reserve(count);
    }

    #[inline]
    fn push_sparingly(&mut self, item: T) {
        if self.len() == self.capacity() {
            self.reserve_exact(4.max(self.len() / 4));
        }
        self.push(item);
    }
}

/// A large crowd does not fit the processor's cache, and a step that met its thirty buffers one after another would
/// wait for memory at each. So it asks for them all at its start.
pub(crate) fn prefetch<T>(items: &[T]) {
    let start = items.as_ptr().cast::<u8>();
    for offset in (0..size_of_val(items)).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<_, 1>(start.wrapping_add(offset));
    }
}
