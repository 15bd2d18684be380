//! Warns about a document that is ignored, although its name suggests that someone handed it in
//! instead of a program. That person would otherwise get 0 with no message.
//!
//! Such a file is not recorded as skipped, because it is as often a handout or a learner's notes.

use std::collections::HashSet;
use std::path::Path;

use crate::files::{display_name, list_names};
use crate::submission::discovery::Discovery;

#[derive(Default)]
pub struct IgnoredDocuments {
    documents: Vec<Document>,
}

struct Document {
    path: String,
    author: String,
    problem: String,
}

impl IgnoredDocuments {
    pub fn add(&mut self, path: &Path, author: String, problem: &str) {
        self.documents.push(Document {
            path: display_name(path),
            author,
            problem: problem.to_owned(),
        });
    }

    /// Names the documents whose author has neither a program for that problem nor a skipped file.
    pub fn warning(&self, discovery: &Discovery) -> Option<String> {
        let graded: HashSet<_> = (discovery.submissions.iter())
            .map(|submission| (&submission.author.name, &submission.problem))
            .collect();
        let reported_authors: HashSet<_> = (discovery.skipped.iter())
            .flat_map(|file| &file.author)
            .collect();
        let paths: Vec<_> = (self.documents.iter())
            .filter(|document| !graded.contains(&(&document.author, &document.problem)))
            .filter(|document| !reported_authors.contains(&document.author))
            .map(|document| &document.path)
            .collect();
        (!paths.is_empty()).then(|| {
            format!(
                "these documents were ignored, but may have been handed in instead of a program: \
                 {}. If one is a student's work, mark it yourself, or that student gets 0 for it",
                list_names(paths.iter())
            )
        })
    }
}
