//! Finds things in a source that work on its author's own machine but fail on a judge.

use super::exit_code::UndefinedExitCode;
use super::family::Syntax;
use super::lexer::Token::{Header, Punct, Quoted, Word};
use super::lexer::{located_tokens, without_locations};
use crate::files::extension;

const WINDOWS_ONLY_NAMES: [&str; 5] = ["windows.h", "conio.h", "stdafx.h", "tchar.h", "scanf_s"];
const DATA_FILE_EXTENSIONS: [&str; 4] = ["txt", "in", "inp", "out"];

/// What a source contains that may explain a failure. Only the first of each kind is recorded.
#[derive(Debug, Clone, Default)]
pub struct Pitfalls {
    /// A file name such as `input.txt`, and its line.
    pub input_file: Option<FileMention>,
    /// The line of a file name such as `output.txt`.
    pub output_file_line: Option<u64>,
    /// Whether the source names standard input by a path such as `/dev/stdin`. The program may then
    /// read its input without moving the file position of standard input.
    pub opens_stdin: bool,
    /// The line of `system("pause")`.
    pub pause_line: Option<u64>,
    /// Whether the source changes the limit that guards Python against endless recursion.
    pub sets_recursion_limit: bool,
    /// A header or a function that only Windows has.
    pub windows_only: Option<&'static str>,
    pub undefined_exit_code: Option<UndefinedExitCode>,
}

/// A file's name in a source, with the line that it is on.
#[derive(Debug, Clone)]
pub struct FileMention {
    pub name: String,
    pub line: u64,
}

impl Pitfalls {
    pub fn of(source: &str, syntax: Syntax) -> Self {
        let mut pitfalls = Self::default();
        let located = located_tokens(source, syntax);
        let tokens = without_locations(&located);
        for (index, token) in located.iter().enumerate() {
            match tokens[..=index] {
                [.., Punct('#'), Word("include"), Quoted(path) | Header(path)] => {
                    pitfalls.check_for_windows_name(path);
                }
                [.., Word("system"), Punct('('), Quoted(command)]
                    if command.eq_ignore_ascii_case("pause") =>
                {
                    pitfalls.pause_line.get_or_insert(token.line);
                }
                [.., Word(word)] => {
                    pitfalls.check_for_windows_name(word);
                    pitfalls.sets_recursion_limit |= word == "setrecursionlimit";
                }
                [.., Quoted(text)] => pitfalls.check_literal(text, token.line),
                _ => {}
            }
        }
        if syntax == Syntax::C {
            pitfalls.undefined_exit_code = UndefinedExitCode::find(&located);
        }
        pitfalls
    }

    fn check_for_windows_name(&mut self, text: &str) {
        if self.windows_only.is_none() {
            self.windows_only = WINDOWS_ONLY_NAMES
                .into_iter()
                .find(|name| text.eq_ignore_ascii_case(name));
        }
    }

    fn check_literal(&mut self, text: &str, line: u64) {
        self.opens_stdin |= text.ends_with("dev/stdin") || text.ends_with("/fd/0");
        // A message or a docstring may end in a file's name. A path has spaces only among folders.
        let is_prose = text.contains('\n') || (text.contains(' ') && !text.contains(['/', '\\']));
        let names_data_file =
            DATA_FILE_EXTENSIONS.contains(&extension(text).as_str()) || text.ends_with("/input");
        if is_prose || !names_data_file {
            return;
        }
        if text.to_lowercase().contains("out") {
            self.output_file_line.get_or_insert(line);
        } else {
            self.input_file.get_or_insert(FileMention {
                name: text.to_owned(),
                line,
            });
        }
    }
}
