//! Writes `--feedback`: a page for each student, in a folder or in a zip for the course platform.

mod archive;
mod folder;

mod file_names;
mod page;

pub use archive::{FeedbackZip, upload_platform};
pub use folder::FeedbackFolder;
