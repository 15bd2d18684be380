//! The names of files: listing, ordering and spelling them, and telling which are litter.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

/// Part by part, with numbers in numeric order: `2` comes before `10`.
pub fn natural_order(left: impl AsRef<Path>, right: impl AsRef<Path>) -> Ordering {
    let (left, right) = (left.as_ref(), right.as_ref());
    let by_part = left
        .iter()
        .zip(right)
        .map(|(left, right)| (sort_key(left).cmp(sort_key(right))).then_with(|| left.cmp(right)));
    (by_part.into_iter().find(|order| order.is_ne())).unwrap_or_else(|| left.cmp(right))
}

/// Digits compare by their count and then one by one, so no number is too long.
fn sort_key(name: &OsStr) -> impl Iterator<Item = (u8, usize, &[u8])> {
    let bytes = name.as_encoded_bytes();
    let pieces = bytes.chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
    pieces.map(|piece| match piece[0] {
        b'0'..=b'9' => {
            let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        }
        other => (other, 0, &piece[..0]),
    })
}

/// The file's extension in lower case, or nothing.
pub fn extension(path: impl AsRef<Path>) -> String {
    let extension = path.as_ref().extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// A name as text. Bytes that are not UTF-8 become `\xNN`, so that two names never look alike.
pub fn display_name(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// The paths in a folder, in no order. What cannot be read is passed over.
pub fn readable_entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten();
    listing.flatten().map(|entry| entry.path())
}

/// Files that editors and systems leave about, which are no one's work.
pub fn is_junk_file(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || name.ends_with(":Zone.Identifier")
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&&*name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_however_they_are_padded() {
        let sorted = [
            "01",
            "1",
            "2",
            "003",
            "10",
            "99999999999999999999999",
            "a",
            "a/2",
            "a/10",
            "a-2",
            "a-10",
            "a2",
            "b",
        ];
        let mut names = sorted.map(Path::new);
        names.reverse();
        names.sort_by(|left, right| natural_order(left, right));
        assert_eq!(names, sorted.map(Path::new));
    }
}
