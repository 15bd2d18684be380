//! The stage that searches for counterexamples to graded submissions. It changes no verdict.

use std::collections::BTreeMap;

use super::close_holes::{Accepted, NewCases};
use super::plan::{GradePlan, Graded};
use super::request::{EventSink, GradeEvent, SearchScope, Stage};
use crate::files::display_name;
use crate::judge::{Abort, GradeResult, PreparedProblem, PreparedProblems};
use crate::model::{CaseReport, Counterexample, SavedCases, Verdict, Visibility};
use crate::stress::{Found, SearchBudget, SearchError, Searcher, SharedExamples};

/// What the search stage returns.
#[derive(Default)]
pub struct SearchStage {
    /// A summary for each graded submission. It is empty if the submission was not searched.
    pub summaries: Vec<SearchSummary>,
    pub saved: Vec<SavedCases>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Default, Clone)]
pub struct SearchSummary {
    pub counterexample: Option<Box<Counterexample>>,
    pub inputs_tried: Option<u32>,
}

/// Searches the submissions that the request's scope covers, one problem after another.
pub fn search(
    plan: &GradePlan,
    graded: &[Graded],
    prepared: &PreparedProblems,
    on_event: EventSink,
) -> SearchStage {
    let mut indices_by_problem = BTreeMap::<_, Vec<_>>::new();
    for (index, Graded { item, result, .. }) in graded.iter().enumerate() {
        if is_in_scope(result, plan.request.search_scope) {
            indices_by_problem
                .entry(&item.submission.problem)
                .or_default()
                .push(index);
        }
    }
    let mut search = Search {
        graded,
        budget: plan.request.search_budget,
        saves_cases: plan.request.saves_cases,
        on_event,
        stage: SearchStage {
            summaries: vec![SearchSummary::default(); graded.len()],
            ..SearchStage::default()
        },
    };
    let submissions = indices_by_problem.values().map(Vec::len).sum();
    if submissions == 0 {
        return search.stage;
    }

    on_event(GradeEvent::StageStarted {
        stage: Stage::Searching,
        submissions,
        steps: submissions as u64,
    });
    for (id, indices) in indices_by_problem {
        let Ok(prepared) = prepared[id.as_str()] else {
            continue;
        };
        match search.search_problem(id, prepared, &indices) {
            Ok(()) => {}
            Err(Abort::Fault(reason)) => search.record_stop(id, &reason),
            Err(Abort::Cancelled) => {
                // Every verdict may be in, so nothing else in a saved report would show the interrupt.
                let error = "the search for counterexamples was interrupted; grade again";
                search.stage.errors.push(error.into());
                break;
            }
        }
    }
    on_event(GradeEvent::StageEnded);
    search.stage
}

fn is_in_scope(result: &GradeResult, scope: SearchScope) -> bool {
    let assessment = &result.assessment;
    if matches!(
        assessment.verdict,
        Verdict::CompileError | Verdict::JudgeError
    ) {
        return false;
    }
    match scope {
        SearchScope::Nothing => false,
        // Where groups give the verdict, a submission can be accepted and still fail a case.
        SearchScope::Failed => {
            assessment.verdict != Verdict::Accepted
                || assessment
                    .cases
                    .iter()
                    .any(|case| case.verdict != Verdict::Accepted)
        }
        SearchScope::All => true,
    }
}

/// The case that gave the verdict, or else the first that failed. The choice does not depend on
/// `--all-cases`, unless the problem's groups accept the submission despite a failed case.
fn failed_case(result: &GradeResult) -> Option<&CaseReport> {
    let assessment = &result.assessment;
    let mut failed = (assessment.cases.iter())
        .filter(|case| !matches!(case.verdict, Verdict::Accepted | Verdict::JudgeError));
    let deciding = (failed.clone()).find(|case| Some(&case.name) == assessment.case.as_ref());
    deciding.or(failed.next())
}

struct Search<'a> {
    graded: &'a [Graded<'a>],
    budget: SearchBudget,
    saves_cases: bool,
    on_event: EventSink<'a>,
    stage: SearchStage,
}

