//! Turns a source into a program that can be run. Submissions, references and generators all
//! take this one way, and what differs between languages is data in `languages.toml`.

mod at_work;
mod builder;
mod bundle;
mod cargo;
mod compile;
mod config;
mod draft;
mod error;
mod fair;
mod fingerprint;
mod program;
mod recipe;
mod stored;
pub mod syntax;
mod toolchain;

pub use builder::Builder;
pub use bundle::{MAX_FILES, MAX_SOURCE_BYTES};
pub use cargo::{LIBRARY as CARGO_LIBRARY, MANIFEST as CARGO_MANIFEST};
pub use config::{EXECUTABLE, Languages};
pub use draft::Draft;
pub use error::BuildError;
pub use fair::{NEAR_MISS, is_doubtful};
pub use program::{Call, Program};
