//! Reads a problem's title and statements. Judging never depends on them, so anything that cannot
//! be read is left out.

use std::path::PathBuf;

use super::format::Format;
use super::kattis;
use super::listing::file_name;
use crate::files::{content, readable_entries};
use crate::model::{Content, Problem, Statement};

const MAX_BYTES: u64 = 256 << 10;
const MAX_LANGUAGES: usize = 16;

/// Where statements are looked for: a subfolder, and the stem of the file names in it. The last two
/// are Kattis's.
const LOCATIONS: [(&str, &str); 3] = [
    ("", "statement"),
    ("statement", "problem"),
    ("problem_statement", "problem"),
];

/// The folders in which the problem's statements may be.
pub fn statement_folders(problem: &Problem) -> impl Iterator<Item = PathBuf> {
    let subfolders = LOCATIONS.into_iter();
    subfolders.map(|(subfolder, _)| problem.folder.join(subfolder))
}

/// The problem's title, or an empty string if it has none.
pub fn title(problem: &Problem) -> String {
    let Some(format) = Format::from_marker(&problem.folder) else {
        return String::new();
    };
    let mut titles = format.titles(&problem.folder).unwrap_or_default();
    let title = match format {
        // The native format lists the title after the aliases.
        Format::Native => titles.pop(),
        _ => titles.into_iter().next(),
    };
    title.unwrap_or_default()
}

/// The problem's Markdown statements, one for each language. The statement without a language code
/// comes first, and then the English one.
pub fn statements(problem: &Problem) -> Vec<Statement> {
    let mut files = Vec::new();
    for (folder, stem) in LOCATIONS {
        for path in readable_entries(problem.folder.join(folder)) {
            if let Some(language) = language_code(&file_name(&path), stem) {
                let language = language.to_owned();
                files.push(StatementFile { language, path });
            }
        }
    }
    files.sort();
    files.dedup_by(|later, earlier| later.language == earlier.language);
    files.sort_by_key(|file| match file.language.as_str() {
        "" => 0,
        "en" => 1,
        _ => 2,
    });
    files
        .into_iter()
        .filter_map(StatementFile::read)
        .take(MAX_LANGUAGES)
        .map(|mut statement| {
            if problem.has_kattis_layout {
                statement.markdown = kattis::fill_in_constants(&problem.folder, statement.markdown);
            }
            statement
        })
        .collect()
}

/// A statement that was found but not yet read.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StatementFile {
    language: String,
    path: PathBuf,
}

impl StatementFile {
    fn read(self) -> Option<Statement> {
        let content = Content::File(self.path);
        let (mut markdown, is_truncated) = content::read_start(&content, MAX_BYTES).ok()?;
        if is_truncated {
            markdown += "\n\n…\n";
        }
        Some(Statement {
            language: self.language,
            markdown,
        })
    }
}

/// Returns `ko` for `STEM.ko.md`, an empty code for `STEM.md`, and `None` for any other name.
fn language_code<'a>(name: &'a str, stem: &str) -> Option<&'a str> {
    let (base, extension) = name.rsplit_once('.')?;
    let (base, language) = base.split_once('.').unwrap_or((base, ""));
    (base.eq_ignore_ascii_case(stem) && extension.eq_ignore_ascii_case("md")).then_some(language)
}
