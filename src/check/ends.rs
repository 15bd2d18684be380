//! `compare = "ends"`: the output's last tokens must be the answer's.

use std::io;

use bstr::ByteSlice;

use super::compare::compare_tokens;
use super::excerpt::position_in_characters;
use super::lexer::is_space;
use super::selection::{SelectedDifference, in_whole_text, position_at};
use crate::model::Comparison;

/// The characters that can end a label. None of them continues a word or a number, so `142`, `-42`
/// and `1.42` do not end in `42`.
const LABEL_ENDS: [char; 8] = [':', '=', '>', '?', '$', '：', '＝', '？'];

/// Whether `answer` has a word that ends as a prompt or a label does, such as `Width:`.
pub fn has_label(answer: &str) -> bool {
    answer
        .split_whitespace()
        .any(|word| word.ends_with(LABEL_ENDS) && word.contains(char::is_alphabetic))
}

/// Compares the end of `output` with `answer`, and returns `None` if it is right.
pub fn compare(
    answer: Vec<u8>,
    mut output: Vec<u8>,
    rule: Comparison,
) -> io::Result<Option<SelectedDifference>> {
    let start = ending_start(&answer, &output);
    let Some(difference) = compare_tokens(&answer[..], &output[start..], rule)? else {
        return Ok(None);
    };
    let in_whole_output = in_whole_text(difference.in_output, position_at(&output, start));
    let in_whole_output = position_in_characters(&output[..], in_whole_output)?;
    output.drain(..start);
    Ok(Some(SelectedDifference {
        in_whole_answer: difference.in_expected,
        in_whole_output,
        difference,
        expected: answer,
        output,
    }))
}

/// Whether the text that `ends` would skip can be a prompt or a label. More numbers cannot.
pub fn skips_prompt(answer: &[u8], output: &[u8]) -> bool {
    has_prompt_characters(&output[..ending_start(answer, output)])
}

/// Whether `text` has a letter, or a character that ends a label.
pub fn has_prompt_characters(text: &[u8]) -> bool {
    text.chars()
        .any(|character| character.is_alphabetic() || LABEL_ENDS.contains(&character))
}

/// The offset of the part of `output` that is compared. All of it is compared with an empty answer.
fn ending_start(answer: &[u8], output: &[u8]) -> usize {
    let mut answer_tokens = answer
        .split(|&byte| is_space(byte))
        .filter(|token| !token.is_empty());
    let Some(first_expected) = answer_tokens.next() else {
        return 0;
    };
    let mut token_starts = (0..output.len())
        .rev()
        .filter(|&index| !is_space(output[index]) && (index == 0 || is_space(output[index - 1])));
    let Some(start) = token_starts.nth(answer_tokens.count()) else {
        return 0;
    };
    let first_token = output[start..].split(|&byte| is_space(byte)).next();
    start + label_length(first_expected, first_token.unwrap_or_default())
}

/// The length of the label at the start of `token`. What follows the label has as many of the
/// [`LABEL_ENDS`] as `expected` has, so `Time:12:30` ends in `12:30`.
fn label_length(expected: &[u8], token: &[u8]) -> usize {
    let is_label_end = |character: &char| LABEL_ENDS.contains(character);
    let count_in_expected = expected.chars().filter(is_label_end).count();
    let mut label_ends = token
        .char_indices()
        .rev()
        .filter_map(|(_, end, character)| is_label_end(&character).then_some(end));
    // A token that is all label, such as `Sum:`, is kept whole, so that a reason can quote it.
    label_ends
        .nth(count_in_expected)
        .filter(|&end| end < token.len())
        .unwrap_or(0)
}
