//! Reading, naming and writing users' files, and quoting their text in messages.

pub mod atomic;
pub mod content;
mod names;
pub mod stamp;
pub mod text;
pub mod toml;
mod wording;

pub use names::{display_name, extension, is_junk_file, natural_order, readable_entries};
pub use wording::{truncate, unknown_name_message};
