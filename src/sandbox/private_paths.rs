//! Keeps private paths, such as problem folders, out of the paths that a program may read.

use std::fs;
use std::path::PathBuf;

use crate::files::readable_entries;

/// Canonical paths that cover everything in `paths` except the `private` ones.
///
/// A list of readable paths can only allow access, as can a Landlock rule. So a folder that
/// contains a private path is replaced by its other entries.
pub fn exclude(paths: Vec<PathBuf>, private: &[PathBuf]) -> Vec<PathBuf> {
    let mut pending: Vec<_> = paths.iter().flat_map(fs::canonicalize).collect();
    let mut allowed = Vec::new();
    while let Some(path) = pending.pop() {
        if private.contains(&path) {
            continue;
        }
        let contains_private = private.iter().any(|hidden| hidden.starts_with(&path));
        if contains_private {
            // Symbolic links are skipped, because allowing a link would allow its target.
            pending.extend(readable_entries(&path).filter(|entry| !entry.is_symlink()));
        } else {
            allowed.push(path);
        }
    }
    allowed.sort();
    allowed.dedup();
    allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_folder_is_excluded_from_an_allowed_one() {
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().canonicalize().unwrap();
        for folder in ["doc", "course/problems", "course/notes"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        let private = root.join("course/problems");
        std::os::unix::fs::symlink(&private, root.join("shortcut")).unwrap();
        assert_eq!(
            exclude(vec![root.clone()], &[private]),
            [root.join("course/notes"), root.join("doc")]
        );
    }
}
