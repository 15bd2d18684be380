//! Runs a case for as many passes as its checker or interactor asks for. Most cases have one.
//!
//! Each pass is an ordinary run in a new scratch folder, so the program can keep nothing from one
//! pass to the next. Only the checker's feedback folder carries over.

use super::data::{CaseData, DataFile};
use super::result::{CaseError, CaseResult};
use crate::judge::error::Abort;
use crate::model::{Case, CaseReport, Verdict, Visibility};

/// The result of the last pass, with the highest time and memory of any pass.
pub fn run_all(
    case: &Case,
    data: CaseData,
    visibility: Visibility,
    run_pass: impl Fn(CaseData) -> Result<CaseResult, CaseError>,
) -> Result<CaseResult, CaseError> {
    let mut result = run_pass(data)?;
    let Some(max_passes) = case.rules.max_passes else {
        return Ok(result);
    };
    let mut pass = 1;
    while let Some(dir) = result.next_pass.take()
        && result.report.verdict == Verdict::Accepted
    {
        if pass == max_passes {
            return Err(too_many_passes(case, max_passes).into());
        }
        pass += 1;
        let (input, feedback) = (dir.next_input(), dir.feedback());
        let earlier = result;
        result = run_pass(CaseData {
            input: DataFile::on_disk(&input),
            earlier_feedback: Some(&feedback),
            ..data
        })?;
        result.cacheable &= earlier.cacheable;
        keep_highest_usage(&mut result.report, &earlier.report);
    }
    // The number of the pass would reveal something about a hidden case.
    let report = &mut result.report;
    if report.verdict != Verdict::Accepted && visibility.shows(case) {
        report.reason = format!("in pass {pass}: {}", report.reason);
    }
    Ok(result)
}

fn keep_highest_usage(report: &mut CaseReport, earlier: &CaseReport) {
    report.cpu_ms = report.cpu_ms.max(earlier.cpu_ms);
    report.wall_ms = report.wall_ms.max(earlier.wall_ms);
    if earlier.memory_kib > report.memory_kib {
        report.memory_kib = earlier.memory_kib;
        report.memory_below_kib = earlier.memory_below_kib;
    }
}

fn too_many_passes(case: &Case, max_passes: u32) -> Abort {
    Abort::Fault(format!(
        "the output validator asks for more than {max_passes} passes on {}; fix it, or raise `limits.validation_passes` in problem.yaml",
        case.name
    ))
}
