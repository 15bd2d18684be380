//! Reading, naming and writing users' files, and quoting their text in messages.

pub mod atomic;
pub mod content;
pub mod lfs;
mod names;
mod near_miss;
pub mod schema;
pub mod stamp;
pub mod text;
pub mod toml;
mod wording;

pub use names::{
    display_name, extension, is_junk_file, natural_order, paths_collide, readable_entries,
};
pub use near_miss::{is_near_miss, misnamed_message, near_misses, refuse_near_miss};
pub use wording::{list_first, list_names, truncate, unknown_name_message};
