//! Gets the reference's answers to generated inputs, and checks that the reference can be trusted.

use super::generated::{generated_data, in_memory, with_input_quoted};
use super::{Oracle, first_failure};
use crate::judge::case::data::{CaseData, read_all};
use crate::judge::case::runner::CaseRunner;
use crate::judge::error::Abort;
use crate::judge::prepare::reference;
use crate::model::{Case, Limits, ProblemKind, Verdict};
use crate::sandbox::CollectedFile;

/// The reference must pass this many samples before it is trusted.
const SAMPLES_CHECKED: usize = 10;

impl Oracle<'_> {
    /// The reference's answer to `input`.
    pub fn answer(&self, input: &[u8]) -> Result<Vec<u8>, Abort> {
        let Self {
            prepared,
            reference,
            case,
            ..
        } = self;
        let limits = reference::limits(prepared.problem);
        let answer = match &prepared.checkers.kind {
            ProblemKind::Compare | ProblemKind::Checked(_) => {
                let stdin = in_memory(input).to_stdin(&case.rules)?;
                let run = reference.run_case(case, limits, &stdin);
                run.and_then(|run| read_all(run.stdout.reader()))
            }
            kind if !kind.uses_answers() => Ok(Vec::new()),
            ProblemKind::Interactive { interactor, .. } => reference::interactive_answer(
                &prepared.checkers,
                interactor,
                reference,
                limits,
                case,
                in_memory(input),
            ),
        };
        answer.map_err(|abort| with_input_quoted(abort, input))
    }

    /// The reference's answer to an input that may be invalid. Returns `None` unless the reference
    /// ends as it should, with an answer that the problem can judge and accepts.
    pub fn clean_answer(&self, input: &[u8]) -> Result<Option<Vec<u8>>, Abort> {
        let problem = self.prepared.problem;
        let (case, stdin) = self.case_for(input);
        let answer = if let ProblemKind::Interactive { .. } = problem.kind {
            match self.answer(input) {
                Err(Abort::Fault(_)) => return Ok(None),
                answer => answer?,
            }
        } else {
            let stdin = in_memory(stdin).to_stdin(&case.rules)?;
            let Ok(run) = self
                .reference
                .try_case(&case, reference::limits(problem), &stdin)?
            else {
                return Ok(None);
            };
            match run.collected.last().filter(|_| self.calls_functions()) {
                Some(CollectedFile::Found(returned)) => read_all(returned.reader())?,
                _ => read_all(run.stdout.reader())?,
            }
        };
        if in_memory(&answer).extract_fault(&case)?.is_some() {
            return Ok(None);
        }
        match self.require_checkers_accept_reference(input, &answer) {
            Err(Abort::Fault(_)) => Ok(None),
            accepted => accepted.map(|()| Some(answer)),
        }
    }

    /// Builds the problem's own programs, and fails unless the reference passes the samples.
    pub fn test_reference(&self) -> Result<(), Abort> {
        // Everything is built here, so that no thread builds it later while the others wait.
        self.prepared.checkers.build()?;
        for validator in &self.validators {
            validator.program.built()?;
        }
        self.reference.built()?;
        let cases = self.prepared.cases.iter();
        let samples = cases.filter(|prepared| !prepared.case.hidden && prepared.case.has_answer);
        for sample in samples.take(SAMPLES_CHECKED) {
            self.require_reference_passes(sample.case, sample.data())?;
            if reference::can_reveal_prompts(sample.case) {
                let data = sample.data();
                let output = self.answer(&data.input.stdin_bytes(&sample.case.rules)?)?;
                reference::require_no_prompts(sample.case, data.answer, &output)?;
            }
        }
        self.require_no_prompts_without_samples()
    }

    /// Checks on a hidden case that the reference prints no prompts, if no sample can show that.
    fn require_no_prompts_without_samples(&self) -> Result<(), Abort> {
        let cases = || self.prepared.cases.iter();
        if cases().any(|prepared| reference::can_reveal_prompts(prepared.case)) {
            return Ok(());
        }
        let Some(hidden) = cases().find(|prepared| reference::skips_prompts(prepared.case)) else {
            return Ok(());
        };
        let data = hidden.data();
        // `answer` is not used here, because its error would quote the hidden input.
        match self.clean_answer(&data.input.stdin_bytes(&hidden.case.rules)?)? {
            Some(output) => reference::require_no_prompts(hidden.case, data.answer, &output),
            None => Ok(()),
        }
    }

    /// Runs the reference on each case whose answer the problem states, and returns the name of the
    /// first on which its answer is wrong. A case on which it crashes or exceeds a limit is skipped.
    pub fn case_that_contradicts_reference(&self) -> Result<Option<String>, Abort> {
        let cases =
            Vec::from_iter((self.prepared.cases.iter()).filter(|prepared| {
                prepared.case.has_answer && prepared.case.expects_only_an_answer()
            }));
        let runner = self.reference_runner(self.prepared.limits)?;
        let is_wrong =
            |verdict| matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError);
        Ok(first_failure(&runner, &cases, is_wrong)?.map(|result| result.report.name))
    }

    /// Fails if a checker or an interactor rejects the reference on `input`. Its rejection of a
    /// submission would then prove nothing.
    pub fn require_checkers_accept_reference(
        &self,
        input: &[u8],
        answer: &[u8],
    ) -> Result<(), Abort> {
        if self.prepared.problem.kind.uses_builtin_comparison() {
            return Ok(());
        }
        let (case, stdin) = self.case_for(input);
        self.require_reference_passes(&case, generated_data(stdin, answer))
            .map_err(|abort| with_input_quoted(abort, input))
    }

    /// A runner for the reference under `limits`, to which its language's allowance is added.
    fn reference_runner(&self, limits: Limits) -> Result<CaseRunner<'_>, Abort> {
        let program = self.reference.built()?;
        Ok(CaseRunner {
            limits: program.limits(limits, true),
            ..self.runner(program, &self.reference.source_info)
        })
    }

    fn require_reference_passes(&self, case: &Case, data: CaseData) -> Result<(), Abort> {
        let runner = self.reference_runner(reference::limits(self.prepared.problem))?;
        let report = runner.run(case, data).ok_or(Abort::Cancelled)?.report;
        match report.verdict {
            Verdict::Accepted => Ok(()),
            _ => Err(self.reference.fault(&case.name, &report.reason)),
        }
    }
}
