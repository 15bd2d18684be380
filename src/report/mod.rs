//! Results in, text out: the terminal report, the report files, and the progress display.

mod account;
pub mod csv;
mod destination;
mod diff;
pub mod doctor;
mod explain;
pub mod github;
mod gradebook;
pub mod gradescope;
mod hints;
pub mod html;
pub mod json;
pub mod junit;
pub mod mapping;
mod progress;
pub mod regen;
pub mod scaffold;
mod scoreboard;
pub mod stress;
mod table;
pub mod terminal;
pub mod text;
pub mod verify;

pub use destination::Destination;
pub use progress::Progress;
