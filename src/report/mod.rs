//! Results in, text out: the terminal report, JSON, and the progress display.

mod diff;
mod explain;
mod json;
pub mod mapping;
mod progress;
pub mod regen;
mod scoreboard;
pub mod stress;
mod table;
pub mod terminal;
pub mod text;
pub mod verify;

pub use json::Destination;
pub use progress::Progress;
