//! The source of a program, and a submission, which is a source that an author handed in.

use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::{Restrictions, UploadRecord};

/// The files of one program.
#[derive(Debug, Clone)]
pub struct Source {
    /// The program's name in reports: its file, or the folder of its files.
    pub path: PathBuf,
    /// The name of the language's recipe, such as `cpp`.
    pub language: String,
    /// The language standard to try first, such as `gnu++23`.
    pub standard: Option<String>,
    /// The flags that the problem adds to the build.
    pub flags: Vec<String>,
    pub restrictions: Restrictions,
    /// Whether the problem has `sanitize = true`.
    pub must_pass_sanitizers: bool,
    /// The program's files. The first is its entry point.
    pub files: Vec<SourceFile>,
    /// The files that the program may open, and that are not code. They are never converted.
    pub data_files: Vec<SourceFile>,
    /// Whether each run finds a copy of `files` and `data_files` in its working folder.
    pub is_in_working_folder: bool,
}

/// A copy of one of a program's own files, for its working folder.
#[derive(Debug, Clone, Hash)]
pub struct WorkingFile {
    /// The path relative to the working folder.
    pub name: String,
    pub bytes: Arc<[u8]>,
}

#[derive(Debug, Clone)]
pub struct SourceFile {
    /// The path that reports show. It leads into a zip as it would into a folder.
    pub path: PathBuf,
    /// The path relative to the program's own folder, such as `game/board.py`.
    pub name: String,
    pub content: Content,
    /// Whether the file is named on the compiler's command line. Otherwise another file imports it.
    pub compiled: bool,
    /// Whether the problem added the file, and the author did not write it.
    pub provided: bool,
}

/// Where a file's bytes are.
#[derive(Debug, Clone)]
pub enum Content {
    File(PathBuf),
    /// A range of the anonymous temporary file that zips are unpacked into.
    Unpacked(Arc<File>, Range<u64>),
    /// Bytes in memory, such as those of a file whose constants were filled in.
    Bytes(Arc<[u8]>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Author {
    pub name: String,
    /// The author's id on the course platform.
    pub id: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Submission {
    pub source: Source,
    pub author: Author,
    /// Whether the author is only an assumption, so that this may be one of several people's work
    /// under one name. Such an author gets no total.
    pub author_assumed: bool,
    pub upload: Option<UploadRecord>,
    pub late: bool,
    pub problem: String,
    /// A sort key that orders one author's attempts from the earliest to the latest.
    pub handed_in: Vec<i64>,
}
