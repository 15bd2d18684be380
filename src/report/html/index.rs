//! What a page needs as it opens. `scripts/data.js` has the same types.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::markdown;
use crate::files::natural_order;
use crate::model::{Report, Skipped, SubmissionReport, Verdict};
use crate::report::gradebook::{self, Mark};

const HARD_CASES: usize = 8;

#[derive(Serialize)]
pub struct Index<'a> {
    problems: &'a [Problem<'a>],
    pub submissions: Vec<Summary<'a>>,
    /// Sorted. A case gives its name by position, which halves the size of a large page.
    pub case_names: Vec<&'a str>,
    pub revealed: bool,
    scored: bool,
    /// Whether some submissions may be missing.
    partial: bool,
    /// The authors whom a JE may have cost points.
    unjudged: BTreeSet<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Run<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reader: Option<Reader<'a>>,
}

/// Whom an author's page is for.
#[derive(Serialize)]
pub struct Reader<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    /// A sentence for each file of theirs that was not graded.
    pub skipped: Vec<String>,
}

#[derive(Serialize)]
pub struct Problem<'a> {
    id: &'a str,
    title: &'a str,
    /// Each is a language, and HTML.
    statements: Vec<(&'a str, String)>,
    /// These three are None if it is broken.
    time_limit_ms: Option<f64>,
    memory_limit_kib: Option<u64>,
    cases: Option<usize>,
    max_score: Option<f64>,
    lower_is_better: bool,
}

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
    /// Left out if it is just AC.
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<&'a [Verdict]>,
    score: f64,
    counted: bool,
    late: bool,
    /// Of the case that took most.
    cpu_ms: Option<f64>,
    memory_kib: Option<u64>,
    time_limit_ms: Option<f64>,
    shows_hole: bool,
}

/// What only the class's page may tell.
#[derive(Serialize)]
struct Run<'a> {
    /// For each problem.
    hard_cases: Vec<Vec<HardCase<'a>>>,
    skipped: &'a [Skipped],
    warnings: &'a [String],
    errors: &'a [String],
    unfinished: usize,
    is_shard: bool,
    confined: bool,
    elapsed_ms: f64,
}

#[derive(Serialize, Default)]
struct HardCase<'a> {
    name: &'a str,
    ran: usize,
    /// Positions among the submissions.
    failed: Vec<usize>,
}

impl<'a> Index<'a> {
    pub fn of_class(report: &'a Report, problems: &'a [Problem]) -> Self {
        let run = Run {
            hard_cases: (problems.iter())
                .map(|it| hard_cases(&report.submissions, it.id))
                .collect(),
            skipped: &report.skipped,
            warnings: &report.warnings,
            errors: &report.errors,
            unfinished: report.unfinished,
            is_shard: report.is_shard(),
            confined: report.protection.confined,
            elapsed_ms: report.elapsed_ms,
        };
        Self {
            run: Some(run),
            ..Self::of(report, problems, &report.submissions)
        }
    }

    pub fn read_by(self, reader: Reader<'a>) -> Self {
        Self {
            reader: Some(reader),
            ..self
        }
    }

    /// It tells of no submission but these.
    pub fn of(
        report: &Report,
        problems: &'a [Problem],
        submissions: &'a [SubmissionReport],
    ) -> Self {
        let cases = submissions.iter().flat_map(|it| &it.cases);
        let names: HashSet<_> = cases.map(|it| &*it.name).collect();
        Self {
            problems,
            submissions: submissions.iter().map(Summary::new).collect(),
            case_names: Vec::from_iter(BTreeSet::from_iter(names)),
            revealed: report.revealed,
            scored: submissions.iter().any(SubmissionReport::is_scored),
            partial: report.is_partial(),
            unjudged: unjudged(submissions),
            run: None,
            reader: None,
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
            expected: Some(&report.expected[..]).filter(|it| *it != [Verdict::Accepted]),
            score: report.score,
            counted: report.counted,
            late: report.late,
            cpu_ms: report.peak_cpu_ms().map(to_tenths),
            memory_kib: report.peak_memory_kib(),
            time_limit_ms: report.time_limit_ms,
            shows_hole: report.is_missed_by_cases(),
        }
    }
}

fn unjudged(submissions: &[SubmissionReport]) -> BTreeSet<&str> {
    let mut attempts = gradebook::attempts(submissions);
    attempts.retain(|_, own| matches!(Mark::of(own), Mark::Unjudged));
    attempts.into_keys().map(|(author, _)| author).collect()
}

pub fn to_tenths(milliseconds: f64) -> f64 {
    (milliseconds * 10.0).round() / 10.0
}

/// Every problem that the report names, a broken one included, in order.
pub fn problems(report: &Report) -> Vec<Problem<'_>> {
    let unprepared = |id, max_score| Problem {
        id,
        title: "",
        statements: Vec::new(),
        time_limit_ms: None,
        memory_limit_kib: None,
        cases: None,
        max_score,
        lower_is_better: false,
    };
    let named = (report.submissions.iter()).map(|it| unprepared(&*it.problem, it.max_score));
    let prepared = report.problems.iter().map(|it| Problem {
        id: &it.id,
        title: &it.title,
        statements: (it.statements.iter())
            .map(|it| (&*it.language, markdown::render(&it.markdown)))
            .collect(),
        time_limit_ms: Some(it.time_limit_ms),
        memory_limit_kib: Some(it.memory_limit_kib),
        cases: Some(it.cases),
        max_score: it.max_score,
        lower_is_better: it.lower_is_better,
    });
    let by_id: HashMap<_, _> = named.chain(prepared).map(|it| (it.id, it)).collect();
    let mut problems = Vec::from_iter(by_id.into_values());
    problems.sort_by(|left, right| natural_order(left.id, right.id).then(left.id.cmp(right.id)));
    problems
}

/// Those that fail most authors, each by the attempt that counts.
fn hard_cases<'a>(submissions: &'a [SubmissionReport], problem: &str) -> Vec<HardCase<'a>> {
    let mut tallies = BTreeMap::<&str, HardCase>::new();
    let numbered = submissions.iter().enumerate();
    for (number, submission) in numbered.filter(|(_, it)| it.counted && it.problem == problem) {
        for case in submission.measured_cases() {
            let tally = tallies.entry(&case.name).or_default();
            tally.name = &case.name;
            tally.ran += 1;
            tally
                .failed
                .extend((case.verdict != Verdict::Accepted).then_some(number));
        }
    }
    let mut hard = Vec::from_iter(tallies.into_values().filter(|it| !it.failed.is_empty()));
    hard.sort_by(|left, right| {
        let by_name = || natural_order(left.name, right.name);
        right
            .failed
            .len()
            .cmp(&left.failed.len())
            .then_with(by_name)
    });
    hard.truncate(HARD_CASES);
    hard
}
