//! Decodes the names in a zip, and decides which of their backslashes separate folders.
//!
//! Old Windows tools separate folders with `\`. But in Shift JIS, GBK and Big5, the same byte can
//! be the second half of a character. Splitting there would give 能登 and 能田 one folder.

use bstr::ByteSlice;
use encoding_rs::{BIG5, GBK, SHIFT_JIS};

use crate::submission::listing::ZipEncoding;

/// An entry's name as the zip stores it.
pub struct RawName {
    pub bytes: Vec<u8>,
    pub is_marked_utf8: bool,
    pub is_from_windows: bool,
}

/// Reads the names of one zip, in the light of all of them.
pub struct NameDecoder {
    encoding: Option<ZipEncoding>,
    /// Whether any name is not UTF-8. The others are then UTF-8 only by chance, unless marked so.
    has_legacy_names: bool,
    uses_slashes: bool,
}

impl NameDecoder {
    pub fn new(names: &[RawName], encoding: Option<ZipEncoding>) -> Self {
        Self {
            encoding,
            has_legacy_names: names.iter().any(|name| !name.bytes.is_utf8()),
            uses_slashes: names.iter().any(|name| name.bytes.contains(&b'/')),
        }
    }

    /// Returns the name with `/` between its folders. It is UTF-8, unless its encoding is unknown.
    pub fn decode(&self, name: &RawName) -> Vec<u8> {
        let bytes = &name.bytes;
        if name.is_marked_utf8 && bytes.is_utf8() {
            return bytes.replace("\\", "/");
        }
        // macOS and Linux write UTF-8 without marking it, but Windows does not.
        if (self.has_legacy_names || name.is_from_windows)
            && let Some(text) = self.encoding.and_then(|encoding| encoding.decode(bytes))
        {
            // The encoding may be wrong for this zip, and have left half of a character as `\`.
            return replace_backslashes(text.as_bytes(), |before, _| {
                !self.uses_slashes || before.last().is_none_or(u8::is_ascii)
            });
        }
        replace_backslashes(bytes, |before, after| {
            !self.has_legacy_names
                || !may_end_in_half_a_character(before)
                || (!self.uses_slashes && is_plain_file_name(after))
        })
    }
}

/// Puts `/` for each `\` that `is_separator` accepts, given the bytes before and after it.
fn replace_backslashes(name: &[u8], is_separator: impl Fn(&[u8], &[u8]) -> bool) -> Vec<u8> {
    let mut replaced = name.to_vec();
    for index in name.find_iter("\\") {
        if is_separator(&name[..index], &name[index + 1..]) {
            replaced[index] = b'/';
        }
    }
    replaced
}

/// Whether, in any encoding, a `\` after these bytes would complete a character.
fn may_end_in_half_a_character(bytes: &[u8]) -> bool {
    // A new character starts after any byte in the ASCII range.
    let last_run = bytes.rsplit(u8::is_ascii).next().unwrap_or_default();
    let completed = [last_run, b"\\"].concat();
    [SHIFT_JIS, GBK, BIG5].iter().any(|encoding| {
        encoding
            .decode_without_bom_handling_and_without_replacement(&completed)
            .is_some_and(|text| !text.ends_with('\\'))
    })
}

/// Whether `rest` is like `sum.py` or `src\sum.py`, and so not the end of a person's name.
fn is_plain_file_name(rest: &[u8]) -> bool {
    let next_name = rest.split(|byte| *byte == b'\\').next().unwrap_or_default();
    next_name.is_ascii() && next_name.first().is_some_and(u8::is_ascii_alphanumeric)
}
