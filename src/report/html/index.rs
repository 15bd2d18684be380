//! The data that a page needs as soon as it opens.
//!
//! `scripts/common/data.js` has the same types.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::markdown;
use crate::files::natural_order;
use crate::model::{ProblemReport, Report, Skipped, SubmissionReport, Verdict};
use crate::report::gradebook::{Gradebook, Row, Withheld};
use crate::report::prompts;
use crate::report::redact::Audience;

const MAX_HARD_CASES: usize = 8;

/// The problems, and a summary of each submission on the page.
#[derive(Serialize)]
pub struct Index<'a> {
    problems: &'a [Problem<'a>],
    pub submissions: Vec<Summary<'a>>,
    /// Every case's name, sorted. A case refers to its name by position, which halves the size of a
    /// large page.
    pub case_names: Vec<&'a str>,
    /// Whether the page may hold the data of hidden cases.
    revealed: bool,
    /// Whether any score says more than its verdict.
    scored: bool,
    /// Whether some submissions may be missing.
    partial: bool,
    /// The gradebook's row of each author on the page.
    authors: Vec<AuthorTotal<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Run<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reader: Option<Reader>,
}

/// What a page shows of one row of the gradebook.
#[derive(Serialize)]
struct AuthorTotal<'a> {
    name: &'a str,
    id: String,
    /// The total, if it is final.
    total: Option<f64>,
    /// Otherwise, the reason why it is not.
    not_final: Option<&'static str>,
    /// The names of the author's first few skipped files.
    skipped: String,
}

impl<'a> AuthorTotal<'a> {
    fn new(row: &Row<'a>) -> Self {
        Self {
            name: row.name,
            id: row.joined_ids(),
            total: row.total.ok(),
            not_final: row.total.err().map(Withheld::description),
            skipped: row.skipped_summary(),
        }
    }
}

/// The author whom a feedback page is for.
#[derive(Serialize)]
pub struct Reader {
    /// Sentences about the author's files that were not graded.
    pub skipped: Vec<String>,
}

/// A problem, with its statements rendered.
#[derive(Serialize)]
pub struct Problem<'a> {
    id: &'a str,
    title: &'a str,
    /// Each statement's language code and HTML.
    statements: Vec<(&'a str, String)>,
    /// The two limits and the number of cases are `None` if the problem could not be prepared.
    time_limit_ms: Option<f64>,
    memory_limit_kib: Option<u64>,
    cases: Option<usize>,
    max_score: Option<f64>,
    lower_is_better: bool,
    unscored_samples: bool,
}

/// What the tables and charts show of one submission.
#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(skip)]
    pub report: &'a SubmissionReport,
    author: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    author_id: Option<&'a str>,
    problem: &'a str,
    language: &'a str,
    verdict: Verdict,
    /// The expected verdicts, unless only AC is expected.
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<&'a [Verdict]>,
    score: f64,
    counted: bool,
    late: bool,
    /// The greatest CPU time of any case.
    cpu_ms: Option<f64>,
    memory_kib: Option<u64>,
    time_limit_ms: Option<f64>,
    /// Whether the submission passed every case but fails a generated input.
    shows_hole: bool,
}

/// Facts about the whole run, which only the class's page has.
#[derive(Serialize)]
struct Run<'a> {
    /// One list for each of the index's problems, in the same order.
    hard_cases: Vec<Vec<HardCase<'a>>>,
    skipped: &'a [Skipped],
    warnings: &'a [String],
    errors: &'a [String],
    /// For each problem where prompts fail submissions, the setting that would accept them.
    prompt_advice: Vec<String>,
    unfinished: usize,
    is_shard: bool,
    confined: bool,
    elapsed_ms: f64,
}

/// A case that some authors failed.
#[derive(Serialize, Default)]
struct HardCase<'a> {
    name: &'a str,
    /// How many of the attempts that count were run on the case.
    ran: usize,
    /// The attempts that failed, as positions among the index's submissions.
    failed: Vec<usize>,
}

impl<'a> Index<'a> {
    pub fn for_class(report: &'a Report, problems: &'a [Problem]) -> Self {
        let rows = Gradebook::new(report).rows;
        Self {
            authors: rows.iter().map(AuthorTotal::new).collect(),
            ..Self::new(Audience::Teacher, report, problems, &report.submissions)
        }
    }

    /// The index of a feedback page. It mentions only `submissions`, which must be redacted
    /// already.
    pub fn for_author(
        reader: Reader,
        row: &Row<'a>,
        report: &'a Report,
        problems: &'a [Problem],
        submissions: &'a [SubmissionReport],
    ) -> Self {
        Self {
            reader: Some(reader),
            authors: vec![AuthorTotal::new(row)],
            ..Self::new(Audience::Feedback, report, problems, submissions)
        }
    }

