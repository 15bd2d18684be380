//! Outlines a Java file. Every name is recorded with its package.

use std::collections::BTreeSet;

use super::{MAX_NAMES, Outline};
use crate::language::syntax::java::JavaFile;
use crate::language::syntax::lexer::Token::{self, Punct, Word};
use crate::language::syntax::lexer::{suffixes, words};

/// How many parts of a name such as `a.b.c` are read.
const MAX_NAME_PARTS: usize = 12;

pub fn outline(file: &JavaFile, tokens: &[Token]) -> Outline {
    let top_level_types = file.types.iter().filter(|name| !name.contains('$'));
    let mut needs = needed_simple_names(file, tokens);
    needs.extend(qualified_names(tokens).take(10 * MAX_NAMES));
    Outline {
        has_main: file.has_main(),
        defines: top_level_types
            .map(|name| in_own_package(file, name))
            .collect(),
        main_classes: file
            .types_with_main()
            .map(|name| in_own_package(file, name))
            .collect(),
        needs,
        ..Outline::default()
    }
}

fn in_own_package(file: &JavaFile, name: &str) -> String {
    format!("{}{name}", file.package_prefix)
}

/// The types that the file's undeclared words may refer to. A word that looks like a type may come
/// from the file's own package or from one imported with `*`. A word in lower case is looked for
/// only in the file's own package.
fn needed_simple_names(file: &JavaFile, tokens: &[Token]) -> BTreeSet<String> {
    let (lower_case, type_like): (Vec<_>, Vec<_>) = undeclared_words(file, tokens)
        .into_iter()
        .partition(|word| word.starts_with(char::is_lowercase));
    let wildcard_packages = file
        .imports
        .iter()
        .filter(|import| !import.starts_with("java."))
        .filter_map(|import| import.strip_suffix('*'));
    std::iter::once(file.package_prefix.as_str())
        .chain(wildcard_packages)
        .flat_map(|package| type_like.iter().map(move |name| format!("{package}{name}")))
        .chain(lower_case.iter().map(|name| in_own_package(file, name)))
        .take(MAX_NAMES)
        .collect()
}

/// The words that the file neither declares nor imports by name. Variables count as declared,
/// because a variable `Q` has nothing to do with a `Q.java` in the same folder.
fn undeclared_words<'a>(file: &JavaFile, tokens: &[Token<'a>]) -> BTreeSet<&'a str> {
    let declared: BTreeSet<_> = file
        .types
        .iter()
        .chain(&file.imports)
        .filter_map(|name| name.rsplit(['$', '.']).next())
        .chain(suffixes(tokens).filter_map(declared_variable))
        .collect();
    words(tokens)
        .filter(|word| !declared.contains(word))
        .collect()
}

/// The variable declared at the start of `tokens`, as in `int x =` or `, y;`.
fn declared_variable<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    match *tokens {
        // These keywords would otherwise be mistaken for the variable's type.
        [
            Word("extends" | "implements" | "throws" | "instanceof" | "new" | "return"),
            ..,
        ] => None,
        [
            Word(_) | Punct(']' | '>'),
            Word(name),
            Punct('=' | ';' | ',' | ')' | ':'),
            ..,
        ] => Some(name),
        [Punct(','), Word(name), Punct('=' | ';'), ..] => Some(name),
        _ => None,
    }
}

/// Every prefix of two or more parts of every dotted name. An import, or a name such as
/// `util.Add.add`, may end in a type or in a member of one, so any prefix may be the type.
fn qualified_names(tokens: &[Token]) -> impl Iterator<Item = String> {
    tokens
        .chunk_by(|&left, &right| left == Punct('.') || right == Punct('.'))
        .filter(|dotted_name| dotted_name.len() > 2)
        .flat_map(|dotted_name| {
            let parts: Vec<_> = words(dotted_name).take(MAX_NAME_PARTS).collect();
            (2..=parts.len()).map(move |end| parts[..end].join("."))
        })
}
