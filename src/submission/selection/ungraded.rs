//! Reports the files that may be someone's work but are no programs, so that no author is left
//! without a grade unnoticed.

use std::collections::HashSet;

use super::{AuthorAndProblem, Selector};
use crate::files::extension;
use crate::submission::authors::Layout;
use crate::submission::discovery::Discovery;
use crate::submission::listing::{FileKind, FoundAs, FoundFile};
use crate::submission::naming::words;

/// Sources in languages that cannot be graded. They are always reported.
const UNSUPPORTED_SOURCE_EXTENSIONS: [&str; 11] = [
    "ts", "cs", "rb", "swift", "scala", "hs", "ml", "pas", "php", "lua", "ipynb",
];
/// Archives that cannot be unpacked. They are always reported.
const UNSUPPORTED_ARCHIVE_EXTENSIONS: [&str; 4] = ["7z", "rar", "tar", "gz"];
/// Files with these extensions are found beside a solution, and never in place of one.
const SUPPORT_FILE_EXTENSIONS: [&str; 14] = [
    "md", "in", "out", "ans", "o", "toml", "json", "cfg", "xml", "iml", "yml", "yaml", "png", "svg",
];
/// The same holds for files whose name starts with one of these words.
const SUPPORT_FILE_WORDS: [&str; 7] = [
    "readme",
    "license",
    "makefile",
    "input",
    "output",
    "notes",
    "requirements",
];

impl Selector<'_> {
    /// Records as skipped each file that cannot be run but seems meant for grading. The programs
    /// must have been selected first.
    pub(super) fn report_ungradable_files(&mut self, discovery: &mut Discovery) {
        for file in &self.group.files {
            if file.is_runnable() || file.found_as == FoundAs::Sibling {
                continue;
            }
            if is_always_reported(file) || (self.may_be_work(file) && self.mark_handed_in(file)) {
                discovery.skip_work_of(self.author_of(file), &file.path, skip_reason(file));
            }
        }
    }

    /// Records one file as skipped for an author who would otherwise not be listed at all.
    pub(super) fn report_author_without_program(&self, discovery: &mut Discovery) {
        let group = self.group;
        let handed_in_file = if group.layout == Layout::Collected {
            group.files.first()
        } else if group.is_author_subfolder {
            group.files.iter().find(|file| self.may_be_work(file))
        } else {
            None
        };
        if let Some(file) = handed_in_file {
            let reason = format!("is no program, and {} handed in none", group.author.name);
            discovery.skip_work_of(group.author.clone(), &file.path, reason);
        }
    }

    /// Notes that `file` was handed in for its problem, and returns whether it is the first such
    /// file of its author. One report is enough for each problem that is left without a program.
    fn mark_handed_in(&mut self, file: &FoundFile) -> bool {
        let Ok(problem) = self.problem_of(file) else {
            return false;
        };
        let key = AuthorAndProblem {
            author: self.author_of(file).name,
            problem: problem.id,
        };
        self.handed_in.insert(key, HashSet::new()).is_none()
    }

    /// Whether a file of no known kind may have been handed in instead of a program.
    fn may_be_work(&self, file: &FoundFile) -> bool {
        if file.kind != FileKind::Other || is_support_file(file) {
            return false;
        }
        // A problem's folder may hold its statement too, so there only plain text counts.
        self.group.layout != Layout::SharedFolder
            || matches!(extension(file.name()).as_str(), "" | "txt")
    }
}

/// Whether a file that cannot be run is reported even if its author has a program too.
fn is_always_reported(file: &FoundFile) -> bool {
    let extension = extension(file.name());
    (file.found_as == FoundAs::Argument && file.kind != FileKind::Header)
        || extension == "zip"
        || UNSUPPORTED_ARCHIVE_EXTENSIONS.contains(&extension.as_str())
        || UNSUPPORTED_SOURCE_EXTENSIONS.contains(&extension.as_str())
}

fn is_support_file(file: &FoundFile) -> bool {
    SUPPORT_FILE_EXTENSIONS.contains(&extension(file.name()).as_str())
        || words::split(file.stem())
            .first()
            .is_some_and(|word| SUPPORT_FILE_WORDS.contains(&word.text.as_str()))
}

fn skip_reason(file: &FoundFile) -> &'static str {
    let extension = extension(file.name());
    if UNSUPPORTED_ARCHIVE_EXTENSIONS.contains(&extension.as_str()) {
        "is an archive, but no zip; unpack it"
    } else if extension == "txt" && file.stem().contains('.') {
        "is in no known language; if it is a source, take .txt off its name"
    } else {
        "is in no known language, and is no Linux executable"
    }
}
