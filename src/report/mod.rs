//! Results in, text out: the terminal report, the report files, and the progress display.

mod destination;
pub mod export;
pub mod github;
mod gradebook;
pub mod html;
mod plain_text;
pub mod terminal;
pub mod text;

pub use destination::Destination;
pub use terminal::progress::Progress;
