//! Gathers what explains a failed case. Whether any of its data may be shown is decided here alone.

use std::io::{self, Read};

use anyhow::Result;
use bstr::ByteSlice;

use super::checkers::CheckerResult;
use super::data::Data;
use super::hint;
use super::hint::RunFacts;
use super::verdict;
use super::verdict::Ruling;
use crate::check::{Difference, excerpt};
use crate::language::SourceInfo;
use crate::language::crash::Trace;
use crate::model::{Case, CaseReport, Comparison, Credit, Detail, Diff, Excerpt, Layout, Verdict};
use crate::sandbox::{Measurement, Output};

const INPUT_LINES: usize = 15;
const OUTPUT_LINES: usize = 5;
const MESSAGE_LINES: usize = 8;
const DIALOGUE_LINES: usize = 20;

pub struct Evidence<'a> {
    source_info: &'a SourceInfo,
    rule: Comparison,
    input: Data<'a>,
    answer: Data<'a>,
    measured: &'a Measurement,
    pub is_shown: bool,
    pub output: Option<&'a Output>,
    pub left_input_unread: bool,
    pub right_answer: bool,
    pub dialogue: Option<Vec<u8>>,
    diff: Option<Diff>,
    /// Set if a checker or an interactor gave the verdict.
    message: Option<Vec<u8>>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        source_info: &'a SourceInfo,
        case: &Case,
        [input, answer]: [Data<'a>; 2],
        measured: &'a Measurement,
        is_shown: bool,
    ) -> Self {
        Self {
            source_info,
            rule: case.rules.comparison,
            input,
            answer,
            measured,
            is_shown,
            output: None,
            left_input_unread: false,
            right_answer: false,
            dialogue: None,
            diff: None,
            message: None,
        }
    }

    pub fn of_difference(&mut self, difference: Option<Difference>) -> Result<Ruling> {
        let Some(at) = difference else {
            return Ok((Verdict::Accepted, String::new()));
        };
        if let Some(output) = self.output.filter(|_| self.is_shown) {
            self.diff = Some(Diff {
                expected: excerpt::around(self.answer.open(self.rule)?, at.in_expected)?,
                output: excerpt::around(output.reader(), at.in_output)?,
                first_difference: excerpt::in_characters(output.reader(), at.in_output)?,
                exact: self.rule.layout == Layout::Exact,
            });
        }
        Ok(verdict::wrong_output(
            &at,
            self.diff.as_ref().map(|it| it.first_difference),
        ))
    }

    pub fn of_finding(&mut self, finding: CheckerResult) -> Ruling {
        let said = excerpt::start(finding.message.trim(), 1)
            .ok()
            .filter(|it| self.is_shown && !it.text.is_empty());
        let said = said.map(|it| it.text.trim_end().to_owned());
        let reason = match (finding.verdict, finding.credit, said) {
            (Verdict::Accepted, ..) => String::new(),
            (Verdict::JudgeError, _, None) => finding.fault,
            (Verdict::JudgeError, _, Some(said)) => format!("{} (it said: {said})", finding.fault),
            (_, Some(Credit::Share(share)), said) if share > 0.0 => {
                let said = said.map_or(String::new(), |it| format!(": {it}"));
                format!(
                    "partly right, for {}% of the case{said}",
                    (share * 1000.0).round() / 10.0
                )
            }
            (_, _, Some(said)) => said,
            (Verdict::PresentationError, ..) => {
                "the output is not in the form that is asked for".into()
            }
            _ => "wrong answer".into(),
        };
        self.message = Some(finding.message);
        (finding.verdict, reason)
    }

    pub fn explained(self, mut report: CaseReport) -> Result<CaseReport> {
        if matches!(report.verdict, Verdict::Accepted | Verdict::JudgeError) {
            return Ok(report);
        }
        if let Some(hint) = self.hint(report.verdict)? {
            report.reason += &format!("; {hint}");
        }
        if self.is_shown {
            report.detail = Some(Box::new(self.detail(report.verdict)?));
        }
        Ok(report)
    }

    fn hint(&self, verdict: Verdict) -> io::Result<Option<String>> {
        let output = (self
            .output
            .map(|it| whole_if_short(it.reader()))
            .transpose()?)
        .flatten();
        let conduct = RunFacts {
            verdict,
            left_input_unread: self.left_input_unread,
            printed_nothing: output.as_ref().is_some_and(Vec::is_empty),
            right_answer: self.right_answer,
            stderr: &self.measured.stderr_end,
        };
        let mut hint = hint::from_source(&self.source_info.pitfalls, &conduct);
        // Where a checker decides, the answer on file is only one of many.
        if let (None, None, Verdict::WrongAnswer, Some(output)) =
            (&hint, &self.message, verdict, output)
        {
            let expected = whole_if_short(self.answer.open(self.rule)?)?;
            hint = expected
                .and_then(|it| hint::from_output(&it, &output))
                .map(String::from);
        }
        Ok(hint)
    }

    fn detail(self, verdict: Verdict) -> Result<Detail> {
        let unless_empty = |excerpt: Excerpt| (!excerpt.text.is_empty()).then_some(excerpt);
        let is_about_output = matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError);
        let diff = self.diff.filter(|_| is_about_output);
        let output = self.output.filter(|_| diff.is_none());
        let message = self.message.filter(|_| is_about_output).unwrap_or_default();
        Ok(Detail {
            input: excerpt::start(self.input.as_input(self.rule)?.reader(), INPUT_LINES)?,
            output: (output
                .map(|it| excerpt::start(it.reader(), OUTPUT_LINES))
                .transpose()?)
            .and_then(unless_empty),
            dialogue: unless_empty(excerpt::end(
                &self.dialogue.unwrap_or_default(),
                DIALOGUE_LINES,
            )?),
            checker_message: unless_empty(excerpt::start(message.trim(), MESSAGE_LINES)?),
            stderr: unless_empty(
                Trace::new(self.source_info, self.measured).excerpt(MESSAGE_LINES)?,
            ),
            diff,
        })
    }
}

fn whole_if_short(text: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut start = Vec::new();
    let size = text.take(hint::MAX_BYTES).read_to_end(&mut start)?;
    Ok((size < hint::MAX_BYTES as usize).then_some(start))
}
