//! What all bytes that the runtime writes have around them: a mark of their kind, a version and a checksum.

use crate::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// One kind of bytes.
pub(crate) struct Envelope {
    pub mark: u8,
    /// It must go up with any change to what is inside.
    pub version: u8,
    /// For messages: what it is, and the call that writes it.
    pub name: &'static str,
    pub writer: &'static str,
}

impl Envelope {
    pub fn write(&self, contents: &impl Serialize) -> Vec<u8> {
        let mut bytes = postcard::to_extend(contents, vec![self.mark, self.version])
            .expect("the runtime's state is numbers, text and lists of known length");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Error> {
        let Self { name, writer, .. } = *self;
        let damaged = || {
            Error::invalid(name, format!("its bytes are damaged or cut short. Pass all that `{writer}` gave"))
        };
        match bytes.split_last_chunk().filter(|(all, sum)| crc32fast::hash(all).to_le_bytes() == **sum) {
            Some(([mark, ..], _)) if *mark != self.mark => {
                Err(Error::invalid(name, format!("the bytes hold something else. Pass what `{writer}` gave")))
            }
            Some(([_, version, ..], _)) if *version > self.version => {
                Err(Error::NewerVersion { found: (*version).into(), supported: self.version.into() })
            }
            Some(([_, _, contents @ ..], _)) => postcard::from_bytes(contents).map_err(|_| damaged()),
            _ => Err(damaged()),
        }
    }
}
