//! The legacy encodings in which Windows writes the names in a zip.

use std::borrow::Cow;
use std::str::FromStr;

use encoding_rs::Encoding;
use yore::code_pages::{CP437, CP850, CP852};

/// The value of `--zip-encoding`.
#[derive(Clone, Copy)]
pub enum ZipEncoding {
    /// An encoding of the WHATWG standard, which lacks the three DOS code pages below.
    Standard(&'static Encoding),
    Cp437,
    Cp850,
    Cp852,
}

impl ZipEncoding {
    /// Returns `None` if `name` is not valid in this encoding.
    pub fn decode(self, name: &[u8]) -> Option<Cow<'_, str>> {
        match self {
            Self::Standard(encoding) => {
                encoding.decode_without_bom_handling_and_without_replacement(name)
            }
            Self::Cp437 => Some(CP437.decode(name)),
            Self::Cp850 => Some(CP850.decode(name)),
            Self::Cp852 => Some(CP852.decode(name)),
        }
    }
}

impl FromStr for ZipEncoding {
    type Err = &'static str;

    /// Accepts an encoding's name, or a code page's number with or without a prefix such as `cp`.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.to_lowercase();
        let without_prefix = ["cp", "ms", "ibm", "windows"]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix))
            .map_or(name.as_str(), |rest| rest.trim_start_matches(['-', '_']));
        let encoding = match without_prefix.parse() {
            Ok(437) => return Ok(Self::Cp437),
            Ok(850) => return Ok(Self::Cp850),
            Ok(852) => return Ok(Self::Cp852),
            Ok(code_page) => codepage::to_encoding(code_page),
            Err(_) => Encoding::for_label(name.as_bytes())
                .or_else(|| Encoding::for_label(name.replace('_', "-").as_bytes())),
        };
        // An encoding such as UTF-16 would garble `/` and every plain name.
        encoding
            .filter(|encoding| encoding.is_ascii_compatible())
            .map(Self::Standard)
            .ok_or("expected an encoding such as cp932, cp949, gbk, big5, cp866, cp850 or cp437")
    }
}