impl Search<'_> {
    /// Searches the submissions at `indices`. They go one at a time, each on all cores, so that no
    /// submission's search takes time from another's budget.
    fn search_problem(
        &mut self,
        id: &str,
        prepared: &PreparedProblem,
        indices: &[usize],
    ) -> Result<(), Abort> {
        let problem = prepared.problem;
        if let Some(missing) = Searcher::missing_requirement(problem) {
            indices.iter().for_each(|_| self.send_submission_done());
            self.stage
                .warnings
                .push(format!("no counterexamples for {id}: {missing}"));
            return Ok(());
        }
        // A counterexample goes to its author, so it is never a hidden input, even under --reveal.
        let searcher = Searcher::new(prepared, self.budget, Visibility::SamplesOnly)?;
        let mut paths_by_fault = BTreeMap::<_, Vec<_>>::new();
        let mut found_by_index = BTreeMap::new();
        let mut shared = SharedExamples::default();
        let graded = self.graded;
        for &index in indices {
            let Graded { item, result, .. } = &graded[index];
            let source = &item.submission.source;
            match shared.search(&searcher.subject(source), failed_case(result)) {
                Ok(result) => {
                    if self.saves_cases {
                        found_by_index.extend(result.found.clone().map(|found| (index, found)));
                    }
                    let why_none = searcher.nothing_inferred_message(&result);
                    let warning = why_none.map(|why| format!("no counterexamples for {id}: {why}"));
                    // A counterexample that was shrunk from a failed case counts that case as its input.
                    let tried = result.tried.max(u32::from(result.found.is_some()));
                    let inputs_tried = warning.is_none().then_some(tried);
                    let warnings = &mut self.stage.warnings;
                    warnings.extend(warning.filter(|warning| !warnings.contains(warning)));
                    self.stage.summaries[index] = SearchSummary {
                        inputs_tried,
                        counterexample: result.found.map(|found| Box::new(found.counterexample)),
                    };
                }
                Err(SearchError::CompileError(_)) => {}
                // The search goes on, because the next submission may fail before it reaches
                // the input that caused this fault.
                Err(SearchError::Abort(Abort::Fault(reason))) => paths_by_fault
                    .entry(reason)
                    .or_default()
                    .push(display_name(&source.path)),
                Err(SearchError::Setup(abort) | SearchError::Abort(abort)) => return Err(abort),
            }
            self.send_submission_done();
        }
        for (reason, paths) in paths_by_fault {
            match paths.len() - 1 {
                0 => self.record_stop(&paths[0], &reason),
                others => self.record_stop(&format!("{} and {others} more", paths[0]), &reason),
            }
        }
        self.stage
            .warnings
            .extend_from_slice(&searcher.oracle.warnings);
        let summaries = &self.stage.summaries;
        if (indices.iter()).any(|&index| summaries[index].counterexample.is_some())
            && let Some(message) = searcher.wrong_reference_message()?
        {
            if self.saves_cases {
                let error = format!("no case was added to {id}: {message}");
                self.stage.errors.push(error);
            } else {
                self.stage.warnings.push(message);
            }
            return Ok(());
        }
        if self.saves_cases {
            let new_cases = self.choose_new_cases(&searcher, indices, &found_by_index)?;
            self.stage
                .saved
                .push(new_cases.save(id, problem, &searcher)?);
        }
        Ok(())
    }

    /// Chooses the cases to add. They become hidden cases, which no author may see. So a failing
    /// submission's counterexample is removed from the report if it is one of them.
    fn choose_new_cases<'f>(
        &mut self,
        searcher: &Searcher,
        indices: &[usize],
        found_by_index: &'f BTreeMap<usize, Found>,
    ) -> Result<NewCases<'f>, Abort> {
        let graded = self.graded;
        let (failed, passed): (Vec<_>, Vec<_>) = (indices.iter().copied())
            .partition(|&index| is_in_scope(&graded[index].result, SearchScope::Failed));
        let accepted = Vec::from_iter(passed.into_iter().map(|index| Accepted {
            submission: &graded[index].item.submission,
            found: found_by_index.get(&index),
        }));
        let with_points = (failed.iter().map(|&index| &graded[index]))
            .filter(|graded| graded.result.assessment.score > 0.0)
            .map(|graded| &graded.item.submission);
        let new_cases = NewCases::choose(searcher, &accepted, &Vec::from_iter(with_points))?;
        for index in failed {
            if found_by_index
                .get(&index)
                .is_some_and(|found| new_cases.contains(found))
            {
                self.stage.summaries[index] = SearchSummary::default();
            }
        }
        Ok(new_cases)
    }

    fn record_stop(&mut self, subject: &str, reason: &str) {
        self.stage.errors.push(format!(
            "the search for counterexamples to {subject} stopped: {reason}"
        ));
    }

    fn send_submission_done(&self) {
        (self.on_event)(GradeEvent::SubmissionDone);
        (self.on_event)(GradeEvent::Advanced { steps: 1 });
    }
}
