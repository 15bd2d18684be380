//! Checks a problem as a whole: its inputs, its outputs, its jury and its known solutions.

use std::time::Duration;

use super::{claims, regen, scaffold};
use crate::judge::{
    Abort, BatchOptions, CaseSelection, JudgeContext, PreparedProblem, Regenerate,
    SkippedValidator, SolutionRun,
};
use crate::model::{CaseReport, Claim, Problem, Solution, SubmissionReport, Verdict, Visibility};

/// Too-slow solutions are let run this many times the limit, to show how slow they are.
pub const KILL_FACTOR: f64 = 3.0;

pub struct Verification {
    pub cases: usize,
    pub time_limit: Duration,
    pub is_time_inferred: bool,
    /// How many validators the inputs were run through.
    pub validators: usize,
    pub solutions: Vec<Checked>,
    /// Of the problem, and not of one solution.
    pub faults: Vec<String>,
    /// Worth a look, and no reason to fail.
    pub notes: Vec<String>,
}

pub struct Checked {
    pub name: String,
    /// Or why it was not run.
    pub result: Result<SolutionResult, String>,
}

pub struct SolutionResult {
    pub report: SubmissionReport,
    /// Whether it is declared to get AC.
    should_pass: bool,
    /// Each completes "expected …".
    pub broken_claims: Vec<String>,
    /// Its slowest case, as a multiple of its time limit.
    pub load: Option<f64>,
    /// The one case that it fails, if there is no other.
    pub caught_only_by: Option<String>,
}

impl Verification {
    fn outcomes(&self) -> impl Iterator<Item = &SolutionResult> {
        self.solutions.iter().flat_map(|it| &it.result)
    }

    pub fn fault_count(&self) -> usize {
        self.faults.len()
            + self
                .outcomes()
                .filter(|it| !it.broken_claims.is_empty())
                .count()
    }

    pub fn has_judge_error(&self) -> bool {
        self.outcomes()
            .any(|it| it.report.first_judge_error().is_some())
    }
}

/// Without `reveal`, nothing in the result quotes a hidden case.
pub fn verify(
    judge: JudgeContext,
    problem: &Problem,
    visibility: Visibility,
) -> Result<Verification, Abort> {
    let ready = PreparedProblem::new(judge, problem, Regenerate::Nothing)?;
    let (validation, junk) = rayon::join(|| ready.validate(), || ready.junk_output_faults());
    let (validation, mut notes) = (validation?, ready.warnings.clone());
    let mut faults = regen::complaints(&validation, visibility);
    faults.extend(junk?);
    notes.extend(validation.skipped.iter().map(SkippedValidator::warning));
    let duplicates = ready.duplicate_cases().into_iter();
    notes.extend(duplicates.map(|pair| {
        format!(
            "{} has the same input as {}",
            pair.later.name, pair.first.name
        )
    }));
    if problem.is_native {
        faults.extend(outdated_files(judge, problem)?);
        if !problem.cases.iter().any(|it| it.hidden) {
            notes.push(format!(
                "there are no hidden cases, so printing the samples' answers gets AC; put inputs in {}, and run `grader regen`",
                problem.folder.join("hidden").display()
            ));
        }
        notes.extend(scaffold::leftover(problem));
    }
    faults.extend(problem.solutions.iter().filter_map(|it| {
        let cause = claims::misplacement(it, problem)?;
        Some(format!("solutions/{} is not run: {cause}", it.name))
    }));

    let ready = ready.with_inferred_time_limit()?;
    let solutions = check_solutions(&ready, visibility)?;
    notes.extend(note_on_answers(problem, &solutions));
    Ok(Verification {
        cases: problem.cases.len(),
        time_limit: ready.limits.time,
        is_time_inferred: problem.inferred_time.is_some(),
        validators: problem.validators.len() + usize::from(problem.spec.is_some())
            - validation.skipped.len(),
        solutions,
        faults,
        notes,
    })
}

/// What the solutions that should be right, or the lack of one, say of the expected outputs.
fn note_on_answers(problem: &Problem, solutions: &[Checked]) -> Option<String> {
    let run = || (solutions.iter()).filter_map(|it| Some((&it.name, it.result.as_ref().ok()?)));
    let tries_answers =
        |it: &SolutionResult| it.should_pass || it.report.verdict == Verdict::Accepted;
    if !run().any(|it| tries_answers(it.1)) {
        return Some("no accepted solution was run, so nothing bears the outputs out".into());
    }
    let (name, _) =
        run().find(|it| it.1.should_pass && it.1.report.verdict == Verdict::WrongAnswer)?;
    problem.kind.uses_builtin_comparison().then(|| {
        format!("if the answer of {name} is right too, the problem needs a checker, or for rounded numbers a tolerance")
    })
}

