//! Collects what explains a failed case: the diff, a checker's message, a stack trace and a hint.
//! Test data is recorded only for a case that the run's [`Visibility`] shows.

mod detail;
mod digest;
mod hint;
mod prompts;
mod record;

use std::io::{self, Read};

use anyhow::Result;

use self::hint::{Hint, RunFacts};
use super::data::CaseData;
use crate::language::SourceInfo;
use crate::model::{Case, CaseReport, Diff, TerminalText, Verdict, Visibility};
use crate::sandbox::{Measurement, Output};

/// What is known about one run. The runner fills it in as it learns more, and then calls
/// [`Evidence::explain`].
pub struct Evidence<'a> {
    source_info: &'a SourceInfo,
    case: &'a Case,
    data: CaseData<'a>,
    measured: &'a Measurement,
    /// Whether the case's data may be recorded.
    is_shown: bool,
    /// The program's standard output. An interactive run has none.
    pub output: Option<&'a Output>,
    pub left_input_unread: bool,
    /// Whether the output was correct, whatever else went wrong.
    pub right_answer: bool,
    /// Whether the built-in comparison found the output wrong.
    wrong_output: bool,
    /// What the program and the interactor said to each other.
    pub transcript: Vec<u8>,
    terminal: Option<Vec<TerminalText>>,
    diff: Option<Diff>,
    /// What `diff` compares, if that is not standard output.
    diff_of: Option<String>,
    /// The message of the checker or interactor, if one of them judged the output.
    checker_message: Option<Vec<u8>>,
    /// A digest of what was judged, if that is not the whole of standard output.
    judged_digest: Option<String>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        source_info: &'a SourceInfo,
        case: &'a Case,
        data: CaseData<'a>,
        measured: &'a Measurement,
        visibility: Visibility,
    ) -> Self {
        Self {
            source_info,
            case,
            data,
            measured,
            is_shown: visibility.shows(case),
            output: None,
            left_input_unread: false,
            right_answer: false,
            wrong_output: false,
            transcript: Vec::new(),
            terminal: None,
            diff: None,
            diff_of: None,
            checker_message: None,
            judged_digest: None,
        }
    }

    /// Whether the case's data may be recorded.
    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Adds a hint to the report of a failure, and the case's data if that may be shown.
    pub fn explain(self, report: &mut CaseReport) -> Result<()> {
        if matches!(report.verdict, Verdict::Accepted | Verdict::JudgeError) {
            return Ok(());
        }
        // A hint only guesses at the cause, so it is left out if the sanitizers have found it.
        if report.sanitizer.is_none()
            && let Some(hint) = self.hint(report.verdict)?
        {
            report.reason += &format!("; {}", hint.text);
            report.cause = Some(hint.cause.into());
        }
        if matches!(
            report.verdict,
            Verdict::WrongAnswer | Verdict::PresentationError
        ) {
            report.output_digest = Some(self.wrong_output_digest()?);
        }
        if self.is_shown {
            report.detail = Some(Box::new(self.detail(report.verdict)?));
        }
        Ok(())
    }

    /// A digest of what was judged and of how the program ended. In a dialogue, the interactor's
    /// message stands for the output.
    fn wrong_output_digest(&self) -> io::Result<String> {
        let judged = match (&self.judged_digest, self.output) {
            (Some(digest), _) => digest.clone(),
            (None, Some(output)) => digest::of_tokens(output.reader())?,
            // How the program ends depends on when the interactor stops listening.
            (None, None) => {
                return digest::of_tokens(self.checker_message.as_deref().unwrap_or_default());
            }
        };
        digest::of_tokens(format!("{judged} {:?}", self.measured.exit).as_bytes())
    }

    fn hint(&self, verdict: Verdict) -> io::Result<Option<Hint>> {
        // The hints are about reading input and printing an answer, which a call need not do.
        if self.case.rules.call.is_some() {
            return Ok(None);
        }
        let output = match self.output {
            Some(output) => read_if_short(output.reader())?,
            None => None,
        };
        let facts = RunFacts {
            verdict,
            left_input_unread: self.left_input_unread,
            printed_nothing: output.as_ref().is_some_and(Vec::is_empty),
            right_answer: self.right_answer,
            wrong_output: self.wrong_output,
            exit: self
                .measured
                .exceeded
                .is_none()
                .then_some(self.measured.exit),
            stderr: &self.measured.stderr_end,
            may_use_files: self.case.goes_beyond_streams() || self.case.rules.has_named_streams(),
        };
        if let Some(hint) = hint::from_source(&self.source_info.pitfalls, &facts) {
            return Ok(Some(hint));
        }
        // Where a checker decides, the stored answer is only one of many, so it gives no hint.
        if verdict == Verdict::WrongAnswer
            && !self.right_answer
            && !self.case.rules.allows_prompts()
            && self.checker_message.is_none()
            && let Some(output) = output
            && let Some(answer) = read_if_short(self.data.answer.open(self.case.rules.comparison)?)?
        {
            return Ok(hint::from_output(&answer, &output));
        }
        Ok(None)
    }
}

/// The whole of `text`, or `None` if it is too long to get a hint.
fn read_if_short(text: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let size = text.take(hint::MAX_BYTES).read_to_end(&mut bytes)?;
    Ok((size < hint::MAX_BYTES as usize).then_some(bytes))
}
