//! The data that a page loads when it shows one submission.
//!
//! `scripts/common/data.js` has the same types.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::diff::SideBySide;
use super::index::{Index, round_to_tenths};
use crate::model::{
    CaseReport, CompilerWarning, Credit, Detail, Excerpt, FileExcerpt, Finding, GroupReport,
    PeakMemory, SourceText, SubmissionReport, TerminalText, Verdict,
};
use crate::report::text::command_line;
use crate::report::timeouts;

/// What the index leaves out about a submission.
#[derive(Serialize)]
pub struct Details<'a> {
    path: &'a str,
    reason: &'a str,
    case: Option<&'a str>,
    memory_limit_kib: Option<u64>,
    groups: &'a [GroupReport],
    compiler_message: Option<&'a Excerpt>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    compiler_warnings: &'a [CompilerWarning],
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<&'a Finding>,
    cases: Vec<Case<'a>>,
    /// The cases that `--max-timeouts` left out, in words.
    not_run: Option<String>,
    counterexample: Option<Counterexample<'a>>,
    inputs_tried: Option<u32>,
    sources: &'a [SourceText],
}

/// One case's result. It is written as an array, because a page may hold very many.
struct Case<'a> {
    /// The position of the case's name in [`Index::case_names`].
    name_index: usize,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: PeakMemory,
    note: Option<CaseNote<'a>>,
}

/// The extra facts about a case that failed or earned partial credit.
#[derive(Serialize)]
struct CaseNote<'a> {
    reason: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<Credit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence<'a>>,
}

/// A generated input that the submission fails.
#[derive(Serialize)]
struct Counterexample<'a> {
    seed: u32,
    inferred: bool,
    verdict: Verdict,
    reason: &'a str,
    expected: &'a Excerpt,
    evidence: Evidence<'a>,
}

/// What went into a failed run, and what came out.
#[derive(Serialize)]
struct Evidence<'a> {
    input: &'a Excerpt,
    /// The arguments as they would be typed in a shell.
    arguments: String,
    call: Option<&'a str>,
    files: &'a [FileExcerpt],
    diff_of: Option<&'a str>,
    diff: Option<SideBySide<'a>>,
    output: Option<&'a Excerpt>,
    terminal: Option<&'a [TerminalText]>,
    dialogue: Option<&'a Excerpt>,
    checker_message: Option<&'a Excerpt>,
    stderr: Option<&'a Excerpt>,
}

impl<'a> Details<'a> {
    pub fn new(report: &'a SubmissionReport, index: &Index) -> Self {
        let counterexample = report
            .counterexample
            .as_ref()
            .map(|example| Counterexample {
                seed: example.seed,
                inferred: example.inferred,
                verdict: example.verdict,
                reason: &example.reason,
                expected: &example.expected,
                evidence: Evidence::new(&example.detail),
            });
        Self {
            path: &report.path,
            reason: &report.reason,
            case: report.case.as_deref(),
            memory_limit_kib: report.memory_limit_kib,
            groups: &report.groups,
            compiler_message: report.compiler_message.as_ref(),
            compiler_warnings: &report.compiler_warnings,
            finding: report.finding(),
            cases: report
                .cases
                .iter()
                .map(|case| Case::new(case, index))
                .collect(),
            not_run: timeouts::cases_not_run(report),
            counterexample,
            inputs_tried: report.inputs_tried,
            sources: &report.sources,
        }
    }
}

impl<'a> Case<'a> {
    fn new(case: &'a CaseReport, index: &Index) -> Self {
        let needs_note = case.verdict != Verdict::Accepted || case.credit.is_some();
        let note = needs_note.then(|| CaseNote {
            reason: &case.reason,
            description: &case.description,
            hidden: case.hidden,
            credit: case.credit,
            evidence: case.detail.as_deref().map(Evidence::new),
        });
        Self {
            name_index: index
                .case_names
                .partition_point(|&name| name < case.name.as_str()),
            verdict: case.verdict,
            cpu_ms: round_to_tenths(case.cpu_ms),
            wall_ms: round_to_tenths(case.wall_ms),
            memory_kib: case.peak_memory(),
            note,
        }
    }
}

impl Serialize for Case<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        array.serialize_element(&self.name_index)?;
        array.serialize_element(&self.verdict)?;
        array.serialize_element(&self.cpu_ms)?;
        array.serialize_element(&self.wall_ms)?;
        array.serialize_element(&self.memory_kib)?;
        if let Some(note) = &self.note {
            array.serialize_element(note)?;
        }
        array.end()
    }
}

impl<'a> Evidence<'a> {
    fn new(detail: &'a Detail) -> Self {
        Self {
            input: &detail.input,
            arguments: command_line(&detail.arguments),
            call: detail.call.as_deref(),
            files: &detail.files,
            diff_of: detail.diff_of.as_deref(),
            diff: detail.diff.as_ref().map(SideBySide::new),
            output: detail.output.as_ref(),
            terminal: detail.terminal.as_deref(),
            dialogue: detail.dialogue.as_ref(),
            checker_message: detail.checker_message.as_ref(),
            stderr: detail.stderr.as_ref(),
        }
    }
}
