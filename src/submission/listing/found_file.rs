//! A file that was found on disk or in an archive, and what kind of file it is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;

use crate::files::{content, display_name, extension};
use crate::language::syntax::{Outline, Syntax};
use crate::language::{CARGO_MANIFEST, Languages};
use crate::model::{Content, MIB};

/// How many of a file's first bytes [`is_executable`] needs. An ELF header's type field ends here.
pub const MAGIC_BYTES: u64 = 18;
/// Only this much of a source is scanned for its outline.
const MAX_OUTLINE_BYTES: u64 = MIB;

const HEADER_EXTENSIONS: [&str; 9] = ["h", "hpp", "hh", "hxx", "h++", "inc", "inl", "ipp", "tpp"];

/// A file on disk or in an archive.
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
    Zip,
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
        match extension(name).as_str() {
            "zip" => Self::Zip,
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

    /// Scans the file for what it defines and imports. Returns `None` if its syntax is not known
    /// or it cannot be read. The build reports an unreadable file later.
    pub fn read_outline(&self) -> Option<Outline> {
        let syntax = self.syntax()?;
        let text = content::read_text(self.content.as_ref()?, MAX_OUTLINE_BYTES).ok()?;
        Some(Outline::of(&text.to_str_lossy(), syntax))
    }
}

/// Returns a name as text in Unicode's composed form (NFC), which is how it would be typed.
/// macOS stores Hangul decomposed, letter by letter.
pub fn normalize_name(name: impl AsRef<OsStr>) -> String {
    display_name(name).nfc().collect()
}

/// Returns the name of the folder that an archive would unpack to. Other names are unchanged.
pub fn without_archive_extension(name: &str) -> &str {
    if extension(name) == "zip" {
        &name[..name.len() - ".zip".len()]
    } else {
        name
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
