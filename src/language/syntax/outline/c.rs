//! Outlines a C or C++ file.

use super::Outline;
use super::brackets::top_level_tokens;
use crate::language::syntax::lexer::Token::{self, Header, Punct, Quoted, Word};
use crate::language::syntax::lexer::suffixes;
use crate::language::syntax::preamble::with_forward_slashes;

pub fn outline(tokens: &[Token]) -> Outline {
    let top_level = top_level_tokens(tokens);
    let mut outline = Outline::default();
    add_includes(&mut outline, tokens);
    add_global_names(&mut outline, &top_level);
    outline.functions = top_level
        .split_inclusive(|token| matches!(token, Punct(';' | '{')))
        .filter_map(exported_function)
        .collect();
    outline.has_main = outline.defines.contains("main") || suffixes(tokens).any(starts_with_main);
    outline
}

fn add_includes(outline: &mut Outline, tokens: &[Token]) {
    for rest in suffixes(tokens) {
        match rest {
            [Punct('#'), Word("include"), Quoted(path), ..] => {
                let path = with_forward_slashes(path);
                outline.imports.insert(path.clone());
                outline.local_imports.insert(path);
            }
            [Punct('#'), Word("include"), Header(path), ..] => {
                outline.imports.insert(with_forward_slashes(path));
            }
            _ => {}
        }
    }
}

/// Records prototypes and `extern` variables as needed, and other global names as defined.
fn add_global_names(outline: &mut Outline, top_level: &[Token]) {
    let mut is_extern = false;
    for rest in suffixes(top_level) {
        match *rest {
            [Word("extern"), ..] => is_extern = true,
            [Punct(';' | '{'), ..] => is_extern = false,
            [Word(name), Punct('('), Punct(';'), ..] => {
                outline.needs.insert(name.to_owned());
            }
            [Word(name), Punct(';' | ',' | '['), ..] if is_extern => {
                outline.needs.insert(name.to_owned());
            }
            [Word(name), Punct('(' | ';' | ',' | '[' | '='), ..] => {
                outline.defines.insert(name.to_owned());
            }
            _ => {}
        }
    }
}

/// The name of the function that a top-level `declaration` defines, if other files can call it.
fn exported_function(declaration: &[Token]) -> Option<String> {
    let has_body = declaration.last() == Some(&Punct('{'));
    if !has_body || declaration.contains(&Word("static")) {
        return None;
    }
    let parameters_start = declaration.iter().position(|&token| token == Punct('('))?;
    match declaration[..parameters_start] {
        [.., Word(class), Punct(':'), Punct(':'), Word(name)] => Some(format!("{class}::{name}")),
        [.., Word(name)] => Some(name.to_owned()),
        _ => None,
    }
}

/// Whether `tokens` start with `main(` after a return type. Old C may leave the type out, so the
/// end of a declaration or of an `#include` also counts.
fn starts_with_main(tokens: &[Token]) -> bool {
    let [before, Word("main"), Punct('('), ..] = tokens else {
        return false;
    };
    matches!(before, Word(_) | Punct(';' | '}') | Quoted(_) | Header(_))
}
