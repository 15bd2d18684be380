//! Recognises different spellings of one path.

use std::path::{Path, PathBuf};

/// Returns a path that is equal for every spelling of `path`, even if it continues into a zip.
///
/// Only the folders are resolved. A symbolic link and its target stay distinct, because each is a
/// submission of its own.
pub fn path_identity(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for folder in absolute.ancestors().skip(1) {
        if let Ok(canonical_folder) = folder.canonicalize()
            && let Ok(rest) = absolute.strip_prefix(folder)
        {
            return canonical_folder.join(rest);
        }
    }
    absolute
}
