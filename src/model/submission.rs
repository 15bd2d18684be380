//! A program's source, and one that an author handed in.

use std::path::PathBuf;

#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    /// The name of its recipe.
    pub language: String,
}

#[derive(Debug, Clone)]
pub struct Submission {
    pub source: Source,
    pub author: String,
    pub problem: String,
}
