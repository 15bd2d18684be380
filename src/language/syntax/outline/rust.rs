//! Outlines a Rust file.

use super::Outline;
use crate::language::syntax::lexer::Token::{self, Punct, Quoted, Word};
use crate::language::syntax::lexer::suffixes;

pub fn outline(tokens: &[Token]) -> Outline {
    let has_inline_module = suffixes(tokens)
        .any(|rest| matches!(*rest, [Word("mod"), Word(name), Punct('{'), ..] if name != "tests"));
    let mut outline = Outline::default();
    for rest in suffixes(tokens) {
        match *rest {
            [Word("fn"), Word("main"), Punct('('), ..] => outline.has_main = true,
            [Word("mod"), Word(name), Punct(';'), ..] => {
                outline.imports.insert(format!("{name}.rs"));
                outline.imports.insert(format!("{name}/mod.rs"));
                // If this declaration is inside an inline module, its file lies in a subfolder.
                if has_inline_module {
                    outline.local_imports.insert(format!("{name}.rs"));
                }
            }
            [Word("path"), Punct('='), Quoted(path), ..]
            | [
                Word("include" | "include_str" | "include_bytes"),
                Punct('!'),
                Punct('('),
                Quoted(path),
                ..,
            ] => {
                outline.imports.insert(path.to_owned());
            }
            _ => {}
        }
    }
    outline
}
