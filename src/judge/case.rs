//! Runs one program on one case, and records the result with what explains it.

use std::io::Read;
use std::time::Duration;

use anyhow::Result;

use super::crash::Trace;
use super::data::Data;
use super::hint::{self, Conduct};
use super::verdict::{self, Ruling};
use crate::check::{Difference, excerpt};
use crate::language::{Draft, Program, is_doubtful};
use crate::model::{Case, CaseReport, Comparison, Detail, Diff, Layout, Problem, Verdict};
use crate::sandbox::{Exit, Input, Measurement, Run, RunError, Sandbox};

const INPUT_LINES: usize = 15;
const OUTPUT_LINES: usize = 5;
const STDERR_LINES: usize = 8;

pub struct Trial<'a> {
    pub sandbox: &'a Sandbox,
    pub program: &'a Program,
    pub draft: &'a Draft,
    pub problem: &'a Problem,
    pub reveal: bool,
}

impl Trial<'_> {
    /// The result, and whether it is the program's alone, owing nothing to the host or its load.
    /// `files` are the input and the answer. `None` if the grading was interrupted.
    pub fn run(&self, case: &Case, files: [Data; 2]) -> Option<(CaseReport, bool)> {
        let error = match self.try_run(case, files) {
            Ok(result) => return Some(result),
            Err(error) => error,
        };
        let ruling = match error.downcast_ref() {
            Some(RunError::Cancelled) => return None,
            Some(RunError::NotExecutable(_)) if self.program.starts_itself() => (
                Verdict::RuntimeError,
                format!(
                    "{error:#}; it may be for another machine, or have a #! line that ends in CRLF or names no program"
                ),
            ),
            _ => (Verdict::JudgeError, format!("{error:#}")),
        };
        Some((record(case, &Measurement::default(), ruling, None), false))
    }

    fn try_run(&self, case: &Case, [input, answer]: [Data; 2]) -> Result<(CaseReport, bool)> {
        let rule = self.problem.comparison;
        let limits = self.program.limits(self.problem.limits);
        let input = input.as_input(rule)?;
        let run = self.program.run(self.sandbox, &[], limits, &input)?;
        let shown = self.reveal || !case.hidden;

        let (mut diff, mut right_answer) = (None, false);
        let mut ruling = match verdict::broken_limit(&run.measured, limits) {
            Some(ruling) => ruling,
            None => {
                let difference = answer.compare(|| run.stdout.reader(), rule)?;
                right_answer = difference.is_none();
                match (
                    crashed(self.program, self.draft, &run.measured, Some(right_answer)),
                    difference,
                ) {
                    (Some(ruling), _) => ruling,
                    (None, None) => (Verdict::Accepted, String::new()),
                    (None, Some(difference)) => {
                        diff = shown
                            .then(|| both_sides(answer, &run, &difference, rule))
                            .transpose()?;
                        verdict::wrong_output(
                            &difference,
                            diff.as_ref().map(|it| it.first_difference),
                        )
                    }
                }
            }
        };
        let mut detail = None;
        if ruling.0 != Verdict::Accepted {
            if let Some(hint) = self.hint(answer, (&input, &run), ruling.0, right_answer)? {
                ruling.1 += &format!("; {hint}");
            }
            detail = shown.then(|| self.detail(&input, &run, diff)).transpose()?;
        }
        let is_settled = !is_doubtful(&run.measured, limits);
        Ok((record(case, &run.measured, ruling, detail), is_settled))
    }

    fn hint(
        &self,
        answer: Data,
        (input, run): (&Input, &Run),
        verdict: Verdict,
        right_answer: bool,
    ) -> Result<Option<String>> {
        let start_of = |text: &mut dyn Read| {
            let mut start = Vec::new();
            let size = text.take(hint::MAX_BYTES).read_to_end(&mut start)?;
            Ok::<_, std::io::Error>((size < hint::MAX_BYTES as usize).then_some(start))
        };
        let output = start_of(&mut run.stdout.reader())?;
        let conduct = Conduct {
            verdict,
            left_input_unread: input.is_unread()?,
            printed_nothing: output.as_ref().is_some_and(Vec::is_empty),
            right_answer,
            stderr: &run.measured.stderr_end,
        };
        let mut hint = hint::from_source(&self.draft.habits, &conduct);
        if let (None, Verdict::WrongAnswer, Some(output)) = (&hint, verdict, output) {
            let expected = start_of(&mut answer.open(self.problem.comparison)?)?;
            hint = expected
                .and_then(|it| hint::from_output(&it, &output))
                .map(String::from);
        }
        Ok(hint)
    }

    fn detail(&self, input: &Input, run: &Run, diff: Option<Diff>) -> Result<Box<Detail>> {
        let output = excerpt::start(run.stdout.reader(), OUTPUT_LINES)?;
        let stderr = Trace::new(self.draft, &run.measured).excerpt(STDERR_LINES)?;
        Ok(Box::new(Detail {
            input: excerpt::start(input.reader(), INPUT_LINES)?,
            output: (diff.is_none() && !output.text.is_empty()).then_some(output),
            stderr: (!stderr.text.is_empty()).then_some(stderr),
            diff,
        }))
    }
}

/// `right_answer` is `None` for a program whose output is not judged.
pub fn crashed(
    program: &Program,
    draft: &Draft,
    measured: &Measurement,
    right_answer: Option<bool>,
) -> Option<Ruling> {
    if measured.exit == Exit::Code(0) && right_answer == Some(true) {
        return None;
    }
    if measured.exit == Exit::Signal(libc::SIGSEGV) && program.is_too_large_to_load() {
        let reason = "its global arrays are larger than all the memory there is".into();
        return Some((Verdict::MemoryLimitExceeded, reason));
    }
    verdict::bad_exit(
        measured.exit,
        &Trace::new(draft, measured),
        right_answer == Some(true),
    )
}

fn both_sides(answer: Data, run: &Run, at: &Difference, rule: Comparison) -> Result<Diff> {
    Ok(Diff {
        expected: excerpt::around(answer.open(rule)?, at.in_expected)?,
        output: excerpt::around(run.stdout.reader(), at.in_output)?,
        first_difference: excerpt::in_characters(run.stdout.reader(), at.in_output)?,
        exact: rule.layout == Layout::Exact,
    })
}

fn record(
    case: &Case,
    measured: &Measurement,
    (verdict, reason): Ruling,
    detail: Option<Box<Detail>>,
) -> CaseReport {
    let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
    CaseReport {
        name: case.name.clone(),
        verdict,
        cpu_ms: milliseconds(measured.cpu),
        wall_ms: milliseconds(measured.wall),
        memory_kib: measured.memory >> 10,
        cached: false,
        hidden: case.hidden,
        reason,
        detail,
    }
}
