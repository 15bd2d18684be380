//! The legacy encodings in which Windows writes the names in a zip.

use std::str::FromStr;

use encoding_rs::Encoding;

/// The value of `--zip-encoding`.
#[derive(Clone, Copy)]
pub struct ZipEncoding(pub &'static Encoding);

impl FromStr for ZipEncoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Encoding::for_label(name.as_bytes())
            .map(Self)
            .ok_or("expected the name of an encoding, such as shift_jis")
    }
}
