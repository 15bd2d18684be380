//! Runs one program on one test case, and records the result.
//!
//! `interact/judging.rs` adds the methods for a dialogue, and `sanitized.rs` those for the sanitizers.

use std::io::Read;

use super::call::{self, CallJudge};
use super::checkers::Checkers;
use super::data::CaseData;
use super::evidence::Evidence;
use super::options::named_streams;
use super::result::{CaseError, CaseResult};
use super::verdict::{self, Judgement};
use super::{options, passes, side_effects};
use crate::judge::error::Abort;
use crate::language::call::Outcome;
use crate::language::crash::refusal_during;
use crate::language::{Program, RunOptions, SourceInfo};
use crate::model::{Case, FunctionCall, Layout, Limits, ProblemKind, Setting, Verdict, Visibility};
use crate::sandbox::rerun::{NEAR_MISS_FACTOR, needs_rerun};
use crate::sandbox::{Measurement, Run, RunError};

/// A built program, with all that is needed to judge it on any case of one problem.
pub struct CaseRunner<'a> {
    pub checkers: &'a Checkers<'a>,
    pub program: &'a Program,
    pub source_info: &'a SourceInfo,
    /// The problem's limits, with the allowance for the program's language added.
    pub limits: Limits,
    pub settings: RunSettings,
}

/// How a program's cases are run and recorded, whatever its problem is.
#[derive(Clone, Copy)]
pub struct RunSettings {
    /// The program is killed at this multiple of its time limit.
    pub kill_factor: f64,
    pub visibility: Visibility,
    /// Whether a failed sample may be run again, to show it as it looks in a terminal.
    pub replays_samples: bool,
}

impl RunSettings {
    /// The usual kill factor, and no second run in a terminal.
    pub fn new(visibility: Visibility) -> Self {
        Self {
            kill_factor: NEAR_MISS_FACTOR,
            visibility,
            replays_samples: false,
        }
    }
}

