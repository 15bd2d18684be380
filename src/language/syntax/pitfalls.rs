//! Things in a source that suit its author's own machine, and fail on a judge.

use super::family::Syntax;
use super::lexer::Token::{Header, Mark, Text, Word};
use super::lexer::tokens;
use crate::files::extension;

#[derive(Debug, Clone, Default)]
pub struct Pitfalls {
    /// A name such as `input.txt`, and its line.
    pub input_file: Option<(String, u64)>,
    /// The line of a name such as `output.txt`.
    pub output_file: Option<u64>,
    /// It may then read its input without moving the position of standard input.
    pub opens_stdin: bool,
    /// The line of `system("pause")`.
    pub pause: Option<u64>,
    /// Whether it lifts Python's guard against endless recursion.
    pub recurses_deeply: bool,
    /// A header or a function that only Windows has.
    pub windows_only: Option<&'static str>,
}

const WINDOWS_ONLY: [&str; 5] = ["windows.h", "conio.h", "stdafx.h", "tchar.h", "scanf_s"];

impl Pitfalls {
    pub fn of(source: &str, syntax: Syntax) -> Self {
        let mut pitfalls = Self::default();
        for (token, line) in tokens(source, syntax) {
            let (Text(text) | Word(text) | Header(text)) = token else {
                continue;
            };
            let is = |word: &&str| text.eq_ignore_ascii_case(word);
            pitfalls.windows_only = (pitfalls.windows_only).or(WINDOWS_ONLY.into_iter().find(is));
            if token == Word(text) {
                pitfalls.recurses_deeply |= text == "setrecursionlimit";
                continue;
            }
            pitfalls.opens_stdin |= text.ends_with("dev/stdin") || text.ends_with("/fd/0");
            pitfalls.pause = pitfalls.pause.or(is(&"pause").then_some(line));
            if ["txt", "in", "inp", "out"].contains(&&*extension(text)) || text.ends_with("/input")
            {
                match text.to_lowercase().contains("out") {
                    true => drop(pitfalls.output_file.get_or_insert(line)),
                    false => drop(pitfalls.input_file.get_or_insert((text.to_owned(), line))),
                }
            }
        }
        pitfalls
    }
}

/// The header that a C or C++ source includes before anything else.
pub fn first_header(source: &str) -> Option<&str> {
    let start: Vec<_> = tokens(source, Syntax::C).take(3).map(|it| it.0).collect();
    match start[..] {
        [Mark('#'), Word("include"), Text(header) | Header(header)] => Some(header),
        _ => None,
    }
}
