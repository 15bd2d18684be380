//! Finds the paths that a pattern in a recipe's `reads` or `watch` stands for.

use std::path::{Path, PathBuf};

use globset::Glob;
use walkdir::WalkDir;

use crate::files::{display_name, readable_entries};

/// The existing paths that match `pattern`, in sorted order. A relative pattern starts in the
/// workspace, and an invalid one matches nothing.
pub fn matching_paths(pattern: &str, prefix: &str, workspace: &Path) -> Vec<PathBuf> {
    let mut paths = vec![workspace.to_owned()];
    for component in Path::new(pattern) {
        let component = display_name(component);
        paths = paths
            .iter()
            .flat_map(|folder| matching_children(folder, &component, prefix))
            .collect();
    }
    paths.sort();
    paths
}

fn matching_children(folder: &Path, component: &str, prefix: &str) -> Vec<PathBuf> {
    if component == "**" {
        let entries = WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .flatten();
        return entries
            .filter(|entry| entry.file_type().is_dir())
            .map(|entry| entry.into_path())
            .collect();
    }
    if !component.contains(['*', '?', '[']) {
        let path = folder.join(component.replace("{prefix}", prefix));
        return Vec::from_iter(path.symlink_metadata().is_ok().then_some(path));
    }
    let Ok(glob) = Glob::new(component) else {
        return Vec::new();
    };
    let matcher = glob.compile_matcher();
    readable_entries(folder)
        .filter(|path| path.file_name().is_some_and(|name| matcher.is_match(name)))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_pattern_starts_at_the_prefix_or_in_the_workspace() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("odd [name]");
        for path in [
            "lib/python3.9/site-packages",
            "lib/python3.11/site-packages",
            "lib/perl",
        ] {
            fs::create_dir_all(root.join(path)).unwrap();
        }
        let packages =
            ["3.11", "3.9"].map(|version| root.join(format!("lib/python{version}/site-packages")));
        let prefix = root.to_str().unwrap();
        assert_eq!(
            matching_paths("{prefix}/lib/python3*/*-packages", prefix, Path::new("/")),
            packages
        );
        assert_eq!(matching_paths("**/site-packages", "", &root), packages);
        assert_eq!(
            matching_paths("lib/perl", "", &root),
            [root.join("lib/perl")]
        );
        assert!(matching_paths("lib/ruby", "", &root).is_empty());
    }
}
