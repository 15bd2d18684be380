//! The result of a search: what will be graded, what was skipped and what went wrong.

use std::fmt::Display;
use std::path::Path;

use crate::files::{display_name, text};
use crate::model::{Author, Skipped, Submission};

/// Everything that a search found. Each step adds to it.
#[derive(Default)]
pub struct Discovery {
    pub submissions: Vec<Submission>,
    /// Files that look like someone's work but cannot be graded.
    pub skipped: Vec<Skipped>,
    /// What was assumed or could not be placed, each with the way to correct it.
    pub warnings: Vec<String>,
    /// Failures that left the search incomplete, such as an unreadable folder.
    pub errors: Vec<String>,
}

impl Discovery {
    /// Records a skipped file whose author is not known. `reason` completes a sentence that
    /// starts with the path.
    pub(super) fn skip(&mut self, path: &Path, reason: impl Into<String>) {
        self.skipped.push(skipped(path, reason.into()));
    }

    /// Like [`Self::skip`], for a file whose author is known.
    pub(super) fn skip_work_of(&mut self, author: Author, path: &Path, reason: impl Into<String>) {
        self.skipped.push(Skipped {
            author: Some(author.name),
            author_id: author.id,
            ..skipped(path, reason.into())
        });
    }

    pub(super) fn add_read_error(&mut self, path: &Path, cause: &dyn Display) {
        self.errors.push(text::unreadable_message(path, cause));
    }
}

fn skipped(path: &Path, reason: String) -> Skipped {
    Skipped {
        path: display_name(path),
        reason,
        author: None,
        author_id: None,
        upload: None,
        unfinished_problem: None,
    }
}
