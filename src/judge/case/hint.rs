//! Names the familiar cause of a failure. A hint holds no text that the program printed, so it may
//! be given for a hidden case too.

use bstr::ByteSlice;

use crate::language::syntax::Pitfalls;
use crate::model::Verdict;

/// A longer answer or output gets no hint.
pub const MAX_BYTES: u64 = 1 << 20;

/// What a failed run did.
pub struct RunFacts<'a> {
    pub verdict: Verdict,
    pub left_input_unread: bool,
    pub printed_nothing: bool,
    pub right_answer: bool,
    pub stderr: &'a [u8],
}

/// A habit alone proves nothing: it may be switched off on a judge, as by `#ifndef ONLINE_JUDGE`.
pub fn from_source(pitfalls: &Pitfalls, run: &RunFacts) -> Option<String> {
    if let Some((name, line)) = &pitfalls.input_file
        && (run.left_input_unread && !pitfalls.opens_stdin || run.stderr.contains_str(name))
    {
        return Some(format!(
            "line {line} opens a local input file: read standard input instead"
        ));
    }
    match (run.verdict, pitfalls.output_file, pitfalls.pause) {
        (Verdict::WrongAnswer, Some(line), _) if run.printed_nothing => Some(format!(
            "line {line} opens an output file: print to standard output instead"
        )),
        (Verdict::RuntimeError, _, Some(line)) if run.right_answer => Some(format!(
            "line {line} calls system(\"pause\"), which only Windows has"
        )),
        (Verdict::MemoryLimitExceeded, ..) if pitfalls.recurses_deeply => {
            Some("it raises the recursion limit, so this may be a stack overflow".into())
        }
        _ => None,
    }
}

pub fn from_output(expected: &[u8], output: &[u8]) -> Option<&'static str> {
    let (wanted, printed) = (lines(expected), lines(output));
    let (first, last) = (printed.first()?, printed.last()?);
    let (first_wanted, last_wanted) = (wanted.first()?, wanted.last()?);
    if is_prompt(first) && !is_prompt(first_wanted) {
        return Some("it prints a prompt: print only the answer");
    }
    let mut rest = printed.iter();
    if printed.len() > wanted.len() && wanted.iter().all(|line| rest.any(|it| it == line)) {
        return match (printed.ends_with(&wanted), printed.starts_with(&wanted)) {
            (true, _) => {
                Some("the right answer comes last, after extra lines: remove the debug output")
            }
            (_, true) => {
                Some("the right answer comes first, and then extra lines: remove the debug output")
            }
            // One short line turns up by chance in any dump.
            _ => (wanted.len() > 2)
                .then_some("the right lines are there among extra ones: remove the debug output"),
        };
    }
    let label = last
        .strip_suffix(*last_wanted)
        .filter(|it| it.ends_with(b" ") || it.ends_with(b":") || it.ends_with(b"="))?;
    (label.chars().any(char::is_alphabetic) && printed.len() >= wanted.len())
        .then_some("a label comes before the answer: print only the answer")
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.lines()
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .collect()
}

fn is_prompt(line: &[u8]) -> bool {
    let line = line[..line.len().min(200)].to_lowercase();
    let mut words = line.split(|it| it.is_ascii() && !it.is_ascii_alphabetic());
    line.contains_str("입력")
        || words.any(|word| [&b"enter"[..], b"input", b"please"].contains(&word))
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
                    .is_none_or(|(given, hint)| given.contains(hint)),
                "{output}"
            );
        }
    }
}
