//! Records the result of a comparison or a checker, and turns that result into a judgement.

use std::io::Read;

use anyhow::Result;
use bstr::ByteSlice;

use super::{Evidence, digest};
use crate::check::{Difference, SelectedDifference, excerpt};
use crate::judge::case::checkers::CheckerResult;
use crate::judge::case::data::{DataFile, OutputDifference};
use crate::judge::case::verdict::{self, Judgement};
use crate::model::{Comparison, Credit, Diff, Layout, Verdict};

impl Evidence<'_> {
    /// Notes that the verdict is about `text`, such as a returned value, and not about standard output.
    pub fn record_judged_text(&mut self, text: impl Read) -> Result<()> {
        self.judged_digest = Some(digest::of_tokens(text)?);
        Ok(())
    }

    /// Keeps the diff from the built-in comparison, and returns the judgement on the output.
    pub fn record_comparison(&mut self, difference: Option<OutputDifference>) -> Result<Judgement> {
        let (Some(difference), Some(output)) = (difference, self.output) else {
            return Ok(Judgement::new(Verdict::Accepted, ""));
        };
        self.wrong_output = true;
        match difference {
            OutputDifference::Whole(difference) => self.record_difference(
                &difference,
                self.data.answer,
                || output.reader(),
                self.case.rules.comparison,
            ),
            OutputDifference::Selected(selected) => self.record_selection(&selected),
        }
    }

    /// Keeps the diff of what `ends` or `extract` selected. The reason points into the whole output.
    fn record_selection(&mut self, selected: &SelectedDifference) -> Result<Judgement> {
        self.record_judged_text(&selected.output[..])?;
        let difference = &selected.difference;
        if !self.is_shown {
            return Ok(verdict::wrong_output(difference, None));
        }
        self.diff = Some(Diff {
            expected: excerpt::around(&selected.expected[..], difference.in_expected)?,
            output: excerpt::around(&selected.output[..], difference.in_output)?,
            first_difference: excerpt::position_in_characters(
                &selected.output[..],
                difference.in_output,
            )?,
            exact: false,
        });
        let subject = match self.case.rules.extract {
            Some(_) => "extracted values",
            None => "ending",
        };
        self.diff_of = Some(subject.into());
        Ok(verdict::wrong_output(
            difference,
            Some(selected.in_whole_output),
        ))
    }

    /// Compares standard error or a file with `answer`, and keeps the diff under `name`. Returns the
    /// judgement if they differ, with a reason that starts with `subject`.
    pub fn compare_other_output<Text: Read>(
        &mut self,
        subject: &str,
        name: &str,
        answer: DataFile,
        open_output: impl Fn() -> Text,
    ) -> Result<Option<Judgement>> {
        let comparison = self.case.rules.comparison.for_other_outputs();
        let Some(difference) = answer.compare(&open_output, comparison)? else {
            return Ok(None);
        };
        self.record_judged_text(name.as_bytes().chain(&b" "[..]).chain(open_output()))?;
        let is_empty = open_output().read(&mut [0])? == 0;
        let mut judgement = self.record_difference(&difference, answer, open_output, comparison)?;
        judgement.reason = if is_empty {
            format!("{subject} is empty")
        } else {
            format!("in {subject}: {}", judgement.reason)
        };
        self.diff_of = Some(name.to_owned());
        Ok(Some(judgement))
    }

    fn record_difference<Text: Read>(
        &mut self,
        difference: &Difference,
        answer: DataFile,
        open_output: impl Fn() -> Text,
        comparison: Comparison,
    ) -> Result<Judgement> {
        if self.is_shown {
            self.diff = Some(Diff {
                expected: excerpt::around(answer.open(comparison)?, difference.in_expected)?,
                output: excerpt::around(open_output(), difference.in_output)?,
                first_difference: excerpt::position_in_characters(
                    open_output(),
                    difference.in_output,
                )?,
                exact: comparison.layout == Layout::Exact,
            });
        }
        let position = self.diff.as_ref().map(|diff| diff.first_difference);
        Ok(verdict::wrong_output(difference, position))
    }

    /// Keeps the message of a checker or an interactor, and returns its judgement.
    pub fn record_checker_result(&mut self, result: CheckerResult) -> Judgement {
        let first_line = excerpt::first_lines(result.message.trim(), 1)
            .ok()
            .filter(|line| self.is_shown && !line.text.is_empty())
            .map(|line| line.text.trim_end().to_owned());
        let reason = match (result.verdict, result.credit, first_line) {
            (Verdict::Accepted, ..) => String::new(),
            (Verdict::JudgeError, _, None) => result.fault,
            (Verdict::JudgeError, _, Some(line)) => format!("{} (it said: {line})", result.fault),
            (_, Some(Credit::Share(share)), line) if share > 0.0 => {
                let percent = (share * 1000.0).round() / 10.0;
                let quote = line.map_or(String::new(), |line| format!(": {line}"));
                format!("partly right, for {percent}% of the case{quote}")
            }
            (_, _, Some(line)) => line,
            (Verdict::PresentationError, ..) => "the output is not in the required format".into(),
            _ => "wrong answer".into(),
        };
        self.checker_message = Some(result.message);
        Judgement {
            credit: result.credit,
            next_pass: result.next_pass,
            ..Judgement::new(result.verdict, reason)
        }
    }
}
