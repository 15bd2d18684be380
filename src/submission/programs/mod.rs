//! Groups one author's files into programs, by following what each file imports or uses.
//!
//! So a folder of alternative solutions gives several programs, and an unused file breaks none of
//! them. `grouping` picks the files in which programs start, `builder` collects the files of one
//! program, and `imports` resolves an import or a name to a file.

mod builder;
mod capital_c;
mod grouping;
mod imports;
mod program;
mod role;

pub use grouping::group_into_programs;
pub use program::Program;
pub use role::{EntryRank, FileRole};

/// A file's position in the list of its author's files, which is sorted by path.
type FileIndex = usize;
