//! Finds files whose names were meant to be that of a settings file, such as `Grader.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::names::{display_name, is_junk_file, readable_entries};

/// The paths in `folder` whose names are almost `name`, in order: in another letter case, with one
/// typo, or with an extension that an editor added. An empty `folder` is the current one.
pub fn near_misses(folder: &Path, name: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = readable_entries(Path::new(".").join(folder))
        .filter_map(|path| {
            let found = path.file_name()?;
            let is_wanted = !is_junk_file(found) && is_near_miss(&display_name(found), name);
            is_wanted.then(|| folder.join(found))
        })
        .collect();
    paths.sort();
    paths
}

/// Fails if `folder` lacks the settings file `name`, and has one of its [`near_misses`].
pub fn refuse_near_miss(folder: &Path, name: &str) -> Result<()> {
    if !folder.join(name).exists()
        && let Some(path) = near_misses(folder, name).first()
    {
        bail!(misnamed_message(path, name));
    }
    Ok(())
}

/// The message for the file at `path`, whose name is a near miss of `name`.
pub fn misnamed_message(path: &Path, name: &str) -> String {
    format!("{} is not read; rename it to {name}", display_name(path))
}

/// Whether `found` is almost `name`, which is in lower case, but is not `name` itself.
pub fn is_near_miss(found: &str, name: &str) -> bool {
    let lowercase = found.trim().to_lowercase();
    let bare = lowercase.trim_end_matches(".txt");
    let has_extension_twice = name
        .rsplit_once('.')
        .is_some_and(|(_, extension)| bare.strip_suffix(extension) == Some(&format!("{name}.")));
    // The lengths rule out most names, and a folder of cases has thousands.
    let has_one_typo = bare.chars().count().abs_diff(name.chars().count()) <= 1
        && strsim::osa_distance(bare, name) <= 1;
    found != name && (has_extension_twice || has_one_typo)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typos_and_added_extensions_are_near_misses_and_other_files_are_not() {
        let near = "Problem.TOML problem.toml.txt problem.toml.toml problems.toml probelm.toml problem.tml";
        for found in near.split(' ') {
            assert!(is_near_miss(found, "problem.toml"), "{found}");
        }
        for found in "problem.toml problem.txt problem.html problem.toml.bak".split(' ') {
            assert!(!is_near_miss(found, "problem.toml"), "{found}");
        }
    }
}
