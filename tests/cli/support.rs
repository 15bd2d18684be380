//! What the tests share. Every test module imports all of it, except `browser`.

#[macro_use]
mod host;

pub mod browser;
mod finished;
mod fixtures;
mod programs;
mod watcher;
mod workspace;

pub use finished::*;
pub use fixtures::*;
pub use host::*;
pub use programs::*;
pub use watcher::*;
pub use workspace::*;
