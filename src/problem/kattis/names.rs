//! The format's rules for the names of files, and the listing of folders by those rules.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::files::{display_name, extension, is_junk_file, list_names};
use crate::language::Languages;
use crate::model::{MIB, SourceFile};
use crate::problem::listing::{self, file_name};
use crate::problem::programs::{MAX_PROVIDED_FILES, uncompiled_files};

/// The limit on the total size of one program's folder, or of one language's included files.
const MAX_PROGRAM_BYTES: u64 = 64 * MIB;

/// The folders in which an ignored file could have changed a result.
const JUDGED_FOLDERS: [&str; 7] = [
    "data",
    "include",
    "input_format_validators",
    "input_validators",
    "output_validator",
    "output_validators",
    "submissions",
];

/// Whether the format says to ignore a file or folder of this name.
pub fn is_ignored(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    name.starts_with(['.', '-']) || !name.bytes().all(is_allowed)
}

/// Like [`listing::entries`], but without the names that the format ignores.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = listing::entries(folder)?;
    entries.retain(|path| !is_ignored(&file_name(path)));
    Ok(entries)
}

/// The files at any depth in `folder`, each named by its path from there.
pub fn files_under(folder: &Path) -> Result<Vec<SourceFile>> {
    uncompiled_files(folder, is_ignored).collect()
}

/// Like [`files_under`], for files that become a part of a program.
pub fn program_files(folder: &Path) -> Result<Vec<SourceFile>> {
    let files = files_under(folder)?;
    let sizes = files.iter().flat_map(|file| file.path.metadata());
    let bytes: u64 = sizes.map(|metadata| metadata.len()).sum();
    ensure!(
        files.len() <= MAX_PROVIDED_FILES && bytes <= MAX_PROGRAM_BYTES,
        "{} holds more than {MAX_PROVIDED_FILES} files or {} MiB, which are the limits; remove some files",
        folder.display(),
        MAX_PROGRAM_BYTES / MIB
    );
    Ok(files)
}

/// A warning that names the ignored files and folders which seem to be meant as a part of the package.
pub fn ignored_names_warning(package_folder: &Path, languages: &Languages) -> Option<String> {
    // Of hidden files, only cases and sources count. macOS makes a `._NAME` beside any file.
    let seems_meant = |name: &str| {
        let is_case_or_source = extension(name) == "in" || languages.by_extension(name).is_some();
        !is_junk_file(name.as_ref()) || is_case_or_source && !name.starts_with("._")
    };
    let mut ignored = Vec::new();
    for folder in JUDGED_FOLDERS {
        let walk = WalkDir::new(package_folder.join(folder));
        let mut walk = walk.min_depth(1).sort_by_file_name().into_iter();
        while let Some(Ok(entry)) = walk.next() {
            let name = display_name(entry.file_name());
            if !is_ignored(&name) && !is_junk_file(entry.file_name()) {
                continue;
            }
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
            if seems_meant(&name) {
                let path = entry.path();
                ignored.push(display_name(
                    path.strip_prefix(package_folder).unwrap_or(path),
                ));
            }
        }
    }
    (!ignored.is_empty()).then(|| {
        format!(
            "{} is read without {}; the format ignores a name that starts with . or -, or that has a character other than A-Z, a-z, 0-9, _, . and -",
            package_folder.display(),
            list_names(ignored.iter())
        )
    })
}
