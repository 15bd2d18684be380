//! A file that was found, what kind it is, and the record of what became of each.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::files::{display_name, extension, text};
use crate::language::syntax::Syntax;
use crate::language::{CARGO_MANIFEST, Languages};
use crate::model::{Author, Content, Skipped, Submission};

/// Folders and zips, from the path that was given down to a file.
pub const MAX_DEPTH: usize = 32;
/// What [`is_executable`] takes of a file. An ELF header's type ends here.
pub const TELLING_BYTES: u64 = 18;

const HEADERS: [&str; 9] = ["h", "hpp", "hh", "hxx", "h++", "inc", "inl", "ipp", "tpp"];

pub struct Item {
    /// As reports show it.
    pub path: PathBuf,
    /// The end of its path, from the folder at hand down to its own name. See [`part`].
    pub parts: Vec<String>,
    pub kind: Kind,
    /// None for a file in a zip that is of no use, and so was not unpacked.
    pub content: Option<Content>,
    /// When it was saved, and before that each zip that holds it.
    pub saved: Vec<i64>,
    pub is_link: bool,
    pub mention: Mention,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Source {
        language: String,
        syntax: Option<Syntax>,
    },
    Header,
    CargoManifest,
    Executable,
    Zip,
    Other,
}

/// How the user pointed to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Mention {
    ByName,
    InFolder,
    /// It lies beside a file that was named, and counts only if that one uses it.
    Beside,
}

impl Kind {
    /// An executable is known by its content, and is `Other` here.
    pub fn by_name(name: &str, languages: &Languages) -> Self {
        match (languages.by_extension(name), &*extension(name)) {
            (Some((language, syntax)), _) => Self::Source {
                language: language.to_owned(),
                syntax,
            },
            (None, "zip") => Self::Zip,
            (None, other) if HEADERS.contains(&other) => Self::Header,
            _ if name == CARGO_MANIFEST => Self::CargoManifest,
            _ => Self::Other,
        }
    }
}

impl Item {
    pub fn name(&self) -> &str {
        self.parts.last().map_or("", |name| name)
    }

    pub fn folder(&self) -> &[String] {
        self.parts.split_last().map_or(&[], |(_, folder)| folder)
    }

    pub fn stem(&self) -> &str {
        match (self.name().rsplit_once('.'), &self.kind) {
            // The dot of `12100. Title` starts no extension.
            (Some((_, ending)), Kind::Executable) if ending.contains(char::is_whitespace) => {
                self.name()
            }
            (Some((stem, _)), _) => stem,
            (None, _) => self.name(),
        }
    }

    pub fn is_runnable(&self) -> bool {
        matches!(self.kind, Kind::Source { .. } | Kind::Executable)
    }

    pub fn syntax(&self) -> Option<Syntax> {
        match self.kind {
            Kind::Source { syntax, .. } => syntax,
            Kind::Header => Some(Syntax::C),
            Kind::CargoManifest => Some(Syntax::Rust),
            _ => None,
        }
    }

    /// The last `levels` parts are taken off its path.
    pub fn ancestor(&self, levels: usize) -> &Path {
        self.path.ancestors().nth(levels).unwrap_or(&self.path)
    }
}

/// One name of a path, composed as it would be typed: macOS stores Hangul letter by letter.
pub fn part(name: impl AsRef<std::ffi::OsStr>) -> String {
    display_name(name).nfc().collect()
}

/// A zip stands for the folder that it would unpack to.
pub fn folder_name(part: &str) -> &str {
    match extension(part) == "zip" {
        true => &part[..part.len() - ".zip".len()],
        false => part,
    }
}

/// By a file's first bytes: copying between systems loses the executable bit, or gives it to all.
pub fn is_executable(start: &[u8]) -> bool {
    match start {
        // ELF types 2 and 3 are programs; 1 is an object file and 4 a core dump.
        [0x7f, b'E', b'L', b'F', .., kind, 0] => matches!(kind, 2 | 3),
        _ => start.starts_with(b"#!"),
    }
}

/// Whether a folder is a tool's and holds no one's work. `has` takes a path from that folder.
pub fn is_tools_folder(name: &str, has: impl Fn(&str) -> bool) -> bool {
    const OF_VIRTUAL_ENVIRONMENT: [&str; 6] =
        ["bin", "lib", "lib64", "include", "scripts", "share"];
    ["node_modules", "CMakeFiles", "site-packages"].contains(&name)
|| name.starts_with("cmake-build-")
|| has("CACHEDIR.TAG")
// A virtual environment may have been made right in its author's folder.
|| OF_VIRTUAL_ENVIRONMENT.contains(&&*name.to_lowercase()) && has("../pyvenv.cfg")
|| name == "target" && ["../Cargo.toml", "../pom.xml"].into_iter().any(&has)
}

#[derive(Default)]
pub struct Discovery {
    pub submissions: Vec<Submission>,
    pub skipped: Vec<Skipped>,
    pub errors: Vec<String>,
}

impl Discovery {
    pub(super) fn skip(&mut self, path: &Path, reason: impl Into<String>) {
        self.skipped.push(Skipped {
            path: display_name(path),
            reason: reason.into(),
            author: None,
            author_id: None,
        });
    }

    pub(super) fn skip_work_of(&mut self, author: Author, path: &Path, reason: impl Into<String>) {
        self.skipped.push(Skipped {
            path: display_name(path),
            reason: reason.into(),
            author: Some(author.name),
            author_id: author.id,
        });
    }

    pub(super) fn cannot_read(&mut self, path: &Path, cause: &dyn std::fmt::Display) {
        self.errors.push(text::unreadable(path, cause));
    }
}
