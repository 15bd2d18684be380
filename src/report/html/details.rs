//! What a page needs to show one submission. `scripts/data.js` has the same types.

use serde::Serialize;

use super::diff::SideBySide;
use super::index::{Index, to_tenths};
use crate::model::{
    CaseReport, Credit, Detail, Excerpt, GroupReport, SourceText, SubmissionReport, Verdict,
};

#[derive(Serialize)]
pub struct Work<'a> {
    path: &'a str,
    reason: &'a str,
    case: Option<&'a str>,
    memory_limit_kib: Option<u64>,
    groups: &'a [GroupReport],
    compiler_message: Option<&'a Excerpt>,
    cases: Vec<Case<'a>>,
    counterexample: Option<Counterexample<'a>>,
    inputs_tried: Option<u32>,
    sources: &'a [SourceText],
}

/// The name's position, the verdict, CPU and wall-clock time, and memory.
#[derive(Serialize)]
struct Case<'a>(
    usize,
    Verdict,
    f64,
    f64,
    u64,
    #[serde(skip_serializing_if = "Option::is_none")] Option<Remark<'a>>,
);

#[derive(Serialize)]
struct Remark<'a> {
    reason: &'a str,
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<Credit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence<'a>>,
}

#[derive(Serialize)]
struct Counterexample<'a> {
    seed: u32,
    verdict: Verdict,
    reason: &'a str,
    expected: &'a Excerpt,
    evidence: Evidence<'a>,
}

#[derive(Serialize)]
struct Evidence<'a> {
    input: &'a Excerpt,
    diff: Option<SideBySide<'a>>,
    output: Option<&'a Excerpt>,
    dialogue: Option<&'a Excerpt>,
    checker_message: Option<&'a Excerpt>,
    stderr: Option<&'a Excerpt>,
}

impl<'a> Work<'a> {
    pub fn new(report: &'a SubmissionReport, index: &Index) -> Self {
        let counterexample = report.counterexample.as_ref().map(|it| Counterexample {
            seed: it.seed,
            verdict: it.verdict,
            reason: &it.reason,
            expected: &it.expected,
            evidence: Evidence::new(&it.detail),
        });
        Self {
            path: &report.path,
            reason: &report.reason,
            case: report.case.as_deref(),
            memory_limit_kib: report.memory_limit_kib,
            groups: &report.groups,
            compiler_message: report.compiler_message.as_ref(),
            cases: report.cases.iter().map(|it| Case::new(it, index)).collect(),
            counterexample,
            inputs_tried: report.inputs_tried,
            sources: &report.sources,
        }
    }
}

impl<'a> Case<'a> {
    fn new(case: &'a CaseReport, index: &Index) -> Self {
        let is_remarkable = case.verdict != Verdict::Accepted || case.credit.is_some();
        let remark = is_remarkable.then(|| Remark {
            reason: &case.reason,
            hidden: case.hidden,
            credit: case.credit,
            evidence: case.detail.as_deref().map(Evidence::new),
        });
        Self(
            index.case_names.partition_point(|it| **it < *case.name),
            case.verdict,
            to_tenths(case.cpu_ms),
            to_tenths(case.wall_ms),
            case.memory_kib,
            remark,
        )
    }
}

impl<'a> Evidence<'a> {
    fn new(detail: &'a Detail) -> Self {
        Self {
            input: &detail.input,
            diff: detail.diff.as_ref().map(SideBySide::new),
            output: detail.output.as_ref(),
            dialogue: detail.dialogue.as_ref(),
            checker_message: detail.checker_message.as_ref(),
            stderr: detail.stderr.as_ref(),
        }
    }
}
