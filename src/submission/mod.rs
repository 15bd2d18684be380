//! Folders and zips in, `Submission`s out. Nothing here runs anything.
//!
//! `listing` finds the files, `owners` divides them among authors, `programs` groups each author's
//! into programs by their `ties`, `naming` reads the problem from their names, and `choose` keeps
//! what is to be graded.

mod archive;
mod choose;
mod discover;
mod expected;
mod imports;
mod item;
mod listing;
mod naming;
mod owners;
mod pattern;
mod platform;
mod programs;
mod single;
mod texts;
mod words;

pub use discover::Search;
pub use expected::Expectations;
pub use item::{Discovery, is_tools_folder};
pub use naming::Names;
pub use pattern::Pattern;
pub use single::program_at;
pub use texts::texts;
