//! The legacy encodings in which Windows writes the names in a zip.

use std::borrow::Cow;
use std::str::FromStr;

use encoding_rs::Encoding;
use yore::code_pages::{CP437, CP850, CP852};

/// The value of `--zip-encoding`.
#[derive(Clone, Copy)]
pub struct ZipEncoding {
    /// The number that Windows has for the encoding.
    code_page: u16,
}

impl ZipEncoding {
    /// Returns `None` if `name` is not valid in this encoding.
    pub fn decode(self, name: &[u8]) -> Option<Cow<'_, str>> {
        match self.code_page {
            // `encoding_rs` lacks these DOS code pages.
            437 => Some(CP437.decode(name)),
            850 => Some(CP850.decode(name)),
            852 => Some(CP852.decode(name)),
            other => codepage::to_encoding(other)?
                .decode_without_bom_handling_and_without_replacement(name),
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
            Ok(code_page @ (437 | 850 | 852)) => return Ok(Self { code_page }),
            Ok(code_page) => codepage::to_encoding(code_page),
            Err(_) => Encoding::for_label(name.as_bytes())
                .or_else(|| Encoding::for_label(name.replace('_', "-").as_bytes())),
        };
        // An encoding such as UTF-16 would garble `/` and every plain name.
        encoding
            .filter(|encoding| encoding.is_ascii_compatible())
            .and_then(codepage::from_encoding)
            .map(|code_page| Self { code_page })
            .ok_or("expected an encoding such as cp932, cp949, gbk, big5, cp866, cp850 or cp437")
    }
}
