//! Digests of content, used as cache keys and as checksums.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};

/// The size of a [`Key`] in bytes.
pub(super) const KEY_BYTES: usize = 32;

/// A BLAKE3 digest. It is displayed in hexadecimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key([u8; KEY_BYTES]);

impl Key {
    /// Digests any hashable value.
    ///
    /// `Hash` marks where each string and list ends, so different values feed different bytes to
    /// the digest. Those bytes may change with the Rust compiler. That is harmless, because the
    /// grader's binary then changes too, and the cache is keyed by the binary.
    pub fn of(value: &impl Hash) -> Self {
        let mut hasher = KeyHasher::default();
        value.hash(&mut hasher);
        hasher.key()
    }

    /// Digests everything that `reader` yields.
    pub fn of_stream(reader: impl Read) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(reader)?;
        Ok(Self(hasher.finalize().into()))
    }

    pub(super) fn as_bytes(&self) -> &[u8; KEY_BYTES] {
        let Self(bytes) = self;
        bytes
    }

    /// The first eight bytes, as a big-endian number.
    pub(super) fn first_64_bits(self) -> u64 {
        u64::from_be_bytes(std::array::from_fn(|index| self.as_bytes()[index]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        blake3::Hash::from(*self.as_bytes()).fmt(formatter)
    }
}

/// Adapts BLAKE3 to the standard `Hasher` trait.
#[derive(Default)]
struct KeyHasher {
    blake3: blake3::Hasher,
}

impl KeyHasher {
    fn key(&self) -> Key {
        Key(self.blake3.finalize().into())
    }
}

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.blake3.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.key().first_64_bits()
    }
}
