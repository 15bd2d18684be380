//! Recognises the familiar causes of a failure, such as a prompt or leftover debug output.
//!
//! A hint quotes nothing that the program printed, so it may be given for a hidden case too.

use bstr::ByteSlice;

use crate::language::syntax::{FileMention, Pitfalls, UndefinedBy, UndefinedExitCode};
use crate::model::Verdict;
use crate::sandbox::Exit;

/// An answer or output of this size or more gets no hint.
pub const MAX_BYTES: u64 = 1 << 20;

const DEBUG_OUTPUT: &str = "it prints extra lines beside the right answer";

/// A familiar cause of a failure.
#[derive(Debug)]
pub struct Hint {
    /// The cause in the same words for every program that has it.
    pub cause: &'static str,
    /// The advice for this program's author, which may name a line.
    pub text: String,
}

impl Hint {
    fn new(cause: &'static str, text: impl Into<String>) -> Self {
        Self {
            cause,
            text: text.into(),
        }
    }
}

/// What a failed run did.
pub struct RunFacts<'a> {
    pub verdict: Verdict,
    pub left_input_unread: bool,
    pub printed_nothing: bool,
    pub right_answer: bool,
    /// Whether the output was compared and found wrong. It may also have been left unjudged.
    pub wrong_output: bool,
    /// How the program ended, unless the grader stopped it.
    pub exit: Option<Exit>,
    pub stderr: &'a [u8],
    /// Whether the case is about arguments, files or a call, so that opening a file is no mistake.
    pub may_use_files: bool,
}

/// A hint about a pitfall in the source, if the run shows that pitfall's effect.
///
/// The source alone proves nothing, because the code may be switched off on a judge, as by
/// `#ifndef ONLINE_JUDGE`.
pub fn from_source(pitfalls: &Pitfalls, run: &RunFacts) -> Option<Hint> {
    if let Some(FileMention { name, line }) = &pitfalls.input_file
        && !run.may_use_files
        && (run.left_input_unread && !pitfalls.opens_stdin || run.stderr.contains_str(name))
    {
        return Some(Hint::new(
            "it opens a local input file",
            format!("line {line} opens a local input file: read standard input instead"),
        ));
    }
    if let Some(undefined) = &pitfalls.undefined_exit_code
        && let Some(hint) = from_exit_code(undefined, run)
    {
        return Some(hint);
    }
    match run.verdict {
        Verdict::WrongAnswer if run.printed_nothing && !run.may_use_files => {
            pitfalls.output_file_line.map(|line| {
                Hint::new(
                    "it writes its answer to a file",
                    format!("line {line} opens an output file: print to standard output instead"),
                )
            })
        }
        Verdict::RuntimeError if run.right_answer => pitfalls.pause_line.map(|line| {
            Hint::new(
                "it calls system(\"pause\")",
                format!("line {line} calls system(\"pause\"), which only Windows has"),
            )
        }),
        Verdict::MemoryLimitExceeded if pitfalls.sets_recursion_limit => Some(Hint::new(
            "it raises the recursion limit, and runs out of memory",
            "it raises the recursion limit, so this may be a stack overflow",
        )),
        _ => None,
    }
}

/// A hint for a run that failed because `main` left its exit code undefined.
fn from_exit_code(undefined: &UndefinedExitCode, run: &RunFacts) -> Option<Hint> {
    let (Verdict::RuntimeError, Some(Exit::Code(code))) = (run.verdict, run.exit) else {
        return None;
    };
    if undefined
        .deliberate_codes
        .contains(&u8::try_from(code).ok()?)
    {
        return None;
    }
    let mistake = match undefined.cause {
        UndefinedBy::VoidMain => "is `void`",
        UndefinedBy::EmptyReturn => "returns no value",
        UndefinedBy::MissingReturn => "does not end in a `return`",
    };
    let line = undefined.line;
    let remark = if run.wrong_output {
        "; the output is wrong too"
    } else {
        ""
    };
    Some(Hint::new(
        "`main` does not return 0",
        format!("`main` at line {line} {mistake}: use `int main` and return 0{remark}"),
    ))
}

/// A hint about an output that holds more than the answer: a prompt, extra lines or a label.
pub fn from_output(expected: &[u8], output: &[u8]) -> Option<Hint> {
    let expected = non_blank_lines(expected);
    let output = non_blank_lines(output);
    let (first_expected, first_output) = expected.first().zip(output.first())?;
    if is_prompt(first_output) && !is_prompt(first_expected) {
        return Some(Hint::new(
            "it prints a prompt",
            "it prints a prompt: print only the answer",
        ));
    }
    if output.len() > expected.len() && is_subsequence(&expected, &output) {
        let text = if output.ends_with(&expected) {
            Some("the right answer comes last, after extra lines: remove the debug output")
        } else if output.starts_with(&expected) {
            Some("the right answer comes first, and then extra lines: remove the debug output")
        } else if expected.len() > 2 {
            Some("the right lines are there among extra ones: remove the debug output")
        } else {
            // One or two short lines turn up by chance in any debug output.
            None
        };
        return text.map(|text| Hint::new(DEBUG_OUTPUT, text));
    }
    let before_answer = output.last()?.strip_suffix(*expected.last()?)?;
    (is_label(before_answer) && output.len() >= expected.len()).then(|| {
        Hint::new(
            "a label comes before the answer",
            "a label comes before the answer: print only the answer",
        )
    })
}

fn non_blank_lines(text: &[u8]) -> Vec<&[u8]> {
    text.lines()
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .collect()
}

/// Whether all the `wanted` lines are among `lines`, in their order.
fn is_subsequence(wanted: &[&[u8]], lines: &[&[u8]]) -> bool {
    let mut remaining = lines.iter();
    wanted
        .iter()
        .all(|wanted| remaining.any(|line| line == wanted))
}

/// Whether the line asks for input, in English or in Korean.
fn is_prompt(line: &[u8]) -> bool {
    let line = line[..line.len().min(200)].to_lowercase();
    let mut words = line.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    line.contains_str("입력")
        || words.any(|word| [&b"enter"[..], b"input", b"please"].contains(&word))
}

/// Whether the text looks like `Answer: ` or `sum=`.
fn is_label(text: &[u8]) -> bool {
    matches!(text.last(), Some(b' ' | b':' | b'=')) && text.chars().any(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_familiar_shape_gets_a_hint() {
        for (expected, output, hint) in [
            ("16\n", "2 2\n4 4\n16\n", Some("comes last")),
            ("16\n", "16\ntook 3 ms\n", Some("comes first")),
            ("1\n2\n3\n", "1\nx\n2\nx\n3\n", Some("among extra")),
            ("16\n", "Enter n:16\n", Some("prompt")),
            ("16\n", "N을 입력하세요: 8\n", Some("prompt")),
            ("16\n", "Answer: 16\n", Some("label")),
            ("16\n", "116\n", None),
            ("16\n", "8\n16\n4\n", None),
            ("16\n", "center\n", None),
            ("Invalid input\n", "Valid input\n", None),
            ("", "1\n", None),
        ] {
            let given = from_output(expected.as_bytes(), output.as_bytes());
            assert_eq!(given.is_some(), hint.is_some(), "{output}: {given:?}");
            assert!(
                given
                    .zip(hint)
                    .is_none_or(|(given, hint)| given.text.contains(hint)),
                "{output}"
            );
        }
    }
}
