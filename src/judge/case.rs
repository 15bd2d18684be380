//! Runs one program on one case, and records the result with what explains it.

use std::time::Duration;

use anyhow::Result;

use super::crash::{self, Trace};
use super::data::{self, CaseFiles};
use super::verdict::{self, Ruling};
use crate::check::{Difference, excerpt};
use crate::language::Program;
use crate::model::{Case, CaseReport, Comparison, Detail, Diff, Layout, Problem, Verdict};
use crate::sandbox::{Input, Measurement, Run, RunError, Sandbox};

const INPUT_LINES: usize = 15;
const OUTPUT_LINES: usize = 5;
const STDERR_LINES: usize = 8;

pub struct Trial<'a> {
    pub sandbox: &'a Sandbox,
    pub program: &'a Program,
    pub problem: &'a Problem,
    pub reveal: bool,
}

impl Trial<'_> {
    /// `None` if the grading was interrupted.
    pub fn run(&self, case: &Case, files: &CaseFiles) -> Option<CaseReport> {
        let error = match self.try_run(case, files) {
            Ok(report) => return Some(report),
            Err(error) => error,
        };
        let verdict = match error.downcast_ref() {
            Some(RunError::Cancelled) => return None,
            Some(RunError::NotExecutable(_)) if self.program.starts_itself() => {
                Verdict::RuntimeError
            }
            _ => Verdict::JudgeError,
        };
        Some(record(
            case,
            &Measurement::default(),
            (verdict, format!("{error:#}")),
            None,
        ))
    }

    fn try_run(&self, case: &Case, files: &CaseFiles) -> Result<CaseReport> {
        let rule = self.problem.comparison;
        let limits = self.program.limits(self.problem.limits);
        let input = data::load_input(&files.input, rule)?;
        let run = self.program.run(self.sandbox, &[], limits, &input)?;
        let shown = self.reveal || !case.hidden;

        let mut diff = None;
        let ruling = match verdict::broken_limit(&run.measured, limits) {
            Some(ruling) => ruling,
            None => {
                let difference = data::compare(&files.answer, || run.stdout.reader(), rule)?;
                match (
                    crashed(self.program, &run.measured, difference.is_none()),
                    difference,
                ) {
                    (Some(ruling), _) => ruling,
                    (None, None) => (Verdict::Accepted, String::new()),
                    (None, Some(difference)) => {
                        diff = shown
                            .then(|| both_sides(files, &run, &difference, rule))
                            .transpose()?;
                        verdict::wrong_output(
                            &difference,
                            diff.as_ref().map(|it| it.first_difference),
                        )
                    }
                }
            }
        };
        let explained = shown && ruling.0 != Verdict::Accepted;
        let detail = explained
            .then(|| self.detail(&input, &run, diff))
            .transpose()?;
        Ok(record(case, &run.measured, ruling, detail))
    }

    fn detail(&self, input: &Input, run: &Run, diff: Option<Diff>) -> Result<Box<Detail>> {
        let output = excerpt::start(run.stdout.reader(), OUTPUT_LINES)?;
        let stderr = self.program.in_authors_terms(&run.measured.stderr_end);
        let stderr = excerpt::end(&crash::without_thread_ids(&stderr), STDERR_LINES)?;
        Ok(Box::new(Detail {
            input: excerpt::start(input.reader(), INPUT_LINES)?,
            output: (diff.is_none() && !output.text.is_empty()).then_some(output),
            stderr: (!stderr.text.is_empty()).then_some(stderr),
            diff,
        }))
    }
}

pub fn crashed(program: &Program, measured: &Measurement, right_answer: bool) -> Option<Ruling> {
    let trace = Trace {
        stderr: &program.in_authors_terms(&measured.stderr_end),
        file_name: &program.file_name,
        source_lines: program.source_lines,
    };
    verdict::bad_exit(measured.exit, &trace, right_answer)
}

fn both_sides(files: &CaseFiles, run: &Run, at: &Difference, rule: Comparison) -> Result<Diff> {
    Ok(Diff {
        expected: excerpt::around(data::open(&files.answer, rule)?, at.in_expected)?,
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
