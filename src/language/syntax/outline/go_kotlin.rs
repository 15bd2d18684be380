//! Outlines a Go or Kotlin file. Such a file sees everything that is declared in its folder without
//! importing it, so any word in it may be a name from another file.

use super::Outline;
use super::brackets::top_level_tokens;
use crate::language::syntax::lexer::Token::{self, Punct, Word};
use crate::language::syntax::lexer::{suffixes, words};

/// `lines` holds the line of each token.
pub fn outline(tokens: &[Token], lines: &[u64]) -> Outline {
    let mut outline = Outline {
        needs: words(tokens).map(str::to_owned).collect(),
        ..Outline::default()
    };
    add_grouped_declarations(&mut outline, tokens, lines);
    for rest in suffixes(&top_level_tokens(tokens)) {
        match *rest {
            [Word("func" | "fun"), Word("main"), ..] => outline.has_main = true,
            // In order: a Go method, a Kotlin extension function, and the other declarations of Go
            // and of Kotlin.
            [Word("func"), Punct('('), Word(name), Punct('('), ..]
            | [Word("fun"), Word(_), Punct('.'), Word(name), ..]
            | [Word("func" | "type" | "var" | "const"), Word(name), ..]
            | [
                Word("fun" | "class" | "object" | "interface" | "val"),
                Word(name),
                ..,
            ] => {
                outline.defines.insert(name.to_owned());
            }
            _ => {}
        }
    }
    outline
}

/// Records the names in Go's `const ( … )`, `var ( … )` and `type ( … )`. Each line of such a group
/// starts with a name.
fn add_grouped_declarations(outline: &mut Outline, tokens: &[Token], lines: &[u64]) {
    let line_starts = (1..tokens.len()).filter(|&index| lines[index] != lines[index - 1]);
    let mut in_group = false;
    for start in line_starts {
        match tokens[start..] {
            [Word("const" | "var" | "type"), Punct('('), ..] => in_group = true,
            [Punct(')'), ..] => in_group = false,
            [Word(name), ..] if in_group => {
                outline.defines.insert(name.to_owned());
            }
            _ => {}
        }
    }
}
