//! Turns a dialogue into the result of a test case.

use super::InteractiveRun;
use crate::judge::case::checkers::Checker;
use crate::judge::case::data::CaseData;
use crate::judge::case::result::{CaseError, CaseResult};
use crate::judge::case::runner::CaseRunner;
use crate::judge::case::verdict::Judgement;
use crate::language::RunOptions;
use crate::model::{Case, Verdict};
use crate::sandbox::Bound;

impl CaseRunner<'_> {
    /// Pairs the program with `interactor`, for one run on `case`.
    pub(in crate::judge::case) fn interactive_run<'a>(
        &'a self,
        case: &'a Case,
        data: CaseData<'a>,
        options: &'a RunOptions,
        interactor: &'a Checker<'a>,
    ) -> InteractiveRun<'a> {
        InteractiveRun {
            checkers: self.checkers,
            interactor,
            program: self.program,
            options,
            case,
            data,
        }
    }

    /// Judges the program on one pass of an interactive case.
    pub(in crate::judge::case) fn run_with_interactor(
        &self,
        case: &Case,
        data: CaseData,
        options: &RunOptions,
        interactor: &Checker,
    ) -> Result<CaseResult, CaseError> {
        let interactive_run = self.interactive_run(case, data, options, interactor);
        let interaction = interactive_run.run()?;
        let measured = &interaction.measured;
        let has_stalled = interaction.has_stalled(self.limits.time);
        if has_stalled {
            let right_solutions = &self.checkers.right_solutions;
            right_solutions.require_sound_interactor(&interactive_run, &interaction)?;
        }
        let mut evidence = self.evidence(case, data, measured);
        let mut judgement = match interaction.interactor_result {
            Some(result) => {
                let result =
                    self.checkers
                        .check_after_interactor(case, &interaction.dir, result)?;
                evidence.record_checker_result(result)
            }
            None => self.run_failure(measured, false).unwrap_or_else(|| {
                Judgement::new(Verdict::JudgeError, "the dialogue was not judged")
            }),
        };
        if judgement.verdict == Verdict::TimeLimitExceeded && measured.exceeded == Some(Bound::Wall)
        {
            if interaction.is_deadlocked && measured.cpu <= self.limits.time {
                judgement.reason = "it and the interactor waited for each other".into();
                judgement.cause = Some(judgement.reason.clone());
            }
            judgement.reason += "; flush the output after every line that the interactor waits for";
        }
        // The transcript comes from a second run, so that recording it cannot change the verdict.
        let has_failed = !matches!(judgement.verdict, Verdict::Accepted | Verdict::JudgeError);
        if has_failed && self.settings.visibility.shows(case) {
            evidence.transcript = interactive_run.record_transcript()?;
        }
        let mut result = CaseResult::new(case, measured, self.mention_refusal(judgement, measured));
        // The blame for a stall depends on the right solutions, which are not in the cache's key.
        result.cacheable &= !interaction.needs_rerun && !has_stalled;
        self.enforce_sanitizers(case, data, &mut result)?;
        evidence.explain(&mut result.report)?;
        Ok(result)
    }
}
