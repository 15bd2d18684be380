//! Gets answers from a problem's reference solution, and compares them with the stored answers.

use std::fs;

use super::generators::GENEROUS_LIMITS;
use crate::check::Mismatch;
use crate::judge::case::checkers::{Checker, Checkers};
use crate::judge::case::data::{CaseData, CasePaths, DataFile};
use crate::judge::case::interact::InteractiveRun;
use crate::judge::case::program::ProblemProgram;
use crate::judge::case::result::CaseError;
use crate::judge::error::Abort;
use crate::model::{Case, Limits, Problem, Verdict};

/// The limits under which the reference must produce an answer. An imported package gets generous
/// ones, because its reference is not the user's to fix.
pub fn limits(problem: &Problem) -> Limits {
    if problem.is_native {
        problem.limits
    } else {
        GENEROUS_LIMITS
    }
}

/// The answer to an interactive case, which is what the interactor writes to its output file while
/// it talks to the reference.
pub fn interactive_answer(
    checkers: &Checkers,
    interactor: &Checker,
    reference: &ProblemProgram,
    limits: Limits,
    case: &Case,
    input: DataFile,
) -> Result<Vec<u8>, Abort> {
    let options = reference.run_options(&case.rules.program_arguments, limits)?;
    let empty_answer = DataFile {
        bytes: Some(b""),
        ..input
    };
    let interactive_run = InteractiveRun {
        checkers,
        interactor,
        program: reference.built()?,
        options: &options,
        case,
        data: CaseData {
            input,
            answer: empty_answer,
        },
    };
    let interaction = interactive_run.run().map_err(|error| match error {
        CaseError::Run(error) => reference.sandbox_fault(&case.name, error),
        CaseError::Abort(abort) => abort,
    })?;
    let Some(result) = interaction.interactor_result else {
        let reason = reference.failure_reason(&interaction.measured, &options)?;
        return Err(reference.fault(&case.name, &reason.unwrap_or_default()));
    };
    match result.verdict {
        Verdict::Accepted => fs::read(interaction.dir.output()).map_err(Abort::work_folder),
        Verdict::JudgeError => Err(Abort::Fault(result.fault)),
        _ => Err(reference.fault(&case.name, "the interactor does not accept it")),
    }
}

/// Describes how the reference's answer, at `generated.answer`, differs from the one that the problem
/// stores for `case`. Returns `None` if they agree, or if there are not two answers to compare.
pub fn disagreement(
    checkers: &Checkers,
    case: &Case,
    generated: &CasePaths,
) -> Result<Option<String>, Abort> {
    if generated.answer == case.answer || !case.has_answer {
        return Ok(None);
    }
    let output = fs::read(&generated.answer).map_err(Abort::work_folder)?;
    let answer = DataFile::on_disk(&case.answer);
    let path = case.answer.display();
    if !checkers.kind.checkers().is_empty() {
        let input = DataFile::on_disk(&generated.input);
        let result = checkers.check(case, CaseData { input, answer }, &output[..])?;
        return match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => Err(Abort::Fault(result.fault)),
            _ => Ok(Some(format!(
                "{path}: the checker does not accept its output"
            ))),
        };
    }
    let Some(difference) = answer.compare(|| &output[..], case.rules.comparison)? else {
        return Ok(None);
    };
    let description = match difference.mismatch {
        Mismatch::Token { expected, output } => format!(
            "the sample has {}, the reference prints {}",
            expected.as_deref().unwrap_or("nothing"),
            output.as_deref().unwrap_or("nothing")
        ),
        Mismatch::Layout | Mismatch::Bytes => "spaces or line breaks differ".into(),
    };
    Ok(Some(format!(
        "{path}:{}: {description}",
        difference.in_expected.line
    )))
}
