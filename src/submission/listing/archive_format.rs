//! Recognises archives by their names.

use std::path::Path;

use crate::files::{display_name, extension};

/// Archives that cannot be unpacked.
const UNSUPPORTED_EXTENSIONS: [&str; 8] = ["rar", "7z", "zipx", "alz", "egg", "txz", "tbz", "tbz2"];
/// These compress one file, which may be a tar.
const COMPRESSOR_EXTENSIONS: [&str; 4] = ["gz", "xz", "bz2", "zst"];
/// A compressed file of one of these kinds is data, and not a submission.
const DATA_EXTENSIONS: [&str; 6] = ["csv", "tsv", "json", "log", "in", "out"];

#[derive(Clone, Copy, PartialEq)]
pub enum ArchiveFormat {
    Zip,
    /// A tar, which may be compressed with gzip.
    Tar,
    /// An archive that cannot be unpacked, such as a rar.
    Unsupported,
}

/// A file name that is an archive's.
pub struct ArchiveName<'a> {
    /// The name without the archive's extensions.
    stem: &'a str,
    pub format: ArchiveFormat,
}

impl<'a> ArchiveName<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let (stem, _) = name.rsplit_once('.')?;
        let format = match extension(name).as_str() {
            "zip" => ArchiveFormat::Zip,
            "tar" | "tgz" => ArchiveFormat::Tar,
            other if UNSUPPORTED_EXTENSIONS.contains(&other) => ArchiveFormat::Unsupported,
            other if COMPRESSOR_EXTENSIONS.contains(&other) => {
                return Self::compressed(stem, other);
            }
            _ => return None,
        };
        Some(Self { stem, format })
    }

    /// Reads a name that consists of `inner_name` and the extension of a `compressor`.
    fn compressed(inner_name: &'a str, compressor: &str) -> Option<Self> {
        let inner_extension = extension(inner_name);
        if DATA_EXTENSIONS.contains(&inner_extension.as_str()) {
            return None;
        }
        // Platforms and browsers number a copy before its last extension, as in `work.tar-1.gz`.
        let is_tar = inner_extension.split(['-', '_', ' ', '(']).next() == Some("tar");
        let stem = match inner_name.rsplit_once('.') {
            Some((stem, _)) if is_tar => stem,
            _ => inner_name,
        };
        let format = if is_tar && compressor == "gz" {
            ArchiveFormat::Tar
        } else {
            ArchiveFormat::Unsupported
        };
        Some(Self { stem, format })
    }
}

/// Whether `path` is named like an archive, even one of a format that cannot be unpacked.
pub fn is_archive(path: impl AsRef<Path>) -> bool {
    let name = path.as_ref().file_name().unwrap_or_default();
    ArchiveName::parse(&display_name(name)).is_some()
}

/// Returns the name of the folder that an archive would unpack to. Other names are unchanged.
pub fn without_archive_extension(name: &str) -> &str {
    ArchiveName::parse(name).map_or(name, |archive| archive.stem)
}
