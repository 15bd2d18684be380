//! Loads a problem's folder into a `Problem`, with one loader for each format.
//!
//! A [`Catalog`] lists the problems, and `format` picks the loader. Loaders only describe a
//! problem: they build nothing, run nothing, and write nothing in its folder.

mod catalog;
mod format;
mod input_spec;
mod nesting;
mod statement;
mod unedited;

// The loaders. None of them imports another.
mod kattis;

mod native;

mod polygon;

mod testcase_ac;

// The parts that the loaders share.
mod case_words;
mod included;
mod listing;
mod prerequisites;
mod programs;
mod unjudged;
mod yaml;

pub use catalog::Catalog;
pub use included::{apply_assignment, calls_functions, is_data};
pub use listing::{HIDDEN_FOLDER, INCLUDE_FOLDER, PROBLEMS_FOLDER, SAMPLE_FOLDER};
pub use native::{CASE_TABLE, MANIFEST, case_table_schema, manifest_schema};
pub use nesting::is_workspace;
pub use programs::HEADER_PREFIX;
pub use statement::{statement_folders, statements, title};
pub use unedited::{leftover_spec_message, matches_template};
