//! Finds the submissions in files, folders and archives. Nothing here runs a program.
//!
//! [`Search::run`] takes the paths that the user gave through these steps:
//!
//! 1. `listing` finds the files on disk and in archives.
//! 2. `authors` divides the files among their authors.
//! 3. `programs` groups each author's files into programs, by following imports.
//! 4. `naming` reads from file and folder names which problem a program is for.
//! 5. `selection` decides which programs are graded and which files are reported as skipped.
//! 6. `doubts` says where an author is only an assumption.
//!
//! Each module below imports only those listed after it.

mod expected;
mod search;
mod single_program;
mod texts;

mod doubts;

mod selection;

mod programs;

mod authors;

mod naming;

mod listing;

mod discovery;
mod path_identity;

pub use authors::{ANONYMOUS_MOODLE_NAME, CANVAS_ANONYMOUS_PREFIX, Pattern};
pub use discovery::Discovery;
pub use expected::Expectations;
pub use listing::{ZipEncoding, is_archive, is_tool_folder};
pub use naming::ProblemNames;
pub use search::Search;
pub use single_program::load_program;
pub use texts::texts;
