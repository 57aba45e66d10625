//! FNV-1a, for every hash that is saved or shown. The standard library's may change between releases.

/// A hash of what it has been given so far.
#[derive(Debug, Clone, Copy)]
pub struct Fnv {
    state: u64,
    prime: u64,
    mask: u64,
}

impl Fnv {
    pub const BITS_64: Self = Self { state: 0xcbf2_9ce4_8422_2325, prime: 0x0100_0000_01b3, mask: u64::MAX };
    pub const BITS_32: Self = Self { state: 0x811c_9dc5, prime: 0x0100_0193, mask: u32::MAX as u64 };

    /// Takes one round for each item, be that a byte or a word.
    #[must_use]
    pub fn with(self, items: impl IntoIterator<Item = impl Into<u64>>) -> Self {
        let state =
            items.into_iter().fold(self.state, |state, item| (state ^ item.into()).wrapping_mul(self.prime));
        Self { state, ..self }
    }

    pub fn value(self) -> u64 {
        self.state & self.mask
    }
}
