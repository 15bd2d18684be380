//! Writes findings as the workflow commands that make GitHub annotate files.

use super::page::{Level, Page};
use crate::files::truncate;
use crate::report::text::sanitize;

/// GitHub keeps only this many annotations of each level from one step, and drops the rest.
const MAX_PER_LEVEL: usize = 10;
/// The runner cuts a message at 4,096 characters.
const MAX_MESSAGE_CHARS: usize = 4000;
const MAX_TITLE_CHARS: usize = 200;

impl Page {
    /// Returns the workflow commands, one on each line. `repository_path` turns a file's path in
    /// the report into its path in the repository.
    pub fn annotations(&self, repository_path: impl Fn(&str) -> String) -> String {
        let mut lines = String::new();
        for (level, command) in [(Level::Error, "error"), (Level::Warning, "warning")] {
            let findings: Vec<_> = self
                .findings
                .iter()
                .filter(|finding| finding.level == level)
                .collect();
            // If there are too many, the last annotation is used to say how many are left out.
            let shown = if findings.len() > MAX_PER_LEVEL {
                MAX_PER_LEVEL - 1
            } else {
                findings.len()
            };
            for finding in &findings[..shown] {
                let file = match &finding.file {
                    Some(path) => {
                        let path = sanitize(&repository_path(path));
                        format!("file={},", escape_property(&path))
                    }
                    None => String::new(),
                };
                let title = escape_property(&truncate(&finding.title, MAX_TITLE_CHARS));
                let message = escape_message(&truncate(&finding.text, MAX_MESSAGE_CHARS));
                lines += &format!("::{command} {file}title={title}::{message}\n");
            }
            let omitted = findings.len() - shown;
            if omitted > 0 {
                lines += &format!(
                    "::{command} title=And {omitted} more::The step's summary and its log have the rest.\n"
                );
            }
        }
        lines
    }
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
