//! Decides the language of a program with sources named `*.C`.
//!
//! That extension means C++ to GCC. Windows ignores case, so there it is also a way to write `.c`.

use crate::language::syntax::Dialect;
use crate::submission::listing::{FileKind, FoundFile};

/// Whether a program is C++, although its `members` would be C if case were ignored.
///
/// The content decides. If it could be either, the program is C only if it also has a `.c` file,
/// or if a name is all in capitals, as `MAIN.C` is.
pub fn is_cpp(members: &[&FoundFile]) -> bool {
    let is_source = |file: &&&FoundFile| matches!(file.kind, FileKind::Source { .. });
    let sources = || members.iter().filter(is_source);
    let has_capital_c = |file: &FoundFile| file.name().ends_with(".C");
    if !sources().any(|file| has_capital_c(file)) {
        return false;
    }
    match members
        .iter()
        .filter_map(|file| file.scan(Dialect::of))
        .max()
    {
        Some(Dialect::Cpp) => true,
        Some(Dialect::C) => false,
        _ => sources().all(|file| has_capital_c(file) && !is_in_capitals(file.stem())),
    }
}

fn is_in_capitals(stem: &str) -> bool {
    stem.contains(char::is_uppercase) && !stem.contains(char::is_lowercase)
}
