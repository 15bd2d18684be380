//! Turns a source into a program that can be run. Submissions, references and generators all
//! take this one way, and what differs between languages is data in `languages.toml`.

mod builder;
mod bundle;
mod cargo;
mod compile;
mod config;
pub mod crash;
pub mod diagnostics;
mod error;
mod fingerprint;
mod program;
mod recipe;
mod recipe_runner;
mod source_info;
mod stored;
pub mod syntax;
mod toolchain;

pub use builder::Builder;
pub use bundle::{MAX_FILES, MAX_SOURCE_BYTES};
pub use cargo::{LIBRARY as CARGO_LIBRARY, MANIFEST as CARGO_MANIFEST};
pub use config::{EXECUTABLE, Languages};
pub use error::BuildError;
pub use program::{Program, RunOptions};
pub use source_info::SourceInfo;
