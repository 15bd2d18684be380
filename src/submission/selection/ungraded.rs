//! Reports the files that may be someone's work but are not programs, so that the teacher notices
//! every author who is left without a mark.

use bstr::ByteSlice;

use super::{AuthorAndProblem, HandedIn, Selector};
use crate::files::extension;
use crate::submission::authors::Layout;
use crate::submission::discovery::Discovery;
use crate::submission::listing::{FileKind, FoundAs, FoundFile, is_archive};
use crate::submission::naming::words;

/// Sources in languages that cannot be graded. They are always reported.
const UNSUPPORTED_SOURCE_EXTENSIONS: [&str; 9] = [
    "ts", "swift", "scala", "hs", "ml", "pas", "php", "lua", "ipynb",
];
/// A student may have pasted a program into one of these.
const DOCUMENT_EXTENSIONS: [&str; 16] = [
    "pdf", "doc", "docx", "odt", "rtf", "pages", "hwp", "hwpx", "ppt", "pptx", "tex", "txt",
    "html", "htm", "jpg", "jpeg",
];
/// Tables and other data are never an answer to the problem that they are named after.
const DATA_EXTENSIONS: [&str; 12] = [
    "csv", "tsv", "xls", "xlsx", "ods", "numbers", "jsonl", "dat", "log", "db", "sqlite", "gz",
];
/// What a compiler writes beside a source.
const COMPILED_EXTENSIONS: [&str; 8] = ["class", "pyc", "obj", "d", "gch", "pdb", "ilk", "so"];

