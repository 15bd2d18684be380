//! Recognises a wrong output that has prompts, and shows its run as it looks in a terminal.

use std::io::Read;

use anyhow::Result;
use bstr::ByteSlice;

use super::{Evidence, read_if_short};
use crate::check::ends;
use crate::judge::case::result::CaseError;
use crate::model::TerminalText;
use crate::sandbox::{Input, Job, Sandbox};

// A run is repeated in a terminal only if its input and its output are each this small.
const MAX_REPLAYED_BYTES: usize = 2 << 10;
const MAX_REPLAYED_LINES: usize = 20;

impl Evidence<'_> {
    /// Whether the output is wrong, and has a prompt or a label before the answer's place. A long
    /// output is not looked at.
    pub fn has_prompt_before_answer(&self) -> Result<bool> {
        let Some(output) = self.output.filter(|_| self.wrong_output) else {
            return Ok(false);
        };
        let Some(output) =
            read_if_short(output.reader())?.filter(|output| ends::has_prompt_characters(output))
        else {
            return Ok(false);
        };
        let answer = read_if_short(self.data.answer.open(self.case.rules.comparison)?)?;
        Ok(answer.is_some_and(|answer| ends::skips_prompt(&answer, &output)))
    }

    /// Repeats a run whose output is wrong and may hold prompts, to see where the input belongs in
    /// that output. The verdict is already decided, so nothing that happens here can change it.
    pub fn replay_in_terminal(
        &mut self,
        sandbox: &Sandbox,
        job: &Job,
        stdin: &Input,
    ) -> Result<(), CaseError> {
        let Some(output) = self.output.filter(|_| self.wrong_output) else {
            return Ok(());
        };
        let (Some(input), Some(output)) = (
            read_if_replayable(stdin.reader()),
            read_if_replayable(output.reader()),
        ) else {
            return Ok(());
        };
        let has_extra_text = self.case.rules.allows_prompts() || self.has_prompt_before_answer()?;
        let Some(input) = as_typed_lines(&input).filter(|_| has_extra_text) else {
            return Ok(());
        };
        // The screen is worth showing only if something was printed before a line was typed.
        let has_prompt = |screen: &Vec<TerminalText>| {
            screen
                .windows(2)
                .any(|pair| !pair[0].typed && pair[1].typed)
        };
        self.terminal = sandbox.replay(job, input, &output)?.filter(has_prompt);
        Ok(())
    }
}

/// The whole of `text`, unless it is empty or too long for a run in a terminal.
fn read_if_replayable(text: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    text.take(MAX_REPLAYED_BYTES as u64)
        .read_to_end(&mut bytes)
        .ok()?;
    let is_small = (1..MAX_REPLAYED_BYTES).contains(&bytes.len())
        && bytes.lines().count() <= MAX_REPLAYED_LINES;
    is_small.then_some(bytes)
}

/// The input as text, if a terminal would pass it to the program unchanged.
fn as_typed_lines(input: &[u8]) -> Option<&str> {
    let is_terminal_command =
        |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    let text = input.to_str().ok()?;
    (text.ends_with('\n') && !text.contains(is_terminal_command)).then_some(text)
}
