//! Runs one program on one case, and records the result.

use std::time::Duration;

use super::checkers::{Checker, CheckerResult, Checkers};
use super::data::Data;
use super::evidence::Evidence;
use super::interact::InteractiveRun;
use super::verdict;
use super::verdict::Ruling;
use crate::judge::error::Abort;
use crate::language::{Program, RunOptions, SourceInfo};
use crate::model::{Case, CaseReport, Limits, Verdict, Visibility};
use crate::sandbox::rerun::needs_rerun;
use crate::sandbox::{Bound, Measurement, RunError};

pub struct CaseRunner<'a> {
    pub checkers: &'a Checkers<'a>,
    pub program: &'a Program,
    pub source_info: &'a SourceInfo,
    /// With the language's allowance.
    pub limits: Limits,
    pub kill_factor: f64,
    pub visibility: Visibility,
}

/// A result, and whether it is the program's alone, owing nothing to the host or its load.
pub type Settled = (CaseReport, bool);

impl CaseRunner<'_> {
    /// `files` are the input and the answer. `None` if the grading was interrupted.
    pub fn run(&self, case: &Case, files: [Data; 2]) -> Option<Settled> {
        let call = RunOptions {
            arguments: case.rules.program_arguments.clone(),
            kill_factor: self.kill_factor,
            ..RunOptions::under(self.limits)
        };
        let result = match self.checkers.kind.interactor() {
            Some(interactor) => self.in_dialogue(case, files, &call, interactor),
            None => self.on_input(case, files, &call),
        };
        let ruling = match result {
            Ok(Ok((report, cacheable))) => {
                let cacheable = cacheable && report.verdict != Verdict::JudgeError;
                return Some((report, cacheable));
            }
            Err(Abort::Cancelled) | Ok(Err(RunError::Cancelled)) => return None,
            Ok(Err(error @ RunError::NotExecutable(_))) if self.program.starts_itself() => (
                Verdict::RuntimeError,
                format!(
                    "{error}; it may be for another machine, or have a #! line that ends in CRLF or names no program"
                ),
            ),
            Ok(Err(error)) => (Verdict::JudgeError, error.to_string()),
            Err(Abort::Fault(reason)) => (Verdict::JudgeError, reason),
        };
        Some((record(case, &Measurement::default(), ruling), false))
    }

    fn on_input(
        &self,
        case: &Case,
        files: [Data; 2],
        call: &RunOptions,
    ) -> Result<Result<Settled, RunError>, Abort> {
        let rule = case.rules.comparison;
        let input = files[0].as_input(rule)?;
        let run = match self.program.run(self.checkers.judge.sandbox, call, &input) {
            Ok(run) => run,
            Err(error) => return Ok(Err(error)),
        };
        let measured = &run.measured;
        let mut evidence = self.evidence(case, files, measured);
        (evidence.output, evidence.left_input_unread) = (Some(&run.stdout), input.is_unread());

        let mut ruling = verdict::broken_limit(measured, self.limits);
        let mut credit = None;
        if ruling.is_none() {
            let mut by_output = None;
            if self.checkers.kind.uses_builtin_comparison() {
                let difference = files[1].compare(|| run.stdout.reader(), rule)?;
                by_output = Some(evidence.of_difference(difference)?);
            } else if measured.succeeded() {
                let finding = self.checkers.check(case, files, run.stdout.reader())?;
                credit = finding.credit;
                by_output = Some(evidence.of_finding(finding));
            }
            evidence.right_answer = by_output
                .as_ref()
                .is_some_and(|it| it.0 == Verdict::Accepted);
            let crash = self.failure(measured, evidence.right_answer);
            credit = credit.filter(|_| crash.is_none());
            ruling = crash.or(by_output);
        }
        let ruling = ruling.unwrap_or((Verdict::JudgeError, "the output was not judged".into()));
        let report = evidence.explained(CaseReport {
            credit,
            ..record(case, measured, ruling)
        })?;
        Ok(Ok((report, !needs_rerun(measured, self.limits))))
    }

    fn in_dialogue(
        &self,
        case: &Case,
        files: [Data; 2],
        call: &RunOptions,
        interactor: &Checker,
    ) -> Result<Result<Settled, RunError>, Abort> {
        let (checkers, program) = (self.checkers, self.program);
        let partners = InteractiveRun {
            checkers,
            interactor,
            program,
            call,
            case,
            files,
        };
        let interaction = match partners.interact(false)? {
            Ok(interaction) => interaction,
            Err(error) => return Ok(Err(error)),
        };
        let measured = &interaction.measured;
        let mut evidence = self.evidence(case, files, measured);
        let finding = match interaction.finding {
            Some(
                accepted @ CheckerResult {
                    verdict: Verdict::Accepted,
                    ..
                },
            ) => Some(checkers.check_docket(case, &interaction.checker_dir, Some(accepted))?),
            other => other,
        };
        let credit = finding.as_ref().and_then(|it| it.credit);
        let mut ruling = match finding {
            Some(finding) => evidence.of_finding(finding),
            None => (self.failure(measured, false))
                .unwrap_or((Verdict::JudgeError, "the dialogue was not judged".into())),
        };
        if ruling.0 == Verdict::TimeLimitExceeded && measured.exceeded == Some(Bound::Wall) {
            ruling.1 += "; flush the output after every line that the interactor waits for";
        }
        // Only a second run is recorded, so that showing a dialogue cannot change its verdict.
        if evidence.is_shown && !matches!(ruling.0, Verdict::Accepted | Verdict::JudgeError) {
            evidence.dialogue = partners.interact(true)?.ok().map(|it| it.transcript);
        }
        let report = evidence.explained(CaseReport {
            credit,
            ..record(case, measured, ruling)
        })?;
        Ok(Ok((report, !interaction.needs_rerun)))
    }

    fn failure(&self, measured: &Measurement, right_answer: bool) -> Option<Ruling> {
        verdict::failure(
            self.program,
            self.source_info,
            measured,
            self.limits,
            right_answer,
        )
    }

    fn evidence<'a>(
        &'a self,
        case: &'a Case,
        files: [Data<'a>; 2],
        measured: &'a Measurement,
    ) -> Evidence<'a> {
        Evidence::new(
            self.source_info,
            case,
            files,
            measured,
            self.visibility.shows(case),
        )
    }
}

fn record(case: &Case, measured: &Measurement, (verdict, reason): Ruling) -> CaseReport {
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
        credit: None,
        detail: None,
    }
}
