//! Turns a source into a program that can be run, and explains why such a program crashed.
//!
//! Submissions, references and generators are all built by the same code. What differs between
//! languages is data in `languages.toml`.

pub mod sanitizer;

pub mod crash;

mod build;

pub mod call;

pub mod syntax;

mod c_standards;
mod config;
mod config_file;
pub mod diagnostics;
mod error;
mod recipe;

pub use build::{
    Builder, CARGO_LIBRARY, CARGO_MANIFEST, MAX_FILES, MAX_SOURCE_BYTES, Program, RunOptions,
    SourceInfo,
};
pub use config::{CHECKTESTDATA, EXECUTABLE, Languages, SCRIPTS};
pub use config_file::config_schema;
pub use error::BuildError;
