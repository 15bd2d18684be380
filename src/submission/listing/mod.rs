//! Lists the files under the paths that the user gave, on disk and in archives. Junk files and
//! tools' folders are left out.

mod lister;

mod archive;

mod found_file;

mod archive_format;
mod tool_folders;
mod zip_encoding;

pub use archive_format::{is_archive, without_archive_extension};
pub use found_file::{FileKind, FoundAs, FoundFile, normalize_name};
pub use lister::Lister;
pub use tool_folders::is_tool_folder;
pub use zip_encoding::ZipEncoding;

/// The most components that a file's path may have below the path that was given. An archive
/// counts as a folder.
const MAX_DEPTH: usize = 32;
