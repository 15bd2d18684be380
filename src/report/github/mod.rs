//! What GitHub Actions shows of a command: annotations on files, and the step's summary.

mod annotations;
mod page;
mod summary;

pub use page::Page;
