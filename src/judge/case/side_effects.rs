//! Checks what a program did besides printing its answer: its standard error, and the files that it
//! had to write.

use std::path::Path;

use anyhow::Result;

use super::data::{CaseData, DataFile};
use super::evidence::Evidence;
use super::verdict::Judgement;
use crate::model::{Case, NamedFile, Verdict};
use crate::sandbox::{CollectedFile, Run};

/// The first failure among the things that `case` checks besides standard output.
pub fn first_failure(
    case: &Case,
    data: CaseData,
    run: &Run,
    evidence: &mut Evidence,
) -> Result<Option<Judgement>> {
    if let Some(expected) = &case.rules.stderr
        && let Some(failure) = check_stderr(expected, case, run, evidence)?
    {
        return Ok(Some(failure));
    }
    for (expected, collected) in data.expected_files.iter().zip(&run.collected) {
        if let Some(failure) = check_file(expected, collected, evidence)? {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

fn check_stderr(
    expected: &str,
    case: &Case,
    run: &Run,
    evidence: &mut Evidence,
) -> Result<Option<Judgement>> {
    let measured = &run.measured;
    let expected = DataFile {
        path: Path::new(&case.name),
        bytes: Some(expected.as_bytes()),
    };
    let failure =
        evidence.compare_other_output("standard error", "standard error", expected, || {
            &measured.stderr_start[..]
        })?;
    // Only the start of standard error is kept. An expected text is always shorter than that start.
    if failure.is_none() && measured.is_stderr_truncated() {
        let reason = "wrote far more than expected to standard error";
        return Ok(Some(Judgement::new(Verdict::WrongAnswer, reason)));
    }
    Ok(failure)
}

fn check_file(
    expected: &NamedFile,
    collected: &CollectedFile,
    evidence: &mut Evidence,
) -> Result<Option<Judgement>> {
    // The names of a hidden case's files are hidden data.
    let subject = if evidence.is_shown() {
        &*expected.name
    } else {
        "a file that it must write"
    };
    let problem = match collected {
        CollectedFile::Missing => "was not written",
        CollectedFile::NotAFile => "is not a regular file that can be read",
        CollectedFile::TooLarge => "is larger than the output limit",
        CollectedFile::Found(file) => {
            let answer = DataFile::on_disk(&expected.path);
            return evidence
                .compare_other_output(subject, &expected.name, answer, || file.reader());
        }
    };
    Ok(Some(Judgement::new(
        Verdict::WrongAnswer,
        format!("{subject} {problem}"),
    )))
}
