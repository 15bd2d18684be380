//! What a problem says of itself to a reader. Nothing is judged by it, so what cannot be read is left out.

use super::format::Format;
use super::listing::name_of;
use crate::files::{content, readable_entries};
use crate::model::{Content, Problem, Statement};

const MAX_BYTES: u64 = 256 << 10;
const MAX_LANGUAGES: usize = 16;

/// Each is a folder, and how the names in it start. The last two are those of Kattis.
const PLACES: [(&str, &str); 3] = [
    ("", "statement"),
    ("statement", "problem"),
    ("problem_statement", "problem"),
];

/// Empty if it has none.
pub fn title(problem: &Problem) -> String {
    let Some(format) = Format::marked(&problem.folder) else {
        return String::new();
    };
    let mut titles = format
        .titles(&problem.folder)
        .unwrap_or_default()
        .into_iter();
    let title = match format {
        // It follows its aliases.
        Format::Native => titles.next_back(),
        _ => titles.next(),
    };
    title.unwrap_or_default()
}

/// Those in Markdown, with the default or else the English one first.
pub fn statements(problem: &Problem) -> Vec<Statement> {
    let mut found = Vec::new();
    for (folder, stem) in PLACES {
        for path in readable_entries(problem.folder.join(folder)) {
            let name = name_of(&path);
            found.extend(language_in(&name, stem).map(|it| (it.to_owned(), path)));
        }
    }
    found.sort_by_cached_key(|it| (!it.0.is_empty(), it.0 != "en", it.clone()));
    found.dedup_by(|left, right| left.0 == right.0);
    let read = |(language, path)| {
        let (mut markdown, is_cut) = content::read_start(&Content::File(path), MAX_BYTES).ok()?;
        if is_cut {
            markdown += "\n\n…\n";
        }
        Some(Statement { language, markdown })
    };
    found
        .into_iter()
        .filter_map(read)
        .take(MAX_LANGUAGES)
        .collect()
}

fn language_in<'a>(name: &'a str, stem: &str) -> Option<&'a str> {
    let (start, extension) = name.rsplit_once('.')?;
    let (start, language) = start.split_once('.').unwrap_or((start, ""));
    (start.eq_ignore_ascii_case(stem) && extension.eq_ignore_ascii_case("md")).then_some(language)
}