fn outdated_files(judge: JudgeContext, problem: &Problem) -> Result<Vec<String>, Abort> {
    let ready = PreparedProblem::new(judge, problem, regen::regeneration_for(problem));
    let survey = match ready.and_then(|it| regen::compare(&it)) {
        Err(Abort::Fault(reason)) => return Ok(vec![reason]),
        survey => survey?,
    };
    let changes = survey.changes.iter().map(|change| {
        let state = if change.missing { "missing" } else { "stale" };
        format!("{} is {state}; run `grader regen`", change.path.display())
    });
    let orphans = survey
        .orphans
        .iter()
        .map(|it| format!("{} is orphaned; add its input, or remove it", it.display()));
    Ok(changes.chain(orphans).collect())
}

fn check_solutions(ready: &PreparedProblem, visibility: Visibility) -> Result<Vec<Checked>, Abort> {
    let problem = ready.problem;
    let solutions: Vec<_> = (problem.solutions.iter())
        .filter(|it| claims::misplacement(it, problem).is_none())
        .collect();
    let claims = || solutions.iter().flat_map(|it| &it.claims);
    // A claim about some of the cases could lie beyond where a survey stops.
    let needs_all =
        claims().any(|it| matches!(it, Claim::Every(Some(_), _) | Claim::Some(Some(_), _)));
    let options = BatchOptions {
        selection: if needs_all {
            CaseSelection::All
        } else {
            CaseSelection::UntilSecondTimeout
        },
        visibility: if claims().any(|it| matches!(it, Claim::Message(..))) {
            Visibility::All
        } else {
            visibility
        },
        kill_factor: KILL_FACTOR,
    };
    let check = |(solution, result): (&&Solution, SolutionRun)| {
        let mut result = match result {
            SolutionRun::Graded(report) => Ok(outcome(problem, solution, *report)),
            SolutionRun::Skipped(reason) => Err(reason),
        };
        if let Ok(outcome) = &mut result
            && options.visibility != visibility
        {
            conceal(&mut outcome.report);
        }
        Checked {
            name: solution.name.clone(),
            result,
        }
    };
    let results = ready.grade_solutions(&solutions, options)?;
    Ok(solutions.iter().zip(results).map(check).collect())
}

fn outcome(problem: &Problem, solution: &Solution, report: SubmissionReport) -> SolutionResult {
    let broken = (solution.claims.iter()).filter_map(|it| claims::broken(it, &report, problem));
    let is_accepted = report.verdict == Verdict::Accepted;
    let tells_of_time = is_accepted
        || report.verdict == Verdict::TimeLimitExceeded
        || solution.claims.iter().any(claims::is_of_time_out);
    SolutionResult {
        should_pass: solution.claims.iter().any(claims::is_of_acceptance),
        broken_claims: broken.collect(),
        load: load(&report).filter(|_| tells_of_time),
        caught_only_by: only_failure(problem, &report)
            .filter(|_| !(solution.sets_time_limit && is_accepted)),
        report,
    }
}

fn load(report: &SubmissionReport) -> Option<f64> {
    let limit = report.time_limit_ms?;
    // One that slept to the wall-clock cap has no time to show.
    let is_timed = |it: &&CaseReport| it.verdict != Verdict::TimeLimitExceeded || it.cpu_ms > limit;
    let timed = report.cases.iter().filter(is_timed);
    timed.map(|it| it.cpu_ms / limit).reduce(f64::max)
}

/// A link to a case is not another one.
fn only_failure(problem: &Problem, report: &SubmissionReport) -> Option<String> {
    let is_own =
        |name: &str| (problem.cases.iter()).any(|it| it.name == name && it.same_as.is_none());
    let mut failed = report.failed_cases().filter(|it| is_own(&it.name));
    match (failed.next(), failed.next()) {
        (Some(only), None) if problem.cases.len() > 1 => Some(only.name.clone()),
        _ => None,
    }
}

/// For hidden cases that were revealed only to check a claim about a checker's message.
fn conceal(report: &mut SubmissionReport) {
    if report.deciding_case().is_some_and(|it| it.hidden) {
        report.reason.clear();
    }
    for case in report.cases.iter_mut().filter(|it| it.hidden) {
        case.reason = format!("{} on {}; --reveal says why", case.verdict, case.name);
    }
}