/// The grader's own web pages have this within their first [`OWN_PAGE_BYTES`].
const OWN_PAGE_MARK: &str = r#"content="default-src 'none'; script-src 'sha256-"#;
const OWN_PAGE_BYTES: u64 = 256;
/// Files with these extensions are found beside a solution, and never in place of one.
const SUPPORT_FILE_EXTENSIONS: [&str; 17] = [
    "md", "in", "out", "ans", "o", "toml", "json", "cfg", "xml", "iml", "yml", "yaml", "png",
    "svg", "csproj", "sln", "slnx",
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

/// In a problem's folder, these words in a document's name are not a student's name.
const HANDOUT_WORDS: [&str; 6] = [
    "statement",
    "handout",
    "instructions",
    "rubric",
    "slides",
    "figure",
];

impl Selector<'_> {
    /// Records as skipped each file that cannot be run but seems meant for grading. The programs
    /// must have been selected first.
    pub(super) fn report_ungradable_files(&mut self, discovery: &mut Discovery) {
        for file in &self.group.files {
            if file.is_runnable() || file.found_as == FoundAs::Sibling {
                continue;
            }
            if let FileKind::Unreadable { reason } = &file.kind {
                discovery.skip_work_of(self.author_of(file), &file.path, reason);
            } else if is_always_reported(file)
                || self.is_only_copy_of_source(file)
                || (self.may_be_work(file) && !is_data(file) && self.mark_handed_in(file))
            {
                self.report(file, skip_reason(file), discovery);
            } else if self.may_be_students_document(file)
                && let Ok(problem) = self.problem_of(file)
            {
                let author = self.author_of(file).name;
                (self.selection.ignored_documents).add(&file.path, author, problem.id);
            }
        }
    }

    /// Records one file as skipped for an author who would otherwise not be listed at all.
    pub(super) fn report_author_without_program(&mut self, discovery: &mut Discovery) {
        let group = self.group;
        let mut files = group.files.iter();
        let handed_in_file = if group.layout == Layout::Collected {
            files.next()
        } else if group.files.iter().any(is_own_page) {
            None
        } else if group.is_author_subfolder {
            // An archive was handed in by someone, whatever it holds.
            files.find(|file| {
                self.may_be_work(file) || is_paper_or_picture(file) || is_in_authors_archive(file)
            })
        } else {
            files.find(|file| is_document_or_data(file) && is_in_authors_archive(file))
        };
        if let Some(file) = handed_in_file {
            self.report(
                file,
                "is not a program, and its author handed in no program",
                discovery,
            );
        }
    }

    /// Records `file` as skipped, or leaves that for later if it may be the teacher's.
    fn report(&mut self, file: &FoundFile, reason: &'static str, discovery: &mut Discovery) {
        let author = self.author_of(file);
        let is_students = self.is_students_folder()
            || (extension(file.name()) == "txt" && self.is_named_after_author(file));
        if !is_students && is_document_or_data(file) {
            let may_be_program = extension(file.name()) == "txt"
                && self.names.match_name(file.stem(), "").has_ids()
                && self.may_be_work(file);
            (self.selection.loose_files).add(file, author, reason, may_be_program);
        } else {
            discovery.skip_work_of(author, &file.path, reason);
        }
    }

    fn is_students_folder(&self) -> bool {
        self.group.layout == Layout::Collected || self.group.is_author_subfolder
    }

    /// Whether the file is a document or a picture that lies in a student's folder, or is named
    /// after a student, as `q2/cy.pdf` is.
    fn may_be_students_document(&self, file: &FoundFile) -> bool {
        if !is_paper_or_picture(file) && extension(file.name()) != "md" {
            return false;
        }
        if self.is_named_after_author(file) {
            !has_support_name(file) && !has_handout_name(file)
        } else {
            self.is_students_folder() && !self.is_named_like_support_file(file)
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
        self.handed_in.insert(key, HandedIn::default()).is_none()
    }

    /// Whether the file is a source that was saved as `main.c.txt`, and its author has no `main.c`.
    fn is_only_copy_of_source(&self, file: &FoundFile) -> bool {
        is_source_saved_as_text(file)
            && self.languages.by_extension(file.stem()).is_some()
            && !(self.group.files.iter()).any(|other| other.name() == file.stem())
    }

    fn is_named_like_support_file(&self, file: &FoundFile) -> bool {
        // A problem may itself have a name such as `output_format`.
        has_support_name(file) && !self.names.match_name(file.stem(), "").is_whole
    }

    /// Whether a file of no known kind may have been handed in instead of a program.
    fn may_be_work(&self, file: &FoundFile) -> bool {
        if file.kind != FileKind::Other
            || has_support_extension(file)
            || self.is_named_like_support_file(file)
        {
            return false;
        }
        if self.group.layout != Layout::SharedFolder {
            return true;
        }
        // A problem's folder may also hold its statement, and what a compiler left there.
        match extension(file.name()).as_str() {
            "" | "txt" => true,
            other => {
                self.is_named_after_author(file)
                    && !is_document_or_data(file)
                    && !COMPILED_EXTENSIONS.contains(&other)
            }
        }
    }
}

/// Whether a file that cannot be run is reported even if its author has a program too.
fn is_always_reported(file: &FoundFile) -> bool {
    let extension = extension(file.name());
    (file.found_as == FoundAs::Argument && file.kind != FileKind::Header)
        || UNSUPPORTED_SOURCE_EXTENSIONS.contains(&extension.as_str())
}

/// Whether the file is a document or a screenshot, whatever its name. Plain text does not count.
fn is_paper_or_picture(file: &FoundFile) -> bool {
    let extension = extension(file.name());
    extension == "png" || (extension != "txt" && DOCUMENT_EXTENSIONS.contains(&extension.as_str()))
}

fn is_data(file: &FoundFile) -> bool {
    DATA_EXTENSIONS.contains(&extension(file.name()).as_str())
}

fn is_document_or_data(file: &FoundFile) -> bool {
    let is_document = DOCUMENT_EXTENSIONS.contains(&extension(file.name()).as_str());
    (is_document && !is_source_saved_as_text(file)) || is_data(file) || is_support_file(file)
}

/// Whether the name is like `main.cpp.txt`.
fn is_source_saved_as_text(file: &FoundFile) -> bool {
    extension(file.name()) == "txt" && file.stem().contains('.')
}

/// Whether the file is a page that `--html` or `--feedback` wrote.
fn is_own_page(file: &FoundFile) -> bool {
    extension(file.name()) == "html" && file.read_start(OWN_PAGE_BYTES).contains_str(OWN_PAGE_MARK)
}

/// Whether the folder of the file's author is an archive.
fn is_in_authors_archive(file: &FoundFile) -> bool {
    is_archive(file.ancestor(file.components.len()))
}

fn is_support_file(file: &FoundFile) -> bool {
    has_support_extension(file) || has_support_name(file)
}

fn has_support_extension(file: &FoundFile) -> bool {
    SUPPORT_FILE_EXTENSIONS.contains(&extension(file.name()).as_str())
}

fn has_support_name(file: &FoundFile) -> bool {
    words::starts_with_one_of(file.stem(), &SUPPORT_FILE_WORDS)
}

/// Whether the name is like `problem_statement` or `figure1`, with no word that may be a person's.
fn has_handout_name(file: &FoundFile) -> bool {
    words::split(file.stem()).iter().all(|word| {
        HANDOUT_WORDS.contains(&word.text.as_str()) || word.is_filler() || word.is_short_number()
    })
}

fn skip_reason(file: &FoundFile) -> &'static str {
    if is_source_saved_as_text(file) {
        "is in no known language; if it is source code, remove .txt from its name"
    } else {
        "is in no known language, and is not a Linux executable"
    }
}
