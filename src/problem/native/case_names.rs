//! The standard names of case files. An input with such a name is a case even without an answer.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::files::{display_name, extension};
use crate::problem::case_words::FileKind;

/// What a file's path says about it.
pub struct CaseFile {
    /// The name that the input and the answer of one case share, such as `large/01`.
    pub stem: OsString,
    pub kind: FileKind,
}

/// The words with which other tools start the names of case files, or name their folders.
const PREFIXES: [(&str, FileKind); 7] = [
    ("input", FileKind::Input),
    ("output", FileKind::Answer),
    ("answer", FileKind::Answer),
    ("in", FileKind::Input),
    ("out", FileKind::Answer),
    ("i.", FileKind::Input),
    ("o.", FileKind::Answer),
];

/// Recognises `NAME.in`, and `NAME.out` or `NAME.ans`.
pub fn by_extension(path: &Path) -> Option<CaseFile> {
    let kind = match extension(path).as_str() {
        "in" => FileKind::Input,
        "out" | "ans" => FileKind::Answer,
        _ => return None,
    };
    let stem = path.with_extension("").into();
    Some(CaseFile { stem, kind })
}

/// Recognises what [`by_extension`] and [`by_prefix`] do. Folders such as `input/` and `output/`
/// are left out of the stem, so that the files in them pair up.
pub fn by_any_convention(path: &Path) -> Option<CaseFile> {
    let lowercase_name = display_name(path.file_name()?).to_lowercase();
    // `a.out` is a compiler's output, not an answer.
    if lowercase_name == "a.out" {
        return None;
    }
    let file = by_prefix(path, &lowercase_name).or_else(|| by_extension(path))?;
    let stem = Path::new(&file.stem);
    let folders = stem.parent()?.iter().filter(|folder| !is_prefix(folder));
    let stem: PathBuf = folders.chain(stem.file_name()).collect();
    Some(CaseFile {
        stem: stem.into(),
        kind: file.kind,
    })
}

/// Recognises `input1.txt` and `output1.txt`, and USACO's `I.1` and `O.1`. The case is named after
/// its number, or `case` if it has none.
fn by_prefix(path: &Path, lowercase_name: &str) -> Option<CaseFile> {
    PREFIXES.into_iter().find_map(|(prefix, kind)| {
        let mut rest = lowercase_name.strip_prefix(prefix)?;
        if !prefix.ends_with('.') {
            rest = rest.strip_suffix(".txt")?;
        }
        let number = rest.trim_start_matches(['_', '-', '.']);
        if !number.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let case_name = if number.is_empty() { "case" } else { number };
        let stem = path.with_file_name(case_name).into();
        Some(CaseFile { stem, kind })
    })
}

fn is_prefix(name: &OsStr) -> bool {
    PREFIXES
        .iter()
        .any(|(prefix, _)| name.eq_ignore_ascii_case(prefix))
}
