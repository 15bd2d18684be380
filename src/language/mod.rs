//! Turns a source into a program that can be run. Submissions, references and generators all
//! take this one way, and what differs between languages is data in `languages.toml`.

mod build;
mod config;
mod fair;
mod program;
mod recipe;
mod toolchain;

pub use build::{BuildError, Builder};
pub use config::Languages;
pub use program::Program;
