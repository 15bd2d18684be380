//! A folder in, a `Problem` out, by one loader for each format. Loaders only describe: they build
//! and run nothing, and write nothing in a problem's folder.

mod catalog;
mod format;
mod included;
mod kattis;
mod listing;
mod native;
mod polygon;
mod programs;
mod statement;
mod testcase_ac;
mod yaml;

pub use catalog::Catalog;
pub use included::add_included;
pub use statement::{statements, title};
