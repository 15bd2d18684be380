//! Facts about the standards of C, which decide how old-style and very new sources are compiled.
//!
//! GCC 14 and Clang 16 turned several warnings about old-style C into errors. A recipe's `lenient`
//! flags turn them back into warnings. In each function here, `flags` are those that a problem adds.

use super::recipe::{Recipe, names_standard};

const STRICT_FLAGS: [&str; 3] = ["-Werror", "-pedantic-errors", "--pedantic-errors"];
const C89_NAMES: [&str; 6] = [
    "c89",
    "c90",
    "gnu89",
    "gnu90",
    "iso9899:1990",
    "iso9899:199409",
];

/// Whether the teacher has made every warning, or every breach of the standard, an error. The
/// `lenient` flags are then left out.
pub fn is_strict(recipe: &Recipe, flags: &[String]) -> bool {
    let mut words = recipe.build.iter().chain(flags);
    words.any(|word| STRICT_FLAGS.contains(&word.as_str()))
}

/// Whether C is compiled by a standard before C99, in which `main` does not return 0 by default.
pub fn is_c89(recipe: &Recipe, flags: &[String]) -> bool {
    let standard = recipe.standards_to_try(None)[0];
    let names_c89 = |flag: &String| match flag.strip_prefix("-std=") {
        Some(name) => C89_NAMES.contains(&name.replace("{standard}", standard).as_str()),
        None => flag == "-ansi",
    };
    let mut words = recipe.build.iter().chain(flags);
    recipe.name != "cpp"
        && words
            .rfind(|word| names_standard(word))
            .is_some_and(names_c89)
}

/// The flags that supply what a compiler's draft of `standard` lacks. C23 has `bool` without a
/// header, but GCC 12's draft of it does not. A recipe without `lenient` flags gets none.
pub fn flags_for_draft(recipe: &Recipe, standard: &str) -> &'static [&'static str] {
    if standard == "gnu2x" && !recipe.lenient_flags.is_empty() {
        &["-include", "stdbool.h"]
    } else {
        &[]
    }
}