impl CaseRunner<'_> {
    /// Starts the evidence about one run of the program.
    pub(super) fn evidence<'a>(
        &'a self,
        case: &'a Case,
        data: CaseData<'a>,
        measured: &'a Measurement,
    ) -> Evidence<'a> {
        Evidence::new(
            self.source_info,
            case,
            data,
            measured,
            self.settings.visibility,
        )
    }

    /// Judges the program on one case. Returns `None` if the user interrupted the run.
    pub fn run(&self, case: &Case, data: CaseData) -> Option<CaseResult> {
        let options = RunOptions {
            kill_factor: self.settings.kill_factor,
            ..options::for_case(case, self.source_info, self.limits)
        };
        let data = CaseData {
            source_files: &self.source_info.working_files,
            ..data
        };
        let run_pass = |data: CaseData| match &self.checkers.kind {
            ProblemKind::Compare | ProblemKind::Checked(_) => {
                self.run_on_input(case, data, &options)
            }
            ProblemKind::Interactive { interactor, .. } => {
                self.run_with_interactor(case, data, &options, interactor)
            }
        };
        match passes::run_all(case, data, self.settings.visibility, run_pass) {
            Ok(result) => Some(result),
            Err(error) => {
                let judgement = self.judgement_for_error(error)?;
                Some(CaseResult {
                    cacheable: false,
                    ..CaseResult::new(case, &Measurement::default(), judgement)
                })
            }
        }
    }

    /// Decides whose fault it is that a case could not be run. Returns `None` for an interrupt.
    fn judgement_for_error(&self, error: CaseError) -> Option<Judgement> {
        Some(match error {
            CaseError::Run(RunError::Cancelled) | CaseError::Abort(Abort::Cancelled) => {
                return None;
            }
            CaseError::Run(error @ RunError::NotExecutable(_))
                if self.program.runs_own_executable() =>
            {
                let reason = format!(
                    "{error}; it may be for another machine, or have a #! line that ends in CRLF or names no program"
                );
                Judgement::new(Verdict::RuntimeError, reason)
            }
            CaseError::Run(error) => Judgement::new(Verdict::JudgeError, error.to_string()),
            CaseError::Abort(Abort::Fault(reason)) => Judgement::new(Verdict::JudgeError, reason),
        })
    }

    fn run_on_input(
        &self,
        case: &Case,
        data: CaseData,
        options: &RunOptions,
    ) -> Result<CaseResult, CaseError> {
        let stdin = data.input.to_stdin(&case.rules)?;
        let sandbox = self.checkers.judge.sandbox;
        let run = named_streams::run(sandbox, self.program, case, options, &stdin)?;
        let measured = &run.measured;
        let mut evidence = self.evidence(case, data, measured);
        evidence.output = Some(&run.stdout);
        evidence.left_input_unread = stdin.is_unread();

        let judgement = match verdict::exceeded_limit(measured, self.limits) {
            Some(exceeded) => exceeded,
            None => match &case.rules.call {
                Some(call) => self.judge_call(case, call, data, &run, &mut evidence)?,
                None => self.judge_finished_run(case, data, &run, &mut evidence)?,
            },
        };
        let mut result = CaseResult::new(case, measured, self.mention_refusal(judgement, measured));
        result.cacheable &= !needs_rerun(measured, self.limits);
        self.enforce_sanitizers(case, data, &mut result)?;
        if result.report.verdict == Verdict::WrongAnswer {
            if evidence.has_prompt_before_answer()? {
                result.report.accepted_with = self.accepting_setting(case, data, &run)?;
            }
            let uses_streams = case.rules.call.is_none() && !case.rules.has_named_streams();
            if self.settings.replays_samples && !case.hidden && uses_streams {
                let job = self.program.job(options);
                evidence.replay_in_terminal(sandbox, &job, &stdin)?;
            }
        }
        evidence.explain(&mut result.report)?;
        Ok(result)
    }

    /// The setting under which this wrong run would be accepted, if prompts or labels are all that
    /// is wrong with it.
    fn accepting_setting(
        &self,
        case: &Case,
        data: CaseData,
        run: &Run,
    ) -> Result<Option<Setting>, CaseError> {
        let rules = &case.rules;
        let may_allow_prompts = rules.is_configurable
            && self.checkers.kind.uses_builtin_comparison()
            && rules.call.is_none()
            && !rules.allows_prompts()
            && rules.comparison.layout != Layout::Exact;
        if !may_allow_prompts {
            return Ok(None);
        }
        // The run is judged again as a whole, since its exit code or its files may be wrong too.
        let mut relaxed = case.clone();
        relaxed.rules.comparison.layout = Layout::Ends;
        let mut evidence = self.evidence(&relaxed, data, &run.measured);
        evidence.output = Some(&run.stdout);
        let judgement = self.judge_finished_run(&relaxed, data, run, &mut evidence)?;
        Ok((judgement.verdict == Verdict::Accepted).then_some(Setting::CompareEnds))
    }

    /// Judges a run that stayed within its limits. A crash or a wrong exit code outranks the output,
    /// which outranks standard error and the files that the program wrote.
    fn judge_finished_run(
        &self,
        case: &Case,
        data: CaseData,
        run: &Run,
        evidence: &mut Evidence,
    ) -> Result<Judgement, CaseError> {
        let measured = &run.measured;
        let rules = &case.rules;
        let is_deliberate_exit = verdict::is_deliberate_exit(measured, self.limits, rules.exit);
        // The output of a crashed program is compared too, so that the reason can say
        // "right answer, but …". It is not worth a run of a checker.
        let on_output = if rules.ignores_stdout {
            Judgement::new(Verdict::Accepted, "")
        } else if let Some(failure) = named_streams::missing_output(case, run) {
            failure
        } else if self.checkers.kind.uses_builtin_comparison() {
            let difference = data.answer.compare_stdout(|| run.stdout.reader(), case)?;
            evidence.record_comparison(difference)?
        } else if measured.succeeded() || is_deliberate_exit {
            let result = self.checkers.check(case, data, run.stdout.reader())?;
            evidence.record_checker_result(result)
        } else {
            Judgement::new(Verdict::JudgeError, "the output was not judged")
        };
        evidence.right_answer = on_output.verdict == Verdict::Accepted && !rules.ignores_stdout;
        if !is_deliberate_exit
            && let Some(crash) = self.run_failure(measured, evidence.right_answer)
        {
            return Ok(crash);
        }
        if let Some(wrong_exit) =
            verdict::wrong_exit(measured.exit, rules.exit, evidence.is_shown())
        {
            return Ok(wrong_exit);
        }
        if on_output.verdict != Verdict::Accepted {
            return Ok(on_output);
        }
        Ok(side_effects::first_failure(case, data, run, evidence)?.unwrap_or(on_output))
    }

    /// Judges a call that stayed within its limits. How it ended outranks its value, which outranks
    /// the files that it wrote.
    fn judge_call(
        &self,
        case: &Case,
        call: &FunctionCall,
        data: CaseData,
        run: &Run,
        evidence: &mut Evidence,
    ) -> Result<Judgement, CaseError> {
        let judge = CallJudge {
            case,
            call,
            program: self.program,
            is_shown: evidence.is_shown(),
        };
        let outcome = call::outcome(run)?;
        evidence.record_judged_text(format!("{outcome:?}").as_bytes())?;
        // A submission could blame the problem falsely, so the fault must also occur without it.
        if judge.fault(&outcome).is_some()
            && let Some(fault) = judge.fault(&self.dry_run(case, data)?)
        {
            return Err(Abort::Fault(fault).into());
        }
        if let Some(failure) = judge.wrong_ending(&outcome, self.run_failure(&run.measured, false))
        {
            return Ok(failure);
        }
        let on_value = match &outcome {
            Outcome::Returned(text) if self.checkers.kind.uses_builtin_comparison() => {
                let has_printed = run
                    .stdout
                    .reader()
                    .read(&mut [0])
                    .is_ok_and(|count| count > 0);
                judge.judge_value(text, data.answer, has_printed)?
            }
            Outcome::Returned(text) => {
                let line = format!("{text}\n");
                evidence.record_checker_result(self.checkers.check(case, data, line.as_bytes())?)
            }
            _ => Judgement::new(Verdict::Accepted, ""),
        };
        if on_value.verdict != Verdict::Accepted {
            return Ok(on_value);
        }
        Ok(side_effects::first_failure(case, data, run, evidence)?.unwrap_or(on_value))
    }

    /// Runs the harness on the case's call, without loading the submission.
    fn dry_run(&self, case: &Case, data: CaseData) -> Result<Outcome, CaseError> {
        let mut options = options::for_case(case, self.source_info, self.limits);
        if let Some(request) = &mut options.call {
            request.is_dry_run = true;
        }
        let stdin = data.input.to_stdin(&case.rules)?;
        let run = self
            .program
            .run(self.checkers.judge.sandbox, &options, &stdin)?;
        Ok(call::outcome(&run)?)
    }

    /// Adds what the sandbox refused to the reason for WA or TLE. A program that ignores a refused
    /// call may go on to print a wrong answer, or wait forever. A crash's reason has it already.
    pub(super) fn mention_refusal(
        &self,
        mut judgement: Judgement,
        measured: &Measurement,
    ) -> Judgement {
        let may_follow_refusal = matches!(
            judgement.verdict,
            Verdict::WrongAnswer | Verdict::TimeLimitExceeded
        );
        if may_follow_refusal && let Some(refused) = refusal_during(self.source_info, measured) {
            judgement.reason += &format!("; during the run, {refused}");
        }
        judgement
    }

    pub(super) fn run_failure(
        &self,
        measured: &Measurement,
        right_answer: bool,
    ) -> Option<Judgement> {
        verdict::run_failure(
            self.program,
            self.source_info,
            measured,
            self.limits,
            right_answer,
        )
    }
}
