//! Reading and writing users' files: text, TOML, and writes that are never left half done.

pub mod atomic;
pub mod content;
mod names;
pub mod text;
pub mod toml;
mod wording;

pub use names::{extension, is_litter, natural_order, readable_entries, spelled};
pub use wording::{shortened, unknown_word};
