//! Reading and writing users' files: text, TOML, and writes that are never left half done.

pub mod atomic;
pub mod content;
mod names;
pub mod stamp;
pub mod text;
pub mod toml;
mod wording;

pub use names::{display_name, extension, is_junk_file, natural_order, readable_entries};
pub use wording::{shortened, unknown_name_message};
