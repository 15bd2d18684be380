//! Findings as the workflow commands that make annotations.

use super::page::{Level, Page};
use crate::files::shortened;
use crate::report::text::sanitize;

/// GitHub drops those of one level and step that come after.
const SHOWN: usize = 10;
/// In characters. The runner cuts a message at 4,096.
const MAX_TEXT: usize = 4000;
const MAX_TITLE: usize = 200;

impl Page {
    /// `locate` gives a file's path in the repository.
    pub fn annotations(&self, locate: impl Fn(&str) -> String) -> String {
        let mut lines = String::new();
        for (level, name) in [(Level::Error, "error"), (Level::Warning, "warning")] {
            let all: Vec<_> = self
                .findings
                .iter()
                .filter(|it| it.level == level)
                .collect();
            let shown = if all.len() > SHOWN { SHOWN - 1 } else { SHOWN };
            for finding in all.iter().take(shown) {
                let file = (finding.file.as_deref()).map_or(String::new(), |it| {
                    format!("file={},", property(&sanitize(&locate(it))))
                });
                let title = property(&shortened(&finding.title, MAX_TITLE));
                let text = message(&shortened(&finding.text, MAX_TEXT));
                lines += &format!("::{name} {file}title={title}::{text}\n");
            }
            if all.len() > shown {
                let more = all.len() - shown;
                lines += &format!(
                    "::{name} title=And {more} more::The step's summary and its log have the rest.\n"
                );
            }
        }
        lines
    }
}

fn message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
