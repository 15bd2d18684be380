//! The data that a page needs as soon as it opens.
//!
//! `scripts/common/data.js` has the same types.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::common::{Common, Problem};
use super::marks::Person;
use crate::files::natural_order;
use crate::model::{PeakMemory, Report, Skipped, SubmissionReport, Verdict};
use crate::report::gradebook::{Row, describe_penalty};
use crate::report::mistakes::{CommonMistake, common_mistakes};
use crate::report::redact::Audience;
use crate::report::{prompts, timeouts};

const MAX_HARD_CASES: usize = 8;

/// The problems, and a summary of each submission on the page.
#[derive(Serialize)]
pub struct Index<'a> {
    #[serde(flatten)]
    common: &'a Common<'a>,
    pub submissions: Vec<Summary<'a>>,
    /// Every case's name, sorted. A case refers to its name by position, which halves the size of a
    /// large page.
    pub case_names: Vec<&'a str>,
    /// The gradebook's row of each person on the page.
    people: Vec<Person<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Run<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reader: Option<Reader>,
}

/// The author whom a feedback page is for.
#[derive(Serialize)]
pub struct Reader {
    /// What the reader should know first, such as why the total is not final.
    pub notices: Vec<String>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    attempt: Option<usize>,
    counted: bool,
    late: bool,
    /// What lateness costs, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    penalty: Option<String>,
    /// The greatest CPU time of any case.
    cpu_ms: Option<f64>,
    memory_kib: Option<PeakMemory>,
    time_limit_ms: Option<f64>,
    /// Whether the submission passed every case but fails a generated input.
    shows_hole: bool,
    /// Whether that input was inferred, so that it may be illegal and the hole is not certain.
    is_hole_inferred: bool,
}

/// Facts about the whole run, which only the class's page has.
#[derive(Serialize)]
struct Run<'a> {
    /// One list for each of the index's problems, in the same order.
    hard_cases: Vec<Vec<HardCase<'a>>>,
    mistakes: Vec<CommonMistake<'a>>,
    skipped: &'a [Skipped],
    warnings: &'a [String],
    errors: &'a [String],
    doubts: Vec<&'a str>,
    /// For each problem where prompts fail submissions, the setting that would accept them.
    prompt_advice: Vec<String>,
    /// What `--max-timeouts` left out, or the advice to use it.
    timeout_summary: Option<String>,
    unfinished: usize,
    cause_of_stop: &'static str,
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
    pub fn for_class(common: &'a Common, report: &'a Report, rows: &[Row<'a>]) -> Self {
        Self {
            people: rows
                .iter()
                .map(|row| Person::new(row, Audience::Teacher))
                .collect(),
            run: Some(Run::new(report, &common.problems)),
            ..Self::new(common, &report.submissions)
        }
    }

    /// The index of a feedback page. It mentions only `submissions`, which must be redacted
    /// already.
    pub fn for_author(
        common: &'a Common,
        reader: Reader,
        row: &Row<'a>,
        submissions: &'a [SubmissionReport],
    ) -> Self {
        Self {
            people: vec![Person::new(row, Audience::Feedback)],
            reader: Some(reader),
            ..Self::new(common, submissions)
        }
    }

    fn new(common: &'a Common, submissions: &'a [SubmissionReport]) -> Self {
        let cases = submissions.iter().flat_map(|submission| &submission.cases);
        let unique_names: HashSet<_> = cases.map(|case| case.name.as_str()).collect();
        let mut case_names = Vec::from_iter(unique_names);
        case_names.sort_unstable();
        Self {
            common,
            submissions: submissions.iter().map(Summary::new).collect(),
            case_names,
            people: Vec::new(),
            run: None,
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
            mistakes: common_mistakes(&report.submissions),
            skipped: &report.skipped,
            warnings: &report.warnings,
            errors: &report.errors,
            doubts: report.doubts(),
            prompt_advice: prompts::advice(report),
            timeout_summary: timeouts::summary(report),
            unfinished: report.unfinished,
            cause_of_stop: report.cause_of_stop(),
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
            attempt: report.attempt,
            counted: report.counted,
            late: report.late,
            penalty: report.penalty.map(describe_penalty),
            cpu_ms: report.peak_cpu_ms().map(round_to_tenths),
            memory_kib: report.peak_memory(),
            time_limit_ms: report.time_limit_ms,
            shows_hole: report.is_missed_by_cases(),
            is_hole_inferred: report.fails_only_inferred_input(),
        }
    }
}

pub fn round_to_tenths(milliseconds: f64) -> f64 {
    (milliseconds * 10.0).round() / 10.0
}

/// The cases of a problem that most authors failed. Only each author's attempt that counts is
/// considered.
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
