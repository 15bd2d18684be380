//! `extract`: only what a pattern captures in the answer and in the output is compared.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use super::compare::{Difference, Mismatch, compare_tokens};
use super::excerpt::position_in_characters;
use super::lexer::is_space;
use super::selection::{SelectedDifference, in_whole_text, position_at};
use crate::model::{Comparison, Pattern, Position};

/// How many captures are listed after the first wrong one. This is more than a diff shows.
const CAPTURES_AFTER_DIFFERENCE: usize = 8;
/// How many captures are listed before the first wrong one.
const CAPTURES_BEFORE_DIFFERENCE: usize = 1000;

/// Whether an output can be compared with `answer`: the pattern matches it, or it is empty.
pub fn fits_answer(pattern: &Pattern, answer: &[u8]) -> bool {
    is_blank(answer) || captures(pattern, &as_characters(answer)).next().is_some()
}

/// Compares the captures one by one, and returns `None` if they agree in number and order. The
/// selected texts have a capture on each line.
pub fn compare(
    pattern: &Pattern,
    answer: &[u8],
    output: &[u8],
    rule: Comparison,
) -> io::Result<Option<SelectedDifference>> {
    let answer = &*as_characters(answer);
    let output = &*as_characters(output);
    let mut expected_captures = captures(pattern, answer);
    let mut output_captures = captures(pattern, output);
    let mut index = 0;
    loop {
        let expected_range = expected_captures.next();
        let output_range = output_captures.next();
        if expected_range.is_none() && output_range.is_none() {
            return Ok(None);
        }
        let is_count_wrong = expected_range.is_none() || output_range.is_none();
        let expected_range = expected_range.unwrap_or(answer.len()..answer.len());
        let output_range = output_range.unwrap_or(output.len()..output.len());
        let expected = &answer[expected_range.clone()];
        let found = &output[output_range.clone()];
        let difference = if is_count_wrong {
            let expected_count = captures(pattern, answer).count();
            Some(count_difference(expected_count, index, output))
        } else if expected == found {
            None
        } else {
            compare_tokens(expected, found, rule)?
        };
        let Some(difference) = difference else {
            index += 1;
            continue;
        };
        let expected_list = CaptureList::around(index, pattern, answer);
        let output_list = CaptureList::around(index, pattern, output);
        let answer_start = position_at(answer, expected_range.start);
        let output_start = position_at(output, output_range.start);
        return Ok(Some(SelectedDifference {
            in_whole_answer: in_whole_text(difference.in_expected, answer_start),
            in_whole_output: position_in_characters(
                output,
                in_whole_text(difference.in_output, output_start),
            )?,
            difference: Difference {
                in_expected: in_whole_text(difference.in_expected, expected_list.focus),
                in_output: in_whole_text(difference.in_output, output_list.focus),
                ..difference
            },
            expected: expected_list.text,
            output: output_list.text,
        }));
    }
}

/// The difference where one text runs out of captures, after `agreed_count` of them agreed.
fn count_difference(expected_count: usize, agreed_count: usize, output: &[u8]) -> Difference {
    let mismatch = if is_blank(output) {
        Mismatch::Token {
            expected: None,
            output: None,
        }
    } else if agreed_count == expected_count {
        Mismatch::ExtraCapture
    } else if agreed_count == 0 {
        Mismatch::NoCapture
    } else {
        Mismatch::MissingCapture
    };
    let start = Position { line: 1, column: 1 };
    Difference {
        mismatch,
        in_expected: start,
        in_output: start,
    }
}

/// Some of a text's captures, each on a line of its own.
struct CaptureList {
    text: Vec<u8>,
    /// Where the capture of interest starts in `text`.
    focus: Position,
}

impl CaptureList {
    fn around(focus_index: usize, pattern: &Pattern, whole: &[u8]) -> Self {
        let first_index = focus_index.saturating_sub(CAPTURES_BEFORE_DIFFERENCE);
        let mut ranges = captures(pattern, whole).skip(first_index);
        let mut text = Vec::new();
        let mut append = |count: usize, text: &mut Vec<u8>| {
            for range in ranges.by_ref().take(count) {
                text.extend(&whole[range]);
                text.push(b'\n');
            }
        };
        append(focus_index - first_index, &mut text);
        let focus = position_at(&text, text.len());
        append(1 + CAPTURES_AFTER_DIFFERENCE, &mut text);
        Self { text, focus }
    }
}

/// The groups that take part in each match, or the whole match if none does. An empty match does
/// not count, since the number of those depends on the length of the prompts.
fn captures<'a>(pattern: &'a Pattern, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    pattern.regex().captures_iter(text).flat_map(|found| {
        let mut spans = found.iter().flatten();
        let Some(whole) = spans.next().filter(|whole| !whole.is_empty()) else {
            return Vec::new();
        };
        let mut ranges: Vec<_> = spans.map(|group| group.range()).collect();
        if ranges.is_empty() {
            ranges.push(whole.range());
        }
        ranges
    })
}

/// Gives each byte that is not UTF-8 a private-use character of its own. Otherwise `.` would stop at
/// such a byte, and the rest of a wrong value would go unseen.
fn as_characters(text: &[u8]) -> Cow<'_, [u8]> {
    const PRIVATE_USE_START: u32 = 0xE000;
    if str::from_utf8(text).is_ok() {
        return Cow::Borrowed(text);
    }
    let mut characters = String::new();
    for chunk in text.utf8_chunks() {
        characters += chunk.valid();
        let stand_in = |&byte: &u8| char::from_u32(PRIVATE_USE_START + u32::from(byte));
        characters.extend(chunk.invalid().iter().filter_map(stand_in));
    }
    Cow::Owned(characters.into_bytes())
}

fn is_blank(text: &[u8]) -> bool {
    text.iter().all(|&byte| is_space(byte))
}
