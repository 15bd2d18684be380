//! Decides whether a checker is told the testset and the group of each test.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::files::text::constant_regex;
use crate::model::{Source, SourceFile};
use crate::problem::programs::source_text;

/// The calls with which a checker asks testlib for the test's group or testset.
static ASKS_FOR_GROUP: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(r"\b(checker\s*\.\s*(group|testset)|getGroup|getTestset)\s*\(")
});

/// Only the versions of testlib.h whose checkers take `--group` contain this text. An older version
/// fails on that argument.
const GROUP_SUPPORT: &str = "checker.setGroup(";

/// Whether `checker` asks for its group, and has a testlib.h that takes it.
pub fn is_wanted(checker: &Source) -> bool {
    let is_testlib = |file: &&SourceFile| Path::new(&file.name).ends_with("testlib.h");
    let (headers, own_files): (Vec<_>, Vec<_>) = checker.files.iter().partition(is_testlib);
    (own_files.into_iter()).any(|file| ASKS_FOR_GROUP.is_match(&source_text(file)))
        && (headers.into_iter()).all(|header| source_text(header).contains(GROUP_SUPPORT))
}