    fn new(
        audience: Audience,
        report: &'a Report,
        problems: &'a [Problem],
        submissions: &'a [SubmissionReport],
    ) -> Self {
        let cases = submissions.iter().flat_map(|submission| &submission.cases);
        let unique_names: HashSet<_> = cases.map(|case| case.name.as_str()).collect();
        let mut case_names = Vec::from_iter(unique_names);
        case_names.sort_unstable();
        Self {
            problems,
            submissions: submissions.iter().map(Summary::new).collect(),
            case_names,
            revealed: report.revealed,
            scored: submissions.iter().any(SubmissionReport::is_scored),
            partial: report.is_partial(),
            authors: Vec::new(),
            run: audience
                .sees_whole_class()
                .then(|| Run::new(report, problems)),
            reader: None,
        }
    }
}

impl<'a> Run<'a> {
    fn new(report: &'a Report, problems: &[Problem]) -> Self {
        Self {
            hard_cases: problems
                .iter()
                .map(|problem| hard_cases(&report.submissions, problem.id))
                .collect(),
            skipped: &report.skipped,
            warnings: &report.warnings,
            errors: &report.errors,
            prompt_advice: prompts::advice(report),
            unfinished: report.unfinished,
            is_shard: report.is_shard(),
            confined: report.protection.confined,
            elapsed_ms: report.elapsed_ms,
        }
    }
}

impl<'a> Summary<'a> {
    fn new(report: &'a SubmissionReport) -> Self {
        Self {
            report,
            author: &report.author,
            author_id: report.author_id.as_deref(),
            problem: &report.problem,
            language: &report.language,
            verdict: report.verdict,
            expected: (report.expected != [Verdict::Accepted]).then_some(&report.expected),
            score: report.score,
            counted: report.counted,
            late: report.late,
            cpu_ms: report.peak_cpu_ms().map(round_to_tenths),
            memory_kib: report.peak_memory_kib(),
            time_limit_ms: report.time_limit_ms,
            shows_hole: report.is_missed_by_cases(),
        }
    }
}

impl<'a> Problem<'a> {
    fn prepared(problem: &'a ProblemReport) -> Self {
        Self {
            id: &problem.id,
            title: &problem.title,
            statements: problem
                .statements
                .iter()
                .map(|statement| (&*statement.language, markdown::render(&statement.markdown)))
                .collect(),
            time_limit_ms: Some(problem.time_limit_ms),
            memory_limit_kib: Some(problem.memory_limit_kib),
            cases: Some(problem.cases),
            max_score: problem.max_score,
            lower_is_better: problem.lower_is_better,
            unscored_samples: problem.unscored_samples,
        }
    }

    /// The little that a submission tells about its problem, for when the problem is broken.
    fn unprepared(submission: &'a SubmissionReport) -> Self {
        Self {
            id: &submission.problem,
            title: "",
            statements: Vec::new(),
            time_limit_ms: None,
            memory_limit_kib: None,
            cases: None,
            max_score: submission.max_score,
            lower_is_better: false,
            unscored_samples: false,
        }
    }
}

pub fn round_to_tenths(milliseconds: f64) -> f64 {
    (milliseconds * 10.0).round() / 10.0
}

/// Every problem that the report names, including broken ones, in natural order.
pub fn problems(report: &Report) -> Vec<Problem<'_>> {
    let mut by_id = HashMap::new();
    for submission in &report.submissions {
        by_id.insert(&submission.problem, Problem::unprepared(submission));
    }
    for problem in &report.problems {
        by_id.insert(&problem.id, Problem::prepared(problem));
    }
    let mut problems: Vec<_> = by_id.into_values().collect();
    problems.sort_by(|left, right| natural_order(left.id, right.id).then(left.id.cmp(right.id)));
    problems
}

/// The cases of a problem that most authors failed, going by each author's attempt that counts.
fn hard_cases<'a>(submissions: &'a [SubmissionReport], problem_id: &str) -> Vec<HardCase<'a>> {
    let mut by_name = BTreeMap::<&str, HardCase>::new();
    for (position, submission) in submissions.iter().enumerate() {
        if !submission.counted || submission.problem != problem_id {
            continue;
        }
        for case in submission.measured_cases() {
            let tally = by_name.entry(&case.name).or_default();
            tally.name = &case.name;
            tally.ran += 1;
            if case.verdict != Verdict::Accepted {
                tally.failed.push(position);
            }
        }
    }
    let mut cases: Vec<_> = by_name
        .into_values()
        .filter(|case| !case.failed.is_empty())
        .collect();
    cases.sort_by(|left, right| {
        let most_failures_first = right.failed.len().cmp(&left.failed.len());
        most_failures_first.then_with(|| natural_order(left.name, right.name))
    });
    cases.truncate(MAX_HARD_CASES);
    cases
}
