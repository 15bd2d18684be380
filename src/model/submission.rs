//! A program's source, and one that an author handed in.

use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

#[derive(Debug, Clone)]
pub struct Source {
    /// What reports call it: its file, or the folder of its files.
    pub path: PathBuf,
    /// The name of its recipe.
    pub language: String,
    /// The one to try first, such as `gnu++23`.
    pub standard: Option<String>,
    /// The first is the one that the program starts in.
    pub files: Vec<SourceFile>,
}

#[derive(Debug, Clone)]
pub struct SourceFile {
    /// As reports show it. It runs on through a zip as through a folder.
    pub path: PathBuf,
    /// Its place among the program's files, such as `game/board.py`.
    pub name: String,
    pub content: Content,
    /// Whether the compiler is given its name. Otherwise another file asks for it.
    pub compiled: bool,
}

/// Where a file's bytes are.
#[derive(Debug, Clone)]
pub enum Content {
    File(PathBuf),
    /// A stretch of the nameless file that zips are unpacked to.
    Unpacked(Arc<File>, Range<u64>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Author {
    pub name: String,
    /// What a course platform knows them by.
    pub id: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Submission {
    pub source: Source,
    pub author: Author,
    pub late: bool,
    pub problem: String,
    /// Of one author's attempts, the later has the greater.
    pub handed_in: Vec<i64>,
}
