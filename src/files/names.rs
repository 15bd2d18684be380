//! File names: ordering them, showing them as text, and telling which ones are junk.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use natural_sort_rs::natural_cmp;

/// Compares paths component by component, with numbers in numeric order: `2` comes before `10`.
pub fn natural_order(left: impl AsRef<Path>, right: impl AsRef<Path>) -> Ordering {
    let left = left.as_ref();
    let right = right.as_ref();
    for (left_name, right_name) in left.iter().zip(right) {
        let left_name = left_name.as_encoded_bytes();
        let right_name = right_name.as_encoded_bytes();
        // `natural_cmp` finds `01` and `1` equal, so the bytes break the tie.
        let order =
            natural_cmp::<[u8], _>(left_name, right_name).then_with(|| left_name.cmp(right_name));
        if order.is_ne() {
            return order;
        }
    }
    left.cmp(right)
}

/// The file's extension in lower case, or an empty string if it has none.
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

/// Whether two files cannot both exist, because their relative paths are equal or one path is a
/// parent folder of the other.
pub fn paths_collide(left: &str, right: &str) -> bool {
    Path::new(left).starts_with(right) || Path::new(right).starts_with(left)
}

/// The paths in a folder, in no particular order. Anything that cannot be read is skipped.
pub fn readable_entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten();
    listing.flatten().map(|entry| entry.path())
}

/// Whether a file is hidden, or is one that editors and operating systems create on their own.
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
