//! A file that was found on disk or in an archive, and what kind of file it is.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;

use super::archive_format::{ArchiveFormat, ArchiveName};
use crate::files::{content, display_name, extension, is_junk_file};
use crate::language::syntax::{Outline, Syntax};
use crate::language::{CARGO_MANIFEST, Languages};
use crate::model::{Content, MIB};

/// How many of a file's first bytes [`is_executable`] needs. An ELF header's type field ends here.
pub const MAGIC_BYTES: u64 = 18;
/// Only this much of a source is scanned.
const MAX_SCANNED_BYTES: u64 = MIB;

const HEADER_EXTENSIONS: [&str; 9] = ["h", "hpp", "hh", "hxx", "h++", "inc", "inl", "ipp", "tpp"];

/// A file on disk or in an archive.
#[derive(Clone)]
pub struct FoundFile {
    /// The path that reports show. It continues through an archive as through a folder.
    pub path: PathBuf,
    /// The last components of the path, each passed through [`normalize_name`]. At first they
    /// start below the path that the user gave. Finding the author removes the leading ones.
    pub components: Vec<String>,
    pub kind: FileKind,
    /// `None` for a file in an archive that no program needs, and so was not unpacked.
    pub content: Option<Content>,
    /// The modification times of the archives that hold the file, outermost first, and then its
    /// own. A course platform's upload order goes before them. A later attempt compares greater.
    pub timestamps: Vec<i64>,
    /// Whether the file is a symbolic link.
    pub is_link: bool,
    pub found_as: FoundAs,
}

/// What a file can be used for.
#[derive(Clone, PartialEq)]
pub enum FileKind {
    Source {
        /// The name of the recipe that builds it.
        language: String,
        /// `None` for a language whose imports cannot be followed.
        syntax: Option<Syntax>,
    },
    /// A C or C++ header.
    Header,
    CargoManifest,
    /// An ELF program, or a script that starts with `#!`.
    Executable,
    Archive(ArchiveFormat),
    /// An archive or an entry that could not be unpacked. It stays in the list until its author is
    /// known, and is then reported as skipped.
    Unreadable {
        /// Completes a sentence that starts with the path.
        reason: String,
    },
    Other,
}

/// How the search came to a file.
#[derive(Clone, Copy, PartialEq)]
pub enum FoundAs {
    /// The user gave the file's own path.
    Argument,
    /// The file lies in a folder or archive that was searched.
    Descendant,
    /// The file lies beside an `Argument`, and counts only if that file uses it.
    Sibling,
}

impl FileKind {
    /// Returns `Other` for an executable, which only its content identifies.
    pub fn from_name(name: &str, languages: &Languages) -> Self {
        if let Some(recipe) = languages.by_extension(name) {
            return Self::Source {
                language: recipe.name.clone(),
                syntax: recipe.syntax,
            };
        }
        if let Some(archive) = ArchiveName::parse(name) {
            return Self::Archive(archive.format);
        }
        match extension(name).as_str() {
            other if HEADER_EXTENSIONS.contains(&other) => Self::Header,
            _ if name == CARGO_MANIFEST => Self::CargoManifest,
            _ => Self::Other,
        }
    }
}

impl FoundFile {
    /// The last component.
    pub fn name(&self) -> &str {
        self.components.last().map_or("", String::as_str)
    }

    /// All components but the last.
    pub fn folder(&self) -> &[String] {
        self.components
            .split_last()
            .map_or(&[], |(_, folder)| folder)
    }

    /// How many leading folders this file has in common with `other`.
    pub fn common_depth(&self, other: &Self) -> usize {
        let folders = self.folder().iter().zip(other.folder());
        folders.take_while(|(left, right)| left == right).count()
    }

    /// The name without its extension.
    pub fn stem(&self) -> &str {
        let name = self.name();
        let Some((stem, suffix)) = name.rsplit_once('.') else {
            return name;
        };
        // In an executable named `12100. Title`, the dot does not start an extension.
        if self.kind == FileKind::Executable && suffix.contains(char::is_whitespace) {
            return name;
        }
        stem
    }

    /// Whether a program can start in a file of this kind.
    pub fn is_runnable(&self) -> bool {
        matches!(self.kind, FileKind::Source { .. } | FileKind::Executable)
    }

    /// Whether the file starts with `#!`.
    pub fn is_script(&self) -> bool {
        self.read_start(2) == b"#!"
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.kind, FileKind::Unreadable { .. })
    }

    /// Marks the file as unreadable. An archive becomes a folder with one file in it, so that it
    /// gets the author that its contents would have had.
    pub(super) fn into_unreadable(mut self, reason: impl Into<String>) -> Self {
        if let FileKind::Archive(_) = self.kind {
            self.components.push("main".into());
        }
        self.kind = FileKind::Unreadable {
            reason: reason.into(),
        };
        self.content = None;
        self
    }

    /// The syntax of the programs that this file can be part of.
    pub fn syntax(&self) -> Option<Syntax> {
        match self.kind {
            FileKind::Source { syntax, .. } => syntax,
            FileKind::Header => Some(Syntax::C),
            FileKind::CargoManifest => Some(Syntax::Rust),
            _ => None,
        }
    }

    /// The path without its last `levels` components.
    pub fn ancestor(&self, levels: usize) -> &Path {
        self.path.ancestors().nth(levels).unwrap_or(&self.path)
    }

    /// Returns the file's first bytes, or none if they cannot be read.
    pub fn read_start(&self, max_bytes: u64) -> Vec<u8> {
        let content = self.content.as_ref();
        content
            .and_then(|content| content::read(content, max_bytes).ok())
            .unwrap_or_default()
    }

    /// Scans the file for what it defines and imports. Returns `None` if its syntax is not known
    /// or it cannot be read. The build reports an unreadable file later.
    pub fn read_outline(&self) -> Option<Outline> {
        let syntax = self.syntax()?;
        self.scan(|text| Outline::of(text, syntax))
    }

    /// Calls `scan` with the file's text. Returns `None` if the file cannot be read.
    pub fn scan<T>(&self, scan: impl FnOnce(&str) -> T) -> Option<T> {
        let text = content::read_text(self.content.as_ref()?, MAX_SCANNED_BYTES).ok()?;
        Some(scan(&text.to_str_lossy()))
    }
}

/// Returns a name as text in Unicode's composed form (NFC), which is how it would be typed.
/// macOS stores Hangul decomposed, letter by letter.
pub fn normalize_name(name: impl AsRef<OsStr>) -> String {
    display_name(name).nfc().collect()
}

/// Like [`is_junk_file`], for a name that may be in a legacy encoding. There, a last byte that
/// looks like a backup's `~` can be half of a character, as in Shift JIS's `アユミ`.
pub fn is_junk_name(name: &OsStr) -> bool {
    match name.as_bytes() {
        [start @ .., 0x80..=0xff, b'~'] if name.to_str().is_none() => {
            is_junk_file(OsStr::from_bytes(start))
        }
        _ => is_junk_file(name),
    }
}

/// Whether a file whose first [`MAGIC_BYTES`] are `magic` can be executed. The executable bit is no
/// guide, because copying between systems either loses it or sets it on every file.
pub fn is_executable(magic: &[u8]) -> bool {
    match magic {
        // ELF types 2 and 3 are programs; 1 is an object file and 4 a core dump.
        [0x7f, b'E', b'L', b'F', .., elf_type, 0] => matches!(elf_type, 2 | 3),
        _ => magic.starts_with(b"#!"),
    }
}
